"""Spells numbers so that the chip loads them exactly. It knows no exponents and no NaN."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import TypeVar

from ic11_emulator.game.limits import INTEGER_LIMIT
from ic11_emulator.game.tables import CONSTANTS

_Target = TypeVar("_Target")
_NAMES = {value: name for name, value in CONSTANTS.items() if not math.isnan(value)}
_LONGEST = 76
"""What fits in a line after `move r15` or `poke r15`, with room to spare."""
ROOM_FOR_NUMBERS = 66
"""A line has 90 columns. The mnemonic, the registers and the spaces take the rest."""
_MARGIN = Fraction(1, 256)


@cache
def spell_number(value: float, hidden: frozenset[str] = frozenset()) -> str | None:
    """None if the number must be computed instead. A name among the `hidden` gives way to digits, if there are any."""
    if math.isnan(value):
        return None
    if name := _NAMES.get(value):
        return (name in hidden and math.isfinite(value) and _spell_digits(value)) or name
    return _spell_digits(value)


def fits_in_half_a_line(value: float) -> bool:
    text = spell_number(value)
    return text is not None and 2 * len(text) <= ROOM_FOR_NUMBERS


def _spell_digits(value: float) -> str | None:
    if value % 1 == 0 and abs(value) <= INTEGER_LIMIT:
        return str(int(value))
    digits = Decimal(repr(value))
    if _is_near_midpoint(Fraction(digits), value):
        digits = Decimal(f"{value:.16e}")
    text = format(digits, "f").removesuffix(".0")
    return text if len(text) <= _LONGEST else None


def _is_near_midpoint(decimal: Fraction, value: float) -> bool:
    """Whether the game's parser may round this decimal to the wrong double.

    It misreads about one short decimal in 2,000 by one unit in the last place, as a parser with 11 spare bits does
    for those almost halfway between two doubles. It was not seen to misread any with 17 digits.
    """
    neighbour = math.nextafter(value, math.inf if decimal > value else -math.inf)
    if math.isinf(neighbour):
        return False
    return abs((decimal - Fraction(value)) / (Fraction(neighbour) - Fraction(value))) > Fraction(1, 2) - _MARGIN


def compute_number(target: _Target, number: float) -> list[tuple[str, *tuple[_Target | float, ...]]]:
    """The lines for a number that has no spelling. A power of two, and its product with 53 bits, are both exact."""
    if math.isnan(number):
        return [("div", target, 0.0, 0.0)]
    mantissa, exponent = _as_binary(number)
    return [("pow", target, 2.0, exponent), *[("mul", target, target, mantissa)] * (mantissa != 1)]


def _as_binary(value: float) -> tuple[float, float]:
    """A whole `m` below 2^53 and an `e` for which the value is exactly `m * 2^e`."""
    numerator, denominator = value.as_integer_ratio()
    zeros = (numerator & -numerator).bit_length() - 1
    return float(numerator >> zeros), float(zeros - denominator.bit_length() + 1)
