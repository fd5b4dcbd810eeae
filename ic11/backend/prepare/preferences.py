"""Small rewrites, just before allocation, that spare a register or a line which only the back end would see."""

from collections.abc import Collection

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.facts import Facts
from ic11.analysis.indexing import find_tables
from ic11.analysis.natural_loops import loop_depths
from ic11.analysis.uses import Users, find_users
from ic11.backend.context import Context
from ic11.ir.nodes import (
    ONE,
    ZERO,
    Address,
    Block,
    Constant,
    Function,
    Instruction,
    Literal,
    Parameter,
    Program,
    Storage,
    Value,
)
from ic11.ir.operations import TESTS, Effect, Op
from ic11.ir.passes import Switch, define_function_pass, define_pass


@define_function_pass(Switch.JUMPS)
def branch_on_stepped_counters(function: Function, context: Context) -> None:
    """`while (i--)` tests `i` after making `i - 1`. Testing that against -1 lets the two share a register."""
    for block in function.blocks:
        branch = block.terminator
        for value in branch.uses() if branch.op is Op.BRANCH else ():
            match value:
                case Instruction(Op.ADD, (counter, Constant() as step)) if counter is branch.args[0]:
                    is_exact = all(context.facts.at(each, block).is_integer for each in (counter, step, value))
                    if is_exact and value in block.instructions and branch.uses().count(counter) == 1:
                        block.instructions.insert(-1, test := Instruction(Op.SNE, (value, step), branch.span))
                        branch.args = (test,)


@define_pass(Switch.JUMPS)
def delay_steps(program: Program, context: Context) -> None:
    """Move `i + 1` down to where it is first needed, so that it can overwrite `i` after the last use of that.

    A load from a table that never changes moves too, so that it may become an operand of its user. Each has one
    operand and one result, so it takes no more registers wherever it stands.
    """
    tables = find_tables(program)
    for function in program.functions:
        _delay(function, tables, context)


def _delay(function: Function, tables: Collection[Storage], context: Context) -> None:
    flow, users = ControlFlow(function), find_users(function)
    depths, homes = loop_depths(flow), dict(flow.home)
    for block in reversed(flow.order):
        for instruction in block.instructions[-2::-1]:
            if not (users[instruction] and _may_wait(instruction, users, tables)):
                continue
            home = homes[users[instruction][0]]
            while not all(flow.dominates(home, homes[user]) for user in users[instruction]):
                home = flow.dominator[home]
            while depths[home] > depths[block] or (home is not block and home in flow.headers):
                home = flow.dominator[home]
            first_use = next((each for each in home.instructions if each in users[instruction]), home.terminator)
            is_there = first_use is block.instructions[block.instructions.index(instruction) + 1]
            if not is_there and context.choices.pays("delay", None, 1):
                block.instructions.remove(instruction)
                home.instructions.insert(home.instructions.index(first_use), instruction)
                homes[instruction] = home


def _may_wait(instruction: Instruction, users: Users, tables: Collection[Storage]) -> bool:
    match instruction.op, instruction.args:
        case Op.ADD, (Parameter() as counter, Constant()):
            may_push = any(_is_stored_at(user, users) for user in users[counter])
            return len(users[counter]) > 1 and (may_push or any(user.edges for user in users[instruction]))
        case Op.MOD, (Instruction(Op.ADD, (Parameter() as counter, Constant())) as step, Constant()):
            return users[step] == [instruction] and any(_is_stored_at(user, users) for user in users[counter])
        case Op.LOAD, (Instruction(Op.ADD, (_, Address(storage))),):
            return storage in tables
    return False


def _is_stored_at(value: Instruction, users: Users) -> bool:
    """After the store, the step may become part of a `push`."""
    return value.op is Op.ADD and any(user.op is Op.STORE and user.args[0] is value for user in users[value])


@define_function_pass(Switch.JUMPS)
def pass_tested_values(function: Function, context: Context) -> None:
    """Where a branch has just found a value to be 0, pass that value on instead of a 0 that needs a `move`."""
    users = find_users(function)
    for block in function.blocks:
        branch = block.terminator
        if branch.op is not Op.BRANCH:
            continue
        for edge, holds in zip(branch.edges, (True, False), strict=True):
            value, literal = _equality_after(branch.args[0], holds, block, context.facts)
            is_spare = len(users[value]) == 1 and not isinstance(value, Literal)
            if literal in edge.args and is_spare and context.choices.pays("pass tested", branch.span, 0.5):
                position = edge.args.index(literal)
                edge.args = (*edge.args[:position], value, *edge.args[position + 1 :])


def _equality_after(condition: Value, holds: bool, block: Block, facts: Facts) -> tuple[Value, Value | None]:
    match condition:
        case Instruction(op, (value, Constant() as literal)) if op is (Op.SEQ if holds else Op.SNE):
            return value, literal
        case Instruction(op) if op in TESTS:
            return condition, None  # It would have to be computed after all.
    return condition, ZERO if not holds else ONE if facts.at(condition, block).is_flag else None


@define_function_pass(Switch.EXPRESSIONS)
def drop_truncations(function: Function, context: Context) -> None:
    """A bit operation truncates its operands by itself. The optimiser keeps the `trunc` for the fact it gives."""
    users = find_users(function)
    idle: dict[Value, Value] = {
        each: each.args[0]
        for each in function.instructions()
        if each.op is Op.TRUNC and users[each] and all(user.op.is_bitwise for user in users[each])
    }
    function.replace_instructions(idle)


@define_pass(Switch.EXPRESSIONS)
def drop_roundings(program: Program, context: Context) -> bool:
    """The chip rounds a register that stands for an index, a hash or a device by itself.

    A machine's `db.memory` is left out: it is reached through `sp`, after arithmetic on the index.
    """

    def rounds(user: Instruction, value: Value) -> bool:
        reaches_device = user.op.effect in (Effect.READ, Effect.WRITE) and not user.op.is_variadic
        if not reaches_device:
            return False
        if program.host == "device" and user.op in (Op.GET, Op.PUT):  # Guard: it may go through `sp`.
            return False
        return all(
            kind in ("int", "device") for kind, arg in zip(user.op.operands, user.args, strict=True) if arg is value
        )

    size = program.size
    for function in program.functions:
        users = find_users(function)
        idle: dict[Value, Value] = {
            each: each.args[0]
            for each in function.instructions()
            if each.op is Op.ROUND and users[each] and all(rounds(user, each) for user in users[each])
        }
        function.replace_instructions(idle)
    return program.size != size
