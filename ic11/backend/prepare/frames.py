"""Gives each storage that is still in memory its cells of the stack.

    | db.memory | the loaders' image | globals | locals, overlaid by the call graph | spills | tasks | pushes |

Recursion pushes upwards into nothing, so going too deep faults the chip and overwrites no data.

A function that lets other tasks run has no part in the overlay. Its locals have cells for good if only one task runs
it, and otherwise lie in the frame of each task, where they are overlaid in the same way.
"""

from collections import Counter
from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.tasks import Tasks
from ic11.backend.context import LATEST_START, Context, Frames
from ic11.backend.text.loaders import LOCATOR
from ic11.diagnostics import CompileError
from ic11.ir.assembly import find_statements, fixed_cells
from ic11.ir.nodes import (
    HOUSING,
    TASK_FRAME,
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


@define_pass(Switch.NONE)
def place_storages(program: Program, context: Context) -> None:
    calls, frames = CallGraph(program), context.frames
    tasks = Tasks(calls)
    pausing = [each for each in program.functions[1:] if each in tasks.pausing]
    shared = [each for each in pausing if tasks.count_in(each) > 1]
    lasting = [storage for each in (program.entry, *pausing) if each not in shared for storage in each.locals]
    permanent = [each for each in (*program.globals, *lasting) if each not in frames.addresses]
    recursive = [each for each in program.functions if calls.is_recursive(each)]
    overlaid = [each for each in program.functions[1:] if each not in (*pausing, *recursive)]
    if not frames.end and (permanent or any(function.locals for function in overlaid)):
        if first := _choose_first(program, permanent, frames.tested):
            permanent.sort(key=lambda storage: storage is not first.storage)
            frames.end = -first.offset
            drop_base_address(program, first)
        else:
            frames.end = 1  # No pointer may be NULL.
    _overlay(frames, overlaid, calls, _append(frames, permanent, frames.end))
    for function in recursive:
        if function.locals:
            _give_dynamic_frame(function)
    frames.task_cells = _give_task_frames(shared, calls)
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
    if program.is_watched:
        return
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
    if end > STACK_SIZE and not program.is_watched:
        storages = [*program.globals, *(local for function in program.functions for local in function.locals)]
        largest = max(storages, key=lambda storage: storage.size, default=None)
        notes = [f"the largest variable, '{largest.name}', takes {largest.size}"] if largest else []
        if program.reserved_cells:
            notes.append(f"{program.reserved_cells} belong to db.memory, which --reserve sets, or to a shared variable")
        if count := sum(function.tasks for function in program.functions):
            notes.append(f"each of its {count} tasks has cells for the most that any one keeps across a pause")
        if frames.loaded:
            notes.append(f"the loaders write {len(program.image) + 2}")
        if copies := [f"'{storage.name}'" for storage in frames.copied]:
            notes.append(
                f"what the program may change is there twice: {', '.join(copies)}; "
                "move the members that change into an array of their own"
            )
        message = f"the program needs {end} cells of the stack, but the chip has {STACK_SIZE}"
        raise CompileError.at(largest.span if largest else None, message, *notes)


def _append(frames: Frames, storages: list[Storage], start: int) -> int:
    for storage in storages:
        frames.addresses[storage] = start
        start += storage.size
    frames.end = max(frames.end, start)
    return start


def _overlay(frames: Frames, functions: list[Function], calls: CallGraph, start: int) -> None:
    """Each function's locals go above those of all that may be waiting for it."""
    ends: dict[Function, int] = {}
    for function in reversed(calls.bottom_up()):
        if function in functions:
            above = [end for caller, end in ends.items() if function in calls.below[caller]]
            ends[function] = _append(frames, function.locals, max(above, default=start))


def _choose_first(program: Program, candidates: list[Storage], tested: set[Storage]) -> Address | None:
    """The base address that saves most by being 0. No storage starts at 0 if a pointer into it is ever tested."""
    indexed = Counter(arg for each in program.instructions() if each.op is Op.ADD for arg in each.args)
    bases = [
        storage.at(-gap) for gap in range(LATEST_START + 1) for storage in candidates if gap or storage not in tested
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

    _address_from(base, frames.addresses, function)
    for block in function.blocks:
        if block.terminator.op is Op.RETURN:
            block.instructions.insert(-1, adjust(f"sub sp sp {size}"))
    claim = adjust("move %0 sp", f"add sp sp {size}")
    claim.outputs = (base,)
    function.entry.instructions.insert(0, claim)


def _give_task_frames(functions: list[Function], calls: CallGraph) -> int:
    """Put their locals just below the frame register, and give the number of cells that takes."""
    frames = Frames()
    _overlay(frames, functions, calls, 0)
    offsets = {storage: address - frames.end for storage, address in frames.addresses.items()}
    for function in functions:
        _address_from(TASK_FRAME, offsets, function)
    return frames.end


def _address_from(base: Value, offsets: dict[Storage, int], function: Function) -> None:
    """Calculate each address in these storages where it is used."""
    for block in function.blocks:
        code = []
        for instruction in block.instructions:
            cells: dict[Value, Value] = {}
            for value in instruction.uses():
                if isinstance(value, Address) and value.storage in offsets and value not in cells:
                    offset = offsets[value.storage] + value.offset
                    if offset:
                        code.append(Instruction(Op.ADD, (base, constant(offset)), instruction.span))
                    cells[value] = code[-1] if offset else base
            instruction.replace_operands(cells)
            code.append(instruction)
        block.instructions = code
