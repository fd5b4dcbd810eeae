"""Turns `sleep` into yields in a program with tasks, where the chip's own would stop them all.

    sleep(s)        do { yield(); s -= 0.5; } while (!(s <= 0));

That is `max(1, ceil(2 * s))` yields. Each subtraction is exact until the last, for any time below 2^52 seconds. NaN
never wakes, as on the chip. The loop is a function, which is inlined or shared like any other.
"""

from ic11.ir.builder import Builder
from ic11.ir.nodes import ZERO, Constant, Edge, Function, Instruction, Program, constant
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context
from ic11_emulator.chip.chip import sleep_ticks
from ic11_emulator.game.limits import TICK_SECONDS

_MOST_YIELDS = 3
"""So many take fewer lines than the loop, and no more than a call of it with its share of the function."""


@define_pass(Switch.NONE)
def count_out_sleeps(program: Program, context: Context) -> bool:
    sleeps = [each for each in program.instructions() if each.op is Op.SLEEP] if program.has_tasks else []
    if not sleeps:
        return False
    countdown = Function("sleep", span=sleeps[0].span)
    for function in program.functions:
        for block in function.blocks:
            block.instructions = [each for old in block.instructions for each in _replace(old, countdown)]
    _write_countdown(Builder(countdown, 1))
    program.functions.append(countdown)
    return True


def _replace(instruction: Instruction, countdown: Function) -> list[Instruction]:
    match instruction.op, instruction.args:
        case Op.SLEEP, (Constant(seconds),) if sleep_ticks(seconds) <= _MOST_YIELDS:
            return [Instruction(Op.YIELD, span=instruction.span) for _ in range(int(sleep_ticks(seconds)))]
        case Op.SLEEP, (seconds,):
            instruction.become(Op.CALL, countdown.address, seconds)
    return [instruction]


def _write_countdown(builder: Builder) -> None:
    loop, done = builder.new_block(1), builder.new_block()
    builder.jump(loop, *builder.block.parameters)
    builder.enter(loop)
    builder.emit(Op.YIELD)
    left = builder.emit(Op.ADD, *loop.parameters, constant(-TICK_SECONDS))
    builder.branch(builder.emit(Op.SLE, left, ZERO), done, Edge(loop, (left,)))
    builder.enter(done)
    builder.return_()
