"""Rooms and the doors between them. There are no gases here: only a temperature and a pressure, each on its own."""

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import quantity
from ic11_emulator.errors import SetupError
from ic11_emulator.game.tables import ENUMS
from ic11_emulator.world.model import Model, having


@attrs.define(kw_only=True, eq=False)
class Room(Model):
    """Air that heaters, coolers and vents change by a fixed step a tick, and that gas sensors read."""

    STATE = ("temperature", "pressure")

    sensors: list[Device] = attrs.field(factory=list, validator=having("Temperature"))
    heaters: list[Device] = attrs.field(factory=list, validator=having("On"))
    coolers: list[Device] = attrs.field(factory=list, validator=having("On"))
    vents: list[Device] = attrs.field(factory=list, validator=having("Mode"))

    temperature: float = quantity(293.15)
    pressure: float = quantity(101.325)
    size: float = quantity(1.0, least=0.001)
    """Every step is divided by it."""
    outdoors: bool = False
    """Nothing that is inside the base changes it."""

    heating: float = quantity(0.5)
    cooling: float = quantity(0.5)
    ambient: float = quantity(293.15)
    loss: float = quantity(0.0, most=1.0)
    """The share of its difference from `ambient` that the temperature loses in a tick."""
    venting: float = quantity(10.0)
    supply: float = quantity(101.325)
    """The pressure up to which a vent fills the room, unless its `PressureExternal` is set."""

    def advance(self) -> None:
        if self.outdoors:
            return
        heat = self.heating * _working(self.heaters) - self.cooling * _working(self.coolers)
        self.temperature = max(0.0, self.temperature + heat / self.size + (self.ambient - self.temperature) * self.loss)
        for vent in self.vents:
            if vent.is_working:
                self._vent(vent)

    def show(self) -> None:
        for sensor in self.sensors:
            sensor.drive("Temperature", self.temperature)
            sensor.drive("Pressure", self.pressure)

    def _vent(self, vent: Device) -> None:
        step, limit = self.venting / self.size, vent.read("PressureExternal")
        if vent.read("Mode") == ENUMS["Vent"]["Inward"]:
            self.pressure = min(self.pressure, max(self.pressure - step, limit, 0.0))
        else:
            self.pressure = max(self.pressure, min(self.pressure + step, limit or self.supply))


@attrs.define(kw_only=True, eq=False)
class Door(Model):
    """While its device is open, the two rooms close `flow` of the gap between them in each tick."""

    device: Device = attrs.field(validator=having("Open"))
    between: list[Room] = attrs.field()
    flow: float = quantity(0.5, most=1.0)

    @between.validator
    def _check_rooms(self, _: object, rooms: list[Room]) -> None:
        if len(rooms) != 2 or rooms[0] is rooms[1]:
            raise SetupError("'between' must name two different rooms")

    def advance(self) -> None:
        first, second = self.between
        first_yield, second_yield = (0.0 if room.outdoors else 1 / room.size for room in self.between)
        if not self.device.read("Open") or not first_yield + second_yield:
            return
        share = first_yield / (first_yield + second_yield)
        for name in ("pressure", "temperature"):
            moved = (getattr(second, name) - getattr(first, name)) * self.flow
            setattr(first, name, max(0.0, getattr(first, name) + moved * share))
            setattr(second, name, max(0.0, getattr(second, name) - moved * (1 - share)))


def _working(machines: list[Device]) -> int:
    return sum(machine.is_working for machine in machines)
