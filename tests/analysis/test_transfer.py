"""The value facts and the folding, against the chip's arithmetic."""

import functools
import math
import random

import pytest

from ic11.analysis.implications import assuming
from ic11.analysis.lattice import FLAG, Fact, exactly
from ic11.analysis.transfer import may_fault, result_of
from ic11.ir.nodes import Instruction, Parameter
from ic11.ir.operations import MIRRORED, OPPOSITE, OPPOSITE_WITHOUT_NAN, Op
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.tables import INSTRUCTIONS

EDGES = [0.0, 1.0, 0.5, 2.0, 52.0, 53.0, 63.0, 64.0, 2.0**31, 2.0**53 - 1, 2.0**53, 2.0**64, 5e-324, 1e308, math.inf]
SPECIAL = [*EDGES, *(-edge for edge in EDGES[1:]), math.nan]

for_each_pure_op = pytest.mark.parametrize("op", [op for op in Op if op.is_pure], ids=lambda op: op.mnemonic)


def samples(operands, count=1500):
    """Tuples of numbers, each with a tuple of facts that they fit."""
    generator = random.Random(11)

    def number():
        options = (
            generator.choice(SPECIAL),
            generator.randint(-9, 9),
            generator.randint(0, 60),
            generator.uniform(-9, 9),
        )
        return float(generator.choice(options))

    for _ in range(count):
        groups = [[number() for _ in range(generator.randint(1, 3))] for _ in range(operands)]
        yield (
            tuple(group[0] for group in groups),
            tuple(functools.reduce(Fact.join, map(exactly, group)) for group in groups),
        )


@for_each_pure_op
def test_the_result_fits_its_fact(op):
    for values, facts in samples(len(op.operands)):
        try:
            result = op.evaluate(*values)
        except Fault:
            assert may_fault(op, facts), values
            continue
        is_sum_or_product = op in (Op.ADD, Op.SUB, Op.MUL, Op.LERP)
        overflows = is_sum_or_product and all(map(math.isfinite, values)) and not math.isfinite(result)
        assert overflows or result_of(op, facts).admits(result), (values, facts)


@for_each_pure_op
def test_constants_fold_to_what_the_chip_computes(op):
    for values, _ in samples(len(op.operands), 300):
        try:
            expected = None if op is Op.MOVE else op.evaluate(*values) + 0.0
        except Fault:
            expected = None
        assert repr(result_of(op, tuple(map(exactly, values))).constant) == repr(expected), values


@pytest.mark.parametrize("op", MIRRORED, ids=lambda op: op.mnemonic)
def test_a_branch_narrows_only_as_far_as_is_true(op):
    test = Instruction(op, (Parameter(), Parameter()))
    for values, facts in samples(2):
        general = {test: FLAG, **dict(zip(test.args, facts, strict=True))}
        known = general | assuming({}, test, bool(op.evaluate(*values)), general.__getitem__)
        assert all(known[arg].admits(value) for arg, value in zip(test.args, values, strict=True)), (values, facts)


def test_the_tables_of_comparisons():
    for (a, b), _ in samples(2):
        for op, mirrored in MIRRORED.items():
            assert op.evaluate(a, b) == mirrored.evaluate(b, a)
            if op in OPPOSITE or not (math.isnan(a) or math.isnan(b)):
                assert op.evaluate(a, b) != (OPPOSITE | OPPOSITE_WITHOUT_NAN)[op].evaluate(a, b)


def test_rem_is_the_remainder_of_c():
    for (a, b), _ in samples(2):
        expected = math.nan if math.isinf(a) or b == 0 else math.fmod(a, b)
        assert repr(Op.REM.evaluate(a, b) + 0.0) == repr(expected + 0.0)


@pytest.mark.parametrize("op", [op for op in Op if op.mnemonic in INSTRUCTIONS], ids=lambda op: op.mnemonic)
def test_operations_agree_with_the_games_table(op):
    kinds = ["device" if kind == "pin" else kind for kind in INSTRUCTIONS[op.mnemonic].operands]
    assert op.has_result == (kinds[:1] in (["dest"], ["inout"]))
    assert list(op.operands) == [kind for kind in kinds if kind != "dest"]
