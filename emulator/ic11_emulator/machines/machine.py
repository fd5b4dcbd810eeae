"""The rules that all the game's devices share."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, ClassVar

import attrs

from ic11_emulator.equipment.chutes import prefab_of, stack_limit
from ic11_emulator.equipment.device import Device, Rules
from ic11_emulator.equipment.grids import Grid, Terminal
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.site import Fixture, Step
from ic11_emulator.equipment.spaces import LARGEST, Space
from ic11_emulator.equipment.units import Dimension
from ic11_emulator.game.catalogue import entry_of
from ic11_emulator.gases.gauging import READINGS


def port(*, needed: bool = True) -> Any:
    """A field that names a room, a pipe or another neighbour. Without one that is `needed` the machine cannot work."""
    return attrs.field(default=None, metadata={"port": True, "needed": needed})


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

    watts: float = catalogued("watts", 0.0, "power")
    power: Grid | None = None
    """Without a grid it never lacks power."""

    def set_up(self) -> None:
        super().set_up()
        self.readings["Power"] = lambda: float(self.is_on and (self.power is None or self.power.is_met))
        self.readings["RequiredPower"] = self._required_power
        if self.power:
            self.power.sinks.append(Terminal(self._required_power))
        if self._missing_ports:
            self.readings["Error"] = lambda: 1.0

    @property
    def is_on(self) -> bool:
        """One without a switch always is."""
        return self.device.read("On") != 0 or "On" not in self.device.readable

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

    def receive(self, index: int, item: Device) -> None:
        item.defaults["MaxQuantity"] = stack_limit(prefab_of(item))

    def show(self, space: Space | None, suffix: str = "") -> None:
        """Let its properties that end in `suffix`, such as `PressureInput`, read the gas in a space."""
        for name, reading in READINGS.items() if space else ():
            if space and name + suffix in self.device.readable:
                self.readings[name + suffix] = partial(reading, space.volume)

    def _required_power(self) -> float:
        return self.draw() if self.is_on and self.device.connected else 0.0

    @cached_property
    def _missing_ports(self) -> list[str]:
        needed = (field.name for field in self._ports() if field.metadata["needed"])
        return [name.rstrip("_") for name in needed if getattr(self, name) is None] if self.is_placed else []

    def _ports(self) -> list["attrs.Attribute[Any]"]:
        return [field for field in attrs.fields(type(self)) if "port" in field.metadata]
