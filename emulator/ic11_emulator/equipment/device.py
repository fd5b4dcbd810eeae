"""Devices and the cable networks that join them."""

import math
from collections.abc import Callable, Collection, Iterator

import attrs

from ic11_emulator.equipment.part import Part, part
from ic11_emulator.errors import SetupError
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.properties import CHANNELS, CHOICES, SWITCHES
from ic11_emulator.game.tables import ENUMS, Prefab, Slot, prefab_named
from ic11_emulator.suggestions import hint

_IDENTITY = frozenset({"ReferenceId", "NameHash"})
_ANY_PROPERTY = frozenset(ENUMS["LogicType"]) - {"None"}
_ANY_SLOT_PROPERTY = frozenset(ENUMS["LogicSlotType"]) - {"None"}
_ANY_SLOT = Slot("None", _ANY_SLOT_PROPERTY, _ANY_SLOT_PROPERTY)
_LEAST_ON = 1 - 2.0**-25  # The least double that is 1 in single precision.


class Network:
    """A run of cable: the devices on it, and eight channels that they share."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.channels = dict.fromkeys(CHANNELS, math.nan)
        self._members: dict[int, Device] = {}
        self._batches: dict[tuple[int, int | None], list[Device]] = {}

    def attach(self, device: "Device") -> None:
        """Put a device on the cable."""
        if self._members.setdefault(device.id, device) is device:
            self._batches.clear()

    def devices(self) -> list["Device"]:
        """The connected devices, in the order in which they were built."""
        return [device for device in self._members.values() if device.connected]

    def with_id(self, number: int) -> "Device | None":
        """The connected device with this reference id."""
        device = self._members.get(number)
        return device if device and device.connected else None

    def batch(self, prefab: int, name: int | None = None) -> list["Device"]:
        """The connected devices of a prefab, and of a name if given, in the order in which the game visits them."""
        if not self._batches:
            for device in reversed(sorted(self._members.values(), key=lambda device: device.name)):
                for selector in (None, device.name_hash):
                    self._batches.setdefault((device.prefab_hash, selector), []).append(device)
        return [device for device in self._batches.get((prefab, name), ()) if device.connected]


class Device:
    """A structure, or an item in a slot.

    `device["On"]` reads a property. Assigning to it is an act of the world, not of a chip: it lands at once, and
    works on a sensor's readings too. A device whose prefab the tables lack has every property, slot and memory cell.
    """

    def __init__(self, key: str, prefab: str | None, name: str | None, number: int, network: Network | None) -> None:
        self.key = key
        """What places and reports call the device."""
        self.prefab_name = prefab
        self.prefab_hash = game_hash(prefab) if prefab else 0
        self.prefab = prefab_named(prefab) if prefab else None
        self.name = name or prefab or key
        """The name given with the labeller."""
        self.name_hash = game_hash(self.name)
        self.id = number
        self.network = network
        self.connections: dict[int, Network] = {}
        """The connections that lead to another network than `network`."""
        self.connected = True
        self.shows: Device | None = None
        """The device whose properties a logic mirror or transmitter presents."""
        self.values: dict[str, float] = {}
        """What chips, users and the device itself have stored. It outranks what the rules would work out."""
        self.driven: set[str] = set()
        """The properties that a model overwrites on every tick."""
        self.occupants: dict[int, Device] = {}
        self.reagents: dict[str, dict[int, float]] = {"Contents": {}, "Required": {}, "Recipe": {}}
        self.defaults: dict[str, float] = {
            "Power": 1.0,
            "PrefabHash": float(self.prefab_hash),
            "NameHash": float(self.name_hash),
            "ReferenceId": float(number),
        }
        self.take_properties(self.prefab if self.prefab and not self.prefab.proxy else None)
        self.rules = Rules(device=self)

    def take_properties(self, known: Prefab | None) -> None:
        """Have those of a prefab, and its memory; or, without one, all that there are."""
        self.permissive = known is None
        self.readable = known.readable | known.unsure if known else _ANY_PROPERTY
        self.writable = known.writable if known else _ANY_PROPERTY
        size = STACK_SIZE if known is None else known.memory.size if known.memory else 0
        self.memory = [0.0] * size
        self.memory_is_writable = known is None or bool(known.memory and known.memory.writable)
        self.defaults["StackSize"] = float(size)

    def __repr__(self) -> str:
        return f"<{self.prefab_name or 'device'} {self.key}>"

    def __getitem__(self, name: str) -> float:
        self.check(name)
        return self.presenter(name).read(name)

    def __setitem__(self, name: str, value: float) -> None:
        self.check(name, to_set=True)
        self.presenter(name).assign(name, float(value))

    def check(self, name: str, *, to_set: bool = False) -> None:
        """Refuse a property that the device lacks, or one that setting would not change."""
        device = self.presenter(name)
        if name not in device.readable and name not in device.writable:
            kind = f" ({device.prefab_name})" if device.prefab_name else ""
            raise SetupError(f"{self.key}{kind} has no property '{name}'{hint(name, device.readable)}")
        if to_set and name in device.driven:
            raise SetupError(f"a model overwrites {self.key}.{name} on every tick; set the model's value instead")

    def presenter(self, name: str) -> "Device":
        """The device that answers for a property."""
        return self if self.shows is None or name in _IDENTITY else self.shows

    def read(self, name: str) -> float:
        """A property, unchecked. One that nothing has set is 0."""
        value = self.values.get(name)
        if value is not None:
            return value
        reading = self.rules.readings.get(name)
        return reading() if reading else self.defaults.get(name, 0.0)

    def assign(self, name: str, value: float) -> None:
        """Set a property as a user does: as it is, unchecked."""
        self.rules.hold(name, value)

    def land(self, name: str, value: float) -> None:
        """Take a chip's write."""
        self.rules.land(name, value)

    def drive(self, name: str, value: float) -> None:
        """Show a model's value, if the device has that property."""
        if name in self.readable:
            self.driven.add(name)
            self.values[name] = value

    @property
    def is_working(self) -> bool:
        """Whether it is on, has power and is on its network."""
        return self.connected and self.read("On") != 0 and self.read("Power") != 0

    def slot(self, index: int) -> Slot | None:
        """What a slot offers, if the device has it."""
        if self.prefab is None or self.permissive:
            return _ANY_SLOT if index >= 0 else None
        return self.prefab.slots.get(index)

    @property
    def takes_slot_writes(self) -> bool:
        """Whether `ss` can work on any of its slots."""
        return self.prefab is None or self.permissive or any(slot.writable for slot in self.prefab.slots.values())

    @property
    def has_recipes(self) -> bool:
        """Whether it makes things out of reagents."""
        return self.permissive or "RecipeHash" in self.readable

    def read_slot(self, index: int, name: str) -> float:
        """A property of the item in a slot, unchecked."""
        return self.rules.read_slot(index, "PrefabHash" if name == "OccupantHash" else name)

    def read_reagent(self, mode: str, reagent: int) -> float:
        """An amount in one of `reagents`, where what has been stored outranks the rules."""
        amount = self.reagents[mode].get(reagent)
        return self.rules.read_reagent(mode, reagent) if amount is None else amount

    def hold(self, index: int, item: "Device") -> None:
        """Put an item in a slot, where it reports what the tables know of it."""
        self._require_slot(index)
        self.occupants[index] = item
        item.defaults |= {"Occupied": 1.0, "Quantity": 1.0, "MaxQuantity": 1.0}
        if facts := item.prefab and item.prefab.item:
            item.defaults |= {
                "Class": float(ENUMS["SlotClass"].get(facts.kind, 0)),
                "SortingClass": float(ENUMS["SortingClass"].get(facts.sorting, 0)),
                "MaxQuantity": facts.max_quantity,
            }
        self.rules.receive(index, item)

    def slot_properties(self, index: int) -> Collection[str]:
        """The properties of a slot. Refuses a slot that the device lacks."""
        slot = self._require_slot(index)
        return slot.readable | slot.writable

    def _require_slot(self, index: int) -> Slot:
        if (slot := self.slot(index)) is None:
            last = f"; its last is {max(self.prefab.slots)}" if self.prefab and self.prefab.slots else ""
            raise SetupError(f"{self.key} has no slot {index}{last}")
        return slot


@part
class Rules(Part):
    """How a device answers. These only keep what they are given; a `Machine` adds what its kind does in the game."""

    device: Device
    readings: dict[str, Callable[[], float]] = attrs.field(factory=dict, init=False)
    """What each property reads as while the device's `values` lack it."""

    def ignores(self, name: str) -> bool:
        """Whether a chip's write is lost: `Activate`, while a device that has a switch is off."""
        device = self.device
        return name == "Activate" and not device.permissive and "On" in device.readable and not device.read("On")

    def settle(self, name: str, value: float) -> float | None:
        """What a chip's write lands as at the end of the tick, or None for one that lands whole and at once."""
        if name in SWITCHES:
            return 1.0 if value >= _LEAST_ON else 0.0
        if name in CHOICES:
            choices = ENUMS.get(name) or (self.device.prefab and self.device.prefab.modes)
            return choice(value, len(choices) if choices else 2**31)
        return None

    def land(self, name: str, value: float) -> None:
        """A chip's write arrives."""
        self.device.values[name] = value

    def hold(self, name: str, value: float) -> None:
        """A user sets a property, which must then read as that."""
        self.device.values[name] = value

    def read_slot(self, index: int, name: str) -> float:
        occupant = self.device.occupants.get(index)
        return occupant.read(name) if occupant else 0.0

    def read_reagent(self, mode: str, reagent: int) -> float:
        return 0.0

    def receive(self, index: int, item: Device) -> None:
        """An item has been put in a slot."""

    def remarks(self) -> Iterator[str]:
        """What reports say of it that is no number."""
        return iter(())

    def clear_memory(self) -> None:
        """A chip runs `clr`."""
        self.device.memory[:] = [0.0] * len(self.device.memory)


def choice(value: float, count: int) -> float:
    """One of `count` numbers from 0, as the game makes it of any value."""
    return float(int(min(value, count - 1))) if value > 0 else 0.0
