"""Reads and writes a part of a shared variable, with one device instruction for each cell in rising order."""

from collections.abc import Sequence
from typing import NamedTuple

from ic11.ir.nodes import Constant, Value, constant
from ic11.ir.operations import Op
from ic11.lower.handles import Handles
from ic11.semantics.typed import FIRST_CHANNEL, Shape
from ic11.semantics.types import PACKED, Type, scalars_in
from ic11.semantics.values import recipes


class SharedCells(NamedTuple):
    perform: recipes.Perform[Value]
    handles: Handles
    shapes: Sequence[Shape]
    fast_math: bool
    device: Value
    first: Value

    @property
    def _is_network(self) -> bool:
        return any(shape.kind == "network" for shape in self.shapes)

    def read(self, kind: Type) -> list[Value]:
        """`--fast-math` lets a comparison forget NaN, but no program can promise that a channel has been written."""
        to_bool = recipes.above_zero_without_nan if self.fast_math and self._is_network else recipes.above_zero
        contents = [self._access(cell)[0] for cell in range(kind.size)]
        conversions = [_conversion(scalars_in(kind, cell, cell + 1), to_bool) for cell in range(kind.size)]
        return [each(self.perform, raw) if each else raw for each, raw in zip(conversions, contents, strict=True)]

    def write(self, values: list[Value]) -> None:
        for cell, value in enumerate(values):
            self._access(cell, value)

    def _access(self, cell: int, stored: Value | None = None) -> list[Value]:
        distance, key = cell + FIRST_CHANNEL * self._is_network, self.first
        if isinstance(key, Constant):
            key = constant(key.value + distance)
        elif distance:
            key = self.perform(Op.ADD, key, distance, integer=True)
        return self.handles.access(Op.L if self._is_network else Op.GET, self.shapes, [self.device, key], stored)


def _conversion(kinds: frozenset[Type], to_bool: recipes.Recipe) -> recipes.Recipe | None:
    """What brings any number into the range that the compiler assumes of a cell in which these types may lie.

    Nothing is assumed of bit-fields alone, or of a union that has a `num`. In a union of integers, a member is
    converted when it is read unless its range covers all the others, so the cell need only suit that one.
    """
    if kinds <= {PACKED} or not all(kind.is_integer for kind in kinds):
        return None
    low, high = min(kind.low for kind in kinds), max(kind.high for kind in kinds)
    covering = [kind for kind in kinds if (kind.low, kind.high) == (low, high)]
    if covering and covering[0].kind == "bool":
        return to_bool
    if covering and covering[0].wraps:
        return recipes.wrapping(covering[0].width, covering[0].is_unsigned)
    return recipes.whole_part
