"""Decides how to compute what C has and the chip lacks.

A recipe is written once, in terms of a function that performs one of the chip's instructions. Folding a constant
passes one that calculates, and lowering passes one that emits, so the two cannot disagree.
"""

import math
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


def against_infinity(comparison: Op) -> Recipe:
    """Compares a magnitude with infinity. NaN is neither below it nor equal to it."""

    def recipe(perform: Perform[Number], /, *operands: Number) -> Number:
        return perform(comparison, perform(Op.ABS, *operands), math.inf, integer=True)

    return recipe


def hypotenuse(perform: Perform[Number], /, *operands: Number) -> Number:
    a, b = operands
    return perform(Op.SQRT, perform(Op.ADD, perform(Op.MUL, a, a), perform(Op.MUL, b, b)))


def logarithm(factor: int, divisor: float) -> Recipe:
    """The divisor is the factor times the logarithm of the base."""

    def recipe(perform: Perform[Number], /, *operands: Number) -> Number:
        return perform(Op.DIV, perform(Op.MUL, perform(Op.LOG, *operands), factor), divisor)

    return recipe


# `log(1000) / log(10)` is just below 3, and no single factor or divisor gets every power right. With these pairs the
# rounding errors cancel for each power of the base that an `int` holds, and for its reciprocal.
common_logarithm = logarithm(941, 2166.732572507397)
binary_logarithm = logarithm(5373, 3724.279801148586)


def wrapping(width: int, is_unsigned: bool) -> Recipe:
    """The low bits of an integer, as a type of that width reads them."""

    def recipe(perform: Perform[Number], /, *operands: Number) -> Number:
        low_bits = perform(Op.AND, *operands, 2**width - 1, integer=True)
        return low_bits if is_unsigned else sign_extension(width)(perform, low_bits)

    return recipe


def sign_extension(width: int) -> Recipe:
    """Two shifts would not do for the least value: it would pass through -2^53, which the chip reads as 0."""
    sign = 2 ** (width - 1)

    def recipe(perform: Perform[Number], /, *operands: Number) -> Number:
        return perform(Op.ADD, perform(Op.XOR, *operands, sign, integer=True), -sign, integer=True)

    return recipe


_wrap_word = wrapping(32, is_unsigned=True)


def long_product(perform: Perform[Number], /, *operands: Number) -> Number:
    """The low 32 bits of a product that may need 64. Each half of `b` gives 48 significant bits, which are exact."""
    a, b = operands
    low_half = perform(Op.AND, b, 2**16 - 1, integer=True)
    high_half = perform(Op.SUB, b, low_half, integer=True)
    low = perform(Op.MUL, a, low_half, integer=True)
    high = perform(Op.MOD, perform(Op.MUL, a, high_half), 2**32, integer=True)
    return _wrap_word(perform, perform(Op.ADD, low, high, integer=True))


def long_shift(perform: Perform[Number], /, *operands: Number) -> Number:
    """The low 32 bits of a left shift. The chip drops what passes its own width, which leaves these alone."""
    return _wrap_word(perform, perform(Op.SLL, *operands))


def whole_part(perform: Perform[Number], /, *operands: Number) -> Number:
    """Unlike `trunc`, a bit operation also makes 0 of NaN."""
    return perform(Op.OR, *operands, 0, integer=True)


def above_zero(perform: Perform[Number], /, *operands: Number) -> Number:
    return perform(Op.SGT, *operands, 0, integer=True)


def above_zero_without_nan(perform: Perform[Number], /, *operands: Number) -> Number:
    """The same, but its comparison never meets NaN."""
    return above_zero(perform, whole_part(perform, perform(Op.CEIL, *operands)))


def printed_unsigned(perform: Perform[Number], /, *operands: Number) -> Number:
    """How `%u` and `%x` see an `int`: as 32 bits, unless it holds more."""
    is_small_negative = perform(Op.SEQ, perform(Op.SRA, *operands, 31, integer=True), -1, integer=True)
    return perform(Op.SELECT, is_small_negative, _wrap_word(perform, *operands), *operands, integer=True)
