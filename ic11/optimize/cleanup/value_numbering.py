"""Reuses a value instead of computing, reading or loading it again.

A pure result can be reused wherever its instruction dominates. A reading can be reused until the next effect, and
a cell's content until a store that may reach the cell; neither is carried into the next round of a loop. A write
to a device is never forwarded to a read.

Nothing is reused across a pause at which other tasks run. They may store to any cell, and a value that is kept there
costs every task two steps in every tick.
"""

from collections.abc import Hashable
from typing import TypeVar

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.pointers import Pointers
from ic11.analysis.tasks import Tasks
from ic11.ir.nodes import Address, Block, Function, Instruction, Program, Value, resolve_all
from ic11.ir.operations import COMMUTATIVE, MIRRORED, Effect, Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context

_MOST_CELLS = 32
"""A store forgets older cells than these, or a long run of stores would take quadratic time."""
_Key = TypeVar("_Key")


@define_pass(Switch.VARIABLES)
def number_values(program: Program, context: Context) -> bool:
    calls = context.calls
    pointers, tasks = context.pointers, Tasks(calls)
    changes = [_Numbering(function, pointers, tasks).run() for function in program.functions]
    return any(changes)


def _common(tables: list[dict[_Key, Value]]) -> dict[_Key, Value]:
    first, *others = tables
    return {key: value for key, value in first.items() if all(other.get(key) is value for other in others)}


class _Numbering:
    def __init__(self, function: Function, pointers: Pointers, tasks: Tasks) -> None:
        self.function, self.pointers, self.tasks = function, pointers, tasks
        self.gives_way = function in tasks.pausing
        self.turn: Block | Instruction | None = None
        """Differs between two places if other tasks may have run on a way from one to the other."""
        self.flow = ControlFlow(function)
        self.replacements: dict[Value, Value] = {}
        self.computed: dict[Hashable, list[tuple[Instruction, Block]]] = {}
        self.readings: dict[Hashable, Value] = {}
        self.contents: dict[Value, Value] = {}
        """By address."""

    def run(self) -> bool:
        readings: dict[Block, dict[Hashable, Value]] = {}
        contents: dict[Block, dict[Value, Value]] = {}
        turns: dict[Block, Block | Instruction | None] = {}
        changed = False
        for block in self.flow.order:
            self.readings, self.contents = {}, {}
            if self.gives_way:
                before = {turns.get(source, block) for source in self.flow.predecessors(block)}
                self.turn = before.pop() if len(before) == 1 else block
            if block not in self.flow.headers and (sources := self.flow.predecessors(block)):
                self.readings = _common([readings[source] for source in sources])
                self.contents = _common([contents[source] for source in sources])
            kept = [instruction for instruction in block.instructions if self.is_needed(instruction, block)]
            changed |= len(kept) != len(block.instructions)
            block.instructions, readings[block], contents[block] = kept, self.readings, self.contents
            turns[block] = self.turn
        self.function.replace_uses(self.replacements)
        return changed

    def is_needed(self, instruction: Instruction, block: Block) -> bool:
        if self.replacements:
            instruction.args = resolve_all(instruction.args, self.replacements)
        op, args, effect = instruction.op, instruction.args, instruction.op.effect
        earlier: Value = instruction
        if self.gives_way and self.tasks.gives_way(instruction):
            self.readings, self.contents, self.turn = {}, {}, instruction
        elif op.is_pure and op is not Op.MOVE:
            earlier = self.find_computed(instruction, block)
        elif effect is Effect.READ:
            earlier = self.readings.setdefault((op, args, instruction.detail), instruction)
        elif effect is Effect.LOAD:
            earlier = self.contents.setdefault(args[0], instruction)
        elif op is Op.STORE:
            if self.contents.get(args[0]) is args[1]:
                return False
            recent = list(self.contents.items())[-_MOST_CELLS:]
            self.contents = {at: value for at, value in recent if not self.may_overlap(at, args[0])}
            self.contents[args[0]] = args[1]
        elif effect in (Effect.WRITE, Effect.PAUSE):
            self.readings = {}
        elif effect in (Effect.STORE, Effect.CALL, Effect.OPAQUE):
            self.readings, self.contents = {}, {}
        if earlier is not instruction:
            self.replacements[instruction] = earlier
        return earlier is instruction

    def find_computed(self, instruction: Instruction, block: Block) -> Instruction:
        """The earlier twin keeps its own `integer` mark, which speaks only of the place where it stands."""
        op, args = instruction.op, instruction.args
        keys = [(op, args, instruction.detail, self.turn)]
        if op in COMMUTATIVE or op in MIRRORED:
            keys.append((MIRRORED.get(op, op), args[::-1], instruction.detail, self.turn))
        for key in keys:
            for twin, home in self.computed.get(key, ()):
                if home is block or self.flow.dominates(home, block):
                    return twin
        self.computed.setdefault(keys[0], []).append((instruction, block))
        return instruction

    def may_overlap(self, first: Value, second: Value) -> bool:
        if isinstance(first, Address) and isinstance(second, Address):
            return first is second
        storages, others = self.pointers.targets(first), self.pointers.targets(second)
        return not storages or not others or any(storage in others for storage in storages)
