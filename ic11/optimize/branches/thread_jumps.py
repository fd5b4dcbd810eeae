"""Sends an edge past a branch whose outcome is known on that edge.

    jump test(1)                          jump yes
    test(%flag): branch %flag, yes, no

The first test of a counted loop is such a branch, and skipping it moves the test to the bottom of the loop.
Only a block that does nothing but decide is skipped, so no line is ever copied.
"""

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.facts import Facts
from ic11.analysis.natural_loops import Loop, find_loops
from ic11.analysis.transfer import result_of
from ic11.analysis.uses import Users, find_users
from ic11.ir.cloning import Cloner
from ic11.ir.nodes import Address, Block, Edge, Function, FunctionAddress, Instruction, Storage, Value, constant
from ic11.ir.operations import MIRRORED, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import make_jump
from ic11.optimize.context import Context
from ic11.optimize.costs import count_moves
from ic11.optimize.memory.promote import demote, promote


@define_function_pass(Switch.JUMPS)
def thread_jumps(function: Function, context: Context) -> bool:
    """Where that is sure to pay: it rotates a loop, or a literal that is passed only to be tested goes away."""
    return _thread(function, context, is_late=False)


@define_function_pass(Switch.JUMPS)
def thread_remaining_jumps(function: Function, context: Context) -> bool:
    """Where it may. This comes after `form_selects`, whose diamonds it would tear apart."""
    return _thread(function, context, is_late=True)


def _thread(function: Function, context: Context, is_late: bool) -> bool:
    flow = ControlFlow(function)
    tests = [
        block
        for block in flow.order
        if len(flow.incoming[block]) > 1
        and block.terminator.op is Op.BRANCH
        and all(instruction.op.is_pure for instruction in block.instructions[:-1])
    ]
    if not tests:
        return False
    users, loops = find_users(function), {loop.header: loop for loop in find_loops(flow)}
    shared: list[Storage] = []
    disturbed: set[Block] = set()
    for block in tests:
        if block in disturbed or not disturbed.isdisjoint(flow.predecessors(block)):
            continue
        outcomes = {
            edge: outcome
            for source, edge in flow.incoming[block]
            if (outcome := _decide(block, edge, users, context.facts)) is not None
            and (block not in flow.headers or _keeps_loop_whole(loops.get(block), source, block.edges[outcome]))
        }
        if outcomes and block not in flow.headers:
            is_total = len(outcomes) == len(flow.incoming[block])
            saves_move = any(count_moves(edge.args) for edge in outcomes)
            if _passes_values_on(block, users) or not (is_total or saves_move):
                gain = 1 if is_total else 0.1
                if not (is_late and context.choices.pays("thread", block.terminator.span, gain)):
                    continue
        if outcomes:
            shared += demote(function, [block])
            disturbed.update([block], (edge.block for edge in block.edges))
        for edge, outcome in outcomes.items():
            (copy,) = Cloner().clone_blocks([block])
            way_on = copy.edges[outcome]
            way_on.block = block.edges[outcome].block
            make_jump(copy.terminator, way_on)
            function.blocks.insert(function.blocks.index(block), copy)
            edge.block = copy
    if shared:
        promote(function, shared)
    return bool(disturbed)


def _decide(block: Block, edge: Edge, users: Users, facts: Facts) -> int | None:
    """The index of the edge by which a run that enters by `edge` leaves, if getting there takes no line."""
    if not all(instruction.op.is_pure for instruction in block.instructions[:-1]):
        return None
    given: dict[Value, Value] = dict(zip(block.parameters, edge.args, strict=True))
    local = {parameter: facts.along(arg, edge) for parameter, arg in given.items()}
    for instruction in block.instructions[:-1]:
        args = [given.get(arg, arg) for arg in instruction.args]
        operands = [local.get(arg) or facts.along(arg, edge) for arg in instruction.args]
        match args:
            case [Address(storage, offset), Address(other, limit)] if storage is other and instruction.op in MIRRORED:
                operands = [facts[constant(offset)], facts[constant(limit)]]
        local[instruction] = result_of(instruction.op, tuple(operands))
        if local[instruction].constant is None and not _only_decides(instruction, block, users):
            return None
    condition = block.terminator.args[0]
    if isinstance(given.get(condition), Address | FunctionAddress):
        return 0
    truth = (local.get(condition) or facts.along(condition, edge)).truth
    return None if truth is None else int(not truth)


def _only_decides(value: Value, block: Block, users: Users) -> bool:
    passed_on = any(value in edge.args for edge in block.edges)
    return not passed_on and all(user in block.instructions for user in users[value])


def _passes_values_on(block: Block, users: Users) -> bool:
    """Whether a parameter that the branch depends on is also needed after it."""
    needed: set[Value] = {*block.terminator.args}
    for instruction in reversed(block.instructions):
        if instruction in needed:
            needed.update(instruction.args)
    defined: list[Value | Instruction] = [*block.parameters, *block.instructions]
    return any(value in needed and not _only_decides(value, block, users) for value in defined)


def _keeps_loop_whole(loop: Loop | None, source: Block, onward: Edge) -> bool:
    """Skipping a header must leave the loop, or rotate it. Anything else would give it a second way in."""
    if loop is None:
        return False
    if onward.block not in loop.blocks:
        return True
    has_exit = any(edge.block not in loop.blocks for edge in loop.header.edges)
    is_rotated = all(any(edge.block not in loop.blocks for edge in latch.edges) for latch, _ in loop.latches)
    return has_exit and not is_rotated and source not in loop.blocks and len(loop.entries) == 1
