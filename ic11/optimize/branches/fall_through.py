"""Lets an arm run on into the tests that follow it, where they are sure to fail, instead of jumping past them.

    if (t < 290) a(); else if (t > 296) b();        becomes        if (t < 290) a(); if (t > 296) b();

That saves the jump, for the price of a step. It is `thread_jumps` in reverse, and so must come after it.
"""

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.facts import Facts
from ic11.analysis.transfer import result_of
from ic11.ir.nodes import Block, Edge, Function
from ic11.ir.operations import MIRRORED, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context

_MOST_TESTS = 8


@define_function_pass(Switch.JUMPS)
def fall_into_tests(function: Function, context: Context) -> bool:
    flow, facts = ControlFlow(function), context.facts
    redirected: dict[Edge, Block] = {}
    served: set[Block] = set()
    for block in reversed(flow.order):
        if block.terminator.op is not Op.JUMP or len(block.instructions) == 1:
            continue
        jump, head = block.edges[0], block
        for _ in range(_MOST_TESTS):
            head = flow.dominator[head]
            tests = [
                edge.block
                for edge in head.edges
                if _is_test(edge.block, flow) and not flow.dominates(edge.block, block)
            ]
            test = next((test for test in tests if test not in served and _leads_to(test, jump, flow, facts)), None)
            if test and head is not block and context.choices.pays("fall through", block.terminator.span, 0.75):
                redirected[jump] = test
                served.add(test)
                break
    for jump, test in redirected.items():
        jump.block, jump.args = test, ()
    return bool(redirected)


def _is_test(block: Block, flow: ControlFlow) -> bool:
    """Its one way in means that all it uses is known at the branch before it, and so in that branch's other arm."""
    *code, branch = block.instructions
    is_plain = len(flow.incoming[block]) == 1 and not block.parameters and branch.op is Op.BRANCH
    return is_plain and all(each.op in MIRRORED and each is branch.args[0] for each in code)


def _leads_to(test: Block, jump: Edge, flow: ControlFlow, facts: Facts) -> bool:
    """Whether a run that is about to take the jump would get to the same place, with the same values, from here."""
    for _ in range(_MOST_TESTS):
        fact = facts.along(test.terminator.args[0], jump)
        for comparison in test.instructions[:-1]:
            fact = result_of(comparison.op, tuple([facts.along(arg, jump) for arg in comparison.args]))
        if fact.truth is None:
            return False
        onward = test.edges[not fact.truth]
        if onward.block is jump.block:
            return onward.args == jump.args
        if not _is_test(test := onward.block, flow):
            return False
    return False
