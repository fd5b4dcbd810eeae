"""The devices that a program needs, read off its IC10."""

import re
from collections.abc import Iterable, Mapping

import attrs

from ic11.compilation import Compilation
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.tables import ENUMS, member_names, prefab_with_hash
from ic11_emulator.program import literals
from ic11_emulator.program.accesses import Access, access_of
from ic11_emulator.program.loader import Program
from ic11_emulator.program.script import Pin

_COMPUTED = "(computed)"


@attrs.define
class Connection:
    """A pin, an id or a batch, and what the program does with it."""

    place: str
    name: str = ""
    prefab: str = ""
    reads: set[str] = attrs.field(factory=set)
    writes: set[str] = attrs.field(factory=set)


def find_connections(compilation: Compilation, program: Program, strings: Iterable[str]) -> list[Connection]:
    """Pins come first. `strings` are the texts whose hashes the program may hold."""
    texts = {game_hash(text): text for text in strings}
    pins = {f"d{number}": pin for number, pin in compilation.pins.items()} | {"db": Pin(None, compilation.host_prefab)}
    aliases = {each.operands[0]: each.operands[1] for each in program.statements if each.mnemonic == "alias"}
    keys = [(place, pin.name or "", pin.prefab or "") for place, pin in pins.items() if place != "db"]
    connections = {key: Connection(*key) for key in keys}
    for access in map(access_of, program.statements):
        if access and (key := _target(access, pins, aliases, texts)):
            connection = connections.setdefault(key, Connection(*key))
            (connection.writes if access.writes else connection.reads).update(_subject(access))
    return sorted(connections.values(), key=lambda each: (not re.match(r"d[0-9b]", each.place), each.place))


def _target(
    access: Access, pins: Mapping[str, Pin], aliases: Mapping[str, str], texts: Mapping[int, str]
) -> tuple[str, str, str] | None:
    """The place, name and prefab of what a line accesses."""
    if access.route == "batch":
        prefab = _text(access.target, texts)
        return ("all", "", prefab) if access.name is None else ("named", _text(access.name, texts), prefab)
    device, colon, connection = access.target.partition(":")
    device = aliases.get(device, device)
    if device == "db" and access.part == "memory":
        return None  # That is the chip's own stack.
    if re.fullmatch(r"d[0-9b]", device):
        pin = pins.get(device, Pin())
        return device + colon + connection, pin.name or "", pin.prefab or ""
    if re.fullmatch(r"dr+(?:[0-9]+|a)|dsp", device):
        return "pin", _COMPUTED, ""
    return "id", _COMPUTED if re.fullmatch(r"r+[0-9]+|ra|sp", device) else device, ""


def _text(token: str, texts: Mapping[int, str]) -> str:
    if (number := literals.integer(token)) is None:
        return _COMPUTED
    return prefab.name if (prefab := prefab_with_hash(number)) else texts.get(number, token)


def _subject(access: Access) -> list[str]:
    if access.logic is None:
        return [access.part] if access.part else []
    enum, prefix = ("LogicSlotType", "slot.") if access.part == "slot" else ("LogicType", "")
    number = ENUMS[enum].get(access.logic, literals.integer(access.logic))
    return [prefix + (_COMPUTED if number is None else member_names(enum).get(number, access.logic))]
