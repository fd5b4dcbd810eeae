"""Chooses types, and declares variables of them."""

from ..listing import BITS_IN_A_CELL
from . import model
from .draft import Draft
from .expressions import find_part, initializer, may_be_zero, value_of
from .integers import LARGEST_INTEGER, LONG, UNSIGNED_LONG, of_width
from .model import Array, BitField, Handle, Members, Number, Pointer, Signature, Struct, Type, Union, cells_of, declare
from .values import Risky

_MOST_CELLS = 18
_MEMBERS = ("first", "second", "third", "fourth", "fifth")
_SIGNED = {"int8_t": 8, "short": 16, "int": 32, "signed int": 32, "int32_t": 32, "long long": 64}
_UNSIGNED = {"uint8_t": 8, "uint16_t": 16, "unsigned": 32, "unsigned int": 32, "uint32_t": 32, "uint64_t": 64}
_WORDS = (Number.of(UNSIGNED_LONG), Number("long long", True, 0, LARGEST_INTEGER, LONG))
"""They are never negative, since a cell of bit-fields has no sign."""


def scalar_type(draft: Draft) -> Type:
    return draft.pick(*(model.HANDLES if draft.chance(0.18) else draft.numbers))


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


def define_type(draft: Draft) -> None:
    packed = {_struct_with_bit_fields: 3, _overlaid_word: 4} if draft.has_pc_types else {}
    draft.one_of({_plain_struct: 6, _overlaid_array: 0.7, **packed})


def _define(draft: Draft, keyword: str, body: str) -> str:
    """The type's spelling."""
    name, is_tagged = draft.name("Record"), draft.chance(0.5)
    draft.write(f"{keyword} {name} {{ {body} }};" if is_tagged else f"typedef {keyword} {{ {body} }} {name};")
    return f"{keyword} {name}" if is_tagged else name


def _member_type(draft: Draft) -> Type:
    type_ = value_type(draft)
    type_ = Array(type_, 2) if draft.chance(0.12) else type_
    return type_ if cells_of(type_) <= 3 else model.SMALL


def _declare_all(members: Members) -> str:
    return " ".join(f"{declare(type_, name)};" for name, type_ in members)


def _plain_struct(draft: Draft) -> None:
    members = tuple((name, _member_type(draft)) for name in _MEMBERS[: draft.pick(1, 2, 2, 3, 3, 4)])
    draft.structs.append(Struct(_define(draft, "struct", _declare_all(members)), members))


def _bit_field(draft: Draft, least: int = 1, most: int = BITS_IN_A_CELL) -> BitField:
    width = draft.pick(1, 1, 2, 3, 4, 7, 8, 8, 12, 16, 21, 31, 32, 32, 33, draft.between(34, BITS_IN_A_CELL), 53)
    width = min(max(width, least), most)
    if width == 1 and draft.chance(0.3):
        return BitField("bool", True, 0, 1, of_width("bool", 1, False)._replace(wraps=False))
    is_signed = draft.chance(0.4)
    spellings = (name for name, size in (_SIGNED if is_signed else _UNSIGNED).items() if size >= width)
    return BitField.of(of_width(draft.pick(*spellings), width, is_signed))


def _struct_with_bit_fields(draft: Draft) -> None:
    names = _MEMBERS[: draft.between(2, 5)]
    members = tuple((name, _bit_field(draft) if draft.chance(0.8) else _member_type(draft)) for name in names)
    gaps = ("", "", "", "", "", f"unsigned : {draft.between(1, 20)}; ", "int : 0; ")
    body = " ".join(draft.pick(*gaps) + _declare_all((member,)) for member in members)
    draft.structs.append(Struct(_define(draft, "struct", body), members))


def _define_union(draft: Draft, inner: Members, body: str, other: tuple[str, Type]) -> None:
    """Of a struct, which may be anonymous, and one more member."""
    name = draft.pick("", "fields")
    view = tuple((f"{name}.{member}".lstrip("."), type_) for member, type_ in inner)
    parts = draft.random.sample([f"struct {{ {body} }} {name}".rstrip() + ";", _declare_all((other,))], 2)
    draft.structs.append(Union(_define(draft, "union", " ".join(parts)), (*view, other), (view, (other,))))


def _overlaid_array(draft: Draft) -> None:
    element = draft.pick(*draft.numbers)
    inner = tuple((name, element) for name in _MEMBERS[: draft.between(2, 3)])
    _define_union(draft, inner, _declare_all(inner), ("cells", Array(element, len(inner))))


def _overlaid_word(draft: Draft) -> None:
    """Bit-fields over one or two whole numbers, as in a stack instruction."""
    size, cells = draft.pick((8, 1), (32, 1), *[(BITS_IN_A_CELL, 1)] * 3, *[(BITS_IN_A_CELL, 2)] * 2)
    inner, body, room, cell = [], [], size, 1
    names = _MEMBERS[: draft.between(2, 5)]
    for name in names:
        if room > 4 and draft.chance(0.1):
            body.append("unsigned : 3;")
            room -= 3
        if not room and cell == cells:
            break
        must_overflow = cell < cells and name == names[-1]
        field = _bit_field(draft, room + 1 if must_overflow else 1, room if cell == cells else size)
        room, cell = (room, cell) if field.integer.bits <= room else (size, cell + 1)
        room -= field.integer.bits
        inner.append((name, field))
        body.append(_declare_all(inner[-1:]))
    word = Number.of(of_width(f"uint{size}_t", size, False)) if size <= 32 else draft.pick(*_WORDS)
    _define_union(draft, tuple(inner), " ".join(body), ("words", Array(word, cell)) if cell > 1 else ("word", word))


def define_static(draft: Draft, type_: Type, is_const: bool) -> None:
    """A global, or a static local."""
    name = draft.name("table" if is_const and isinstance(type_, Array) else "kept")
    is_zero = not is_const and may_be_zero(type_) and draft.chance(0.4)
    start = "" if is_zero else f" = {initializer(draft, type_, is_constant=True)}"
    storage = "static " * (draft.depth > 0 or draft.chance(0.3))
    draft.write(f"{storage}{declare(type_, name, is_const)}{start};")
    draft.add(name, type_, is_writable=not is_const).is_static = True


def define_local(draft: Draft, type_: Type) -> str:
    name = draft.name({Array: "row", Struct: "record", Pointer: "pointer", Handle: "unit"}.get(type(type_), "value"))
    if isinstance(type_, Array) or (isinstance(type_, Struct) and draft.chance(0.6)):
        start = initializer(draft, type_, is_constant=draft.chance(0.5))
    else:
        start = value_of(draft, type_, draft.pick(0, 1, 1, 2), draft.depth).text
    innermost = type_.element if isinstance(type_, Array) else type_
    is_const = isinstance(innermost, Number | Struct | Handle) and draft.chance(0.15)
    draft.write(f"{declare(type_, name, is_const)} = {start};")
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
