"""The sorter and the logic sorter."""

import operator
from collections.abc import Iterator
from typing import Any

import attrs

from ic11_emulator.equipment.chutes import Chute, item_names, prefab_of, slot_class
from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import part
from ic11_emulator.errors import SetupError
from ic11_emulator.game.arithmetic import truncated_integer
from ic11_emulator.game.catalogue import meant_prefab
from ic11_emulator.game.tables import ENUMS, member_names
from ic11_emulator.machines.items.handler import EXPORT, IMPORT, Handler
from ic11_emulator.machines.items.stack_words import bits, code_of, hash_at, word_in
from ic11_emulator.machines.items.steering import HOLD, Steered
from ic11_emulator.machines.machine import port
from ic11_emulator.suggestions import propose

EXPORT2 = 2

_SPLIT, _FILTER, _LOGIC = range(3)
_ALL, _ANY, _NONE = range(3)
_INSTRUCTIONS = member_names("SorterInstruction")
_CONDITIONS = {
    ENUMS["ConditionOperation"][name]: test
    for name, test in [
        ("Equals", operator.eq),
        ("Greater", operator.gt),
        ("Less", operator.lt),
        ("NotEquals", operator.ne),
    ]
}


@part
class Fork(Handler):
    """It has two exits. An item enters it without power, and then waits."""

    export2: Chute | None = port(needed=False)

    def exits(self) -> Iterator[tuple[int, Chute | None]]:
        yield EXPORT, self.export
        yield EXPORT2, self.export2

    def handle(self) -> None:
        if (item := self.ready(IMPORT)) and self.is_working:
            self.sort(item)

    def sort(self, item: Device) -> None:
        raise NotImplementedError

    def send(self, *, is_second: bool) -> bool:
        """Move the item to an exit, if that is free."""
        slot = EXPORT2 if is_second else EXPORT
        if is_free := self.is_free(slot):
            self.put(slot, self.take(IMPORT))
        return is_free


def _filters(names: Any) -> frozenset[str]:
    """What `filter` may be: the names of items and of slot classes."""
    listed = [names] if isinstance(names, str) else names
    if not isinstance(listed, list) or not all(isinstance(name, str) for name in listed):
        raise SetupError('\'filter\' must list items or slot classes, such as ["ItemIronOre", "Ingot"]')
    known = {*item_names(), *ENUMS["SlotClass"]} - {"None"}
    for name in listed:
        if name not in known:
            raise SetupError(f"there is no item or slot class '{name}'{propose(meant_prefab(name, sorted(known)))}")
    return frozenset(listed)


@part
class Sorter(Fork, Steered):
    """It alternates in `Mode` 0, follows its `filter` in 1, and waits for `Output` in 2."""

    PREFABS = ("StructureSorter",)
    LOGIC_MODE = _LOGIC

    filter: Any = attrs.field(factory=frozenset, metadata={"reader": _filters})
    """What a computer has told it to send to `export2`. With a list it starts in `Mode` 1."""

    def set_up(self) -> None:
        super().set_up()
        self.readings["Mode"] = lambda: float(_FILTER if self.filter else _SPLIT)

    def enter_mode(self, mode: float) -> None:
        super().enter_mode(mode)
        if mode != _FILTER:
            self.filter = frozenset()
        if mode == _SPLIT and self.device.read("Output") < 0:
            self.device.values["Output"] = 0.0

    def sort(self, item: Device) -> None:
        mode, output = self.device.read("Mode"), self.device.read("Output")
        if mode == _FILTER and self.filter:
            prefab = prefab_of(item)
            self.send(is_second=prefab is not None and not self.filter.isdisjoint((prefab.name, slot_class(item))))
        elif mode == _SPLIT and self.send(is_second=output != 0):
            self.device.values["Output"] = float(output == 0)
        elif mode == _LOGIC and output in (0, 1) and self.send(is_second=output == 1):
            self.device.values["Output"] = HOLD


@part
class LogicSorter(Fork):
    """What matches the tests in its memory leaves by `export2`. An item that cannot leave is tested again."""

    PREFABS = ("StructureLogicSorter",)
    INSTRUCTIONS = "SorterInstruction"

    _limit: tuple[int, int] | None = attrs.field(default=None, init=False)
    """The address and the count of a limit. One with no test after it carries over to the next item."""

    def sort(self, item: Device) -> None:
        self.send(is_second=self._matches(item))

    def _matches(self, item: Device) -> bool:
        mode, is_tested = self.device.read("Mode"), False
        if mode not in (_ALL, _ANY, _NONE):
            return False
        for address, cell in enumerate(self.device.memory):
            word = word_in(cell) if cell else 0
            instruction = _INSTRUCTIONS.get(code_of(word))
            if instruction == "LimitNextExecutionByCount":
                self._limit = address, bits(word, 8, 32)
            elif instruction != "None":
                is_tested = True
                if self._within_limit(passes=_passes(item, instruction, word)) != (mode == _ALL):
                    return mode == _ANY
        return is_tested and mode != _ANY

    def _within_limit(self, *, passes: bool) -> bool:
        limit, self._limit = self._limit, None
        if limit is None or not passes:
            return passes
        address, count = limit
        if count:
            self.device.memory[address] = float(
                ENUMS["SorterInstruction"]["LimitNextExecutionByCount"] | count - 1 << 8
            )
        return count > 0


def _passes(item: Device, instruction: str | None, word: int) -> bool:
    """An unknown instruction is a test that fails."""
    match instruction:
        case "FilterPrefabHashEquals":
            return item.read("PrefabHash") == hash_at(word, 8)
        case "FilterPrefabHashNotEquals":
            return item.read("PrefabHash") != hash_at(word, 8)
        case "FilterSortingClassCompare":
            prefab = prefab_of(item)
            sorting = prefab.item.sorting if prefab and prefab.item else "Default"
            value = item.values.get("SortingClass", ENUMS["SortingClass"].get(sorting, 0))
        case "FilterSlotTypeCompare":
            value = item.values.get("Class", ENUMS["SlotClass"].get(slot_class(item), 0))
        case "FilterQuantityCompare":
            value = item.read("Quantity")
        case _:
            return False
    condition = _CONDITIONS.get(bits(word, 8, 8))
    return condition is not None and bool(condition(bits(truncated_integer(value), 0, 16), bits(word, 16, 16)))
