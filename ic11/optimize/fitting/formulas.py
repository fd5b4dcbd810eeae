"""Finds a short term that has a given table.

    10, 25, 40, 55      mul, add
    1, 2, 3, 0          add, mod
    3, 7, 2, 9          mul, ext     on one literal that holds them all, four bits each
    a, b, c             select, sge, select

The terms are only guessed. Each is checked against the table before it is given out, so a guess cannot be unsound.
"""

import functools
import math
from collections.abc import Iterator

from ic11.ir.nodes import UNDEFINED, Constant, Value
from ic11.ir.operations import Op
from ic11.optimize.fitting.pieces import MOST_POINTS, Piece, Table, as_value, has_table, table_of_points
from ic11.optimize.fitting.terms import Term, X, call, count_calls, plus, substitute, times
from ic11_emulator.game.limits import WORD_BITS

_MOST_RUNS = 24
_DECIMAL_SCALES = (1, 2, 4, 10, 100, 1000)


@functools.lru_cache(maxsize=1 << 12)
def fit(table: Table, plain: bool = False) -> Term | None:
    """With `plain`, only terms that hide nothing from the facts and from other rewrites."""
    if table and (points := points_of(table)):
        table = table_of_points(points)
    guesses = [*_plain_guesses(table)]
    if not plain and table:
        guesses += _bends(table)
        for variable, core in windows_on(table):
            guesses += [*_lines(variable, core), *_powers(variable, core), *_packings(variable, core)]
        guesses += _choices(table)
    return next((guess for guess in sorted(guesses, key=count_calls) if has_table(guess, table)), None)


def windows_on(table: Table) -> Iterator[tuple[Term, Table]]:
    """The whole table; then the part between its flat ends, with the term that keeps the variable inside that."""
    yield X, table
    runs = _runs(table)
    low = runs[0].high if runs[0].first == runs[0].last else runs[0].low
    high = runs[-1].low if runs[-1].first == runs[-1].last else runs[-1].high
    if low > high or (variable := _limited(table, low, high)) is X:
        return
    core = tuple(
        Piece(start, end, piece.at(start), piece.at(end))
        for piece in table
        for start, end in [(max(piece.low, low), min(piece.high, high))]
        if start <= end
    )
    yield variable, core


def _limited(table: Table, low: float, high: float) -> Term:
    if table[0].low < low:
        return call(Op.CLAMP, X, low, high) if high < table[-1].high else call(Op.MAX, X, low)
    return call(Op.MIN, X, high) if high < table[-1].high else X


def _runs(table: Table) -> list[Piece]:
    """Flat pieces with one entry are joined across the gaps between them."""
    runs: list[Piece] = []
    for piece in table:
        if runs and runs[-1].first == runs[-1].last == piece.first == piece.last:
            runs[-1] = runs[-1]._replace(high=piece.high)
        else:
            runs.append(piece)
    return runs


def _corners(table: Table) -> dict[float, float]:
    """The ends of the pieces, if all are numbers."""
    ends = [end for piece in table for end in ((piece.low, piece.first), (piece.high, piece.last))]
    numbers = {at: entry for at, entry in ends if not isinstance(entry, Value)}
    return numbers if all(at in numbers for at, _ in ends) else {}


def points_of(table: Table) -> dict[int, Value]:
    """Every entry, unless they lie too far apart."""
    if table[-1].high - table[0].low >= MOST_POINTS or not all(isinstance(piece.low, int) for piece in table):
        return {}
    return {at: as_value(piece.at(at)) for piece in table for at in range(int(piece.low), int(piece.high) + 1)}


def _plain_guesses(table: Table) -> Iterator[Term]:
    runs = _runs(table)
    if len(runs) <= 1:
        yield as_value(runs[0].first) if runs else UNDEFINED
    yield X
    if 1 < len(runs) <= 3:
        yield from _two_values(runs, table)
    yield from _lines(X, table)
    if corners := _corners(table):
        (start, first), size = next(iter(corners.items())), max(corners.values()) + 1
        if size > 1 and min(corners.values()) >= 0:
            shift = (first - start) % size
            yield call(Op.MOD, plus(X, shift if shift <= size / 2 else shift - size), size)


def _two_values(runs: list[Piece], table: Table) -> Iterator[Term]:
    for odd in sorted(runs, key=lambda run: run.low != 0):
        if odd.low == odd.high:
            usual = runs[1] if odd is runs[0] else runs[0]
            yield from _by_test(Op.SEQ, Op.SNE, odd.low, as_value(odd.first), as_value(usual.first))
    if len(runs) == 2:
        yield from _by_test(Op.SLT, Op.SGE, runs[1].low, as_value(runs[0].first), as_value(runs[1].first))


def _by_test(op: Op, opposite: Op, bound: float, chosen: Value, other: Value) -> Iterator[Term]:
    yield call(op, X, bound)
    yield call(opposite, X, bound)
    is_truth = (op, bound) == (Op.SEQ, 0)
    yield call(Op.SELECT, X, other, chosen) if is_truth else call(Op.SELECT, call(op, X, bound), chosen, other)


def _lines(variable: Term, table: Table) -> Iterator[Term]:
    if len(corners := list(_corners(table).items())) < 2:
        return
    (start, first), (end, last) = corners[0], corners[-1]
    slope = (last - first) / (end - start)
    bias = first - slope * start
    if slope and math.isfinite(slope) and math.isfinite(bias):
        yield call(Op.SUB, bias, variable) if slope == -1 else plus(times(variable, slope), bias)
        if 1e-9 < abs(slope) < 1:
            yield plus(call(Op.DIV, variable, round(1 / slope)), bias)


def _bends(table: Table) -> Iterator[Term]:
    """The variable itself between two limits, and a flag for whether it is between them."""
    if corners := _corners(table):
        yield _limited(table, min(corners.values()), max(corners.values()))
    if len(runs := _runs(table)) == 3:
        limited = call(Op.CLAMP, X, runs[1].low, runs[1].high)
        yield from (call(op, limited, X) for op in (Op.SEQ, Op.SNE))
        yield call(Op.SELECT, call(Op.SEQ, limited, X), as_value(runs[1].first), as_value(runs[0].first))


def _powers(variable: Term, table: Table) -> Iterator[Term]:
    if (corners := _corners(table)) and table[0].low >= 0 and table[-1].high < WORD_BITS:
        start, first = next(iter(corners.items()))
        yield call(Op.SLL, first / 2**start, variable)
        yield call(Op.SRA, first * 2**start, variable)


def as_whole_numbers(numbers: list[float]) -> Iterator[tuple[list[int], Term]]:
    """Small whole numbers from 0 up that stand for these, each time with the term that should bring them back."""
    scale = next((each for each in _DECIMAL_SCALES if all(_scaled(n, each) / each == n for n in numbers)), None)
    if scale is None:
        return
    whole = [_scaled(number, scale) for number in numbers]
    for bias in dict.fromkeys((0, min(whole))):
        for factor in dict.fromkeys((1, math.gcd(*(number - bias for number in whole)) or 1)):
            if bias <= min(whole):
                term = plus(times(X, factor), bias)
                yield [(n - bias) // factor for n in whole], call(Op.DIV, term, scale) if scale > 1 else term


def _scaled(number: float, scale: int) -> int:
    return round(number * scale) if abs(number) < 2**WORD_BITS else 0


def _packings(variable: Term, table: Table) -> Iterator[Term]:
    """Entry `i` is the field at bit `i * width`, counted from the first position if that is negative or large."""
    if not (_corners(table) and (points := points_of(table))):
        return
    for fields, restored in as_whole_numbers([cell.value for cell in points.values() if isinstance(cell, Constant)]):
        width = max(fields).bit_length()
        for origin in dict.fromkeys((0, min(points))):
            if width and origin <= min(points) and (max(points) - origin + 1) * width <= WORD_BITS:
                word = sum(field << (at - origin) * width for at, field in zip(points, fields, strict=True))
                yield substitute(restored, call(Op.EXT, word, times(plus(variable, -origin), width), width))


def _choices(table: Table) -> Iterator[Term]:
    """A `select` for each run of equal entries. Leaving position 0 needs no comparison."""
    runs, entries = _runs(table), sum(piece.high - piece.low + 1 for piece in table)
    if len(runs) <= min(entries / 2 + 4, _MOST_RUNS):  # Beyond that, a line for each entry is far shorter.
        term: Term = as_value(runs[0].first)
        for run in runs[1:]:
            test = X if run is runs[1] and runs[0][:2] == (0, 0) else call(Op.SGE, X, run.low)
            term = call(Op.SELECT, test, as_value(run.first), term)
        yield term
