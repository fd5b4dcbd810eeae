"""Buttons and dials."""

from collections.abc import Collection

import attrs

from ic11_emulator.equipment.device import choice
from ic11_emulator.equipment.part import Place, part
from ic11_emulator.game.arithmetic import OPERATIONS
from ic11_emulator.machines.machine import Machine

_DIAL_MODES = 1000


@part
class Button(Machine):
    """A press lasts 550 ms, so a chip can count on seeing it in one tick only."""

    PREFABS = ("StructureLogicButton",)

    _down_until: int = attrs.field(default=-1, init=False)

    def set_up(self) -> None:
        super().set_up()
        self.readings["Activate"] = self.readings["Setting"] = self._is_down

    def land(self, name: str, value: float) -> None:
        if name == "Activate":
            self.device.values.pop(name, None)
            self._press(value)
        else:
            super().land(name, value)

    def quantities(self) -> Collection[str]:
        return [*super().quantities(), "pressed"]

    def place_of(self, key: str, name: str) -> Place:
        if name == "pressed":
            return Place(f"{key}.pressed", self._is_down, self._press, is_modelled=True)
        return super().place_of(key, name)

    def _is_down(self) -> float:
        return float(self.site.ticks <= self._down_until)

    def _press(self, value: float) -> None:
        self._down_until = self.site.ticks + 1 if value else -1


@part
class Dial(Machine):
    """Its `Mode` is the highest `Setting`."""

    PREFABS = ("StructureLogicDial",)

    def set_up(self) -> None:
        super().set_up()
        self.readings["Ratio"] = lambda: OPERATIONS["div"](self.device.read("Setting"), self.device.read("Mode"))

    def settle(self, name: str, value: float) -> float | None:
        return choice(value, _DIAL_MODES) if name == "Mode" else super().settle(name, value)

    def land(self, name: str, value: float) -> None:
        if name == "Setting":
            value = choice(value, int(choice(self.device.read("Mode"), 2**31)) + 1)
        super().land(name, value)
