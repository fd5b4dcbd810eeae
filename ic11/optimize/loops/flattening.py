"""Makes one loop of two nested ones that walk the rows of a table, and lays the table out in the order of its rounds.

    for (r...) for (k...) f(rows[r].keys[k], rows[r].value)        for (t...) f(keys[t], values[t])

The row's value is repeated for each key, which is free once `join_tables` has put the two into one word. Both loops
must be counted, and the outer must do nothing of its own but calculate, since that is now done in every round.
"""

from collections.abc import Mapping
from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.natural_loops import Count, Loop, find_count, find_loops
from ic11.analysis.pointers import Pointers
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import (
    ZERO,
    Address,
    Constant,
    Edge,
    Function,
    Instruction,
    Literal,
    Parameter,
    Program,
    Storage,
    Value,
    as_values,
    constant,
    replaced_at,
)
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context
from ic11.optimize.costs import estimate_lines
from ic11.optimize.memory.constant_tables import find_written
from ic11.optimize.rules.algebra import shifted
from ic11_emulator.game.limits import LINES_PER_TICK

_MOST_ROUNDS = 64
_SPARE_BITS = 21
"""What a hash leaves of a word."""


class _Nest(NamedTuple):
    outer: Loop
    inner: Loop
    rows: Count
    columns: Count


@define_function_pass(Switch.LEVEL)
def flatten_loops(function: Function, context: Context) -> bool:
    if not context.program.globals or len((flow := ControlFlow(function)).headers) < 2:
        return False
    loops, users = find_loops(flow), find_users(function)
    for outer in loops:
        for inner in (each for each in loops if len(each.blocks) + 2 == len(outer.blocks)):
            nest = _find_nest(outer, inner, users)
            tables = nest and _tabulate(nest, function, context.program)
            if not (nest and tables):
                continue
            counters = nest.rows.stepper.parameter, nest.columns.stepper.parameter
            steps = nest.rows.trips * nest.columns.trips * (estimate_lines(inner.blocks, users, counters) + 2)
            gain = 1 if steps < LINES_PER_TICK else -1
            if context.choices.pays("flatten", nest.rows.test.span, gain, slows=True, takes_stack=True):
                _flatten(nest, tables, flow, context.program)
                return True
    return False


def _find_nest(outer: Loop, inner: Loop, users: Users) -> _Nest | None:
    rows, columns = find_count(outer), find_count(inner)
    if not (rows and columns and rows.trips * columns.trips <= _MOST_ROUNDS):
        return None
    if not all(isinstance(each.stepper.start, Constant) for each in (rows, columns)):
        return None
    (head, way_in), (latch, back), (tail, round_again) = inner.entries[0], inner.latches[0], outer.latches[0]
    if head.terminator.op is not Op.JUMP:  # Guard: each row must reach the inner loop.
        return None
    if [block for block in inner.blocks for edge in block.edges if edge.block is tail] != [latch]:  # Guard: a `break`.
        return None
    if not all(each.op.is_pure or each.op is Op.LOAD for each in head.instructions[:-1]):  # Guard: it is repeated.
        return None
    if tail.parameters or not {rows.stepper.next, rows.test}.issuperset(tail.instructions[:-1]):  # Guard: it will go.
        return None
    if any(each.other_uses(users) is None for each in (rows, columns)):  # Guard: so will the steps and the tests.
        return None
    carried: dict[Value, Value] = dict(zip(outer.header.parameters, round_again.args, strict=True))
    passed = [pair for pair in zip(way_in.args, back.args, strict=True) if pair[1] is not columns.stepper.next]
    del carried[rows.stepper.parameter]
    if (
        passed != [(start, carried.get(start)) for start, _ in passed]  # Guard: it would begin anew with each row.
        or sum(len(users[each]) for each in carried) != len(passed)  # Guard: its value at the row's start is needed.
    ):
        return None
    return _Nest(outer, inner, rows, columns)


def _tabulate(nest: _Nest, function: Function, program: Program) -> dict[Instruction, Storage]:
    """A table for each load that the counters decide. None at all unless one of them follows both."""
    rounds = [
        {nest.rows.stepper.parameter: nest.rows.stepper.in_round(row), nest.columns.stepper.parameter: column}
        for row in range(nest.rows.trips)
        for column in map(nest.columns.stepper.in_round, range(nest.columns.trips))
    ]
    tables: dict[Instruction, Storage] = {}
    written, has_keys = find_written(program, Pointers(program, CallGraph(program))), False
    for load in (each for each in function.instructions() if each.op is Op.LOAD):
        cells = [cell for known in rounds if isinstance(cell := _evaluate(load.args[0], known), Address)]
        is_table = len(cells) == len(rounds) and all(cell.storage.initial and not cell.storage.loaded for cell in cells)
        if not is_table or any(cell in written or cell.storage in written for cell in cells):  # Guard: it may change.
            if load in nest.outer.header.instructions:  # Guard: repeated, it would see the row's own stores.
                return {}
            continue
        if len(set(cells)) == 1:  # Guard: it may lie before the loop.
            continue
        entries, is_repeated = [cell.storage.entry(cell.offset) for cell in cells], len(set(cells)) < len(cells)
        if not is_repeated or all(map(_is_small, entries)):
            tables[load] = Storage(f"{cells[0].storage.name}.{len(tables)}", len(cells), entries, cells[0].storage.span)
        has_keys |= not is_repeated
    return tables if has_keys else {}


def _is_small(entry: Literal) -> bool:
    return isinstance(entry, Constant) and entry.value % 1 == 0 and abs(entry.value) < 1 << _SPARE_BITS


def _evaluate(value: Value, known: Mapping[Parameter, Literal | None], depth: int = 6) -> Literal | None:
    if isinstance(value, Parameter):
        return known.get(value)
    if not isinstance(value, Instruction):
        return value if isinstance(value, Literal) else None
    match value.op, [_evaluate(arg, known, depth - 1) for arg in value.args if depth]:
        case Op.ADD, [Address() as base, Constant(step)] | [Constant(step), Address() as base]:
            return shifted(base, step)
        case Op.ADD | Op.SUB | Op.MUL, [Constant(left), Constant(right)]:
            return constant(value.op.evaluate(left, right))
    return None


def _flatten(nest: _Nest, tables: dict[Instruction, Storage], flow: ControlFlow, program: Program) -> None:
    outer, inner, rows, columns = nest
    (latch, _), (tail, round_again), head = inner.latches[0], outer.latches[0], outer.header
    counter, at, code = Parameter(), head.parameters.index(rows.stepper.parameter), list[Instruction]()

    def emit(op: Op, *operands: Value | float) -> Instruction:
        code.append(Instruction(op, as_values(operands), rows.test.span, integer=op not in (Op.DIV, Op.BRANCH)))
        return code[-1]

    places = emit(Op.FLOOR, emit(Op.DIV, counter, columns.trips)), emit(Op.MOD, counter, columns.trips)
    replacements: dict[Value, Value] = {
        count.stepper.parameter: emit(Op.ADD, emit(Op.MUL, place, count.stepper.step), count.stepper.start)
        for count, place in zip((rows, columns), places, strict=True)
    }
    for load, table in tables.items():
        load.args = (emit(Op.ADD, counter, table.at()),)
        program.globals.append(table)
    head.parameters[at], head.instructions[:0], code = counter, code, []
    outer.entries[0][1].args = replaced_at(outer.entries[0][1].args, at, ZERO)

    following, way_out = emit(Op.ADD, counter, 1), next(edge for edge in tail.edges if edge is not round_again)
    branch = emit(Op.BRANCH, emit(Op.SLT, following, rows.trips * columns.trips))
    branch.edges = (Edge(head, replaced_at(round_again.args, at, following)), way_out)
    latch.instructions[-1:] = code
    flow.function.blocks.remove(tail)
    flow.function.replace_uses(replacements)
    position = inner.header.parameters.index(columns.stepper.parameter)
    del inner.header.parameters[position]
    way_in = inner.entries[0][1]
    way_in.args = way_in.args[:position] + way_in.args[position + 1 :]
