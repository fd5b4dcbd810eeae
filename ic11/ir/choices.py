"""The decisions that heuristics make, opened up so that a search can try the other answer."""

from collections.abc import Hashable
from typing import NamedTuple


class Question(NamedTuple):
    """One decision. The subject is a span or a name, so that it means the same in every attempt."""

    topic: str
    subject: Hashable = None


class Choices:
    """The answers of one attempt. Either answer to a question gives a correct program."""

    def __init__(self, overruled: frozenset[Question] = frozenset()) -> None:
        self.overruled = overruled
        self.doubts: dict[Question, float] = {}
        """Each question that was asked, and how small the estimated gain or loss was."""
        self.slowing: set[Question] = set()
        """Those whose answer added steps. The search takes them back first when a round overruns its tick."""

    def pays(self, topic: str, subject: Hashable, gain: float, slows: bool = False) -> bool:
        """Whether to do something that is estimated to save `gain` lines. If it `slows`, it costs steps."""
        question = Question(topic, subject)
        self.doubts[question] = min(abs(gain), self.doubts.get(question, abs(gain)))
        answer = (gain > 0) != (question in self.overruled)
        if answer and slows:
            self.slowing.add(question)
        return answer
