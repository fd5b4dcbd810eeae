"""The stacker."""

import math

from ic11_emulator.equipment.chutes import prefab_of, split_off, top_up
from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import part
from ic11_emulator.game.arithmetic import single
from ic11_emulator.game.tables import stack_limit
from ic11_emulator.machines.items.handler import EXPORT, IMPORT
from ic11_emulator.machines.items.steering import HOLD, Steered

_PILE = 2


def stack_size(setting: float, item: Device) -> float:
    """How many a `Setting` puts in a stack. NaN is taken for as many as fit."""
    limit = stack_limit(prefab_of(item))
    return float(math.floor(max(setting, 1.0) + 1e-6)) if setting < limit else limit


@part
class Stacker(Steered):
    """It piles up like items in slot 2 and lets out `Setting` of them, in `Mode` 1 only when `Output` allows."""

    PREFABS = ("StructureStacker", "StructureStackerReverse")
    NEEDS_POWER = False
    LOGIC_MODE = 1

    def set_up(self) -> None:
        super().set_up()
        self.readings["Setting"] = lambda: 1.0

    def land(self, name: str, value: float) -> None:
        """As in the game, NaN gets through."""
        super().land(name, single(max(value, 1.0)) if name == "Setting" else value)

    def accepts(self) -> bool:
        return self.is_free(EXPORT)

    def handle(self) -> None:
        if not (self.device.occupants and self.is_working):
            return
        self._pile_up()
        pile = self.device.occupants.get(_PILE)
        if pile is None or not self.is_free(EXPORT):
            return
        if self.device.read("Activate") == 1:
            self._empty()
        elif not self.is_steered:
            self._release(pile)
        elif self.device.read("Output") >= 0:
            self._release(pile)
            self.device.values["Output"] = HOLD  # Even if the pile was too small to go.

    def _pile_up(self) -> None:
        if (item := self.ready(IMPORT)) is None:
            return
        if self.is_free(_PILE):
            self.put(_PILE, self.take(IMPORT))
            self.device.values["Activate"] = 0.0
        elif top_up(self.device.occupants[_PILE], item):
            self.take(IMPORT)

    def _release(self, pile: Device) -> None:
        size, amount = stack_size(self.device.read("Setting"), pile), pile.read("Quantity")
        waiting = self.device.occupants.get(IMPORT)
        if amount > size:
            self.put(EXPORT, split_off(self.site, pile, size))
        elif amount == size or (waiting and waiting.read("PrefabHash") != pile.read("PrefabHash")):
            self._empty()

    def _empty(self) -> None:
        self.put(EXPORT, self.take(_PILE))
        self.device.values["Activate"] = 1.0
