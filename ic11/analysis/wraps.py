"""Recognises the instructions with which the front end wraps an integer into a narrow or an unsigned type."""

from typing import NamedTuple

from ic11.analysis.lattice import Fact
from ic11.ir.nodes import Constant, Instruction, Value
from ic11.ir.operations import Op
from ic11_emulator.game.limits import WORD_BITS

_LAST_STEPS = frozenset({Op.AND, Op.ADD})
_MASKS = frozenset(2.0**width - 1 for width in range(1, WORD_BITS + 1))


class Wrap(NamedTuple):
    operand: Value
    low: float
    high: float

    def is_idle(self, operand: Fact) -> bool:
        return operand.whole and operand.is_within(self.low, self.high)


def as_wrap(value: Value) -> Wrap | None:
    if type(value) is not Instruction or value.op not in _LAST_STEPS or type(value.args[1]) is not Constant:
        return None  # The patterns are slow, and this is asked of every operand.
    match value:
        case Instruction(Op.AND, (operand, Constant(mask))) if mask in _MASKS:
            return Wrap(operand, 0, mask)
        case Instruction(
            Op.ADD,
            (Instruction(Op.XOR, (Instruction(Op.AND, (operand, Constant(mask))), Constant(sign))), Constant(low)),
        ) if mask in _MASKS and mask == 2 * sign - 1 and low == -sign:
            return Wrap(operand, low, sign - 1)
    return None
