"""Works out, from the counter of a loop, an operand that differs from round to round.

Every formula is checked for every round, with the chip's arithmetic.
"""

import operator
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ic11.ir.nodes import ZERO, Address, Constant, Value, constant
from ic11.ir.operations import Op
from ic11.optimize.regions.likeness import Column


class Step(NamedTuple):
    """One instruction, which yields `column`. Its operands are values, or columns that are known by then."""

    column: Column
    op: Op
    operands: tuple[Column | Value, ...]


@lru_cache(maxsize=256)
def count(first: float, step: float, rounds: int) -> Column:
    return tuple(constant(first + step * index) for index in range(rounds))


def numbers_of(column: Column) -> list[float] | None:
    numbers = [each.value for each in column if isinstance(each, Constant)]
    return numbers if len(numbers) == len(column) else None


@lru_cache(maxsize=256)
def as_count(column: Column) -> tuple[float, float] | None:
    """The start and the step, if a counter can take these values exactly."""
    numbers = numbers_of(column)
    if not numbers or not all(number % 1 == 0 and abs(number) < 2**48 for number in numbers):
        return None
    first, step = numbers[0], numbers[1] - numbers[0]
    if column != count(first, step, len(column)):  # Guard: the steps differ.
        return None
    return first, step


def derive(column: Column, known: list[Column]) -> list[Step] | None:
    """The fewest instructions that make a column from known ones, of which the first is the counter."""
    if column in known:
        return []
    if (steps := _find_formula(column, tuple(known)) if numbers_of(column) else None) or len(column) > 2:
        return steps
    if test := next((each for each in known if numbers_of(each) and each.count(ZERO) == 1), None):
        return [Step(column, Op.SELECT, (test, *(column[::-1] if test[0] is ZERO else column)))]
    test = count(0, 1, 2)
    return [Step(test, Op.SNE, (known[0], known[0][0])), Step(column, Op.SELECT, (test, *column[::-1]))]


def locate(cells: Column, known: list[Column]) -> list[Step] | None:
    """The same for addresses in one storage, in the form that the passes for arrays understand."""
    first = cells[0]
    if not isinstance(first, Address):
        return None
    offsets = [each.offset for each in cells if isinstance(each, Address) and each.storage is first.storage]
    if len(offsets) < len(cells):  # Guard: no sum leads out of a storage.
        return None
    if not (series := as_count(tuple(map(constant, offsets)))):
        return None
    origin = next((each[0] for each in map(as_count, known) if each and each[1] == series[1]), 0)
    index, base = count(origin, series[1], len(cells)), first.storage.at(int(first.offset - origin))
    steps = derive(index, known)
    return None if steps is None else [*steps, Step(cells, Op.ADD, (index, base))]


@lru_cache(maxsize=1 << 12)
def _find_formula(column: Column, known: tuple[Column, ...]) -> list[Step] | None:
    return next(_formulas(column, known), None)


def _formulas(column: Column, known: Iterable[Column]) -> Iterator[list[Step]]:
    wanted = numbers_of(column)
    if not wanted:
        return
    sources = [(each, numbers) for each in known if (numbers := numbers_of(each))]
    for source, given in sources:
        bias, total = wanted[0] - given[0], wanted[0] + given[0]
        factor = (wanted[0] or wanted[1]) / (given[0] or given[1] or 1)
        if _gives(wanted, Op.ADD, given, bias):
            yield [Step(column, Op.ADD, (source, constant(bias)))]
        if _gives(wanted, Op.ADD, map(operator.neg, given), total):
            yield [Step(column, Op.SUB, (constant(total), source))]
        if _gives(wanted, Op.MUL, given, factor):
            yield [Step(column, Op.MUL, (source, constant(factor)))]
    counter, given = sources[0]
    slope = (wanted[1] - wanted[0]) / (given[1] - given[0])
    products = [Op.MUL.evaluate(number, slope) for number in given]
    bias = wanted[0] - products[0]
    if len(column) > 2 and _gives(wanted, Op.ADD, products, bias):  # Two rounds take a `select`.
        scaled = tuple(map(constant, products))
        yield [Step(scaled, Op.MUL, (counter, constant(slope))), Step(column, Op.ADD, (scaled, constant(bias)))]


def _gives(wanted: list[float], op: Op, given: Iterable[float], operand: float) -> bool:
    # Guard: a formula is only a guess from the first rounds.
    return all(op.evaluate(number, operand) == result for number, result in zip(given, wanted, strict=True))
