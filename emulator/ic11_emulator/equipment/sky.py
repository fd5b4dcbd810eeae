"""The sun, on a circular path."""

import math
from collections.abc import Iterator

from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.site import Fixture, Phase, Site, Step
from ic11_emulator.equipment.spaces import LARGEST

SUN = "sun"


def sun_position(time: float, tilt: float) -> tuple[float, float, bool]:
    """Its bearing, which is 90 in the east, its degrees from straight up, and whether it has risen."""
    angle, tilt = math.tau * time, math.radians(tilt)
    east, north, up = math.cos(angle), -math.sin(angle) * math.sin(tilt), math.sin(angle) * math.cos(tilt)
    return math.degrees(math.atan2(east, north)), math.degrees(math.acos(up)), up > 0


@part
class Sky(Fixture):
    STATE = ("time",)

    day: float = quantity(2400.0, 1.0, LARGEST, "time")
    time: float = quantity(0.0, most=1.0, dimension="share")
    """The part of the day that has passed: 0 is sunrise, 0.25 noon and 0.5 sunset."""
    tilt: float = quantity(0.0, -90.0, 90.0, "angle")
    """The degrees by which the noon sun stands south of straight up."""
    irradiance: float = quantity(500.0, most=LARGEST, dimension="power")
    weather: float = quantity(1.0, most=1.0, dimension="share")
    """The share of the light that gets through. Less than all is a storm."""

    @property
    def position(self) -> tuple[float, float, bool]:
        return sun_position(self.time, self.tilt)

    @property
    def light(self) -> float:
        return self.irradiance * self.weather

    def steps(self) -> Iterator[Step]:
        yield Phase.SKY, self._turn

    def _turn(self) -> None:
        self.time = (self.time + 1 / self.day) % 1.0


def sky_of(site: Site) -> Sky | None:
    sky = site.fixtures.get(SUN)
    return sky if isinstance(sky, Sky) else None
