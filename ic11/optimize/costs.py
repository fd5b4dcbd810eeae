"""Estimates of how many lines IR will take, for the passes that trade one shape of code for another."""

from collections.abc import Collection, Iterable

from ic11.analysis.uses import Users
from ic11.ir.nodes import UNDEFINED, Block, Instruction, Literal, Value
from ic11.ir.operations import TESTS, Op

_LINES = {Op.REM: 4, Op.ASSUME: 0, Op.JUMP: 0.5, Op.RETURN: 0, Op.ZERO: 3}


def count_moves(values: Iterable[Value]) -> int:
    """Passing a literal takes a `move`. Anything else is usually computed in the right register."""
    return sum(isinstance(value, Literal) and value is not UNDEFINED for value in values)


def is_fused(test: Value, users: Users) -> bool:
    """Whether a test will take no line, because only branches use it."""
    return (
        isinstance(test, Instruction)
        and test.op in TESTS
        and all(user.op is Op.BRANCH and user.uses().count(test) == 1 and user.args[0] is test for user in users[test])
    )


def estimate_lines(blocks: Iterable[Block], users: Users, known: Collection[Value] = ()) -> float:
    """The size of some code, if the `known` values were literals. Code that only they feed folds away."""
    folded = set(known)

    def is_known(value: Value) -> bool:
        return value in folded or isinstance(value, Literal)

    lines = 0.0
    for block in blocks:
        for instruction in block.instructions:
            op, args = instruction.op, instruction.args
            if (op.is_pure or op is Op.LOAD) and all(map(is_known, args)) and not folded.isdisjoint(args):
                folded.add(instruction)
            elif (op is Op.BRANCH or op is Op.SELECT or op is Op.STORE) and args[0] in folded:
                lines -= op is Op.BRANCH  # One of its arms goes too.
            elif not is_fused(instruction, users):
                passed = args[1:] if op is Op.CALL else args if op is Op.RETURN else ()
                lines += _LINES.get(op, 1) + count_moves(passed)
                lines += sum(count_moves(edge.args) for edge in instruction.edges)
    return max(lines, 0)
