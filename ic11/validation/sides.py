"""A text that is to be compared with another, and one run of it."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from ic11.analysis.lattice import Fact
from ic11.compilation import Compilation
from ic11.diagnostics import Source, Span
from ic11.ir.nodes import Program
from ic11.ir.passes import blaming
from ic11.scripts.examination import Examination
from ic11.scripts.lifting import lift
from ic11.scripts.meanings import Lost
from ic11.scripts.saved import line_span
from ic11.scripts.tracing import trace_script
from ic11.validation.recorder import Enough, World
from ic11.validation.runs import END, TICKS_OF_A_SLEEP
from ic11.validation.thresholds import Thresholds, find_thresholds
from ic11_emulator.chip.chip import Chip
from ic11_emulator.chip.operands import REGISTER_NAMES, SP
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import HostKind
from ic11_emulator.program import literals
from ic11_emulator.program.loader import Statement, load

FAULT = "a fault"

Leftovers = Literal["none", "stack", "all"]
"""What another program may have left in the chip."""
Reading = tuple[int, str]
"""The number of effects before a read, and its place."""


class Side(NamedTuple):
    text: str
    host: HostKind
    spans: Sequence[Span | None]
    """Where each line comes from."""
    thresholds: Thresholds
    saving_lines: frozenset[int]
    """Those that push a return address, which is no part of what the stack holds for others."""
    public_cells: int = STACK_SIZE
    loaders: Sequence[str] = ()


@blaming("lifting")
def side_of_script(source: Source, host: HostKind) -> Side:
    statements = load(source.text).statements
    spans = [line_span(source, line) for line in range(len(statements))]
    try:
        trace = trace_script(source, host, is_new_chip=True)
    except Lost:
        numbers = (literals.decimal(word) for each in statements for word in each.operands)
        saves = (line for line, each in enumerate(statements) if each == Statement("push", ("ra",)))
        return Side(source.text, host, spans, {None: sorted(set(filter(None, numbers)))}, frozenset(saves))
    return Side(
        source.text, host, spans, find_thresholds(Examination(lift(trace).program).promoted), trace.saving_lines
    )


def side_of_compilation(compilation: Compilation) -> Side:
    side = side_of_script(Source("<output>", compilation.text), compilation.host)
    spans = [origin.span for origin in compilation.origins]
    return side._replace(spans=spans, public_cells=compilation.memory_cells, loaders=compilation.loaders)


class Setup(NamedTuple):
    """All that decides a world."""

    thresholds: Thresholds
    leftovers: Leftovers
    seed: int
    most_effects: int
    fixed: Mapping[Reading, float]


class _Steered(World):
    """Gives the readings that are fixed, and notes the stack at each effect."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(Program(), setup.thresholds, setup.seed, setup.most_effects)
        self.fixed = setup.fixed
        self.stacks: list[list[float]] = []
        self.facts: dict[str, Fact] = {}
        """What each place that was read can give."""

    def record(self, place: str, value: float | None = None) -> None:
        self.stacks.append(self.stack.copy())
        super().record(place, value)

    def _read(self, place: str, fact: Fact, name: str | None = None) -> float:
        self.facts[place], key = fact, (len(self.effects), place)
        self.readings[key] = self.fixed[key] if key in self.fixed else super()._read(place, fact, name)
        return self.readings[key]


class Run:
    def __init__(self, side: Side, setup: Setup) -> None:
        self.side, self.world = side, _Steered(setup)
        stack = self.world.stack
        stack[:] = [_leftover(setup.seed, cell) * (setup.leftovers != "none") for cell in range(STACK_SIZE)]
        for text in side.loaders:
            loader = Chip(text, World(Program(), {}, 0, len(text)), side.host, stack=stack)
            for _ in loader.program.statements:
                loader.step()
        self.chip = Chip(side.text, self.world, side.host, stack=stack)
        if setup.leftovers == "all":
            self.chip.registers = [_leftover(setup.seed, each) * (each != SP) for each in range(len(REGISTER_NAMES))]
        self.chip.observers.append(self._note)
        self.reached: set[int] = set()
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
        """By whole ticks, until it has had so many of either."""
        while not self.is_over and self.chip.cycles < cycles and len(self.world.effects) < effects:
            self.go_on(by_a_line=False)

    def go_on(self, *, by_a_line: bool) -> None:
        chip, self.is_over = self.chip, True
        with contextlib.suppress(Enough):
            chip.step() if by_a_line else chip.tick()
            chip.ticks += TICKS_OF_A_SLEEP
            if chip.state == "running":
                self.is_over = False
            else:
                self.lines.append(chip.line)
                self.world.record(FAULT if chip.fault else END)


def _leftover(seed: int, position: int) -> float:
    """Worlds take turns at a new chip, one that holds rubbish, and one that holds small numbers."""
    return (0.0, 9000.5 + position, float((position * 7 + seed) % 5))[seed % 3]
