"""Whether a variable or an expression is a `bool`, an `int` or a `num`."""

import enum
from collections import defaultdict
from collections.abc import Iterator

from ic11.analysis.lattice import Fact, exactly
from ic11.decompiler.routines import Connective, Routine, Stepping, Term, Tree, parts
from ic11.ir.nodes import Constant, Setting, Storage
from ic11.ir.operations import TESTS, Effect, Op


class Domain(enum.IntEnum):
    """Each holds those before it."""

    BOOL = 0
    INT = 1
    NUM = 2


def domain_of_fact(fact: Fact) -> Domain:
    return Domain.BOOL if fact.is_flag else Domain.INT if fact.is_integer else Domain.NUM


class Domains:
    """Every variable starts as a `bool`, and widens until all that it is given fits."""

    def __init__(self, routines: list[Routine]) -> None:
        self._variables: dict[Tree, Domain] = defaultdict(lambda: Domain.BOOL)
        flows = [flow for routine in routines for flow in _flows(routine)]
        while widening := [(variable, value) for variable, value in flows if self.of(value) > self.of(variable)]:
            for variable, value in widening:
                self._variables[variable] = max(self.of(variable), self.of(value))

    def of(self, tree: Tree) -> Domain:
        match tree:
            case Storage():
                return self._variables[tree]
            case Constant(value):
                return domain_of_fact(exactly(value))
            case Setting(_, value):
                return max(domain_of_fact(exactly(value)), Domain.INT)
        assert isinstance(tree, Term)
        op, known = tree.op, domain_of_fact(tree.fact)
        if isinstance(op, Stepping):
            return max(self.of(tree.args[0]), Domain.INT)
        if isinstance(op, Connective) or op in TESTS:
            return Domain.BOOL
        if isinstance(tree.detail, Routine):
            return self.of(tree.detail.result) if tree.detail.result else Domain.NUM
        widest = max(map(self.of, tree.args[op is Op.SELECT :]), default=Domain.NUM)
        if op in (Op.SELECT, Op.MIN, Op.MAX, Op.ROUND, Op.TRUNC) and widest < Domain.NUM:
            return widest
        if op in (Op.AND, Op.OR, Op.XOR):
            return min(widest, Domain.INT)
        if op.is_bitwise or op in (Op.EXT, Op.INS) or (op in (Op.ADD, Op.SUB, Op.ABS) and widest < Domain.NUM):
            return Domain.INT
        return known if op.effect is Effect.READ else max(known, Domain.INT)


def _flows(routine: Routine) -> Iterator[tuple[Tree, Tree]]:
    """Each variable with a value that it is given."""
    trees = (each for action in routine.actions() for each in parts(action.value))
    yield from ((each.args[0], each) for each in trees if isinstance(each, Term) and isinstance(each.op, Stepping))
    for stretch in routine.stretches.values():
        if routine.result and not stretch.ways and stretch.end.value:
            yield routine.result, stretch.end.value
        for action in stretch.actions:
            if isinstance(action.target, Storage) and action.value:
                yield action.target, action.value
            if action.callee and isinstance(action.value, Term):
                yield from zip(action.callee.parameters, action.value.args, strict=True)
