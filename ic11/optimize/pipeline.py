"""The order of the passes."""

import contextlib
from collections.abc import Sequence

from ic11.analysis.facts import Facts
from ic11.ir.nodes import Program
from ic11.ir.passes import Pass
from ic11.optimize.branches.addresses import share_addresses
from ic11.optimize.branches.selects import form_selects
from ic11.optimize.branches.thread_jumps import thread_jumps, thread_remaining_jumps
from ic11.optimize.calls.inline import inline_single_calls, inline_small_functions
from ic11.optimize.calls.sleeps import count_out_sleeps
from ic11.optimize.calls.tail_recursion import loop_tail_recursion
from ic11.optimize.cleanup.blocks import merge_blocks, unify_returns
from ic11.optimize.cleanup.copies import propagate_arguments, propagate_copies
from ic11.optimize.cleanup.dead_code import drop_assumptions, remove_dead_code
from ic11.optimize.cleanup.dead_moves import drop_dead_moves
from ic11.optimize.cleanup.value_numbering import number_values
from ic11.optimize.context import Context
from ic11.optimize.decisions.bits import insert_bits
from ic11.optimize.decisions.fall_through import fall_into_tests
from ic11.optimize.decisions.nan import guard_limits_once, guard_states_once, guard_tests_once, let_nan_through
from ic11.optimize.decisions.redraw import redraw_branches, redraw_values
from ic11.optimize.fitting.enums import renumber_enums
from ic11.optimize.fitting.expressions import refit_expressions
from ic11.optimize.fitting.records import pack_records
from ic11.optimize.fitting.switches import tabulate_switches
from ic11.optimize.loops.clocks import share_clocks
from ic11.optimize.loops.countdown import count_bounds_down
from ic11.optimize.loops.counters import index_pointers, rebase_counters
from ic11.optimize.loops.early_steps import step_early
from ic11.optimize.loops.flattening import flatten_loops
from ic11.optimize.loops.unroll import unroll_loops
from ic11.optimize.memory.columns import split_columns
from ic11.optimize.memory.constant_tables import fold_constant_cells, lift_constant_locals, shrink_tables
from ic11.optimize.memory.globals import localize_globals
from ic11.optimize.memory.image import set_tables_aside
from ic11.optimize.memory.joining import join_tables
from ic11.optimize.memory.packed_arrays import pack_arrays
from ic11.optimize.memory.pointer_parameters import promote_pointer_parameters
from ic11.optimize.memory.prefixes import drop_unread_starts
from ic11.optimize.memory.promote import promote_locals
from ic11.optimize.memory.rings import turn_rings
from ic11.optimize.memory.row_pointers import index_row_pointers
from ic11.optimize.memory.rows import fold_uniform_members
from ic11.optimize.memory.scaling import scale_variables
from ic11.optimize.regions.arms import hoist_common_code, merge_alike_arms, sink_common_code
from ic11.optimize.regions.repeats import roll_repeats
from ic11.optimize.regions.subroutines import extract_subroutines
from ic11.optimize.rules.simplify import simplify
from ic11.optimize.trail import Trail

Passes = Sequence[Pass[Program, Context]]

PREPARE: Passes = (
    set_tables_aside,
    promote_locals,
    remove_dead_code,
    merge_blocks,
    inline_single_calls,
    unify_returns,
)
"""These take no decisions, so a search runs them once for all of its attempts."""

TIDY: Passes = (
    localize_globals,
    promote_locals,
    merge_blocks,
    propagate_copies,
    propagate_arguments,
    fold_constant_cells,
    number_values,
    remove_dead_code,
    merge_blocks,
    simplify,
    thread_jumps,
)
"""These only ever shorten the code. They repeat until it settles, and again after each stage that changes it.

The two that need facts go last, so that those are seldom found for code that is about to change."""

LOWER: Passes = (count_out_sleeps,)
"""These replace what the back end cannot do. They follow the first tidying, which shows them the constants."""

STAGES: Sequence[Passes] = (
    (inline_single_calls,),
    (fold_uniform_members,),  # What it finds are literal arguments, which change what inlining saves.
    (hoist_common_code, sink_common_code),  # Two calls that become one need no copies.
    (inline_small_functions,),
    (loop_tail_recursion,),
    (promote_pointer_parameters,),
    (index_pointers,),
    (index_row_pointers,),
    (lift_constant_locals, split_columns),
    (flatten_loops,),
    (tabulate_switches,),
    (renumber_enums,),
    (shrink_tables,),
    (join_tables,),
    (pack_records,),
    (unroll_loops,),
    (merge_alike_arms,),
    (form_selects,),
    (redraw_branches,),
    (redraw_values,),
    (pack_arrays,),
    (thread_remaining_jumps,),
)
"""These trade one shape for another. The first stage that finds work runs, so each sees settled code."""

FINISH: Sequence[Passes] = (
    (drop_unread_starts,),
    (turn_rings,),
    (share_addresses,),
    (refit_expressions,),
    (insert_bits,),
    (rebase_counters,),
    (count_bounds_down,),
    (share_clocks,),
    (scale_variables,),
    (step_early,),
    (roll_repeats, inline_single_calls, shrink_tables),  # A loop may be a function's only caller, and read a table.
    (extract_subroutines,),
)
"""These hide the shapes that the stages look for, so there is no way back from them."""

LAST: Passes = (fall_into_tests, let_nan_through, guard_tests_once, guard_limits_once, guard_states_once)
"""Tidying would undo these."""

AFTER_THE_FACTS: Passes = (drop_dead_moves, drop_assumptions)
"""These would blunt the facts, so the back end gets those from before them."""

SWEEP: Passes = (remove_dead_code, merge_blocks)
"""These clear away what the last passes leave. They move nothing, so what was known before them still holds."""

ORDER = (
    (set_tables_aside, promote_locals),  # The image must not depend on what the code does with a table.
    (localize_globals, promote_locals),  # The first only makes locals.
    (index_pointers, split_columns),  # The passes for arrays understand indices, not pointers.
    (index_row_pointers, split_columns),
    (drop_unread_starts, scale_variables),  # It counts in rows.
    (scale_variables, step_early),
    (lift_constant_locals, shrink_tables),  # Each of these four makes tables.
    (split_columns, shrink_tables),
    (tabulate_switches, shrink_tables),
    (flatten_loops, shrink_tables),
    (shrink_tables, join_tables),  # A column that can be calculated needs no room in a word.
    (join_tables, unroll_loops),  # A loop is judged by the tables that it really needs.
    (renumber_enums, shrink_tables),  # A look-up that can go should not be shortened first.
    (sink_common_code, form_selects),  # Sinking leaves arms that only choose values.
    (form_selects, redraw_branches),  # It is quicker, and leaves only the regions that need a table.
    (redraw_branches, thread_remaining_jumps),
    (split_columns, merge_alike_arms),  # Which member an access means must stay a literal.
    (form_selects, thread_remaining_jumps),  # Threading tears diamonds apart.
    (insert_bits, rebase_counters),  # It follows a counter to the bit that it names.
    (shrink_tables, rebase_counters),  # A rebased counter is no longer an index.
    (share_clocks, roll_repeats),  # Counters that step alike would become a loop.
    (unroll_loops, roll_repeats),  # From here on, each second pass undoes the first.
    (let_nan_through, guard_tests_once),  # The first does without the line of a guard.
    (thread_jumps, fall_into_tests),
    (thread_remaining_jumps, fall_into_tests),
)
"""Pairs whose second pass must be listed after the first. A test checks the lists against them."""

_MOST_ROUNDS = 100
"""Every round leaves a correct program, so stopping early costs only size."""
_BUDGET = 15_000
"""Each round of stages spends as much of this as the program has instructions. It binds only far beyond 128 lines."""


def prepare(context: Context) -> None:
    context.run(PREPARE)
    _settle(context)
    if context.run(LOWER):
        _settle(context)


def optimize(context: Context, trail: Trail | None = None) -> Facts:
    """Finish what `prepare` began, or go on from where a trail starts. Gives the facts for the back end."""
    stages = [*STAGES, *FINISH, LAST]
    stage, work = (trail.start.stage, trail.start.work) if trail else (0, 0)
    while stage < len(stages):
        with trail.noting(context, stage, work) if trail else contextlib.nullcontext():
            changed = context.run(stages[stage])
        if not changed:
            stage += 1
        elif stages[stage] is LAST:
            _sweep(context)
            break
        else:
            _settle(context)
            work += max(context.program.size, _BUDGET // _MOST_ROUNDS)
            if stage < len(STAGES):
                stage = 0 if work < _BUDGET else len(STAGES)
            else:
                stage = len(STAGES) if work < 2 * _BUDGET else len(stages) - 1
    facts = context.facts
    if context.run(AFTER_THE_FACTS):
        _sweep(context)
    return facts


def _settle(context: Context) -> None:
    """Until each pass in turn has found nothing. A change starts the list again, to spare the facts of dead code."""
    idle: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        for each in TIDY:
            if each.name in idle or not context.run([each]):
                idle.add(each.name)
                continue
            idle.clear()
            if each is simplify:
                break
        if idle.issuperset(each.name for each in TIDY):
            return


def _sweep(context: Context) -> None:
    while context.run(SWEEP):
        pass
