"""Finds the readings at which a program changes its mind, so that a few runs reach most of its branches."""

from collections import defaultdict

from ic11.analysis.readings import property_of
from ic11.ir.nodes import Constant, Instruction, Program, Value
from ic11.ir.operations import MIRRORED, Effect, Op
from ic11_emulator.game.limits import INTEGER_LIMIT

Thresholds = dict[str | None, list[float]]
"""By property. Under None are those whose reading could not be traced."""

_DEPTH = 4
_INVERSES = {Op.ADD: Op.SUB, Op.SUB: Op.ADD, Op.MUL: Op.DIV, Op.DIV: Op.MUL}


def find_thresholds(program: Program) -> Thresholds:
    """Each number that a value is compared with, and one just below and above it. Best on promoted code."""
    found: dict[str | None, dict[float, None]] = defaultdict(dict)
    for instruction in program.instructions():
        if instruction.op in MIRRORED or instruction.op in (Op.MIN, Op.MAX, Op.CLAMP):
            for bound in (number for arg in instruction.args for number in _numbers_behind(arg)):
                readings = [each for arg in instruction.args for each in _readings_behind(arg, bound, _DEPTH)]
                for name, reading in readings or [(None, bound)]:
                    step = 1 if reading % 1 == 0 else abs(reading) / 16
                    found[name].update(dict.fromkeys((reading - step, reading, reading + step)))
    return {name: list(numbers) for name, numbers in found.items()}


def _readings_behind(value: Value, bound: float, depth: int) -> list[tuple[str | None, float]]:
    """The properties that a value comes from, each with what it must read for the value to reach the bound."""
    if not isinstance(value, Instruction) or depth == 0 or not abs(bound) < INTEGER_LIMIT:
        return []
    if value.op.effect is Effect.READ:
        return [(property_of(value), bound)]
    if value.op in _INVERSES and isinstance(value.args[1], Constant):
        bound = _INVERSES[value.op].evaluate(bound, value.args[1].value)
    return [each for arg in value.args for each in _readings_behind(arg, bound, depth - 1)]


def _numbers_behind(value: Value) -> list[float]:
    options = value.args[1:] if isinstance(value, Instruction) and value.op is Op.SELECT else (value,)
    return [option.value for option in options if isinstance(option, Constant) and abs(option.value) < INTEGER_LIMIT]
