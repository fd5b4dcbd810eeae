"""The vending machines."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import ClassVar

import attrs

from ic11_emulator.equipment.chutes import prefab_of, slot_class, split_off, top_up
from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import part
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.game.arithmetic import single, truncated_integer
from ic11_emulator.game.tables import stack_limit
from ic11_emulator.gases.gauging import READINGS
from ic11_emulator.gases.mixtures import Volume
from ic11_emulator.gases.substances import ROOM_TEMPERATURE
from ic11_emulator.machines.items.handler import EXPORT, IMPORT, Handler
from ic11_emulator.machines.items.stackers import stack_size

_FIRST_SHELF = 2
_FULL = 100
"""The filled slots at which `Ratio` is 1, also in the small machine."""
_NO_SLOT = -1.0

_COLD_LITRES = 10.0
_COLD_GAS = {"Nitrogen": 0.858}
_COLD_KELVIN = 142.0
_COOLING_JOULES = 1000.0


@part
class VendingMachine(Handler):
    """It shelves each arrival without power, and needs power to hand a stack out."""

    PREFABS: ClassVar[tuple[str, ...]] = ("StructureVendingMachine", "StructureVendingMachineSmall")
    NEEDS_POWER = False

    _selected: int = attrs.field(default=_FIRST_SHELF, init=False)
    _requested: int | None = attrs.field(default=None, init=False)
    """The slot of the request that is under way."""
    _is_vending: bool = attrs.field(default=False, init=False)

    def set_up(self) -> None:
        super().set_up()
        self.readings["Quantity"] = lambda: float(len(self.stock()))
        self.readings["Ratio"] = lambda: single(len(self.stock()) / _FULL)
        self.readings["DispenseSlot"] = lambda: _NO_SLOT
        self.readings["TargetSlotIndex"] = lambda: float(self._selected)
        self.readings["TargetPrefabHash"] = lambda: self.read_slot(self._selected, "PrefabHash")

    @cached_property
    def shelves(self) -> range:
        assert self.device.prefab
        return range(_FIRST_SHELF, len(self.device.prefab.slots))

    def stock(self) -> list[int]:
        """The shelves that hold something."""
        return sorted(slot for slot in self.device.occupants if slot >= _FIRST_SHELF)

    def land(self, name: str, value: float) -> None:
        if name == "RequestHash":
            self._request(value)
        elif name == "DispenseSlot":
            slot = truncated_integer(value)
            super().land(name, float(slot) if slot < 0 or slot in self.stock() else _NO_SLOT)
        else:
            super().land(name, value)

    def hold(self, name: str, value: float) -> None:
        if name == "RequestHash" and self.is_placed:
            self._request(value)
        else:
            super().hold(name, value)

    def handle(self) -> None:
        if item := self.ready(IMPORT):
            self.shelve(item)
            if self.is_free(self._selected):
                self._select_next()
        if self._requested is not None:
            self._serve(self._requested)
        if (slot := self.device.read("DispenseSlot")) >= 0:
            self._dispense(truncated_integer(slot))

    def exported(self) -> None:
        self._select_next()

    def shelve(self, item: Device) -> None:
        if (slot := next(filter(self.is_free, self.shelves), None)) is not None:
            self.put(slot, self.take(IMPORT))

    def _select_next(self) -> None:
        stock = self.stock() or [self._selected]
        self._selected = next((slot for slot in stock if slot > self._selected), stock[0])

    def _request(self, value: float) -> None:
        """One that is not placed never finishes a request, so it does not make the next wait."""
        if self._requested is not None:
            return
        wanted = truncated_integer(value)
        slot = next((slot for slot in self.stock() if self.read_slot(slot, "PrefabHash") == wanted), None)
        self.device.values["RequestHash"] = 0.0 if slot is None else float(wanted)
        self._requested = slot if self.is_placed else None

    def _serve(self, slot: int) -> None:
        """It locks itself in one tick, and hands the stack out in the next."""
        values = self.device.values
        if not self._is_vending:
            if self.is_working and not self.device.read("Lock"):
                self._is_vending, self._selected, values["Lock"] = True, slot, 1.0
        elif self.is_free(EXPORT):
            if not self.is_free(slot):
                self.put(EXPORT, self.take(slot))
            self._is_vending, self._requested = False, None
            values["Lock"] = values["RequestHash"] = 0.0

    def _dispense(self, slot: int) -> None:
        if slot in self.stock():
            if not (self.is_working and self.is_free(EXPORT)):
                return
            self._selected = slot
            self.put(EXPORT, self.take(slot))
        self.device.values["DispenseSlot"] = _NO_SLOT


@part
class RefrigeratedVendingMachine(VendingMachine):
    """It merges and splits arrivals towards the `Setting` that was written. Reading that gives its temperature."""

    PREFABS = ("StructureRefrigeratedVendingMachine",)

    _setting: float = attrs.field(default=50.0, init=False)
    _inside: Volume = attrs.field(factory=lambda: Volume(_COLD_LITRES), init=False)
    _cooling: float = attrs.field(default=0.0, init=False)

    def set_up(self) -> None:
        super().set_up()
        self._inside.replace(_COLD_GAS, ROOM_TEMPERATURE)
        for name in self.device.readable & READINGS.keys():
            self.readings[name] = partial(READINGS[name], self._inside)
        self.readings["Setting"] = lambda: self.device.read("Temperature")

    def land(self, name: str, value: float) -> None:
        if name == "Setting":
            self._setting = value
        else:
            super().land(name, value)

    def hold(self, name: str, value: float) -> None:
        super().hold(name, value)
        if name == "Setting":
            self._setting = value

    def draw(self) -> float:
        return self.watts + self._cooling

    def work(self) -> Iterator[Step]:
        yield from super().work()
        yield Phase.DEVICES, self._cool

    def shelve(self, item: Device) -> None:
        if stack_limit(prefab_of(item)) == 1 or slot_class(item) == "Ingot":
            super().shelve(item)
            return
        size = stack_size(self._setting, item)
        for stack in (self.device.occupants[slot] for slot in self.stock()):
            if stack.read("Quantity") < size and top_up(stack, item):
                self.take(IMPORT)
                return
        for slot in filter(self.is_free, self.shelves):
            if not item.read("Quantity") > size:
                self.put(slot, self.take(IMPORT))
                return
            self.put(slot, split_off(self.site, item, size))

    def _cool(self) -> None:
        excess = min(self._inside.energy - self._inside.capacity * _COLD_KELVIN, _COOLING_JOULES)
        self._cooling = -self._inside.heat(-excess) if excess > 1e-6 and self.is_working else 0.0
