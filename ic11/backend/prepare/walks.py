"""Lets a counted loop read its tables with `pop`, which needs no address, and lets `sp` count the rounds.

    move i 0                              move sp 6
    T: get a db i; add x i 3; get b db x  T: pop a; pop b
    ...; add i i 1; blt i 3 T             ...; bgtz sp T

The entries are laid out anew, in the reverse of the order in which the loop wants them. Each round pops its whole
row first, needed or not, which is harmless since the table never changes.
"""

from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.indexing import Access, find_tables
from ic11.analysis.natural_loops import Count, Loop, find_count, find_loops
from ic11.analysis.uses import Users, find_users
from ic11.backend.context import Context
from ic11.backend.machine.code import SP
from ic11.ir.assembly import claimed_registers
from ic11.ir.nodes import (
    STACK_POINTER,
    UNDEFINED,
    Block,
    Constant,
    Edge,
    Function,
    Instruction,
    Literal,
    Program,
    Storage,
    Value,
)
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass


class _Walk(NamedTuple):
    function: Function
    loop: Loop
    counted: Count
    loads: list[Access]
    rows: list[list[Literal]]
    replaces_counter: bool

    @property
    def tables(self) -> list[Storage]:
        return list(dict.fromkeys(load.base.storage for load in self.loads))

    @property
    def gain(self) -> float:
        """Each table but one pays for its address. Setting `sp` takes a line, and so did setting the counter."""
        cells = sum(table.size for table in self.tables) - len(self.rows) * len(self.loads)
        return cells + len(self.loads) - 0.5 + (1 if self.replaces_counter else -1)


@define_pass(Switch.JUMPS)
def walk_tables(program: Program, context: Context) -> None:
    if not program.globals or program.has_tasks:  # Then `sp` walks their frames.
        return
    calls = CallGraph(program)
    if any(map(calls.is_recursive, program.functions)) or SP.index in claimed_registers(program):
        return
    tables = {table: loads for table, loads in find_tables(program).items() if not table.loaded}
    walks = []
    for function in program.functions:
        users = find_users(function)
        for loop in find_loops(ControlFlow(function)):
            if (count := find_count(loop)) and (walk := _plan(function, loop, count, tables, users)):
                walks.append(walk)
    busy: set[Block] = set()
    for walk in sorted(walks, key=lambda walk: -walk.gain):
        during = {*walk.loop.blocks}  # There is one `sp`, so no two walks may be under way at once.
        for call in (each for block in walk.loop.blocks for each in block.instructions if each.op is Op.CALL):
            for target in calls.targets(call):
                during.update(block for function in (target, *calls.below[target]) for block in function.blocks)
        if busy.isdisjoint(during) and context.choices.pays("walk", walk.counted.test.span, walk.gain):
            _apply(walk, program)
            busy |= during


def _plan(
    function: Function, loop: Loop, count: Count, tables: dict[Storage, list[Access]], users: Users
) -> _Walk | None:
    stepper = count.stepper
    loads = [
        load
        for accesses in tables.values()
        if all(each.subscript is stepper.parameter and each.block in loop.blocks for each in accesses)
        for load in accesses
    ]
    if not loads or not isinstance(stepper.start, Constant):
        return None
    start = stepper.start.value
    offsets = [
        [load.base.offset + load.stride * int(start + trip * stepper.step) for load in loads]
        for trip in range(count.trips)
    ]
    rows = [[load.base.storage.entry(offset) for load, offset in zip(loads, row, strict=True)] for row in offsets]
    addresses = {load.instruction.args[0] for load in loads}
    other_uses = count.other_uses(users)
    replaces_counter = other_uses is not None and addresses.issuperset(other_uses)
    return _Walk(function, loop, count, loads, rows, replaces_counter)


def _apply(walk: _Walk, program: Program) -> None:
    function, loop, count = walk.function, walk.loop, walk.counted
    cells = [cell for row in walk.rows for cell in row][::-1]
    table = Storage(walk.tables[0].name, len(cells), cells, walk.tables[0].span)
    program.globals = [table, *(storage for storage in program.globals if storage not in walk.tables)]

    way_in = loop.entries[0][1]
    onward = Edge(loop.header, way_in.args)
    seek = Instruction(Op.SEEK, (table.at(len(cells)),), count.test.span)
    function.blocks.insert(
        function.blocks.index(loop.header), Block([], [seek, Instruction(Op.JUMP, span=seek.span, edges=(onward,))])
    )
    way_in.block, way_in.args = function.blocks[function.blocks.index(loop.header) - 1], ()

    dropped: dict[Value, Value] = {load.instruction.args[0]: UNDEFINED for load in walk.loads}
    for load in walk.loads:
        load.block.instructions.remove(load.instruction)
        load.instruction.become(Op.POP)
    loop.header.instructions[:0] = [load.instruction for load in walk.loads]
    if walk.replaces_counter:
        latch, back = loop.latches[0]
        position = loop.header.parameters.index(count.stepper.parameter)
        del loop.header.parameters[position]
        for edge in (onward, back):
            edge.args = edge.args[:position] + edge.args[position + 1 :]
        dropped |= {count.test: UNDEFINED, count.stepper.next: UNDEFINED}
        test = Instruction(Op.SGT, (STACK_POINTER, table.at()), count.test.span)
        latch.instructions.insert(-1, test)
        latch.terminator.args = (test,)
        latch.terminator.edges = (back, *(edge for edge in latch.edges if edge is not back))
    function.replace_instructions(dropped)
