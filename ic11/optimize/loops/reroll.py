"""Rolls statements that repeat with evenly stepping numbers into a loop.

    s.pin 0, On, 1;  s.pin 1, On, 1;  ...  s.pin 5, On, 1        loop(%i): s.pin %i, On, 1; ...

The loop runs the same instructions on the same values in the same order, for three lines of its own. No value may
pass from one round to the next or out of the loop.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import Block, Constant, Edge, Function, Instruction, Parameter, Value, constant
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context

_LONGEST_BODY = 12
_LINES_OF_A_LOOP = 3
_ROLLABLE = (Effect.NONE, Effect.READ, Effect.DRAW, Effect.WRITE, Effect.PAUSE, Effect.CALL)

_Steps = dict[tuple[int, int], float]
"""What each round adds to a number, by the position of its instruction in the body and its own among the arguments."""


class _Repeat(NamedTuple):
    start: int
    length: int
    rounds: int
    steps: _Steps
    gain: float


@define_function_pass(Switch.LEVEL)
def reroll_repeats(function: Function, context: Context) -> bool:
    users = find_users(function)
    for block in function.blocks:
        code = block.instructions[:-1]
        best = max(_find_repeats(code, users), key=lambda repeat: repeat.gain, default=None)
        if best and best.gain > -1 and context.choices.pays("reroll", code[best.start].span, best.gain, slows=True):
            _roll(function, block, best)
            return True
    return False


def _find_repeats(code: list[Instruction], users: Users) -> Iterator[_Repeat]:
    for length in range(1, _LONGEST_BODY + 1):
        start = 0
        while start + 2 * length <= len(code):
            repeat = _find_repeat(code, start, length, users) if code[start].op is code[start + length].op else None
            if repeat:
                yield repeat
            start += max(length * (repeat.rounds - 2), 1) if repeat else 1


def _find_repeat(code: list[Instruction], start: int, length: int, users: Users) -> _Repeat | None:
    body = code[start : start + length]
    steps = _compare(body, code[start + length : start + 2 * length])
    if steps is None or not _is_closed(body, users):
        return None
    rounds = 1
    while len(copy := code[start + rounds * length : start + (rounds + 1) * length]) == length and _is_closed(
        copy, users
    ):
        if _compare(body, copy) != {place: step * rounds for place, step in steps.items()}:
            break
        rounds += 1
    series = {(body[row].args[column], step) for (row, column), step in steps.items()}
    if rounds < 2 or len({step for _, step in series}) > 1:
        return None
    calls = sum(instruction.op is Op.CALL for instruction in body)
    size = length + sum(isinstance(arg, Constant) for each in body if each.op is Op.CALL for arg in each.args)
    gain = (rounds - 1) * size - _LINES_OF_A_LOOP - max(len(series) - 1, 0) - 0.25 * (1 + calls)
    return _Repeat(start, length, rounds, steps, gain)


def _is_closed(body: list[Instruction], users: Users) -> bool:
    return all(
        instruction.op.effect in _ROLLABLE
        and all(user in body for result in instruction.results() for user in users[result])
        for instruction in body
    )


def _compare(body: list[Instruction], copy: list[Instruction]) -> _Steps | None:
    """How the copy's numbers differ from the body's, if nothing else does."""
    twins: dict[Value, Value] = {}
    steps: _Steps = {}
    for row, (first, second) in enumerate(zip(body, copy, strict=True)):
        if (first.op, first.detail, len(first.args), len(first.outputs)) != (
            second.op,
            second.detail,
            len(second.args),
            len(second.outputs),
        ):
            return None
        for column, (old, new) in enumerate(zip(first.args, second.args, strict=True)):
            if twins.get(old, old) is not new:
                if not (isinstance(old, Constant) and isinstance(new, Constant) and _is_small(old) and _is_small(new)):
                    return None
                steps[row, column] = new.value - old.value
        twins.update(zip(first.results(), second.results(), strict=True))
    return steps


def _is_small(number: Constant) -> bool:
    return number.value % 1 == 0 and abs(number.value) < 2**48


def _roll(function: Function, block: Block, repeat: _Repeat) -> None:
    code, counter = block.instructions, Parameter()
    body = code[repeat.start : repeat.start + repeat.length]
    span, step = body[0].span, next(iter(repeat.steps.values()), 1.0)
    starts = {
        (row, column): arg.value for row, column in repeat.steps if isinstance(arg := body[row].args[column], Constant)
    }
    first = next(iter(starts.values()), 0.0)
    series = {start: Instruction(Op.ADD, (counter, constant(start - first)), span) for start in starts.values()}
    for (row, column), start in starts.items():
        body[row].args = (*body[row].args[:column], series[start], *body[row].args[column + 1 :])
    for instruction in body:
        instruction.integer = False  # Only the first round is known to have made that promise.

    following = Instruction(Op.ADD, (counter, constant(step)), span)
    test = Instruction(Op.SLT if step > 0 else Op.SGT, (following, constant(first + step * repeat.rounds)), span)
    loop, rest = Block([counter]), Block([], code[repeat.start + repeat.length * repeat.rounds :])
    branch = Instruction(Op.BRANCH, (test,), span, edges=(Edge(loop, (following,)), Edge(rest)))
    loop.instructions = [*series.values(), *body, following, test, branch]
    code[repeat.start :] = [Instruction(Op.JUMP, span=span, edges=(Edge(loop, (constant(first),)),))]
    position = function.blocks.index(block) + 1
    function.blocks[position:position] = [loop, rest]
