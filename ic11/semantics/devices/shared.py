"""Decides what a variable is that lives in a device's memory or on a network's channels: `shared(d0) Status status;`.

It has no storage. Its name is an access to cell 0 of the device, and a member or an element is an access further on, so
every later stage treats it as it does `d0.memory[i]`. Whether the device has room is left to `memories`, which knows
the kinds.
"""

import copy
from typing import TypeGuard

from ic11.diagnostics import CompileError, Span, quotas
from ic11.ir.operations import Op
from ic11.semantics import traversal, typed
from ic11.semantics.context import Binding, Context, Meaning
from ic11.semantics.members import fields_towards, is_flexible
from ic11.semantics.typed import Construction, Constructor, Expression, Operation, SharedAccess
from ic11.semantics.types import DEVICE, INT, LONG, NUM, Array, Struct, Type
from ic11.semantics.values.constants import number_of
from ic11.semantics.values.conversions import as_integer, change_type, convert, integer
from ic11.syntax import nodes
from ic11_emulator.game.tables import ENUMS


def declare(context: Context, where: nodes.Expression, name: nodes.Name, kind: Type, has_value: bool) -> None:
    if has_value:
        note = "it keeps what any chip last wrote; assign it in 'main' of the chip that should start it"
        raise CompileError.at(name.span, f"'{name.text}' is shared, so it cannot have an initialiser", note)
    if not kind.is_complete or is_flexible(kind):
        raise CompileError.at(name.span, f"'{name.text}' is shared, so '{kind}' must have a fixed size")
    if kind.tracked_cells:
        message = f"'{name.text}' holds a pointer, a device or a group, which would mean nothing to another chip"
        raise CompileError.at(name.span, message, "share an index, a 'ReferenceId' or a 'hash(...)' as an 'int'")
    variable = typed.SharedVariable(name.text, kind, name.span, *_device(context, where))
    context.scope.bind(name.text, Binding(Meaning.SYMBOL, name.span, kind, variable))
    context.program.shared.append(variable)


def _device(context: Context, where: nodes.Expression) -> tuple[Expression, typed.Access | None]:
    """The device, and the read that finds it if a group was given. No instruction reaches a group's memory."""
    value, span = context.value(where), where.span
    _check_length(value)
    if value.type.kind != "Group":
        return convert(value, DEVICE, "for 'shared'", context.log), None
    selectors = (ENUMS["LogicType"]["ReferenceId"], ENUMS["LogicBatchMethod"]["Minimum"])
    lookup = typed.Access(span, NUM, Op.LB, [value, *(integer(span, each) for each in selectors)], is_whole=True)
    return Construction(span, DEVICE, Constructor.ID, [change_type(lookup, LONG)]), lookup


def _check_length(device: Expression) -> None:
    """Each use repeats it, and it may itself use shared variables, so a chain of them could double at every link."""
    parts = [device]
    for part in parts:
        parts += traversal.operands(part)
        if len(parts) > quotas.SHARED_DEVICE_PARTS:
            message = f"this device takes more than the limit of {quotas.SHARED_DEVICE_PARTS} operations to find"
            raise CompileError.at(device.span, message, "find it in a function, or keep it in a variable")


def use(variable: typed.SharedVariable, span: Span) -> SharedAccess:
    operands = [variable.device, integer(span, 0)]
    return SharedAccess(span, variable.type, Op.GET, operands, variable=variable, path=variable.name)


def member(base: SharedAccess, name: nodes.Name, span: Span) -> Expression:
    assert isinstance(base.type, Struct)
    fields, qualifiers = fields_towards(base.type, name), base.type.qualifiers
    qualifiers = qualifiers.union(*(field.type.qualifiers for field in fields))
    kind, bits = fields[-1].type.qualified(qualifiers), fields[-1].bits
    offset = integer(span, sum(field.offset for field in fields))
    part = _part(base, offset, NUM.qualified(qualifiers) if bits else kind, f".{name.text}", span)
    part.bits = bits
    return typed.BitField(span, kind, part, bits) if bits else part


def is_array(expression: Expression) -> TypeGuard[SharedAccess]:
    return isinstance(expression, SharedAccess) and isinstance(expression.type, Array)


def element(base: SharedAccess, index: Expression, span: Span) -> SharedAccess:
    assert isinstance(base.type, Array)
    kind, index = base.type.element, as_integer(index, "an index")
    if (position := number_of(index)) is not None:
        return _part(base, integer(span, position * kind.size), kind, f"[{position:.0f}]", span)
    distance = index if kind.size == 1 else Operation(span, INT, Op.MUL, [index, integer(span, kind.size)])
    part = _part(base, distance, kind, "[]", span)
    part.arrays += (base.type,)
    return part


def _part(whole: SharedAccess, distance: Expression, kind: Type, step: str, span: Span) -> SharedAccess:
    part, (device, cell) = copy.copy(whole), whole.operands
    part.span, part.type, part.path, part.operands = span, kind, whole.path + step, [device, _sum(cell, distance)]
    part.start += int(distance.value) if isinstance(distance, typed.Constant) else 0
    return part


def _sum(cell: Expression, distance: Expression) -> Expression:
    """Constant cells are added here, since `-O0` would not."""
    match cell, distance:
        case typed.Constant(), typed.Constant():
            return integer(distance.span, cell.value + distance.value)
        case typed.Constant(), _:
            return _sum(distance, cell)
        case _, typed.Constant(value=0):
            return cell
    return Operation(distance.span, INT, Op.ADD, [cell, distance])
