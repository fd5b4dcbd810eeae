"""What a save says of a base: its devices, and the scripts on its chips."""

import contextlib
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from ic11.diagnostics import quotas
from ic11.game_files.save_files import unreadable, world_bytes
from ic11.game_files.world_xml import Record, read_records
from ic11_emulator.game.catalogue import entry_of
from ic11_emulator.game.limits import PIN_COUNT, STACK_SIZE
from ic11_emulator.game.tables import prefab_named

N = TypeVar("N", int, float)

_CHIP = "ProgrammableChipSaveData"
_STATES = {"OnOff": "On", "Open": "Open", "Lock": "Lock", "Mode": "Mode"}
_NUMBERS = {
    "OutputSetting": "Setting",
    "Setting": "Setting",
    "ExternalPressure": "PressureExternal",
    "InternalPressure": "PressureInternal",
}
"""Both give the property behind a name of the save's."""
_TAGS = frozenset(
    {"ReferenceId", "PrefabName", "CustomName", "ParentReferenceId", "StateName", "State", *_NUMBERS}
    | {"DeviceIDs", "SourceCode", "Stack"}
)


class SavedDevice(NamedTuple):
    id: int
    prefab: str
    label: str = ""
    """The labeller's name."""
    values: tuple[tuple[str, float], ...] = ()
    """The switches and settings that a chip could have written."""
    pins: tuple[int, ...] = ()
    """The id on each pin, or 0."""

    @property
    def name(self) -> str:
        """What a named batch looks for. Without a label it is the name on screen, which we know only in English."""
        return self.label or entry_of(self.prefab).title or ""


class SavedChip(NamedTuple):
    id: int
    label: str
    holder: int
    """The id of the thing in whose slot it is, or 0."""
    script: str
    stack: Mapping[int, float]
    """The cells that are not 0."""


class Save(NamedTuple):
    path: Path
    devices: Mapping[int, SavedDevice]
    """In the order of their ids."""
    chips: Sequence[SavedChip]
    """Those that have a script."""
    others: Mapping[int, str]
    """The prefab of each thing that is no device, by its id."""


def read_save(path: Path) -> Save:
    """Read a `.save` file or a `world.xml`; `locate_save` finds one. Raises `CompileError`."""
    devices: dict[int, SavedDevice] = {}
    chips: list[SavedChip] = []
    others: dict[int, str] = {}
    with contextlib.closing(world_bytes(path)) as chunks:
        for count, record in enumerate(read_records(path, chunks, _TAGS), start=1):
            if count > quotas.SAVE_THINGS:
                raise unreadable(path, f"it has more than {quotas.SAVE_THINGS:,} things")
            try:
                number, prefab = _number(int, record, "ReferenceId"), sys.intern(_name(record, "PrefabName"))
                if not prefab:
                    raise ValueError("has no <PrefabName>")
                if _is_device(prefab, record):
                    devices[number] = _device(number, prefab, record)
                else:
                    others[number] = prefab
                if record.kind == _CHIP and _text(record, "SourceCode").strip():
                    chips.append(_chip(number, record))
            except ValueError as error:
                raise unreadable(path, f"the thing at line {record.line} of the world {error}") from None
    for pin in {pin for device in devices.values() for pin in device.pins} & others.keys():
        devices[pin] = SavedDevice(pin, others.pop(pin))
    return Save(path, dict(sorted(devices.items())), sorted(chips, key=lambda chip: chip.id), others)


def _is_device(prefab: str, record: Record) -> bool:
    """The tables lack walls and cables as well as a mod's devices. Those at least have a switch or a label."""
    if known := prefab_named(prefab):
        return known.proxy or "NameHash" in known.readable
    is_item = "ParentReferenceId" in record.fields
    return not is_item and bool(_text(record, "CustomName") or {"State", "DeviceIDs"} & record.fields.keys())


def _device(number: int, prefab: str, record: Record) -> SavedDevice:
    states = zip(record.fields.get("StateName", ()), _numbers(float, record, "State"), strict=False)
    values = {_STATES[name]: value for name, value in states if name in _STATES}
    known = prefab_named(prefab)
    if known:  # A mod's element of the same name may hold anything.
        wanted = {tag: name for tag, name in _NUMBERS.items() if tag in record.fields and name in known.writable}
        values = {name: value for name, value in values.items() if name in known.writable}
        values |= {name: _number(float, record, tag) for tag, name in wanted.items()}
    pins = tuple(_numbers(int, record, "DeviceIDs")[:PIN_COUNT])
    return SavedDevice(number, prefab, _name(record, "CustomName"), tuple(values.items()), pins)


def _chip(number: int, record: Record) -> SavedChip:
    holder = _number(int, record, "ParentReferenceId") if "ParentReferenceId" in record.fields else 0
    stack = {cell: value for cell, value in enumerate(_numbers(float, record, "Stack")[:STACK_SIZE]) if value != 0}
    return SavedChip(number, _name(record, "CustomName"), holder, _text(record, "SourceCode"), stack)


def _text(record: Record, tag: str) -> str:
    return record.fields.get(tag, [""])[0]


def _name(record: Record, tag: str) -> str:
    if len(text := _text(record, tag)) > quotas.LABEL_CHARACTERS:
        raise ValueError(f"has a <{tag}> of more than {quotas.LABEL_CHARACTERS:,} characters")
    return text


def _number(parse: Callable[[str], N], record: Record, tag: str) -> N:
    if tag not in record.fields:
        raise ValueError(f"has no <{tag}>")
    return _numbers(parse, record, tag)[0]


def _numbers(parse: Callable[[str], N], record: Record, tag: str) -> list[N]:
    numbers = []
    for text in record.fields.get(tag, ()):
        try:
            numbers.append(parse(text))
        except ValueError:
            raise ValueError(f"has {text[:40]!r} in <{tag}>, where a number belongs") from None
    return numbers
