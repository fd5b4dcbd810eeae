"""The filtration unit and its filters."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import attrs

from ic11_emulator.equipment.chutes import prefab_of
from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.game.tables import ENUMS, Prefab
from ic11_emulator.gases.mixtures import Mixture, Reservoir, Volume
from ic11_emulator.gases.substances import GAS_RATING, LIQUID_OF, SEGMENT_LITRES, moles_at
from ic11_emulator.machines.gas.adjustable import IdleSetting, pressure_step
from ic11_emulator.machines.gas.pumps import WithWaste

_FILTER_SLOTS = (0, 1)
_FILTER = re.compile(r"ItemGasFilter(?P<gas>.+?)(?P<size>M|L|Infinite)?")
_GASES = {
    "Alcohol": "LiquidAlcohol",
    "HCl": "HydrochloricAcid",
    "Pollutants": "Pollutant",
    "Salt": "LiquidSodiumChloride",
    "Volatiles": "Methane",
}
_TICKS_TO_A_UNIT = {None: 144, "M": 720, "L": 2880, "Infinite": 11_520}
_TRACE = 0.001
"""The share of the inlet under which a gas is caught whole."""
_WORKING_WATTS = 100.0


class _Filter(NamedTuple):
    gas: str
    ticks_to_a_unit: int


@cache
def _filter(prefab: Prefab | None) -> _Filter | None:
    match = _FILTER.fullmatch(prefab.name) if prefab else None
    return _Filter(_GASES.get(match["gas"], match["gas"]), _TICKS_TO_A_UNIT[match["size"]]) if match else None


@part
class Filtration(IdleSetting, WithWaste):
    """In `Mode` 1, what its filters catch goes to `output`, and the rest to `output2`."""

    PREFABS = ("StructureFiltration",)

    step: float = pressure_step(1000.0)
    new_filter: float = quantity(100.0)
    """The `Quantity` of a filter that has not been used."""
    _wear: dict[Device, int] = attrs.field(factory=dict, init=False)

    def receive(self, index: int, item: Device) -> None:
        super().receive(index, item)
        if kind := _filter(prefab_of(item)):
            item.defaults["Quantity"] = item.defaults["MaxQuantity"] = self.new_filter
            item.defaults["FilterType"] = float(ENUMS["GasType"][kind.gas])

    def draw(self) -> float:
        if not (self.input and self.step and self.device.read("Mode")):
            return self.watts
        return self.watts + _WORKING_WATTS * min(1.0, self.input.volume.pressure / self.step)

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        if self.is_placed and not any(self._filters()):
            yield f"{self.key} has no filter with any Quantity left in slot 0 or 1"

    def move(self, source: Volume, target: Volume) -> None:
        if not self.device.read("Mode"):
            return
        assert self.output2
        rest = self.output2.volume
        gap = max(0.0, source.pressure - max(target.pressure, rest.pressure))
        step = self.step + (GAS_RATING / 3 - self.step) * gap / GAS_RATING
        portion = source.take_moles(moles_at(step, SEGMENT_LITRES, source.temperature))
        for item, kind in self._filters():
            target.add(self._catch(item, kind, portion, source))
        rest.add(portion)

    def _filters(self) -> Iterator[tuple[Device, _Filter]]:
        for slot in _FILTER_SLOTS:
            item = self.device.occupants.get(slot)
            if item and (kind := _filter(prefab_of(item))) and item.read("Quantity") > 0:
                yield item, kind

    def _catch(self, item: Device, kind: _Filter, portion: Mixture, source: Volume) -> Mixture:
        names = {kind.gas, LIQUID_OF.get(kind.gas, kind.gas)}
        caught = portion.extract(dict.fromkeys(sorted(names), portion.total))
        if caught.total:
            self._wear[item] = wear = (self._wear.get(item, 0) + 1) % (kind.ticks_to_a_unit + 1)
            if not wear:
                item.values["Quantity"] = max(0.0, item.read("Quantity") - 1)
        traces = [name for name in sorted(names) if 0 < source.ratio(name) < _TRACE]
        if traces and not isinstance(source, Reservoir):  # An endless pipe has no remainder to sweep up.
            caught.add(source.extract(dict.fromkeys(traces, source.total)))
        return caught
