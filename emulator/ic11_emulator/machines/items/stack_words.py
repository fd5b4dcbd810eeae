"""The instruction words in the memory of a sorter or a printer."""

import math
from collections.abc import Callable

from ic11_emulator.game.limits import INTEGER_LIMIT
from ic11_emulator.game.tables import member_names

_HASH, _CONDITION = (8, 32, "hash"), (8, 8, "ConditionOperation")
_OPERANDS = {
    "FilterPrefabHashEquals": [_HASH],
    "FilterPrefabHashNotEquals": [_HASH],
    "FilterSortingClassCompare": [_CONDITION, (16, 16, "SortingClass")],
    "FilterSlotTypeCompare": [_CONDITION, (16, 16, "SlotClass")],
    "FilterQuantityCompare": [_CONDITION, (16, 16, "number")],
    "LimitNextExecutionByCount": [(8, 32, "number")],
    "ExecuteRecipe": [(8, 8, "number"), (16, 32, "hash")],
    "MissingRecipeReagent": [(8, 8, "number"), (16, 32, "hash")],
    "JumpToAddress": [(8, 16, "number")],
    "JumpIfNextInvalid": [(8, 16, "number")],
    "DeviceSetLock": [(8, 8, "number")],
    "EjectReagent": [_HASH],
}
"""The first bit and the width of each, and what it holds: a hash, a number or a member of an enum."""


def word_in(cell: float) -> int:
    """NaN and the infinities have no bit set that an instruction uses."""
    return int(math.fmod(cell, INTEGER_LIMIT)) if math.isfinite(cell) else 0


def bits(word: int, first: int, count: int) -> int:
    return word >> first & (1 << count) - 1


def hash_at(word: int, first: int) -> int:
    return (bits(word, first, 32) ^ 2**31) - 2**31


def code_of(word: int) -> int:
    return bits(word, 0, 8)


def describe_word(instructions: str, cell: float, name_hash: Callable[[int], str]) -> str | None:
    """A word as a call of its instruction, if that is a member of the enum `instructions`."""
    word = word_in(cell)
    instruction = member_names(instructions).get(code_of(word))
    if instruction is None or instruction == "None":
        return None

    def operand(first: int, count: int, kind: str) -> str:
        if kind == "hash":
            return name_hash(hash_at(word, first))
        number = bits(word, first, count)
        return str(number if kind == "number" else member_names(kind).get(number, number))

    return f"{instruction}({', '.join(operand(*each) for each in _OPERANDS.get(instruction, ()))})"
