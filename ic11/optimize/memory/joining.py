"""Joins tables of whole numbers that are read at the same indices into one, with a row in each word.

    load (%i + @names), load (%i + @limits)        becomes        %w = load (%i + @names);  sra %w, 12;  ext %w, 0, 12

A hash leaves 21 bits for the others. The widest table goes on top, where it keeps its sign.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.indexing import Access, tables_among
from ic11.ir.nodes import Constant, Instruction, Program, Storage, Value, constant
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context
from ic11_emulator.game.limits import WORD_BITS

_FEWEST_LASTING_ROWS = 8
"""A shorter table of hashes may yet become a few `select`s, and leave no word to ride in."""


class _Field(NamedTuple):
    table: Storage
    loads: list[Access]
    numbers: list[int]

    @property
    def bias(self) -> int:
        return min(0, *self.numbers)

    @property
    def width(self) -> int:
        return max((max(self.numbers) - self.bias).bit_length(), 1)

    @property
    def gain(self) -> float:
        """Its entries cost half a line each and its address one. Each load needs a line or two to unpack."""
        return self.table.size / 2 + 1 - len(self.loads) * (1 + (self.bias != 0))


@define_pass(Switch.LEVEL)
def join_tables(program: Program, context: Context) -> bool:
    for top, chosen, gain in _list_joins(tables_among(context.arrays) if len(program.globals) > 1 else {}):
        if context.choices.pays("join", (top.table.span, top.table.name), gain):
            _join(top, chosen)
            return True  # The index of another table may have been one of these loads.
    return False


def find_riders(tables: dict[Storage, list[Access]]) -> set[Storage]:
    """The tables that are expected to move into the words of another."""
    joins = _list_joins({table: loads for table, loads in tables.items() if table.size >= _FEWEST_LASTING_ROWS})
    return {field.table for _, chosen, gain in joins if gain > 0 for field in chosen}


def _list_joins(tables: dict[Storage, list[Access]]) -> Iterator[tuple[_Field, list[_Field], float]]:
    groups: dict[object, list[_Field]] = defaultdict(list)
    for table, loads in tables.items():
        numbers = [int(cell.value) for cell in table.initial if isinstance(cell, Constant) and cell.value % 1 == 0]
        if len(numbers) == table.size and not table.loaded:  # Guard: a field is whole, and the image cannot change.
            subscripts = frozenset(load.subscript for load in loads)
            groups[table.size, subscripts].append(_Field(table, loads, numbers))
    for fields in groups.values():
        *narrow, top = sorted(fields, key=lambda field: field.width)
        spare, chosen = WORD_BITS - max(abs(number) for number in top.numbers).bit_length(), []
        for field in (each for each in narrow if each.gain > 0):
            if field.width <= spare:  # Guard: the word must be exact.
                chosen.append(field)
                spare -= field.width
        if chosen:
            yield top, chosen, sum(field.gain for field in chosen) - len(top.loads)


def _join(top: _Field, fields: list[_Field]) -> None:
    words, starts, shift = [0] * top.table.size, [], 0
    for field in fields:
        words = [word + (number - field.bias << shift) for word, number in zip(words, field.numbers, strict=True)]
        starts.append(shift)
        shift += field.width
    top.table.initial = [constant(word + (number << shift)) for word, number in zip(words, top.numbers, strict=True)]

    loads = [load for field in (top, *fields) for load in field.loads]
    fetched = _fetch_words(loads, top.table)
    results: dict[Value, Value] = {
        load.instruction: load.precede_with(Op.SRA, fetched[load.instruction], shift) for load in top.loads
    }
    for field, start in zip(fields, starts, strict=True):
        for load in field.loads:
            number = load.precede_with(Op.EXT, fetched[load.instruction], start, field.width)
            results[load.instruction] = load.precede_with(Op.ADD, number, field.bias)
    for function in dict.fromkeys(load.function for load in loads):
        function.replace_instructions(results)


def _fetch_words(loads: list[Access], table: Storage) -> dict[Instruction, Instruction]:
    """The word that each load reads a field of. One that is already at hand is not fetched again."""
    flows = {function: ControlFlow(function) for function in dict.fromkeys(load.function for load in loads)}
    places = {
        load: (flows[load.function].position.get(load.block, 0), load.block.instructions.index(load.instruction))
        for load in loads
    }
    fetched: dict[Instruction, Instruction] = {}
    earlier: dict[object, list[Access]] = defaultdict(list)
    for load in sorted(loads, key=places.__getitem__):
        alike = earlier[load.function, load.subscript, load.stride, load.base.offset]
        at_hand = [
            each
            for each in alike
            if flows[load.function].dominates(each.block, load.block)  # Guard: a word from another path is not there.
        ]
        if at_hand:
            fetched[load.instruction] = fetched[at_hand[0].instruction]
            continue
        alike.append(load)
        address: Value = table.at(load.base.offset)
        if load.subscript:
            address = load.precede_with(Op.ADD, load.precede_with(Op.MUL, load.subscript, load.stride), address)
        fetched[load.instruction] = load.precede_with(Op.LOAD, address)
    return fetched
