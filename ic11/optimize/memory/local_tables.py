"""Makes globals of the tables that functions fill for themselves, in IR that no pass has touched.

All the stores to such a local lie in one run of instructions, which sees nothing unknown and shows nothing of the table
until it is full. Every other read then finds the same content, or is undefined. So it may be there from the start.
"""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Hashable

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.pointers import Pointers
from ic11.ir.nodes import (
    ZERO,
    Address,
    Block,
    Constant,
    Function,
    Instruction,
    Literal,
    Program,
    Storage,
    Value,
    constant,
)
from ic11.ir.operations import Effect, Op
from ic11.optimize.memory.promote import cells_of
from ic11_emulator.game.faults import Fault


def lift_local_tables(program: Program, is_wanted: Callable[[list[Literal]], bool]) -> list[list[Storage]]:
    """Gives the new globals. Those of one group are the same table in copies of one function, and may share cells."""
    lifter = _Lifter(program)
    groups: dict[Hashable, list[Storage]] = defaultdict(list)
    for function in program.functions:
        for storage in [*function.locals]:
            if lifter.lift(function, storage, is_wanted):
                groups[function.span, storage.span, storage.name, *storage.initial].append(storage)
    return list(groups.values())


class _Lifter:
    def __init__(self, program: Program) -> None:
        self.program, self.calls = program, CallGraph(program)
        self.pointers = Pointers(program, self.calls)
        self.escaped = set(self.pointers.escaped())
        self.compared: set[Storage] = set()
        self.stores: dict[Storage, set[Instruction]] = defaultdict(set)
        for each in program.instructions():
            if each.op.effect is Effect.STORE:
                for storage in self.pointers.targets(each.args[0]):
                    self.stores[storage].add(each)
            elif each.op in (Op.SEQ, Op.SNE):
                self.compared.update(*map(self.pointers.origins, each.args))

    def lift(self, function: Function, storage: Storage, is_wanted: Callable[[list[Literal]], bool]) -> bool:
        stores = self.stores[storage]
        has_twins = self.program.has_tasks or self.calls.is_recursive(function)  # Their addresses must differ.
        if len(stores) < 2 or storage in self.escaped or (has_twins and storage in self.compared):
            return False
        block = next((each for each in function.blocks if stores.issubset(each.instructions)), None)
        known: dict[Value, Literal] = {}
        if not (block and (content := self._fill(storage, block, known)) and is_wanted(content)):
            return False
        block.instructions = [each for each in block.instructions if each not in stores]
        function.replace_instructions(known)
        function.locals.remove(storage)
        self.program.globals.append(storage)
        storage.initial = content
        return True

    def _fill(self, storage: Storage, block: Block, known: dict[Value, Literal]) -> list[Literal] | None:
        """Run the block as far as the last store, and note in `known` what its instructions give."""
        content: dict[Address, Literal] = {}
        waiting = set(self.stores[storage])
        for each in block.instructions:
            args, cells = [known.get(arg, arg) for arg in each.args], cells_of(each)
            if each in waiting:
                value = args[1] if each.op is Op.STORE else ZERO
                is_lasting = not isinstance(value, Address) or value.storage.initial
                if not (cells and isinstance(value, Literal) and is_lasting):
                    return None
                content |= dict.fromkeys(cells, value)
                waiting.remove(each)
                if not waiting:
                    break
            elif (result := self._result(each, args, content)) is not None:
                known[each] = result
            elif content and self._may_read(each, storage):
                return None
        return [content.get(storage.at(offset), ZERO) for offset in range(storage.size)]

    def _result(self, each: Instruction, args: list[Value], content: dict[Address, Literal]) -> Literal | None:
        """Lowering leaves even `-1` as an instruction, and a bit-field as a load, an `ins` and a store."""
        if each.op is Op.LOAD:
            for cell in cells_of(each):
                source = cell.storage
                is_constant = source.initial and not self.stores[source] and source not in self.escaped
                return source.initial[cell.offset] if is_constant else content.get(cell)
        numbers = [arg.value for arg in args if isinstance(arg, Constant)]
        if each.op.is_pure and len(numbers) == len(args):
            with contextlib.suppress(Fault):
                return constant(each.op.evaluate(*numbers))
        return None

    def _may_read(self, each: Instruction, storage: Storage) -> bool:
        """A call could, and so could another task while this one pauses."""
        if each.op is Op.LOAD:
            return storage in self.pointers.targets(each.args[0])
        return not (each.op.is_pure or each.op.effect is Effect.STORE)
