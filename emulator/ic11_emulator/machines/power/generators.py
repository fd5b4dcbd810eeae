"""The solid fuel generator."""

from collections.abc import Iterator

import attrs

from ic11_emulator.equipment.chutes import Chute, prefab_of
from ic11_emulator.equipment.grids import Grid, Terminal
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.spaces import LARGEST, Room
from ic11_emulator.machines.items.alloys import give_off
from ic11_emulator.machines.items.handler import IMPORT, Handler
from ic11_emulator.machines.machine import port

_FUELS = frozenset({"Hydrocarbon", "Carbon"})
_REFILL_BELOW = 5


@part
class SolidFuelGenerator(Handler):
    """While it is on and has fuel it gives all that it can, whatever the demand."""

    PREFABS = ("StructureSolidFuelGenerator",)
    NEEDS_POWER = False

    power: Grid | None = port(needed=False)
    room: Room | None = port(needed=False)
    export: Chute | None = attrs.field(default=None, init=False)
    generation: float = quantity(20_000.0, most=LARGEST, dimension="power")
    burn_ticks: float = quantity(20.0, 1.0, LARGEST, "time")
    """How long a unit of fuel lasts."""
    _ticks_left: float = attrs.field(default=0.0, init=False)

    def set_up(self) -> None:
        super().set_up()
        self.readings["PowerGeneration"] = self._output
        if self.power:
            self.power.sources.append(Terminal(self._output))

    def exits(self) -> Iterator[tuple[int, Chute | None]]:
        return iter(())

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        if self.power is None:
            yield f"{self.key} names no 'power', so it feeds no grid"
        elif self.is_on and not self._ticks_left:
            yield f"{self.key} has no fuel"

    def handle(self) -> None:
        if not self.is_on:
            return
        self._ticks_left = max(self._ticks_left - 1, 0.0)
        item = self.ready(IMPORT)
        if self._ticks_left >= _REFILL_BELOW or item is None:
            return
        prefab = prefab_of(item)
        if prefab and prefab.item and not _FUELS.isdisjoint(prefab.item.reagents):
            self._ticks_left += self.burn_ticks
            self.use_one(IMPORT)
            if self.room:
                give_off(prefab.name, self.room.volume)

    def _output(self) -> float:
        return self.generation if self._ticks_left > 0 and self.is_on and self.device.connected else 0.0
