"""What can be known about a value: its range, whether it is whole, and whether it may be NaN."""

import functools
import math
import sys
from typing import NamedTuple

from ic11_emulator.game.limits import INTEGER_LIMIT

LARGEST = sys.float_info.max
LARGEST_INTEGER = INTEGER_LIMIT - 1.0


class Fact(NamedTuple):
    """The value lies in `low..high`, infinities included, or it is NaN and `nan` says that it may be.

    With `whole`, it has no fraction whenever it is finite. The two zeros count as one number.
    """

    low: float
    high: float
    whole: bool = False
    nan: bool = False

    @property
    def constant(self) -> float | None:
        """The value, if there is only one."""
        if self.nan:
            return math.nan if self.low > self.high else None
        return self.low if self.low == self.high else None

    @property
    def is_empty(self) -> bool:
        """No value fits: the code that would compute it never runs."""
        return self.low > self.high and not self.nan

    @property
    def is_bounded(self) -> bool:
        return self.low > -math.inf and self.high < math.inf

    @property
    def is_finite(self) -> bool:
        return not self.nan and self.is_bounded

    @property
    def is_integer(self) -> bool:
        """Whole, and small enough for exact sums and for bit operations."""
        return self.whole and self.is_within(-LARGEST_INTEGER, LARGEST_INTEGER)

    @property
    def is_flag(self) -> bool:
        return self.whole and self.is_within(0, 1)

    @property
    def truth(self) -> bool | None:
        """How a branch on the value goes, if always the same way."""
        if not self.low <= 0 <= self.high:
            return True
        return False if self.low == self.high and not self.nan else None

    def is_within(self, low: float, high: float) -> bool:
        return not self.nan and low <= self.low and self.high <= high

    def admits(self, value: float) -> bool:
        if math.isnan(value):
            return self.nan
        return self.low <= value <= self.high and (not self.whole or math.isinf(value) or value % 1 == 0)

    def join(self, other: "Fact") -> "Fact":
        """The value fits one of the two."""
        if self == other or other is NOTHING:
            return self
        if self is NOTHING:
            return other
        return Fact(
            min(self.low, other.low), max(self.high, other.high), self.whole and other.whole, self.nan or other.nan
        )

    def meet(self, other: "Fact") -> "Fact":
        """The value fits both."""
        return _meet(self, other)


@functools.lru_cache(maxsize=1 << 14)
def _meet(a: Fact, b: Fact) -> Fact:
    low, high, whole, nan = max(a.low, b.low), min(a.high, b.high), a.whole or b.whole, a.nan and b.nan
    if whole:
        low, high = -_floor(-low), _floor(high)
    return Fact(low, high, whole, nan) if low <= high else NOTHING._replace(nan=nan)


def _floor(value: float) -> float:
    return float(math.floor(value)) if math.isfinite(value) else value


NOTHING = Fact(math.inf, -math.inf, whole=True)
ANYTHING = Fact(-math.inf, math.inf, nan=True)
FINITE = Fact(-LARGEST, LARGEST)
INTEGER = Fact(-LARGEST_INTEGER, LARGEST_INTEGER, whole=True)
FLAG = Fact(0.0, 1.0, whole=True)


@functools.lru_cache(maxsize=1 << 12)
def exactly(value: float) -> Fact:
    if math.isnan(value):
        return NOTHING._replace(nan=True)
    return Fact(value + 0.0, value + 0.0, whole=math.isinf(value) or value % 1 == 0)
