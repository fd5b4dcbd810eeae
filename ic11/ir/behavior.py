"""The interpreter's values, and the arithmetic that notices when a program leaves the language's promises."""

import math
from typing import Literal, NamedTuple

from ic11.diagnostics import Span
from ic11.ir.nodes import FunctionAddress, Instruction, Storage
from ic11.ir.operations import MIRRORED, Op
from ic11_emulator.game.limits import INTEGER_LIMIT

Cause = Literal["unset", "index", "integer", "pointer", "assumption", "unspecified"]


class Unpredictable(Exception):
    """The language does not say what the program does from here on."""

    def __init__(self, cause: Cause, message: str, span: Span | None) -> None:
        super().__init__(message)
        self.cause, self.message, self.span = cause, message, span


class Poison(NamedTuple):
    """A value that the language leaves open. It spreads through calculations, and is an error once it matters."""

    cause: Cause
    message: str


class Pointer(NamedTuple):
    """An address that remembers its object, so that an access outside it is caught."""

    storage: Storage
    cells: list["Datum"]
    offset: int


Datum = float | Pointer | FunctionAddress | Poison


def calculate(instruction: Instruction, operands: list[Datum], exact_zeros: bool, only_finite: bool) -> Datum:
    """Run a pure instruction. Without `exact_zeros`, whatever hangs on the sign of a zero is poison."""
    op = instruction.op
    numbers = [operand for operand in operands if type(operand) is float]
    if len(numbers) < len(operands):
        return _calculate_symbolically(op, operands)
    if instruction.integer and op in (Op.SLL, Op.SRA):
        shifted = numbers[0] * 2.0 ** min(numbers[1], 64) if op is Op.SLL else 0
        if not (0 <= numbers[1] < 64 and abs(shifted) < INTEGER_LIMIT):
            raise Unpredictable("integer", "a shift goes out of range", instruction.span)
    result = op.evaluate(*numbers)
    if instruction.integer:
        check_integer(instruction, result)
    if only_finite and not math.isfinite(result):
        raise Unpredictable("unspecified", "--fast-math rules out NaN and infinities", instruction.span)
    if math.isinf(result) and op in (Op.ADD, Op.SUB, Op.MUL, Op.LERP) and all(map(math.isfinite, numbers)):
        return Poison("unspecified", "a sum or a product overflows")
    if not exact_zeros and 0 in numbers and op in (Op.DIV, Op.ATAN2, Op.POW):
        other = op.evaluate(*(number or -number for number in numbers))
        mixed = op.evaluate(numbers[0] or -numbers[0], numbers[1])
        if not math.isnan(result) and not result == other == mixed:
            return Poison("unspecified", "the result depends on the sign of a zero")
    return result


def check_integer(instruction: Instruction, result: float) -> None:
    if not (abs(result) < INTEGER_LIMIT and result.is_integer()):
        raise Unpredictable("integer", f"{result:g} is no integer", instruction.span)


def _calculate_symbolically(op: Op, operands: list[Datum]) -> Datum:
    if op is Op.SELECT and not isinstance(operands[0], Poison):
        return operands[2] if operands[0] == 0 else operands[1]
    for operand in operands:
        if isinstance(operand, Poison):
            return operand
    match op, operands:
        case Op.MOVE | Op.TRUNC, [only]:
            return only
        case (Op.ADD, [Pointer() as base, float(step)]) | (Op.ADD, [float(step), Pointer() as base]) if step % 1 == 0:
            return base._replace(offset=base.offset + int(step))
        case Op.SUB, [Pointer() as base, float(step)] if step % 1 == 0:
            return base._replace(offset=base.offset - int(step))
        case _, [Pointer() as a, Pointer() as b] if a.cells is b.cells and (op is Op.SUB or op in MIRRORED):
            return op.evaluate(float(a.offset), float(b.offset))
        case Op.SEQ | Op.SNE, [a, b] if 0 in operands or all(map(_names_one_object, operands)):
            return float((a is b) == (op is Op.SEQ))
    return Poison("unspecified", "the result depends on where something is stored")


def _names_one_object(operand: Datum) -> bool:
    """A pointer just past the end of an object may equal one to its neighbour."""
    if isinstance(operand, Pointer):
        return 0 <= operand.offset < len(operand.cells)
    return isinstance(operand, FunctionAddress)
