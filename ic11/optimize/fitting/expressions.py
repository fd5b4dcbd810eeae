"""Replaces arithmetic on one integer with a shorter term that has the same table.

    i + 1 == 60 ? 0 : i + 1           mod
    (on ? 3 : 5) * 10 + 1             select
    m == 1 || m == 4 || m == 6        clamp, ext

The facts give the integer's range, and the two terms are equal on all of it. A value of which only the truth is used
counts as 0 or 1, whatever it is.
"""

import functools
from collections.abc import Callable

from ic11.analysis.lattice import Fact
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import ZERO, Function, Instruction, Value
from ic11.ir.operations import MIRRORED, TESTS, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context
from ic11.optimize.costs import is_fused
from ic11.optimize.fitting.formulas import fit
from ic11.optimize.fitting.pieces import Stretch, stretch_of, tabulate
from ic11.optimize.fitting.terms import Call, Term, X, call, calls_in, insert, views_of

_NEAR, _FAR = 4, 8
"""How many instructions back the variable may lie."""
_TRUTH, _FALSITY = call(Op.SNE, X, 0), call(Op.SEQ, X, 0)


def refit_plainly(root: Instruction, fact_of: Callable[[Value], Fact], users: Users) -> tuple[Term, Value] | None:
    """A term that is better in every way, and its variable. `simplify` asks this of each instruction."""
    best, most = None, 1
    for variable, term in views_of(root, _NEAR).items():
        if not isinstance(term, Call) or _bounds_a_counter(root, users):
            break
        stretch = stretch_of(fact_of(variable))
        if stretch == (0, 1) or _asks_only_truth(term):  # Guard: otherwise 0 and 1 do not stand for all values.
            better = _refit(term, (0, 1), True) or term
            if better is X and stretch != (0, 1):
                better = _TRUTH  # Guard: the truth of 5 is not 5.
            if better != term and (variable not in root.args or better in (X, _FALSITY)):
                return better, variable
        elif stretch and (better := _refit(term, stretch, True) or term) != term:
            saving = _saving(root, variable, better, users)
            if saving >= most:
                best, most = (better, variable), saving
    return best


@define_function_pass(Switch.EXPRESSIONS)
def refit_expressions(function: Function, context: Context) -> bool:
    """Packed literals hide what a test says about its operand, so they wait until the other passes are done."""
    users = find_users(function)
    for block in function.blocks:
        for root in reversed(block.instructions):
            for variable, term in () if _bounds_a_counter(root, users) else views_of(root, _FAR).items():
                if not _is_nested(term) or not (stretch := stretch_of(context.facts.at(variable, block))):
                    continue
                if not (better := _refit(term, stretch, False)):
                    continue
                fuses = isinstance(better, Call) and better.op in TESTS and all(u.op is Op.BRANCH for u in users[root])
                if _saving(root, variable, better, users) + fuses - is_fused(root, users) > 0:
                    function.replace_instructions({root: insert(better, variable, block, root)})
                    return True
    return False


def _is_nested(term: Term) -> bool:
    return isinstance(term, Call) and any(isinstance(arg, Call) for arg in term.args)


def _bounds_a_counter(test: Instruction, users: Users) -> bool:
    """Such a test takes no line, and is where the counter's range comes from."""
    return test.op in MIRRORED and any(test.args[0] in edge.args for user in users[test] for edge in user.edges)


@functools.lru_cache(maxsize=1 << 12)
def _refit(term: Term, stretch: Stretch, plain: bool) -> Term | None:
    table = tabulate(term, [stretch])
    return fit(table, plain) if table else None


def _asks_only_truth(term: Call) -> bool:
    return all(
        X not in each.args[1:] and (each.op is Op.SELECT or (each.op in (Op.SEQ, Op.SNE) and each.args[1] is ZERO))
        for each in calls_in(term)
        if X in each.args
    )


def _saving(root: Instruction, variable: Value, better: Term, users: Users) -> int:
    """The instructions that go with the root, less the new ones. One that must stay can serve the new term too."""
    going: set[Value] = set()
    staying: set[Value] = set()

    def drop(instruction: Instruction) -> None:
        going.add(instruction)
        for arg in instruction.args:
            if isinstance(arg, Instruction) and arg is not variable and arg not in going:
                drop(arg) if going.issuperset(users[arg]) else staying.add(arg)

    drop(root)
    free = {views_of(each, _NEAR).get(variable) for each in staying - going}
    return len(going) - len(calls_in(better).keys() - free)
