"""Decides where the members of a struct or a union lie, and which one a name means.

Every scalar takes one cell and needs no alignment, so members follow each other without padding, or in a union all
start at its first cell. Neighbouring bit-fields share a cell from bit 0 upwards, for as long as they fit in what
`ext` and `ins` can reach. The members of an anonymous member count as the outer struct's own.
"""

from itertools import permutations

from ic11.diagnostics import CompileError, Span, quotas, suggest
from ic11.preprocess.punctuators import Selector
from ic11.semantics import typed
from ic11.semantics.context import Context, already_reported
from ic11.semantics.types import INT, NUM, Array, Bits, Field, Integer, Layout, Struct, Type, leaf_at, scalars_in
from ic11.semantics.values.constants import require_integer
from ic11.semantics.values.conversions import warn_of_bytes
from ic11.syntax import nodes
from ic11_emulator.game.limits import STACK_SIZE, WORD_BITS


class Members:
    """Lays out a struct or a union, one member after another."""

    def __init__(self, keyword: str) -> None:
        self.fields: list[Field] = []
        self._keyword = keyword
        self._paths: dict[str, tuple[int, ...]] = {}
        self._mentions: dict[str, list[Span]] = {}
        self._size = 0
        self._used_bits = WORD_BITS  # Of the last cell.

    def layout(self) -> Layout:
        return Layout(self.fields, self._paths, self._size, self._mentions)

    def add(self, name: str | None, kind: Type, span: Span) -> None:
        if not kind.is_complete and not (kind.kind == "array" and self.fields and self._keyword == "struct"):
            raise CompileError.at(span, f"the member '{name}' has the incomplete type '{kind}'")
        if is_flexible(kind):
            raise CompileError.at(span, f"'{kind}' ends in an array without a length, so it cannot be a member")
        self._record(Field(name, kind, self._allocate(kind.size, span)), span)
        self._used_bits = WORD_BITS

    def add_bit_field(self, name: str | None, kind: Type, size: typed.Expression, span: Span) -> None:
        """One without a name only takes up room, and with no bits it closes the cell."""
        if not isinstance(kind, Integer):
            raise CompileError.at(span, f"a bit-field must have an integer type, not '{kind}'")
        width = _checked_width(kind, size, least=0 if name is None else 1)
        if not width:
            self._used_bits = WORD_BITS
            return
        if self._keyword == "union" or self._used_bits + width > WORD_BITS:
            self._allocate(1, span)
            self._used_bits = 0
        bits = Bits(self._used_bits, width, kind.is_signed_as_field)
        self._used_bits += width
        if name is not None:
            offset = 0 if self._keyword == "union" else self._size - 1
            self._record(Field(name, _type_of_field(kind, bits), offset, bits), span)

    def _allocate(self, cells: int, span: Span) -> int:
        if self.fields and not (last := self.fields[-1]).type.is_complete:
            raise CompileError.at(span, f"no member can follow '{last.name}', an array without a length")
        offset = 0 if self._keyword == "union" else self._size
        check_size(offset + cells, span)
        self._size = max(self._size, offset + cells)
        return offset

    def _record(self, field: Field, span: Span) -> None:
        is_anonymous = field.name is None
        inner = field.type.layout if is_anonymous and isinstance(field.type, Struct) else None
        paths = inner.paths if inner else {field.name or "": ()}
        for each, path in paths.items():
            if each in self._paths:
                raise CompileError.at(span, f"the {self._keyword} already has a member '{each}'")
            self._paths[each] = (len(self.fields), *path)
        self._mentions |= inner.mentions if inner else {field.name or "": [span]}
        self.fields.append(field)


def _checked_width(kind: Integer, size: typed.Expression, least: int) -> int:
    width = require_integer(size, "the width of a bit-field")
    most = kind.width if kind.wraps or kind.kind == "bool" else WORD_BITS
    if least <= width <= most:
        return width
    notes = [f"'uint64_t' and 'int64_t' allow {WORD_BITS}, which is all of a cell"] if width > most else []
    allowed = "1 bit" if least == most else f"{least} to {most} bits"
    raise CompileError.at(size.span, f"a bit-field of '{kind}' has {allowed}, not {width}", *notes)


def _type_of_field(declared: Integer, bits: Bits) -> Type:
    """Up to 32 bits it is the width that decides how a field is promoted, whatever type it was declared with."""
    if declared.kind == "bool" or bits.width > INT.width:
        return declared
    return Integer(str(declared.unqualified()), bits.width, not bits.is_signed, wraps=True).qualified(
        declared.qualifiers
    )


def check_overlay(context: Context, union: Struct, span: Span) -> None:
    """Refuse what the inference of kinds could not follow, and warn of what works only with bytes."""
    members = [field.type for field in union.layout.fields if field.bits is None]
    tracked = [member for member in members if member.tracked_cells]
    if len(tracked) > 1:
        context.spend_cells(len(tracked) * union.size, span)
        for cell in range(union.size):
            leaves = [leaf_at(member, cell) for member in tracked if cell < member.size]
            starts = {start for leaf, start in leaves if leaf.tracked_cells}
            if len(starts) > 1 or len({leaf.kind for leaf, _ in leaves if leaf.is_handle}) > 1:
                message = "the members of this union keep devices, groups or pointers in one cell in different ways"
                raise CompileError.at(span, message, "the compiler must follow each of them; use a struct")
    if len(union.layout.fields) == 2:  # More are likely to be the cases of a variant.
        for real, seen in permutations(members, 2):
            if _shows_bytes(real, seen):
                warn_of_bytes(real.unqualified(), seen.unqualified(), span, context.log)


def _shows_bytes(real: Type, seen: Type) -> bool:
    """Whether a PC would show a number as its pieces, as the bits of a float, or with its sign bit as a digit."""
    if real.kind == "num" and seen.is_integer:
        return seen.is_unsigned and seen.width >= INT.width
    if real.kind == "int" and seen.is_integer:
        return seen.is_unsigned and seen.wraps and seen.width == real.width and not real.wraps
    pieces = scalars_in(seen, 0, seen.size) if real.is_arithmetic and seen.size > 1 else ()
    return bool(pieces) and all(piece.is_integer and piece.width < (real.width or INT.width) for piece in pieces)


def select(base: typed.Expression, name: nodes.Name, span: Span) -> typed.Member | typed.BitField:
    """A member of a struct or a union."""
    assert isinstance(base.type, Struct)
    for field in fields_towards(base.type, name):
        base = member = typed.Member(span, field.type.qualified(base.type.qualifiers), base, field.offset)
    if field.bits is None:
        return member
    cell = NUM.qualified(member.type.qualifiers)  # Through a union it may have been given any number.
    return typed.BitField(span, member.type, typed.Member(span, cell, member.base, member.offset), field.bits)


def offset_of(context: Context, whole: Type, path: list[nodes.Designator]) -> int:
    """`offsetof`, in cells."""
    offset = 0
    for selector, key in path:
        if selector is Selector.ELEMENT and isinstance(whole, Array):
            whole = whole.element
            offset += require_integer(context.value(key), "an index in 'offsetof'") * whole.size
        elif selector is Selector.MEMBER and isinstance(whole, Struct) and isinstance(key, nodes.Name):
            fields = fields_towards(whole, key)
            if fields[-1].bits is not None:
                raise CompileError.at(key.span, f"'{key.text}' is a bit-field, so it has no offset in cells")
            whole, offset = fields[-1].type, offset + sum(field.offset for field in fields)
        else:
            raise lacks_parts(whole, selector, key.span)
        check_size(abs(offset), key.span)
    return offset


def fields_towards(struct: Struct, name: nodes.Name) -> list[Field]:
    fields: list[Field] = []
    for position in member_path(struct, name):
        whole = fields[-1].type if fields else struct
        assert isinstance(whole, Struct)
        fields.append(whole.layout.fields[position])
    return fields


def lacks_parts(whole: Type, selector: Selector, span: Span) -> CompileError:
    return CompileError.at(span, f"'{whole}' has no {'elements' if selector is Selector.ELEMENT else 'members'}")


def is_flexible(kind: Type) -> bool:
    return isinstance(kind, Struct) and any(not field.type.is_complete for field in kind.layout.fields[-1:])


def member_path(struct: Struct, name: nodes.Name) -> tuple[int, ...]:
    """The positions of the anonymous structs that lead to a member, and then its own."""
    if name.text in struct.layout.paths:
        struct.layout.mentions[name.text].append(name.span)
        return struct.layout.paths[name.text]
    if struct.tag.is_faulty:
        raise already_reported()
    if not struct.is_complete:
        raise CompileError.at(
            name.span, f"'{struct.unqualified()}' is declared but not yet defined, so it has no members"
        )
    suggestion = suggest(name.text, struct.layout.paths)
    raise CompileError.at(name.span, f"'{struct.unqualified()}' has no member '{name.text}'{suggestion}")


def within_limits(kind: Type, span: Span) -> Type:
    if kind.weight > quotas.TYPE_PARTS:
        raise CompileError.at(span, f"this type is built from more than the limit of {quotas.TYPE_PARTS:,} others")
    check_size(kind.size, span)
    return kind


def check_size(cells: int, span: Span) -> None:
    if cells > quotas.OBJECT_CELLS:
        message = f"this takes {cells:,} cells, more than the limit of {quotas.OBJECT_CELLS:,}"
        raise CompileError.at(span, message, f"the chip's stack has {STACK_SIZE} cells")
