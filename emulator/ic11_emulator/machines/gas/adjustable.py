"""The `Setting` that every gas device has."""

from typing import Any, ClassVar

from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.spaces import LARGEST
from ic11_emulator.game.arithmetic import single
from ic11_emulator.machines.machine import Machine


def top(default: float) -> Any:
    """The field `maximum`."""
    return quantity(default, 1e-6, LARGEST)


def pressure_step(default: float) -> Any:
    """The field `step`: the kPa by which a device measures out a tick's portion."""
    return quantity(default, most=LARGEST, dimension="pressure")


@part
class Adjustable(Machine):
    """It keeps `Setting` in single precision, from 0 to its `Maximum`."""

    FIRST_SETTING: ClassVar[float] = 5.0

    maximum: float = top(10.0)

    def set_up(self) -> None:
        super().set_up()
        self.readings["Setting"] = lambda: self.clamp(self.FIRST_SETTING)
        self.readings["Maximum"] = lambda: self.maximum
        self.readings["Ratio"] = lambda: single(self.setting / self.maximum)

    @property
    def setting(self) -> float:
        return self.device.read("Setting")

    def clamp(self, value: float) -> float:
        """As in the game, NaN gets through."""
        return single(0.0 if value < 0 else self.maximum if value > self.maximum else value)

    def land(self, name: str, value: float) -> None:
        super().land(name, self.clamp(value) if name == "Setting" else value)


@part
class IdleSetting(Adjustable):
    """Its work makes no use of its `Setting`, which is 50 on such devices in a save."""

    FIRST_SETTING = 50.0

    maximum: float = top(100.0)
