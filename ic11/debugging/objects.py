"""The parts of a C object, and the names of its values."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ic11.debugging.addressing import Memory
from ic11.semantics import members, traversal, typed
from ic11.semantics.devices import shared
from ic11.semantics.types import GAME_ENUMS, Array, Enum, Integer, Pointer, Struct, Type
from ic11.semantics.values.conversions import integer
from ic11.syntax import nodes
from ic11_emulator.game.tables import ENUMS


class Object(NamedTuple):
    text: str
    """An expression for it."""
    expression: typed.Expression
    label: str = ""
    """What the whole calls it: `state` or `[1]`."""

    @property
    def type(self) -> Type:
        return self.expression.type

    @property
    def is_aggregate(self) -> bool:
        return isinstance(self.type, Array | Struct)

    def parts(self) -> Iterator["Object"]:
        """Its elements or its members."""
        whole, kind, span = self.expression, self.type, self.expression.span
        if isinstance(kind, Array):
            for index in range(kind.length or 0):
                if isinstance(whole, typed.SharedAccess):
                    part: typed.Expression = shared.element(whole, integer(span, index), span)
                else:
                    part = typed.Member(span, kind.element, whole, index * kind.element.size)
                yield Object(f"{self._operand}[{index}]", part, f"[{index}]")
        elif isinstance(kind, Struct):
            for name in kind.layout.paths:
                word = nodes.Name(span, name)
                part = (
                    shared.member(whole, word, span)
                    if isinstance(whole, typed.SharedAccess)
                    else members.select(whole, word, span)
                )
                yield Object(f"{self._operand}.{name}", part, name)

    def scalars(self) -> Iterator["Object"]:
        if not self.is_aggregate:
            yield self
        for part in self.parts():
            yield from part.scalars()

    def pointee(self) -> "Object | None":
        kind = self.type
        if not isinstance(kind, Pointer) or not kind.target.is_complete:
            return None
        text = f"*{self._operand}"
        return Object(text, typed.Dereference(self.expression.span, kind.target, self.expression), text)

    @property
    def _operand(self) -> str:
        is_postfix = isinstance(self.expression, typed.VariableUse | typed.Member | typed.Dereference | typed.Access)
        return self.text if is_postfix and not self.text.startswith("*") else f"({self.text})"


class Checked(NamedTuple):
    """An expression, and the readers of the places, registers and defines in it."""

    object: Object
    outside: dict[typed.Variable, Callable[[], float]]


def variables_in(expression: typed.Expression) -> Iterator[typed.Variable]:
    if isinstance(expression, typed.VariableUse):
        yield expression.variable
    for operand in traversal.operands(expression):
        yield from variables_in(operand)


def whole_variable(variable: typed.Variable, text: str | None = None) -> Object:
    return Object(text or variable.name, typed.VariableUse(variable.span, variable.type, variable), variable.name)


def object_at(memory: Memory, address: float, kind: Type) -> tuple[typed.Variable, Object] | None:
    """The variable that has a cell, and its largest part that starts there and is no larger than the type."""
    found = memory.variable_at(address)
    if found is None:
        return None
    variable, offset = found
    owner = memory.symbols.owners.get(variable) if variable.is_static else None
    part = whole_variable(variable, owner and f"{owner}.{variable.name}")
    while part.is_aggregate and (offset or part.type.size > kind.size or part.type.kind != kind.kind):
        inside = ((each, offset - at) for each in part.parts() if (at := _offset_of(each, part)) is not None)
        step = next(((each, rest) for each, rest in inside if 0 <= rest < each.type.size), None)
        if step is None:
            return None
        part, offset = step
    return variable, part


def _offset_of(part: Object, whole: Object) -> int | None:
    """None for a bit-field."""
    inner, outer = part.expression, whole.expression
    if not isinstance(inner, typed.Member):
        return None
    return inner.offset - (outer.offset if isinstance(outer, typed.Member) and inner.base is not outer else 0)


def names_of(kind: Type) -> Mapping[str, float]:
    """What a type calls its values. Only a `num` can hold NaN, so in any other that means no value."""
    return {**_members_of(kind), "unset": math.nan} if kind.kind != "num" else {}


def _members_of(kind: Type) -> Mapping[str, float]:
    if isinstance(kind, Enum):
        return kind.tag.enumerators
    if kind.kind == "bool":
        return {"false": 0, "true": 1}
    if isinstance(kind, Integer) and kind.name in GAME_ENUMS:
        return {f"{kind.name}.{member}": value for member, value in ENUMS[kind.name].items()}
    return {"NULL": 0} if kind.kind == "pointer" else {}
