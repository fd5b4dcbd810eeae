"""Tables that never change: their known cells are literals, and a term of `fitting/` may be shorter than they are.

An index outside the table is undefined, so the term need only be right inside it.
"""

from ic11.analysis.indexing import Access, tables_among
from ic11.analysis.lattice import Fact
from ic11.analysis.pointers import Pointers
from ic11.ir.nodes import UNDEFINED, ZERO, Address, Literal, Program, Storage, Value
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context
from ic11.optimize.costs import lines_to_fill
from ic11.optimize.fitting.formulas import fit
from ic11.optimize.fitting.pieces import table_of_points
from ic11.optimize.fitting.terms import build, count_calls
from ic11.optimize.memory.joining import find_riders
from ic11.optimize.memory.promote import cells_of

_MOST_LOSS = 3


@define_pass(Switch.LEVEL)
def fold_constant_cells(program: Program, context: Context) -> bool:
    """A known cell of a global that nothing stores to is its initial value."""
    if not program.globals:
        return False
    written, changed = find_written(program, context.pointers), False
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


def find_written(program: Program, pointers: Pointers) -> set[Storage | Address]:
    """The known cells that may be stored to, and the storages in which any cell may."""
    written: set[Storage | Address] = {*pointers.escaped()}
    for store in program.instructions():
        if store.op.effect is Effect.STORE:
            written.update(cells_of(store) or pointers.targets(store.args[0]))
    return written


@define_pass(Switch.LEVEL)
def lift_constant_locals(program: Program, context: Context) -> bool:
    """A local array whose cells only ever get one literal each becomes a global that starts with them.

    Reading a cell before it is set is undefined, so it may as well be set from the start.
    """
    changed = False
    for storage, accesses in context.arrays.items():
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
    tables = tables_among(context.arrays)
    riders = find_riders(tables)
    for storage, loads in tables.items():
        if not all(load.subscript for load in loads):
            continue
        facts = [context.facts.at(load.subscript, load.block) for load in loads if load.subscript]
        if not all(fact.whole for fact in facts):
            continue
        terms = [fit(table_of_points(_entries(load, fact))) for load, fact in zip(loads, facts, strict=True)]
        gain = (1 if storage in riders else lines_to_fill(storage)) + 1.5 * len(loads) - sum(map(count_calls, terms))
        if gain > -_MOST_LOSS and context.choices.pays("table", (storage.span, storage.name), gain, slows=True):
            results: dict[Value, Value] = {
                load.instruction: build(term or UNDEFINED, load.subscript or ZERO, load.precede_with)
                for load, term in zip(loads, terms, strict=True)
            }
            for function in dict.fromkeys(load.function for load in loads):
                function.replace_instructions(results)  # All at once, since one load may be the result of another.
            return True  # The index of another table's load may have been among them.
    return False


def _entries(load: Access, index: Fact) -> dict[int, Literal]:
    return {
        position: cell
        for offset, cell in enumerate(load.base.storage.initial)
        for position, rest in [divmod(offset - load.base.offset, load.stride)]
        if rest == 0 and index.admits(position) and cell is not UNDEFINED
    }
