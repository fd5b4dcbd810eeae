"""Joins two comparisons that exclude each other and lead to the same place, with a flag that says which it was.

    if (t < 290) d.On = 1; else if (t > 296) d.On = 0;        slt a t 290; sgt b t 296; beq a b E; s d On a; E:

At most one of them holds, so they differ exactly when one does. With NaN neither holds.
"""

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.facts import Facts
from ic11.analysis.transfer import result_of
from ic11.ir.nodes import ONE, ZERO, Block, Edge, Function, Instruction, Value
from ic11.ir.operations import MIRRORED, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks
from ic11.optimize.context import Context


@define_function_pass(Switch.JUMPS)
def merge_exclusive_tests(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    for head in flow.order:
        branch = head.terminator
        if not (first := _comparison_of(head)):
            continue
        yes, no = branch.edges
        second = _comparison_of(no.block)
        if not second or no.block.instructions[:-1] != [second] or no.args or len(flow.incoming[no.block]) > 1:
            continue
        also, neither = no.block.edges
        if yes.block is not also.block or yes.args == also.args or not _excludes(yes, second, context.facts):
            continue
        flags: dict[tuple[Value, Value], Value] = {(ONE, ZERO): first, (ZERO, ONE): second}
        pairs = list(zip(yes.args, also.args, strict=True))
        if all(a is b or (a, b) in flags for a, b in pairs) and context.choices.pays("merge tests", branch.span, 1):
            either = Instruction(Op.SNE, (first, second), branch.span)
            head.instructions[-1:-1] = [second, either]
            onward = Edge(yes.block, tuple(flags.get(pair, pair[0]) for pair in pairs))
            branch.args, branch.edges = (either,), (onward, Edge(neither.block, neither.args))
            drop_unreachable_blocks(function)
            return True
    return False


def _comparison_of(block: Block) -> Instruction | None:
    match block.terminator:
        case Instruction(Op.BRANCH, (Instruction(op) as test,)) if op in MIRRORED:
            return test
    return None


def _excludes(edge: Edge, test: Instruction, facts: Facts) -> bool:
    return result_of(test.op, tuple([facts.along(arg, edge) for arg in test.args])).truth is False
