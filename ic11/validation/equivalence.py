"""Runs two texts side by side in the same worlds, and says where they first part."""

import itertools
import math
from typing import Literal, NamedTuple

from ic11.diagnostics import Span
from ic11.ir.passes import blaming
from ic11.search import Progress
from ic11.validation.check import Effort
from ic11.validation.edge_cases import edge_cases
from ic11.validation.recorder import Effect
from ic11.validation.runs import END, GRACE, PATIENCE, extra_reads
from ic11.validation.side_runs import FAULT, Leftovers, Reading, Run, Setup
from ic11.validation.sides import Side
from ic11_emulator.game.limits import LINES_PER_TICK
from ic11_emulator.program.loader import load

Reads = Literal["any", "no more", "the same"]
"""Which reads that could fault the new text may have. With any, it is a port: readings hold still as in
the game, and it need not fault where the old text does."""

_LONG_WORLDS, _LONGER = 3, 20
"""If lines stay unreached they may wait on a timer, so a few worlds run for this many times as long."""
_STIRS = 24
_QUESTIONS = ("connected(", "can_load(", "can_store(")
"""These have an answer when the device is missing."""


class Outcome(NamedTuple):
    """What one side does at the point of a difference."""

    deed: str
    span: Span | None


class Difference(NamedTuple):
    old: Outcome
    new: Outcome
    history: list[Effect]
    """The effects that both had before it."""
    readings: dict[Reading, float]
    """What either had read."""
    is_old_fault: bool = False


class Comparison(NamedTuple):
    worlds: int
    effects: int
    difference: Difference | None
    unreached: tuple[list[Span], list[Span]]
    """The lines of the old and of the new side that no run reached."""
    faults: list[Difference]
    """The worlds in which only the old side faults, where that is let off."""


@blaming("validation")
def compare_sides(
    old: Side,
    new: Side,
    effort: Effort,
    *,
    reads: Reads = "any",
    leftovers: Leftovers = "none",
    progress: Progress | None = None,
) -> Comparison:
    """Of the differences that it finds, it gives the one that takes the fewest effects to show."""
    thresholds = {
        name: [*dict.fromkeys(old.thresholds.get(name, []) + new.thresholds.get(name, []))]
        for name in old.thresholds | new.thresholds
    }
    drawn = [Setup(thresholds, leftovers, seed, effort.effects, {}, reads == "any") for seed in range(effort.worlds)]
    worlds, effects, difference = 0, 0, None
    faults: list[Difference] = []
    reached: tuple[set[int], set[int]] = (set(), set())
    longer = (
        each._replace(most_effects=effort.effects * _LONGER)
        for each in drawn[:_LONG_WORLDS]
        if _unreached(old, reached[0])
    )
    for setup in itertools.chain(drawn, edge_cases(old, drawn), edge_cases(new, drawn), longer):
        most_effects = min(setup.most_effects, len(difference.history)) if difference else setup.most_effects
        if most_effects == 0:
            break
        runs = [Run(side, setup._replace(most_effects=most_effects)) for side in (old, new)]
        found = _first_difference(runs[0], runs[1], effort.steps * most_effects // effort.effects, reads)
        if found and found.is_old_fault and reads == "any":
            faults.append(found)
        else:
            difference = found or difference
        worlds, effects = worlds + 1, effects + min(len(run.world.effects) for run in runs)
        for lines, run in zip(reached, runs, strict=True):
            lines |= run.reached
        if progress:
            progress(worlds / (worlds + effort.worlds), 0)
    if len(faults) == worlds and len({len(each.history) for each in faults}) == 1:  # No reading is to blame.
        difference = faults[0]
    return Comparison(worlds, effects, difference, (_unreached(old, reached[0]), _unreached(new, reached[1])), faults)


def _unreached(side: Side, reached: set[int]) -> list[Span]:
    statements = enumerate(load(side.text).statements)
    spans = (side.spans[line] for line, each in statements if each.mnemonic and line not in reached)
    return [span for span in dict.fromkeys(spans) if span]


def _first_difference(old: Run, new: Run, steps: int, reads: Reads) -> Difference | None:
    for run in (old, new):
        run.advance(steps)
    behind, ahead = sorted((old, new), key=lambda run: len(run.world.effects))
    behind.advance(steps * PATIENCE + GRACE, len(ahead.world.effects))
    count = len(ahead.world.effects)
    pairs = itertools.zip_longest(old.world.effects[:count], new.world.effects[:count])
    for number, (wanted, got) in enumerate(pairs):
        if wanted != got:
            return _difference(old, new, number, None, None)
        if (cell := _differing_cell(old, new, number)) is not None:
            deeds = (f"has {run.world.stacks[number][cell]:g} in cell {cell} of its stack" for run in (old, new))
            return _difference(old, new, number, *deeds)
    held_to = {"any": [], "no more": [(old, new)], "the same": [(old, new), (new, old)]}
    for one, other in held_to[reads]:
        extras = (each for each in extra_reads(one.world, other.world) if not each[1].startswith(_QUESTIONS))
        if (extra := next(extras, None)) and extra[0] < count:
            deeds = (f"reads {extra[1]}" if run is other else f"does not read {extra[1]}" for run in (old, new))
            return _difference(old, new, extra[0], *deeds)
    return _lasting_wait(old, new)


def _lasting_wait(old: Run, new: Run) -> Difference | None:
    """Both may be polling a device. Where each is in its loop is open, so all that counts is whether it gets out."""
    count = len(old.world.effects)
    if old.is_over or new.is_over or len(new.world.effects) != count:
        return None
    for _ in range(_STIRS):
        for run in (run for run in (old, new) if len(run.world.effects) == count):
            run.world.stir()
            run.advance(run.chip.cycles + 2 * LINES_PER_TICK, count + 1)
    behind, ahead = sorted((old, new), key=lambda run: len(run.world.effects))
    if len(ahead.world.effects) > count:
        behind.advance(behind.chip.cycles * PATIENCE, count + 1)
    return (
        _difference(old, new, count, None, None)
        if len(behind.world.effects) == count < len(ahead.world.effects)
        else None
    )


def _differing_cell(old: Run, new: Run, number: int) -> int | None:
    public = min(old.side.public_cells, new.side.public_cells)
    wanted, got = old.world.stacks[number][:public], new.world.stacks[number][:public]
    pairs = enumerate(zip(wanted, got, strict=True)) if wanted != got else ()
    known = ((cell, a, b) for cell, (a, b) in pairs if a is not None and b is not None)
    return next((cell for cell, a, b in known if a != b and not (math.isnan(a) and math.isnan(b))), None)


def _difference(old: Run, new: Run, number: int, old_deed: str | None, new_deed: str | None) -> Difference:
    readings = sorted((old.world.readings | new.world.readings).items(), key=lambda pair: pair[0][0])
    earlier = {key: value for key, value in readings if key[0] <= number}
    is_old_fault = old.world.effects[number : number + 1] == [Effect(FAULT)] and old_deed is None
    outcomes = _outcome(old, number, old_deed), _outcome(new, number, new_deed)
    return Difference(*outcomes, old.world.effects[:number], earlier, is_old_fault)


def _outcome(run: Run, number: int, deed: str | None) -> Outcome:
    if number >= len(run.world.effects):
        return Outcome("runs on and on without an effect", None)
    effect, line = run.world.effects[number], run.lines[number]
    usual = {END: "stops", FAULT: f"faults: {run.chip.fault}"}.get(effect.place, f"does {effect}")
    return Outcome(deed or usual, run.side.spans[line] if 0 <= line < len(run.side.spans) else None)
