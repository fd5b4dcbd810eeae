"""Writes a run of lines that occurs several times once, as a subroutine.

`n` copies of `k` lines become `n + k + 1`. Each copy must stand where `ra` holds nothing, and must leave it alone.
"""

from collections import defaultdict

from ic11.backend.machine.code import RA, Code, Label, Line, Return
from ic11.backend.machine.liveness import Liveness
from ic11.ir.passes import PassContext, Switch, define_pass
from ic11_emulator.game.tables import INSTRUCTIONS

_LONGEST = 24
_BUDGET = 3000
"""Each search for repeats spends as much of this as the program has lines."""

_Place = tuple[Label, int]


@define_pass(Switch.JUMPS)
def outline_repeats(code: Code, context: PassContext) -> None:
    declined: set[tuple[Line, ...]] = set()
    for _ in range(_BUDGET // sum(len(label.lines) + 1 for label in code.labels)):
        repeats = {run: places for run, places in _find_repeats(code).items() if run not in declined}
        run = max(repeats, key=lambda run: _gain(run, repeats[run]), default=None)
        if run is None or _gain(run, repeats[run]) < 0:
            return
        if not context.choices.pays("outline", run[0].span, _gain(run, repeats[run]) - 0.25, slows=True):
            declined.add(run)
            continue
        routine = Label("shared", list(run), Return(RA), span=run[-1].span)
        code.labels.append(routine)
        for label, index in reversed(repeats[run]):
            label.lines[index : index + len(run)] = [Line("jal", (routine,), label.lines[index].span)]


def _gain(run: tuple[Line, ...], places: list[_Place]) -> int:
    return len(places) * (len(run) - 1) - len(run) - 1


def _find_repeats(code: Code) -> dict[tuple[Line, ...], list[_Place]]:
    """Runs of two lines or more, each with places that do not overlap."""
    liveness = Liveness(code)
    growing: dict[tuple[Line, ...], list[_Place]] = {
        (): [
            (label, index)
            for label in code.labels
            for index, live in enumerate(liveness.by_line(label))
            if not live & RA.bit
        ]
    }
    repeats: dict[tuple[Line, ...], list[_Place]] = {}
    for length in range(_LONGEST):
        longer: dict[tuple[Line, ...], list[_Place]] = defaultdict(list)
        for run, places in growing.items():
            for label, index in places:
                if index + length < len(label.lines) and _can_move(line := label.lines[index + length]):
                    longer[*run, line].append((label, index))
        growing = {run: places for run, places in longer.items() if len(places) > 1}
        if not growing:
            break
        repeats |= {run: _without_overlaps(places, len(run)) for run, places in growing.items() if length}
    return repeats


def _can_move(line: Line) -> bool:
    return line.text is None and not INSTRUCTIONS[line.mnemonic].link and not (line.reads | line.writes) & RA.bit


def _without_overlaps(places: list[_Place], length: int) -> list[_Place]:
    kept = places[:1]
    for label, index in places[1:]:
        if label is not kept[-1][0] or index >= kept[-1][1] + length:
            kept.append((label, index))
    return kept
