"""Finds the readings at which a program changes its mind, so that a few runs reach most of its branches."""

from collections import defaultdict

from ic11.analysis.readings import property_of
from ic11.ir.nodes import Constant, Instruction, Program, Value
from ic11.ir.operations import MIRRORED, Effect, Op
from ic11_emulator.game.limits import INTEGER_LIMIT

Thresholds = dict[str | None, list[float]]
"""By property. Under None are those whose reading could not be traced."""

_DEPTH = 4


def find_thresholds(program: Program) -> Thresholds:
    """Each number that a value is compared with, and one just below and above it. Best on promoted code."""
    found: dict[str | None, dict[float, None]] = defaultdict(dict)
    for instruction in program.instructions():
        if instruction.op in MIRRORED or instruction.op in (Op.MIN, Op.MAX, Op.CLAMP):
            properties = [name for arg in instruction.args for name in _properties_behind(arg, _DEPTH)]
            for bound in (number for arg in instruction.args for number in _numbers_behind(arg)):
                step = 1 if bound % 1 == 0 else abs(bound) / 16
                for name in properties or [None]:
                    found[name].update(dict.fromkeys((bound - step, bound, bound + step)))
    return {name: list(numbers) for name, numbers in found.items()}


def _properties_behind(value: Value, depth: int) -> list[str | None]:
    if not isinstance(value, Instruction) or depth == 0:
        return []
    if value.op.effect is Effect.READ:
        return [property_of(value)]
    return [name for arg in value.args for name in _properties_behind(arg, depth - 1)]


def _numbers_behind(value: Value) -> list[float]:
    options = value.args[1:] if isinstance(value, Instruction) and value.op is Op.SELECT else (value,)
    return [option.value for option in options if isinstance(option, Constant) and abs(option.value) < INTEGER_LIMIT]
