"""The game's names and numbers: instructions, enums, constants and prefabs.

The prefab table is large, so it is read on first use, and a `Prefab` is built only when asked for.
"""

import json
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import attrs

from ic11_emulator.game.arithmetic import game_hash

HostKind = Literal["housing", "device", "suit", "portable"]

INGOTS_IN_A_STACK = 500.0

SELECTOR_NOUNS = {
    "LogicType": "property",
    "LogicSlotType": "slot property",
    "LogicBatchMethod": "batch mode",
    "LogicReagentMode": "reagent mode",
}
"""What messages call a member of each enum that an operand may name bare."""


def read_table(name: str) -> Any:
    return json.loads((Path(__file__).parents[1] / "data" / name).read_bytes())


class Signature(NamedTuple):
    """The operand kinds of an instruction, such as `dest`, `value` and `target`, and its standing in the game."""

    operands: tuple[str, ...]
    condition: str | None = None
    """What it tests: `lt` for `blt`, `brlt`, `bltal` and `slt`."""
    link: bool = False
    """It writes `ra`."""
    reads_sp: bool = False
    writes_sp: bool = False
    """Both without an operand that names `sp`."""
    deprecated: bool = False
    broken: bool = False
    """The game lists it but cannot load it."""
    since: str | None = None

    @property
    def is_jump(self) -> bool:
        """Whether its last operand says where to go, always or if its `condition` holds."""
        return self.operands[-1:] == ("target",) or self.is_relative

    @property
    def is_relative(self) -> bool:
        """Whether it jumps by a number of lines."""
        return self.operands[-1:] == ("offset",)


class Slot(NamedTuple):
    """A place for an item in a device."""

    kind: str
    """A member of `SlotClass`."""
    readable: frozenset[str]
    writable: frozenset[str]


class Memory(NamedTuple):
    """The cells that `get` and `put` reach. Those of a host are its chip's stack."""

    size: int
    writable: bool


class Item(NamedTuple):
    """What a slot reports about a prefab that sits in it."""

    kind: str
    sorting: str
    max_quantity: float
    reagents: Mapping[str, float]


@attrs.frozen(eq=False)
class Prefab:
    """A kind of device or item."""

    name: str
    hash: int
    readable: frozenset[str]
    writable: frozenset[str]
    slots: Mapping[int, Slot]
    modes: tuple[str, ...]
    memory: Memory | None
    host: HostKind | None
    item: Item | None
    finite: frozenset[str]
    """Properties that it keeps finite, although other prefabs do not."""
    proxy: bool
    """It shows the properties of another device."""
    unsure: frozenset[str]
    """Properties that may be readable too."""
    disputed: frozenset[str]
    """Properties on which the published tables disagree."""


_ENUM_TABLE = read_table("enums.json")

GAME_VERSION: str = _ENUM_TABLE["game_version"]
ENUMS: Mapping[str, Mapping[str, int]] = _ENUM_TABLE["enums"]
DOTTED_ENUMS: tuple[str, ...] = tuple(_ENUM_TABLE["dotted"])
"""The enums whose members IC10 can write as `Enum.Member`."""
CONSTANTS: Mapping[str, float] = {name: float(value) for name, value in _ENUM_TABLE["constants"].items()}
FAULTS: tuple[str, ...] = tuple(name for name in _ENUM_TABLE["faults"] if name != "None")
REAGENTS: tuple[str, ...] = tuple(_ENUM_TABLE["reagents"])
INSTRUCTIONS: Mapping[str, Signature] = {
    mnemonic: Signature(**{**record, "operands": tuple(record["operands"])})
    for mnemonic, record in read_table("instructions.json")["instructions"].items()
}


@cache
def member_names(enum: str) -> Mapping[int, str]:
    """The members of an enum by their values."""
    return {value: name for name, value in reversed(list(ENUMS[enum].items()))}


def current_name(enum: str, name: str) -> str | None:
    """The member of an enum that has or had this name."""
    spellings = (name, name.replace("Volatiles", "Methane")) if enum == "LogicType" else (name,)
    return next((spelling for spelling in spellings if spelling in ENUMS[enum]), None)


def prefab_version() -> str:
    """The version of the game that the prefabs come from, which may be older than `GAME_VERSION`."""
    return str(read_table("devices.json")["game_version"])


@cache
def _prefab_records() -> Mapping[str, Any]:
    records: Mapping[str, Any] = read_table("devices.json")["prefabs"]
    return records


@cache
def _prefab_names_by_hash() -> Mapping[int, str]:
    return {game_hash(name): name for name in _prefab_records()}


def prefab_names() -> Collection[str]:
    """The name of every prefab in the tables."""
    return _prefab_records().keys()


def prefab_with_hash(number: int) -> Prefab | None:
    """The prefab whose name has this hash, if the tables hold one."""
    name = _prefab_names_by_hash().get(number)
    return None if name is None else prefab_named(name)


@cache
def prefab_named(name: str) -> Prefab | None:
    """The prefab of this name, if the tables hold it."""
    record = _prefab_records().get(name)
    if record is None:
        return None
    memory, item = record.get("memory"), record.get("item")
    return Prefab(
        name=name,
        hash=game_hash(name),
        readable=frozenset(record.get("read", ())),
        writable=frozenset(record.get("write", ())),
        slots={
            index: Slot(run.get("class", "None"), frozenset(run.get("read", ())), frozenset(run.get("write", ())))
            for run in record.get("slots", ())
            for index in range(run["first"], run["last"] + 1)
        },
        modes=tuple(record.get("modes", ())),
        memory=Memory(memory["size"], memory.get("write", False)) if memory else None,
        host=record.get("host"),
        item=_item(item) if item else None,
        finite=frozenset(record.get("finite", ())),
        proxy=record.get("proxy", False),
        unsure=frozenset(record.get("unsure", ())),
        disputed=frozenset(record.get("disputed", ())),
    )


def stack_limit(prefab: Prefab | None) -> float:
    """How many of an item fit in a slot. The table of prefabs has no figure for ingots."""
    if prefab is None or prefab.item is None:
        return 1.0
    return INGOTS_IN_A_STACK if prefab.item.kind == "Ingot" else prefab.item.max_quantity


@cache
def ingots() -> Mapping[int, Prefab]:
    """The ingot that holds each reagent, by the reagent's hash."""
    prefabs = (prefab_named(name) for name in prefab_names() if name.endswith("Ingot"))
    return {game_hash(name): ingot for ingot in prefabs if ingot and ingot.item for name in ingot.item.reagents}


def _item(record: Mapping[str, Any]) -> Item:
    return Item(
        kind=record.get("class", "None"),
        sorting=record.get("sorting", "Default"),
        max_quantity=float(record.get("max", 1)),
        reagents=record.get("reagents", {}),
    )
