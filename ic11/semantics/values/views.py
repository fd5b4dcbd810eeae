"""Decides what it means to read an object, and which cell an assignment to one changes.

Most objects are their cells. Two kinds are only a view of one: a bit-field is some of its bits, and a member of a
union may find there what another member left. Reading and writing these become operations on the whole cell, so no
later stage knows of them.
"""

import copy
from typing import NamedTuple

from ic11.diagnostics import CompileError, Span
from ic11.ir.operations import Op
from ic11.semantics import traversal, typed
from ic11.semantics.typed import Expression, Operation
from ic11.semantics.types import LONG, NUM, Array, Bits, Pointer, Struct, Type, scalars_in
from ic11.semantics.values.conversions import change_type, integer, reject_part
from ic11.semantics.values.recipes import sign_extension


class View(NamedTuple):
    """How an object of some type lies in a cell. `cell` has the type of all that it may hold."""

    cell: Expression
    type: Type
    bits: Bits | None = None

    def decode(self, content: Expression) -> Expression:
        """The object's value, given the cell's."""
        if self.bits is None:
            return content if self.cell.type is self.type else change_type(content, self.type.unqualified())
        span, kind = content.span, self.type.unqualified()
        field = Operation(span, LONG if self.bits.is_signed else kind, Op.EXT, [content, *self._position(span)])
        return Operation(span, kind, sign_extension(self.bits.width), [field]) if self.bits.is_signed else field

    def encode(self, content: Expression, value: Expression) -> Expression:
        """The cell's new value, given its old one and what is assigned."""
        if self.bits is None:
            return change_type(value, self.type.unqualified())
        field = change_type(value, inserted_type(self.type))
        return Operation(value.span, LONG, Op.INS, [content, field, *self._position(value.span)])

    def _position(self, span: Span) -> list[Expression]:
        assert self.bits is not None
        return [integer(span, self.bits.start), integer(span, self.bits.width)]


def inserted_type(field: Type) -> Type:
    """What a value becomes on its way into a bit-field. It need not be wrapped, since `ins` takes its low bits."""
    return field.unqualified() if field.kind == "bool" else LONG


def view_of(place: Expression) -> View:
    kind = place.type
    if isinstance(place, typed.BitField):
        return View(place.cell, kind, place.bits)
    strangers = [other for other in _sharers(place) if not kind.low <= other.low <= other.high <= kind.high]
    if not strangers:
        return View(place, kind)
    cell = copy.copy(place)
    cell.type = LONG if all(other.is_integer for other in strangers) else NUM
    return View(cell, kind)


def _sharers(place: Expression) -> set[Type]:
    """The types that share an integer's cell, in the unions through which it is named."""
    found: set[Type] = set()
    start, end = 0, 1
    whole = place if place.type.is_integer else None
    while isinstance(whole, typed.Member | typed.Dereference):
        if isinstance(whole, typed.Member):
            start, end, whole = start + whole.offset, end + whole.offset, whole.base
            if isinstance(whole.type, Struct) and whole.type.is_union:
                found |= scalars_in(whole.type, start, end)
        elif whole := object_behind(whole.pointer):
            start, end = 0, whole.type.size
    return found


def object_behind(pointer: Expression) -> Expression | None:
    """The object that a pointer points into, if its own text shows that."""
    match pointer:
        case typed.AddressOf():
            return pointer.target
        case typed.Cast() | Operation():
            return next(
                (object_behind(each) for each in traversal.operands(pointer) if each.type.kind == "pointer"), None
            )
    return None


def decay(expression: Expression) -> Expression:
    """The value of an expression: an array or a function becomes a pointer, and anything else is read."""
    reject_part(expression)
    kind = expression.type
    if isinstance(kind, Array):
        reject_register(expression)
        reject_shared(expression)
        return typed.AddressOf(expression.span, Pointer(kind.element), expression)
    if kind.kind == "function":
        return address_of(expression, expression.span)
    if not kind.is_complete and (kind.kind != "void" or is_lvalue(expression)):
        raise CompileError.at(expression.span, f"cannot use a value of the incomplete type '{kind}'")
    view = view_of(expression)
    return view.decode(view.cell)


def address_of(target: Expression, span: Span) -> Expression:
    if isinstance(target, typed.Dereference) and isinstance(target.pointer, typed.AddressOf):
        return typed.Cast(span, Pointer(target.type), target.pointer)
    return typed.AddressOf(span, Pointer(target.type), target)


def is_lvalue(expression: Expression) -> bool:
    while isinstance(expression, typed.Member):
        expression = expression.base
    return isinstance(expression, typed.VariableUse | typed.Dereference | typed.CompoundLiteral | typed.SharedAccess)


def variable_behind(expression: Expression) -> typed.Variable | None:
    """The variable that an expression is, or is a member of."""
    while isinstance(expression, typed.Member):
        expression = expression.base
    return expression.variable if isinstance(expression, typed.VariableUse) else None


def reject_shared(expression: Expression) -> None:
    if isinstance(expression, typed.SharedAccess):
        advice = "copy it to a variable and back, or pass the 'Device' and declare it 'shared' in the function"
        raise CompileError.at(expression.span, f"'{expression.path}' is shared, so no pointer can point to it", advice)


def reject_register(expression: Expression) -> None:
    variable = variable_behind(expression)
    if variable is not None and variable.is_register:
        raise CompileError.at(expression.span, f"cannot take the address of the 'register' variable '{variable.name}'")
