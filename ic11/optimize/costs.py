"""Estimates of how many lines IR will take, for the passes that trade one shape of code for another."""

from collections.abc import Collection, Iterable

from ic11.analysis.indexing import lines_to_store
from ic11.analysis.uses import Users
from ic11.ir.nodes import UNDEFINED, ZERO, Address, Assembly, Block, Constant, Instruction, Literal, Storage, Value
from ic11.ir.operations import TESTS, Op

SMALL_ARRAY = 8
"""The back end usually has room for so many cells in registers."""

_LINES = {Op.REM: 4, Op.ASSUME: 0, Op.JUMP: 0.5, Op.RETURN: 0, Op.ZERO: 3}
_ONE_LINE = frozenset(Op) - {*_LINES, *TESTS, Op.ASM, Op.CALL, Op.BRANCH}
"""Whatever their operands and their users are."""
_LINES_IF_DECIDED = {Op.BRANCH: -1, Op.SELECT: 0, Op.LOAD: 0.5, Op.STORE: 0.5}
"""A branch takes one of its arms with it, and a known cell may end up in a register."""


def count_moves(values: Iterable[Value]) -> int:
    """Passing a literal takes a `move`. Anything else is usually computed in the right register."""
    return len([value for value in values if isinstance(value, Literal) and value is not UNDEFINED])


def lines_to_fill(storage: Storage) -> float:
    """For a global that never changes. One line clears all of its zeros, and a loader brings all of its numbers."""
    if storage.loaded and storage.loaded.stride == 1:
        return sum(not isinstance(cell, Constant) and cell is not UNDEFINED for cell in storage.initial)
    return lines_to_store(sum(cell is not ZERO for cell in storage.initial)) + (ZERO in storage.initial)


def is_fused(test: Value, users: Users) -> bool:
    """Whether a test will take no line, because only branches use it."""
    return (
        isinstance(test, Instruction)
        and test.op in TESTS
        and all(user.op is Op.BRANCH and user.uses().count(test) == 1 and user.args[0] is test for user in users[test])
    )


def estimate_lines(
    blocks: Iterable[Block], users: Users, known: Collection[Value] = (), tables: Collection[Storage] = ()
) -> float:
    return lines_of([each for block in blocks for each in block.instructions], users, known, tables)


def lines_of(
    code: Iterable[Instruction], users: Users, known: Collection[Value] = (), tables: Collection[Storage] = ()
) -> float:
    """The size of some code, if the `known` values were literals. `tables` are storages that never change."""
    folded = set(known)
    lines = 0.0
    for instruction in code:
        op, args = instruction.op, instruction.args
        if not folded and op in _ONE_LINE:
            lines += 1
            continue
        is_decided = bool(args) and args[0] in folded
        if (
            op.is_pure
            and not folded.isdisjoint(args)
            and all(arg in folded or isinstance(arg, Literal) for arg in args)
        ) or (op is Op.LOAD and is_decided and _base_of(args[0]) in tables):
            folded.add(instruction)
        elif op in _LINES_IF_DECIDED and is_decided:
            lines += _LINES_IF_DECIDED[op]
        elif isinstance(instruction.detail, Assembly):
            lines += len(instruction.detail.lines) + count_moves(args)
        elif not is_fused(instruction, users):
            passed = args[1:] if op is Op.CALL else args if op is Op.RETURN else ()
            lines += _LINES.get(op, 1) + sum(arg in folded for arg in passed) + count_moves(passed)
            lines += sum(count_moves(edge.args) for edge in instruction.edges)
    return max(lines, 0)


def _base_of(address: Value) -> Storage | None:
    match address:
        case Instruction(Op.ADD, (_, Address(storage))):
            return storage
    return None
