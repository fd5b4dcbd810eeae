"""Decides what the types of the language are, and when two are the same.

A type is never changed once it is made: a qualified one is a copy. A struct's members belong to its `Tag`, so that
a pointer that was declared before the closing brace sees them too. Sizes are in cells, each of which holds one of
the chip's numbers.
"""

from __future__ import annotations

import copy
import math
from bisect import bisect_right
from typing import NamedTuple, Self, TypeVar, cast

from ic11.diagnostics import Span
from ic11.preprocess.standard import STDINT_WIDTHS
from ic11_emulator.game.limits import INTEGER_LIMIT
from ic11_emulator.game.tables import ENUMS

_Type = TypeVar("_Type", bound="Type")
Qualifiers = frozenset[str]
CONST: Qualifiers = frozenset({"const"})


class Type:
    """`kind` is a basic type's name, or "pointer", "array", "function" or "struct". A union is a struct."""

    qualifiers: Qualifiers = frozenset()
    weight = 1
    """How many types it is built from, which bounds the work of comparing or printing it."""
    alias: str | None = None
    """How the program wrote it, for messages."""
    _qualifiers_of_alias: Qualifiers = frozenset()

    # Only an `Integer` has other values for these.
    width = 0
    is_unsigned = wraps = is_pattern = False
    low, high = -math.inf, math.inf

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.is_integer = kind in ("int", "bool")
        self.is_arithmetic = self.is_integer or kind == "num"
        self.is_scalar = self.is_arithmetic or kind == "pointer"
        self.is_handle = kind in ("Device", "Group")

    def __str__(self) -> str:
        return self.spell("").strip()

    def spell(self, declarator: str) -> str:
        """A declaration of something with this type."""
        if self.alias is None:
            return self._spell_out(declarator)
        return " ".join([*sorted(self.qualifiers - self._qualifiers_of_alias), self.alias, declarator])

    def _spell_out(self, declarator: str) -> str:
        return " ".join([*sorted(self.qualifiers), self._name(), declarator])

    def written_as(self, alias: str) -> Self:
        other = copy.copy(self)
        other.alias, other._qualifiers_of_alias = alias, self.qualifiers
        return other

    def _name(self) -> str:
        return self.kind

    def qualified(self, qualifiers: Qualifiers) -> Type:
        return self if qualifiers <= self.qualifiers else self._requalified(self.qualifiers | qualifiers)

    def unqualified(self) -> Type:
        return self._requalified(frozenset()) if self.qualifiers else self

    def _requalified(self, qualifiers: Qualifiers) -> Self:
        other = copy.copy(self)
        other.qualifiers = qualifiers
        if not self._qualifiers_of_alias <= qualifiers:
            other.alias = None
        return other

    @property
    def can_carry_name(self) -> bool:
        return isinstance(self, Pointer) and self.target.width == CHAR.width and not self.target.wraps

    @property
    def is_complete(self) -> bool:
        return self.is_scalar or self.is_handle

    @property
    def size(self) -> int:
        """In cells."""
        return 2 if self.kind == "Group" else int(self.is_complete)

    @property
    def has_const_part(self) -> bool:
        return "const" in self.qualifiers

    @property
    def holds_handle(self) -> bool:
        return self.is_handle

    @property
    def tracked_cells(self) -> tuple[int, ...]:
        """Where its handles and pointers start. An array's first element stands for all of them."""
        return (0,) if self.is_handle or self.kind == "pointer" else ()


class Integer(Type):
    """`width` is its number of bits on a PC. One that `wraps` has just as many here; any other holds the chip's."""

    def __init__(self, name: str, width: int, is_unsigned: bool = False, wraps: bool = False) -> None:
        super().__init__("int" if name != "bool" else name)
        self.name, self.width, self.is_unsigned, self.wraps = name, width, is_unsigned, wraps
        self.is_signed_as_field = not is_unsigned
        if wraps or name == "bool":
            self.low = 0.0 if is_unsigned else -(2.0 ** (width - 1))
            self.high = self.low + 2.0**width - 1
        else:
            self.low, self.high = 1.0 - INTEGER_LIMIT, INTEGER_LIMIT - 1.0

    def _name(self) -> str:
        return self.name


def sized(name: str, width: int, is_unsigned: bool) -> Integer:
    """A type that promises its width. The chip can keep that promise up to 32 bits."""
    return Integer(name, width, is_unsigned, wraps=width <= 32)


def _game_enum(name: str) -> Integer:
    kind = Integer(name, INT.width)
    kind.is_signed_as_field = min(ENUMS[name].values()) < 0
    return kind


VOID, NUM, DEVICE, GROUP = map(Type, ("void", "num", "Device", "Group"))
BOOL = Integer("bool", 1, is_unsigned=True)
CHAR, SHORT, INT, LONG = Integer("char", 8), Integer("short", 16), Integer("int", 32), Integer("long", 64)
UNSIGNED, UNSIGNED_LONG = sized("unsigned", 32, is_unsigned=True), sized("unsigned long", 64, is_unsigned=True)
PATTERN = Integer("int", 32)
"""Of a literal such as 0xFFFFFFFF, which C makes `unsigned`. It is an `int` until it meets a type that wraps."""
PATTERN.is_pattern = True
SIZE = UNSIGNED.written_as("size_t")
PACKED = Integer("bit-fields", 64)
"""Of a cell that holds some."""
PART = Type("part of a device")
"""Of `d.slot`, `g.On` and the like, which are steps towards a value but not values."""
GAME_ENUMS = {name: _game_enum(name) for name in ENUMS}
TYPES = {
    **GAME_ENUMS,
    **{str(kind): kind for kind in (NUM, BOOL, DEVICE, GROUP, SIZE)},
    **{name: INT.written_as(name) for name in ("ptrdiff_t", "ssize_t", "wchar_t")},
    **{f"{name}_t": sized(f"{name}_t", width, is_unsigned=False) for name, width in STDINT_WIDTHS.items()},
    **{f"u{name}_t": sized(f"u{name}_t", width, is_unsigned=True) for name, width in STDINT_WIDTHS.items()},
}
"""The typedef names that need no declaration."""


class Tag:
    """The identity of a struct, a union or an enum. `unit` is the number of the file that declared it."""

    def __init__(self, keyword: str, name: str | None, span: Span, unit: int) -> None:
        self.keyword, self.name, self.span, self.unit = keyword, name, span, unit
        self.is_defined = False  # True from the opening brace on.
        self.layout: Layout | None = None  # Set at a struct's closing brace.
        self.enumerators: dict[str, int] = {}
        self.has_negative = self.has_large = False  # Among an enum's constants. A large one is beyond a PC's `int`.
        self.is_faulty = False  # A member was refused, so others may seem to be missing.

    def __str__(self) -> str:
        return f"{self.keyword} {self.name or '(unnamed)'}"


class Enum(Integer):
    def __init__(self, tag: Tag) -> None:
        super().__init__(str(tag), LONG.width if tag.has_large else INT.width)
        self.tag = tag
        self.is_signed_as_field = tag.has_negative  # As with gcc, so that the fewest bits hold every constant.


class Pointer(Type):
    def __init__(self, target: Type) -> None:
        super().__init__("pointer")
        self.target = target
        self.weight = target.weight + 1

    def _spell_out(self, declarator: str) -> str:
        inner = "*" + " ".join([*sorted(self.qualifiers), declarator]).strip()
        needs_parentheses = self.target.kind in ("array", "function") and self.target.alias is None
        return self.target.spell(f"({inner})" if needs_parentheses else inner)


class Array(Type):
    """The qualifiers of an array are those of its elements."""

    def __init__(self, element: Type, length: int | None) -> None:
        super().__init__("array")
        self.element, self.length = element, length
        self.qualifiers = element.qualifiers
        self.weight = element.weight + 1
        self._size = element.size * (length or 0)

    def _spell_out(self, declarator: str) -> str:
        return self.element.spell(f"{declarator}[{self.length or ''}]")

    def qualified(self, qualifiers: Qualifiers) -> Type:
        return self if qualifiers <= self.qualifiers else Array(self.element.qualified(qualifiers), self.length)

    def unqualified(self) -> Type:
        return Array(self.element.unqualified(), self.length) if self.qualifiers else self

    @property
    def is_complete(self) -> bool:
        return self.length is not None

    @property
    def size(self) -> int:
        return self._size

    @property
    def has_const_part(self) -> bool:
        return self.element.has_const_part

    @property
    def holds_handle(self) -> bool:
        return self.element.holds_handle

    @property
    def tracked_cells(self) -> tuple[int, ...]:
        return self.element.tracked_cells


class Signature(Type):
    """The type of a function. `parameters` is None after `()`, which says nothing about them."""

    def __init__(self, result: Type, parameters: tuple[Type, ...] | None) -> None:
        super().__init__("function")
        self.result, self.parameters = result, parameters
        self.weight = 1 + result.weight + sum(parameter.weight for parameter in parameters or ())

    def _spell_out(self, declarator: str) -> str:
        listed = "" if self.parameters is None else ", ".join([str(each) for each in self.parameters]) or "void"
        return self.result.spell(f"{declarator}({listed})")


class Bits(NamedTuple):
    """Where a bit-field lies in its cell."""

    start: int
    width: int
    is_signed: bool


class Field(NamedTuple):
    name: str | None
    """None for an anonymous struct or union, whose members count as those of the struct round it."""
    type: Type
    offset: int
    bits: Bits | None = None


class Layout:
    """A struct's members, and what follows from them. `paths` leads to each name through anonymous members."""

    def __init__(
        self, fields: list[Field], paths: dict[str, tuple[int, ...]], size: int, mentions: dict[str, list[Span]]
    ) -> None:
        self.fields, self.paths, self.size = fields, paths, size
        self.mentions = mentions  # For editors: where each member is declared, and then where it is used.
        self.weight = 1 + max((field.type.weight for field in fields), default=0)
        self.has_const_part = any(field.type.has_const_part for field in fields)
        self.holds_handle = any(field.type.holds_handle for field in fields)
        tracked = (field.offset + cell for field in fields for cell in field.type.tracked_cells)
        self.tracked_cells = tuple(dict.fromkeys(tracked))
        self._scalars: dict[tuple[int, int], frozenset[Type]] = {}

    def scalars_in(self, start: int, end: int) -> frozenset[Type]:
        """Answers are kept, since unions of unions can have exponentially many paths to one cell."""
        if (start, end) not in self._scalars:
            found = [
                scalars_in(PACKED if field.bits else field.type, start - field.offset, end - field.offset)
                for field in self.fields
            ]
            self._scalars[start, end] = frozenset().union(*found)
        return self._scalars[start, end]


_NO_LAYOUT = Layout([], {}, 0, {})


class Struct(Type):
    def __init__(self, tag: Tag) -> None:
        super().__init__("struct")
        self.tag = tag
        self.is_union = tag.keyword == "union"
        self.weight = self.layout.weight

    def _name(self) -> str:
        return str(self.tag)

    @property
    def layout(self) -> Layout:
        return self.tag.layout or _NO_LAYOUT

    @property
    def is_complete(self) -> bool:
        return self.tag.layout is not None

    @property
    def size(self) -> int:
        return self.layout.size

    @property
    def has_const_part(self) -> bool:
        return "const" in self.qualifiers or self.layout.has_const_part

    @property
    def holds_handle(self) -> bool:
        return self.layout.holds_handle

    @property
    def tracked_cells(self) -> tuple[int, ...]:
        return self.layout.tracked_cells


def innermost(kind: Type) -> Type:
    """What an array of any number of dimensions holds."""
    while isinstance(kind, Array):
        kind = kind.element
    return kind


def scalars_in(whole: Type, start: int, end: int) -> frozenset[Type]:
    """The types of all that may lie in some cells of an object."""
    start, end = max(start, 0), min(end, whole.size)
    if start >= end:
        return frozenset()
    if isinstance(whole, Array):
        stride = whole.element.size
        start, end = (start % stride, start % stride + 1) if end == start + 1 else (0, stride)
        return scalars_in(whole.element, start, end)
    return whole.layout.scalars_in(start, end) if isinstance(whole, Struct) else frozenset({whole})


def leaf_at(whole: Type, offset: int) -> tuple[Type, int]:
    """The scalar or handle that covers a cell, and the cell that stands for it in `tracked_cells`."""
    start = 0
    while True:
        if isinstance(whole, Array) and whole.element.size:
            whole = whole.element
            offset %= whole.size
        elif isinstance(whole, Struct) and whole.layout.fields:
            field = _field_at(whole, offset)
            whole, offset, start = field.type, offset - field.offset, start + field.offset
        else:
            return whole, start


def _field_at(struct: Struct, offset: int) -> Field:
    """Of a union's members, it is one that has a handle there, or else a pointer."""
    fields = struct.layout.fields
    if not struct.is_union:
        return fields[max(bisect_right(fields, offset, key=lambda each: each.offset) - 1, 0)]

    def interest(field: Field) -> tuple[bool, bool]:
        leaves = scalars_in(field.type, offset, offset + 1)
        return any(leaf.is_handle for leaf in leaves), any(leaf.tracked_cells for leaf in leaves)

    return max(fields, key=interest)


def compatible(a: Type, b: Type, assumed: set[tuple[Tag, Tag]] | None = None) -> bool:
    """Whether two declarations of one thing may have these types (C17 6.2.7)."""
    if a is b:
        return True
    if a.kind != b.kind or a.qualifiers != b.qualifiers:
        return False
    assumed = set() if assumed is None else assumed
    if isinstance(a, Pointer) and isinstance(b, Pointer):
        return compatible(a.target, b.target, assumed)
    if isinstance(a, Array) and isinstance(b, Array):
        same_length = a.length is None or b.length is None or a.length == b.length
        return same_length and compatible(a.element, b.element, assumed)
    if isinstance(a, Signature) and isinstance(b, Signature):
        return compatible(a.result, b.result, assumed) and _same_parameters(a.parameters, b.parameters, assumed)
    if isinstance(a, Struct | Enum) and isinstance(b, Struct | Enum):
        return a.tag is b.tag or _same_across_files(a.tag, b.tag, assumed)
    return a.is_unsigned == b.is_unsigned and (a.width == b.width or not (a.wraps or b.wraps))


def _same_parameters(a: tuple[Type, ...] | None, b: tuple[Type, ...] | None, assumed: set[tuple[Tag, Tag]]) -> bool:
    if a is None or b is None:  # Without a prototype, a narrow argument would be passed as an `int`.
        return not any(each.kind == "bool" or (each.wraps and each.width < INT.width) for each in a or b or ())
    return len(a) == len(b) and False not in [compatible(x, y, assumed) for x, y in zip(a, b, strict=True)]


def _same_across_files(a: Tag, b: Tag, assumed: set[tuple[Tag, Tag]]) -> bool:
    if a.unit == b.unit or str(a) != str(b):
        return False
    if a.layout is None or b.layout is None or (a, b) in assumed:
        return True
    assumed.add((a, b))
    first, second = a.layout.fields, b.layout.fields
    return (len(first), a.layout.size) == (len(second), b.layout.size) and False not in [
        x._replace(type=y.type) == y and compatible(x.type, y.type, assumed) for x, y in zip(first, second, strict=True)
    ]


def composite(a: _Type, b: _Type) -> _Type:
    """All that two compatible types say together. Where they say the same, the result is spelt like `b`."""
    merged: Type = b
    if isinstance(a, Pointer) and isinstance(b, Pointer):
        merged = Pointer(composite(a.target, b.target)).qualified(b.qualifiers)
    elif isinstance(a, Array) and isinstance(b, Array):
        merged = Array(composite(a.element, b.element), b.length or a.length)
    elif isinstance(a, Signature) and isinstance(b, Signature):
        parameters = a.parameters if b.parameters is None else b.parameters
        if a.parameters is not None and b.parameters is not None:
            parameters = tuple([composite(x, y) for x, y in zip(a.parameters, b.parameters, strict=True)])
        merged = Signature(composite(a.result, b.result), parameters)
    return cast(_Type, merged)
