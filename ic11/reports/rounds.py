"""The most lines that one round of all tasks can take.

Each kind of task is followed through the text by itself, from one pause to the next, and the switch is run once round
its frames. The sum is an upper bound: it has every task take its longest turn in the same tick.
"""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from ic11.compilation import Compilation, Schedule, TaskKind
from ic11.diagnostics import Log, Note
from ic11.reports.alignment import plural
from ic11.reports.stepping import Cells, Place, UnknownTarget, successors, within
from ic11.reports.ticks import Bounded, Stretch, Task, Unbounded, Unknown, longest_paths
from ic11_emulator.game.limits import LINES_PER_TICK
from ic11_emulator.program.loader import Program, load


class Round(NamedTuple):
    turns: list[tuple[TaskKind, Stretch]]
    """The longest of each kind."""
    switching: int

    @property
    def lines(self) -> int:
        return self.switching + sum(kind.number * turn.lines for kind, turn in self.turns)


def longest_round(program: Program, schedule: Schedule) -> Round | Unbounded | Unknown:
    first, later = [], []
    for kind in schedule.kinds:
        given: Cells = {name: values for name, bounds in kind.arguments.items() if (values := within(bounds))}
        paths = longest_paths(program, Task(kind.start, given, schedule.switch, schedule.shared_registers))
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
                ((place, cells, _),) = successors(program, place, cells)


def warn_of_long_round(compilation: Compilation, schedule: Schedule, log: Log) -> None:
    longest = longest_round(load(compilation.text), schedule)
    if isinstance(longest, Round) and longest.lines > LINES_PER_TICK:
        _warn_of_sum(longest, compilation, log)
    elif isinstance(longest, Unbounded) and all(each.name != "starvation" for each in compilation.warnings):
        message = (
            f"no limit was found for this loop, so a round of all tasks may pass the {LINES_PER_TICK} lines of a tick"
        )
        log.warn("long-round", compilation.origins[longest.last_line].span, message, "pause in it, or give it a bound")


def _warn_of_sum(longest: Round, compilation: Compilation, log: Log) -> None:
    turns = sorted(longest.turns, key=lambda each: -each[0].number * each[1].lines)
    notes = [
        Note(
            f"{plural(kind.number, 'task')} in '{kind.name}' may take {plural(turn.lines, 'line')}"
            f"{' each' * (kind.number > 1)} from here to the next pause",
            compilation.origins[turn.start].span,
        )
        for kind, turn in turns[:1]
    ]
    if longest.switching > LINES_PER_TICK / 2:  # One more pause would not shorten that.
        remedy = "the switching is paid even while the tasks wait; keep fewer values, or move tasks to another chip"
    else:
        remedy = "split long turns with 'yield();'"
    log.warn(
        "long-round",
        turns[0][0].span if turns else None,
        f"a round of all tasks can take {longest.lines} lines, and a tick runs {LINES_PER_TICK}",
        *notes,
        f"switching between the tasks takes {longest.switching}; each value that lives across a pause adds to that",
        "such a round goes on in the next tick, so 'sleep' lasts longer and a short press of a button can be missed",
        remedy,
    )
