"""A push button."""

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import quantity
from ic11_emulator.world.model import Model, having


@attrs.define(kw_only=True, eq=False)
class Button(Model):
    """Setting `pressed` holds the device's `Activate` and `Setting` at 1 for `hold` ticks. Then it springs back."""

    STATE = ("pressed",)

    device: Device = attrs.field(validator=having("Activate"))
    pressed: bool = False
    hold: float = quantity(2.0, least=1.0)
    _ticks_down: int = attrs.field(default=0, init=False)

    def advance(self) -> None:
        self.pressed = bool(self.pressed) and self._ticks_down < self.hold
        self._ticks_down = self._ticks_down + 1 if self.pressed else 0

    def show(self) -> None:
        self.device.drive("Activate", float(bool(self.pressed)))
        self.device.drive("Setting", float(bool(self.pressed)))

    def assign(self, name: str, value: float) -> None:
        if name == "pressed":  # A second press counts from its own start.
            self._ticks_down = 0
        Model.assign(self, name, value)
