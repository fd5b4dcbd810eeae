"""What is known about a pure operation's result, given what is known about its operands.

Rounding never reverses an order, so an operation that is monotonic on the reals has its extremes at the ends of
its operands' ranges in doubles too. The language lets us take sums and products of finite values to be finite.
"""

import functools
import math
from collections.abc import Callable

from ic11.analysis.lattice import ANYTHING, FINITE, FLAG, LARGEST, LARGEST_INTEGER, NOTHING, Fact, exactly
from ic11.ir.operations import ROUNDINGS, TESTS, Op
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import INTEGER_LIMIT, WORD_BITS

_TRUE, _FALSE = exactly(1), exactly(0)
_BITS = Fact(-float(INTEGER_LIMIT), LARGEST_INTEGER, whole=True)


@functools.lru_cache(maxsize=1 << 16)
def result_of(op: Op, operands: tuple[Fact, ...]) -> Fact:
    if any(fact.is_empty for fact in operands):
        return NOTHING
    values = [value for fact in operands if (value := fact.constant) is not None]
    if len(values) == len(operands) and op is not Op.MOVE:
        try:
            return exactly(op.evaluate(*values))
        except Fault:
            return _BITS
    if op is not Op.SELECT and any(fact.low > fact.high for fact in operands):  # NaN: the rules need a range.
        operands = tuple(ANYTHING if fact.low > fact.high else fact for fact in operands)
    if op in _RULES:
        return _RULES[op](*operands)
    return FLAG if op in TESTS else _BITS if op.is_bitwise else ANYTHING


def _negate(a: Fact) -> Fact:
    return Fact(-a.high, -a.low, a.whole, a.nan)


def _spanning(corners: list[float], a: Fact, b: Fact, nan: bool) -> Fact:
    """The result of a sum or a product, from its values at the corners."""
    low, high = min(corners), max(corners)
    if a.is_bounded and b.is_bounded and low < math.inf and high > -math.inf:
        low, high = max(low, -LARGEST), min(high, LARGEST)
    return Fact(low, high, a.whole and b.whole, nan or a.nan or b.nan)


def _add(a: Fact, b: Fact) -> Fact:
    corners = [a.low + b.low, a.high + b.high]
    if any(map(math.isnan, corners)):
        return ANYTHING
    return _spanning(corners, a, b, nan=math.isnan(a.low + b.high) or math.isnan(a.high + b.low))


def _multiply(a: Fact, b: Fact) -> Fact:
    corners = [x * y if x and y else 0.0 for x in (a.low, a.high) for y in (b.low, b.high)]
    return _spanning(corners, a, b, nan=(a.admits(0) and not b.is_bounded) or (b.admits(0) and not a.is_bounded))


def _divide(a: Fact, b: Fact) -> Fact:
    if b.admits(0) or not (a.is_bounded or b.is_bounded):
        return ANYTHING._replace(nan=a.nan or b.nan or a.admits(0) or not a.is_bounded)
    corners = [x / y for x in (a.low, a.high) for y in (b.low, b.high)]
    return Fact(min(corners), max(corners), nan=a.nan or b.nan)


def _remainder(a: Fact, b: Fact) -> Fact:
    whole = a.whole and b.whole
    limit = max(_absolute(b).high - whole, 0.0)
    nan = not a.is_finite or b.nan or b.admits(0)
    return Fact(max(min(a.low, 0.0), -limit), min(max(a.high, 0.0), limit), whole, nan)


def _modulo(a: Fact, b: Fact) -> Fact:
    rest = _remainder(a, b)
    if a.low >= 0:  # The wider answer lets a counter that wraps settle in one round.
        return rest._replace(high=max(_absolute(b).high - rest.whole, 0.0)) if b.is_bounded else rest
    if b.low >= 0:  # A tiny negative remainder plus the divisor rounds to the divisor.
        return Fact(0.0, max(b.high - rest.whole, 0.0), rest.whole, rest.nan)
    return ANYTHING._replace(whole=rest.whole, nan=rest.nan)


def _absolute(a: Fact) -> Fact:
    return Fact(max(a.low, -a.high, 0.0), max(a.high, -a.low), a.whole, a.nan)


def _minimum(a: Fact, b: Fact) -> Fact:
    return Fact(min(a.low, b.low), min(a.high, b.high), a.whole and b.whole, a.nan or b.nan)


def _maximum(a: Fact, b: Fact) -> Fact:
    return _negate(_minimum(_negate(a), _negate(b)))


def _rounding(op: Op) -> Callable[[Fact], Fact]:
    return lambda a: Fact(op.evaluate(a.low), op.evaluate(a.high), True, a.nan)


def _square_root(a: Fact) -> Fact:
    return Fact(math.sqrt(max(a.low, 0)), math.sqrt(max(a.high, 0)), nan=a.nan or a.low < 0)


def _select(condition: Fact, a: Fact, b: Fact) -> Fact:
    return a.join(b) if condition.truth is None else a if condition.truth else b


def _test(always: bool, never: bool) -> Fact:
    return _TRUE if always else _FALSE if never else FLAG


def _less(a: Fact, b: Fact) -> Fact:
    return _test(a.high < b.low and not (a.nan or b.nan), a.low >= b.high)


def _at_most(a: Fact, b: Fact) -> Fact:
    return _test(a.high <= b.low and not (a.nan or b.nan), a.low > b.high)


def _are_disjoint(a: Fact, b: Fact) -> bool:
    common = a.meet(b)
    return common.low > common.high


def _is_natural(a: Fact) -> bool:
    return a.is_within(0, LARGEST_INTEGER)


def _and(a: Fact, b: Fact) -> Fact:
    limits = [math.floor(fact.high) for fact in (a, b) if _is_natural(fact)]
    return Fact(0.0, float(min(limits)), whole=True) if limits else _BITS


def _or(a: Fact, b: Fact) -> Fact:
    if _is_natural(a) and _is_natural(b):
        return Fact(0.0, 2.0 ** int(max(a.high, b.high)).bit_length() - 1, whole=True)
    return _BITS


def _shift_left(a: Fact, count: Fact) -> Fact:
    if a.is_integer and count.whole and count.is_within(0, WORD_BITS):
        product = _multiply(a, Fact(2**count.low, 2**count.high, whole=True))
        if product.is_integer:
            return product
    return _BITS


def _shift_right(a: Fact, count: Fact) -> Fact:
    if not (a.is_integer and count.is_within(0, 63)):
        return _BITS
    corners = [Op.SRA.evaluate(x, n) for x in (a.low, a.high) for n in (count.low, count.high)]
    return Fact(min(corners), max(corners), whole=True)


def _field(length: Fact) -> Fact:
    return Fact(0.0, 2.0 ** math.ceil(min(max(length.high, 0), WORD_BITS)) - 1, whole=True)


def _insert(word: Fact, content: Fact, start: Fact, length: Fact) -> Fact:
    if _is_natural(word) and all(each.whole and each.is_within(0, WORD_BITS) for each in (start, length)):
        return _or(word, _field(_add(start, length)))
    return Fact(0.0, LARGEST_INTEGER, whole=True)


_RULES: dict[Op, Callable[..., Fact]] = {
    Op.ADD: _add,
    Op.SUB: lambda a, b: _add(a, _negate(b)),
    Op.MUL: _multiply,
    Op.DIV: _divide,
    Op.REM: _remainder,
    Op.MOD: _modulo,
    Op.ABS: _absolute,
    Op.MIN: _minimum,
    Op.MAX: _maximum,
    Op.CLAMP: lambda a, low, high: _minimum(_maximum(a, low), high),
    Op.LERP: lambda a, b, t: FINITE if a.is_finite and b.is_finite and not t.nan else ANYTHING,
    Op.SGN: lambda a: Fact(-1.0 if a.low < 0 else 0.0, 1.0 if a.high > 0 else 0.0, whole=True),
    **{op: _rounding(op) for op in ROUNDINGS},
    Op.SQRT: _square_root,
    Op.EXP: lambda a: Fact(0.0, LARGEST if a.high < 700 else math.inf, nan=a.nan),
    Op.LOG: lambda a: ANYTHING._replace(nan=a.nan or a.low < 0),
    **dict.fromkeys((Op.SIN, Op.COS), lambda a: Fact(-1.0, 1.0, nan=not a.is_finite)),
    Op.TAN: lambda a: FINITE._replace(nan=not a.is_finite),
    **dict.fromkeys((Op.ASIN, Op.ACOS), lambda a: Fact(-4.0, 4.0, nan=not a.is_within(-1, 1))),
    Op.ATAN: lambda a: Fact(-2.0, 2.0, nan=a.nan),
    Op.ATAN2: lambda y, x: Fact(-4.0, 4.0, nan=not (y.is_finite and x.is_finite)),
    Op.SELECT: _select,
    Op.SEQ: lambda a, b: _test(False, _are_disjoint(a, b)),
    Op.SNE: lambda a, b: _test(_are_disjoint(a, b), False),
    Op.SLT: _less,
    Op.SLE: _at_most,
    Op.SGT: lambda a, b: _less(b, a),
    Op.SGE: lambda a, b: _at_most(b, a),
    Op.SNAN: lambda a: _test(False, not a.nan),
    Op.SNANZ: lambda a: _test(not a.nan, False),
    Op.AND: _and,
    Op.OR: _or,
    Op.XOR: _or,
    Op.NOT: lambda a: Fact(-a.high - 1, -a.low - 1, whole=True) if a.is_integer else _BITS,
    Op.SLL: _shift_left,
    Op.SRA: _shift_right,
    Op.EXT: lambda word, start, length: _field(length),
    Op.INS: _insert,
}


def may_fault(op: Op, operands: tuple[Fact, ...]) -> bool:
    """Whether the chip may fault on a pure operation with such operands."""
    if not op.is_bitwise:
        return False
    if op in (Op.EXT, Op.INS):
        start, length = operands[-2:]
        if not (start.is_within(0, WORD_BITS - 1) and length.is_within(1, WORD_BITS - start.high)):
            return True
    limits = (2.0**31 - 1 if kind == "count" else 2.0**63 for kind in op.operands)
    return not all(fact.is_within(-limit, limit) for fact, limit in zip(operands, limits, strict=True))
