"""Tidies the control flow: skips empty blocks, merges straight runs, and gives each function one return."""

from collections import Counter

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.uses import find_users
from ic11.ir.nodes import Block, Edge, Function, Instruction, Parameter, Value, resolve_all
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context


@define_function_pass(Switch.JUMPS)
def merge_blocks(function: Function, context: Context) -> bool:
    changed = drop_unreachable_blocks(function)
    changed |= merge_straight_runs(function)
    while _skip_empty_blocks(function):
        drop_unreachable_blocks(function)
        merge_straight_runs(function)
        changed = True
    return changed


@define_function_pass(Switch.JUMPS)
def unify_returns(function: Function, context: Context) -> bool:
    """Code before two returns can then be shared like any other code before a join."""
    returns = [block.terminator for block in function.blocks if block.terminator.op is Op.RETURN]
    if len(returns) < 2:
        return False
    results = [Parameter() for _ in range(function.result_count)]
    function.blocks.append(Block(results, [Instruction(Op.RETURN, tuple(results), returns[-1].span)]))
    for terminator in returns:
        make_jump(terminator, Edge(function.blocks[-1], terminator.args))
    return True


def make_jump(terminator: Instruction, edge: Edge) -> None:
    terminator.op, terminator.args, terminator.edges = Op.JUMP, (), (edge,)


def drop_unreachable_blocks(function: Function) -> bool:
    reached, pending = {function.entry}, [function.entry]
    while pending:
        for edge in pending.pop().edges:
            if edge.block not in reached:
                reached.add(edge.block)
                pending.append(edge.block)
    if len(reached) == len(function.blocks):
        return False
    function.blocks = [block for block in function.blocks if block in reached]
    return True


def _skip_empty_blocks(function: Function) -> bool:
    """Send each edge into a block that only jumps straight on. Code further on must not use its parameters."""
    empty = {block for block in function.blocks if len(block.instructions) == 1 and block.terminator.op is Op.JUMP}
    if not empty.isdisjoint(function.blocks[1:]):  # Each loop keeps its one way in and its one way round.
        flow = ControlFlow(function)
        empty = {
            block
            for block in empty
            if (target := block.edges[0].block) not in flow.headers
            or (len(flow.incoming[block]) == 1 and flow.position[target] < flow.position[block])
        }
    if any(block.parameters for block in empty):
        users = find_users(function)
        empty = {
            block
            for block in empty
            if all(user is block.terminator for parameter in block.parameters for user in users[parameter])
        }
    changed = False
    for block in function.blocks:
        for edge in block.edges:
            target, args, passed = edge.block, edge.args, set()
            while target in empty and target not in passed:
                passed.add(target)
                given: dict[Value, Value] = dict(zip(target.parameters, args, strict=True))
                target, args = target.edges[0].block, tuple(given.get(arg, arg) for arg in target.edges[0].args)
            if passed and target not in passed:  # Otherwise they form an empty endless loop.
                edge.block, edge.args, changed = target, args, True
        match block.edges:
            case (first, second) if first.block is second.block and first.args == second.args:
                make_jump(block.terminator, Edge(first.block, first.args))  # Not `first`: its facts no longer hold.
                changed = True
    return changed


def merge_straight_runs(function: Function) -> bool:
    entrances = Counter(edge.block for block in function.blocks for edge in block.edges)
    replacements: dict[Value, Value] = {}
    merged: set[Block] = set()
    for block in function.blocks:
        while block not in merged and block.terminator.op is Op.JUMP:
            edge = block.edges[0]
            if entrances[edge.block] != 1:
                break
            replacements.update(zip(edge.block.parameters, resolve_all(edge.args, replacements), strict=True))
            block.instructions[-1:] = edge.block.instructions
            merged.add(edge.block)
    function.blocks = [block for block in function.blocks if block not in merged]
    function.replace_uses(replacements)
    return bool(merged)
