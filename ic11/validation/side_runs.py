"""One run of a text in a world that can be steered."""

import contextlib
import math
import zlib
from collections.abc import Mapping
from typing import Literal, NamedTuple

from ic11.analysis.lattice import Fact
from ic11.ir.nodes import Program
from ic11.validation.recorder import Enough, World
from ic11.validation.runs import END, TICKS_OF_A_SLEEP
from ic11.validation.sides import Side
from ic11.validation.thresholds import Thresholds
from ic11_emulator.chip.chip import Chip
from ic11_emulator.chip.operands import REGISTER_NAMES, SP
from ic11_emulator.game.limits import LINES_PER_TICK, STACK_SIZE

FAULT = "a fault"
_PACES = (1, 16, 400, 10**9)
"""For how many effects a reading lasts."""
_ANOTHER_SEED = 1_000_000

Leftovers = Literal["none", "stack", "all"]
"""What another program may have left in the chip."""
Reading = tuple[int, str]
"""The number of effects before a read, and its place."""


class Setup(NamedTuple):
    """All that decides a world."""

    thresholds: Thresholds
    leftovers: Leftovers
    seed: int
    most_effects: int
    fixed: Mapping[Reading, float]
    is_steady: bool = False
    """A reading changes only at a pause or a write to its device, as in the game, and not at every effect."""


class _Steered(World):
    """Gives the readings that are fixed, and notes the stack at each effect."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(Program(), setup.thresholds, setup.seed, setup.most_effects)
        self.setup = setup
        self.stacks: list[list[float | None]] = []
        """None is a return address."""
        self.addresses: dict[int, float] = {}
        """Those that have been pushed, by cell."""
        self.facts: dict[str, Fact] = {}
        """What each place that was read can give."""
        self._last_pause = 0
        self._last_writes: dict[str, int] = {}

    def record(self, place: str, value: float | None = None) -> None:
        self.addresses = {cell: address for cell, address in self.addresses.items() if self.stack[cell] == address}
        self.stacks.append([*self.stack])
        for cell in self.addresses:
            self.stacks[-1][cell] = None
        count = self._last_writes[place.partition(".")[0].removeprefix("clear(").removesuffix(")")] = len(self.stacks)
        if place.startswith(("yield", "sleep")) or count - self._last_pause >= LINES_PER_TICK:
            self._last_pause = count
        super().record(place, value)

    def _moment(self, place: str) -> int:
        if not self.setup.is_steady:
            return len(self.effects)
        return max([self._last_pause, *(count for device, count in self._last_writes.items() if device in place)])

    def _era(self, place: str) -> int:
        """In every other world each place has a pace of its own, so that a state can last until a timer runs out."""
        pace = _PACES[zlib.crc32(f"{place} {self.seed}".encode()) // 7 % len(_PACES)] if self.seed // 4 % 2 else 1
        return self._moment(place) // pace

    def _read(self, place: str, fact: Fact, name: str | None = None) -> float:
        self.facts[place], key = fact, (self._moment(place), place)
        self.readings[key] = self.setup.fixed[key] if key in self.setup.fixed else super()._read(place, fact, name)
        return self.readings[key]

    def stir(self) -> None:
        """Draw every reading anew, although there has been no effect."""
        self.seed += _ANOTHER_SEED
        self.setup = self.setup._replace(fixed={})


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
        self.is_over = False

    def _note(self, line: int) -> None:
        self.reached.add(line)
        if len(self.world.effects) > len(self.lines):
            self.lines.append(line)
        if line in self.side.saving_lines and 1 <= self.chip.registers[SP] <= STACK_SIZE:
            cell = round(self.chip.registers[SP] - 1)
            self.world.addresses[cell] = self.world.stack[cell]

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
