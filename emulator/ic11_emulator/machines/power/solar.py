"""The daylight sensor and solar panels. Both lie flat, with their zero of `Horizontal` at the bearing `facing`."""

import math
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import attrs

from ic11_emulator.equipment.grids import Terminal
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.equipment.sky import Sky, sky_of
from ic11_emulator.equipment.spaces import LARGEST
from ic11_emulator.game.limits import TICK_SECONDS
from ic11_emulator.game.tables import ENUMS
from ic11_emulator.machines.machine import Machine, catalogued

_LOWEST, _HIGHEST = 15.0, 165.0
_SPEEDS = {"Horizontal": 9.0 * TICK_SECONDS, "Vertical": 8.0 * TICK_SECONDS}
_UNHEEDED = {"Horizontal": 0.001 * 360, "Vertical": 0.001 * (_HIGHEST - _LOWEST)}
"""A new target that is this near the old one is dropped."""
_LEAST_WATTS = 0.1
_WATTS_TO_AN_AREA = 500.0


def _turn(degrees: float) -> float:
    """The same angle, from -180 to 180."""
    return math.remainder(degrees, 360.0)


@part
class Sunlit(Machine):
    facing: float = quantity(0.0, -360.0, 360.0, "angle")
    shade: float = quantity(0.0, most=1.0, dimension="share")


@part
class DaylightSensor(Sunlit):
    """Its angles go on at night."""

    PREFABS = ("StructureDaylightSensor",)

    def set_up(self) -> None:
        super().set_up()
        self.readings["SolarAngle"] = self._solar_angle
        if sky := sky_of(self.site):
            self.readings["Horizontal"] = lambda: _turn(sky.position[0] - self.facing)
            self.readings["Vertical"] = lambda: sky.position[1]
            self.readings["Activate"] = lambda: float(self._is_lit(sky))
            self.readings["SolarIrradiance"] = lambda: sky.light * self._is_lit(sky)

    def ignores(self, name: str) -> bool:
        """The sun would undo the write."""
        return name == "Activate"

    def _is_lit(self, sky: Sky) -> bool:
        return sky.position[2] and self.shade < 1

    def _solar_angle(self) -> float:
        if self.device.read("Mode") == ENUMS["DaylightSensorMode"]["Horizontal"]:
            return 0.0 - self.device.read("Horizontal")
        return self.device.read("Vertical")


@part
class SolarPanel(Sunlit):
    """A write sets a target, to which it turns without power. A read gives the present angle."""

    PREFABS: ClassVar[tuple[str, ...]] = (
        "StructureSolarPanel",
        "StructureSolarPanelReinforced",
        "StructureSolarPanelDual",
        "StructureSolarPanelDualReinforced",
        "StructureSolarPanel1x5",
        "StructureSolarPanel1x5Reinforced",
        "StructureSolarPanel1x5Single",
        "StructureSolarPanel1x5ReinforcedSingle",
    )

    rated: float = catalogued("generates_watts", _WATTS_TO_AN_AREA, "power", least=1.0)
    area: float = quantity(attrs.Factory(lambda panel: panel.rated / _WATTS_TO_AN_AREA, takes_self=True), most=LARGEST)
    _angles: dict[str, float] = attrs.field(factory=lambda: {"Horizontal": 0.0, "Vertical": 90.0}, init=False)
    _targets: dict[str, float] = attrs.field(factory=lambda: {"Horizontal": 0.0, "Vertical": 90.0}, init=False)

    def set_up(self) -> None:
        super().set_up()
        for name in self._angles:
            self.readings[name] = partial(self._angles.__getitem__, name)
        if sky := sky_of(self.site):
            self.readings["Ratio"] = partial(self._efficiency, sky)
            self.readings["Maximum"] = partial(self._maximum, sky)
            self.readings["Charge"] = partial(self._output, sky)
            if self.power:
                self.power.sources.append(Terminal(self.readings["Charge"]))

    def land(self, name: str, value: float) -> None:
        if name not in self._targets:
            super().land(name, value)
        elif (target := _reachable(name, value)) is not None and abs(target - self._targets[name]) > _UNHEEDED[name]:
            self.device.values.pop(name, None)
            self._targets[name] = target

    def hold(self, name: str, value: float) -> None:
        super().hold(name, value)
        if name in self._targets and (angle := _reachable(name, value)) is not None:
            self._angles[name] = self._targets[name] = angle

    def reported(self) -> dict[str, float]:
        return {name: self.device.read(name) for name in self._angles}

    def steps(self) -> Iterator[Step]:
        yield Phase.SKY, self._move

    def warnings(self) -> Iterator[str]:
        if self.power and sky_of(self.site) is None:
            yield f"{self.key} gives no power, because the scenario has no [sun]"

    def obstacles(self) -> Iterator[str]:
        yield from self.warnings()
        if self.power is None:
            yield f"{self.key} names no 'power', so it feeds no grid"

    def aim(self) -> tuple[float, float]:
        """Its bearing from `facing`, and its elevation."""
        return self._angles["Horizontal"], self._angles["Vertical"]

    def _move(self) -> None:
        for name, target in self._targets.items() if self._angles != self._targets else ():
            gap = _turn(target - self._angles[name])
            is_near = abs(gap) <= _SPEEDS[name]
            self._angles[name] = target if is_near else (self._angles[name] + math.copysign(_SPEEDS[name], gap)) % 360

    def _efficiency(self, sky: Sky) -> float:
        bearing, zenith, has_risen = sky.position
        if not has_risen:
            return 0.0
        turn, elevation = self.aim()
        apart, own, sun = map(math.radians, (turn + self.facing - bearing, elevation, 90 - zenith))
        cosine = math.sin(own) * math.sin(sun) + math.cos(own) * math.cos(sun) * math.cos(apart)
        return max(0.0, 1 - math.sqrt(max(0.0, 2 - 2 * cosine))) * (1 - self.shade)  # The root is 2 sin(error / 2).

    def _maximum(self, sky: Sky) -> float:
        light, base = sky.light * self.area, 1.6 if sky.weather < 1 else 1.4
        return light / math.log(max(base, light / self.rated), base)

    def _output(self, sky: Sky) -> float:
        watts = self._maximum(sky) * self._efficiency(sky)
        return watts if watts > _LEAST_WATTS else 0.0


@part
class FixedPanel(SolarPanel):
    """It takes the same writes, and does not move."""

    PREFABS = tuple(f"StructureSolarPanel{slope}{make}" for slope in ("Flat", "45") for make in ("", "Reinforced"))

    def aim(self) -> tuple[float, float]:
        return 0.0, 45.0 if "45" in (self.device.prefab_name or "") else 90.0


def _reachable(name: str, value: float) -> float | None:
    angle = min(max(value, _LOWEST), _HIGHEST) if name == "Vertical" else value
    return angle % 360 if math.isfinite(angle) else None
