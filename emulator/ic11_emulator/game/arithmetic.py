"""What the chip computes: every instruction whose result depends only on its operands.

Values are IEEE doubles. Arithmetic never faults, so wherever Python would raise, these functions give the
infinity or NaN of C. Bit operations work on integers and return through a 54-bit two's complement window.
"""

import math
import operator
import struct
import zlib
from collections.abc import Callable, Mapping
from math import copysign, inf, isfinite, nan

from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import INTEGER_LIMIT, PACKED_CHARACTERS, WORD_BITS

INT32_MIN = -(2**31)
INT32_MAX = 2**31 - 1

_WIDTH = WORD_BITS + 1
_WINDOW = (1 << _WIDTH) - 1
_SIGN = 1 << (_WIDTH - 1)
_TOO_LARGE_FOR_SINGLE = 2.0**128 - 2.0**103
_LEAST_TOLERANCE = 1.1210387714598537e-44


def single(value: float) -> float:
    """A number as a device keeps it in single precision."""
    if abs(value) >= _TOO_LARGE_FOR_SINGLE:
        return copysign(inf, value)
    return float(struct.unpack("f", struct.pack("f", value))[0])


def game_hash(text: str) -> int:
    """`HASH("text")`: the CRC-32 of the UTF-8 bytes, as a signed integer."""
    checksum = zlib.crc32(text.encode("utf-8", "replace"))
    return checksum - 2**32 if checksum > INT32_MAX else checksum


def pack_text(text: str) -> int:
    """`STR("text")`: 1 to 6 ASCII characters, the first in the highest byte."""
    if not 1 <= len(text) <= PACKED_CHARACTERS:
        raise Fault("InvalidStringLength")
    if not text.isascii():
        raise Fault("InvalidStringNonAscii")
    return int.from_bytes(text.encode("ascii"), "big")


def is_int32(value: float) -> bool:
    """Whether an operand that the chip takes as an integer would be left as it is."""
    return value % 1 == 0 and INT32_MIN <= value <= INT32_MAX


def rounded_integer(value: float) -> int:
    """A 32-bit integer operand read from `rN`: the nearest, with ties to even."""
    return round(value) if INT32_MIN - 0.5 <= value < INT32_MAX + 0.5 else INT32_MIN


def truncated_integer(value: float) -> int:
    """A 32-bit integer operand read from a define or an alias, which `sp` and `ra` are."""
    return int(value) if INT32_MIN - 1 < value < INT32_MAX + 1 else INT32_MIN


def _divide(a: float, b: float) -> float:
    if b:
        return a / b
    return nan if a == 0 or a != a else copysign(inf, a) * copysign(1.0, b)


def _modulo(a: float, b: float) -> float:
    try:
        remainder = math.fmod(a, b)
    except ValueError:
        return nan
    return remainder + b if remainder < 0 else remainder


def _whole(rounding: Callable[[float], int]) -> Callable[[float], float]:
    """Python rounds to an `int`, which has no infinity and no negative zero."""
    return lambda a: copysign(rounding(a), a) if isfinite(a) else a


def _partial(function: Callable[[float], float]) -> Callable[[float], float]:
    """NaN outside the domain of `function`."""

    def total(a: float) -> float:
        try:
            return function(a)
        except ValueError:
            return nan

    return total


def _minimum(a: float, b: float) -> float:
    return a if a < b or a != a else b


def _maximum(a: float, b: float) -> float:
    return a if a > b or a != a else b


def _clamp(a: float, low: float, high: float) -> float:
    return _minimum(_maximum(a, low), high)


def _lerp(a: float, b: float, ratio: float) -> float:
    return a + (b - a) * (0.0 if ratio < 0 else 1.0 if ratio > 1 else ratio)


def _exponential(a: float) -> float:
    try:
        return math.exp(a)
    except OverflowError:
        return inf


def _logarithm(a: float) -> float:
    return math.log(a) if a > 0 else -inf if a == 0 else nan


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and exponent % 1:
            return nan
        return copysign(inf, base) if exponent % 2 == 1 else inf


def _tolerance(a: float, b: float, relative: float) -> float:
    return _maximum(relative * _maximum(abs(a), abs(b)), _LEAST_TOLERANCE)


def _close(a: float, b: float, relative: float) -> bool:
    return abs(a - b) <= _tolerance(a, b, relative)


def _far(a: float, b: float, relative: float) -> bool:
    return abs(a - b) > _tolerance(a, b, relative)


def _bits(value: float) -> int:
    if -9007199254740992.0 < value < 9007199254740992.0:
        return int(value)
    if value > 2.0**63:
        raise Fault("ShiftOverflow")
    if value < -(2.0**63):
        raise Fault("ShiftUnderflow")
    return -(2**63) if value != value else int(math.fmod(value, INTEGER_LIMIT))


def _unsigned_bits(value: float) -> int:
    return _bits(value) & _WINDOW


def _count(value: float) -> int:
    if value > INT32_MAX:
        raise Fault("ShiftOverflow")
    if value < INT32_MIN:
        raise Fault("ShiftUnderflow")
    return truncated_integer(value)


def _result(pattern: int) -> float:
    return float(((pattern & _WINDOW) ^ _SIGN) - _SIGN)


def _shift_left(a: float, distance: float) -> float:
    return _result(_bits(a) << (_count(distance) & 63))


def _rotate_left(pattern: int, distance: int) -> float:
    distance %= _WIDTH
    return _result(pattern << distance | pattern >> (_WIDTH - distance))


def _field(start: float, length: float) -> tuple[int, int]:
    """The position and the mask of a bit field."""
    first, width = _count(start), _count(length)
    if width <= 0 or first < 0:
        raise Fault("ShiftUnderflow")
    if first >= WORD_BITS:
        raise Fault("ShiftOverflow")
    if first + width > WORD_BITS:
        raise Fault("PayloadOverflow")
    return first, ((1 << width) - 1) << first


def _extract(a: float, start: float, length: float) -> float:
    pattern = _unsigned_bits(a)
    first, mask = _field(start, length)
    return float((pattern & mask) >> first)


def _insert(old: float, field: float, start: float, length: float) -> float:
    pattern = _unsigned_bits(field)
    first, mask = _field(start, length)
    kept = int(math.fmod(old, INTEGER_LIMIT)) if isfinite(old) else 0  # The chip does not check the range of `old`.
    return float((kept & ~mask | pattern << first & mask) & ((1 << WORD_BITS) - 1))


CONDITIONS: Mapping[str, Callable[..., bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "eqz": lambda a: a == 0.0,
    "nez": lambda a: a != 0.0,
    "ltz": lambda a: a < 0.0,
    "lez": lambda a: a <= 0.0,
    "gtz": lambda a: a > 0.0,
    "gez": lambda a: a >= 0.0,
    "ap": _close,
    "na": _far,
    "apz": lambda a, relative: _close(a, 0.0, relative),
    "naz": lambda a, relative: _far(a, 0.0, relative),
    "nan": math.isnan,
    "nanz": lambda a: a == a,
}
"""The tests of the `s`, `b` and `br` instructions, by the rest of their mnemonic."""


def _as_number(condition: Callable[..., bool]) -> Callable[..., float]:
    return lambda *operands: 1.0 if condition(*operands) else 0.0


OPERATIONS: Mapping[str, Callable[..., float]] = {
    "move": float,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _divide,
    "mod": _modulo,
    "abs": math.fabs,
    "floor": _whole(math.floor),
    "ceil": _whole(math.ceil),
    "trunc": _whole(math.trunc),
    "round": _whole(round),
    "min": _minimum,
    "max": _maximum,
    "clamp": _clamp,
    "sgn": lambda a: 1.0 if a > 0 else -1.0 if a < 0 else 0.0,
    "lerp": _lerp,
    "sqrt": _partial(math.sqrt),
    "exp": _exponential,
    "log": _logarithm,
    "pow": _power,
    "sin": _partial(math.sin),
    "cos": _partial(math.cos),
    "tan": _partial(math.tan),
    "asin": _partial(math.asin),
    "acos": _partial(math.acos),
    "atan": math.atan,
    "atan2": math.atan2,
    "select": lambda condition, a, b: a if condition != 0.0 else b,
    "and": lambda a, b: _result(_bits(a) & _bits(b)),
    "or": lambda a, b: _result(_bits(a) | _bits(b)),
    "xor": lambda a, b: _result(_bits(a) ^ _bits(b)),
    "nor": lambda a, b: _result(~(_bits(a) | _bits(b))),
    "not": lambda a: _result(~_bits(a)),
    "sll": _shift_left,
    "sla": _shift_left,
    "sra": lambda a, distance: _result(_bits(a) >> (_count(distance) & 63)),
    "srl": lambda a, distance: _result(_unsigned_bits(a) >> (_count(distance) & 63)),
    "rol": lambda a, distance: _rotate_left(_unsigned_bits(a), _count(distance)),
    "ror": lambda a, distance: _rotate_left(_unsigned_bits(a), -_count(distance)),
    "ext": _extract,
    "ins": _insert,
    **{f"s{name}": _as_number(condition) for name, condition in CONDITIONS.items()},
}
"""Each takes the operands after the destination. `ins` takes the destination's old value first."""
