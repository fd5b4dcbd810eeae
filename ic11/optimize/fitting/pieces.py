"""The table of a term, as straight pieces, so that a wide range costs no more than a narrow one.

A term is worked out at both ends of a stretch, with the chip's arithmetic. That tells all of the stretch if each
operation is straight on it. Where one is not, the stretch is cut in two, at worst down to single points.
"""

import itertools
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from ic11.analysis.lattice import Fact
from ic11.ir.nodes import Constant, Value, constant
from ic11.ir.operations import MIRRORED, ROUNDINGS, Op
from ic11.optimize.fitting.terms import Call, Term, X, calls_in
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import INTEGER_LIMIT

MOST_POINTS = 64
"""The longest stretch that is worked out point by point."""
_MOST_WRAPS = 3
_BY_ORDER = (*MIRRORED, Op.MIN, Op.MAX, Op.CLAMP)
_BY_SIGN = (Op.SELECT, Op.ABS, Op.SGN)

Entry = float | Value
"""A finite number, which is an `int` if it is exact, or a value that can only be passed on."""
Stretch = tuple[float, float]
"""The integers from one number to another, or any single number."""
_Ends = tuple[Entry, Entry]


class Piece(NamedTuple):
    """Over `low..high` the term goes from `first` to `last`, by the same whole step each time."""

    low: float
    high: float
    first: Entry
    last: Entry

    def at(self, position: float) -> Entry:
        if isinstance(self.first, Value) or isinstance(self.last, Value) or self.first == self.last:
            return self.first
        return self.first + (self.last - self.first) // (self.high - self.low) * (position - self.low)


Table = tuple[Piece, ...]
"""In order. What lies between two pieces does not matter."""


class _UnknownError(Exception):
    """The stretch must be cut after `position`. With None, no cut would help."""

    def __init__(self, position: float | None = None) -> None:
        self.position = position


def as_entry(value: Value | float) -> Entry:
    number = value.value if isinstance(value, Constant) else value
    if isinstance(number, Value):
        return number
    if not math.isfinite(number):
        return constant(number)
    return int(number) if number % 1 == 0 and abs(number) < INTEGER_LIMIT else number


def as_value(entry: Entry) -> Value:
    return entry if isinstance(entry, Value) else constant(entry)


def stretch_of(fact: Fact) -> Stretch | None:
    # Guard: a fraction, NaN or a number too large for exact steps is in no stretch.
    return (math.ceil(fact.low), math.floor(fact.high)) if fact.is_integer else None


def table_of_points(points: Mapping[int, Value]) -> Table:
    return joined(Piece(at, at, as_entry(value), as_entry(value)) for at, value in points.items())


def joined(pieces: Iterable[Piece]) -> Table:
    """Neighbours with one entry become one piece."""
    table: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.low):
        touches = table and isinstance(piece.low, int) and table[-1].high + 1 == piece.low
        if touches and table[-1].first == table[-1].last == piece.first == piece.last:
            table[-1] = table[-1]._replace(high=piece.high)
        else:
            table.append(piece)
    return tuple(table)


def tabulate(term: Term, stretches: Iterable[Stretch]) -> Table | None:
    """None if the term may fault, calculates with what is no number, or has too many pieces."""
    calls, pending, pieces = list(calls_in(term)), list(stretches), []
    while pending:
        low, high = pending.pop()
        try:
            pieces.append(Piece(low, high, *_find_ends(term, calls, low, high)))
        except _UnknownError as cut:
            if cut.position is None:
                return None
            pending += [(low, cut.position), (cut.position + 1, high)]
    return joined(pieces)


def has_table(term: Term, table: Table) -> bool:
    return all(
        (found := tabulate(term, [(wanted.low, wanted.high)])) is not None
        and all((piece.first, piece.last) == (wanted.at(piece.low), wanted.at(piece.high)) for piece in found)
        for wanted in table
    )


def _find_ends(term: Term, calls: list[Call], low: float, high: float) -> _Ends:
    known: dict[Term, _Ends] = {X: (low, high)}

    def ends_of(part: Term) -> _Ends:
        return known[part] if isinstance(part, Call) or part is X else (as_entry(part), as_entry(part))

    for each in calls:
        operands = [ends_of(arg) for arg in each.args]
        if each.op is Op.SELECT:
            (test,) = _as_numbers(operands[:1])
            _cut_at_crossing(test, (0, 0), low, high)  # Guard: the test must go one way on all of the stretch.
            known[each] = operands[1] if test[0] else operands[2]
        else:
            known[each] = _apply(each.op, _as_numbers(operands), low, high)
    return ends_of(term)


def _as_numbers(operands: list[_Ends]) -> list[Stretch]:
    numbers = [(first, last) for first, last in operands if not (isinstance(first, Value) or isinstance(last, Value))]
    if len(numbers) < len(operands):
        raise _UnknownError
    return numbers


def _apply(op: Op, operands: list[Stretch], low: float, high: float) -> _Ends:
    try:
        first, last = (as_entry(op.evaluate(*map(float, ends))) for ends in zip(*operands, strict=True))
    except Fault:
        raise _UnknownError from None
    if all(start == end for start, end in operands):
        return first, last
    if op in _BY_ORDER or op in _BY_SIGN:
        for one, other in itertools.combinations(operands if op in _BY_ORDER else [operands[0], (0, 0)], 2):
            _cut_at_crossing(one, other, low, high)  # Guard: these bend where two operands change places.
        return first, last
    is_exact = all(isinstance(number, int) for ends in (*operands, (first, last)) for number in ends)
    if not (is_exact and _is_straight(op, operands, low, high)):  # Guard: rounding too makes steps uneven.
        raise _UnknownError(low if high - low < MOST_POINTS else None)
    return first, last


def _is_straight(op: Op, operands: list[Stretch], low: float, high: float) -> bool:
    """For integers. A `mod` that wraps only a few times is cut where it does."""
    if op is Op.MUL:
        return any(start == end for start, end in operands)  # Guard: a square is not.
    if op is not Op.MOD:
        return op in (Op.ADD, Op.SUB, *ROUNDINGS)  # Guard: nor are the others.
    (start, end), (size, last_size) = operands
    if not size == last_size > 0:  # Guard: only a fixed size makes a saw.
        return False
    wraps = abs(end // size - start // size)
    if 0 < wraps <= _MOST_WRAPS:
        edge = max(start, end) // size * size
        _cut_at_crossing((start, end), (edge, edge), low, high)
    return wraps == 0  # Guard: it drops between two teeth.


def _cut_at_crossing(one: Stretch, other: Stretch, low: float, high: float) -> None:
    """Unless two straight lines keep their order from end to end."""
    if len({(a > b) - (a < b) for a, b in zip(one, other, strict=True)}) > 1:
        start, end = (Fraction(a) - Fraction(b) for a, b in zip(one, other, strict=True))
        raise _UnknownError(min(low + math.floor(start / (start - end) * int(high - low)), high - 1))
