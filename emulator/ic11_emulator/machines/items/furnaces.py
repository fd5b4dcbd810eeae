"""The furnace and the advanced furnace."""

from collections.abc import Iterator
from typing import ClassVar

from ic11_emulator.equipment.chutes import new_item, prefab_of
from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.equipment.spaces import Pipe
from ic11_emulator.game.arithmetic import game_hash, single
from ic11_emulator.game.catalogue import entry_of
from ic11_emulator.game.tables import prefab_named, stack_limit
from ic11_emulator.gases.flows import even_temperatures, level, level_liquids, pump
from ic11_emulator.gases.mixtures import Volume
from ic11_emulator.gases.substances import ATMOSPHERE, moles_at
from ic11_emulator.machines.gas.adjustable import Adjustable, IdleSetting, pressure_step
from ic11_emulator.machines.gas.tanks import Chamber
from ic11_emulator.machines.items.alloys import SLAG, Alloy, alloy_of, give_off
from ic11_emulator.machines.items.handler import EXPORT, IMPORT, Handler
from ic11_emulator.machines.machine import port

_SPARK_JOULES = 5.0
_REAGENT_HEAT = 45.0
"""Melting a unit takes this many joules for each kelvin of its flash point."""
_USUAL_FLASH_POINT = 373.0
_CRUMBS = 0.1


@part
class Smelter(Chamber, Handler):
    """What both furnaces do with items. Neither needs to be on, or to have power, for that."""

    NEEDS_POWER = False
    IS_ADVANCED: ClassVar[bool] = False

    input: Pipe | None = port(needed=False)
    output: Pipe | None = port(needed=False)
    output2: Pipe | None = port(needed=False, liquid=True)
    melt_rate: float = quantity(5.0, 1.0, 500.0)
    """Units a tick."""
    tolerance: float = quantity(0.001, most=1.0, dimension="share")
    yield_: float = quantity(1.0, 0.001, 1000.0)
    """Ingots for each unit of reagents."""

    def set_up(self) -> None:
        super().set_up()
        self.readings["Reagents"] = lambda: single(self._melted())
        self.readings["RecipeHash"] = lambda: float(game_hash(alloy.ingot)) if (alloy := self._alloy()) else 0.0

    def ignores(self, name: str) -> bool:
        return False

    def settle(self, name: str, value: float) -> float | None:
        return None if name == "Activate" else super().settle(name, value)

    def land(self, name: str, value: float) -> None:
        """The button has sprung back by the next tick."""
        if name != "Activate":
            super().land(name, value)
        elif value > 0 and self.is_placed:
            self._ignite()

    def hold(self, name: str, value: float) -> None:
        super().hold(name, value)
        if name == "Activate":
            self.land(name, value)

    def accepts(self) -> bool:
        return self.is_free(EXPORT)

    def handle(self) -> None:
        for _ in range(int(self.melt_rate)):
            item = self.ready(IMPORT)
            if item is None or self.volume.temperature < _flash_point(item):
                break
            self._melt(item)
        else:
            return
        if not (self.device.read("Open") and self.is_free(EXPORT)):
            return
        if item is not None:
            self.put(EXPORT, self.take(IMPORT))
        elif self._melted() >= _CRUMBS:
            self._cast()

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        kelvin, item = self.volume.temperature, self.device.occupants.get(IMPORT)
        if self.is_placed and item and kelvin < _flash_point(item):
            yield f"{self.key} is at {kelvin:.0f} K, and what is in its entrance melts at {_flash_point(item):g} K"
        if self.is_placed and self._melted() >= _CRUMBS and self._alloy() is None:
            yield f"what {self.key} has melted makes no ingot at {kelvin:.0f} K and {self.volume.pressure:,.0f} kPa"

    def _melted(self) -> float:
        return sum(self.device.reagents["Contents"].values())

    def _alloy(self) -> Alloy | None:
        alloy = alloy_of(self.device.reagents["Contents"], self.tolerance)
        if alloy is None or alloy.is_advanced > self.IS_ADVANCED:
            return None
        (coolest, hottest), (least, most) = alloy.kelvin, alloy.kpa
        return (
            alloy if coolest <= self.volume.temperature <= hottest and least <= self.volume.pressure <= most else None
        )

    def _ignite(self) -> None:
        item = self.device.occupants.get(IMPORT)
        if item and (prefab := prefab_of(item)) and prefab.item and prefab.item.sorting == "Ices":
            self._melt(item)
        self.volume.heat(_SPARK_JOULES)
        self.volume.is_sparked = True

    def _melt(self, item: Device) -> None:
        chamber, contents, prefab = self.volume, self.device.reagents["Contents"], prefab_of(item)
        if prefab and prefab.item:
            give_off(prefab.name, chamber)
            for name, amount in prefab.item.reagents.items():
                contents[game_hash(name)] = contents.get(game_hash(name), 0.0) + amount
                chamber.heat(-_REAGENT_HEAT * amount * _flash_point(item))
        self.use_one(IMPORT)

    def _cast(self) -> None:
        """Ingots if there is a match, and otherwise slag."""
        alloy, melted, contents = self._alloy(), self._melted(), self.device.reagents["Contents"]
        prefab, factor = (alloy.ingot, self.yield_) if alloy else (SLAG, 1.0)
        made = min(melted * factor, stack_limit(prefab_named(prefab)))
        for reagent in contents:
            contents[reagent] *= 1 - made / (melted * factor)
        if round(made):
            self.put(EXPORT, new_item(self.site, prefab, float(round(made))))


def _flash_point(item: Device) -> float:
    prefab = prefab_of(item)
    return entry_of(prefab.name if prefab else None).melts_kelvin or _USUAL_FLASH_POINT


@part
class Furnace(Smelter, IdleSetting):
    """Gas runs in from `input` and out to `output` by itself, and back in if `output` has more."""

    PREFABS = ("StructureFurnace",)

    step: float = pressure_step(ATMOSPHERE)

    def draw(self) -> float:
        return 0.0

    def work(self) -> Iterator[Step]:
        yield from super().work()
        yield Phase.DEVICES, self._breathe

    def _breathe(self) -> None:
        chamber = self.volume
        if self.output:
            self._meet_outlet(self.output.volume)
            level(chamber, self.output.volume, self.step)
        if self.output2:
            level_liquids(chamber, self.output2.volume)
        if self.input:
            level_liquids(self.input.volume, chamber)
            level(self.input.volume, chamber, self.step)

    def _meet_outlet(self, outlet: Volume) -> None:
        chamber = self.volume
        gap = chamber.pressure - outlet.pressure
        smaller, larger = sorted((chamber, outlet), key=lambda volume: volume.litres)
        moles = moles_at(min(self.step, abs(gap)), smaller.litres, larger.temperature or smaller.temperature)
        if gap < 0:
            chamber.add(outlet.take_gas(moles))
            even_temperatures(chamber, outlet)
        else:
            outlet.add(chamber.extract({"Pollutant": moles}))


@part
class AdvancedFurnace(Smelter, Adjustable):
    """While it works it pumps `SettingInput` litres in, and then `SettingOutput`, which is its `Setting`, out."""

    PREFABS = ("StructureAdvancedFurnace",)
    IS_ADVANCED = True

    def set_up(self) -> None:
        super().set_up()
        self.readings["SettingInput"] = self.readings["SettingOutput"] = self.readings["Setting"]

    def land(self, name: str, value: float) -> None:
        if name.startswith("Setting"):
            self.hold(name, self.clamp(value))
        else:
            super().land(name, value)

    def hold(self, name: str, value: float) -> None:
        for each in ("Setting", "SettingOutput") if name in ("Setting", "SettingOutput") else (name,):
            super().hold(each, value)

    def draw(self) -> float:
        return self.watts * (1 + (self.setting + self.device.read("SettingInput")) / self.maximum)

    def work(self) -> Iterator[Step]:
        yield from super().work()
        yield Phase.DEVICES, self._pump

    def _pump(self) -> None:
        if not self.is_working:
            return
        chamber, litres = self.volume, self.setting
        if self.input:
            pump(self.input.volume, chamber, self.device.read("SettingInput"))
        if self.output:
            self.output.volume.add(chamber.take_gas(chamber.gas_moles * litres / chamber.gas_litres))
        if self.output2:
            self.output2.volume.add(chamber.take_liquid(litres))
