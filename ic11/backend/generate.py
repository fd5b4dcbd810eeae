"""The back end's passes, in order."""

from collections.abc import Sequence
from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.backend.context import Context
from ic11.backend.machine.code import GENERAL, RA, Code, Label, Line, mask_of
from ic11.backend.machine.selection import select_lines
from ic11.backend.prepare.endings import end_tasks
from ic11.backend.prepare.expansion import expand_operations, load_awkward_literals
from ic11.backend.prepare.frames import check_stack, find_demands, place_storages
from ic11.backend.prepare.hashing import hash_chains
from ic11.backend.prepare.initial_values import initialize_globals
from ic11.backend.prepare.pairs import pair_tables
from ic11.backend.prepare.pointer_uses import note_pointer_uses
from ic11.backend.prepare.preferences import (
    branch_on_stepped_counters,
    delay_steps,
    drop_roundings,
    drop_truncations,
    pass_tested_values,
)
from ic11.backend.prepare.register_arrays import move_arrays_to_registers
from ic11.backend.prepare.store_loops import roll_stores
from ic11.backend.prepare.walks import walk_tables
from ic11.backend.registers.allocation import allocate
from ic11.backend.registers.interference import Interference
from ic11.backend.shorten.array_operands import fuse_array_moves
from ic11.backend.shorten.dispatch import jump_by_state, jump_by_table
from ic11.backend.shorten.jumps import fuse_conditional_calls, make_tail_calls, thread_labels
from ic11.backend.shorten.merging import merge_tails
from ic11.backend.shorten.moves import drop_redundant_moves, hoist_moves
from ic11.backend.shorten.outlining import outline_repeats
from ic11.backend.shorten.pushes import fuse_stack_steps
from ic11.backend.shorten.start_up import clear_registers, fill_stack
from ic11.backend.shorten.waits import shorten_waits
from ic11.backend.text.asm_blocks import open_blocks
from ic11.backend.text.emission import Text, emit
from ic11.backend.text.layout import order_labels
from ic11.backend.text.linear import Listing, linearize
from ic11.backend.text.loaders import check_of_stamp, write_loaders
from ic11.backend.text.pauses import fuse_yields
from ic11.backend.text.schedule import find_schedule
from ic11.compilation import Schedule
from ic11.ir.nodes import Program
from ic11.ir.passes import Pass, PassContext, Switch, blaming, run_passes
from ic11.options import Options

PREPARE: Sequence[Pass[Program, Context]] = (
    note_pointer_uses,
    end_tasks,
    pair_tables,
    hash_chains,
    walk_tables,
    branch_on_stepped_counters,
    delay_steps,
    drop_truncations,
    drop_roundings,
    move_arrays_to_registers,
    initialize_globals,
    expand_operations,
    place_storages,
    roll_stores,
    load_awkward_literals,
    pass_tested_values,
)
"""After these, each instruction is one that the chip has, and needs only its registers."""

SHORTEN: Sequence[Pass[Code, PassContext]] = (
    thread_labels,
    jump_by_state,
    jump_by_table,
    fuse_array_moves,
    fuse_stack_steps,
    clear_registers,
    fill_stack,
    drop_redundant_moves,
    thread_labels,
    hoist_moves,
    drop_redundant_moves,
    thread_labels,
    make_tail_calls,
    shorten_waits,
    fuse_conditional_calls,
    thread_labels,
    merge_tails,
    outline_repeats,
)

ORDER = (
    (note_pointer_uses, walk_tables),  # These two hide where a pointer comes from.
    (note_pointer_uses, move_arrays_to_registers),
    (end_tasks, move_arrays_to_registers),  # It may add a counter.
    (pair_tables, walk_tables),  # It knows what a walk would save, and takes only the tables for which it does better.
    (pair_tables, move_arrays_to_registers),  # Windows have the lowest registers.
    (hash_chains, move_arrays_to_registers),
    (walk_tables, initialize_globals),  # Each of these two changes which globals there are.
    (move_arrays_to_registers, initialize_globals),
    (initialize_globals, expand_operations),  # It leaves `zero`, which the chip lacks.
    (place_storages, roll_stores),  # It counts in cells.
    (place_storages, load_awkward_literals),  # Only then is it known which addresses stay literals.
    (jump_by_state, make_tail_calls),  # These two take the entry function's blocks to be its own.
    (jump_by_table, merge_tails),
    (clear_registers, fill_stack),  # The first leaves the cells at the start, where the second looks for them.
    (fill_stack, drop_redundant_moves),  # A `move sp 0` is no longer redundant after a loop.
    (fuse_array_moves, fuse_conditional_calls),  # These five know no call but `jal`.
    (fuse_stack_steps, fuse_conditional_calls),
    (drop_redundant_moves, fuse_conditional_calls),
    (hoist_moves, fuse_conditional_calls),
    (make_tail_calls, fuse_conditional_calls),
    (make_tail_calls, shorten_waits),  # It leaves a function that overwrites `ra` without a call.
    (shorten_waits, fuse_conditional_calls),
    (merge_tails, outline_repeats),  # Merging shares lines without the price of a call.
)
"""Pairs whose first pass must not be listed after the second. A test checks the lists against them."""


class Output(NamedTuple):
    code: Code
    text: Text
    instructions: int
    steps: float
    """An estimate, good only for comparing two outputs for one program."""
    registers: int
    stack_cells: int
    loaders: tuple[str, ...]
    schedule: Schedule | None


def generate(program: Program, context: Context) -> Output:
    """This uses the program up."""
    options, demands = context.options, find_demands(program)
    run_passes(PREPARE, program, context)
    with blaming("register allocation"):
        switches_all = program.has_tasks and context.choices.pays("switch all", None, -1)
        graph = Interference(program, CallGraph(program), switches_all)
        allocation = allocate(graph, context)
    with blaming("instruction selection"):
        code, end, ring = select_lines(graph, allocation, context)
    check_stack(program, end, bool(graph.saved), demands, context.frames)
    loaders, check = _call_for_loaders(graph, context)
    code.header_lines += check.size
    run_passes(SHORTEN, code, context)
    if loaders:
        check.next, code.entry = code.entry, check
        code.labels.insert(0, check)
    with blaming("layout"):
        listing = open_blocks(lay_out(code, options), program)
    with blaming("emission"):
        text = emit(listing, program, options)
    used = 0
    for line in listing.lines:
        used |= line.writes
    steps = sum(label.size * 4.0**label.depth for label in code.labels)
    registers = (used & mask_of(*GENERAL)).bit_count()
    cells = end - program.reserved_cells + bool(loaders)
    return Output(
        code, text, len(listing.lines), steps, registers, cells, loaders, find_schedule(ring, listing, text, program)
    )


def _call_for_loaders(graph: Interference, context: Context) -> tuple[tuple[str, ...], Label]:
    """Their texts, and the block with which the program must begin. No register holds anything yet."""
    if not (tables := context.frames.loaded):
        return (), Label()
    loaders = write_loaders(graph.program, context.options)
    register = next((each for each in GENERAL if each not in graph.claimed), RA)
    text = "\n".join(check_of_stamp(loaders.stamp, str(register), graph.program))
    return loaders.texts, Label(lines=[Line("asm", (), tables[0].span, also_writes=register.bit, text=text)])


def lay_out(code: Code, options: Options) -> Listing:
    """The shortest of the orders that are worth measuring."""
    if not Switch.JUMPS.is_on(options):
        return linearize([*code.labels, code.stop])
    listings = [linearize(order) for order in order_labels(code, pauses_in_jumps=False)]
    if options.level == "z" and not options.emit_labels:
        listings += map(linearize, order_labels(code, pauses_in_jumps=True))
        listings += map(fuse_yields, [*listings])
    return min(listings, key=lambda listing: len(listing.lines))
