"""What moves gas from pipe to pipe: valves, pumps, regulators and the mixer."""

import math
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from ic11_emulator.equipment.part import part
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.equipment.spaces import Pipe
from ic11_emulator.gases.flows import level, moles_to_close, pool, pump
from ic11_emulator.gases.mixtures import Volume
from ic11_emulator.gases.substances import ATMOSPHERE, GAS_RATING, SEGMENT_LITRES, moles_at
from ic11_emulator.machines.gas.adjustable import Adjustable, pressure_step, top
from ic11_emulator.machines.machine import port

_TURBO_WATTS = 200.0
_REGULATOR_SLOWING = 4
_MIXER_SLOWING = 5
"""Downhill, these devices close such a fraction of the gap in a tick."""


@part
class InLine(Adjustable):
    """A device between two pipes, which calls `move` in each tick in which it works."""

    input: Pipe | None = port()
    output: Pipe | None = port()

    def move(self, source: Volume, target: Volume) -> None:
        raise NotImplementedError

    def work(self) -> Iterator[Step]:
        assert self.input and self.output
        yield Phase.DEVICES, partial(self._step, self.input.volume, self.output.volume)

    def _step(self, source: Volume, target: Volume) -> None:
        if self.is_working:
            self.move(source, target)


@part
class WithWaste(InLine):
    """It has a second outlet, shows all three pipes, and is idle in `Mode` 0."""

    output2: Pipe | None = port()

    def set_up(self) -> None:
        super().set_up()
        for pipe, suffix in ((self.input, "Input"), (self.output, "Output"), (self.output2, "Output2")):
            self.show(pipe, suffix)

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        if self.is_placed and not self.device.read("Mode"):
            yield f"{self.key} is idle, in Mode 0"


@part
class Valve(InLine):
    PREFABS = ("StructureDigitalValve", "StructureWaterDigitalValve")

    def move(self, source: Volume, target: Volume) -> None:
        pool(source, target, source.litres, target.litres)


@part
class Pump(InLine):
    """`Setting` is litres a tick, and nothing limits the outlet. A liquid pump also lets gas run downhill."""

    PREFABS: ClassVar[tuple[str, ...]] = ("StructureVolumePump", "StructureLiquidVolumePump")

    def draw(self) -> float:
        return self.watts * self.setting / self.maximum

    def move(self, source: Volume, target: Volume) -> None:
        if self.is_for_liquids:
            target.add(source.take_liquid(self.setting))
            level(source, target, math.inf)
        else:
            pump(source, target, self.setting)


@part
class TurboPump(Pump):
    """`Mode` 1 runs it backwards."""

    PREFABS = ("StructureTurboVolumePump", "StructureLiquidTurboVolumePump")

    maximum: float = top(100.0)

    def draw(self) -> float:
        return super().draw() + _TURBO_WATTS

    def move(self, source: Volume, target: Volume) -> None:
        super().move(*((target, source) if self.device.read("Mode") else (source, target)))


@part
class Regulator(InLine):
    """It fills its outlet up to `Setting`."""

    PREFABS: ClassVar[tuple[str, ...]] = ("StructurePressureRegulator",)

    maximum: float = top(GAS_RATING)
    step: float = pressure_step(ATMOSPHERE)

    def wanted(self, source: Volume, target: Volume) -> float:
        return moles_at(self.setting - target.pressure, target.gas_litres, source.temperature)

    def move(self, source: Volume, target: Volume) -> None:
        if (wanted := self.wanted(source, target)) > 0:
            downhill = moles_to_close(source.pressure - target.pressure, source, target) / _REGULATOR_SLOWING
            uphill = moles_at(self.step, SEGMENT_LITRES, source.temperature)
            target.add(source.take_gas(min(wanted, max(uphill, downhill))))


@part
class BackPressureRegulator(Regulator):
    """It drains its inlet down to `Setting`."""

    PREFABS = ("StructureBackPressureRegulator",)

    def wanted(self, source: Volume, target: Volume) -> float:
        return moles_at(source.pressure - self.setting, source.gas_litres, source.temperature)


@part
class Mixer(InLine):
    """`Setting` is the percentage from `input`. It measures by pressure, so a colder inlet gives more moles."""

    PREFABS = ("StructureGasMixer",)
    FIRST_SETTING = 50.0

    input2: Pipe | None = port()
    maximum: float = top(100.0)
    step: float = pressure_step(ATMOSPHERE)

    def move(self, source: Volume, target: Volume) -> None:
        assert self.input2
        share = self.setting / 100
        inlets = [(inlet, weight) for inlet, weight in ((source, share), (self.input2.volume, 1 - share)) if weight > 0]
        portions = [
            (inlet, moles_at(weight * self.step, SEGMENT_LITRES, inlet.temperature)) for inlet, weight in inlets
        ]
        if not portions or not all(portion for _, portion in portions):
            return
        gap = sum(inlet.pressure * weight for inlet, weight in inlets) - target.pressure
        downhill = min(moles_to_close(gap, inlet, target) / _MIXER_SLOWING / portion for inlet, portion in portions)
        factor = min(max(1.0, downhill), *(inlet.total / portion for inlet, portion in portions))
        for inlet, portion in portions:
            target.add(inlet.take_moles(portion * factor))
