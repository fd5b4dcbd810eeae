"""Devices that hold a chip."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from typing import Protocol

from ic11_emulator.chip.chip import Chip
from ic11_emulator.equipment.device import Device, Network
from ic11_emulator.equipment.part import Place
from ic11_emulator.errors import SetupError
from ic11_emulator.game.arithmetic import truncated_integer
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import LINES_PER_TICK, STACK_SIZE
from ic11_emulator.game.tables import HostKind
from ic11_emulator.program.probes import Probe, format_values
from ic11_emulator.program.script import Script
from ic11_emulator.world.wiring import Wiring, World

ASSERTION_FAILED = "AssertionFailed"
"""The name of the fault of a false `assert`. The game has no such fault."""
_TICKS_OF_A_LOADER = 100
_MOST_BATCHES = 500
"""A program that tries every number as a hash must not fill the memory."""


class Surroundings(World, Protocol):
    """What a host needs of the base."""

    def new_id(self) -> int: ...

    def announce_write(self, host: "Host", owner: str, member: str, value: float) -> None: ...

    def announce_print(self, host: "Host", text: str) -> None: ...


class Variables(Protocol):
    """Those of the source from which one chip's program was compiled. The emulator knows no source language."""

    def note(self, mark: str, values: list[float]) -> None:
        """The chip has run a mark."""

    def names(self) -> Iterable[str]:
        """The words with which their places begin."""

    def functions(self) -> Iterable[str]:
        """The names of those in the source."""

    def find(self, text: str) -> list[Place]:
        """One place for each number in the variable, or in the part of it, that the text names."""


class CompiledScript(Script, ABC):
    """A script whose source has variables."""

    @abstractmethod
    def variables_on(self, host: "Host") -> Variables:
        """It is asked each time that it is written to a chip."""


class Host(Device):
    """A housing, a machine, a suit or a portable device, with a programmed chip in it. It starts switched on."""

    def __init__(
        self,
        base: Surroundings,
        script: Script,
        key: str,
        prefab: str | None,
        name: str | None,
        number: int,
        network: Network | None,
    ) -> None:
        super().__init__(key, prefab, name, number, network)
        if self.prefab and self.prefab.host is None:
            raise SetupError(f"{prefab} cannot hold a chip")
        self.kind: HostKind = (self.prefab and self.prefab.host) or script.host
        self.pins: dict[int, Device] = {}
        self.supply_id: Callable[[int], Device | None] = lambda number: None
        """Asked for a reference id that the network lacks."""
        self.defaults["On"] = 1.0
        self.pauses: dict[str, tuple[int, int]] = {}
        """For each cause, the first tick in which the chip could not run, and the number of such ticks."""
        self.unmatched: dict[tuple[int, int | None], tuple[Script, int] | None] = {}
        """For the prefab and name of each batch, the line that first used it, or None once it has found a device."""
        self.announce_write: Callable[[str, str, float], None] = partial(base.announce_write, self)
        self._print: Callable[[str], None] = partial(base.announce_print, self)

        self._slot_pins = prefab == "ItemSurvivalBelt"
        pin_count = len(self.prefab.slots) if self.prefab and self._slot_pins else None
        self.wiring = Wiring(base, host=self, seat=self)
        self.chip = Chip("", self.wiring, self.kind, pin_count=pin_count)
        if self.kind in ("housing", "suit"):
            self.memory = self.chip.stack
        for index, slot in self.prefab.slots.items() if self.prefab else ():
            if slot.kind == "ProgrammableChip":
                self.hold(index, _SeatedChip(self.chip, f"{key}.slot[{index}]", base.new_id()))
        self.flash(script)

    def flash(self, program: Script | str) -> None:
        """Write another program to the chip. It starts at line 0, with the old stack and registers, except `sp`."""
        self.script = Script(program) if isinstance(program, str) else program
        self.variables = self.script.variables_on(self) if isinstance(self.script, CompiledScript) else None
        stand_in, stack = self.script.stand_in, self.chip.stack
        self.chip.lines_per_tick = stand_in.lines_per_tick if stand_in else LINES_PER_TICK
        stack[STACK_SIZE:] = [0.0] * (stand_in.stack_size - STACK_SIZE if stand_in else 0)
        for number, loader in enumerate(self.script.loaders, start=1):
            self._run_loader(loader, number)
        self.chip.flash(self.script.text)
        if self.chip.state != "load_error":
            for line, probe in self.script.probes.items():
                self.chip.watch(line, probe.operands, partial(self._report, probe))

    def _run_loader(self, text: str, number: int) -> None:
        """A player does this between ticks, so it takes none of the base's time."""
        chip = Chip(text, self.wiring, self.kind, pin_count=self.chip.pin_count, stack=self.chip.stack)
        while chip.state == "running" and chip.ticks < _TICKS_OF_A_LOADER:
            chip.tick()
        if chip.fault:
            line = text.split("\n")[chip.line].strip()
            raise SetupError(f"loader {number} of {self.key} fails on line {chip.line}, '{line}': {chip.fault}")
        if chip.state != "ended":
            raise SetupError(f"loader {number} of {self.key} has not ended after {_TICKS_OF_A_LOADER} ticks")

    def wire(self, pin: int, device: Device) -> None:
        """Point a pin at a device."""
        if not 0 <= pin < self.chip.pin_count:
            raise SetupError(f"{self.key} has the pins d0 to d{self.chip.pin_count - 1}, and no d{pin}")
        if self._slot_pins:
            self.hold(pin, device)
        else:
            self.pins[pin] = device

    def on_pin(self, pin: int) -> Device | None:
        """The device that a pin points at, whether or not the chip can reach it."""
        return (self.occupants if self._slot_pins else self.pins).get(pin)

    def hindrance(self) -> str | None:
        """Why the chip cannot run in this tick. A suit's switch is that of its air conditioning."""
        is_off = self.kind != "suit" and not self.read("On")
        return "was off" if is_off else None if self.read("Power") else "had no power"

    def take_turn(self, *, only_one_line: bool = False) -> None:
        """Give the chip its part of a tick."""
        chip = self.chip
        cause = None if chip.lines_used else self.hindrance()
        (chip.step if only_one_line else chip.tick)(powered=cause is None)
        if cause and chip.state in ("running", "faulted"):
            first, count = self.pauses.get(cause, (chip.ticks, 0))
            self.pauses[cause] = first, count + 1
        if chip.fault and chip.fault.name == "ChipCatchingFire":
            self.connected = False

    def note_batch(self, prefab: int, name: int | None, *, has_matched: bool) -> None:
        if has_matched:
            self.unmatched[prefab, name] = None
        elif (prefab, name) not in self.unmatched and len(self.unmatched) < _MOST_BATCHES:
            self.unmatched[prefab, name] = self.script, self.chip.line

    def read(self, name: str) -> float:
        if name == "LineNumber":
            return float(self.chip.line)
        if name == "Error" and self.chip.fault:
            return 1.0
        return super().read(name)

    def assign(self, name: str, value: float) -> None:
        if name != "LineNumber":
            super().assign(name, value)
        elif self.chip.state != "load_error":
            self.chip.line = max(0, min(truncated_integer(value), len(self.chip.program.statements) - 1))

    def land(self, name: str, value: float) -> None:
        if name == "LineNumber":
            self.assign(name, value)
        else:
            super().land(name, value)

    def describe_fault(self) -> list[str]:
        """The chip's error, then the IC10 line and the source line that have it."""
        return [str(self.chip.fault), *self.script.describe(self.chip.line)]

    def _report(self, probe: Probe, values: list[float]) -> None:
        if probe.kind == "print":
            self._print(format_values(probe.text, values))
        elif probe.kind == "mark" and self.variables:
            self.variables.note(probe.text, values)
        elif probe.kind == "assert" and not all(values):
            raise Fault(ASSERTION_FAILED, probe.text)


class _SeatedChip(Device):
    """The chip as an item in its host's slot."""

    def __init__(self, chip: Chip, key: str, number: int) -> None:
        super().__init__(key, "ItemIntegratedCircuit10", None, number, None)
        self._chip = chip
        self.memory = chip.stack

    def read(self, name: str) -> float:
        return float(self._chip.line) if name == "LineNumber" else super().read(name)
