"""A sun on a circular path."""

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import quantity
from ic11_emulator.equipment.sky import sun_position
from ic11_emulator.game.tables import ENUMS
from ic11_emulator.world.model import Model, having


@attrs.define(kw_only=True, eq=False)
class Sun(Model):
    """It rises in the east, and daylight sensors that lie flat and face up follow it."""

    STATE = ("time",)

    sensors: list[Device] = attrs.field(factory=list, validator=having("SolarAngle"))
    day: float = quantity(2400.0, least=1.0)
    """The ticks from one sunrise to the next."""
    time: float = quantity(0.0, most=1.0)
    """The part of the day that has passed: 0 is sunrise, 0.25 noon and 0.5 sunset."""
    tilt: float = quantity(0.0, least=-90.0, most=90.0)
    """The degrees by which the noon sun stands south of straight up."""
    irradiance: float = quantity(500.0)

    def advance(self) -> None:
        self.time = (self.time + 1 / self.day) % 1.0

    def show(self) -> None:
        horizontal, vertical, has_risen = sun_position(self.time, self.tilt)
        for sensor in self.sensors:
            shows_bearing = sensor.read("Mode") == ENUMS["DaylightSensorMode"]["Horizontal"]
            sensor.drive("Horizontal", horizontal)
            sensor.drive("Vertical", vertical)
            sensor.drive("SolarAngle", horizontal if shows_bearing else vertical)
            sensor.drive("Activate", float(has_risen))
            sensor.drive("SolarIrradiance", self.irradiance if has_risen else 0.0)
