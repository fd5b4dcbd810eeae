"""Decides the type of each of C's operators, and which of the chip's operations compute it.

Operands arrive checked. The chip has only doubles, so this is where integers get their own arithmetic: a quotient is
truncated, and an index is scaled by the size of its element.
"""

from ic11.diagnostics import CompileError, Log, Note, Span
from ic11.ir.operations import Op
from ic11.preprocess.punctuators import DIVISIONS, EQUALITIES, ORDERS, SHIFTS, Infix, Prefix
from ic11.semantics import typed
from ic11.semantics.typed import Expression, Operation
from ic11.semantics.types import INT, NUM, VOID, Bits, Pointer, Type, compatible, composite
from ic11.semantics.values import integers
from ic11.semantics.values.constants import number_of
from ic11.semantics.values.conversions import (
    advise_hash,
    as_condition,
    as_integer,
    balance,
    change_type,
    convert,
    integer,
    is_null,
    point_alike,
    reject_part,
)
from ic11.semantics.values.views import (
    address_of,
    inserted_type,
    is_lvalue,
    reject_register,
    reject_shared,
    variable_behind,
    view_of,
)

_ARITHMETIC = {Infix.ADD: Op.ADD, Infix.SUBTRACT: Op.SUB, Infix.MULTIPLY: Op.MUL, Infix.DIVIDE: Op.DIV}
_ON_INTEGERS = {
    Infix.REMAINDER: Op.REM,
    Infix.BIT_AND: Op.AND,
    Infix.BIT_OR: Op.OR,
    Infix.BIT_XOR: Op.XOR,
    Infix.SHIFT_LEFT: Op.SLL,
    Infix.SHIFT_RIGHT: Op.SRA,
}
_COMPARISONS = {
    Infix.EQUAL: Op.SEQ,
    Infix.UNEQUAL: Op.SNE,
    Infix.LESS: Op.SLT,
    Infix.AT_MOST: Op.SLE,
    Infix.GREATER: Op.SGT,
    Infix.AT_LEAST: Op.SGE,
}


def unary(operator: Prefix, operand: Expression, span: Span) -> Expression:
    """`+`, `-`, `~`, `!` or `*`, on a value."""
    if operator is Prefix.NOT:
        return Operation(span, INT, Op.SEQ, [as_condition(operand), integer(span, 0)])
    if operator is Prefix.COMPLEMENT:
        operand = as_integer(operand, "the operand of '~'")
        return integers.operate(Op.NOT, [operand], integers.promoted(operand.type), span)
    if operator is Prefix.DEREFERENCE:
        if not isinstance(operand.type, Pointer):
            notes = ["C has no '**'; use 'pow(a, b)'"] if span.source.text.endswith("*", 0, span.start) else []
            raise CompileError.at(span, f"'*' needs a pointer, not '{operand.type}'", *notes)
        return typed.Dereference(span, operand.type.target, operand)
    if not operand.type.is_arithmetic:
        raise CompileError.at(span, f"'{operator}' needs a number, not '{operand.type}'")
    result = integers.promoted(operand.type) if operand.type.is_integer else operand.type.unqualified()
    if operator is Prefix.PLUS:
        return typed.Cast(span, result, operand)
    if result.wraps:
        return integers.operate(Op.SUB, [integer(span, 0), operand], result, span)
    if isinstance(operand, typed.Constant):  # `-1` is how C spells a negative literal.
        return typed.Constant(span, result, -operand.value)
    return Operation(span, result, Op.SUB, [integer(span, 0), operand])


def take_address(target: Expression, span: Span) -> Expression:
    reject_shared(target)
    if isinstance(target, typed.Access | typed.Part):
        raise CompileError.at(span, "a device's property has no address", "pass the 'Device' itself")
    if isinstance(target, typed.BitField):
        raise CompileError.at(span, "a bit-field has no address", "take that of its struct, or copy it to a variable")
    if not is_lvalue(target) and target.type.kind != "function":
        raise CompileError.at(span, "'&' needs a variable, an element, a member or a function")
    reject_register(target)
    if variable := variable_behind(target):
        variable.is_assigned = True
    return address_of(target, span)


def binary(operator: Infix, left: Expression, right: Expression, span: Span, at: Span, log: Log) -> Expression:
    """An operator that evaluates both sides, other than `,` and the assignments. `at` is the operator's place."""
    if left.type.is_arithmetic and right.type.is_arithmetic:
        return _on_numbers(operator, left, right, span, at, log)
    if operator in _COMPARISONS and _can_compare(left, right, is_order=operator in ORDERS):
        return Operation(span, INT, _COMPARISONS[operator], [left, right])
    if operator in (Infix.ADD, Infix.SUBTRACT) and (result := _pointer_arithmetic(operator, left, right, span, at)):
        return result
    notes = advise_hash(left, right) if left.type.is_arithmetic or right.type.is_arithmetic else []
    if "Device" in (left.type.kind, right.type.kind):
        notes = [
            f"use one of the device's properties, such as '.{'ReferenceId' if operator in EQUALITIES else 'Setting'}'"
        ]
    types = f"'{left.type.unqualified()}' and '{right.type.unqualified()}'"
    raise CompileError.at(at, f"cannot apply '{operator}' to {types}", *notes)


def _on_numbers(operator: Infix, left: Expression, right: Expression, span: Span, at: Span, log: Log) -> Expression:
    if operator is Infix.REMAINDER and not (_is_whole(left) and _is_whole(right)):
        raise CompileError.at(at, "'%' needs integers, not 'num'", "use 'fmod(a, b)' or 'mod(a, b)' on a 'num'")
    if operator in _ON_INTEGERS:
        left, right = (as_integer(operand, f"an operand of '{operator}'") for operand in (left, right))
    if operator in SHIFTS:
        operands, common = [left, right], integers.promoted(left.type)
        if common.wraps and (number_of(right) or 0) >= common.width:
            message = f"this shifts by more than the {common.width} bits of '{common}' allow"
            log.warn("truncation", at, message, "cast the left side to 'long long'")
    else:
        operands, common = balance([left, right], log)
    if operator in (*ORDERS, *DIVISIONS, Infix.SHIFT_RIGHT):
        integers.warn_of_huge_unsigned(operands, common, at, log)
    if operator in _COMPARISONS:
        return Operation(span, INT, _COMPARISONS[operator], operands)
    if not common.is_integer:
        return Operation(span, common, _ARITHMETIC[operator], operands)
    if operator in DIVISIONS:
        _warn_of_zero_divisor(right, at, log)
    return integers.operate(_ARITHMETIC.get(operator) or _ON_INTEGERS[operator], operands, common, span)


def _is_whole(operand: Expression) -> bool:
    return operand.type.is_integer or (isinstance(operand, typed.Access) and operand.is_whole)


def _warn_of_zero_divisor(divisor: Expression, at: Span, log: Log) -> None:
    if number_of(divisor) == 0:
        log.warn("division-by-zero", at, "dividing an integer by zero is undefined")


def _can_compare(left: Expression, right: Expression, is_order: bool) -> bool:
    a, b = left.type, right.type
    if isinstance(a, Pointer) and isinstance(b, Pointer):
        if is_order:
            return a.target.kind != "function" and compatible(a.target.unqualified(), b.target.unqualified())
        if point_alike(a, b):
            return True
    return not is_order and ((a.kind == "pointer" and is_null(right)) or (b.kind == "pointer" and is_null(left)))


def _pointer_arithmetic(
    operator: Infix, left: Expression, right: Expression, span: Span, at: Span
) -> Expression | None:
    a, b = left.type, right.type
    if isinstance(a, Pointer) and isinstance(b, Pointer):
        if operator is Infix.ADD or not compatible(a.target.unqualified(), b.target.unqualified()):
            return None
        distance, stride = Operation(span, INT, Op.SUB, [left, right]), max(_stride(a, at), _stride(b, at))
        return distance if stride == 1 else Operation(span, INT, Op.DIV, [distance, integer(span, stride)])
    if isinstance(a, Pointer) and b.is_arithmetic:
        return Operation(span, a.unqualified(), _ARITHMETIC[operator], [left, _scale(right, _stride(a, at))])
    if isinstance(b, Pointer) and a.is_arithmetic and operator is Infix.ADD:
        return Operation(span, b.unqualified(), Op.ADD, [_scale(left, _stride(b, at)), right])
    return None


def _stride(pointer: Pointer, at: Span) -> int:
    if not pointer.target.is_complete:
        raise CompileError.at(at, f"cannot step a pointer to '{pointer.target}', which has no size")
    return pointer.target.size


def _scale(index: Expression, stride: int) -> Expression:
    index = as_integer(index, "an index")
    return index if stride == 1 else Operation(index.span, INT, Op.MUL, [index, integer(index.span, stride)])


def conditional(condition: Expression, if_true: Expression, if_false: Expression, span: Span, log: Log) -> Expression:
    a, b = if_true.type.unqualified(), if_false.type.unqualified()
    if a.is_arithmetic and b.is_arithmetic:
        (if_true, if_false), common = balance([if_true, if_false], log)
    elif a.kind == "pointer" and is_null(if_false):
        common = a
    elif b.kind == "pointer" and is_null(if_true):
        common = b
    elif isinstance(a, Pointer) and isinstance(b, Pointer) and point_alike(a, b):
        is_void = "void" in (a.target.kind, b.target.kind)
        target = VOID if is_void else composite(a.target.unqualified(), b.target.unqualified())
        common = Pointer(target.qualified(a.target.qualifiers | b.target.qualifiers))
    elif compatible(a, b):
        common = a
    else:
        raise CompileError.at(span, f"the two results of '?:' have the different types '{a}' and '{b}'")
    return typed.Conditional(span, common, condition, if_true, if_false)


def assigned_type(target: Expression) -> Type:
    """The type that an assignment to the target converts to. Refuses a target that cannot be assigned."""
    if isinstance(target, typed.Access) and target.is_assignable:
        return NUM
    if isinstance(target, typed.BitField):
        assigned_type(target.cell)
        return target.type.unqualified()
    reject_part(target)
    span, kind, variable = target.span, target.type, variable_behind(target)
    if not is_lvalue(target) or kind.kind == "function":
        notes: list[Note | str] = ["assign to one of its properties, such as '.Setting'"] if kind.is_handle else []
        message = "cannot assign to this: it is not a variable, an element, a member or a property"
        raise CompileError.at(span, message, *notes)
    if kind.kind == "array":
        raise CompileError.at(span, "cannot assign to an array", "assign its elements, or put it in a struct")
    if not kind.is_complete:
        raise CompileError.at(span, f"cannot assign to something of the incomplete type '{kind}'")
    if kind.has_const_part:
        subject = f"'{variable.name}'" if variable and isinstance(target, typed.VariableUse) else "this"
        reason = "is const" if "const" in kind.qualifiers else "has a const member"
        notes = [Note(f"'{variable.name}' is declared here", variable.span)] if variable else []
        raise CompileError.at(span, f"cannot assign to {subject}, which {reason}", *notes)
    if variable:
        variable.is_assigned = True
    if isinstance(target, typed.SharedAccess):
        target.is_written = True
    return kind.unqualified()


def assign(target: Expression, value: Expression, span: Span, log: Log) -> Expression:
    kind = assigned_type(target)
    if not isinstance(target, typed.BitField):
        return typed.Assignment(span, kind, target, convert(value, kind, "in this assignment", log))
    view, value = view_of(target), convert_for_field(value, kind, target.bits, "in this assignment", log)
    content = typed.Placeholder(target.span, view.cell.type, is_old=True)
    formula = view.encode(content, typed.Placeholder(value.span, value.type, is_old=False))
    return view.decode(typed.Update(span, formula.type, view.cell, value, formula, yields_old=False))


def convert_for_field(value: Expression, field: Type, bits: Bits, where: str, log: Log) -> Expression:
    if not value.type.is_arithmetic:
        return convert(value, field, where, log)
    if field.kind != "bool":
        integers.warn_of_truncation(value, bits.width, "this bit-field", log)
    return change_type(value, inserted_type(field))


def update(
    operator: Infix, target: Expression, operand: Expression, span: Span, at: Span, log: Log, yields_old: bool = False
) -> Expression:
    """`target operator= operand`."""
    reject_part(target)
    kind = assigned_type(target)
    if (operator in _ON_INTEGERS or kind.kind == "pointer") and _is_whole(operand):
        operand = as_integer(operand, "the operand")
    view = view_of(target)
    content = typed.Placeholder(target.span, kind if view.cell is target else view.cell.type, is_old=True)
    old = view.decode(content)
    if operator in _ON_INTEGERS and kind.kind == "num" and _is_whole(target):
        old = change_type(old, INT)
    if kind.kind == "num" and operand.type.is_integer and operator in _ARITHMETIC:
        operand = convert(operand, kind, "here", log)
    if (number := number_of(operand)) is None:
        right: Expression = typed.Placeholder(operand.span, operand.type, is_old=False)
    else:  # Warnings and the cost of wrapping both depend on it.
        right = typed.Constant(operand.span, operand.type, number)
    result = binary(operator, old, right, span, at, log)
    if (result.type.kind == "pointer") != (kind.kind == "pointer"):
        raise CompileError.at(at, f"cannot apply '{operator}=' to '{kind}' and '{operand.type.unqualified()}'")
    formula = view._replace(type=kind).encode(content, result)
    return view.decode(typed.Update(span, content.type, view.cell, operand, formula, yields_old))
