"""The devices that a program needs, read off its IC10."""

import re
from collections.abc import Iterable, Mapping

import attrs

from ic11.compilation import Compilation, Pin
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.tables import ENUMS, INSTRUCTIONS, member_names, prefab_with_hash
from ic11_emulator.program import literals
from ic11_emulator.program.loader import Program, Statement

_BATCHES = ("lb", "lbs", "sb", "sbs", "lbn", "lbns", "sbn")
_BY_ID = ("ld", "sd", "getd", "putd", "clrd")
_MEMORY = ("get", "getd", "put", "putd", "clr", "clrd")
_WRITES = ("s", "sd", "ss", "sb", "sbs", "sbn", "put", "putd", "clr", "clrd")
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
    for statement in program.statements:
        if key := _target(statement, pins, aliases, texts):
            connection = connections.setdefault(key, Connection(*key))
            (connection.writes if statement.mnemonic in _WRITES else connection.reads).update(_subject(statement))
    return sorted(connections.values(), key=lambda each: (not re.match(r"d[0-9b]", each.place), each.place))


def _sources(statement: Statement) -> list[tuple[str, str]]:
    kinds = INSTRUCTIONS[statement.mnemonic].operands if statement.mnemonic else ()
    return [(kind, token) for kind, token in zip(kinds, statement.operands, strict=True) if kind != "dest"]


def _target(
    statement: Statement, pins: Mapping[str, Pin], aliases: Mapping[str, str], texts: Mapping[int, str]
) -> tuple[str, str, str] | None:
    """The place, name and prefab of what a line accesses."""
    sources = _sources(statement)
    if not sources:
        return None
    kind, token = sources[0]
    if statement.mnemonic in _BATCHES:
        name = _text(sources[1][1], texts) if "n" in statement.mnemonic else None
        return ("all", "", _text(token, texts)) if name is None else ("named", name, _text(token, texts))
    if kind not in ("device", "pin") and statement.mnemonic not in _BY_ID:
        return None
    device, colon, connection = token.partition(":")
    device = aliases.get(device, device)
    if device == "db" and statement.mnemonic in _MEMORY:
        return None  # That is the chip's own stack.
    if re.fullmatch(r"d[0-9b]", device):
        pin = pins.get(device, Pin(None, None))
        return device + colon + connection, pin.name or "", pin.prefab or ""
    if re.fullmatch(r"dr+(?:[0-9]+|a)|dsp", device):
        return "pin", _COMPUTED, ""
    return "id", _COMPUTED if re.fullmatch(r"r+[0-9]+|ra|sp", device) else device, ""


def _text(token: str, texts: Mapping[int, str]) -> str:
    if (number := literals.integer(token)) is None:
        return _COMPUTED
    return prefab.name if (prefab := prefab_with_hash(number)) else texts.get(number, token)


def _subject(statement: Statement) -> list[str]:
    operands = dict(_sources(statement))
    for kind, enum, prefix in (("logic", "LogicType", ""), ("slotlogic", "LogicSlotType", "slot.")):
        if (token := operands.get(kind)) is not None:
            number = ENUMS[enum].get(token, literals.integer(token))
            return [prefix + (_COMPUTED if number is None else member_names(enum).get(number, token))]
    if statement.mnemonic in _MEMORY:
        return ["memory"]
    return ["reagents"] if statement.mnemonic in ("lr", "rmap") else []
