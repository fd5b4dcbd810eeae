"""What follows from a condition being true or false."""

import functools
import math
from collections.abc import Callable, Sequence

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
    _learn(sharper, fact_of, condition, holds, _DEPTH)
    return sharper


def _learn(known: Known, fact_of: Callable[[Value], Fact], value: Value, truth: bool, depth: int) -> None:
    if isinstance(value, Literal):
        return
    fact = known.pop(value, None) or fact_of(value)  # The newest go last.
    known[value] = _compared(Op.SNE if truth else Op.SEQ, fact, _NAUGHT, True)
    if type(value) is not Instruction or depth == 0:
        return
    op, args = value.op, value.args
    if op not in MIRRORED:
        for part, holds in _take_apart(known, fact_of, value, truth):
            _learn(known, fact_of, part, holds, depth - 1)
    elif args[1] is ZERO and op in (Op.SEQ, Op.SNE):
        _learn(known, fact_of, args[0], truth == (op is Op.SNE), depth - 1)
    else:
        _compare(known, fact_of, op, args[0], args[1], truth)
        _compare(known, fact_of, MIRRORED[op], args[1], args[0], truth)


def _take_apart(
    known: Known, fact_of: Callable[[Value], Fact], condition: Instruction, truth: bool
) -> Sequence[tuple[Value, bool]]:
    """The conditions that follow from one that is no comparison. A test of one operand narrows that instead."""

    def get(value: Value) -> Fact:
        return known.get(value) or fact_of(value)

    def narrow(value: Value, fact: Fact) -> None:
        if not isinstance(value, Literal):
            known[value] = (known.pop(value, None) or fact_of(value)).meet(fact)

    op = condition.op
    match condition.args:
        case (operand, Constant(middle), Constant(tolerance)) if op is (Op.SAP if truth else Op.SNA):
            narrow(operand, _near(middle, tolerance, get(operand)))
        case (operand,) if op in (Op.SNAN, Op.SNANZ) and truth == (op is Op.SNANZ):
            narrow(operand, ANYTHING._replace(nan=False))
        case (left, right) if op is (Op.AND if truth else Op.OR) and get(left).is_flag and get(right).is_flag:
            return (left, truth), (right, truth)
        case (test, chosen, other) if op is Op.SELECT and get(other).truth == (not truth):
            return (test, True), (chosen, truth)
        case (test, other, chosen) if op is Op.SELECT and get(other).truth == (not truth):
            return (test, False), (chosen, truth)
    return ()


def _compare(known: Known, fact_of: Callable[[Value], Fact], op: Op, value: Value, bound: Value, truth: bool) -> None:
    if not isinstance(value, Literal):
        limit = known.get(bound) or fact_of(bound)
        if truth or op in OPPOSITE or not limit.nan:  # `a < b` is also false when either side is NaN.
            known[value] = _compared(op, known.pop(value, None) or fact_of(value), limit, truth)


@functools.lru_cache(maxsize=1 << 14)
def _compared(op: Op, value: Fact, bound: Fact, truth: bool) -> Fact:
    """What is left of a value's fact if `value op bound` has this truth."""
    if truth or op in OPPOSITE:
        return value.meet(_satisfying(op if truth else OPPOSITE[op], value, bound))
    return value.meet(_satisfying(OPPOSITE_WITHOUT_NAN[op], value, bound)._replace(nan=True))


def _near(middle: float, tolerance: float, value: Fact) -> Fact:
    """A fact about a value that `sna` does not find far from a number. The margin covers the chip's rounding."""
    if not (value.is_bounded and 0 <= tolerance < 0.99 and abs(middle) > 1e-30):  # Guard: more is near to those.
        return ANYTHING
    ratio = (1 - tolerance) * (1 - 1e-12)
    low, high = sorted((middle * ratio, middle / ratio))
    return Fact(low, high, nan=True)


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
