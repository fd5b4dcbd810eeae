"""A decision table: every way in which some comparisons can come out, and what each value is in each such case.

The constants that a value is compared with cut its range into cells, and NaN is a cell of its own. Two values that
are compared with each other have the cells less, equal, greater and unordered. A case is one cell of each subject, and
a set of cases is a bit mask, so two spellings of a decision have equal masks. The table may list cases that cannot
occur, but never lacks one that can: whatever holds in all of its cases holds in every run.
"""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Iterator

from ic11.analysis.lattice import Fact, exactly
from ic11.analysis.transfer import result_of
from ic11.ir.nodes import ONE, ZERO, Constant, Instruction, Value, constant
from ic11.ir.operations import MIRRORED, ROUNDINGS, Op
from ic11_emulator.game.arithmetic import OPERATIONS

FactOf = Callable[[Value], Fact]
Cases = int
Outcomes = dict[Value, Cases]
"""Each value that a decision may yield, and when it does."""
Subject = Value | tuple[Value, Value]
"""A pair stands for the sign of its difference."""

_MOST_CASES = 1 << 14
_NAN = exactly(math.nan)
_ON_FLAGS = (Op.AND, Op.OR, Op.XOR)
_KEEP_NAN = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.MIN, Op.MAX, Op.ABS, Op.SQRT, *ROUNDINGS})
_DEPTH = 6
_TESTS = {op: OPERATIONS[op.mnemonic] for op in MIRRORED}

DECISIONS = frozenset({Op.SELECT, Op.SNAN, Op.SNANZ, *MIRRORED, *_ON_FLAGS})


def is_decision(value: Instruction, fact_of: FactOf) -> bool:
    if value.op in _ON_FLAGS:
        return all(fact_of(arg).is_flag for arg in value.args)  # Guard: a case says no more of other numbers.
    return value.op in DECISIONS


class Table:
    """It looks into the `opened` decisions, and takes any other value as it comes."""

    def __init__(self, opened: Collection[Value], values: Iterable[Value], tested: Iterable[Value], fact_of: FactOf):
        self.opened, self.fact_of = opened, fact_of
        self.cells: dict[Subject, list[tuple[Fact, Cases]]] = {}
        """In rising order, with NaN last."""
        self.all: Cases = 0
        """Empty if there would be too many."""
        self._starts: dict[Subject, set[float]] = {}
        self._outcomes: dict[Value, Outcomes] = {}
        self._compared: dict[tuple[Op, Subject, float], Cases] = {}
        for value in values:  # With no cases yet, this only notes where the cells start.
            self.outcomes(value)
        for value in tested:
            self.truth(value)
        self._outcomes.clear()
        self._list_cases()

    def outcomes(self, value: Value) -> Outcomes:
        if value not in self._outcomes:
            self._outcomes[value] = self._evaluate(value)
        return self._outcomes[value]

    def truth(self, value: Value) -> Cases:
        return _union(cases & self.holds(Op.SNE, leaf, ZERO) for leaf, cases in self.outcomes(value).items())

    def knows_truth(self, value: Value) -> bool:
        """Whether the cells tell 0 from all else."""
        cells = [self.cells.get(leaf) for leaf in self.outcomes(value) if not isinstance(leaf, Constant)]
        return all(listed and all(cell.truth is not None for cell, _ in listed) for listed in cells)

    def as_flag(self, cases: Cases) -> Outcomes:
        return {ONE: cases, ZERO: self.all & ~cases}

    def holds(self, op: Op, left: Value, right: Value) -> Cases:
        """For a comparison that the table was made with, or one between the same cells."""
        if isinstance(left, Constant):
            if isinstance(right, Constant):
                return self.all if op.evaluate(left.value, right.value) else 0
            op, left, right = MIRRORED[op], right, left
        if isinstance(right, Constant):
            return self._compare(op, left, right.value)
        if (right, left) in self._starts:
            return self._compare(MIRRORED[op], (right, left), 0)
        return self._compare(op, (left, right), 0)

    def nan(self, subject: Subject) -> Cases:
        self._starts.setdefault(subject, set())
        return _union(cases for cell, cases in self.cells.get(subject, ()) if cell.nan)

    def agreement(self, first: Outcomes, second: Outcomes) -> Cases:
        """Where two values are equal, but for the sign of a zero."""
        return _union(a & b & self._equal(x, y) for x, a in first.items() for y, b in second.items() if a & b)

    def _equal(self, x: Value, y: Value) -> Cases:
        if x is y:
            return self.all
        if isinstance(x, Constant):
            x, y = y, x
        if isinstance(y, Constant):
            return _union(cases for cell, cases in self.cells.get(x, ()) if cell.constant == y.value)
        return _union(cases for cell, cases in self.cells.get((x, y), self.cells.get((y, x), ())) if cell.constant == 0)

    def _evaluate(self, value: Value) -> Outcomes:
        if not (isinstance(value, Instruction) and value in self.opened):
            is_flag = not isinstance(value, Constant) and self.fact_of(value).is_flag
            return self.as_flag(self.holds(Op.SNE, value, ZERO)) if is_flag else {value: self.all}
        op, first = value.op, self.outcomes(value.args[0])
        if op is Op.SELECT:
            chosen = self.truth(value.args[0])
            return combine([(self.outcomes(value.args[1]), chosen), (self.outcomes(value.args[2]), ~chosen)])
        if op in (Op.SNAN, Op.SNANZ):
            is_nan = _union(cases & self._is_nan(leaf) for leaf, cases in first.items())
            return self.as_flag(is_nan if op is Op.SNAN else self.all & ~is_nan)
        if op in _ON_FLAGS:
            a, b = map(self.truth, value.args)
            return self.as_flag(a & b if op is Op.AND else a | b if op is Op.OR else a ^ b)
        second = self.outcomes(value.args[1])
        return self.as_flag(_union(a & b & self.holds(op, x, y) for x, a in first.items() for y, b in second.items()))

    def _is_nan(self, leaf: Value) -> Cases:
        return self.holds(Op.SNE, leaf, leaf) if isinstance(leaf, Constant) else self.nan(leaf)

    def _compare(self, op: Op, subject: Subject, bound: float) -> Cases:
        if self.all:
            if (found := self._compared.get((op, subject, bound))) is None:
                found, test = 0, _TESTS[op]
                for cell, cases in self.cells[subject]:
                    if test(math.nan if cell.nan else cell.low, bound):
                        found |= cases
                self._compared[op, subject, bound] = found
            return found
        starts = self._starts.setdefault(subject, set())
        if op not in (Op.SLE, Op.SGT):
            starts.add(bound)  # Guard: no cell may lie on both sides of a bound.
        if op not in (Op.SLT, Op.SGE):
            starts.add(math.nextafter(bound, math.inf))  # Guard: the same.
        return 0

    def _list_cases(self) -> None:
        cells = {subject: self._cut(subject) for subject in self._starts}
        count = math.prod(map(len, cells.values()))
        if not 0 < count <= _MOST_CASES:
            return
        everything, run = (1 << count) - 1, 1
        for subject, facts in cells.items():  # As the digits of a number count up.
            first = everything // ((1 << run * len(facts)) - 1) * ((1 << run) - 1)
            self.cells[subject] = [(cell, first << run * index) for index, cell in enumerate(facts)]
            run *= len(facts)
        self.all = everything & ~self._with_lone_nan() & ~self._out_of_order()
        for subject, listed in self.cells.items():
            self.cells[subject] = [(cell, cases & self.all) for cell, cases in listed]

    def _cut(self, subject: Subject) -> list[Fact]:
        if isinstance(subject, tuple):
            cells = [exactly(-1), exactly(0), exactly(1)]
        else:
            starts = sorted({-math.inf, *(start for start in self._starts[subject] if not math.isnan(start))})
            ends = [*(math.nextafter(start, -math.inf) for start in starts[1:]), math.inf]
            cells = [Fact(low, high).meet(self.fact_of(subject)) for low, high in zip(starts, ends, strict=True)]
        if any(self.fact_of(value).nan for value in _members(subject)):
            cells.append(_NAN)  # Guard: NaN fails both a comparison and its opposite.
        return [cell for cell in cells if not cell.is_empty]

    def _with_lone_nan(self) -> Cases:
        """NaN spreads: a subject cannot be NaN alone if another is computed from all that could make it so."""
        doubtful = {subject: cases for subject in self.cells if (cases := self.nan(subject))}
        found = 0
        for result, is_nan in doubtful.items():
            sources = {source for value in _members(result) for source in _spreading_to(value, _DEPTH)}
            for subject, cases in doubtful.items():
                causes = [value for value in _members(subject) if self.fact_of(value).nan]
                if sources.issuperset(causes):  # Guard: otherwise it may be NaN alone.
                    found |= cases & ~is_nan
        return found

    def _out_of_order(self) -> Cases:
        """What lies below `target - 2` cannot lie above `target + 2`."""
        sides = [
            (pair[side], pair[1 - side], [(cell.low * (1 - 2 * side), cases) for cell, cases in listed if not cell.nan])
            for pair, listed in self.cells.items()
            if isinstance(pair, tuple)
            for side in (0, 1)
        ]
        found = 0
        for (x, low, against_low), (same, high, against_high) in itertools.permutations(sides, 2):
            if x is same and self.is_at_most(low, high):  # Guard: otherwise the two say nothing of each other.
                found |= _union(a & b for sign, a in against_low for other, b in against_high if sign < other)
        return found

    def is_at_most(self, low: Value, high: Value) -> bool:
        """Unless one is NaN. Rounding never reverses an order."""
        pairs = itertools.product(self._as_sums(low), self._as_sums(high))
        return any(self._are_in_order(*first, *second) for first, second in pairs)

    @staticmethod
    def _are_in_order(base: Value, less: Fact, other_base: Value, more: Fact) -> bool:
        return base is other_base and less.high <= more.low  # Guard: the sums must differ only upwards.

    def _as_sums(self, value: Value) -> Iterator[tuple[Value, Fact]]:
        yield from ((ZERO, self.fact_of(value)), (value, exactly(0)))
        match value:
            case Instruction(Op.ADD | Op.SUB as op, (base, step)):
                yield base, result_of(op, (exactly(0), self.fact_of(step)))


def combine(parts: Iterable[tuple[Outcomes, Cases]]) -> Outcomes:
    """The value that is each of these in the cases beside it."""
    found: Outcomes = {}
    for outcomes, within in parts:
        for leaf, cases in outcomes.items():
            found[leaf] = found.get(leaf, 0) | (cases & within)
    return found


def bounds_between(below: Fact, above: Fact) -> Iterator[tuple[Op, Constant]]:
    """The comparisons that tell two neighbouring cells apart."""
    for op, bound in ((Op.SLT, above.low), (Op.SLE, below.high), (Op.SGT, below.high), (Op.SGE, above.low)):
        yield op, constant(bound)


def _union(sets: Iterable[Cases]) -> Cases:
    found = 0
    for cases in sets:
        found |= cases
    return found


def _members(subject: Subject) -> tuple[Value, ...]:
    return subject if isinstance(subject, tuple) else (subject,)


def _spreading_to(value: Value, depth: int) -> Iterator[Value]:
    """Values that make this one NaN whenever they are."""
    yield value
    if not (isinstance(value, Instruction) and depth):
        return
    if value.op in _KEEP_NAN:  # Guard: `sgn`, `pow` and `select` may give a number.
        for arg in value.args:
            yield from _spreading_to(arg, depth - 1)
