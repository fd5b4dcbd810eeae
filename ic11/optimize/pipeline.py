"""The order of the passes."""

from collections.abc import Callable, Sequence

from ic11.diagnostics import InternalError
from ic11.ir.nodes import Program
from ic11.optimize.branches.fall_through import fall_into_tests
from ic11.optimize.branches.hoist import hoist_common_code
from ic11.optimize.branches.merge_tests import merge_exclusive_tests
from ic11.optimize.branches.selects import form_selects
from ic11.optimize.branches.sink import sink_common_code
from ic11.optimize.branches.switches import tabulate_switches
from ic11.optimize.branches.thread_jumps import thread_jumps, thread_remaining_jumps
from ic11.optimize.calls.inline import inline_single_calls, inline_small_functions
from ic11.optimize.calls.tail_recursion import loop_tail_recursion
from ic11.optimize.cleanup.blocks import merge_blocks, unify_returns
from ic11.optimize.cleanup.copies import propagate_arguments, propagate_copies
from ic11.optimize.cleanup.dead_code import drop_assumptions, remove_dead_code
from ic11.optimize.cleanup.value_numbering import number_values
from ic11.optimize.context import Context, Pass
from ic11.optimize.loops.counters import index_pointers, rebase_counters
from ic11.optimize.loops.reroll import reroll_repeats
from ic11.optimize.loops.unroll import unroll_loops
from ic11.optimize.memory.columns import split_columns
from ic11.optimize.memory.constant_tables import fold_constant_cells, lift_constant_locals, shrink_tables
from ic11.optimize.memory.globals import localize_globals
from ic11.optimize.memory.pointer_parameters import promote_pointer_parameters
from ic11.optimize.memory.promote import promote_locals
from ic11.optimize.rules.simplify import simplify

PREPARE: Sequence[Pass] = (
    promote_locals,
    remove_dead_code,
    merge_blocks,
    inline_single_calls,
    unify_returns,
)
"""These take no decisions, so a search runs them once for all of its attempts."""

TIDY: Sequence[Pass] = (
    localize_globals,
    promote_locals,
    merge_blocks,
    propagate_copies,
    propagate_arguments,
    fold_constant_cells,
    simplify,
    number_values,
    remove_dead_code,
    merge_blocks,
    thread_jumps,
)
"""These only ever shorten the code. They repeat until it settles, and again after each stage that changes it."""

STAGES: Sequence[Sequence[Pass]] = (
    (inline_single_calls, inline_small_functions),
    (loop_tail_recursion,),
    (promote_pointer_parameters,),
    (index_pointers,),
    (lift_constant_locals, split_columns),
    (tabulate_switches,),
    (shrink_tables,),
    (unroll_loops,),
    (hoist_common_code, sink_common_code, merge_blocks, propagate_copies, form_selects),
    (merge_exclusive_tests,),
    (thread_remaining_jumps,),
)
"""These trade one shape for another. The first stage that finds work runs, so each sees settled code."""

FINISH: Sequence[Sequence[Pass]] = (
    (rebase_counters,),
    (reroll_repeats,),
)
"""These hide the shapes that the stages look for, so there is no way back from them."""

LAST: Sequence[Pass] = (fall_into_tests, drop_assumptions)
"""Tidying would undo the first, and forget what the back end can still learn from the second."""

_ESSENTIAL = (localize_globals, promote_locals, remove_dead_code, drop_assumptions)
_JUMP_PASSES = (
    merge_blocks,
    unify_returns,
    thread_jumps,
    thread_remaining_jumps,
    hoist_common_code,
    sink_common_code,
    form_selects,
    merge_exclusive_tests,
    fall_into_tests,
)
_VARIABLE_PASSES = (propagate_copies, propagate_arguments, number_values)
_MOST_ROUNDS = 100
"""Every round leaves a correct program, so stopping early costs only size."""
_BUDGET = 15_000
"""Each round of stages spends as much of this as the program has instructions. It binds only far beyond 128 lines."""

Observer = Callable[[str, Program], None]
"""Is shown the program after each pass that changed it."""


def prepare(context: Context, observer: Observer | None = None) -> None:
    _run(PREPARE, context, observer)
    _settle(context, observer)


def optimize(context: Context, observer: Observer | None = None) -> None:
    """Finish what `prepare` began."""
    rounds = min(_MOST_ROUNDS, 1 + _BUDGET // sum(1 for _ in context.program.instructions()))
    for stages in (STAGES, FINISH):
        for _ in range(rounds):
            if not any(_run(stage, context, observer) for stage in stages):
                break
            _settle(context, observer)
    if _run(LAST, context, observer):
        while _run((remove_dead_code, merge_blocks), context, observer):
            pass


def _settle(context: Context, observer: Observer | None) -> None:
    for _ in range(_MOST_ROUNDS):
        context.forget_facts()
        if not _run(TIDY, context, observer):
            return


def _run(passes: Sequence[Pass], context: Context, observer: Observer | None) -> bool:
    changed = False
    for rewrite in passes:
        if not _is_enabled(rewrite, context):
            continue
        try:
            if rewrite(context.program, context):
                changed = True
                if observer:
                    observer(rewrite.__name__, context.program)
        except InternalError:
            raise
        except Exception as error:
            raise InternalError(f"the pass {rewrite.__name__}", f"{type(error).__name__}: {error}") from error
    return changed


def _is_enabled(rewrite: Pass, context: Context) -> bool:
    options = context.options
    if options.level == "0":
        return rewrite in _ESSENTIAL
    return (
        (options.fold_expressions or rewrite is not simplify)
        and (options.optimize_jumps or rewrite not in _JUMP_PASSES)
        and (options.propagate_variables or rewrite not in _VARIABLE_PASSES)
    )
