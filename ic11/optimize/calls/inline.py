"""Replaces calls with copies of the callee, where that is expected to be shorter.

    n calls, a body of b lines, a arguments to move:   shared  b + 1 + n (a + 1)     inlined  n b

where each copy's `b` is what remains once that call's literal arguments have been folded.
"""

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.uses import find_users
from ic11.ir.cloning import Cloner
from ic11.ir.nodes import Address, Block, Edge, Function, Instruction, Literal, Program
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.cleanup.blocks import make_jump
from ic11.optimize.context import Context
from ic11.optimize.costs import count_moves, estimate_lines

_MOST_CELLS = 64
_MOST_GROWTH = 40
"""No search is offered a choice that is estimated to cost more lines than this."""


@define_pass(Switch.LEVEL)
def inline_single_calls(program: Program, context: Context) -> bool:
    """A function with one caller is never longer inside it."""
    changed = False
    calls = context.calls
    for function in calls.bottom_up():
        if len(calls.sites[function]) == 1 and function not in calls.address_taken and _may_inline(function, calls):
            _inline(*calls.sites[function][0], function)
            program.functions.remove(function)
            changed = True
    return changed


@define_pass(Switch.LEVEL)
def inline_small_functions(program: Program, context: Context) -> bool:
    """A function that grew in this round is judged in the next, when it has been simplified."""
    calls = context.calls
    unsettled: set[Function] = set()
    for function in calls.bottom_up():
        sites = [(caller, call) for caller, call in calls.sites[function] if call.callee]
        if (
            not sites
            or not _may_inline(function, calls)
            or not unsettled.isdisjoint((function, *calls.below[function]))
        ):
            continue
        blocks, users = ControlFlow(function).order, find_users(function)
        gains = {}
        for _, call in sites:
            given = zip(function.entry.parameters, call.args[1:], strict=True)
            known = [parameter for parameter, arg in given if isinstance(arg, Literal)]
            gains[call] = _cost_of_call(call) - estimate_lines(blocks, users, known)
        body = 0 if function in calls.address_taken else estimate_lines(blocks, users) + 1
        gain = body + sum(gains.values()) + 0.25  # A tie goes to inlining, which runs in fewer steps.
        everywhere = gain > -_MOST_GROWTH and context.choices.pays("inline", function.name, gain, hastens=True)
        for caller, call in sites:
            if everywhere or (gains[call] > -4 and context.choices.pays("inline call", call.span, gains[call] - 0.25)):
                _inline(caller, call, function)
                unsettled.add(caller)
    return bool(unsettled)


def _may_inline(function: Function, calls: CallGraph) -> bool:
    """Functions that never run at once share stack cells, which their inlined copies would not."""
    if function.tasks or calls.is_recursive(function):
        return False
    return sum(storage.size for storage in function.locals) <= _MOST_CELLS


def _cost_of_call(call: Instruction) -> float:
    """An object whose address is passed must live on the stack, and be initialised and read there."""
    literals = count_moves(call.args[1:])
    pinned = sum(min(arg.storage.size, 4) for arg in call.args if isinstance(arg, Address))
    return 1 + literals + 0.25 * (len(call.args) - 1 - literals) + 0.5 * pinned


def _inline(caller: Function, call: Instruction, callee: Function) -> None:
    """The call's outputs become the parameters of the block that follows it, so none of their uses changes."""
    position, block = next((index, block) for index, block in enumerate(caller.blocks) if call in block.instructions)
    cloner = Cloner()
    caller.locals += cloner.clone_storages(callee.locals)
    body = cloner.clone_blocks(callee.blocks)
    index = block.instructions.index(call)
    rest = Block(list(call.outputs), block.instructions[index + 1 :])
    block.instructions[index:] = [Instruction(Op.JUMP, span=call.span, edges=(Edge(body[0], call.args[1:]),))]
    for copy in body:
        if copy.terminator.op is Op.RETURN:
            make_jump(copy.terminator, Edge(rest, copy.terminator.args))
    caller.blocks[position + 1 : position + 1] = [*body, rest]
