"""The instruction words in the memory of a sorter or a printer."""

import math

from ic11_emulator.game.limits import INTEGER_LIMIT


def word_in(cell: float) -> int:
    """NaN and the infinities have no bit set that an instruction uses."""
    return int(math.fmod(cell, INTEGER_LIMIT)) if math.isfinite(cell) else 0


def bits(word: int, first: int, count: int) -> int:
    return word >> first & (1 << count) - 1


def hash_at(word: int, first: int) -> int:
    return (bits(word, first, 32) ^ 2**31) - 2**31


def code_of(word: int) -> int:
    return bits(word, 0, 8)
