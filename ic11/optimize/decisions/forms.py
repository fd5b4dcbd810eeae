"""Draws the cheapest code that it can find for a column of a decision table.

A *piece* is a value that is at hand, or a test of a line or two, together with what it yields in every case. The code
is a list of selects, each of which settles some cases with one piece and leaves the rest to the next. A piece is only
ever chosen because its cases agree with the column, so a new kind needs nothing but its true cases.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ic11.analysis.lattice import Fact
from ic11.diagnostics import Span
from ic11.ir.nodes import ONE, UNDEFINED, ZERO, Constant, Instruction, Value, constant
from ic11.ir.operations import MIRRORED, OPPOSITE_WITHOUT_NAN, Op
from ic11.optimize.decisions.table import Cases, Outcomes, Table, bounds_between
from ic11.optimize.decisions.tolerances import fit_range

_TINY = 1e-30
"""The neighbours of 0 take more lines to write than they could save."""
_COST_OF_A_DIGIT = 1e-4
_LEAST = 0.01
_MOST_CELLS_FOR_RANGES = 7
_PATIENCE = 12
"""How many sets of cases a search may split."""


class Form(NamedTuple):
    """An instruction that does not exist yet."""

    op: Op
    args: tuple["Form | Value", ...]


Part = Form | Value
Prices = dict[Instruction, float]
"""The lines that would go with each existing decision. All of one that nothing else needs, a little of any other."""


class Piece(NamedTuple):
    part: Part
    cases: Cases


def build(part: Part, made: dict[Form, Instruction], span: Span | None) -> Value:
    """`made` gathers the new instructions, in an order in which they can run."""
    if not isinstance(part, Form):
        return part
    if part not in made:
        made[part] = Instruction(part.op, tuple([build(arg, made, span) for arg in part.args]), span)
    return made[part]


class Drawer:
    def __init__(self, table: Table, prices: Prices, values: Iterable[Value]) -> None:
        self.table, self.prices = table, prices
        self._lines: dict[Part, dict[Part, float]] = {}
        self._priced: dict[Part, float] = {}
        at_hand = dict.fromkeys([*values, *(value for node in prices for value in (node, *node.args))])
        self.values = [value for value in at_hand if value is not UNDEFINED]
        self.thresholds: dict[tuple[Op, Value], list[tuple[Value, Cases]]] = defaultdict(list)
        """The bounds that each comparison of each value may have."""
        plain = [*self._comparisons()]
        ranges = [*self._ranges(), *self._moving_ranges(), *self._magnitudes()]
        self.tests = self._cheapest([*plain, *ranges, *self._extremes(), *self._pairs_of_flags()])
        """These yield 1 in their cases, and otherwise 0."""
        known = [Piece(value, table.truth(value)) for value in self.values if table.knows_truth(value)]
        self.conditions = self._cheapest([*known, *self.tests])
        """These yield anything but 0 in their cases."""
        halves = {min(piece.cases, table.all ^ piece.cases): piece for piece in reversed(self.conditions)}
        self.splits = self._cheapest([*halves.values()])
        """A `select` has no use for the opposite of one of these."""

    def price(self, *parts: Part) -> float:
        """What two of them share counts once."""
        if len(parts) == 1:
            if (known := self._priced.get(parts[0])) is None:
                known = self._priced[parts[0]] = sum(self._lines_of(parts[0]).values())
            return known
        lines: dict[Part, float] = {}
        for part in parts:
            lines |= self._lines_of(part)
        return sum(lines.values())

    def draw(self, column: Outcomes, budget: float) -> Part | None:
        """Something cheaper than the budget that equals the column wherever that is defined."""
        search = _Search(self, column)
        return search.cheapest(sum(cases for leaf, cases in column.items() if leaf is not UNDEFINED), budget)

    def _lines_of(self, part: Part) -> dict[Part, float]:
        if part not in self._lines:
            lines: dict[Part, float] = {}
            if isinstance(part, Form):
                digits = sum(len(repr(arg.value)) for arg in part.args if isinstance(arg, Constant))
                lines[part] = 1 + digits * _COST_OF_A_DIGIT
            elif isinstance(part, Instruction) and part in self.prices:
                lines[part] = self.prices[part]
            for arg in _operands(part) if lines.get(part, 0) >= 1 else ():
                lines |= self._lines_of(arg)
            self._lines[part] = lines
        return self._lines[part]

    def _cheapest(self, pieces: list[Piece]) -> list[Piece]:
        found: dict[Cases, Piece] = {}
        for piece in sorted(pieces, key=lambda piece: self.price(piece.part)):
            found.setdefault(piece.cases, piece)
        return [piece for piece in found.values() if piece.cases not in (0, self.table.all)]

    def _comparisons(self) -> Iterator[Piece]:
        table = self.table
        for subject, listed in table.cells.items():
            if isinstance(subject, tuple):
                for op in MIRRORED:
                    yield Piece(Form(op, subject), cases := table.holds(op, *subject))
                    if op in OPPOSITE_WITHOUT_NAN:
                        self.thresholds[op, subject[0]].append((subject[1], cases))
                        self.thresholds[MIRRORED[op], subject[1]].append((subject[0], cases))
                continue
            cells = [cell for cell, _ in listed if not cell.nan]
            tests = [(op, constant(cell.low)) for cell in cells if cell.low == cell.high for op in (Op.SEQ, Op.SNE)]
            tests += [test for pair in itertools.pairwise(cells) for test in bounds_between(*pair)]
            for op, bound in tests:
                if _is_short(bound.value):
                    yield Piece(Form(op, (subject, bound)), cases := table.holds(op, subject, bound))
                    if op in OPPOSITE_WITHOUT_NAN:
                        self.thresholds[op, subject].append((bound, cases))
            if is_nan := table.nan(subject):
                yield Piece(Form(Op.SNAN, (subject,)), is_nan)
                yield Piece(Form(Op.SNANZ, (subject,)), table.all & ~is_nan)

    def _ranges(self) -> Iterator[Piece]:
        table = self.table
        for x, listed in table.cells.items():
            if isinstance(x, tuple) or len(listed) > _MOST_CELLS_FOR_RANGES:
                continue
            inner = [cell for cell, _ in listed if not cell.nan][1:-1]
            for first, last in itertools.combinations_with_replacement(inner, 2):
                if first.low < last.high and _is_short(first.low) and _is_short(last.high):
                    yield from self._range(x, Fact(first.low, last.high))

    def _range(self, x: Value, span: Fact) -> Iterator[Piece]:
        """Neither `sap` nor `sna` holds for NaN."""
        table, fact, low, high = self.table, self.table.fact_of(x), constant(span.low), constant(span.high)
        inside = table.holds(Op.SGE, x, low) & table.holds(Op.SLE, x, high)
        outside = table.holds(Op.SLT, x, low) | table.holds(Op.SGT, x, high)
        yield from self._clamps(x, low, high, inside)
        if not fact.is_bounded:  # Guard: an infinity is near to every number.
            return
        if operands := fit_range(span.low, span.high, fact.whole):
            yield Piece(Form(Op.SAP, (x, *map(constant, operands))), inside)
            yield Piece(Form(Op.SNA, (x, *map(constant, operands))), outside)

    def _clamps(self, x: Value, low: Value, high: Value, inside: Cases) -> Iterator[Piece]:
        """A value is in a range if `clamp` leaves it alone."""
        clamped = Form(Op.CLAMP, (x, low, high))
        yield Piece(Form(Op.SEQ, (x, clamped)), inside)
        yield Piece(Form(Op.SNE, (x, clamped)), self.table.all & ~inside)

    def _moving_ranges(self) -> Iterator[Piece]:
        for (op, x), lows in self.thresholds.items():
            highs = self.thresholds.get((Op.SLE, x), ()) if op is Op.SGE else ()
            for (low, above), (high, below) in itertools.product(lows, highs):
                if isinstance(low, Constant) and isinstance(high, Constant):
                    continue
                if self.table.is_at_most(low, high):  # Guard: otherwise `clamp` leaves the upper bound alone.
                    yield from self._clamps(x, low, high, above & below)

    def _magnitudes(self) -> Iterator[Piece]:
        """`x < -a || x > a` is `abs(x) > a`."""
        for (op, x), bounds in self.thresholds.items():
            mirrored = dict(self.thresholds.get((MIRRORED[op], x), ()))
            for bound, cases in bounds:
                if isinstance(bound, Constant) and (other := mirrored.get(constant(-bound.value))) is not None:
                    both = cases & other if op in (Op.SLT, Op.SLE) else cases | other
                    yield Piece(Form(op, (Form(Op.ABS, (x,)), bound)), both)

    def signs(self) -> Iterator[tuple[Form, Outcomes]]:
        """`sgn` gives 0 for NaN."""
        for (op, x), bounds in self.thresholds.items():
            below = dict(self.thresholds.get((Op.SLT, x), ())).get(ZERO) if op is Op.SGT else None
            if below and (above := dict(bounds).get(ZERO)):
                yield Form(Op.SGN, (x,)), {ONE: above, constant(-1): below, ZERO: self.table.all & ~above & ~below}

    def _extremes(self) -> Iterator[Piece]:
        """`x < a && y < a` is `max(x, y) < a`. The `min` or `max` is NaN if either side is."""
        sharing: dict[tuple[Op, Value], list[tuple[Value, Cases, Cases]]] = defaultdict(list)
        for (op, x), bounds in self.thresholds.items():
            for bound, cases in bounds:
                ordered = cases | self.table.holds(OPPOSITE_WITHOUT_NAN[op], x, bound)
                sharing[op, bound].append((x, cases, ordered))
        for (op, bound), tests in sharing.items():
            both, either = (Op.MAX, Op.MIN) if op in (Op.SLT, Op.SLE) else (Op.MIN, Op.MAX)
            for (x, a, x_ordered), (y, b, y_ordered) in itertools.combinations(tests, 2):
                yield Piece(Form(op, (Form(both, (x, y)), bound)), a & b)
                cases = a | b
                cases &= x_ordered & y_ordered  # Guard: NaN on one side hides the other.
                yield Piece(Form(op, (Form(either, (x, y)), bound)), cases)

    def _pairs_of_flags(self) -> Iterator[Piece]:
        table = self.table
        flags = [value for value in self.values if table.outcomes(value).keys() == {ONE, ZERO}]
        for x, y in itertools.combinations(flags, 2):
            a, b = table.truth(x), table.truth(y)
            for op, cases in ((Op.SNE, a ^ b), (Op.SEQ, ~(a ^ b)), (Op.SLE, ~a | b), (Op.SGE, a | ~b)):
                yield Piece(Form(op, (x, y)), table.all & cases)


class _Search:
    def __init__(self, drawer: Drawer, column: Outcomes) -> None:
        self.drawer, table = drawer, drawer.table
        self.ones, self.zeros = (table.agreement(column, {value: table.all}) for value in (ONE, ZERO))
        values = dict.fromkeys([*(leaf for leaf in column if leaf is not UNDEFINED), ZERO, ONE, *drawer.values])
        pieces = [Piece(value, table.agreement(column, table.outcomes(value))) for value in values]
        pieces += [Piece(form, table.agreement(column, outcomes)) for form, outcomes in drawer.signs()]
        pieces += [Piece(test.part, self._where_right(test.cases)) for test in drawer.tests]
        priced = [(drawer.price(piece.part), ~piece.cases, piece.part) for piece in pieces if piece.cases]
        self.pieces = sorted(priced, key=lambda each: each[0])
        """With their prices, and the cases in which they differ from the column."""
        self.failed: dict[Cases, float] = {}
        self.patience = _PATIENCE

    def cheapest(self, cases: Cases, budget: float) -> Part | None:
        if self.failed.get(cases, 0) >= budget or not self.patience:
            return None
        self.patience -= 1
        price = self.drawer.price
        if best := self._single(cases, budget):
            budget = price(best)
        for condition, holds in self.drawer.splits:
            left = budget - 1 - price(condition)
            if left <= 0:
                break
            if not (cases & holds and cases & ~holds):
                continue
            for part in self._splits(condition, cases & holds, cases & ~holds, left):
                if price(part) < budget:
                    best, budget = part, price(part)
        self.failed[cases] = budget
        return best

    def _splits(self, condition: Part, yes: Cases, no: Cases, budget: float) -> Iterator[Form]:
        chosen, other = self._single(yes, budget), self._single(no, budget)
        if chosen and other:
            yield Form(Op.SELECT, (condition, chosen, other))
            if budget > 1 and not (yes | no) & ~(self.ones | self.zeros):
                yield from self._moving_thresholds(condition, yes, no)
        if chosen and (rest := self._rest(no, other, budget - self.drawer.price(chosen))):
            yield Form(Op.SELECT, (condition, chosen, rest))
        if other and (rest := self._rest(yes, chosen, budget - self.drawer.price(other))):
            yield Form(Op.SELECT, (condition, rest, other))

    def _rest(self, cases: Cases, single: Part | None, budget: float) -> Part | None:
        """Another split takes a line, which a single piece may beat already."""
        budget = min(budget, self.drawer.price(single)) if single else budget
        return self.cheapest(cases, budget) if budget > 1 + _LEAST else None

    def _moving_thresholds(self, condition: Part, yes: Cases, no: Cases) -> Iterator[Form]:
        """Two comparisons of one value share a line: `x < (on ? high : low)` is a hysteresis."""
        for (op, x), bounds in self.drawer.thresholds.items():
            fitting = [bound for bound, cases in bounds if not yes & ~self._where_right(cases)]
            for chosen, (other, cases) in itertools.product(fitting, bounds):
                if not no & ~self._where_right(cases):
                    yield Form(op, (x, Form(Op.SELECT, (condition, chosen, other))))

    def _single(self, cases: Cases, budget: float) -> Part | None:
        for price, wrong, part in self.pieces:
            if price >= budget:
                break
            if not cases & wrong:
                return part
        return None

    def _where_right(self, holds: Cases) -> Cases:
        return (holds & self.ones) | (~holds & self.zeros)


def _operands(part: Part) -> tuple[Part, ...]:
    return part.args if isinstance(part, Form | Instruction) else ()


def _is_short(number: float) -> bool:
    return number == 0 or _TINY < abs(number) < 1 / _TINY or math.isinf(number)
