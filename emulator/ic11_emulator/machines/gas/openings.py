"""What lets gas into a room and out of it: vents and doors."""

from collections.abc import Iterator
from functools import partial

from ic11_emulator.equipment.part import part
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.equipment.spaces import Pipe, Room
from ic11_emulator.errors import SetupError
from ic11_emulator.game.properties import VENT_LIMITS
from ic11_emulator.gases.flows import pool
from ic11_emulator.gases.mixtures import Volume
from ic11_emulator.gases.substances import CELL_LITRES, moles_at
from ic11_emulator.machines.gas.adjustable import IdleSetting, pressure_step
from ic11_emulator.machines.machine import Machine, port


@part
class ActiveVent(IdleSetting):
    """It pumps between a room and a pipe until either has reached its limit."""

    PREFABS = ("StructureActiveVent",)

    room: Room | None = port()
    pipe: Pipe | None = port()
    step: float = pressure_step(10.0)

    def set_up(self) -> None:
        super().set_up()
        self.show(self.pipe, "Output")
        for name in VENT_LIMITS:
            self.readings[name] = partial(self._fresh_limit, name)

    def land(self, name: str, value: float) -> None:
        if name == "Mode" and value != self.device.read(name):
            for limit in VENT_LIMITS:
                self.device.values.pop(limit, None)
        super().land(name, value)

    def work(self) -> Iterator[Step]:
        assert self.room and self.pipe
        yield Phase.DEVICES, partial(self._pump, self.room.volume, self.pipe.volume)

    def _fresh_limit(self, name: str) -> float:
        return VENT_LIMITS[name][self.device.read("Mode") != 0]

    def _pump(self, room: Volume, pipe: Volume) -> None:
        if not self.is_working or not (moles := room.total * CELL_LITRES / room.litres) + pipe.total:
            return
        external, internal = self.device.read("PressureExternal"), self.device.read("PressureInternal")
        mean = (moles * room.temperature + pipe.total * pipe.temperature) / (moles + pipe.total)
        if self.device.read("Mode"):
            offered = moles_at(min(room.pressure - external, self.step), CELL_LITRES, mean)
            pipe.add(room.take_gas(min(offered, moles, moles_at(internal - pipe.pressure, pipe.litres, mean))))
        else:
            wanted = moles_at(min(external - room.pressure, self.step), CELL_LITRES, mean)
            room.add(pipe.take_moles(min(wanted, moles_at(pipe.pressure - internal, pipe.litres, pipe.temperature))))


@part
class PassiveVent(Machine):
    """It pools a pipe with one cell of a room. It has no properties."""

    PREFABS = ("StructurePassiveVent",)

    room: Room | None = port()
    pipe: Pipe | None = port()

    def work(self) -> Iterator[Step]:
        assert self.room and self.pipe
        yield Phase.DEVICES, partial(pool, self.room.volume, self.pipe.volume, CELL_LITRES, self.pipe.volume.litres)


@part
class Door(Machine):
    """The game's mixing leaves two neighbouring cells level after a tick, so an open door pools a cell of each room."""

    PREFABS = (
        "CompositeRollCover",
        "StructureAirlock",
        "StructureAirlockGate",
        "StructureAirlockWide",
        "StructureBlastDoor",
        "StructureCompositeDoor",
        "StructureGlassDoor",
        "StructureLargeHangerDoor",
        "StructureManualFloorHatch",
        "StructureManualHatch",
        "StructureMediumHangerDoor",
    )
    NEEDS_SWITCH = False

    between: list[Room] | None = port()

    def set_up(self) -> None:
        super().set_up()
        if self.between is not None and (len(self.between) != 2 or self.between[0] is self.between[1]):
            raise SetupError("'between' must name two different rooms")

    def work(self) -> Iterator[Step]:
        assert self.between
        yield Phase.CELLS, partial(self._mix, *(room.volume for room in self.between))

    def _mix(self, first: Volume, second: Volume) -> None:
        if self.device.read("Open"):
            pool(first, second, CELL_LITRES, CELL_LITRES)
            first.is_sparked = second.is_sparked = first.is_sparked or second.is_sparked
