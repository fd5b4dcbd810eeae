"""The bus of a chip in a base: which devices its host reaches, and what they do when it reads and writes them."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Protocol

from ic11_emulator.chip.bus import DeviceReference, PauseKind
from ic11_emulator.chip.state import cell_address, read_cell
from ic11_emulator.equipment.device import Device, Network
from ic11_emulator.game.arithmetic import OPERATIONS
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.properties import CHANNELS, SWITCHES
from ic11_emulator.game.tables import HostKind, ingots, member_names

_PROPERTIES = member_names("LogicType")
_SLOT_PROPERTIES = member_names("LogicSlotType")
_BATCH_MODES = member_names("LogicBatchMethod")
_REAGENT_MODES = member_names("LogicReagentMode")


def _property(logic: int) -> str:
    """A number that the tables lack stands for itself. Only a permissive device has such a property."""
    return _PROPERTIES.get(logic) or str(logic)


def _offers(device: Device, properties: frozenset[str], name: str) -> bool:
    return name in properties or (device.permissive and name.isdigit())


def combine(values: Sequence[float], mode: int) -> float:
    """A batch read of `values`, which are in the order of the visit."""
    match _BATCH_MODES.get(mode):
        case "Average" | "Sum" as method:
            total = 0.0
            for value in values:  # The builtin `sum` compensates for rounding, and the game does not.
                total += value
            return total if method == "Sum" else total / len(values) if values else math.nan
        case "Minimum":
            least = math.inf
            for value in values:
                least = least if least <= value else value
            return 0.0 if least == math.inf else least
        case "Maximum":
            greatest = -math.inf
            for value in values:
                greatest = greatest if greatest >= value else value
            return greatest
        case "Count":
            return float(len(values))
    return 0.0


class World(Protocol):
    """What a bus needs of the base."""

    random: Random

    def defer(self, device: Device, name: str, value: float) -> None: ...


class Seat(Protocol):
    """What a host has that other devices lack."""

    kind: HostKind
    supply_id: Callable[[int], Device | None]
    announce_write: Callable[[str, str, float], None]

    def on_pin(self, pin: int) -> Device | None: ...

    def note_batch(self, prefab: int, name: int | None, *, has_matched: bool) -> None: ...


class Wiring:
    """Implements `Bus`, whose methods are documented there."""

    def __init__(self, world: World, host: Device, seat: Seat) -> None:
        self._world = world
        self._host = host
        self._seat = seat

    def connected(self, reference: DeviceReference, /) -> bool:
        return self.find(reference) is not None

    def can_load(self, reference: DeviceReference, logic: int, /) -> bool:
        target, name = self._target(reference), _property(logic)
        if isinstance(target, Network):
            return name in CHANNELS or name == "StackSize"
        device = target.presenter(name)
        return _offers(device, device.readable, name)

    def can_store(self, reference: DeviceReference, logic: int, /) -> bool:
        target, name = self._target(reference), _property(logic)
        if isinstance(target, Network):
            return name in CHANNELS
        device = target.presenter(name)
        return _offers(device, device.writable, name)

    def load(self, reference: DeviceReference, logic: int, /) -> float:
        target, name = self._target(reference), _property(logic)
        if isinstance(target, Device):
            return self._read(target, name)
        if name == "StackSize":
            return float(len(target.devices()))
        if name not in CHANNELS:
            raise Fault("IncorrectLogicType", f"a network has no {name}")
        return target.channels[name]

    def store(self, reference: DeviceReference, logic: int, value: float, /) -> None:
        target, name = self._target(reference), _property(logic)
        if isinstance(target, Device):
            self._write(target, name, value)
        elif name in CHANNELS:
            self._seat.announce_write(target.key, name, value)
            if target.channels[name] != value:
                target.channels[name] = value
        else:
            raise Fault("IncorrectLogicType", f"a network takes no write of {name}")

    def load_slot(self, reference: DeviceReference, slot: int, logic: int, /) -> float:
        return self._read_slot(self._device(reference, "IncorrectLogicType"), slot, logic, "IncorrectLogicType")

    def store_slot(self, reference: DeviceReference, slot: int, logic: int, value: float, /) -> None:
        self._write_slot(self._device(reference, "DeviceNotSlotWriteable"), slot, logic, value)

    def load_batch(self, prefab: int, name: int | None, logic: int, mode: int, /) -> float:
        values = [self._read(device, _property(logic)) for device in self._batch_to_read(prefab, name, mode)]
        return self._combine(values, prefab, mode)

    def store_batch(self, prefab: int, name: int | None, logic: int, value: float, /) -> None:
        for device in self._batch(prefab, name):
            self._write(device, _property(logic), value)

    def load_batch_slot(self, prefab: int, name: int | None, slot: int, logic: int, mode: int, /) -> float:
        devices = self._batch_to_read(prefab, name, mode)
        values = [self._read_slot(device, slot, logic, "IncorrectLogicSlotType") for device in devices]
        return self._combine(values, prefab, mode)

    def store_batch_slot(self, prefab: int, slot: int, logic: int, value: float, /) -> None:
        for device in self._batch(prefab, None):
            self._write_slot(device, slot, logic, value)

    def load_memory(self, reference: DeviceReference, address: int, /) -> float:
        target = self._target(reference)
        if isinstance(target, Network):
            return read_cell([float(device.id) for device in target.devices()], address)
        if not target.memory:
            raise Fault("MemoryNotReadable", f"{target.key} has no memory")
        return read_cell(target.memory, address)

    def store_memory(self, reference: DeviceReference, address: int, value: float, /) -> None:
        device = self._with_writable_memory(reference, "MemoryNotWriteable")
        device.memory[cell_address(address, len(device.memory))] = value
        self._seat.announce_write(device.key, f"memory[{address}]", value)

    def clear(self, reference: DeviceReference, /) -> None:
        fault = "MemoryNotWriteable" if reference.kind == "id" else "MemoryNotReadable"
        device = self._with_writable_memory(reference, fault)
        device.rules.clear_memory()
        self._seat.announce_write(device.key, "memory", 0.0)

    def load_reagent(self, reference: DeviceReference, mode: int, reagent: int, /) -> float:
        device = self._device(reference, "IncorrectReagentDevice")
        name = _REAGENT_MODES.get(mode)
        if name is None:
            raise Fault("UnhandledReagentMode")
        if name == "TotalContents":
            return math.fsum(device.reagents["Contents"].values())
        if name != "Contents" and not device.has_recipes:
            raise Fault("IncorrectReagentDevice", f"{device.key} has no recipes")
        return device.read_reagent(name, reagent)

    def reagent_item(self, reference: DeviceReference, reagent: int, /) -> float:
        device = self._device(reference, "MemoryNotReadable")
        if not device.has_recipes:
            raise Fault("MemoryNotReadable", f"{device.key} has no recipes")
        return float(ingot.hash if (ingot := ingots().get(reagent)) else 0)

    def rand(self) -> float:
        return self._world.random.random()

    def pause(self, kind: PauseKind, seconds: float, /) -> None:
        """The chip keeps its own time, so the base has nothing to do."""

    def find(self, reference: DeviceReference) -> Device | Network | None:
        """What the chip reaches by a reference."""
        host, (kind, number, connection) = self._host, reference
        device: Device | None
        if kind == "housing":
            device = host
        elif kind == "id":
            device = self._with_id(number)
        elif (device := self._seat.on_pin(number)) is not None and not self._reaches(device):
            return None
        if device is None or connection is None:
            return device
        return device.connections.get(connection, device.network)

    def _reaches(self, device: Device) -> bool:
        host = self._host
        if self._seat.kind in ("suit", "portable"):
            return device.connected
        return host.connected and host.network is not None and host.network.with_id(device.id) is device

    def _with_id(self, number: int) -> Device | None:
        host = self._host
        if self._seat.kind in ("suit", "portable"):
            return next((item for item in host.occupants.values() if item.id == number), None)
        if host.network is None or not host.connected or (self._seat.kind == "device" and number == host.id):
            return None
        return host.network.with_id(number) or self._seat.supply_id(number)

    def _batch(self, prefab: int, name: int | None) -> list[Device]:
        devices = self._matches(prefab, name)
        self._seat.note_batch(prefab, name, has_matched=bool(devices))
        return devices

    def _matches(self, prefab: int, name: int | None) -> list[Device]:
        host = self._host
        if self._seat.kind in ("suit", "portable"):
            items = (item for _, item in sorted(host.occupants.items())[::-1])
            return [item for item in items if item.prefab_hash == prefab and name in (None, item.name_hash)]
        if host.network is None or not host.connected:
            raise Fault("DeviceListNull")
        devices = host.network.batch(prefab, name)
        return [device for device in devices if device is not host] if self._seat.kind == "device" else devices

    def _batch_to_read(self, prefab: int, name: int | None, mode: int) -> list[Device]:
        """A program that counts may well expect none."""
        return (self._matches if _BATCH_MODES.get(mode) == "Count" else self._batch)(prefab, name)

    def _combine(self, values: list[float], prefab: int, mode: int) -> float:
        if _BATCH_MODES.get(mode) == "Count":  # The game forgets the name here.
            return float(len(self._matches(prefab, None)))
        return combine(values, mode)

    def _target(self, reference: DeviceReference) -> Device | Network:
        target = self.find(reference)
        if target is None:
            raise Fault("DeviceNotFound", f"no device is connected to {reference}")
        return target

    def _device(self, reference: DeviceReference, fault: str) -> Device:
        target = self._target(reference)
        if isinstance(target, Network):
            raise Fault(fault, f"{reference} is a network, not a device")
        return target

    def _with_writable_memory(self, reference: DeviceReference, fault: str) -> Device:
        device = self._device(reference, fault)
        if not device.memory_is_writable:
            raise Fault(fault, f"{device.key} has no memory to write")
        return device

    def _read(self, device: Device, name: str) -> float:
        device = device.presenter(name)
        if not _offers(device, device.readable, name):
            raise Fault("IncorrectLogicType", f"{name} cannot be read from {device.key} ({device.prefab_name})")
        return device.read(name)

    def _write(self, device: Device, name: str, value: float) -> None:
        device = device.presenter(name)
        if not _offers(device, device.writable, name):
            raise Fault("IncorrectLogicType", f"{name} cannot be written to {device.key} ({device.prefab_name})")
        self._seat.announce_write(device.key, name, value)
        if (name in device.readable and device.read(name) == value) or device.rules.ignores(name):
            return
        settled = device.rules.settle(name, value)
        if settled is None:
            device.land(name, value)
        else:
            self._world.defer(device, name, settled)

    def _read_slot(self, device: Device, index: int, logic: int, fault: str) -> float:
        slot, name = device.slot(index), _SLOT_PROPERTIES.get(logic, str(logic))
        if slot is None or name not in slot.readable:
            raise Fault(fault, f"{name} cannot be read from slot {index} of {device.key}")
        return device.read_slot(index, name)

    def _write_slot(self, device: Device, index: int, logic: int, value: float) -> None:
        if not device.takes_slot_writes:
            raise Fault("DeviceNotSlotWriteable", f"{device.key} takes no writes to its slots")
        slot, name = device.slot(index), _SLOT_PROPERTIES.get(logic, str(logic))
        if slot is None or name not in slot.writable:
            raise Fault("IncorrectLogicSlotType", f"{name} cannot be written to slot {index} of {device.key}")
        self._seat.announce_write(device.key, f"slot[{index}].{name}", value)
        item = device.occupants.get(index)
        if item is None or item.read(name) == value:
            return
        if name in SWITCHES:
            self._world.defer(item, name, OPERATIONS["trunc"](value))
        else:
            item.land(name, value)
