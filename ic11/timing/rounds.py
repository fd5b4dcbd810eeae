"""The most lines that one round of all tasks can take.

Each kind of task is followed through the text by itself, from one pause to the next, and the switch is run once round
its frames. The sum is an upper bound: it has every task take its longest turn in the same tick.
"""

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ic11.compilation import Schedule, TaskKind
from ic11.timing.stepping import Cells, Place, UnknownTarget, Usage, successors, within
from ic11.timing.ticks import Bounded, Meter, Stretch, Task, Unbounded, Unknown, late_pauses, longest_paths
from ic11_emulator.game.limits import LINES_PER_TICK
from ic11_emulator.program.loader import Program, load


class Round(NamedTuple):
    turns: list[tuple[TaskKind, Stretch]]
    """The longest of each kind."""
    switching: int

    @property
    def lines(self) -> int:
        return self.switching + sum(kind.number * turn.lines for kind, turn in self.turns)


def longest_round(
    program: Program, schedule: Schedule, horizon: float = math.inf, meter: Meter | None = None
) -> Round | Unbounded | Unknown:
    first, later = [], []
    for kind in schedule.kinds:
        given: Cells = {name: values for name, bounds in kind.arguments.items() if (values := within(bounds))}
        task = Task(kind.start, given, schedule.switch, schedule.shared_registers)
        paths = longest_paths(program, task, horizon, meter)
        if not isinstance(paths, Bounded):
            return paths
        first += [(kind, paths.first)] if kind.start else []
        later += [(kind, paths.later)] if paths.later else []
    lines = sum(1 for _ in _run_switch(program, schedule))
    return max(Round(later, lines), Round(first, lines), key=lambda each: each.lines)


def _run_switch(program: Program, schedule: Schedule) -> Iterator[Place]:
    """Only the frame is known, so each run has one way, and ends at its jump to the next task."""
    cells: Cells = {schedule.frame_register: frozenset([float(schedule.first_frame)])}
    for _ in range(sum(kind.number for kind in schedule.kinds)):
        place = Place(schedule.switch)
        with contextlib.suppress(UnknownTarget):
            while True:
                yield place
                ((place, cells, _),) = successors(program, place, cells, Usage())


def find_overruns(lines: Sequence[str], schedule: Schedule | None, meter: Meter) -> dict[int, float]:
    """By the line that pauses, the length of each round that may pass a tick. Tasks have one round between them."""
    program = load("\n".join(lines))
    if program.error or not lines:
        return {}
    if schedule is None:
        return late_pauses(program, meter)
    longest = longest_round(program, schedule, LINES_PER_TICK, meter)
    length = longest.lines if isinstance(longest, Round) else math.inf
    return {schedule.switch: length} if length > LINES_PER_TICK else {}
