"""The back end's steps, in order."""

from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.facts import Facts
from ic11.analysis.indexing import find_tables
from ic11.backend.machine.code import Code
from ic11.backend.machine.selection import select_lines
from ic11.backend.prepare.expansion import expand_operations, initialize_globals, load_awkward_literals
from ic11.backend.prepare.frames import Frames, place_storages
from ic11.backend.prepare.preferences import delay_steps, pass_tested_values
from ic11.backend.prepare.register_arrays import move_arrays_to_registers
from ic11.backend.prepare.walks import walk_tables
from ic11.backend.registers.allocation import allocate
from ic11.backend.registers.interference import Interference
from ic11.backend.shorten.array_operands import fuse_array_moves
from ic11.backend.shorten.dispatch import jump_by_state, jump_by_table
from ic11.backend.shorten.jumps import make_tail_calls, thread_labels
from ic11.backend.shorten.merging import merge_tails
from ic11.backend.shorten.moves import drop_redundant_moves, hoist_moves
from ic11.backend.shorten.outlining import outline_repeats
from ic11.backend.text.emission import Text, emit
from ic11.backend.text.layout import order_labels
from ic11.backend.text.linear import Listing, fuse_conditional_calls, linearize
from ic11.backend.text.pauses import fuse_yields
from ic11.diagnostics import CompileError
from ic11.ir.choices import Choices
from ic11.ir.nodes import HOUSING, Instruction, Program
from ic11.ir.operations import Op
from ic11.options import Options
from ic11_emulator.game.limits import STACK_SIZE


class Output(NamedTuple):
    text: Text
    instructions: int
    steps: float
    """An estimate, good only for comparing two outputs for one program."""
    registers: int
    stack_cells: int


def generate(program: Program, facts: Facts, options: Options, choices: Choices) -> Output:
    """This uses the program up."""
    clearings = [each for each in program.instructions() if each.op is Op.CLR and each.detail == HOUSING]
    shortens = options.level != "0" and options.optimize_jumps
    if shortens:
        walk_tables(program, choices)
        if choices.pays("delay", None, 1):
            tables = find_tables(program)
            for function in program.functions:
                delay_steps(function, tables)
    arrays = move_arrays_to_registers(program, facts, choices) if shortens else Frames({}, 0)
    initialize_globals(program)
    for function in program.functions:
        expand_operations(function, program, facts)
    calls = CallGraph(program)
    frames = place_storages(program, calls)
    frames.addresses |= arrays.addresses
    frames.array_registers = (1 << arrays.end) - 1
    _check_stack(program, frames.end, False, clearings)
    for function in program.functions:
        load_awkward_literals(function)
        if shortens:
            pass_tested_values(function, facts, choices)
    graph = Interference(program, calls)
    code, end = select_lines(graph, allocate(graph, frames, choices if shortens else None), frames, facts)
    _check_stack(program, end, bool(graph.saved), clearings)

    if shortens:
        _shorten(code, choices, None if options.emit_labels else len(program.settings) + len(program.pin_names) + 1)
    listing = _lay_out(code, shortens, pauses_in_jumps=shortens and options.level == "z" and not options.emit_labels)
    used = 0
    for line in listing.lines:
        used |= line.writes
    steps = sum((len(label.lines) + bool(label.condition)) * 4.0**label.depth for label in code.labels)
    text = emit(listing, program, options)
    return Output(text, len(listing.lines), steps, (used & 0xFFFF).bit_count(), end - program.reserved_cells)


def _shorten(code: Code, choices: Choices, header_lines: int | None) -> None:
    """`header_lines` is the most that can come before the code, if line numbers can be known at all."""
    thread_labels(code)
    jump_by_state(code, choices)
    if header_lines is not None:
        jump_by_table(code, choices, header_lines)
    if code.array_registers:
        fuse_array_moves(code)
    drop_redundant_moves(code)
    thread_labels(code)
    if choices.pays("hoist moves", None, 0.5):
        hoist_moves(code)
        drop_redundant_moves(code)
        thread_labels(code)
    make_tail_calls(code)
    fuse_conditional_calls(code)
    thread_labels(code)
    while merge_tails(code):
        thread_labels(code)
    outline_repeats(code, choices)


def _lay_out(code: Code, reorders: bool, pauses_in_jumps: bool) -> Listing:
    if not reorders:
        return linearize([*code.labels, code.stop])
    listings = [linearize(order) for order in order_labels(code, pauses_in_jumps=False)]
    if pauses_in_jumps:
        listings += map(linearize, order_labels(code, pauses_in_jumps=True))
        listings += map(fuse_yields, [*listings])
    return min(listings, key=lambda listing: len(listing.lines))


def _check_stack(program: Program, end: int, has_recursion: bool, clearings: list[Instruction]) -> None:
    if end > STACK_SIZE:
        storages = [*program.globals, *(local for function in program.functions for local in function.locals)]
        largest = max(storages, key=lambda storage: storage.size, default=None)
        notes = [f"the largest variable, '{largest.name}', takes {largest.size}"] if largest else []
        if program.reserved_cells:
            notes.append(f"{program.reserved_cells} belong to db.memory; --reserve changes that")
        message = f"the program needs {end} cells of the stack, but the chip has {STACK_SIZE}"
        raise CompileError.at(largest.span if largest else None, message, *notes)
    if clearings and (end > program.reserved_cells or has_recursion):
        raise CompileError.at(
            clearings[0].span,
            "clear(db) would wipe the arrays or saved values that this program keeps on the stack",
            "set the cells of db.memory to 0 in a loop instead",
        )
