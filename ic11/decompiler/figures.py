"""Writes numbers as C, by name where the script or the game has one."""

import math
import re

from ic11.scripts.meanings import words_of
from ic11_emulator.game.limits import INTEGER_LIMIT
from ic11_emulator.game.tables import DOTTED_ENUMS, prefab_with_hash

_TEXT = re.compile(r'(HASH|STR)\("([^"]+)"\)')
_CONSTANTS = ("pi", "tau", "deg2rad", "rad2deg", "rgas")


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def spell_constant(value: float) -> str:
    if math.isnan(value):
        return "NAN"
    if math.isinf(value):
        return "INFINITY" if value > 0 else "-INFINITY"
    if value % 1 or abs(value) >= INTEGER_LIMIT:
        return repr(float(value))
    prefab = prefab_with_hash(int(value))
    return f"hash({quoted(prefab.name)})" if prefab else str(int(value))


def spell_word(word: str, value: float) -> str:
    """A number as the script wrote it, such as `Color.Red`, `$FF` or `HASH("Hall")`."""
    if text := _TEXT.fullmatch(word):
        return f"{text[1].lower()}({quoted(text[2])})"
    enum, _, member = word.partition(".")
    if name := next((name for name in DOTTED_ENUMS if name.lower() == enum.lower()), None):
        return f"{name}.{member}"
    if word.lower() in _CONSTANTS:
        return word.lower()
    if word[:1] in ("$", "%") and 0 <= value < INTEGER_LIMIT:
        return f"0x{int(value):X}" if word[0] == "$" else f"0b{int(value):b}"
    return spell_constant(value)


def spell_define(line: str, value: float) -> str:
    return spell_word(words_of(line)[-1], value)
