"""Turns a variable that only ever points at the rows of one array, or is NULL, into the number of its row.

    %p = (0 or @a + %i * 2);  branch %p;  load (%p + 1)
    %q = (-1 or %i);  branch (%q != -1);  load (%q * 2 + @a+1)

The passes for arrays understand indices, the facts can tell a row from -1, and an array whose address is never tested
may start at cell 0. A pointer to row -1 is undefined, and so is any access through NULL.
"""

import itertools
import math
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.indexing import split_address
from ic11.analysis.uses import Users, find_users
from ic11.analysis.variables import Variable, find_variables, without_steps
from ic11.ir.nodes import UNDEFINED, ZERO, Address, Function, Instruction, Value, as_values, constant, resolve_all
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context

_NO_ROW = constant(-1)


class _Rows(NamedTuple):
    first: Address
    stride: int
    nullable: list[Value]


@define_function_pass(Switch.LEVEL)
def index_row_pointers(function: Function, context: Context) -> bool:
    if not any(split_address(arg) for block in function.blocks for edge in block.edges for arg in edge.args):
        return False
    flow, users = ControlFlow(function), find_users(function)
    for variable in find_variables(flow):
        rows = _find_rows(variable, context)
        if rows is None or not _hides_null(rows.nullable, users):  # Guard: its 0 would be seen.
            continue
        span = flow.home[next(iter(variable))].terminator.span
        if context.choices.pays("index", (span, rows.first.storage.name), 1):
            _apply(variable, rows, flow, users)
            return True
    return False


def _find_rows(variable: Variable, context: Context) -> _Rows | None:
    bases, steps, subscripts = [], [], []
    values = {parameter: [each.value for each in assignments] for parameter, assignments in variable.items()}
    for value in itertools.chain(*values.values()):
        root, step = without_steps(value)
        if root in variable:
            steps.append(step)
        elif parts := split_address(value):
            base, subscript, stride = parts
            bases.append(base)
            steps.append(stride)
            subscripts += [subscript] if subscript else []
        elif value not in (ZERO, UNDEFINED):  # Guard: it may point anywhere.
            return None
    if not (bases and any(steps)):  # A choice among a few addresses is as cheap as it can be.
        return None
    if any(base.storage is not bases[0].storage for base in bases):  # Guard: arrays have no known distance.
        return None
    if not all(context.facts[each].whole for each in subscripts):  # Guard: with a stride of 2, row 1.5 is valid.
        return None
    stride = math.gcd(*steps, *(base.offset - bases[0].offset for base in bases))
    nullable: list[Value] = [ZERO]
    for value in nullable:
        nullable += [each for each in variable if each not in nullable and value in values[each]]
    return _Rows(bases[0].storage.at(bases[0].offset % stride), stride, nullable[1:])


def _hides_null(pointers: list[Value], users: Users) -> bool:
    """Whether they are only tested, passed on, and used in ways that are undefined for NULL."""
    return all(
        user.op in (Op.JUMP, Op.BRANCH)
        or (user.op is Op.SELECT and pointer not in user.args[1:])
        or (user.op in (Op.SEQ, Op.SNE) and user.args[1] is ZERO)
        or _only_accesses(pointer, user, users)
        for pointer in pointers
        for user in users[pointer]
    )


def _only_accesses(pointer: Value, user: Instruction, users: Users) -> bool:
    """A sum alone proves nothing: after a cast, or where two arms were merged, the 0 may be a number."""
    if user.op is Op.ADD:
        return all(_only_accesses(user, each, users) for each in users[user])  # Guard: the sum would be seen.
    return user.op.effect in (Effect.LOAD, Effect.STORE) and pointer not in user.args[1:]


def _apply(variable: Variable, rows: _Rows, flow: ControlFlow, users: Users) -> None:
    def emit(before: Instruction, op: Op, *operands: Value | float) -> Instruction:
        code = flow.home[before].instructions
        code.insert(code.index(before), instruction := Instruction(op, as_values(operands), before.span, integer=True))
        return instruction

    def row_of(value: Value, before: Instruction) -> Value:
        root, step = without_steps(value)
        if root in variable:
            return emit(before, Op.ADD, root, step // rows.stride) if step else root
        if parts := split_address(value):
            base, subscript, stride = parts
            scaled = emit(before, Op.MUL, subscript or ZERO, stride // rows.stride)
            return emit(before, Op.ADD, scaled, base.offset // rows.stride)
        return _NO_ROW if value is ZERO else value

    for assignment in (each for assignments in variable.values() for each in assignments):
        assignment.change(row_of(assignment.value, assignment.source.terminator))
    for row in variable:
        for user in (each for each in dict.fromkeys(users[row]) if row in each.args and each in flow.home):
            if row in rows.nullable and user.op in (Op.BRANCH, Op.SELECT, Op.SEQ, Op.SNE):
                value = emit(user, Op.SNE, row, _NO_ROW)
            else:
                value = emit(user, Op.ADD, emit(user, Op.MUL, row, rows.stride), rows.first)
            user.args = resolve_all(user.args, {row: value})
