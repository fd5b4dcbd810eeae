"""Spells a value as what it is: a prefab, a text, a member of an enum or an instruction of a device."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cache

from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.values import format_value
from ic11_emulator.game.arithmetic import game_hash, pack_text
from ic11_emulator.game.limits import PACKED_CHARACTERS
from ic11_emulator.game.tables import DOTTED_ENUMS, ENUMS, REAGENTS, member_names, prefab_with_hash
from ic11_emulator.machines.items.stack_words import describe_word
from ic11_emulator.machines.registry import kind_of
from ic11_emulator.program.script import Script, quoted_strings
from ic11_emulator.world.base import Base

_LEAST_NAMED = 2**20
"""A smaller number is more likely a quantity than the hash or the text that it happens to equal."""
_ENUM_OF = {"Color": "Color", "SortingClass": "SortingClass", "Class": "SlotClass"}
_UNNAMED_MODE = re.compile(r"Mode[0-9]+")


class ValueNames:
    def __init__(self, base: Base) -> None:
        self._base = base
        self._scripts: list[Script] = []
        self._texts: dict[float, str] = {}

    def at(self, place: Place, value: float, *, exact: bool = True) -> str:
        if place.spell:
            return place.spell(value) or self.anywhere(value, exact=exact)
        return self.of(place.name, value, exact=exact)

    def of(self, place: str, value: float, *, exact: bool = True) -> str:
        """`place` is a name as writes are announced."""
        key, _, member = place.partition(".")
        device = self._base.devices.get(key)
        name = self._in_device(device, member, value) if device and value % 1 == 0 else None
        return name or self.anywhere(value, exact=exact)

    def anywhere(self, value: float, *, exact: bool = True) -> str:
        """Only a hash, or a text that a program has, can be told without knowing where the value lies."""
        if abs(value) < _LEAST_NAMED or not math.isfinite(value) or value % 1:
            return format_value(value, exact=exact)
        prefab = prefab_with_hash(int(value))
        return prefab.name if prefab else self._known_texts().get(value) or format_value(value, exact=exact)

    def _in_device(self, device: Device, member: str, value: float) -> str | None:
        name, modes = member.rpartition(".")[2], device.prefab.modes if device.prefab else ()
        if enum := _ENUM_OF.get(name):
            return f"{enum}.{found}" if (found := member_names(enum).get(int(value))) else None
        if member == "Mode" and 0 <= value < len(modes):
            return _name_of_mode(modes, int(value))
        if member == "Setting" and "String" in modes:
            mode = self._base.deferred_to(f"{device.key}.Mode")
            return _unpack(value) if modes.index("String") == (device.read("Mode") if mode is None else mode) else None
        kind = kind_of(device) if member.startswith("memory[") else None
        return describe_word(kind.INSTRUCTIONS, value, self.anywhere) if kind and kind.INSTRUCTIONS else None

    def _known_texts(self) -> Mapping[float, str]:
        scripts = [host.script for host in self._base.hosts]
        if list(map(id, scripts)) != list(map(id, self._scripts)):
            strings = [text for script in scripts for text in (*script.strings, *quoted_strings(script.text))]
            hashed = {
                game_hash(text): text for text in (*REAGENTS, *(each.name for each in self._base.devices.values()))
            }
            hashed |= {number: text for script in scripts for number, text in script.texts().items()}
            self._scripts = scripts
            self._texts = {number: f'HASH("{text}")' for number, text in hashed.items()}
            self._texts |= {pack_text(text): f'"{text}"' for text in strings if _can_be_packed(text)}
        return self._texts


@cache
def _name_of_mode(modes: Sequence[str], mode: int) -> str | None:
    """As IC10 writes it, if one enum has just these modes. Otherwise the number stays, since it must be typed."""
    enums = [enum for enum in DOTTED_ENUMS if ENUMS[enum] == {name: number for number, name in enumerate(modes)}]
    if len(enums) == 1:
        return f"{enums[0]}.{modes[mode]}"
    return None if _UNNAMED_MODE.fullmatch(modes[mode]) else f"{mode} ({modes[mode]})"


def _can_be_packed(text: str) -> bool:
    return 0 < len(text) <= PACKED_CHARACTERS and text.isascii() and text.isprintable()


def _unpack(value: float) -> str | None:
    if not 0 < value < 256**PACKED_CHARACTERS:
        return None
    text = int(value).to_bytes(PACKED_CHARACTERS).lstrip(b"\0").decode("latin-1")
    return f'"{text}"' if _can_be_packed(text) else None
