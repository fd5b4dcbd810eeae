"""C's integer types on a PC, as far as the generator needs them to tell that an operation is defined.

What an operation gives is for gcc to say. A type that does not wrap here has the range on which ic11 and a PC agree.
"""

from typing import NamedTuple

LARGEST_INTEGER = 2**53 - 1


class Integer(NamedTuple):
    """Of two promoted types, the one with the higher rank is the type of their sum."""

    spelling: str
    rank: float
    low: int
    high: int
    wraps: bool = False
    """Whether any integer may be converted to it."""

    def holds(self, low: float, high: float) -> bool:
        return self.low <= low and high <= self.high

    @property
    def bits(self) -> int:
        return self.high.bit_length() + (self.low < 0)

    @property
    def promoted(self) -> "Integer":
        if self.is_wide_field:
            return self._replace(wraps=False)
        return {INT.rank: INT, UNSIGNED.rank: UNSIGNED, LONG.rank: LONG}.get(self.rank, self)

    @property
    def is_wide_field(self) -> bool:
        """gcc calculates with a bit-field of more than 32 bits in just that many, where other compilers use 64."""
        return UNSIGNED.rank < self.rank < LONG.rank

    def wrap(self, low: int, high: int) -> tuple[int, int]:
        """A range that holds all of these numbers once they are converted."""
        size = self.high - self.low + 1
        shift = (low - self.low) // size * size
        return (low - shift, high - shift) if high - shift <= self.high else (self.low, self.high)


def of_width(spelling: str, width: int, is_signed: bool) -> Integer:
    low = -(2 ** (width - 1)) if is_signed else 0
    rank = UNSIGNED.rank if width == 32 and not is_signed else INT.rank
    if width > 32:
        rank = UNSIGNED.rank + (2 * width - is_signed) / 128
    return Integer(spelling, rank, low, low + 2**width - 1, wraps=True)


INT = Integer("int", 0, -(2**31), 2**31 - 1)
BUILTIN = Integer("", 1, -LARGEST_INTEGER, LARGEST_INTEGER)
"""What `min` and the like give. It has 64 bits for gcc and may be `int` for ic11, so an unsigned must not meet it."""
HEXADECIMAL = Integer("", 2, 0, 2**32 - 1)
"""A literal from 0x80000000 up. It is unsigned on a PC, and for ic11 only once it meets an unsigned."""
UNSIGNED = Integer("unsigned", 3, 0, 2**32 - 1, wraps=True)
LONG = Integer("int64_t", 4, -LARGEST_INTEGER, LARGEST_INTEGER)
UNSIGNED_LONG = Integer("uint64_t", 5, 0, LARGEST_INTEGER)
SIZE = Integer("size_t", 6, 0, 2**32 - 1)

WORDS = (UNSIGNED, *(of_width(name, 32, False) for name in ("uint32_t", "uint32_t", "unsigned int")))
WRAPPING = (
    *WORDS,
    *(of_width(f"int{width}_t", width, True) for width in (8, 16, 32)),
    *(of_width(name, 8, False) for name in ("uint8_t", "uint8_t", "unsigned char")),
    *(of_width(name, 16, False) for name in ("uint16_t", "unsigned short")),
)
OTHERS = (INT, SIZE, UNSIGNED_LONG, Integer("short", 0, -(2**15), 2**15 - 1), Integer("signed char", 0, -128, 127))

WIDENING = "(signed long)"
"""A cast that only a PC needs."""


def loosen(source: str) -> str:
    """The program as it may be written for ic11 alone, whose `int` holds 53 bits."""
    return source.replace(WIDENING, "").replace(LONG.spelling, "int")
