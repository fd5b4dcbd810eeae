"""Computes once, ahead of the branches, an address that many separate arms compute.

It is only a sum, so it cannot fault on the paths that did not need it. It costs those paths a step, which is why a few
repeats are left alone. `number_values` then replaces the repeats.
"""

from collections import defaultdict

from ic11.analysis.control_flow import ControlFlow
from ic11.ir.nodes import Address, Block, Function, Instruction, Value
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context

_FEWEST_REPEATS = 4


@define_function_pass(Switch.VARIABLES)
def share_addresses(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    repeats: dict[tuple[Value, ...], dict[Block, Instruction]] = defaultdict(dict)
    for block in flow.order:
        for instruction in block.instructions:
            if instruction.op is Op.ADD and isinstance(instruction.args[1], Address):
                repeats[instruction.args][block] = instruction
    changed = False
    for args, places in repeats.items():
        home, first = next(iter(places.items()))
        if len(places) < _FEWEST_REPEATS:
            continue
        while not all(flow.dominates(home, block) for block in places):
            home = flow.dominator[home]
        if home not in places and context.choices.pays("share address", first.span, len(places) - 1):
            home.instructions.insert(-1, Instruction(Op.ADD, args, first.span))
            changed = True
    return changed
