"""Tanks, and the chamber that furnaces have too."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import ClassVar

import attrs

from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.equipment.spaces import LARGEST, Pipe, Room, Space
from ic11_emulator.game.catalogue import entry_of
from ic11_emulator.gases.flows import pool
from ic11_emulator.gases.mixtures import Volume
from ic11_emulator.gases.substances import GAS_RATING
from ic11_emulator.machines.gas.adjustable import Adjustable
from ic11_emulator.machines.machine import Machine, catalogued, port

_TANKS = {
    # Litres, and the convection factor.
    "StructureTankSmall": (6000.0, 0.149),
    "StructureTankSmallInsulated": (6000.0, 0.0),
    "StructureTankBig": (50_000.0, 0.0),
    "StructureTankBigInsulated": (50_000.0, 0.0),
}


@part
class Chamber(Machine, Space):
    """A device that holds gas, and shows it in its own readings. Its heat passes to its `room`, if it names one."""

    room: Room | None = port(needed=False)
    litres: float = quantity(1000.0, 1.0, LARGEST, "volume")
    convection: float = catalogued("convection", 0.0)

    def new_volume(self) -> Volume:
        return Volume(self.litres)

    @property
    def surroundings(self) -> Room | None:
        return self.room

    @cached_property
    def is_placed(self) -> bool:
        return super().is_placed or bool(self.gas or self.pressure or self.moles)

    def set_up(self) -> None:
        super().set_up()
        self.show(self)

    def quantities(self) -> list[str]:
        return [name for name in super().quantities() if name != "litres"]

    def reported(self) -> dict[str, float]:
        return super().reported() if self.is_placed else {}

    def work(self) -> Iterator[Step]:
        yield from super().work()
        yield Phase.PIPES, partial(self.check_rating, GAS_RATING)


def _figure(position: int, tank: "Tank") -> float:
    name = tank.device.prefab_name or ""
    entry = entry_of(name)
    return _TANKS[name][position] if name in _TANKS else float((entry.litres, entry.convection)[position] or 0.0)


@part
class Tank(Chamber, Adjustable):
    """It pools its gas with its pipe in every tick."""

    PREFABS: ClassVar[tuple[str, ...]] = (*_TANKS, "StructureCapsuleTankGas")

    pipe: Pipe | None = port(needed=False)
    litres: float = quantity(attrs.Factory(partial(_figure, 0), takes_self=True), 1.0, LARGEST, "volume")
    convection: float = quantity(attrs.Factory(partial(_figure, 1), takes_self=True), most=LARGEST)

    def set_up(self) -> None:
        super().set_up()
        self.show(self.pipe, "Output")

    def work(self) -> Iterator[Step]:
        yield from super().work()
        if self.pipe:
            yield Phase.DEVICES, partial(pool, self.volume, self.pipe.volume, self.litres, self.pipe.litres)
