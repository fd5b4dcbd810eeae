"""Which storages each value may point into.

The analysis ignores the order of execution. An address spreads along every copy and every calculation except a
test, so the answer also holds for a pointer that was cast to an integer and back.
"""

from collections import defaultdict
from collections.abc import Iterable

from ic11.analysis.bitsets import members
from ic11.analysis.call_graph import CallGraph
from ic11.ir.nodes import Address, Constant, Function, Instruction, Program, Storage, Value
from ic11.ir.operations import TESTS, Effect, Op

_DEAD_ENDS = frozenset({Op.JUMP, Op.BRANCH, *(op for op in TESTS if op.is_pure)})
_OUTSIDE = "outside"
_Node = Value | Storage | tuple[Function, int] | str
"""A value, the content of a storage, a function's result, or all that devices, `asm` and marks have been given."""


class Pointers:
    def __init__(self, program: Program, calls: CallGraph) -> None:
        self._storages: list[Storage] = []
        self._bits: dict[Storage, int] = {}
        self._masks: dict[_Node, int] = defaultdict(int)
        self._flows: dict[_Node, dict[_Node, None]] = defaultdict(dict)
        self._accesses: list[Instruction] = []
        if not (program.globals or any(function.locals for function in program.functions)):
            return
        for storage in program.globals:
            self._connect(storage.initial, storage)
        for function in program.functions:
            for block in function.blocks:
                for instruction in block.instructions:
                    if instruction.op not in _DEAD_ENDS:
                        self._add(instruction, function, calls)
                for edge in block.edges:
                    for index, arg in enumerate(edge.args):
                        self._connect([arg], edge.block.parameters[index])
        self._solve()

    def origins(self, value: Value) -> list[Storage]:
        """The storages whose addresses the value may have been computed from."""
        if type(value) is Address:
            return [value.storage]
        return self._unpack(self._masks.get(value, 0))

    def targets(self, address: Value) -> list[Storage]:
        """The storages that an access at this address may touch."""
        return self.origins(address) or self.escaped()

    def escaped(self) -> list[Storage]:
        """The storages whose addresses a device, an `asm` or a debugger may know."""
        return self._unpack(self._masks.get(_OUTSIDE, 0))

    def _unpack(self, mask: int) -> list[Storage]:
        return [self._storages[index] for index in members(mask)] if mask else []

    def _connect(self, sources: Iterable[_Node], target: _Node) -> None:
        for source in sources:
            if type(source) is Constant:
                continue
            if type(source) is Address:
                if source.storage not in self._bits:
                    self._bits[source.storage] = 1 << len(self._storages)
                    self._storages.append(source.storage)
                self._masks[source] = self._bits[source.storage]
            self._flows[source][target] = None

    def _add(self, instruction: Instruction, function: Function, calls: CallGraph) -> None:
        op, args = instruction.op, instruction.args
        if op.is_pure:
            self._connect(args[1:] if op is Op.SELECT else args, instruction)
        elif op is Op.LOAD or op is Op.STORE:
            self._accesses.append(instruction)
        elif op is Op.RETURN:
            for index, result in enumerate(args):
                self._connect([result], (function, index))
        elif op is Op.CALL:
            for target in calls.targets(instruction):
                for arg, parameter in zip(args[1:], target.entry.parameters, strict=True):
                    self._connect([arg], parameter)
                for index, output in enumerate(instruction.outputs):
                    self._connect([(target, index)], output)
        elif op.effect is Effect.WRITE or op is Op.ASM or op is Op.MARK:
            self._connect(args, _OUTSIDE)
            for output in instruction.outputs:
                self._connect([_OUTSIDE], output)
        elif op.effect is Effect.READ:
            self._connect([_OUTSIDE], instruction)

    def _solve(self) -> None:
        masks, changed = self._masks, True
        while changed:
            for access in self._accesses:
                for storage in self.targets(access.args[0]):
                    if access.op is Op.LOAD:
                        self._connect([storage], access)
                    else:
                        self._connect(access.args[1:], storage)
            for storage in self.escaped():
                self._connect([storage], _OUTSIDE)
                self._connect([_OUTSIDE], storage)
            changed, pending = False, [node for node, mask in masks.items() if mask]
            while pending:
                source = pending.pop()
                for target in self._flows.get(source, ()):
                    if masks[source] & ~masks[target]:
                        masks[target] |= masks[source]
                        pending.append(target)
                        changed = True
