"""Joins two comparisons that exclude each other and lead to the same place, with a flag that says which it was.

    if (t < 290) d.On = 1; else if (t > 296) d.On = 0;        slt a t 290; sgt b t 296; beq a b E; s d On a; E:

At most one of them holds, so they differ exactly when one does. With NaN neither holds.
"""

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.transfer import result_of
from ic11.ir.nodes import ONE, ZERO, Edge, Function, Instruction, Value
from ic11.ir.operations import MIRRORED, Op
from ic11.optimize.blocks import drop_unreachable_blocks
from ic11.optimize.context import Context, for_each_function


@for_each_function
def merge_exclusive_tests(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    for head in flow.order:
        match head.terminator, head.edges and head.edges[-1].block.instructions:
            case Instruction(Op.BRANCH, (Instruction() as first,)) as branch, [second, Instruction(Op.BRANCH) as other]:
                pass
            case _:
                continue
        (yes, no), (also, neither) = branch.edges, other.edges
        if not (first.op in MIRRORED and second.op in MIRRORED and other.args == (second,) and yes.block is also.block):
            continue
        flags: dict[tuple[Value, Value], Value] = {(ONE, ZERO): first, (ZERO, ONE): second}
        pairs = list(zip(yes.args, also.args, strict=True))
        if len(flow.incoming[no.block]) > 1 or no.args or all(a is b for a, b in pairs):
            continue
        is_exclusive = (
            result_of(second.op, tuple([context.facts.along(arg, yes) for arg in second.args])).truth is False
        )
        if (
            is_exclusive
            and all(a is b or (a, b) in flags for a, b in pairs)
            and context.choices.pays("merge tests", branch.span, 1)
        ):
            either = Instruction(Op.SNE, (first, second), branch.span)
            head.instructions[-1:-1] = [second, either]
            onward = Edge(yes.block, tuple(flags.get(pair, pair[0]) for pair in pairs))
            branch.args, branch.edges = (either,), (onward, Edge(neither.block, neither.args))
            drop_unreachable_blocks(function)
            context.forget_facts()
            return True
    return False
