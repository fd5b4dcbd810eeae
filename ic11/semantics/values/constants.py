"""Decides whether an expression is constant, and what its value is.

It evaluates the checked tree with the chip's own arithmetic, so that a value is the same in an initialiser as at run
time. Nothing is rewritten: the checker asks where C demands a constant or where one sharpens a warning, and all other
folding is the optimiser's. A failure says which part was not constant and why, for the error.
"""

import math

from ic11.diagnostics import CompileError, Note, Span
from ic11.ir.operations import Op
from ic11.preprocess.punctuators import Infix
from ic11.semantics import traversal, typed
from ic11.semantics.typed import Cell, Constructor, Expression, Handle, Reference, Setting, Shape, Text
from ic11.semantics.types import CONST
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import INTEGER_LIMIT

_CALCULATIONS = (
    *(typed.Operation, typed.Cast, typed.Logical, typed.Conditional),
    *(typed.Construction, typed.Member, typed.CompoundLiteral),
)


class NotConstant(Exception):
    """`is_undefined` tells an expression that has no value at all from one that has none yet."""

    def __init__(self, span: Span, reason: str, is_undefined: bool = False) -> None:
        self.span, self.reason, self.is_undefined = span, reason, is_undefined

    def refuse(self, what: str, *notes: Note | str) -> CompileError:
        if self.is_undefined:
            return CompileError.at(self.span, f"{what} has no value: {self.reason}")
        return CompileError.at(self.span, f"{what} must be a constant, but {self.reason}", *notes)


def number_of(expression: Expression) -> float | None:
    """The value of an expression that happens to be a constant number."""
    cells = cells_of(expression)
    return cells[0] if cells and isinstance(cells[0], float) else None


def cells_of(expression: Expression) -> list[Cell] | None:
    try:
        return evaluate(expression)
    except NotConstant:
        return None


def require_integer(expression: Expression, what: str, *notes: str) -> int:
    if not expression.type.is_integer:
        raise CompileError.at(expression.span, f"{what} must be an integer, not '{expression.type}'")
    try:
        return int(_number(expression))
    except NotConstant as failure:
        raise failure.refuse(what, *notes) from None


def fill(initializer: typed.Initializer, size: int, allows_settings: bool = False) -> list[Cell]:
    cells: list[Cell] = [0.0] * size
    for offset, value in initializer:
        if allows_settings and (setting := _setting_behind(value)):
            cells[offset] = Setting(setting)
        elif not isinstance(value, typed.Insertion):
            cells[offset : offset + value.type.size] = evaluate(value)
        elif isinstance(content := cells[offset], float):
            cells[offset] = _calculate(Op.INS, content, _number(value), value.bits.start, value.bits.width)
    return cells


def _setting_behind(value: Expression) -> typed.Variable | None:
    """The setting that a value is, unchanged."""
    while type(value) is typed.Cast and value.type.is_arithmetic:
        value = value.operand
    return value.variable if isinstance(value, typed.VariableUse) and value.variable.is_setting else None


def follows_settings(expression: Expression) -> bool:
    """Whether it uses a setting, or a `const` that was given one. Raises `NotConstant` if it needs anything more."""
    match expression:
        case typed.VariableUse(variable=variable) if variable.is_setting:
            return True
        case typed.VariableUse(variable=variable) if variable.follows_settings and variable.type.qualifiers == CONST:
            return True
        case typed.AddressOf(target=typed.Dereference(pointer=pointer)):
            return follows_settings(pointer)
        case typed.Operation(op=Op() as op) if not op.is_pure:
            pass
        case typed.Cast() if expression.type.is_arithmetic and not expression.operand.type.is_arithmetic:
            pass
        case _ if isinstance(expression, _CALCULATIONS):
            return True in [follows_settings(operand) for operand in traversal.operands(expression)]
    evaluate(expression)
    return False


def evaluate(expression: Expression) -> list[Cell]:
    """The cells of a constant. Raises `NotConstant`."""
    match expression:
        case typed.String():
            return [Text(expression.value)]
        case typed.Constant():
            return [expression.value]
        case typed.Zero():
            return [0.0] * expression.type.size
        case typed.VariableUse(variable=variable):
            if expression.is_constant and variable.cells is not None:
                return variable.cells
            what = "follows from a setting" if variable.follows_settings else "is a variable"
            what = "is a setting, which a player may change" if variable.is_setting else what
            raise NotConstant(expression.span, f"'{variable.name}' {what}")
        case typed.CompoundLiteral():
            return fill(expression.initializer, expression.type.size)
        case typed.Member():
            return evaluate(expression.base)[expression.offset : expression.offset + expression.type.size]
        case typed.AddressOf():
            return [_address(expression.target)]
        case typed.HashOf() if isinstance(text := evaluate(expression.operand)[0], Text):
            return [text.hash]
        case typed.Cast() if expression.type.kind == "pointer" or expression.type.is_handle:
            return evaluate(expression.operand)
        case typed.Cast() if expression.type.is_arithmetic:
            return [_number(expression.operand)]
        case typed.Conditional():
            return evaluate(expression.if_true if _is_true(expression.condition) else expression.if_false)
        case typed.Logical():
            left = _is_true(expression.left)
            return [float(left if left == (expression.operator is Infix.OR) else _is_true(expression.right))]
        case typed.Operation() if not isinstance(expression.op, Op) or expression.op.is_pure:
            return [_operate(expression)]
        case typed.Construction():
            return _construct(expression)
        case typed.Call():
            raise NotConstant(expression.span, "it calls a function")
        case typed.Access():
            raise NotConstant(expression.span, "it uses a device")
    raise NotConstant(expression.span, "this is known only at run time")


def _number(expression: Expression) -> float:
    cell = evaluate(expression)[0]
    if not isinstance(cell, float):
        raise _not_a_number(expression.span, [cell])
    return cell


def _not_a_number(span: Span, cells: list[Cell]) -> NotConstant:
    is_text = any(isinstance(cell, Text) for cell in cells)
    return NotConstant(span, f"it uses {'a string' if is_text else 'an address'} as a number")


def _is_true(expression: Expression) -> bool:
    return evaluate(expression)[0] != 0.0


def _address(target: Expression) -> Cell:
    match target:
        case typed.FunctionUse():
            return Reference(target.function)
        case typed.VariableUse(variable=variable) | typed.CompoundLiteral(variable=variable) if variable.is_static:
            return Reference(variable)
        case typed.Member():
            return _displace(_address(target.base), target.offset)
        case typed.Dereference():
            if isinstance(address := evaluate(target.pointer)[0], Text):
                raise NotConstant(target.span, "a string has no cells", is_undefined=True)
            return address
    raise NotConstant(target.span, "the address of a local is known only at run time")


def _displace(address: Cell, cells: float) -> Cell:
    if isinstance(address, Reference):
        return Reference(address.symbol, address.offset + int(cells))
    assert isinstance(address, float)
    return address + cells


def _operate(operation: typed.Operation) -> Cell:
    op, span = operation.op, operation.span
    cells = [evaluate(operand)[0] for operand in operation.operands]
    numbers = [cell for cell in cells if isinstance(cell, float)]
    if len(numbers) < len(cells):
        return _operate_on_addresses(operation, cells)
    if op in (Op.DIV, Op.REM, Op.MOD) and numbers[1] == 0 and operation.operands[1].type.is_integer:
        raise NotConstant(span, "it divides by zero", is_undefined=True)
    if op in (Op.SLL, Op.SRA) and not 0 <= numbers[1] < 64:
        raise NotConstant(span, "the shift count is negative or too large", is_undefined=True)
    try:
        result = _calculate(op, *numbers, integer=True) if isinstance(op, Op) else op(_calculate, *numbers)
    except Fault:
        raise NotConstant(span, "an operand is out of range", is_undefined=True) from None
    if operation.type.is_integer and not abs(result) < INTEGER_LIMIT:
        raise NotConstant(span, "it is outside the range of 'int', which ends below 2^53", is_undefined=True)
    return result


def _calculate(op: Op, *operands: float, integer: bool = False) -> float:
    if op is Op.SLL and integer:  # Without the chip's wrapping, so that overflow shows.
        value, count = operands
        return math.ldexp(value, int(count))
    return float(op.evaluate(*map(float, operands)))


def _operate_on_addresses(operation: typed.Operation, cells: list[Cell]) -> Cell:
    match operation.op, cells:
        case Op.ADD, [Reference() as address, float(distance)] | [float(distance), Reference() as address]:
            return _displace(address, distance)
        case Op.SUB, [Reference() as address, float(distance)]:
            return _displace(address, -distance)
        case Op.SUB, [Reference() as a, Reference() as b] if a.symbol is b.symbol:
            return float(a.offset - b.offset)
        case Op.SEQ | Op.SNE, [Reference() | Text(), 0.0] | [0.0, Reference() | Text()]:
            return float(operation.op is Op.SNE)
    raise _not_a_number(operation.span, cells)


def _construct(construction: typed.Construction) -> list[Cell]:
    constructor, operands = construction.constructor, construction.operands
    if constructor in (Constructor.ALL, Constructor.NAMED):
        label = _number(operands[1]) if constructor is Constructor.NAMED else 0.0
        return [Handle(Shape(constructor.value), _number(operands[0]), construction.prefab), label]
    if constructor not in (Constructor.DECLARED, Constructor.NETWORK):
        return [Handle(Shape(constructor.value), _number(operands[0]))]
    cell = evaluate(operands[0])[0]
    device = cell if isinstance(cell, Handle) else Handle(Shape("pin"), 0.0)
    if constructor is Constructor.DECLARED:
        return [device._replace(prefab=construction.prefab)]
    if device.shape.connection is not None:
        raise NotConstant(construction.span, "a network has no connections of its own", is_undefined=True)
    return [Handle(Shape(device.shape.base, int(_number(operands[1]))), device.number)]
