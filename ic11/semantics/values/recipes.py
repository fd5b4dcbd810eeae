"""Decides how to compute what C has and the chip lacks.

A recipe is written once, in terms of a function that performs one of the chip's instructions. Folding a constant
passes one that calculates, and lowering passes one that emits, so the two cannot disagree.
"""

from typing import Protocol, TypeVar

from ic11.ir.operations import Op

Number = TypeVar("Number")


class Perform(Protocol[Number]):
    def __call__(self, op: Op, *operands: Number | float, integer: bool = False) -> Number:
        """With `integer`, the result is whole and within the range of `int`."""


class Recipe(Protocol):
    def __call__(self, perform: Perform[Number], /, *operands: Number) -> Number: ...


def ignoring_nan(choice: Op) -> Recipe:
    """C's `fmin` and `fmax` pass over a NaN, where the chip's `min` and `max` pass it on."""

    def recipe(perform: Perform[Number], /, *operands: Number) -> Number:
        a, b = operands
        either = perform(Op.SELECT, perform(Op.SNAN, b), a, perform(choice, a, b))
        return perform(Op.SELECT, perform(Op.SNAN, a), b, either)

    return recipe
