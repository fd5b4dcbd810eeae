"""Identities of `select`. `a && b` is `select a, b, 0`, which holds for any values and cannot fault."""

from ic11.analysis.transfer import result_of
from ic11.ir.nodes import UNDEFINED, ZERO, Constant, Instruction, Value
from ic11.ir.operations import OPPOSITE_WITHOUT_NAN, Op
from ic11.optimize.rules.logic import as_condition
from ic11.optimize.rules.rewriting import Rule, Site


def _select(choice: Instruction, site: Site) -> Value | None:
    test, chosen, other = choice.args
    if site[test].truth is not None:
        return chosen if site[test].truth else other
    if chosen is other or UNDEFINED in (chosen, other):
        return other if chosen is UNDEFINED else chosen
    if (simpler := as_condition(test, site)) is not test:
        return site.emit(Op.SELECT, simpler, chosen, other)
    match test, chosen, other:
        case Instruction(Op.SEQ, (x, Constant(0))), _, _:
            return site.emit(Op.SELECT, x, other, chosen)
        case _, Constant(1), Constant(0):
            return site.emit(Op.SNE, test, 0)
        case _, Constant(0), Constant(1):
            return site.emit(Op.SEQ, test, 0)
    for rule in (_select_by_order, _select_of_twins):
        if better := rule(choice, site):
            return better
    return None


def _select_by_order(choice: Instruction, site: Site) -> Value | None:
    """`a < b ? a : b` is `min`, unless `a` is NaN: then the test fails and `b` is chosen, where `min` gives NaN."""
    test, chosen, other = choice.args
    if not (isinstance(test, Instruction) and test.op in OPPOSITE_WITHOUT_NAN):
        return None
    lower, higher = test.args if test.op in (Op.SLT, Op.SLE) else test.args[::-1]
    if {chosen, other} == {lower, higher} and not site[chosen].nan:
        return site.emit(Op.MIN if chosen is lower else Op.MAX, chosen, other)
    match other:  # `x < low ? low : min(x, high)`, and its mirror image. NaN passes through both forms.
        case Instruction(Op.MIN, (x, high)) if (x, chosen) == (lower, higher) and _are_ordered(chosen, high, site):
            return site.emit(Op.CLAMP, x, chosen, high)
        case Instruction(Op.MAX, (x, low)) if (chosen, x) == (lower, higher) and _are_ordered(low, chosen, site):
            return site.emit(Op.CLAMP, x, low, chosen)
    for x, negation, bound in ((lower, chosen, higher), (higher, other, lower)):
        match negation:
            case Instruction(Op.SUB, (Constant(0), y)) if y is x and x in (chosen, other) and bound is ZERO:
                return site.emit(Op.ABS, x)
    return None


def _are_ordered(low: Value, high: Value, site: Site) -> bool:
    return result_of(Op.SLE, (site[low], site[high])).truth is True

    return None


def _select_of_twins(choice: Instruction, site: Site) -> Value | None:
    test, chosen, other = choice.args
    match chosen, other:
        case Instruction(Op.ADD, (x, Constant(1 | -1 as step))), _ if x is other and site[test].is_flag:
            return site.emit(Op.ADD if step == 1 else Op.SUB, x, test) if site.is_private(chosen) else None
        case Instruction(op, args) as first, Instruction(other_op, other_args) as second if op is other_op:
            differing = [index for index, pair in enumerate(zip(args, other_args, strict=False)) if len({*pair}) > 1]
            if op.is_pure and len(differing) == 1 and site.is_private(first) and site.is_private(second):
                operands = [*args]  # Both were computed, so the one that is kept cannot be a new fault.
                operands[differing[0]] = site.emit(Op.SELECT, test, args[differing[0]], other_args[differing[0]])
                return site.emit(op, *operands)
    return None


SELECT_RULES: dict[Op, Rule] = {Op.SELECT: _select}
