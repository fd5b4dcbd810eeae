"""The Harvie, which plants and harvests the tray below it."""

import attrs

from ic11_emulator.equipment.chutes import new_item
from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.spaces import LARGEST
from ic11_emulator.errors import SetupError
from ic11_emulator.machines.items.handler import EXPORT, IMPORT, Handler
from ic11_emulator.machines.items.trays import BED, Tray, plant_from
from ic11_emulator.machines.machine import port

_HAND = 2
_MOVEMENTS = {"Plant": 1.0, "Harvest": 2.0}
"""What `Activate` shows during each."""
_NO_PLANT, _THRIVING, _SUFFERING, _DEAD = 0.0, 1.0, 2.0, 3.0


@part
class Harvie(Handler):
    """Its arm reaches the tray halfway through a movement. What it then still holds and cannot export, it drops."""

    PREFABS = ("StructureHarvie", "StructureHarvieReversed")
    NEEDS_POWER = False

    tray: Device | None = port()
    move_ticks: float = quantity(8.0, 2.0, LARGEST, "time")
    _moved: int = attrs.field(default=0, init=False)
    _has_reached: bool = attrs.field(default=False, init=False)
    _face: float = attrs.field(default=_NO_PLANT, init=False)

    def set_up(self) -> None:
        super().set_up()
        if self.tray and self.tray.prefab_name not in Tray.PREFABS:
            raise SetupError(f"'tray' must name a {Tray.PREFABS[0]}, and {self.tray.key} is none")
        self.readings["Mode"] = lambda: self._face

    def settle(self, name: str, value: float) -> float | None:
        """As in the game, NaN starts a movement."""
        return float(not value <= 0) if name in _MOVEMENTS else super().settle(name, value)

    def land(self, name: str, value: float) -> None:
        if name == "Mode":
            self.device.values.pop(name, None)
            self._face = value
        else:
            super().land(name, value)
            self._start(name, value)

    def hold(self, name: str, value: float) -> None:
        super().hold(name, value)
        self._start(name, value)

    def accepts(self) -> bool:
        return self.is_working

    def handle(self) -> None:
        assert self.tray
        tray = self.tray.rules
        if not isinstance(tray, Tray):  # A model has taken it over.
            return
        if movement := self.device.read("Activate"):
            self._move(tray, movement)
        if self.is_working:
            crop = tray.crop
            alive = _SUFFERING if crop and crop.plant.is_suffering else _THRIVING
            self._face = _NO_PLANT if crop is None else _DEAD if crop.is_dead else alive

    def _start(self, name: str, value: float) -> None:
        if not (name in _MOVEMENTS and value > 0 and self.tray and self.is_working) or self.device.read("Activate"):
            return
        self.device.values["Activate"] = _MOVEMENTS[name]
        self._moved, self._has_reached = 0, False
        seeds = self.device.occupants.get(IMPORT)
        if name == "Plant" and seeds and (plant := plant_from(seeds)):
            self.use_one(IMPORT)
            self.put(_HAND, new_item(self.site, plant))

    def _move(self, tray: Tray, movement: float) -> None:
        self._moved += 1
        is_harvest = movement == _MOVEMENTS["Harvest"]
        if self._moved >= self.move_ticks / 2 and not self._has_reached:
            self._has_reached = True
            if is_harvest and (picked := tray.pick()):
                self.put(_HAND, picked)
            elif not is_harvest and not self.is_free(_HAND) and BED not in tray.device.occupants:
                tray.device.hold(BED, self.take(_HAND))
        elif self._moved >= self.move_ticks:
            held = None if self.is_free(_HAND) else self.take(_HAND)
            if held and is_harvest and self.is_free(EXPORT):
                self.put(EXPORT, held)
            self._moved, self._has_reached, self.device.values["Activate"] = 0, False, 0.0
