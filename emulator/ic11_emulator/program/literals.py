"""The ways in which IC10 spells a number."""

import math
import re
from collections.abc import Callable

from ic11_emulator.game.arithmetic import INT32_MAX, INT32_MIN, game_hash, pack_text
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.tables import CONSTANTS, DOTTED_ENUMS, ENUMS

_DECIMAL = re.compile(r"(?P<before>[+-]?)(?P<digits>[0-9][0-9,]*(?:\.[0-9]*)?|\.[0-9]+)(?P<after>[+-]?)")
_INTEGER = re.compile(r"(?P<sign>[+-]?)0*(?P<digits>[0-9]{1,10})")
_PIN = re.compile(r"d([0-9]{1,2})")
_INFINITIES = {"Infinity": math.inf, "-Infinity": -math.inf}
_DOTTED = {enum.lower(): ENUMS[enum] for enum in DOTTED_ENUMS}


def _twos_complement(digits: str, radix: int, fault: str) -> int:
    digits = digits.replace("_", "")
    if not digits or (pattern := int(digits, radix)) >= 2**64:
        raise Fault(fault)
    return pattern - 2**64 if pattern >= 2**63 else pattern


_EXPANSIONS: tuple[tuple[re.Pattern[str], Callable[[str], int]], ...] = (
    (re.compile(r'STR\("([^"]+)"\)'), pack_text),
    (re.compile(r'HASH\("([^"]+)"\)'), game_hash),
    (re.compile(r"%([01_]+)"), lambda digits: _twos_complement(digits, 2, "InvalidProcessBinary")),
    (re.compile(r"\$([0-9A-Fa-f_]+)"), lambda digits: _twos_complement(digits, 16, "InvalidPreprocessHex")),
)


def expand(line: str) -> str:
    """Replace `STR`, `HASH`, binary and hexadecimal literals by decimal text.

    Like the game, this replaces each match wherever it occurs in the line, so `$2 $20` becomes `2 20`.
    """
    for pattern, evaluate in _EXPANSIONS:
        for match in list(pattern.finditer(line)):
            line = line.replace(match[0], str(evaluate(match[1])))
    return line


def decimal(token: str) -> float | None:
    """A decimal literal. It has no exponent, may have commas and a trailing sign, and is never -0."""
    match = _DECIMAL.fullmatch(token)
    if match is None or (match["before"] and match["after"]):
        return _INFINITIES.get(token)
    magnitude = float(match["digits"].replace(",", ""))
    return 0.0 - magnitude if "-" in (match["before"], match["after"]) else magnitude


def integer(token: str) -> int | None:
    """A signed 32-bit integer literal."""
    match = _INTEGER.fullmatch(token)
    if match is None:
        return None
    number = int(match["sign"] + match["digits"])
    return number if INT32_MIN <= number <= INT32_MAX else None


def pin(token: str) -> int | None:
    """The number of a pin such as `d3`, whether or not a host has it."""
    return int(match[1]) if (match := _PIN.fullmatch(token)) else None


def constant(token: str) -> float | None:
    """A named constant such as `pi`. The game takes NaN to mean "not found", so `nan` is none."""
    value = CONSTANTS.get(token.lower(), math.nan)
    return None if math.isnan(value) else value


def enum_member(token: str) -> int | None:
    """`Color.Red`, or one of the few members that stand bare wherever a number may."""
    enum, dot, member = token.partition(".")
    return _DOTTED.get(enum.lower(), {}).get(member) if dot else ENUMS["ConditionOperation"].get(token)


def number(token: str) -> float | None:
    """A decimal literal, a constant or an enum member."""
    for parse in (decimal, constant, enum_member):
        if (value := parse(token)) is not None:
            return float(value)
    return None
