"""How many values a program needs at once, and so how many registers."""

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.control_flow import ControlFlow
from ic11.ir.nodes import Block, Function, Literal, Program, Value
from ic11.ir.operations import Op


def most_live_values(program: Program) -> int:
    """An estimate: it knows nothing of recursion and tasks, or of what the back end adds."""
    calls = CallGraph(program)
    needs: dict[Function, int] = {}
    for function in calls.bottom_up():
        needs[function] = _most_in(function, calls, needs)
    return needs[program.entry]


def _most_in(function: Function, calls: CallGraph, needs: dict[Function, int]) -> int:
    order = ControlFlow(function).order
    live_in: dict[Block, set[Value]] = {block: set() for block in order}
    most, changed = 0, True
    while changed:
        changed = False
        for block in reversed(order):
            live = {value for edge in block.edges for value in live_in[edge.block]}
            for instruction in reversed(block.instructions):
                live.difference_update(instruction.results())
                if instruction.op is Op.CALL:
                    most = max([most, *(len(live) + needs.get(each, 0) for each in calls.targets(instruction))])
                live.update(value for value in instruction.uses() if not isinstance(value, Literal))
                most = max(most, len(live))
            live.difference_update(block.parameters)
            changed |= live != live_in[block]
            live_in[block] = live
    return most
