"""Finds the operands with which one `sap` tests a range.

`sap x m t` is `|x - m| <= t * max(|x|, |m|)`: among the reals, `m * (1 - t) <= x <= m / (1 - t)`. The chip rounds, so a
pair is taken only once the chip's arithmetic has agreed on every number near the bounds. Below `m` the tolerance is
constant and the answer changes once. Above it both sides grow, and rounding can make the answer flicker, but only
within a few units in the last place, divided by `1 - t`, of a place where it changes.
"""

import functools
import math
from collections.abc import Iterator

from ic11.ir.operations import Op

_SMALLEST, _LARGEST = 1e-9, 1e12
_WIDEST = 400
"""As a ratio of the bounds. It keeps `1 - t` at about a twentieth or more."""
_FLICKER = 16
_MIDDLES = 24


@functools.lru_cache(maxsize=1 << 10)
def fit_range(low: float, high: float, whole: bool) -> tuple[float, float] | None:
    """`m` and `t` that accept exactly `low..high` among the finite numbers, or among the whole ones."""
    if high < 0:
        mirrored = fit_range(-high, -low, whole)
        return mirrored and (-mirrored[0], mirrored[1])
    if not _SMALLEST <= low < high <= min(_LARGEST, low * _WIDEST):
        return None
    for middle, tolerance in _short_pairs(low, high) if whole else _close_pairs(low, high):
        if _is_exact(middle, tolerance, low, high, whole):  # Guard: most pairs are a little off.
            return middle, tolerance
    return None


def _short_pairs(low: float, high: float) -> Iterator[tuple[float, float]]:
    """Between whole numbers there is room to round."""
    middle = math.sqrt((low - 0.5) * (high + 0.5))
    for digits in range(1, 17):
        yield float(f"{middle:.{digits}g}"), float(f"{1 - (low - 0.5) / middle:.{digits}g}")


def _close_pairs(low: float, high: float) -> Iterator[tuple[float, float]]:
    """For each middle, only the least tolerance that reaches both bounds is worth trying."""
    ideal = math.sqrt(low * high)
    for distance in sorted(range(-_MIDDLES // 2, _MIDDLES // 2), key=abs):
        middle = ideal + distance * math.ulp(ideal)
        least = max((middle - low) / middle, (high - middle) / high)
        for nudge in (0, -1, 1):
            yield middle, least + nudge * math.ulp(least)


def _is_exact(middle: float, tolerance: float, low: float, high: float, whole: bool) -> bool:
    def step(x: float, direction: int) -> float:
        return x + direction if whole else math.nextafter(x, direction * math.inf)

    def agrees(*numbers: float) -> bool:
        return all(Op.SAP.evaluate(x, middle, tolerance) == (low <= x <= high) for x in numbers)

    if tolerance >= 1 or not agrees(low, step(low, -1)):
        return False
    inside = outside = high
    for _ in range(1 if whole else math.ceil(_FLICKER / (1 - tolerance))):
        outside = step(outside, 1)
        if not agrees(inside, outside):  # Guard: the answer may flicker.
            return False
        inside = step(inside, -1)
    return True
