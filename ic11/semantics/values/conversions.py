"""Decides which values may become which types, and what that does to them.

Every value is a double on the chip, so most conversions change only the type. Those that change the value become
operations in the tree, and no later stage has to know C's rules.
"""

from ic11.diagnostics import CompileError, Log, Span
from ic11.ir.operations import Op
from ic11.semantics import traversal, typed
from ic11.semantics.advice import NO_STRINGS
from ic11.semantics.typed import Compartment, Expression
from ic11.semantics.types import INT, LONG, PART, Pointer, Type, compatible, innermost
from ic11.semantics.values import integers
from ic11.semantics.values.constants import number_of

_UNFINISHED = {
    Compartment.SLOTS: ("'slot' needs an index and a property", "write, for example, '.slot[0].Quantity'"),
    Compartment.SLOT: ("a slot is not a value", "name one of its properties, as in '.slot[0].Quantity'"),
    Compartment.MEMORY: ("'memory' needs an index", "write, for example, '.memory[0]'"),
}
_GROUP_READ = (
    "a group has many devices, so its property has no single value",
    "read it with 'average', 'sum', 'minimum', 'maximum' or 'count', as in 'average(group.Pressure)'",
)


def integer(span: Span, value: float) -> typed.Constant:
    return typed.Constant(span, INT, float(value))


def reject_part(expression: Expression) -> None:
    if isinstance(expression, typed.Part):
        raise CompileError.at(expression.span, *_UNFINISHED[expression.compartment])
    if expression.type is PART:
        raise CompileError.at(expression.span, *_GROUP_READ)


def is_null(expression: Expression) -> bool:
    """Whether it is a null pointer constant: an integer constant 0, or that cast to `void *`."""
    kind = expression.type
    if isinstance(kind, Pointer) and kind.target.kind == "void" and not kind.target.qualifiers:
        return isinstance(expression, typed.Cast) and expression.operand.type.is_integer and is_null(expression.operand)
    return kind.is_integer and number_of(expression) == 0 and not _uses_pointer(expression)


def _uses_pointer(expression: Expression) -> bool:
    return expression.type.kind == "pointer" or True in [_uses_pointer(each) for each in traversal.operands(expression)]


def as_integer(expression: Expression, what: str) -> Expression:
    """An operand where C demands an integer. A property that is always whole will do."""
    if expression.type.is_integer:
        return expression
    if isinstance(expression, typed.Access) and expression.is_whole:
        return typed.Operation(expression.span, INT, Op.TRUNC, [expression])
    notes = ["convert it with '(int)', which drops any fraction"] if expression.type.kind == "num" else []
    notes += advise_hash(expression)
    raise CompileError.at(expression.span, f"{what} must be an integer, not '{expression.type}'", *notes)


def advise_hash(*operands: Expression) -> list[str]:
    """For where a number was wanted."""
    return (
        ["if it is a name, 'hash(...)' gives its number"] if any(each.type.can_carry_name for each in operands) else []
    )


def as_condition(expression: Expression) -> Expression:
    if not expression.type.is_scalar:
        notes = ["'connected(device)' tells whether a device is there"] if expression.type.kind == "Device" else []
        raise CompileError.at(expression.span, f"a '{expression.type}' cannot be true or false", *notes)
    return expression


def convert(value: Expression, target: Type, where: str, log: Log) -> Expression:
    """Convert as an assignment does. `where` ends the error's sentence, as in "in this assignment"."""
    source, target = value.type.unqualified(), target.unqualified()
    notes: list[str] = []
    if (source.is_arithmetic and target.is_arithmetic) or (source.kind == "pointer" and target.kind == "bool"):
        if target.kind == "num":
            _warn_of_lost_fraction(value, log)
        elif target.kind == "int":
            integers.warn_of_implicit_conversion(value, target, log)
        return change_type(value, target)
    if isinstance(source, Pointer) and isinstance(target, Pointer) and point_alike(source, target):
        lost = source.target.qualifiers - target.target.qualifiers
        if not lost:
            return change_type(value, target)
        notes = [f"that would lose the '{min(lost)}'"]
    elif target.kind == "pointer" and is_null(value):
        return change_type(value, target)
    elif not target.is_scalar and compatible(source, target):
        return value
    elif isinstance(value, typed.String) and target.is_arithmetic:
        raise CompileError.at(value.span, *NO_STRINGS)
    elif source.can_carry_name and target.is_arithmetic:
        notes = advise_hash(value)
    elif target.can_carry_name and source.is_arithmetic:
        notes = ["a name goes in double quotes, without 'hash'"]
    elif target.kind == "Device" and source.is_arithmetic:
        notes = ["'pin(n)' is the device on a pin, and 'by_id(n)' the one with a reference id"]
    elif target.kind == "Group" and source.is_arithmetic:
        notes = ["'all(prefab)' is the group of all devices of a prefab"]
    elif source.kind == "Device" and target.is_arithmetic:
        notes = ["read one of its properties, such as '.Setting'"]
    raise CompileError.at(value.span, f"cannot convert '{source}' to '{target}' {where}", *notes)


def point_alike(a: Pointer, b: Pointer) -> bool:
    """Whether two pointers mix without a cast, qualifiers aside."""
    kinds = (a.target.kind, b.target.kind)
    return ("void" in kinds and "function" not in kinds) or compatible(a.target.unqualified(), b.target.unqualified())


def cast(value: Expression, target: Type, span: Span, log: Log) -> Expression:
    source, target = value.type.unqualified(), target.unqualified()
    between_scalars = source.is_scalar and target.is_scalar and {source.kind, target.kind} != {"pointer", "num"}
    if not (between_scalars or target.kind == "void" or (target.is_handle and source.kind == target.kind)):
        raise CompileError.at(span, f"cannot cast '{source}' to '{target}'")
    if source.kind == target.kind == "int":
        integers.warn_of_no_wrap(value, target, span, log)
    elif isinstance(source, Pointer) and isinstance(target, Pointer):
        _warn_of_reinterpretation(source.target, target.target, span, log)
    return typed.Cast(span, target, change_type(value, target) if target.is_arithmetic else value)


def _warn_of_reinterpretation(real: Type, seen: Type, span: Span, log: Log) -> None:
    """On a PC, to view an object as one of a fixed width shows its bytes. Here it shows the same cells."""
    real, seen = innermost(real).unqualified(), innermost(seen).unqualified()
    if real.size and seen.size and (real.wraps or seen.wraps) and not compatible(real, seen):
        warn_of_bytes(real, seen, span, log)


def warn_of_bytes(real: Type, seen: Type, span: Span, log: Log) -> None:
    message = f"this does not show the bytes of '{real}' as '{seen}': each cell keeps its number"
    log.warn("reinterpretation", span, message, "convert the value, or take it apart with shifts or bit-fields")


def change_type(value: Expression, target: Type) -> Expression:
    """A conversion between scalars that is known to be allowed."""
    source, span = value.type.kind, value.span
    if target.kind == "bool" and source != "bool":
        return typed.Operation(span, target, Op.SNE, [value, integer(span, 0)])
    if target.kind == "int" and source == "num":
        return integers.narrow(typed.Operation(span, LONG if target.wraps else target, Op.TRUNC, [value]), target)
    if target.kind == "int" and (source == "int" or (target.wraps and target.width < INT.width)):
        return integers.narrow(value, target)
    return value if value.type is target else typed.Cast(span, target, value)


def balance(operands: list[Expression], log: Log) -> tuple[list[Expression], Type]:
    """C's usual arithmetic conversions."""
    kinds = [operand.type for operand in operands]
    common = next((kind.unqualified() for kind in kinds if kind.kind == "num"), None) or integers.common_type(kinds)
    return [convert(operand, common, "here", log) for operand in operands], common


def _warn_of_lost_fraction(value: Expression, log: Log) -> None:
    match value:
        case typed.Operation(op=Op.TRUNC, operands=[typed.Operation(op=Op.DIV, operands=[a, b])]):
            dividend, divisor = number_of(a), number_of(b)
            if b.type.is_integer and dividend is not None and divisor and dividend % divisor:
                message = f"this divides integers, so it gives {int(dividend / divisor)}, not {dividend / divisor:g}"
                log.warn("integer-division", value.span, message, f"write {int(dividend)}.0 to keep the fraction")
