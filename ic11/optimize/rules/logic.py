"""Identities of comparisons and flags.

A comparison with NaN is false both ways round, so each rule that reverses one first asks whether NaN can occur.
"""

from ic11.ir.nodes import (
    ONE,
    ZERO,
    Address,
    Constant,
    FunctionAddress,
    Instruction,
    Value,
    constant,
)
from ic11.ir.operations import MIRRORED, OPPOSITE, OPPOSITE_WITHOUT_NAN, Op
from ic11.optimize.rules.algebra import are_exact, shifted
from ic11.optimize.rules.rewriting import Rule, Site

_DEPTH = 4


def as_condition(value: Value, site: Site, depth: int = _DEPTH) -> Value:
    """A value that is zero exactly when this one is, and no dearer."""
    match value:
        case Address() | FunctionAddress():
            return ONE
        case Instruction(Op.SNE, (x, Constant(0))) | Instruction(Op.ABS, (x,)) | Instruction(Op.SUB, (Constant(0), x)):
            return as_condition(x, site, depth)
        case Instruction(Op.SUB, (Constant() as minuend, x)) if site[minuend].is_finite and site.is_private(value):
            return site.emit(Op.SNE, x, minuend)
        case Instruction(Op.REM, (x, y)) if site[x].is_integer and site[y].is_integer and site.is_private(value):
            return site.emit(Op.MOD, x, y)
        case Instruction(Op.SELECT, (test, chosen, other)) if depth and site.is_private(value):
            arms = (as_condition(chosen, site, depth - 1), as_condition(other, site, depth - 1))
            if arms != (chosen, other):
                return site.emit(Op.SELECT, test, *arms)
    return value


def _negated(value: Value, site: Site, depth: int = _DEPTH) -> Value | None:
    """`!value`, if that costs no more than the value itself."""
    match value:
        case Constant(number):
            return constant(number == 0)
        case Instruction(Op.SEQ, (x, Constant(0))) if site[x].is_flag:
            return x
        case Instruction(op, args) if op.is_pure and site.is_private(value):
            if op in OPPOSITE:
                return site.emit(OPPOSITE[op], *args)
            if op in OPPOSITE_WITHOUT_NAN and not any(site[arg].nan for arg in args):
                return site.emit(OPPOSITE_WITHOUT_NAN[op], *args)
            if op is Op.SELECT and depth:
                chosen, other = (_negated(arm, site, depth - 1) for arm in args[1:])
                return chosen and other and site.emit(Op.SELECT, args[0], chosen, other)
    return None


def _compare(test: Instruction, site: Site) -> Value | None:
    op = test.op
    match test.args:
        case x, y if x is y:
            return ZERO if op in (Op.SLT, Op.SGT) else site.emit(Op.SNAN if op is Op.SNE else Op.SNANZ, x)
        case Address(storage, offset), Address(other, other_offset) if storage is other:
            return constant(op.evaluate(offset, other_offset))
        case (Address() | FunctionAddress(), Address() | FunctionAddress() | Constant(0)) | (
            Constant(0),
            Address() | FunctionAddress(),
        ):
            return constant(op is Op.SNE) if op in OPPOSITE else None
        case Instruction(Op.ADD, (x, Address(storage, offset))), Address(other, other_offset) if storage is other:
            return site.emit(op, x, other_offset - offset) if site[x].is_integer else None
        case Instruction(Op.ADD, (x, Address() as base)), Instruction(Op.ADD, (y, same)) if same is base:
            return site.emit(op, x, y) if are_exact(site, *test.args, x, y) else None
        case Instruction(Op.MUL, (x, Constant(scale) as factor)), Instruction(Op.MUL, (y, same)) if same is factor:
            if scale > 0 and are_exact(site, *test.args, x, y, factor):  # Guard: rounding makes unequal values equal.
                return site.emit(op, x, y)
        case Instruction(Op.ADD, (x, Constant(step))) as total, Constant() as bound if site.is_private(total):
            if are_exact(site, total, x, bound, total.args[1]) and (moved := shifted(bound, -step)):
                return site.emit(op, x, moved)
        case Instruction(Op.SUB, (Constant() as minuend, x)) as rest, Constant(number) as bound if number:
            moved = shifted(minuend, -number)
            if moved and site.is_private(rest) and are_exact(site, rest, x, bound, minuend):
                return site.emit(MIRRORED[op], x, moved)
        case Instruction(Op.MUL, (x, Constant(scale) as factor)) as product, Constant(number) as bound if scale > 0:
            if are_exact(site, product, x, bound, factor) and number % scale == 0:
                return site.emit(op, x, number / scale)
        case Instruction(Op.XOR, (x, Constant(flips) as key)) as flipped, Constant(number) as bound if op in OPPOSITE:
            if site.is_private(flipped) and all(site[each].is_integer for each in (x, key, bound)):
                return site.emit(op, x, int(flips) ^ int(number))
        case Instruction(Op.SUB, (x, y)) as difference, Constant(0) if site.is_private(difference):
            if site[x].is_bounded or site[y].is_bounded:  # A difference underflows gradually, never to 0.
                return site.emit(op, x, y)
    return _compare_with_zero(test, site)


def _compare_with_zero(test: Instruction, site: Site) -> Value | None:
    x, bound = test.args
    if bound is ZERO and test.op in OPPOSITE:
        if test.op is Op.SEQ and (negation := _negated(x, site)):
            return negation
        simpler = as_condition(x, site)
        return None if simpler is x else site.emit(test.op, simpler, 0)
    if site[x].low >= 0 and not site[x].nan and isinstance(bound, Constant):  # A test for zero needs no comparing.
        splits_at_one = site[x].whole and bound is ONE
        if (test.op, bound) == (Op.SGT, ZERO) or (test.op is Op.SGE and splits_at_one):
            return site.emit(Op.SNE, x, 0)
        if (test.op, bound) == (Op.SLE, ZERO) or (test.op is Op.SLT and splits_at_one):
            return site.emit(Op.SEQ, x, 0)
    return None


LOGIC_RULES: dict[Op, Rule] = dict.fromkeys(MIRRORED, _compare)
