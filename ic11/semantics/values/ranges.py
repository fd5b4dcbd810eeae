"""Decides what an integer expression can be, as far as its own text shows.

This is for warnings, and to choose among ways of wrapping. It follows no variable: that is the optimiser's work.
"""

from typing import NamedTuple

from ic11.ir.operations import Op
from ic11.semantics import typed
from ic11.semantics.values.constants import number_of


class Range(NamedTuple):
    low: float
    high: float

    def within(self, other: "Range") -> bool:
        return other.low <= self.low and self.high <= other.high

    @classmethod
    def of_bits(cls, width: int, is_unsigned: bool) -> "Range":
        return cls(0, 2**width - 1) if is_unsigned else cls(-(2 ** (width - 1)), 2 ** (width - 1) - 1)


def range_of(expression: typed.Expression) -> Range:
    if (number := number_of(expression)) is not None:
        return Range(number, number)
    match expression:
        case typed.Cast(operand=operand) if operand.type.is_integer:
            return range_of(operand)
        case typed.Logical() | typed.Operation(op=Op.SEQ | Op.SNE | Op.SLT | Op.SLE | Op.SGT | Op.SGE):
            return Range(0, 1)
        case typed.Operation(op=Op.AND, operands=operands):
            masks = [mask for mask in map(number_of, operands) if mask is not None and mask >= 0]
            if masks:
                return Range(0, min(masks))
        case typed.Operation(op=Op.REM, operands=[_, divisor]) if limit := number_of(divisor):
            return Range(1 - abs(limit), abs(limit) - 1)
        case typed.Operation(op=Op.EXT, operands=[_, _, length]) if 0 < (width := number_of(length) or 0) < 64:
            return Range.of_bits(int(width), is_unsigned=True)
    return Range(expression.type.low, expression.type.high)
