"""The tables of terms, and the terms that are fitted to tables, against the chip's arithmetic point by point."""

import random

import pytest

from ic11.analysis.lattice import Fact
from ic11.ir.nodes import Constant, constant
from ic11.ir.operations import Op
from ic11.optimize.fitting.formulas import fit
from ic11.optimize.fitting.pieces import stretch_of, table_of_points, tabulate
from ic11.optimize.fitting.terms import Call, X, call, count_calls
from ic11_emulator.game.faults import Fault

OPS = [op for op in Op if op.is_pure and op is not Op.MOVE]
COMMON = [Op.ADD, Op.SUB, Op.MUL, Op.MOD, Op.SELECT, Op.SLT, Op.SEQ, Op.MIN, Op.CLAMP, Op.ABS]
NUMBERS = [0, 1, -1, 2, 3, 7, -5, 12, 0.1, 2.5, 2**53 - 9, 2**49 + 1]


def evaluate(term, x):
    if isinstance(term, Call):
        return term.op.evaluate(*(evaluate(arg, x) for arg in term.args))
    return term.value if isinstance(term, Constant) else float(x)


def random_term(draw, depth):
    if depth == 0 or draw.random() < 0.2:
        return X if draw.random() < 0.55 else constant(draw.choice(NUMBERS))
    op = draw.choice(COMMON if draw.random() < 0.8 else OPS)
    return call(op, *(random_term(draw, depth - 1) for _ in op.operands))


def entry(table, x):
    (piece,) = [piece for piece in table if piece.low <= x <= piece.high]
    found = piece.at(x)
    return found.value if isinstance(found, Constant) else found


@pytest.mark.parametrize("seed", range(4))
def test_a_table_and_its_fitted_term_agree_with_the_term_at_every_point(seed):
    draw, fitted = random.Random(seed), 0
    for _ in range(500):
        term, low = random_term(draw, 3), draw.randint(-15, 5)
        points = range(low, low + draw.randint(1, 30))
        table = tabulate(term, [(points[0], points[-1])])
        try:
            wanted = pytest.approx([evaluate(term, x) for x in points], rel=0, abs=0, nan_ok=True)
        except Fault:
            assert table is None
            continue
        if table is not None:
            assert [entry(table, x) for x in points] == wanted
            if (better := fit(table)) is not None:
                assert [evaluate(better, x) for x in points] == wanted
                fitted += 1
    assert fitted > 250


def test_a_wide_range_takes_few_pieces():
    step = call(Op.ADD, X, 1)
    table = tabulate(call(Op.SELECT, call(Op.SEQ, step, 10**12), 0, step), [(0, 10**12 - 1)])
    assert len(table) <= 3
    assert fit(table) == call(Op.MOD, step, 10**12)


@pytest.mark.parametrize(
    ("entries", "lines"),
    [
        ([7, 7, 7], 0),
        ([10, 25, 40, 55], 2),
        ([5, 4, 3, 2], 1),
        ([0, 0.1, 0.2, 0.3], 1),
        ([1, 2, 4, 8, 16], 1),
        ([1, 2, 3, 0], 2),
        ([0, 1, 1, 0, 1], 1),
        ([3, 7, 2, 9, 0, 15], 2),
        ([300, 1200, 600, 900, 300, 1500, 2100], 3),
        ([0.5, 0.25, 1.75, 1, 0.75], 3),
    ],
)
def test_the_lines_of_a_table(entries, lines):
    assert count_calls(fit(table_of_points(dict(enumerate(map(constant, entries)))))) == lines


@pytest.mark.parametrize("fact", [Fact(0, 3), Fact(0, 3, whole=True, nan=True), Fact(0, 2.0**60, whole=True)])
def test_only_exact_integers_make_a_stretch(fact):
    assert stretch_of(fact) is None
