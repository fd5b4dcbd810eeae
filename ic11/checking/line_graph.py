"""Which lines may follow which.

Unlike the tracer this never gives up: where it cannot tell where a jump goes, it may go anywhere. So a path that it
lacks is one that no run takes. A set of lines is an integer with a bit for each.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Literal

from ic11_emulator.program.loader import Program

Goal = int | Literal["return", "anywhere"]
START = 1
"""The set of the first line alone."""


def set_of(lines: Iterable[int]) -> int:
    return sum(1 << line for line in set(lines))


def lines_in(lines: int) -> Iterator[int]:
    while lines:
        line = lines.bit_length() - 1
        lines ^= 1 << line
        yield line


class LineGraph:
    """`goals` has where each jump goes. A return may go to the line after any call, or to line 0 on a new chip."""

    def __init__(self, program: Program, goals: Mapping[int, Goal]) -> None:
        self.goals = goals
        statements = program.statements
        everywhere = (1 << len(statements)) - 1
        returns = START | set_of(line + 1 for line, each in enumerate(statements) if each.signature.link)
        self._after: list[int] = []
        self._before = [0] * len(statements)
        for line, statement in enumerate(statements):
            goal = goals.get(line)
            goes_on = statement.signature.condition if goal is not None else statement.mnemonic != "hcf"
            after = 2 << line if goes_on else 0
            if isinstance(goal, int):
                after |= 1 << min(goal, len(statements))
            elif goal:
                after |= returns if goal == "return" else everywhere
            self._after.append(after & everywhere)
            for following in lines_in(after & everywhere):
                self._before[following] |= 1 << line
        self.reached = self.reach(START)
        self.before_first_run = cache(self._before_first_run)

    def after(self, line: int) -> int:
        return self._after[line]

    def reach(self, starts: int, stops: int = 0) -> int:
        """The lines that may run from the `starts` on. A path ends with any of the `stops`."""
        return _spread(starts, stops, self._after)

    def _before_first_run(self, line: int) -> int:
        """The lines that may have run when this one runs for the first time."""
        own = 1 << line
        return self.reach(START, own) & _spread(own, 0, self._before) & ~own


def _spread(starts: int, stops: int, neighbours: Sequence[int]) -> int:
    found = fresh = starts
    while fresh:
        following = 0
        for line in lines_in(fresh & ~stops):
            following |= neighbours[line]
        fresh = following & ~found
        found |= fresh
    return found
