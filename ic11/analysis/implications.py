"""What follows from a condition being true or false."""

import functools
import math
from collections.abc import Callable

from ic11.analysis.lattice import ANYTHING, Fact, exactly
from ic11.ir.nodes import ZERO, Constant, Instruction, Literal, Value
from ic11.ir.operations import MIRRORED, OPPOSITE, OPPOSITE_WITHOUT_NAN, Op

Known = dict[Value, Fact]
"""Facts that hold in one part of a function, and are sharper than those that hold everywhere."""

_DEPTH = 6
_MOST_KNOWN = 96
"""Beyond this the oldest are forgotten, or a long chain of tests would take quadratic time."""
_NAUGHT = exactly(0)


def assuming(known: Known, condition: Value, holds: bool, fact_of: Callable[[Value], Fact]) -> Known:
    """`known`, and what the condition adds to it."""
    sharper = dict(known) if len(known) < _MOST_KNOWN else dict(list(known.items())[-_MOST_KNOWN // 2 :])

    def get(value: Value) -> Fact:
        return sharper.get(value) or fact_of(value)

    def narrow(value: Value, fact: Fact) -> None:
        if not isinstance(value, Literal):
            sharper[value] = (sharper.pop(value, None) or fact_of(value)).meet(fact)  # The newest go last.

    def learn(value: Value, truth: bool, depth: int) -> None:
        narrow(value, _satisfying(Op.SNE if truth else Op.SEQ, get(value), _NAUGHT))
        if not isinstance(value, Instruction) or depth == 0:
            return
        op = value.op
        match value.args:
            case (operand, other) if other is ZERO and op in (Op.SEQ, Op.SNE):
                learn(operand, truth == (op is Op.SNE), depth - 1)
            case (left, right) if op in MIRRORED:
                compare(op, left, right, truth)
                compare(MIRRORED[op], right, left, truth)
            case (operand, Constant(middle), Constant(tolerance)) if op is (Op.SAP if truth else Op.SNA):
                narrow(operand, _near(middle, tolerance, get(operand)))
            case (operand,) if op in (Op.SNAN, Op.SNANZ) and truth == (op is Op.SNANZ):
                narrow(operand, ANYTHING._replace(nan=False))
            case (left, right) if op is (Op.AND if truth else Op.OR) and get(left).is_flag and get(right).is_flag:
                learn(left, truth, depth - 1)
                learn(right, truth, depth - 1)
            case (test, chosen, other) if op is Op.SELECT and get(other).truth == (not truth):
                learn(test, True, depth - 1)
                learn(chosen, truth, depth - 1)
            case (test, other, chosen) if op is Op.SELECT and get(other).truth == (not truth):
                learn(test, False, depth - 1)
                learn(chosen, truth, depth - 1)

    def compare(op: Op, value: Value, bound: Value, truth: bool) -> None:
        if isinstance(value, Literal):
            return
        if truth or op in OPPOSITE:
            narrow(value, _satisfying(op if truth else OPPOSITE[op], get(value), get(bound)))
        elif not get(bound).nan:  # `a < b` is also false when either side is NaN.
            narrow(value, _satisfying(OPPOSITE_WITHOUT_NAN[op], get(value), get(bound))._replace(nan=True))

    learn(condition, holds, _DEPTH)
    return sharper


def _near(middle: float, tolerance: float, value: Fact) -> Fact:
    """A fact about a value that `sna` does not find far from a number. The margin covers the chip's rounding."""
    if not (value.is_bounded and 0 <= tolerance < 0.99 and abs(middle) > 1e-30):  # Guard: more is near to those.
        return ANYTHING
    ratio = (1 - tolerance) * (1 - 1e-12)
    low, high = sorted((middle * ratio, middle / ratio))
    return Fact(low, high, nan=True)


@functools.lru_cache(maxsize=1 << 14)
def _satisfying(op: Op, value: Fact, bound: Fact) -> Fact:
    """A fact about a value for which `value op bound` is true."""
    match op:
        case Op.SEQ:
            return bound._replace(nan=False)
        case Op.SLE:
            return Fact(-math.inf, bound.high)
        case Op.SGE:
            return Fact(bound.low, math.inf)
        case Op.SLT:
            return Fact(-math.inf, math.nextafter(bound.high, -math.inf))
        case Op.SGT:
            return Fact(math.nextafter(bound.low, math.inf), math.inf)
    if bound.constant == value.low:
        return ANYTHING._replace(low=math.nextafter(value.low, math.inf))
    if bound.constant == value.high:
        return ANYTHING._replace(high=math.nextafter(value.high, -math.inf))
    return ANYTHING
