"""Rewrites, still in SSA, whatever the chip has no single line for."""

import math

from ic11.analysis.facts import Facts
from ic11.analysis.uses import find_users
from ic11.backend.context import Context
from ic11.backend.text.numerals import ROOM_FOR_NUMBERS, spell_number
from ic11.ir.nodes import (
    HOUSING,
    ONE,
    UNDEFINED,
    ZERO,
    Address,
    Assembly,
    Block,
    Constant,
    Edge,
    Function,
    Instruction,
    Literal,
    Parameter,
    Port,
    Program,
    Setting,
    Value,
    constant,
)
from ic11.ir.operations import TESTS, Effect, Op
from ic11.ir.passes import Switch, define_function_pass, define_pass
from ic11_emulator.game.arithmetic import is_int32
from ic11_emulator.game.limits import PIN_COUNT

_ABILITIES = (Op.CAN_LOAD, Op.CAN_STORE)
"""Tests that exist only as branches. One whose value is needed splits its block."""
_LINES_OF_A_LOOP = 4


@define_pass(Switch.NONE)
def expand_operations(program: Program, context: Context) -> None:
    for function in program.functions:
        _expand(function, program, context.facts)


def _expand(function: Function, program: Program, facts: Facts) -> None:
    fused = find_fused_tests(function)
    for block in function.blocks:  # The list grows as blocks are split.
        index = 0
        while index < len(block.instructions):
            instruction = block.instructions[index]
            if instruction.detail == HOUSING:
                _access_own_stack(instruction, program)
            if instruction.op is Op.REM:
                block.instructions[index:index] = _expand_remainder(instruction, block, facts)
            elif instruction.op is Op.STORE and instruction.args[1] is UNDEFINED:
                del block.instructions[index]
                continue
            elif instruction.op is Op.ZERO:
                _expand_zero(function, block, index)
                continue
            elif instruction.op in _ABILITIES and instruction not in fused:
                _expand_ability(function, block, index)
                break
            index += 1


def _access_own_stack(instruction: Instruction, program: Program) -> None:
    """`db.memory` is the stack, which a chip in a machine cannot reach through `db`."""
    if instruction.op in (Op.GET, Op.PUT):
        instruction.become(Op.LOAD if instruction.op is Op.GET else Op.STORE, *instruction.args[1:])
        instruction.detail = None
    elif instruction.op is Op.CLR and program.host == "device":
        instruction.become(Op.ZERO, ZERO, constant(program.reserved_cells))
        instruction.detail = None


def _expand_remainder(rest: Instruction, block: Block, facts: Facts) -> list[Instruction]:
    """`mod` of the magnitude is exact, and the dividend gives the sign."""
    dividend, divisor = rest.args
    if facts.at(dividend, block).low >= 0:
        rest.become(Op.MOD, dividend, divisor)
        return []
    magnitude, sign = (Instruction(op, (dividend,), rest.span) for op in (Op.ABS, Op.SGN))
    unsigned = Instruction(Op.MOD, (magnitude, divisor), rest.span)
    rest.become(Op.MUL, unsigned, sign)
    return [magnitude, unsigned, sign]


def _expand_zero(function: Function, block: Block, index: int) -> None:
    zero = block.instructions[index]
    start, count = zero.args[0], zero.cell_count
    code: list[Instruction] = []

    def emit(op: Op, *args: Value) -> Instruction:
        code.append(Instruction(op, args, zero.span))
        return code[-1]

    def address(offset: int) -> Value:
        if isinstance(start, Address):
            return start.storage.at(start.offset + offset)
        return emit(Op.ADD, start, constant(offset)) if offset else start

    if count <= _LINES_OF_A_LOOP:
        for offset in range(count):
            emit(Op.STORE, address(offset), ZERO)
        block.instructions[index : index + 1] = code
        return
    end, cursor = address(count), Parameter()
    loop, rest = Block([cursor]), Block([], block.instructions[index + 1 :])
    emit(Op.JUMP).edges = (Edge(loop, (start,)),)
    block.instructions[index:], code = code, loop.instructions
    emit(Op.STORE, cursor, ZERO)
    following = emit(Op.ADD, cursor, ONE)
    emit(Op.BRANCH, emit(Op.SLT, following, end)).edges = (Edge(loop, (following,)), Edge(rest))
    position = function.blocks.index(block) + 1
    function.blocks[position:position] = [loop, rest]


def _expand_ability(function: Function, block: Block, index: int) -> None:
    """`bdnvl` and `bdnvs` have no form that sets a register."""
    test, answer = block.instructions[index], Parameter()
    rest = Block([answer], block.instructions[index + 1 :])
    function.blocks.insert(function.blocks.index(block) + 1, rest)
    function.replace_uses({test: answer})
    edges = (Edge(rest, (ONE,)), Edge(rest, (ZERO,)))
    block.instructions[index + 1 :] = [Instruction(Op.BRANCH, (test,), test.span, edges=edges)]


def find_fused_tests(function: Function) -> set[Value]:
    """The tests that are written as part of each branch that uses them. A read must not move past an effect."""
    users = find_users(function)
    fused: set[Value] = set()
    for block in function.blocks:
        reads_may_wait = True
        for test in reversed(block.instructions[:-1]):
            may_wait = test.op.is_pure or (reads_may_wait and users[test] == [block.terminator])
            if test.op in TESTS and may_wait and all(_only_branches_on(test, user) for user in users[test]):
                fused.add(test)
            elif not test.op.is_removable or test.op in _ABILITIES:  # A store may be to `db.memory`: an effect.
                reads_may_wait = False
    return fused


def _only_branches_on(test: Value, user: Instruction) -> bool:
    return user.op is Op.BRANCH and user.args[0] is test and user.uses().count(test) == 1


@define_function_pass(Switch.NONE)
def load_awkward_literals(function: Function, context: Context) -> None:
    """Put a literal into a register where the chip would not take it as written."""
    for block in function.blocks:
        code: list[Instruction] = []
        for instruction in block.instructions:
            if positions := _awkward_positions(instruction):
                args = list(instruction.args)
                for position in positions:
                    code.append(Instruction(Op.MOVE, (args[position],), instruction.span))
                    args[position] = code[-1]
                instruction.args = tuple(args)
            code.append(instruction)
        block.instructions = code


def _awkward_positions(instruction: Instruction) -> list[int]:
    op, args = instruction.op, instruction.args
    if op in (Op.MOVE, Op.RETURN) or (instruction.callee and not instruction.is_spawn):
        return []
    if instruction.is_spawn:  # Each argument has a `push` to itself.
        return [at for at, arg in enumerate(args) if isinstance(arg, Constant) and spell_number(arg.value) is None]
    positions, lengths = [], {}
    for position, arg in enumerate(args[:1] if op is Op.CALL else args):
        if isinstance(arg, Literal) and not _accepts(instruction, position, arg):
            positions.append(position)
        elif isinstance(arg, Constant) and op.effect is not Effect.PROBE:
            lengths[position] = len(spell_number(arg.value) or "")
    while sum(lengths.values()) > ROOM_FOR_NUMBERS:
        positions.append(max(lengths, key=lengths.__getitem__))
        del lengths[positions[-1]]
    return positions


def _accepts(instruction: Instruction, position: int, literal: Literal) -> bool:
    number = literal.value if isinstance(literal, Constant) else math.nan
    is_integer = is_int32(number)
    match instruction.detail:
        case Assembly(_, constraints) if constraints[position] == "r":
            return False
        case Port("pin") if position == 0:
            return is_integer and 0 <= number < PIN_COUNT
        case Port("id", connection) if position == 0:
            return connection is None and (isinstance(literal, Setting) or (is_integer and number >= 0))
    if instruction.op is Op.CALL:
        return False
    if not isinstance(literal, Constant):
        return True
    kind = instruction.op.operands[position] if position < len(instruction.op.operands) else "value"
    return spell_number(number) is not None if kind in ("value", "bits", "ubits", "count", "inout") else is_integer
