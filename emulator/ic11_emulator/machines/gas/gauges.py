"""What only measures gas."""

from collections.abc import Callable
from functools import partial

from ic11_emulator.equipment.part import part
from ic11_emulator.equipment.spaces import Pipe, Room
from ic11_emulator.game.properties import ANALYZERS, analyzer_reading_while_off
from ic11_emulator.machines.machine import Machine, port


@part
class GasSensor(Machine):
    """It needs no power."""

    PREFABS = ("StructureGasSensor",)

    room: Room | None = port()

    def set_up(self) -> None:
        super().set_up()
        self.show(self.room)

    def draw(self) -> float:
        return 0.0


@part
class PipeAnalyzer(Machine):
    """Unless it works it reads -1."""

    PREFABS = ANALYZERS

    pipe: Pipe | None = port()

    def set_up(self) -> None:
        super().set_up()
        self.show(self.pipe)
        for name in self.device.readable:
            if (dead := analyzer_reading_while_off(name)) is not None:
                self.readings[name] = partial(self._gauge, self.readings.get(name), dead)

    def _gauge(self, reading: Callable[[], float] | None, dead: float) -> float:
        if not self.is_working:
            return dead
        return reading() if reading else 0.0
