"""Replaces a table that never changes with a calculation, where that is shorter than a line for each entry.

    10, 25, 40, 55      mul, add
    3, 7, 2, 9          mul, ext     on one literal that holds them all, four bits each
    a, b, c             select, seq, select

An index outside the table is undefined, so the calculation need only be right inside it.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.indexing import Access, find_arrays, find_tables
from ic11.analysis.lattice import Fact
from ic11.analysis.pointers import Pointers
from ic11.ir.nodes import UNDEFINED, ZERO, Address, Constant, Literal, Program, Storage, Value
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context
from ic11.optimize.costs import lines_to_fill
from ic11.optimize.memory.promote import cells_of
from ic11_emulator.game.limits import WORD_BITS

_MOST_LOSS = 3

_Emit = Callable[..., Value]
_Entries = dict[int, Literal]
"""By the value of the index."""


class _Formula(NamedTuple):
    lines: float
    build: Callable[[_Emit, Value], Value]


@define_pass(Switch.LEVEL)
def fold_constant_cells(program: Program, context: Context) -> bool:
    """A known cell of a global that nothing stores to is its initial value."""
    if not program.globals:
        return False
    pointers = Pointers(program, CallGraph(program))
    written: set[Storage | Address] = {*pointers.escaped()}
    for store in program.instructions():
        if store.op.effect is Effect.STORE:
            written.update(cells_of(store) or pointers.targets(store.args[0]))
    changed = False
    for function in program.functions:
        constants: dict[Value, Value] = {
            load: cell.storage.initial[cell.offset]
            for load in function.instructions()
            if load.op is Op.LOAD
            for cell in cells_of(load)
            if cell.storage.initial and cell not in written and cell.storage not in written
        }
        function.replace_instructions(constants)
        changed |= bool(constants)
    return changed


@define_pass(Switch.LEVEL)
def lift_constant_locals(program: Program, context: Context) -> bool:
    """A local array whose cells only ever get one literal each becomes a global that starts with them.

    Reading a cell before it is set is undefined, so it may as well be set from the start.
    """
    changed = False
    for storage, accesses in find_arrays(program).items():
        stores = [access for access in accesses if access.instruction.op is not Op.LOAD]
        if not storage.initial and (content := _only_content(storage, stores)):
            for store in stores:
                store.block.instructions.remove(store.instruction)
            accesses[0].function.locals.remove(storage)
            program.globals.append(storage)
            storage.initial, changed = content, True
    return changed


def _only_content(storage: Storage, stores: list[Access]) -> list[Literal] | None:
    content: dict[Address, Value] = {}
    for store in stores:
        value = store.instruction.args[1] if store.instruction.op is Op.STORE else ZERO
        cells = cells_of(store.instruction)
        if not cells or any(content.setdefault(cell, value) is not value for cell in cells):
            return None
    values = [content.get(storage.at(offset), UNDEFINED) for offset in range(storage.size)]
    literals = [value for value in values if isinstance(value, Literal)]
    points_at_local = any(isinstance(value, Address) and not value.storage.initial for value in literals)
    return literals if len(literals) == len(values) and not points_at_local else None


@define_pass(Switch.LEVEL)
def shrink_tables(program: Program, context: Context) -> bool:
    for storage, loads in find_tables(program).items():
        if not all(load.subscript for load in loads):
            continue
        facts = [context.facts.at(load.subscript, load.block) for load in loads if load.subscript]
        if not all(fact.whole for fact in facts):
            continue
        formulas = [_best_formula(_entries(load, fact)) for load, fact in zip(loads, facts, strict=True)]
        in_memory = lines_to_fill(storage) + 1.5 * len(loads)
        gain = in_memory - sum(formula.lines for formula in formulas)
        if gain > -_MOST_LOSS and context.choices.pays("table", (storage.span, storage.name), gain, slows=True):
            results = [
                formula.build(load.precede_with, load.subscript or ZERO)
                for load, formula in zip(loads, formulas, strict=True)
            ]
            for load, result in zip(loads, results, strict=True):
                load.function.replace_instructions({load.instruction: result})
            return True  # The index of another table's load may have been among them.
    return False


def _entries(load: Access, index: Fact) -> _Entries:
    return {
        position: cell
        for offset, cell in enumerate(load.base.storage.initial)
        for position, rest in [divmod(offset - load.base.offset, load.stride)]
        if rest == 0 and index.admits(position) and cell is not UNDEFINED
    }


def lines_to_calculate(entries: _Entries) -> float:
    return _best_formula(entries).lines


def _best_formula(entries: _Entries) -> _Formula:
    if len(set(entries.values())) <= 1:
        return _Formula(0, lambda emit, index: next(iter(entries.values()), UNDEFINED))
    numbers = {
        at: int(cell.value)
        for at, cell in entries.items()
        if isinstance(cell, Constant) and cell.value % 1 == 0 and abs(cell.value) < 2**40
    }
    formulas = [_linear(numbers), _packed(numbers)] if len(numbers) == len(entries) else []
    return min([*filter(None, formulas), _chosen(entries)], key=lambda formula: formula.lines)


def _linear(numbers: dict[int, int]) -> _Formula | None:
    (first, start), (second, following) = list(numbers.items())[:2]
    slope = (following - start) // (second - first)
    bias = start - slope * first
    if abs(slope * first) > 2**50 or any(slope * at + bias != number for at, number in numbers.items()):
        return None
    return _Formula((slope != 1) + (bias != 0), lambda emit, index: emit(Op.ADD, emit(Op.MUL, index, slope), bias))


def _packed(numbers: dict[int, int]) -> _Formula | None:
    """Entry `i` is the field at bit `i * width`, counted from the first index if that is negative or large."""
    formulas = []
    for origin in dict.fromkeys((0, min(numbers))):
        for bias in dict.fromkeys((0, min(numbers.values()))):
            width = (max(numbers.values()) - bias).bit_length()
            if (
                origin <= min(numbers)
                and bias <= min(numbers.values())
                and (max(numbers) - origin + 1) * width <= WORD_BITS
            ):
                word = sum(number - bias << (at - origin) * width for at, number in numbers.items())
                build = partial(_extract, word=word, width=width, origin=origin, bias=bias)
                formulas.append(_Formula(1 + (width > 1) + (origin != 0) + (bias != 0), build))
    return min(formulas, key=lambda formula: formula.lines, default=None)


def _extract(emit: _Emit, index: Value, word: int, width: int, origin: int, bias: int) -> Value:
    start = emit(Op.MUL, emit(Op.ADD, index, -origin), width)
    return emit(Op.ADD, emit(Op.EXT, word, start, width), bias)


def _chosen(entries: _Entries) -> _Formula:
    """A `select` for each run of equal entries. Index 0 needs no comparison."""
    starts = {
        at: cell
        for (at, cell), before in zip(entries.items(), [None, *entries.values()], strict=False)
        if cell is not before
    }
    first, second = list(starts)[:2]

    def build(emit: _Emit, index: Value) -> Value:
        result: Value = starts[first]
        for at, cell in list(starts.items())[1:]:
            result = emit(Op.SELECT, index if (first, at) == (0, 1) else emit(Op.SGE, index, at), cell, result)
        return result

    return _Formula(2 * (len(starts) - 1) - ((first, second) == (0, 1)), build)
