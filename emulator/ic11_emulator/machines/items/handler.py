"""What all machines do that take items in and send them out."""

from collections.abc import Iterator
from typing import ClassVar

import attrs

from ic11_emulator.equipment.chutes import Chute
from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.machines.machine import Machine, port

IMPORT = 0
EXPORT = 1


@part
class Handler(Machine):
    """In each tick it sends out what waits at its exits, calls `handle`, and then fills its entrance.

    So a chip sees every item in each slot that it passes. An exit without a chute drops its items on the floor.
    """

    NEEDS_POWER: ClassVar[bool] = True
    """To send an item out. What else waits for power is up to `handle` and `accepts`."""

    import_: Chute | None = port(needed=False)
    export: Chute | None = port(needed=False)
    item_ticks: float = quantity(1.0, least=1.0, dimension="time")
    """How long an item takes to enter, and to leave."""
    _arrivals: dict[int, int] = attrs.field(factory=dict, init=False)
    _counts: dict[str, float] = attrs.field(factory=dict, init=False)

    def set_up(self) -> None:
        super().set_up()
        self.readings["ImportCount"] = lambda: self._counts.get("ImportCount", 0.0)
        self.readings["ExportCount"] = lambda: self._counts.get("ExportCount", 0.0)

    def handle(self) -> None:
        """A tick of its own work."""
        raise NotImplementedError

    def exits(self) -> Iterator[tuple[int, Chute | None]]:
        yield EXPORT, self.export

    def accepts(self) -> bool:
        """Whether it would take another item into its empty entrance."""
        return True

    def exported(self) -> None:
        """An item has just left."""

    def ready(self, slot: int) -> Device | None:
        """The item in a slot, once it has had the time to get there."""
        arrival = self._arrivals.get(slot)
        return (
            self.device.occupants.get(slot) if arrival is None or self.site.ticks - arrival >= self.item_ticks else None
        )

    def is_free(self, slot: int) -> bool:
        return slot not in self.device.occupants

    def put(self, slot: int, item: Device) -> None:
        self.device.hold(slot, item)
        self._arrivals[slot] = self.site.ticks

    def take(self, slot: int) -> Device:
        self._arrivals.pop(slot, None)
        return self.device.occupants.pop(slot)

    def use_one(self, slot: int) -> None:
        """Use up one unit of the stack in a slot."""
        item = self.device.occupants[slot]
        item.values["Quantity"] = left = item.read("Quantity") - 1
        if not left > 0:
            self.take(slot)

    def land(self, name: str, value: float) -> None:
        if name != "ClearMemory":
            super().land(name, value)
        elif value > 0:
            self._counts.clear()

    def work(self) -> Iterator[Step]:
        yield from super().work()
        yield Phase.ITEMS, self._step

    def _step(self) -> None:
        for slot, chute in self.exits() if self.device.occupants else ():
            if self.ready(slot) and (chute is None or chute.has_room) and (not self.NEEDS_POWER or self.is_working):
                item = self.take(slot)
                if chute:
                    chute.put(item)
                self._count("ExportCount")
                self.exported()
        self.handle()
        if self.import_ and self.is_free(IMPORT) and self.accepts() and (arrival := self.import_.get()):
            self.put(IMPORT, arrival)
            self._count("ImportCount")

    def _count(self, name: str) -> None:
        self._counts[name] = self._counts.get(name, 0.0) + 1
