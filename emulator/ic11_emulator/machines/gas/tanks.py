"""Tanks, and the chamber that furnaces have too."""

from collections.abc import Iterator
from functools import cached_property, partial

from ic11_emulator.equipment.part import part
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.equipment.spaces import Pipe, Room, Space
from ic11_emulator.gases.flows import pool
from ic11_emulator.gases.mixtures import Volume
from ic11_emulator.gases.substances import GAS_RATING, LIQUID_RATING
from ic11_emulator.machines.gas.adjustable import Adjustable
from ic11_emulator.machines.machine import Machine, catalogued, port


@part
class Chamber(Machine, Space):
    """A device that holds gas, and shows it in its own readings. Its heat passes to its `room`, if it names one."""

    room: Room | None = port(needed=False)
    litres: float = catalogued("litres", 1000.0, "volume", least=1.0)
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
        return super().reported() if self.is_placed or self.volume.total else {}

    def work(self) -> Iterator[Step]:
        yield from super().work()
        yield Phase.PIPES, partial(self.check_rating, LIQUID_RATING if self.is_for_liquids else GAS_RATING)


@part
class Tank(Chamber, Adjustable):
    """It pools its gas with its pipe in every tick."""

    PREFABS = (
        "StructureCapsuleTankGas",
        "StructureCapsuleTankLiquid",
        "StructureLiquidTankBig",
        "StructureLiquidTankBigInsulated",
        "StructureLiquidTankSmall",
        "StructureLiquidTankSmallInsulated",
        "StructureTankBig",
        "StructureTankBigInsulated",
        "StructureTankSmall",
        "StructureTankSmallInsulated",
    )

    pipe: Pipe | None = port(needed=False)

    def set_up(self) -> None:
        super().set_up()
        self.show(self.pipe, "Output")

    def work(self) -> Iterator[Step]:
        yield from super().work()
        if self.pipe:
            yield Phase.DEVICES, partial(pool, self.volume, self.pipe.volume, self.litres, self.pipe.volume.litres)
