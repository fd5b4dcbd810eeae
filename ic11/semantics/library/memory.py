"""Decides what `memset`, `memcpy` and `memmove` do on a chip that has cells and no bytes.

Their sizes are in cells, as `sizeof` is, so whatever is measured with it works as on a PC. A byte is spread over an
integer as it is there. Where only bytes could give the answer, the call is refused or draws a warning.
"""

import math

from ic11.diagnostics import CompileError
from ic11.ir.operations import Op
from ic11.semantics import typed
from ic11.semantics.context import Context
from ic11.semantics.library.arity import check_argument_count
from ic11.semantics.members import check_size
from ic11.semantics.typed import Expression
from ic11.semantics.types import CONST, INT, LONG, NUM, TYPES, VOID, Pointer, Type, compatible, innermost, sized
from ic11.semantics.values.constants import number_of
from ic11.semantics.values.conversions import change_type, convert, integer, warn_of_bytes
from ic11.semantics.values.views import object_behind
from ic11.syntax import nodes

FUNCTIONS = ("memset", "memcpy", "memmove")
_BYTE = TYPES["uint8_t"]


def call(context: Context, name: str, node: nodes.Call) -> Expression:
    check_argument_count(node, f"'{name}'", 3, [])
    given = [context.value(argument) for argument in node.arguments]
    wanted = (Pointer(VOID), INT if name == "memset" else Pointer(VOID.qualified(CONST)), LONG)
    destination, source, count = (
        convert(value, kind, f"for argument {number} of '{name}'", context.log)
        for number, (value, kind) in enumerate(zip(given, wanted, strict=True), 1)
    )
    _check_count(context, count, [destination, source])
    element = _element(given[0])
    if name == "memset":
        return typed.MemorySet(node.span, destination.type, _at(destination, element), _filling(source, element), count)
    conversion = _conversion(context, _element(given[1]), element, node)
    element = max(element, _element(given[1]), key=lambda kind: (bool(kind.tracked_cells), kind.is_complete))
    if (cells := number_of(count)) is not None and cells <= element.size:
        context.spend_copy(int(cells), node.span)
    places = _at(destination, element), _at(source, element)
    (one, start), (other, other_start) = _position(destination), _position(source)
    in_one_variable = None if one is None or other is None else one is other
    if name == "memcpy" and in_one_variable and cells and 0 < abs(start - other_start) < cells:
        message = "the source and the destination overlap, so what 'memcpy' gives is undefined"
        context.log.warn("overlap", node.span, message, "use 'memmove'")
    may_overlap = name == "memmove" and in_one_variable is not False
    return typed.MemoryCopy(node.span, destination.type, *places, count, conversion, may_overlap, bool(in_one_variable))


def _position(pointer: Expression) -> tuple[typed.Variable | None, float]:
    """The variable that a pointer points into and the cell, as far as its text shows them, or else None and NaN."""
    cells: float | None
    match pointer:
        case typed.AddressOf(target=typed.VariableUse(variable=variable)):
            return variable, 0
        case typed.AddressOf(target=typed.Dereference(pointer=start)) | typed.Cast(operand=start):
            return _position(start)
        case typed.AddressOf(target=typed.Member(base=base, offset=cells)):
            start = typed.AddressOf(pointer.span, Pointer(base.type), base)
        case typed.Operation(op=Op.ADD, operands=operands) if pointer.type.kind == "pointer":
            step, start = sorted(operands, key=lambda operand: operand.type.kind == "pointer")
            cells = number_of(step)
        case _:
            return None, math.nan
    whole, cell = _position(start)
    return whole, math.nan if cells is None else cell + cells


def _element(pointer: Expression) -> Type:
    """What an argument points to. A cast to `void *` is looked through, since it only restates the parameter."""
    kind = pointer.type
    if isinstance(kind, Pointer) and kind.target.kind != "void":
        return innermost(kind.target).unqualified()
    return _element(pointer.operand) if isinstance(pointer, typed.Cast) else VOID


def _at(pointer: Expression, element: Type) -> typed.Dereference:
    return typed.Dereference(pointer.span, element, typed.Cast(pointer.span, Pointer(element), pointer))


def _check_count(context: Context, count: Expression, pointers: list[Expression]) -> None:
    cells = number_of(count)
    if cells is None:
        return
    if cells < 0:
        raise CompileError.at(count.span, f"a size cannot be negative, and this is {cells:.0f}")
    check_size(int(cells), count.span)
    for pointer in pointers:
        whole = object_behind(pointer)
        while isinstance(whole, typed.Dereference):  # An element is followed by the rest of its array.
            whole = object_behind(whole.pointer)
        if whole is not None and 0 < whole.type.size < cells:
            message = f"this is {cells:.0f} cells, but '{whole.type}' has {whole.type.size}"
            context.log.warn("index-range", count.span, message, "sizes count cells, not bytes; measure with 'sizeof'")


def _filling(value: Expression, element: Type) -> Expression:
    """The number that each element has once all its bytes are alike."""
    span, byte = value.span, change_type(value, _BYTE)
    if number_of(byte) == 0:
        return integer(span, 0)
    if element.is_integer and element.width <= _BYTE.width:
        return change_type(byte, element)
    if element.is_integer and element.width <= INT.width:
        ones = integer(span, (2**element.width - 1) // _BYTE.high)
        return change_type(typed.Operation(span, sized("bytes", element.width, True), Op.MUL, [byte, ones]), element)
    if element.is_integer and number_of(byte) == _BYTE.high:
        return integer(span, -1)
    message = f"'memset' can fill '{element}' only with {'0 or -1' if element.is_integer else '0'}: it has no bytes"
    raise CompileError.at(span, message, "assign the value in a loop")


def _conversion(context: Context, real: Type, seen: Type, node: nodes.Call) -> Expression:
    """The formula for each cell. Between integers of one width, to convert is to copy the bytes."""
    is_alike = real.kind == seen.kind == "int" and real.width == seen.width
    has_number = real.size and seen.size and (real.is_arithmetic or seen.is_arithmetic)
    if has_number and not is_alike and not compatible(real, seen):
        warn_of_bytes(real, seen, node.span, context.log)
    if real.is_arithmetic and seen.is_arithmetic:
        return change_type(typed.Placeholder(node.span, real, is_old=False), seen)
    return typed.Placeholder(node.span, NUM, is_old=False)
