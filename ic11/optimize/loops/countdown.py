"""Counts a loop's bound down, where its counter is only compared with that.

    %limit = mul %n, 2
    loop(%i = 0):  %j = add %i, 1;  slt %j, %limit           loop(%left = %n):  %j = add %left, -0.5;  sgt %j, 0

The counter needs no `move`, and the bound no scaling. Step and scale are powers of two, so each subtraction is exact
until the result is negative, when every comparison with the start has its final answer anyway. The exception is a
bound that is 2^53 steps away, which neither form will ever reach.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.natural_loops import Loop, find_loops
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import ZERO, Constant, Function, Instruction, Literal, Parameter, Value, constant, replaced_at
from ic11.ir.operations import MIRRORED, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context

_EXTREME = 2.0**20
"""Steps, scales and starts within this factor of 1 keep every number that matters exact."""


class _Counter(NamedTuple):
    at: int
    parameter: Parameter
    following: Instruction
    start: float
    step: float
    tests: list[Instruction]
    bound: Value


@define_function_pass(Switch.LEVEL)
def count_bounds_down(function: Function, context: Context) -> bool:
    loops = find_loops(flow := ControlFlow(function))
    users = find_users(function) if loops else Users(list)
    for loop in loops:
        if len(loop.entries) != 1:  # Guard: another way in would still pass a count.
            continue
        for at in range(len(loop.header.parameters)):
            if (counter := _find_counter(loop, at, users)) is None:
                continue
            amount, scale = _unscale(counter, users)
            if not flow.is_available(amount, loop.header):  # Guard: the bound moves.
                continue
            gain = (scale != 1) + _dies(amount, {*counter.tests, counter.bound}, loop, loops, flow, users)
            if gain and context.choices.pays("count down", counter.tests[0].span, gain - 0.25):
                _reverse(loop, counter, amount, scale, users)
                return True
    return False


def _is_power_of_two(number: float) -> bool:
    return math.frexp(number)[0] == 0.5 and 1 / _EXTREME <= number <= _EXTREME


def _find_counter(loop: Loop, at: int, users: Users) -> _Counter | None:
    parameter = loop.header.parameters[at]
    match loop.entries[0][1].args[at], [*{edge.args[at] for _, edge in loop.latches}]:
        case Constant(start), [Instruction(Op.ADD, (base, Constant(step))) as following] if base is parameter:
            pass
        case _:
            return None
    if not _is_power_of_two(step) or not 0 <= start < _EXTREME or start % step:  # Guard: the two would round apart.
        return None
    tests = [user for value in (parameter, following) for user in users[value] if user.op in MIRRORED]
    if len(users[parameter]) + len(users[following]) != len(tests) + 1 + len(loop.latches):  # Guard: it has a use.
        return None
    bounds = {arg for test in tests for arg in test.args} - {parameter, following}
    if len(bounds) != 1:
        return None
    bound = bounds.pop()
    if isinstance(bound, Literal) or any(bound not in test.args for test in tests):
        return None
    return _Counter(at, parameter, following, start, step, tests, bound)


def _unscale(counter: _Counter, users: Users) -> tuple[Value, float]:
    """The amount that the bound is a multiple of, if the product would then have no use but the loop's first test."""
    match counter.bound:
        case Instruction(Op.MUL, (amount, Constant(scale))) if _is_power_of_two(scale):  # Guard: others round.
            if scale > 1 and all(user in counter.tests or _tests_sign(user) for user in users[counter.bound]):
                return amount, scale
    return counter.bound, 1


def _tests_sign(test: Instruction) -> bool:
    return test.op in MIRRORED and test.args[1] is ZERO


def _dies(amount: Value, gone: set[Value], loop: Loop, loops: Sequence[Loop], flow: ControlFlow, users: Users) -> bool:
    """Whether the loop can have its register."""
    return all(user in gone or flow.is_available(user, loop.header) for user in users[amount]) and all(
        flow.home.get(amount) in outer.blocks for outer in loops if outer is not loop and loop.header in outer.blocks
    )


def _reverse(loop: Loop, counter: _Counter, amount: Value, scale: float, users: Users) -> None:
    way_in = loop.entries[0][1]
    way_in.args = replaced_at(way_in.args, counter.at, amount)
    counter.following.args, counter.following.integer = (counter.parameter, constant(-counter.step / scale)), False
    for test in counter.tests:
        left, right = test.args
        op, count = (MIRRORED[test.op], left) if right is counter.bound else (test.op, right)
        test.become(op, count, constant(counter.start / scale))
    for user in users[counter.bound]:
        if user not in counter.tests and _tests_sign(user):
            user.args = (amount, ZERO)
