"""What heats and cools: the air conditioner, and the heater and the cooler on a wall."""

import bisect
from collections.abc import Iterator, Mapping
from functools import partial

import attrs

from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.equipment.spaces import LARGEST, Pipe, Room
from ic11_emulator.gases.mixtures import Volume
from ic11_emulator.gases.substances import ARMSTRONG_LIMIT, ATMOSPHERE, ROOM_TEMPERATURE, moles_at
from ic11_emulator.machines.gas.adjustable import IdleSetting, pressure_step, top
from ic11_emulator.machines.gas.pumps import WithWaste
from ic11_emulator.machines.machine import Machine, port

_CONDITIONER_LITRES = 100.0
_CONDITIONER_JOULES = 14_000.0
_CONDITIONER_WATTS = 345.0
_NEAR_ENOUGH = 1.0
_LEAST_SHARE = 0.1
"""Of an atmosphere, which its input and its waste pipe need."""
_BY_DIFFERENCE = {-200: 0.0, -100: 0.1, 0: 1.0, 2000: 2.0}
_BY_TEMPERATURE = {100: 0.0, 223: 1.0, 373: 1.0, 600: 0.5, 800: 0.3, 1000: 0.05, 1200: 0.0}
_EFFICIENCIES = ("PressureEfficiency", "TemperatureDifferentialEfficiency", "OperationalTemperatureEfficiency")
_HOTTEST = 2500.0


def _curve(points: Mapping[int, float], x: float) -> float:
    """Straight between the points, and flat beyond them."""
    xs = list(points)
    index = min(max(bisect.bisect(xs, x), 1), len(xs) - 1)
    left, right = xs[index - 1], xs[index]
    return points[left] + (points[right] - points[left]) * min(max((x - left) / (right - left), 0.0), 1.0)


@part
class AirConditioner(WithWaste):
    """In `Mode` 1 it brings the gas that passes towards `Setting`, against the waste pipe, `output2`."""

    PREFABS = ("StructureAirConditioner",)
    FIRST_SETTING = ROOM_TEMPERATURE

    maximum: float = top(10_000.0)
    step: float = pressure_step(750.0)
    _efficiencies: dict[str, float] = attrs.field(factory=lambda: dict.fromkeys(_EFFICIENCIES, 0.0), init=False)
    _is_busy: bool = attrs.field(default=False, init=False)

    def set_up(self) -> None:
        super().set_up()
        for name in _EFFICIENCIES:
            self.readings[name] = partial(self._efficiencies.__getitem__, name)

    def draw(self) -> float:
        return self.watts + _CONDITIONER_WATTS * self._is_busy

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        for pipe in (self.input, self.output2):
            if pipe and pipe.volume.pressure <= _LEAST_SHARE * ATMOSPHERE:
                yield f"{self.key} moves no heat, since {pipe.key} has only {pipe.volume.pressure:.4g} kPa"

    def move(self, source: Volume, target: Volume) -> None:
        assert self.output2
        waste, lack = self.output2.volume, self.setting - source.temperature
        self._is_busy = bool(self.device.read("Mode") and source.total) and abs(lack) >= _NEAR_ENOUGH
        if not self._is_busy:
            return
        downhill = (waste.temperature - source.temperature) * (1 if lack > 0 else -1)
        factors = (
            min(max(min(source.pressure, waste.pressure) / ATMOSPHERE - _LEAST_SHARE, 0.0), 1.0),
            _curve(_BY_DIFFERENCE, downhill),
            min(_curve(_BY_TEMPERATURE, source.temperature), _curve(_BY_TEMPERATURE, waste.temperature)),
        )
        self._efficiencies.update(zip(_EFFICIENCIES, factors, strict=True))
        portion = source.take_moles(moles_at(self.step, _CONDITIONER_LITRES, source.temperature))
        if portion.total and waste.total:  # The portion may have been all of a pipe that is also the waste pipe.
            giver, taker = (waste, portion) if lack > 0 else (portion, waste)
            taker.heat(-giver.heat(-_CONDITIONER_JOULES * factors[0] * factors[1] * factors[2]))
        target.add(portion)


@part
class WallHeater(Machine):
    """It needs air to heat, and lights any fuel in it."""

    PREFABS = ("StructureWallHeater",)

    room: Room | None = port()
    heat: float = quantity(1000.0, most=LARGEST, dimension="power")

    def draw(self) -> float:
        return self.watts + (self.heat if self.room is None or self._can_heat(self.room.volume) else 0.0)

    def work(self) -> Iterator[Step]:
        assert self.room
        yield Phase.DEVICES, partial(self._warm, self.room.volume)

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        if self.room and not self._can_heat(self.room.volume):
            yield f"{self.key} heats only above {ARMSTRONG_LIMIT} kPa and under {_HOTTEST:,g} K"

    def _can_heat(self, room: Volume) -> bool:
        return room.pressure > ARMSTRONG_LIMIT and room.temperature < _HOTTEST

    def _warm(self, room: Volume) -> None:
        if self.is_working and self._can_heat(room):
            room.heat(self.heat)
            room.is_sparked = True


@part
class WallCooler(IdleSetting):
    """It moves a room's heat into a pipe, and needs gas in both."""

    PREFABS = ("StructureWallCooler",)

    room: Room | None = port()
    pipe: Pipe | None = port()
    heat: float = quantity(1000.0, most=LARGEST, dimension="power")
    efficiency: float = quantity(1.0, most=LARGEST, dimension="share")

    def set_up(self) -> None:
        super().set_up()
        self.show(self.pipe, "Output")
        if (room := self.room) and (pipe := self.pipe):
            self.readings["Error"] = lambda: float(min(room.volume.pressure, pipe.volume.pressure) <= ARMSTRONG_LIMIT)

    def draw(self) -> float:
        return self.watts + (0.0 if self.device.read("Error") else self.heat * self.efficiency)

    def work(self) -> Iterator[Step]:
        assert self.room and self.pipe
        yield Phase.DEVICES, partial(self._cool, self.room.volume, self.pipe.volume)

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        if self.room and self.pipe and self.device.read("Error"):
            yield f"{self.key} needs more than {ARMSTRONG_LIMIT} kPa in both {self.room.key} and {self.pipe.key}"

    def _cool(self, room: Volume, pipe: Volume) -> None:
        if self.is_working and pipe.total:
            pipe.heat(-room.heat(-self.heat * self.efficiency))
