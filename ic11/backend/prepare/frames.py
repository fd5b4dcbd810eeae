"""Gives each storage that is still in memory its cells of the stack.

    | db.memory | the loaders' image | globals | locals, overlaid by the call graph | spills | pushes, up to cell 511 |

Recursion pushes upwards into nothing, so going too deep faults the chip and overwrites no data.
"""

from collections import Counter
from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.pointers import Pointers
from ic11.backend.context import Context, Frames
from ic11.backend.text.loaders import LOCATOR
from ic11.diagnostics import CompileError
from ic11.ir.assembly import find_statements, fixed_cells
from ic11.ir.nodes import (
    HOUSING,
    Address,
    Assembly,
    Function,
    Instruction,
    Parameter,
    Program,
    Storage,
    Value,
    constant,
)
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11_emulator.game.limits import STACK_SIZE

_LARGEST_GAP = 2
"""An array that is indexed from 1 or 2 may start that far up."""


@define_pass(Switch.NONE)
def place_storages(program: Program, context: Context) -> None:
    calls, frames = CallGraph(program), context.frames
    for function in program.functions:
        if function.locals and calls.is_recursive(function):
            _give_dynamic_frame(function)
    permanent = [each for each in (*program.globals, *program.entry.locals) if each not in frames.addresses]
    if not frames.end and (permanent or any(function.locals for function in program.functions)):
        if first := _choose_first(program, calls, permanent):
            permanent.sort(key=lambda storage: storage is not first.storage)
            frames.end = -first.offset
            drop_base_address(program, first)
        else:
            frames.end = 1  # No pointer may be NULL.
    ends = {program.entry: _append(frames, permanent, frames.end)}
    for function in reversed(calls.bottom_up()):
        if function is not program.entry:
            start = max(
                end for caller, end in ends.items() if function in calls.below[caller] or caller is program.entry
            )
            ends[function] = _append(frames, function.locals, start)
    _check_room(program, frames.end, frames)


class Demands(NamedTuple):
    """What a program does to the stack by itself."""

    clearings: list[Instruction]
    fixed_cells: dict[float, Instruction]


def find_demands(program: Program) -> Demands:
    """This must come before the back end adds a `clr db` of its own."""
    clearings = [each for each in program.instructions() if each.op is Op.CLR and each.detail == HOUSING]
    clearings += [each for each, statement in find_statements(program) if statement == ("clr", ("db",))]
    return Demands(clearings, fixed_cells(program))


def check_stack(program: Program, end: int, has_recursion: bool, demands: Demands, frames: Frames) -> None:
    """Refuse a program whose cells, which stop before `end`, do not fit or would be overwritten."""
    _check_room(program, end, frames)
    if demands.clearings and (end > program.reserved_cells or has_recursion):
        raise CompileError.at(
            demands.clearings[0].span,
            "clear(db) would wipe the arrays or saved values that this program keeps on the stack",
            "set the cells of db.memory to 0 in a loop instead",
        )
    for cell, instruction in demands.fixed_cells.items():
        if program.reserved_cells <= cell < end or (frames.loaded and cell == LOCATOR):
            raise CompileError.at(
                instruction.span,
                f"this 'asm' reaches cell {cell:g} of the stack, where the compiler keeps a variable",
                "the cells of db.memory are the program's, and --reserve says how many there are",
            )


def _check_room(program: Program, end: int, frames: Frames) -> None:
    end += bool(frames.loaded)  # The locator.
    if end > STACK_SIZE:
        storages = [*program.globals, *(local for function in program.functions for local in function.locals)]
        largest = max(storages, key=lambda storage: storage.size, default=None)
        notes = [f"the largest variable, '{largest.name}', takes {largest.size}"] if largest else []
        if program.reserved_cells:
            notes.append(f"{program.reserved_cells} belong to db.memory; --reserve changes that")
        if frames.loaded:
            notes.append(f"the loaders write {len(program.image) + 2}; a table that the program changes is there twice")
        message = f"the program needs {end} cells of the stack, but the chip has {STACK_SIZE}"
        raise CompileError.at(largest.span if largest else None, message, *notes)


def _append(frames: Frames, storages: list[Storage], start: int) -> int:
    for storage in storages:
        frames.addresses[storage] = start
        start += storage.size
    frames.end = max(frames.end, start)
    return start


def _choose_first(program: Program, calls: CallGraph, candidates: list[Storage]) -> Address | None:
    """The base address that saves most by being 0. No storage starts at 0 if a pointer into it is ever tested."""
    pointers = Pointers(program, calls)
    tested = set(pointers.escaped())
    indexed: Counter[Value] = Counter()
    for instruction in program.instructions():
        op, args = instruction.op, instruction.args
        if op is Op.ADD:
            indexed.update(args)
        elif op in (Op.BRANCH, Op.SELECT, Op.ASSERT):
            tested.update(pointers.origins(args[0]))
        elif op in (Op.SEQ, Op.SNE):  # Either side may be NULL, unless it is a literal address.
            for one, other in (args, args[::-1]):
                if not (isinstance(other, Address) and isinstance(one, Address)):
                    tested.update(pointers.origins(one))
    bases = [
        storage.at(-gap) for gap in range(_LARGEST_GAP + 1) for storage in candidates if gap or storage not in tested
    ]
    return max(bases, key=lambda base: indexed[base], default=None)


def drop_base_address(program: Program, first: Address) -> None:
    """Adding an address that is going to be 0 takes no line."""
    for function in program.functions:
        indices: dict[Value, Value] = {
            instruction: instruction.args[0]
            for instruction in function.instructions()
            if instruction.op is Op.ADD and instruction.args[1] is first
        }
        function.replace_instructions(indices)


def _give_dynamic_frame(function: Function) -> None:
    """Each call claims cells above `sp`. Its return address lies below them, so they are never at 0."""
    frames, base = Frames(), Parameter()
    size = _append(frames, function.locals, 0)
    function.locals = []

    def adjust(*lines: str) -> Instruction:
        return Instruction(Op.ASM, span=function.span, detail=Assembly(lines, ()))

    for block in function.blocks:
        code = []
        for instruction in block.instructions:
            cells: dict[Value, Value] = {}
            for value in instruction.uses():
                if isinstance(value, Address) and value.storage in frames.addresses and value not in cells:
                    offset = frames.addresses[value.storage] + value.offset
                    if offset:
                        code.append(Instruction(Op.ADD, (base, constant(offset)), instruction.span))
                    cells[value] = code[-1] if offset else base
            instruction.replace_operands(cells)
            if instruction.op is Op.RETURN:
                code.append(adjust(f"sub sp sp {size}"))
            code.append(instruction)
        block.instructions = code
    claim = adjust("move %0 sp", f"add sp sp {size}")
    claim.outputs = (base,)
    function.entry.instructions.insert(0, claim)
