"""Folds a load through a pointer to a row of a table, if that member is the same in every row.

A task is usually given such a pointer, which hides the table from `split_columns`. The prefab of each `Group` in it
would then be loaded at every use, and kept across pauses.

Each pointer is found to reach only every n-th cell of one global. If no store can reach those cells and they all start
alike, the load gives that value: an address outside the table is undefined. Cells that no load reaches need no value.
"""

import math
from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.facts import Facts
from ic11.ir.nodes import UNDEFINED, Address, Constant, Instruction, Literal, Program, Storage, Value
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context


class _Column(NamedTuple):
    """The cells at `offset` plus any multiple of `stride`. Without a storage, any address at all."""

    storage: Storage | None = None
    offset: int = 0
    stride: int = 1

    def join(self, other: "_Column") -> "_Column":
        stride = math.gcd(self.stride, other.stride, self.offset - other.offset)
        return self._replace(stride=stride) if self.storage and self.storage is other.storage else _Column()

    def cells_in(self, storage: Storage) -> range:
        if self.storage is not storage:
            return range(storage.size)
        if self.stride:
            return range(self.offset % self.stride, storage.size, self.stride)
        return range(max(self.offset, 0), min(self.offset + 1, storage.size))


@define_pass(Switch.LEVEL)
def fold_uniform_members(program: Program, context: Context) -> bool:
    if not (program.has_tasks and program.globals):
        return False
    calls = context.calls
    pointers, columns = context.pointers, _Columns(program, calls, context.facts)
    tables = set(program.globals) - set(pointers.escaped())
    read: dict[Storage, set[int]] = {table: set() for table in tables}
    written: dict[Storage, set[int]] = {table: set() for table in tables}
    for access in program.instructions():
        if access.op.effect in (Effect.LOAD, Effect.STORE):
            column = columns[access.args[0]] if access.op is not Op.ZERO else None
            for table in tables.intersection(pointers.targets(access.args[0])):
                (read if access.op is Op.LOAD else written)[table].update((column or _Column()).cells_in(table))
    changed = False
    for function in program.functions:
        constants: dict[Value, Value] = {}
        for load in function.instructions():
            if load.op is Op.LOAD and (column := columns[load.args[0]]) and (source := column.storage) in tables:
                assert source
                values = {source.initial[cell] for cell in column.cells_in(source)}
                if len(values) == 1 and written[source].isdisjoint(column.cells_in(source)):
                    constants[load] = values.pop()
        function.replace_instructions(constants)
        changed |= bool(constants)
    for table in [table for table in program.globals if table in tables and not table.loaded and not changed]:
        unread = [at for at, cell in enumerate(table.initial) if at not in read[table] and _takes_a_line(cell)]
        for at in unread:
            table.initial[at] = UNDEFINED
        changed |= bool(unread)
    return changed


def _takes_a_line(cell: Literal) -> bool:
    return cell is not UNDEFINED and not (isinstance(cell, Constant) and cell.value == 0)


class _Columns:
    """Starts from "nothing reaches it" for each value, and weakens that until it explains every copy and sum."""

    def __init__(self, program: Program, calls: CallGraph, facts: Facts) -> None:
        self._facts = facts
        self._found: dict[Value, _Column] = {}
        self._changed = True
        while self._changed:
            self._changed = False
            for instruction in program.instructions():
                for result in instruction.results():
                    self._weaken(result, self._result_of(instruction))
                copies = [(edge.block, edge.args) for edge in instruction.edges]
                if instruction.op is Op.CALL:
                    copies += [(target.entry, instruction.args[1:]) for target in calls.targets(instruction)]
                for block, args in copies:
                    for parameter, arg in zip(block.parameters, args, strict=True):
                        self._weaken(parameter, self[arg])

    def __getitem__(self, value: Value) -> _Column | None:
        if isinstance(value, Address):
            return _Column(value.storage, value.offset, 0)
        return _Column() if isinstance(value, Literal) and value is not UNDEFINED else self._found.get(value)

    def _weaken(self, value: Value, column: _Column | None) -> None:
        old = self._found.get(value)
        if column and (new := old.join(column) if old else column) != old:
            self._found[value], self._changed = new, True

    def _result_of(self, instruction: Instruction) -> _Column | None:
        match instruction.op, instruction.args:
            case Op.SELECT, (_, first, second):
                one, other = self[first], self[second]
                return one.join(other) if one and other else one or other
            case (Op.ADD, (distance, Address() as pointer)) | (Op.ADD, (pointer, distance)):
                base = self[pointer]
                return self._move(base, distance) if base and base.storage else base
        return _Column()

    def _move(self, base: _Column, distance: Value) -> _Column:
        match distance:
            case Constant(cells) if cells.is_integer():
                return base._replace(offset=base.offset + int(cells))
            case Instruction(Op.MUL, (index, Constant(size))) if size.is_integer() and self._facts[index].whole:
                return base._replace(stride=math.gcd(base.stride, int(size)))
        return _Column()
