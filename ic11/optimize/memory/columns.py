"""Splits an array of records into an array for each member.

    load (%i * 3 + @gases+1)        becomes        load (%i + @gases.1)

The multiplication goes, a member that is never read goes with its cells, and `shrink_tables` can treat each
column in its own way. The rows of a table that loaders write must stay as they are, so only its columns that change,
or that hold one value throughout, are moved out.
"""

from ic11.analysis.indexing import Access
from ic11.ir.nodes import UNDEFINED, Loaded, Program, Storage
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context


@define_pass(Switch.LEVEL)
def split_columns(program: Program, context: Context) -> bool:
    changed = False
    for storage, accesses in context.arrays.items():
        indexed = [access for access in accesses if access.subscript]
        strides = {access.stride for access in indexed}
        if len(strides) != 1 or (stride := strides.pop()) == 1 or storage.size % stride:
            continue
        is_whole = all(
            access.subscript and context.facts.at(access.subscript, access.block).whole for access in indexed
        )
        clearings = [access for access in accesses if access.instruction.op is Op.ZERO]
        moved = _find_columns_to_move(storage, stride, accesses)
        if (
            is_whole
            and moved
            and not any(access.subscript for access in clearings)
            and context.choices.pays("split", storage.span, 1)
        ):
            _split(program, storage, stride, accesses, moved)
            changed = True
    return changed


def _columns_of(access: Access, stride: int) -> set[int]:
    return {(access.base.offset + cell) % stride for cell in range(min(stride, access.instruction.cell_count))}


def _find_columns_to_move(storage: Storage, stride: int, accesses: list[Access]) -> set[int]:
    if not storage.loaded:
        return set(range(stride))
    return {
        column
        for access in accesses
        for column in _columns_of(access, stride)
        if access.instruction.op is not Op.LOAD or len(set(storage.initial[column::stride])) == 1
    }


def _split(program: Program, storage: Storage, stride: int, accesses: list[Access], moved: set[int]) -> None:
    rows = storage.size // stride
    columns = {
        at: Storage(f"{storage.name}.{at}", rows, storage.initial[at::stride], storage.span) for at in sorted(moved)
    }
    if loaded := storage.loaded:
        for at, column in columns.items():
            column.loaded = Loaded(loaded.start + at * loaded.stride, stride * loaded.stride)
            storage.initial[at::stride] = [UNDEFINED] * rows
    owners = program.globals if storage.initial else accesses[0].function.locals
    position = owners.index(storage)
    owners[position + 1 : position + 1] = columns.values()
    for access in [access for access in accesses if _columns_of(access, stride) <= moved]:
        instruction, offset = access.instruction, access.base.offset
        if instruction.op is Op.ZERO:
            for first in range(offset, offset + min(stride, instruction.cell_count)):
                cells = len(range(first, offset + instruction.cell_count, stride))
                access.precede_with(Op.ZERO, columns[first % stride].at(first // stride), cells)
            access.block.instructions.remove(instruction)
            continue
        cell = columns[offset % stride].at(offset // stride)
        address = access.precede_with(Op.ADD, access.subscript, cell) if access.subscript else cell
        instruction.args = (address, *instruction.args[1:])
