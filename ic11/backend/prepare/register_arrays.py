"""Keeps small arrays in `r0` upwards, where `rr` reaches a cell with no load or store.

An index that strayed would hit another variable, so every index must be proven to lie inside its array.
"""

from ic11.analysis.facts import Facts
from ic11.analysis.indexing import Access, find_arrays
from ic11.backend.machine.code import GENERAL
from ic11.backend.prepare.frames import Frames, drop_base_address
from ic11.backend.registers.claims import registers_claimed_by_asm
from ic11.ir.choices import Choices
from ic11.ir.nodes import UNDEFINED, ZERO, Instruction, Program, Storage
from ic11.ir.operations import Op

IN_REGISTERS = "registers"
"""The detail of a load or store whose address is the number of a register."""

_FOR_TEMPORARIES = 3


def move_arrays_to_registers(program: Program, facts: Facts, choices: Choices) -> Frames:
    """Takes the chosen storages out of the program, and gives their register numbers."""
    placed = Frames({}, 0)
    arrays = find_arrays(program)
    if not arrays or registers_claimed_by_asm(program):
        return placed
    variables = sum(max(len(block.parameters) for block in function.blocks) + 1 for function in program.functions)
    room = len(GENERAL) - _FOR_TEMPORARIES - variables
    gains = {
        storage: _estimate_gain(storage, accesses, program)
        for storage, accesses in arrays.items()
        if (storage.initial or storage in program.entry.locals)
        and all(_is_inside(access, facts) for access in accesses)
    }
    for storage in sorted(gains, key=lambda each: -gains[each] / each.size):
        pays_for_base = bool(placed.addresses) and len(gains) == len(arrays) == len(placed.addresses) + 1
        if placed.end + storage.size <= room and choices.pays(
            "registers", (storage.span, storage.name), gains[storage] - pays_for_base
        ):
            placed.addresses[storage] = placed.end
            placed.end += storage.size
            _move(storage, arrays[storage], program)
    if placed.addresses:
        drop_base_address(program, next(iter(placed.addresses)).at())
    return placed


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
