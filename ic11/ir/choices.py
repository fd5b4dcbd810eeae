"""The decisions that heuristics make, opened up so that a search can try the other answer."""

from collections.abc import Hashable
from typing import NamedTuple


class Question(NamedTuple):
    """One decision. The subject is a span or a name, so that it means the same in every attempt."""

    topic: str
    subject: Hashable = None


HURRY = Question("hurry")
"""Overruling this puts steps before lines in every question that says how it changes the steps."""

SPARE_STACK = Question("spare stack")
"""Overruling this declines every rewrite that says it may take cells of the stack."""


class Choices:
    """The answers of one attempt. Either answer to a question gives a correct program."""

    def __init__(self, overruled: frozenset[Question] = frozenset()) -> None:
        self.overruled = overruled
        self.doubts: dict[Question, float] = {}
        """Each question that was asked, and by how many lines its usual answer was estimated to be the better."""
        self.delays: dict[Question, int] = {}
        """The steps that each answer added before the first pause."""

    def pays(
        self,
        topic: str,
        subject: Hashable,
        gain: float,
        *,
        slows: bool = False,
        hastens: bool = False,
        takes_stack: bool = False,
    ) -> bool:
        """Whether to do something that is estimated to save `gain` lines, and that may cost steps or cells."""
        question = Question(topic, subject)
        usual = hastens if (slows or hastens) and HURRY in self.overruled else gain > 0
        if takes_stack and SPARE_STACK in self.overruled:
            usual = False
        margin = gain if usual else -gain
        self.doubts[question] = min(margin, self.doubts.get(question, margin))
        return usual != (question in self.overruled)

    def pays_at_start(self, topic: str, subject: Hashable, gain: float, steps: int) -> bool:
        """The same, for something that costs so many steps only once, as the chip starts."""
        if answer := self.pays(topic, subject, gain):
            self.delays[Question(topic, subject)] = steps
        return answer
