"""Lets an arm run on into the tests that follow it, where they are sure to fail, instead of jumping past them.

    if (t < 290) a(); else if (t > 296) b();        becomes        if (t < 290) a(); if (t > 296) b();

That saves the jump, for the price of a step. It is `thread_jumps` in reverse, and so must come after it.
"""

from collections.abc import Iterator

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.facts import Facts
from ic11.ir.nodes import Block, Edge, Function, Value
from ic11.ir.operations import MIRRORED, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context
from ic11.optimize.decisions.regions import Region, followers, table_of_tests

_MOST_TESTS = 8

_Path = list[tuple[Value, bool]]
"""Conditions, and how each came out."""


@define_function_pass(Switch.JUMPS)
def fall_into_tests(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    redirected: dict[Edge, Block] = {}
    served: set[Block] = set()
    for block in reversed(flow.order):
        if block.terminator.op is not Op.JUMP or len(block.instructions) == 1:
            continue
        for test, path in _tests_beside(block, flow):
            if test in served or not _leads_to(test, block.edges[0], path, flow, context.facts):
                continue
            if context.choices.pays("fall through", block.terminator.span, 0.75, slows=True):
                redirected[block.edges[0]] = test
                served.add(test)
                break
    for jump, test in redirected.items():
        jump.block, jump.args = test, ()
    return bool(redirected)


def _tests_beside(block: Block, flow: ControlFlow) -> Iterator[tuple[Block, _Path]]:
    """The other arms of the branches above a block, each with the turns that lead from there to the block."""
    path: _Path = []
    below = block
    for _ in range(_MOST_TESTS):
        if (head := flow.dominator[below]) is below:
            return
        if len(flow.incoming[below]) == 1:  # Guard: otherwise the branch may have gone either way.
            path = [*path, *((condition, head.edges[0].block is below) for condition in head.terminator.args)]
        for edge in head.edges:
            if not flow.dominates(edge.block, block) and _is_test(edge.block, flow):
                yield edge.block, path
        below = head


def _is_test(block: Block, flow: ControlFlow) -> bool:
    """Its one way in means that all it uses is known at the branch before it, and so in that branch's other arm."""
    *code, branch = block.instructions
    return (
        branch.op is Op.BRANCH
        and len(flow.incoming[block]) == 1
        and not block.parameters  # Guard: the arm would bring no values.
        and all(each.op in MIRRORED and each is branch.args[0] for each in code)  # Guard: the arm would run it too.
    )


def _leads_to(test: Block, jump: Edge, path: _Path, flow: ControlFlow, facts: Facts) -> bool:
    """Whether a run that is about to take the jump would get to the same place, with the same values, from here."""
    tests = [block for block in followers(test, flow) if _is_test(block, flow) and block is not jump.block]
    region = Region(test, tests, lambda value: facts.along(value, jump))
    if all(edge.block is not jump.block for edge in region.exits):
        return False
    table = table_of_tests([*region.conditions, *(condition for condition, _ in path)], region.fact_of)
    if not (cases := table.all):
        return False
    for condition, holds in path:
        cases &= table.truth(condition) if holds else ~table.truth(condition)
    ends = region.ends(table, cases)
    return ends.keys() == {(jump.block, jump.args)}  # Guard: no case may end elsewhere.
