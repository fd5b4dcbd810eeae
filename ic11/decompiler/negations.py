"""Writes a condition as plainly as NaN allows."""

import attrs

from ic11.decompiler.domains import Domain, Domains
from ic11.decompiler.routines import Connective, Operator, Term, Tree, parts
from ic11.ir.nodes import ONE, ZERO, Constant
from ic11.ir.operations import MIRRORED, OPPOSITE_WITHOUT_NAN, Op

_OTHER_CONNECTIVE = {Connective.BOTH: Connective.EITHER, Connective.EITHER: Connective.BOTH}
_AS_CONNECTIVE: dict[Operator, Connective] = {Op.AND: Connective.BOTH, Op.OR: Connective.EITHER}
_POSITIVE: dict[Operator, Op] = {Op.SDNS: Op.SDSE, Op.SNANZ: Op.SNAN}


def plainest(tree: Tree, domains: Domains, *, negated: bool = False) -> Tree:
    """The same value, or its negation. Only the top of the tree and the conditions below it are rewritten."""
    if not isinstance(tree, Term):
        return _negation(tree) if negated else tree
    op, args = tree.op, tree.args
    are_flags = all(domains.of(arg) is Domain.BOOL for arg in args)
    if op is Connective.NOT:
        return plainest(args[0], domains, negated=not negated)
    if op in _POSITIVE:
        return plainest(attrs.evolve(tree, op=_POSITIVE[op]), domains, negated=not negated)
    if isinstance(op, Op) and op in MIRRORED and are_flags and isinstance(args[1], Constant):
        if_false, if_true = (op.evaluate(flag, args[1].value) for flag in (0.0, 1.0))
        if if_false != if_true:
            return plainest(args[0], domains, negated=negated != bool(if_false))
    if op in (Op.SEQ, Op.SNE):
        return attrs.evolve(tree, op=Op.SEQ if (op is Op.SEQ) != negated else Op.SNE)
    if op is Op.SELECT and args[1:] in ((ONE, ZERO), (ZERO, ONE)):
        return plainest(Term(Op.SNE, (args[0], ZERO)), domains, negated=negated != (args[1] is ZERO))
    connective = op if isinstance(op, Connective) else _AS_CONNECTIVE.get(op) if are_flags else None
    if connective:
        inside = Term(connective, tuple(plainest(arg, domains) for arg in args))
        opposite = Term(_OTHER_CONNECTIVE[connective], tuple(plainest(arg, domains, negated=True) for arg in args))
        forms = (opposite, _negation(inside)) if negated else (inside, _negation(opposite))
        return min(forms, key=count_negations)
    if negated and isinstance(op, Op) and op in OPPOSITE_WITHOUT_NAN and tree.is_ordered:
        return attrs.evolve(tree, op=OPPOSITE_WITHOUT_NAN[op])
    return _negation(tree) if negated else tree


def count_negations(tree: Tree) -> int:
    return sum(isinstance(each, Term) and each.op is Connective.NOT for each in parts(tree))


def _negation(tree: Tree) -> Term:
    return Term(Connective.NOT, (tree,))
