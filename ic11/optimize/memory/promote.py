"""Turns variables in memory into SSA values.

A storage qualifies when its address is only ever used to load or store one known cell, since nothing else can
then reach it. That covers scalars, structs, and arrays with constant indices. Parameters go where two definitions
of a cell meet and the cell is still read: the iterated dominance frontier, pruned by liveness.
"""

from collections import defaultdict
from collections.abc import Iterable

from ic11.analysis.bitsets import members
from ic11.analysis.control_flow import ControlFlow
from ic11.ir.nodes import UNDEFINED, ZERO, Address, Block, Function, Instruction, Parameter, Storage, Value
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks
from ic11.optimize.context import Context


@define_function_pass(Switch.NONE)
def promote_locals(function: Function, context: Context) -> bool:
    if not function.locals:
        return False
    exposed = find_exposed(function.instructions())
    promoted = [storage for storage in function.locals if storage not in exposed]
    if promoted:
        promote(function, promoted, keep_copies=context.options.level == "0" or not context.options.propagate_variables)
    return bool(promoted)


def cells_of(access: Instruction) -> list[Address]:
    """The cells that an instruction loads or stores, if they are known and inside their storage."""
    if access.op in (Op.LOAD, Op.STORE, Op.ZERO) and type(first := access.args[0]) is Address:
        count = access.cell_count
        if 0 <= first.offset <= first.storage.size - count:
            return [first.storage.at(first.offset + index) for index in range(count)]
    return []


def find_exposed(instructions: Iterable[Instruction]) -> set[Storage]:
    """The storages whose addresses serve for anything but a direct access."""
    exposed = set()
    for instruction in instructions:
        for index, value in enumerate(instruction.uses() if instruction.edges else instruction.args):
            if type(value) is Address and (index > 0 or not cells_of(instruction)):
                exposed.add(value.storage)
    return exposed


def promote(function: Function, storages: Iterable[Storage], keep_copies: bool = False) -> None:
    """Replace locals that are not exposed. With `keep_copies`, each store leaves a `move`."""
    drop_unreachable_blocks(function)
    chosen, flow = set(storages), ControlFlow(function)
    accesses = {
        instruction: cells
        for instruction in function.instructions()
        if (cells := cells_of(instruction)) and cells[0].storage in chosen
    }
    merged = _find_merges(flow, accesses)
    parameters = {block: {cell: Parameter() for cell in merged[block]} for block in flow.order}
    at_end: dict[Block, dict[Address, Value]] = {}
    replacements: dict[Value, Value] = {}
    for block in flow.order:
        current = at_end[block] = {**at_end.get(flow.dominator[block], {}), **parameters[block]}
        block.parameters += parameters[block].values()
        kept = []
        for instruction in block.instructions:
            if instruction not in accesses:
                kept.append(instruction)
            elif instruction.op is Op.LOAD:
                replacements[instruction] = current.get(accesses[instruction][0], UNDEFINED)
            else:
                value = instruction.args[1] if instruction.op is Op.STORE else ZERO
                if keep_copies and value is not UNDEFINED:
                    kept.append(value := Instruction(Op.MOVE, (value,), instruction.span))
                current.update(dict.fromkeys(accesses[instruction], value))
        block.instructions = kept
        for edge in block.edges:
            edge.args += tuple([current.get(cell, UNDEFINED) for cell in parameters[edge.block]])
    function.locals = [storage for storage in function.locals if storage not in chosen]
    function.replace_uses(replacements)


def _find_merges(flow: ControlFlow, accesses: dict[Instruction, list[Address]]) -> dict[Block, list[Address]]:
    """The cells that need a parameter in each block. Sets of cells are bit masks."""
    cells = list(dict.fromkeys(cell for each in accesses.values() for cell in each))
    bits = {cell: 1 << index for index, cell in enumerate(cells)}
    live, written = dict.fromkeys(flow.order, 0), dict.fromkeys(flow.order, 0)
    frontier: dict[Block, list[Block]] = defaultdict(list)
    for block in flow.order:
        for instruction in block.instructions:
            for cell in accesses.get(instruction, ()):
                if instruction.op is Op.LOAD:
                    live[block] |= bits[cell] & ~written[block]
                else:
                    written[block] |= bits[cell]
        for runner in flow.predecessors(block):
            while runner is not flow.dominator[block] and block not in frontier[runner][-1:]:
                frontier[runner].append(block)
                runner = flow.dominator[runner]

    merges = dict.fromkeys(flow.order, 0)
    changed = True
    while changed:
        before = (*live.values(), *merges.values())
        for block in reversed(flow.order):
            for edge in block.edges:
                live[block] |= live[edge.block] & ~written[block]
        for block in flow.order:
            for join in frontier[block]:
                merges[join] |= written[block] | merges[block]
        changed = before != (*live.values(), *merges.values())
    return {block: [cells[index] for index in members(merges[block] & live[block])] for block in flow.order}


def demote(function: Function, blocks: Iterable[Block]) -> list[Storage]:
    """Pass the values that these blocks define to the rest of the function through new locals.

    The blocks may then be copied freely: `promote` will merge the copies' values wherever they meet.
    """
    inside = dict.fromkeys(blocks)
    defined = {value for block in inside for value in block.values()}
    homes: dict[Value, Storage] = {}
    for block in function.blocks:
        for instruction in [] if block in inside else [*block.instructions]:
            loads: dict[Value, Value] = {}
            for value in instruction.uses():
                if value in defined and value not in loads:
                    home = homes.setdefault(value, Storage("shared", 1))
                    loads[value] = load = Instruction(Op.LOAD, (home.at(),), instruction.span)
                    block.instructions.insert(block.instructions.index(instruction), load)
            if loads:
                instruction.replace_operands(loads)
    for block in inside:
        block.instructions[-1:-1] = [
            Instruction(Op.STORE, (homes[value].at(), value), block.terminator.span)
            for value in block.values()
            if value in homes
        ]
    function.locals += homes.values()
    return list(homes.values())
