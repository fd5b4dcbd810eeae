"""Writes a counted loop out in full, where the copies are expected to be shorter than the loop and its tables."""

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.indexing import find_tables
from ic11.analysis.natural_loops import Count, Loop, find_count, find_loops, find_steppers
from ic11.analysis.uses import Users, find_users
from ic11.ir.cloning import Cloner
from ic11.ir.nodes import Edge, Function, Instruction, Literal, Program, Value
from ic11.ir.operations import Effect
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import make_jump
from ic11.optimize.context import Context
from ic11.optimize.costs import estimate_lines
from ic11.optimize.memory.promote import demote, promote

_MOST_GROWTH = 24
_MOST_INSTRUCTIONS = 1000


@define_function_pass(Switch.LEVEL)
def unroll_loops(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    if not flow.headers:
        return False
    users = find_users(function)
    for loop in find_loops(flow):
        count = find_count(loop)
        if count is None or count.trips * sum(len(block.instructions) for block in loop.blocks) > _MOST_INSTRUCTIONS:
            continue
        if count.trips > 1 and any(each.is_spawn for block in loop.blocks for each in block.instructions):
            continue  # One more task must cost no more code, and a spawn takes more lines than a call.
        gain = _estimate_gain(loop, count, users, context.program)
        if count.trips == 1 or (
            gain > -_MOST_GROWTH
            and not _polls(loop, flow)
            and context.choices.pays("unroll", count.test.span, gain, hastens=True)
        ):
            _unroll(function, loop, count)
            return True
    return False


def _estimate_gain(loop: Loop, count: Count, users: Users, program: Program) -> float:
    counters = [stepper.parameter for stepper in find_steppers(loop) if isinstance(stepper.start, Literal)]
    tables = find_tables(program)
    own_tables = [table for table, loads in tables.items() if all(load.block in loop.blocks for load in loads)]
    own_cells = sum(table.size for table in own_tables if not table.loaded)
    looping = estimate_lines(loop.blocks, users) + len(counters) + own_cells
    return looping - count.trips * (estimate_lines(loop.blocks, users, counters, tables) + 1) + 0.25


def _polls(loop: Loop, flow: ControlFlow) -> bool:
    """Whether two rounds may read one place with no effect between: written out, those reads would be merged."""
    latch = loop.latches[0][0]
    varying: set[Value] = {*loop.header.parameters}
    reads: list[Instruction] = []
    for block in loop.blocks:
        for instruction in block.instructions:
            if instruction.op.effect in (Effect.WRITE, Effect.PAUSE) and flow.dominates(block, latch):
                return False
            if not varying.isdisjoint(instruction.args):
                varying.add(instruction)
            elif instruction.op.effect is Effect.READ:
                reads.append(instruction)
    return bool(reads)


def _unroll(function: Function, loop: Loop, count: Count) -> None:
    """Chain the copies. The loop itself is left with no way in."""
    shared = demote(function, loop.blocks)
    latch, back = loop.latches[0]
    goes_on = latch.edges.index(back)
    way_in = loop.entries[0][1]
    position = function.blocks.index(loop.header)
    for trip in range(count.trips):
        cloner = Cloner()
        copies = cloner.clone_blocks(block for block in function.blocks if block in loop.blocks)
        function.blocks[position:position] = copies
        position += len(copies)
        way_in.block = cloner.blocks[loop.header]
        end = cloner.blocks[latch].terminator
        chosen = end.edges[goes_on if trip + 1 < count.trips else 1 - goes_on]
        make_jump(end, way_in := Edge(chosen.block, chosen.args))
    promote(function, shared)
