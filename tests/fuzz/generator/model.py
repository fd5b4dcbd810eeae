"""The types of a generated program, and its variables and functions."""

from collections.abc import Iterator
from math import inf
from typing import Literal

import attrs

from ..listing import NAME_TYPE
from .integers import INT, LARGEST_INTEGER, LONG, Integer
from .values import Value, signed_type


@attrs.frozen
class Number:
    """A scalar type, with the range that everything stored in it keeps to."""

    spelling: str
    is_integer: bool
    low: float = -inf
    high: float = inf
    integer: Integer = INT
    """What an integer is on a PC. If that wraps, the range is its own, and any integer may be stored."""

    @classmethod
    def of(cls, integer: Integer) -> "Number":
        return cls(integer.spelling, True, integer.low, integer.high, integer)

    @classmethod
    def holding(cls, value: Value) -> "Number":
        """For a variable that only ever has this value."""
        integer = signed_type(value.low, value.high)
        return cls(integer.spelling if value.is_integer else "num", value.is_integer, value.low, value.high, integer)

    def value(self, text: str) -> Value:
        return Value(text, self.is_integer, self.low, self.high, type=self.integer.promoted)


@attrs.frozen
class BitField(Number):
    """Its spelling is the type that it is declared with."""


FLAG = Number("bool", True, 0, 1)
DIGIT = Number("int", True, 0, 7)
SMALL = Number("int", True, -1000, 1000)
WORD = Number(LONG.spelling, True, -(2**32), 2**32, LONG)
WIDE = Number("long long", True, -LARGEST_INTEGER, LARGEST_INTEGER, LONG)
TALLY = Number("long", True, -(2**42), 2**42, LONG)
"""It is only set to a `TERM` or changed by one, and no run is long enough to take it out of its range."""
TERM = Number("int", True, -(2**20), 2**20)
REAL = Number("num", False)
LEVEL = Number("double", False, -1e6, 1e6)
COLOR = Number("Color", True, 0, 11)
NUMBERS = (COLOR, FLAG, FLAG, DIGIT, DIGIT, SMALL, SMALL, WORD, WIDE, TALLY, REAL, REAL, REAL, LEVEL)


@attrs.frozen
class Handle:
    """What is only passed on until a builtin takes it, such as a `Device` or a `Group` of one kind."""

    spelling: str
    kind: Literal["pin", "id", "all", "named", "logic", "prefab", "label"]


PIN, ID, ALL, NAMED = Handle("Device", "pin"), Handle("Device", "id"), Handle("Group", "all"), Handle("Group", "named")
LOGIC = Handle("LogicType", "logic")
PREFAB, LABEL = Handle(NAME_TYPE, "prefab"), Handle(NAME_TYPE, "label")
HANDLES = (PIN, PIN, PIN, ID, ALL, NAMED, LOGIC, PREFAB, LABEL, LABEL)


@attrs.frozen
class Array:
    element: "Type"
    length: int


@attrs.frozen
class Struct:
    spelling: str
    members: "Members"


@attrs.frozen
class Union(Struct):
    """Any member may be read after any other was written. A member's name may be a path, such as `fields.first`."""

    views: tuple["Members", ...]
    """The members again, grouped by what one initialiser may set."""


@attrs.frozen
class Pointer:
    """It is never null, and at least `extent` elements start where it points."""

    target: "Type"
    extent: int = 1
    is_const: bool = False


@attrs.frozen
class Signature:
    """A pointer to a function, spelt through a typedef. A pure function changes nothing but its own variables."""

    spelling: str
    result: "Type | None"
    parameters: tuple["Type", ...]
    is_pure: bool


Type = Number | Handle | Array | Struct | Pointer | Signature
Members = tuple[tuple[str, Type], ...]


@attrs.define(eq=False)
class Variable:
    name: str
    type: Type
    depth: int
    """How many blocks enclose it, which says what it outlives."""
    is_writable: bool = True
    is_static: bool = False
    is_read: bool = False


@attrs.define(eq=False)
class Function:
    name: str
    signature: Signature
    is_called: bool = False


def declare(type_: Type | None, name: str, is_const: bool = False) -> str:
    if is_const:
        text = declare(type_, name)
        return text.replace(NAME_TYPE, f"{NAME_TYPE}const ") if text.startswith(NAME_TYPE) else f"const {text}"
    match type_:
        case None:
            return f"void {name}"
        case BitField():
            return f"{type_.spelling} {name} : {type_.integer.bits}"
        case Array(element, length):
            return declare(element, f"({name})[{length}]" if name.startswith("*") else f"{name}[{length}]")
        case Pointer(target, _, is_const):
            return declare(target, f"*{name}", is_const)
        case Handle(spelling) if spelling == NAME_TYPE:
            return spelling + name
    return f"{type_.spelling} {name}".rstrip()


Step = str | Array | Pointer
"""A member's name, or the array or pointer to take an element of."""


def parts_of(type_: Type, steps: tuple[Step, ...] = ()) -> Iterator[tuple[Type, tuple[Step, ...]]]:
    """The type itself and all that can be reached from it, each with the way there."""
    yield type_, steps
    match type_:
        case Array(inner) | Pointer(inner):
            yield from parts_of(inner, (*steps, type_))
        case Struct(_, members):
            for name, member in members:
                yield from parts_of(member, (*steps, name))


def cells_of(type_: Type) -> int:
    match type_:
        case Array(element, length):
            return length * cells_of(element)
        case Struct(_, members):
            return sum(cells_of(member) for _, member in members)
    return 2 if type_ in (ALL, NAMED) else 1
