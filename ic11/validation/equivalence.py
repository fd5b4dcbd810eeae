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
from ic11.validation.sides import FAULT, Leftovers, Reading, Run, Setup, Side
from ic11_emulator.program.loader import load

Reads = Literal["any", "no more", "the same"]
"""Which reads that could fault the new text may have."""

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


class Comparison(NamedTuple):
    worlds: int
    effects: int
    difference: Difference | None
    unreached: tuple[list[Span], list[Span]]
    """The lines of the old and of the new side that no run reached."""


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
    drawn = [Setup(thresholds, leftovers, seed, effort.effects, {}) for seed in range(effort.worlds)]
    worlds, effects, difference = 0, 0, None
    reached: tuple[set[int], set[int]] = (set(), set())
    for setup in itertools.chain(drawn, edge_cases(old, drawn), edge_cases(new, drawn)):
        most_effects = min(setup.most_effects, len(difference.history)) if difference else setup.most_effects
        if most_effects == 0:
            break
        runs = [Run(side, setup._replace(most_effects=most_effects)) for side in (old, new)]
        difference = (
            _first_difference(runs[0], runs[1], effort.steps * most_effects // effort.effects, reads) or difference
        )
        worlds, effects = worlds + 1, effects + min(len(run.world.effects) for run in runs)
        for lines, run in zip(reached, runs, strict=True):
            lines |= run.reached
        if progress:
            progress(worlds / (worlds + effort.worlds), 0)
    return Comparison(worlds, effects, difference, (_unreached(old, reached[0]), _unreached(new, reached[1])))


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
    for one, other in ((old, new), (new, old))[: ("any", "no more", "the same").index(reads)]:
        extras = (each for each in extra_reads(one.world, other.world) if not each[1].startswith(_QUESTIONS))
        if (extra := next(extras, None)) and extra[0] < count:
            deeds = (f"reads {extra[1]}" if run is other else f"does not read {extra[1]}" for run in (old, new))
            return _difference(old, new, extra[0], *deeds)
    return None


def _differing_cell(old: Run, new: Run, number: int) -> int | None:
    public = min(old.side.public_cells, new.side.public_cells)
    wanted, got = old.world.stacks[number][:public], new.world.stacks[number][:public]
    ignored = old.saved_cells | new.saved_cells
    for cell in ignored.intersection(range(public)):
        wanted[cell] = got[cell]
    pairs = enumerate(zip(wanted, got, strict=True)) if wanted != got else ()
    return next((cell for cell, (a, b) in pairs if a != b and not (math.isnan(a) and math.isnan(b))), None)


def _difference(old: Run, new: Run, number: int, old_deed: str | None, new_deed: str | None) -> Difference:
    readings = sorted((old.world.readings | new.world.readings).items(), key=lambda pair: pair[0][0])
    earlier = {key: value for key, value in readings if key[0] <= number}
    return Difference(
        _outcome(old, number, old_deed), _outcome(new, number, new_deed), old.world.effects[:number], earlier
    )


def _outcome(run: Run, number: int, deed: str | None) -> Outcome:
    if number >= len(run.world.effects):
        return Outcome("runs on and on without an effect", None)
    effect, line = run.world.effects[number], run.lines[number]
    usual = {END: "stops", FAULT: f"faults: {run.chip.fault}"}.get(effect.place, f"does {effect}")
    return Outcome(deed or usual, run.side.spans[line] if 0 <= line < len(run.side.spans) else None)
