"""Chooses types, and declares variables of them."""

from . import model
from .draft import Draft
from .expressions import find_part, initializer, may_be_zero, value_of
from .model import Array, Handle, Number, Pointer, Signature, Struct, Type, cells_of, declare
from .values import Risky

_MOST_CELLS = 18


def scalar_type(draft: Draft) -> Type:
    return draft.pick(*(model.HANDLES if draft.chance(0.12) else draft.numbers))


def value_type(draft: Draft) -> Type:
    """What a function can take and give."""
    return draft.pick(*draft.structs) if draft.structs and draft.chance(0.2) else scalar_type(draft)


def array_type(draft: Draft) -> Array:
    element = draft.pick(*draft.structs) if draft.structs and draft.chance(0.5) else scalar_type(draft)
    array = Array(element, draft.between(2, max(2, min(8, _MOST_CELLS // cells_of(element)))))
    while cells_of(array) * 2 <= _MOST_CELLS and draft.chance(0.25):
        array = Array(array, draft.between(2, min(3, _MOST_CELLS // cells_of(array))))
    return array


def pointer_type(draft: Draft) -> Pointer:
    """One that has something in scope to point at."""
    part = find_part(draft, lambda type_: not isinstance(type_, Number) or type_ in draft.numbers)
    target, extent = part.type, 1
    if isinstance(target, Array) and draft.chance(0.9):
        target, extent = target.element, draft.pick(target.length, draft.between(1, target.length))
    may_be_const = isinstance(target, Number | Struct)
    return Pointer(target, extent, may_be_const and (draft.chance(0.15) or not part.variable.is_writable))


def define_struct(draft: Draft) -> None:
    members: list[tuple[str, Type]] = []
    for name in ("first", "second", "third", "fourth")[: draft.pick(1, 2, 2, 3, 3, 4)]:
        type_ = value_type(draft)
        type_ = Array(type_, 2) if draft.chance(0.12) else type_
        members.append((name, type_ if cells_of(type_) <= 3 else model.SMALL))
    body, name = " ".join(f"{declare(type_, member)};" for member, type_ in members), draft.name("Record")
    is_tagged = draft.chance(0.5)
    draft.write(f"struct {name} {{ {body} }};" if is_tagged else f"typedef struct {{ {body} }} {name};")
    draft.structs.append(Struct(f"struct {name}" if is_tagged else name, tuple(members)))


def define_static(draft: Draft, type_: Type, is_const: bool) -> None:
    """A global, or a static local."""
    name = draft.name("table" if is_const and isinstance(type_, Array) else "kept")
    is_zero = not is_const and may_be_zero(type_) and draft.chance(0.4)
    start = "" if is_zero else f" = {initializer(draft, type_, is_constant=True)}"
    storage = "static " * (draft.depth > 0 or draft.chance(0.3))
    draft.write(f"{storage}{'const ' * is_const}{declare(type_, name)}{start};")
    draft.add(name, type_, is_writable=not is_const).is_static = True


def define_local(draft: Draft, type_: Type) -> str:
    name = draft.name({Array: "row", Struct: "record", Pointer: "pointer", Handle: "unit"}.get(type(type_), "value"))
    if isinstance(type_, Array) or (isinstance(type_, Struct) and draft.chance(0.6)):
        start = initializer(draft, type_, is_constant=draft.chance(0.5))
    else:
        start = value_of(draft, type_, draft.pick(0, 1, 1, 2), draft.depth).text
    innermost = type_.element if isinstance(type_, Array) else type_
    is_const = isinstance(innermost, Number | Struct | Handle) and draft.chance(0.15)
    draft.write(f"{'const ' * is_const}{declare(type_, name)} = {start};")
    draft.add(name, type_, is_writable=not is_const)
    return name


def _local_value(draft: Draft) -> None:
    define_local(draft, value_type(draft))


def _local_array(draft: Draft) -> None:
    define_local(draft, array_type(draft))


def _local_pointer(draft: Draft) -> None:
    pointer = pointer_type(draft)
    define_local(draft, Array(pointer, 2) if draft.chance(0.1) else pointer)


def _local_function_pointer(draft: Draft) -> None:
    signature: Signature = draft.pick(*(each.signature for each in draft.functions if each.signature.spelling))
    define_local(draft, Array(signature, draft.between(2, 3)) if draft.chance(0.3) else signature)


def _literal_array(draft: Draft) -> None:
    array = Array(draft.pick(*draft.numbers), draft.between(2, 4))
    name, pointer = draft.name("pointer"), Pointer(array.element, array.length)
    draft.write(f"{declare(pointer, name)} = ({array.element.spelling}[]){initializer(draft, array, False, True)};")
    draft.add(name, pointer)


def _static_local(draft: Draft) -> None:
    is_table = draft.chance(0.4)
    if draft.signature.is_pure and not is_table:
        raise Risky
    define_static(draft, array_type(draft) if is_table else value_type(draft), is_const=is_table)


_LOCALS = {
    _local_value: 10,
    _local_array: 2,
    _local_pointer: 2,
    _local_function_pointer: 3,
    _literal_array: 0.3,
    _static_local: 1,
}


def declaration(draft: Draft) -> None:
    draft.one_of(_LOCALS)
