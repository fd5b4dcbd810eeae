"""Runs two texts side by side in the same worlds, and says where they first part."""

import contextlib
import itertools
import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ic11.compilation import Compilation
from ic11.diagnostics import Source, Span
from ic11.ir.nodes import Program
from ic11.scripts.examination import Examination
from ic11.scripts.lifting import lift
from ic11.scripts.meanings import Lost
from ic11.scripts.tracing import line_span, trace_script
from ic11.search import Progress
from ic11.validation.check import Effort
from ic11.validation.recorder import Effect, Enough, World
from ic11.validation.runs import END, GRACE, PATIENCE, TICKS_OF_A_SLEEP, extra_read
from ic11.validation.thresholds import Thresholds, find_thresholds
from ic11_emulator.chip.chip import Chip
from ic11_emulator.chip.operands import REGISTER_NAMES, SP
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import HostKind
from ic11_emulator.program import literals
from ic11_emulator.program.loader import load

Reads = Literal["any", "no more", "the same"]
"""Which reads that could fault the new text may have."""

_FAULT = "a fault"
_STARTS = 3
"""Worlds take turns at a new chip, one that holds rubbish, and one that holds small numbers."""


class Side(NamedTuple):
    text: str
    host: HostKind
    spans: Sequence[Span | None]
    """Where each line comes from."""
    thresholds: Thresholds
    saving_lines: frozenset[int] = frozenset()
    """Those that push a return address, which is no part of what the stack holds for others."""
    public_cells: int = STACK_SIZE
    loaders: Sequence[str] = ()


def side_of_script(source: Source, host: HostKind) -> Side:
    program = load(source.text)
    spans = [line_span(source, line) for line in range(len(program.statements))]
    try:
        trace = trace_script(source, host, is_new_chip=True)
    except Lost:
        numbers = (literals.number(word) for each in program.statements for word in each.operands)
        bounds = {
            number + step for number in numbers if number is not None and math.isfinite(number) for step in (-1, 0, 1)
        }
        saves = (
            line for line, each in enumerate(program.statements) if (each.mnemonic, *each.operands) == ("push", "ra")
        )
        return Side(source.text, host, spans, {None: sorted(bounds)}, frozenset(saves))
    return Side(
        source.text, host, spans, find_thresholds(Examination(lift(trace).program).promoted), trace.saving_lines
    )


def side_of_compilation(compilation: Compilation) -> Side:
    side = side_of_script(Source("<output>", compilation.text), compilation.host)
    spans = [origin.span for origin in compilation.origins]
    return side._replace(spans=spans, public_cells=compilation.memory_cells, loaders=compilation.loaders)


class Outcome(NamedTuple):
    """What one side does at the point of a difference."""

    deed: str
    span: Span | None


class Difference(NamedTuple):
    old: Outcome
    new: Outcome
    history: list[Effect]
    """The effects that both had before it."""
    readings: dict[tuple[int, str], float]
    """What either had read, by the number of effects before the read and its place."""
    is_new_chip: bool


class Comparison(NamedTuple):
    worlds: int
    effects: int
    difference: Difference | None
    unreached: tuple[list[Span], list[Span]]
    """The lines of the old and of the new side that no run reached."""


def compare_sides(
    old: Side, new: Side, effort: Effort, *, reads: Reads, on_used_chips: bool, progress: Progress | None = None
) -> Comparison:
    """Of the differences that it finds, it gives the one that takes the fewest effects to show."""
    thresholds = {
        name: [*dict.fromkeys(old.thresholds.get(name, []) + new.thresholds.get(name, []))]
        for name in old.thresholds | new.thresholds
    }
    effects, most_effects, difference = 0, effort.effects, None
    reached: tuple[set[int], set[int]] = (set(), set())
    for seed in range(effort.worlds):
        start = seed % _STARTS if on_used_chips else 0
        first, second = (
            _Run(side, _Watched(thresholds, seed, most_effects), start, lines)
            for side, lines in zip((old, new), reached, strict=True)
        )
        if found := _first_difference(first, second, effort.steps, reads):
            difference, most_effects = found._replace(is_new_chip=not start), max(len(found.history), 1)
        effects += min(len(first.world.effects), len(second.world.effects))
        if progress:
            progress((seed + 1) / effort.worlds, 0)
    return Comparison(effort.worlds, effects, difference, (_unreached(old, reached[0]), _unreached(new, reached[1])))


def _unreached(side: Side, reached: set[int]) -> list[Span]:
    statements = enumerate(load(side.text).statements)
    spans = (side.spans[line] for line, each in statements if each.mnemonic and line not in reached)
    return [span for span in dict.fromkeys(spans) if span]


class _Watched(World):
    """Notes the stack at each effect."""

    def __init__(self, thresholds: Thresholds, seed: int, most_effects: int) -> None:
        super().__init__(Program(), thresholds, seed, most_effects)
        self.stacks: list[list[float]] = []

    def record(self, place: str, value: float | None = None) -> None:
        self.stacks.append(self.stack.copy())
        super().record(place, value)


class _Run:
    def __init__(self, side: Side, world: _Watched, start: int, reached: set[int]) -> None:
        self.side, self.world, self.reached = side, world, reached
        world.stack[:] = [_leftover(start, world.seed, cell) for cell in range(STACK_SIZE)]
        for text in side.loaders:
            loader = Chip(text, World(Program(), {}, 0, len(text)), side.host, stack=world.stack)
            for _ in loader.program.statements:
                loader.step()
        self.chip = Chip(side.text, world, side.host, stack=world.stack)
        self.chip.registers = [_leftover(start, world.seed, each) * (each != SP) for each in range(len(REGISTER_NAMES))]
        self.chip.observers.append(self._note)
        self.lines: list[int] = []
        """That of each effect."""
        self.saved_cells: set[int] = set()
        self.is_over = False

    def _note(self, line: int) -> None:
        self.reached.add(line)
        if len(self.world.effects) > len(self.lines):
            self.lines.append(line)
        if line in self.side.saving_lines and math.isfinite(self.chip.registers[SP]):
            self.saved_cells.add(round(self.chip.registers[SP]) - 1)

    def advance(self, cycles: int, effects: float = math.inf) -> None:
        chip, was_over, self.is_over = self.chip, self.is_over, True
        with contextlib.suppress(Enough):
            while not was_over and chip.state == "running":
                if chip.cycles >= cycles or len(self.world.effects) >= effects:
                    self.is_over = False
                    return
                chip.tick()
                chip.ticks += TICKS_OF_A_SLEEP
            if not was_over:
                self.lines.append(chip.line)
                self.world.record(_FAULT if chip.fault else END)

    def outcome(self, number: int, deed: str | None = None) -> Outcome:
        if number >= len(self.world.effects):
            return Outcome("runs on and on without an effect", None)
        effect, line = self.world.effects[number], self.lines[number]
        usual = {END: "stops", _FAULT: f"faults: {self.chip.fault}"}.get(effect.place, f"does {effect}")
        return Outcome(deed or usual, self.side.spans[line] if 0 <= line < len(self.side.spans) else None)


def _leftover(start: int, seed: int, position: int) -> float:
    return (0.0, 9000.5 + position, float((position * 7 + seed) % 5))[start]


def _first_difference(old: _Run, new: _Run, steps: int, reads: Reads) -> Difference | None:
    for run in (old, new):
        run.advance(steps)
    behind, ahead = sorted((old, new), key=lambda run: len(run.world.effects))
    behind.advance(steps * PATIENCE + GRACE, len(ahead.world.effects))
    count = len(ahead.world.effects) if len(behind.world.effects) < len(ahead.world.effects) else None
    count = count or min(len(old.world.effects), len(new.world.effects))
    pairs = itertools.zip_longest(old.world.effects[:count], new.world.effects[:count])
    for number, (wanted, got) in enumerate(pairs):
        if wanted != got:
            return _difference(old, new, number, None, None)
        if (cell := _differing_cell(old, new, number)) is not None:
            deeds = (f"has {run.world.stacks[number][cell]:g} in cell {cell} of its stack" for run in (old, new))
            return _difference(old, new, number, *deeds)
    for one, other in ((old, new), (new, old))[: ("any", "no more", "the same").index(reads)]:
        if (extra := extra_read(one.world, other.world)) and extra[0] < count:
            deeds = (f"reads {extra[1]}" if run is other else f"does not read {extra[1]}" for run in (old, new))
            return _difference(old, new, extra[0], *deeds)
    return None


def _differing_cell(old: _Run, new: _Run, number: int) -> int | None:
    public = min(old.side.public_cells, new.side.public_cells)
    wanted, got = old.world.stacks[number][:public], new.world.stacks[number][:public]
    ignored = old.saved_cells | new.saved_cells
    for cell in ignored.intersection(range(public)):
        wanted[cell] = got[cell]
    pairs = enumerate(zip(wanted, got, strict=True)) if wanted != got else ()
    return next((cell for cell, (a, b) in pairs if a != b and not (math.isnan(a) and math.isnan(b))), None)


def _difference(old: _Run, new: _Run, number: int, old_deed: str | None, new_deed: str | None) -> Difference:
    readings = sorted((old.world.readings | new.world.readings).items(), key=lambda pair: pair[0][0])
    earlier = {key: value for key, value in readings if key[0] <= number}
    return Difference(
        old.outcome(number, old_deed), new.outcome(number, new_deed), old.world.effects[:number], earlier, True
    )
