"""Turns a function's call of itself into a jump to its start, where nothing but returning follows the call.

The function must keep no variable in memory, since the callee might have been given its address.
"""

from ic11.ir.nodes import Block, Edge, Function, Instruction, Parameter, Value, resolve_all
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context


@define_function_pass(Switch.LEVEL)
def loop_tail_recursion(function: Function, context: Context) -> bool:
    ends = [] if function.locals else [block for block in function.blocks if _ends_in_own_call(block, function)]
    if not ends:
        return False
    header = function.entry
    for block in ends:
        call = block.instructions[-2]
        block.instructions[-2:] = [Instruction(Op.JUMP, span=call.span, edges=(Edge(header, call.args[1:]),))]
    parameters = [Parameter() for _ in header.parameters]
    start = Instruction(Op.JUMP, span=function.span, edges=(Edge(header, tuple(parameters)),))
    function.blocks.insert(0, Block(parameters, [start]))
    return True


def _ends_in_own_call(block: Block, function: Function) -> bool:
    if len(block.instructions) < 2 or (call := block.instructions[-2]).callee is not function:
        return False
    end, given = block.terminator, dict[Value, Value]()
    if end.op is Op.JUMP:
        (edge,) = end.edges
        end, given = edge.block.instructions[0], dict(zip(edge.block.parameters, edge.args, strict=True))
    return end.op is Op.RETURN and resolve_all(end.args, given) == call.outputs
