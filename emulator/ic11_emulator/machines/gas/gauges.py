"""What only measures gas."""

from collections.abc import Callable
from functools import partial

from ic11_emulator.equipment.part import part
from ic11_emulator.equipment.spaces import Pipe, Room
from ic11_emulator.gases.gauging import READINGS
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

    PREFABS = ("StructurePipeAnalysizer", "StructureLiquidPipeAnalyzer")

    pipe: Pipe | None = port()

    def set_up(self) -> None:
        super().set_up()
        self.show(self.pipe)
        for name in READINGS:
            self.readings[name] = partial(self._gauge, self.readings.get(name), 0.0 if name == "Combustion" else -1.0)

    def _gauge(self, reading: Callable[[], float] | None, dead: float) -> float:
        if not self.is_working:
            return dead
        return reading() if reading else 0.0
