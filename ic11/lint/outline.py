"""What the unfolding of a program needs to know of it as a whole."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.natural_loops import find_loops
from ic11.ir.nodes import Address, Block, Edge, Function, Instruction, Literal, Program, Value
from ic11.ir.operations import Effect, Op
from ic11.lint.knowledge import Datum
from ic11.lint.origins import Content, Sources
from ic11.lint.routes import BATCHES


class Outline:
    def __init__(self, program: Program, sources: Sources) -> None:
        self.program, self._sources, self.calls = program, sources, CallGraph(program)
        self.owners = {block: function for function in program.functions for block in function.blocks}
        self.values = {
            function: {value for block in function.blocks for value in block.values()} for function in program.functions
        }
        self.live: dict[Block, set[Value]] = {}
        """On entry to each block, with its parameters."""
        self._changed_below: dict[Function, set[Address]] = {}
        self.wait_exits: set[Edge] = set()
        for function in program.functions:
            flow = ControlFlow(function)
            self._find_live(flow)
            self._find_wait_exits(flow)
        self.choosers = self._find_choosers()
        """The values and cells from which a device, a batch, a property or a callee is worked out."""

    def cells_at(self, pointer: Value, count: int = 1) -> Iterator[Address]:
        for start in self._sources[pointer]:
            if isinstance(start, Address):
                yield from map(start.storage.at, range(start.offset, min(start.offset + count, start.storage.size)))

    def cells_changed_by(self, instruction: Instruction) -> Iterator[Address]:
        if instruction.op.effect is Effect.STORE:
            yield from self.cells_at(instruction.args[0], instruction.cell_count)
        elif instruction.op is Op.ASM:
            for storage in {cell.storage for arg in instruction.args for cell in self.cells_at(arg)}:
                yield from map(storage.at, range(storage.size))

    def cells_changed_below(self, function: Function) -> set[Address]:
        if function not in self._changed_below:
            code = (each for callee in (function, *self.calls.below[function]) for each in callee.instructions())
            self._changed_below[function] = {cell for each in code for cell in self.cells_changed_by(each)}
        return self._changed_below[function]

    @cached_property
    def shared_cells(self) -> set[Address]:
        """Those that another task may change during a pause."""
        if not self.program.has_tasks:
            return set()
        main = self.program.entry
        spawning = [block for block in main.blocks if any(each.is_spawn for each in block.instructions)]
        later = [edge.block for block in spawning for edge in block.edges]
        for block in later:
            later += [edge.block for edge in block.edges if edge.block not in later]
        code = [each for block in later for each in block.instructions]
        for block in spawning:
            code += block.instructions[[each.is_spawn for each in block.instructions].index(True) :]
        cells = {cell for each in code for cell in self.cells_changed_by(each)}
        for callee in {callee for each in code if each.op is Op.CALL for callee in self.calls.targets(each)}:
            cells |= self.cells_changed_below(callee)
        private = {storage for function in self.program.functions[1:] for storage in function.locals}
        for store in self.program.instructions():
            if store.op is Op.STORE:  # A local whose address is stored may be lent to another task.
                private -= {each.storage for each in self._sources[store.args[1]] if isinstance(each, Address)}
        return {cell for cell in cells if cell.storage not in private}

    def _find_live(self, flow: ControlFlow) -> None:
        self.live |= {block: set() for block in flow.order}
        is_changing = True
        while is_changing:
            is_changing = False
            for block in reversed(flow.order):
                live = {value for edge in block.edges for value in self.live[edge.block] - {*edge.block.parameters}}
                for instruction in reversed(block.instructions):
                    live.difference_update(instruction.results())
                    live.update(value for value in instruction.uses() if not isinstance(value, Literal))
                is_changing |= live != self.live[block]
                self.live[block] = live

    def _find_wait_exits(self, flow: ControlFlow) -> None:
        for loop in find_loops(flow):
            code = [each for block in loop.blocks for each in block.instructions]
            callees = {callee for each in code if each.op is Op.CALL for callee in self.calls.targets(each)}
            callees.update(*(self.calls.below[callee] for callee in list(callees)))
            code += [each for callee in callees for each in callee.instructions()]
            if any(each.op.effect is Effect.PAUSE for each in code):
                self.wait_exits.update(
                    edge for each in loop.blocks for edge in each.edges if edge.block not in loop.blocks
                )

    def _find_choosers(self) -> set[Datum]:
        inputs: dict[Datum, list[Datum]] = defaultdict(list)
        pending: list[Datum] = []
        for function in self.program.functions:
            for each in function.instructions():
                op, args = each.op, each.args
                copies = [(edge.block.parameters, edge.args) for edge in each.edges]
                if op.is_pure:
                    inputs[each] += args
                elif op is Op.LOAD:
                    inputs[each] += [args[0], *map(Content, self.cells_at(args[0]))]
                elif op is Op.STORE:
                    for cell in self.cells_at(args[0]):
                        inputs[Content(cell)] += args
                elif op is Op.CALL:
                    pending.append(args[0])
                    copies += [(callee.entry.parameters, args[1:]) for callee in self.calls.targets(each)]
                elif op is Op.RETURN:
                    copies += [(list(call.outputs), args) for _, call in self.calls.sites[function]]
                elif op in BATCHES or op in (Op.L, Op.S):
                    pending += args if op.has_result else args[:-1]
                for holders, values in copies:
                    for holder, value in zip(holders, values, strict=True):
                        inputs[holder].append(value)
        found = set(pending)
        while pending:
            fresh = set(inputs[pending.pop()]) - found
            found |= fresh
            pending += fresh
        return found
