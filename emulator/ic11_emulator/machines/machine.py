"""The rules that all the game's devices share."""

import math
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, ClassVar

import attrs

from ic11_emulator.equipment.chutes import prefab_of
from ic11_emulator.equipment.device import Device, Rules
from ic11_emulator.equipment.grids import Grid, Terminal
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.site import Fixture, Step
from ic11_emulator.equipment.spaces import LARGEST, Pipe, Space
from ic11_emulator.equipment.units import Dimension
from ic11_emulator.errors import SetupError
from ic11_emulator.game.catalogue import entry_of
from ic11_emulator.game.tables import stack_limit
from ic11_emulator.gases.gauging import READINGS


def port(*, needed: bool = True, liquid: bool = False) -> Any:
    """A field that names a room, a pipe or another neighbour. Without one that is `needed` the machine cannot work."""
    return attrs.field(default=None, metadata={"port": True, "needed": needed, "liquid": liquid})


def catalogued(figure: str, fallback: float, dimension: Dimension | None = None, least: float = 0.0) -> Any:
    """A quantity whose default is a figure of the prefab's entry in the encyclopedia."""

    def default(machine: "Machine") -> float:
        found: float | None = getattr(entry_of(machine.device.prefab_name), figure)
        return fallback if found is None else float(found)

    return quantity(attrs.Factory(default, takes_self=True), least, LARGEST, dimension)


@part
class Machine(Rules, Fixture):
    """A device under the game's rules.

    How it takes writes and what it reads hold for every one. It moves gas or items only once it `is_placed`.
    """

    PREFABS: ClassVar[tuple[str, ...]] = ()
    INSTRUCTIONS: ClassVar[str | None] = None
    """The enum of the instructions that its memory holds."""
    NEEDS_SWITCH: ClassVar[bool] = True
    """Whether its work, if it has an `On`, waits for that."""

    watts: float = catalogued("watts", 0.0, "power")
    power: Grid | None = None
    """Without a grid it never lacks power."""

    def set_up(self) -> None:
        super().set_up()
        self._check_pipes()
        self.readings["Power"] = lambda: float(self.is_on and (self.power is None or self.power.is_met))
        self.readings["RequiredPower"] = self._required_power
        if self.power:
            self.power.sinks.append(Terminal(self._required_power))
        if self._missing_ports:
            self.readings["Error"] = lambda: 1.0

    @cached_property
    def is_for_liquids(self) -> bool:
        """The liquid twin of a gas device says so in its name."""
        return any(word in (self.device.prefab_name or "") for word in ("Liquid", "Water"))

    @property
    def is_on(self) -> bool:
        """One without a switch always is."""
        device = self.device  # Most have been switched on, and this is asked several times in every tick.
        return bool(device.values.get("On") or device.read("On")) or "On" not in device.readable

    @property
    def is_working(self) -> bool:
        device = self.device
        return device.connected and self.is_on and device.read("Power") != 0 and not device.read("Error")

    @cached_property
    def is_placed(self) -> bool:
        """Whether it names any neighbour. One that does not stands in for a device whose readings the user gives."""
        return any(getattr(self, field.name) is not None for field in self._ports())

    def draw(self) -> float:
        """The joules a tick that it needs while it is on."""
        return self.watts

    def steps(self) -> Iterator[Step]:
        if self.is_placed and not self._missing_ports:
            yield from super().steps()
            yield from self.work()

    def work(self) -> Iterator[Step]:
        """Its steps once it has all the neighbours that it needs."""
        return iter(())

    def warnings(self) -> Iterator[str]:
        yield from super().warnings()
        if missing := self._missing_ports:
            error = ", and its Error is 1" if "Error" in self.device.readable else ""
            yield f"{self.key} names no {' and no '.join(map(repr, missing))}, so it does nothing{error}"

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        device, grid = self.device, self.power
        needed = [field.name.rstrip("_") for field in self._ports() if field.metadata["needed"]]
        if needed and not self.is_placed:
            yield f"{self.key} names no {' and no '.join(map(repr, needed))}, so the base does not feel it"
        if not (self.is_placed or grid):
            return
        if not self.is_on and self.NEEDS_SWITCH:
            yield f"{self.key} {'is off' if 'On' in device.values else 'has never been switched on'}"
        elif grid and not grid.is_met and self.draw():
            yield f"{self.key} has no power: {grid.key} has {grid.potential:,g} W for a load of {grid.required:,g} W"
        for name, value in device.values.items():
            if math.isnan(value):
                yield f"{self.key}.{name} is NaN"

    def receive(self, index: int, item: Device) -> None:
        item.defaults["MaxQuantity"] = stack_limit(prefab_of(item))

    def show(self, space: Space | None, suffix: str = "") -> None:
        """Let its properties that end in `suffix`, such as `PressureInput`, read the gas in a space."""
        for name, reading in READINGS.items():
            if space and name + suffix in self.device.readable:
                self.readings[name + suffix] = partial(reading, space.volume)

    def _check_pipes(self) -> None:
        for field in self._ports():
            pipe, is_liquid = getattr(self, field.name), field.metadata["liquid"] or self.is_for_liquids
            if isinstance(pipe, Pipe) and pipe.liquid != is_liquid:
                wanted, given = ("liquid", "lacks") if is_liquid else ("gas", "has")
                port = f"'{field.name}' of a {self.device.prefab_name}"
                raise SetupError(f"the {port} takes a {wanted} pipe, and {pipe.key} {given} liquid = true")

    def _required_power(self) -> float:
        return self.draw() if self.is_on and self.device.connected else 0.0

    @cached_property
    def _missing_ports(self) -> list[str]:
        needed = (field.name for field in self._ports() if field.metadata["needed"])
        return [name.rstrip("_") for name in needed if getattr(self, name) is None] if self.is_placed else []

    def _ports(self) -> list["attrs.Attribute[Any]"]:
        return [field for field in attrs.fields(type(self)) if "port" in field.metadata]
