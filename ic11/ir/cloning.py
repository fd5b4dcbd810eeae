"""Copies of IR. `copy.deepcopy` is ten times slower, and would copy spans and interned literals too."""

from collections.abc import Iterable

import attrs

from ic11.ir.nodes import Address, Block, Edge, Function, Instruction, Literal, Parameter, Program, Storage, Value


class Cloner:
    """Copies blocks, remembering what became of each value, block and storage. The rest is shared."""

    def __init__(self) -> None:
        self.values: dict[Value, Value] = {}
        self.blocks: dict[Block, Block] = {}
        self.storages: dict[Storage, Storage] = {}

    def value(self, value: Value) -> Value:
        if type(value) is Address and value.storage in self.storages:
            return self.storages[value.storage].at(value.offset)
        return self.values.get(value, value)

    def clone_storages(self, storages: Iterable[Storage]) -> list[Storage]:
        copies = {
            storage: Storage(storage.name, storage.size, [], storage.span, storage.loaded) for storage in storages
        }
        self.storages.update(copies)
        return list(copies.values())

    def clone_blocks(self, blocks: Iterable[Block]) -> list[Block]:
        """Edges between the blocks lead to the copies; edges out of them keep their targets."""
        copies = {block: Block(self._clone_parameters(block.parameters)) for block in blocks}
        self.blocks.update(copies)
        for block, copy in copies.items():
            for old in block.instructions:
                new = Instruction(old.op, old.args, old.span, old.detail, old.integer, old.edges)
                if old.outputs:
                    new.outputs = tuple(self._clone_parameters(old.outputs))
                self.values[old] = new
                copy.instructions.append(new)
        value = self.value
        for copy in copies.values():
            for new in copy.instructions:
                new.args = tuple(map(value, new.args))
            copy.terminator.edges = tuple(
                Edge(copies.get(edge.block, edge.block), tuple(map(value, edge.args))) for edge in copy.edges
            )
        return list(copies.values())

    def _clone_parameters(self, parameters: Iterable[Parameter]) -> list[Parameter]:
        copies = {parameter: Parameter() for parameter in parameters}
        self.values.update(copies.items())
        return list(copies.values())


def clone_program(program: Program, cloner: Cloner | None = None) -> Program:
    """A `cloner` is given by a caller that wants to know what became of each node."""
    functions = {old: Function(old.name, old.result_count, old.span, tasks=old.tasks) for old in program.functions}
    cloner = cloner or Cloner()
    cloner.values.update((old.address, new.address) for old, new in functions.items())
    storages = cloner.clone_storages(program.globals)
    for old, new in functions.items():
        new.locals = cloner.clone_storages(old.locals)
        new.blocks = cloner.clone_blocks(old.blocks)
    for storage, copy in zip(program.globals, storages, strict=True):
        copy.initial = [cell for cell in map(cloner.value, storage.initial) if isinstance(cell, Literal)]
    return attrs.evolve(program, functions=list(functions.values()), globals=storages, settings=[*program.settings])
