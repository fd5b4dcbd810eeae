"""Moves an instruction that both arms of a branch begin with above the branch, so that it is written once.

Every run performed it anyway, and it passes only what it is free to pass: anything passes pure instructions, and
a read passes other reads.
"""

from collections.abc import Hashable

from ic11.analysis.control_flow import ControlFlow
from ic11.ir.nodes import Block, Function, Instruction, Value, resolve_all
from ic11.ir.operations import Effect
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context


@define_function_pass(Switch.JUMPS)
def hoist_common_code(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    replacements: dict[Value, Value] = {}
    changed = False
    for head in reversed(flow.order):
        arms = [edge.block for edge in head.edges]
        if len(arms) != 2 or any(len(flow.incoming[arm]) != 1 or arm.parameters for arm in arms):
            continue
        while True:
            first, second = (_candidates(arm, replacements) for arm in arms)
            key = next((key for key in first if key in second), None)
            if key is None:
                break
            kept, dropped = first[key], second[key]
            arms[0].instructions.remove(kept)
            arms[1].instructions.remove(dropped)
            head.instructions.insert(-1, kept)
            kept.integer &= dropped.integer
            replacements.update(zip(dropped.results(), kept.results(), strict=True))
            changed = True
    function.replace_uses(replacements)
    return changed


def _candidates(arm: Block, replacements: dict[Value, Value]) -> dict[Hashable, Instruction]:
    """The instructions that could run first."""
    found: dict[Hashable, Instruction] = {}
    defined: set[Value] = set()
    only_pure = True
    for instruction in arm.instructions[:-1]:
        op, args = instruction.op, resolve_all(instruction.args, replacements)
        if defined.isdisjoint(args) and (op.is_removable or only_pure) and op.effect is not Effect.PROBE:
            found.setdefault((op, instruction.detail, args, len(instruction.outputs)), instruction)
        if not op.is_removable:
            break
        defined.add(instruction)
        only_pure &= op.is_pure
    return found
