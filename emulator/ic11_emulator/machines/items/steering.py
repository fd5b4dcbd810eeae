"""The `Output` by which a chip lets items through a sorter or a stacker one at a time."""

from typing import ClassVar

from ic11_emulator.equipment.part import part
from ic11_emulator.game.arithmetic import OPERATIONS, truncated_integer
from ic11_emulator.machines.items.handler import Handler

HOLD = -1.0


@part
class Steered(Handler):
    """`Output` is -1, 0 or 1. A change to the `LOGIC_MODE` makes it -1, also over a write in the same tick."""

    LOGIC_MODE: ClassVar[int]

    def set_up(self) -> None:
        super().set_up()
        self.readings["Output"] = lambda: HOLD if self.is_steered else 0.0

    @property
    def is_steered(self) -> bool:
        return self.device.read("Mode") == self.LOGIC_MODE

    def land(self, name: str, value: float) -> None:
        if name == "Output":
            value = float(truncated_integer(OPERATIONS["clamp"](value, HOLD, 1.0)))
        elif name == "Mode" and value != self.device.read(name):
            self.enter_mode(value)
        super().land(name, value)

    def hold(self, name: str, value: float) -> None:
        """Before the first tick the user says how it stands, and changes nothing."""
        if name == "Mode" and value != self.device.read(name) and self.is_placed and self.site.ticks:
            self.enter_mode(value)
        super().hold(name, value)

    def enter_mode(self, mode: float) -> None:
        self.device.values["Output"] = HOLD if mode == self.LOGIC_MODE else self.device.read("Output")
