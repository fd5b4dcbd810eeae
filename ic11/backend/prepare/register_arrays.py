"""Keeps small arrays in `r0` upwards, where `rr` reaches a cell with no load or store.

An index that strayed would hit another variable, so every index must be proven to lie inside its array.
"""

from ic11.analysis.facts import Facts
from ic11.analysis.indexing import Access, find_arrays
from ic11.analysis.pressure import most_live_values
from ic11.backend.context import Context
from ic11.backend.machine.code import GENERAL, mask_of
from ic11.backend.prepare.frames import drop_base_address
from ic11.ir.assembly import claimed_registers
from ic11.ir.nodes import UNDEFINED, ZERO, Instruction, Program, Storage
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass

IN_REGISTERS = "registers"
"""The detail of a load or store whose address is the number of a register."""


@define_pass(Switch.JUMPS)
def move_arrays_to_registers(program: Program, context: Context) -> None:
    """Takes the chosen storages out of the program. Their addresses are the numbers of their registers."""
    arrays, placed = find_arrays(program), context.frames.addresses
    if not arrays or claimed_registers(program):
        return
    windows = [len(each.args) - 1 for each in program.instructions() if each.op is Op.PICK]
    first = end = max(windows, default=0)  # Those have the lowest registers.
    room = len(GENERAL) - most_live_values(program)
    gains = {
        storage: _estimate_gain(storage, accesses, program)
        for storage, accesses in arrays.items()
        if (storage.initial or storage in program.entry.locals)
        and not (storage.loaded and all(access.instruction.op is Op.LOAD for access in accesses))
        and all(_is_inside(access, context.facts) for access in accesses)
    }
    for storage in sorted(gains, key=lambda each: -gains[each] / each.size):
        pays_for_base = bool(end) and len(gains) == len(arrays) == len(placed) + 1
        gain = gains[storage] - pays_for_base
        if end + storage.size <= room and context.choices.pays("registers", (storage.span, storage.name), gain):
            placed[storage] = end
            end += storage.size
            _move(storage, arrays[storage], program)
    if placed and not first:
        drop_base_address(program, next(iter(placed)).at())
    context.frames.array_registers = mask_of(*GENERAL[first:end])


def _is_inside(access: Access, facts: Facts) -> bool:
    first, size = access.base.offset, access.base.storage.size
    if access.instruction.op is Op.ZERO:
        return access.subscript is None and 0 <= first <= size - access.instruction.cell_count
    if access.subscript is None:
        return 0 <= first < size
    fact = facts.at(access.subscript, access.block)
    return fact.whole and fact.is_within(-first / access.stride, (size - 1 - first) / access.stride)


def _estimate_gain(storage: Storage, accesses: list[Access], program: Program) -> float:
    """On the stack, a run of zeros takes `clr db` or a loop. In registers it takes a line each."""
    zeros = storage.initial.count(ZERO)
    gain = min(zeros, 1 if program.host == "housing" else 4) - zeros - 0.25
    for access in accesses:
        if access.instruction.op is Op.ZERO:
            gain -= max(access.instruction.cell_count - 4, 0)
        elif access.instruction.op is Op.LOAD:
            gain += 0.75 if program.host == "housing" else 1.75
        elif isinstance(access.instruction.args[1], Instruction):
            gain += 0.5
    return gain


def _move(storage: Storage, accesses: list[Access], program: Program) -> None:
    for access in accesses:
        instruction, code = access.instruction, access.block.instructions
        instruction.detail = IN_REGISTERS
        if instruction.op is Op.ZERO:
            cells = [storage.at(access.base.offset + index) for index in range(instruction.cell_count)]
            position = code.index(instruction)
            code[position : position + 1] = [
                Instruction(Op.STORE, (cell, ZERO), instruction.span, IN_REGISTERS) for cell in cells
            ]
    (program.globals if storage.initial else program.entry.locals).remove(storage)
    program.entry.entry.instructions[:0] = [
        Instruction(Op.STORE, (storage.at(offset), cell), storage.span, IN_REGISTERS)
        for offset, cell in enumerate(storage.initial)
        if cell is not UNDEFINED
    ]
