"""The program in a printer's memory."""

import math
from collections.abc import Mapping
from typing import Protocol

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.game.tables import ENUMS, member_names
from ic11_emulator.machines.items.stack_words import bits, code_of, hash_at, word_in

_RING = 54
"""The cells that run. The shortages follow them."""
_POINTER = 63
_MOST_IN_A_TURN = _RING - 1
_MOST_MISSING = 255
_CODES = ENUMS["PrinterInstruction"]
_INSTRUCTIONS = member_names("PrinterInstruction")
_SKIP, _WAIT = -2, -1


class Workshop(Protocol):
    """What the program needs of its printer."""

    device: Device

    def select(self, product: int) -> bool: ...

    def shortages(self) -> Mapping[int, float]: ...

    def eject(self, reagent: int) -> bool: ...

    def has_reagents(self) -> bool: ...


@attrs.define
class _Order:
    """A recipe under way. It is a copy, so writing its cell changes nothing."""

    product: int
    quantity: int
    if_short: int
    """`_SKIP`, `_WAIT`, or where to jump."""


class PrinterStack:
    def __init__(self, printer: Workshop) -> None:
        self._printer = printer
        self._memory = printer.device.memory
        self._pointer = 0
        self._order: _Order | None = None

    def reset(self) -> None:
        """The memory has been cleared."""
        self._order, self._pointer = None, 0

    def take_turn(self) -> None:
        if self._order:
            self._start(self._order)
        elif any(self._memory[:_RING]):
            self._search()
        elif self._memory:
            self._go_to(self._pointer + _MOST_IN_A_TURN)

    def count_product(self) -> bool:
        """An item has been made. Tells whether it was the last of an order."""
        order = self._order
        if order is None:
            return False
        order.quantity -= 1
        if order.quantity:
            self._memory[self._pointer] = _word("ExecuteRecipe", order.quantity, order.product)
        else:
            self._erase()
        return not order.quantity

    def skip_order(self) -> None:
        if self._order:
            self._go_to(self._pointer + 1)

    def _start(self, order: _Order) -> None:
        shortages = self._printer.shortages()
        if shortages and order.if_short == _WAIT:
            # The game multiplies what one item lacks, and leaves the cells beyond as they are.
            for address, (reagent, amount) in zip(range(_RING, _POINTER), shortages.items(), strict=False):
                missing = math.ceil(min(_MOST_MISSING, amount * order.quantity))
                self._memory[address] = _word("MissingRecipeReagent", missing, reagent)
            return
        self._memory[_RING : _POINTER - 1] = [0.0] * (_POINTER - 1 - _RING)
        if shortages:
            self._go_to(self._pointer + 1 if order.if_short == _SKIP else order.if_short)
        else:
            self._printer.device.values["Activate"] = 1.0

    def _search(self) -> None:
        """What a recipe is to do if it is short is forgotten when the turn ends."""
        if_short = _SKIP
        for _ in range(_MOST_IN_A_TURN):
            word = word_in(self._memory[self._pointer])
            match _INSTRUCTIONS.get(code_of(word)):
                case "None":
                    pass
                case "WaitUntilNextValid":
                    if_short = _WAIT
                case "JumpIfNextInvalid":
                    if_short = _address(word)
                case "ExecuteRecipe" if bits(word, 8, 8):
                    self._order = _Order(hash_at(word, 16), bits(word, 8, 8), if_short)
                    if not self._printer.select(self._order.product):
                        self.skip_order()
                    return
                case instruction:
                    if self._execute(instruction, word):
                        return
                    if_short = _SKIP
            self._go_to(self._pointer + 1)

    def _execute(self, instruction: str | None, word: int) -> bool:
        """Tells whether it is one of those that end the turn."""
        printer, values = self._printer, self._printer.device.values
        match instruction:
            case "JumpToAddress":
                self._go_to(_address(word))
            case "DeviceSetLock":
                values["Lock"] = float(bits(word, 8, 8) != 0)
                self._erase()
            case "EjectReagent":
                if not printer.eject(hash_at(word, 8)):
                    self._erase()
            case "EjectAllReagents":
                values["Open"] = float(printer.has_reagents())
                if not values["Open"]:
                    self._erase()
            case _:
                return False
        return True

    def _erase(self) -> None:
        self._memory[self._pointer] = 0.0
        self._go_to(self._pointer + 1)

    def _go_to(self, address: int) -> None:
        """The game leaves the code in the pointer's word at 0."""
        self._order, self._pointer = None, address % _RING
        self._memory[_POINTER] = float(self._pointer << 8)


def _address(word: int) -> int:
    return min(bits(word, 8, 16), _RING - 1)


def _word(instruction: str, quantity: int, name: int) -> float:
    """A negative hash makes the whole word negative."""
    return float(_CODES[instruction] | quantity << 8 | name << 16)
