"""Keeps two entries of a table in each line of the program, and none on the stack.

Tables that never change and that only one index reads go into a window of half their length, `h`. Entry `i` is then in
register `i mod h`, while the right half is loaded. An index outside the table is undefined, so it may read any entry.

    at any index            in a loop                     in a loop that needs no other counter
    slt c i h               I: (window, on i)             I: (window, on k)
    (window, on c)          L: mod k i h                     move k 0
    mod k i h                  ... rrk ...                L: ... rrk ...
    ... rrk ...                add i i 1; beq i h I          add k k 1; blt k h L
                               blt i n L                     beq r0 FIRST I
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.facts import Facts
from ic11.analysis.indexing import Access, find_tables, lines_to_store
from ic11.analysis.lattice import INTEGER
from ic11.analysis.natural_loops import Count, Loop, find_count, find_loops, loop_depths
from ic11.analysis.uses import Users, find_users
from ic11.backend.context import Context
from ic11.backend.prepare.windows import WIDEST, Room, allows_windows, open_window
from ic11.backend.prepare.writer import Writer, drop_unused
from ic11.ir.nodes import (
    UNDEFINED,
    ZERO,
    Address,
    Block,
    Constant,
    Edge,
    Function,
    FunctionAddress,
    Instruction,
    Literal,
    Parameter,
    Program,
    Storage,
    Value,
    replaced_at,
)
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_pass

_FEWEST_ROWS = 4
_MOST_LOSS = 1

_Column = tuple[Address, int]
"""The base and the stride of some loads."""


class _Walk(NamedTuple):
    loop: Loop
    counted: Count
    replaces_counter: bool


class _Plan(NamedTuple):
    flow: ControlFlow
    subscript: Value
    loads: list[Access]
    indices: range
    """The values of the subscript. A walk meets them in this order."""
    home: Block
    """The header of the walk, or else the block in which the window opens."""
    walk: _Walk | None

    @property
    def tables(self) -> list[Storage]:
        return list(dict.fromkeys(load.base.storage for load in self.loads))

    @property
    def columns(self) -> list[_Column]:
        return list(dict.fromkeys((load.base, load.stride) for load in self.loads))

    @property
    def half(self) -> int:
        return math.ceil(len(self.indices) / 2)

    def rows(self) -> tuple[list[Literal], list[Literal]]:
        """What the window holds for the first half of the indices, and for the second."""
        half, columns = self.half, self.columns
        rows: tuple[list[Literal], list[Literal]] = ([], [])
        for row in rows:
            row += [UNDEFINED] * half * len(columns)
        counts_anew = self.walk is not None and self.walk.replaces_counter
        for place, index in enumerate(self.indices, start=len(self.indices) % 2 if counts_anew else 0):
            register = (place if counts_anew else index) % half
            for number, (base, stride) in enumerate(columns):
                if 0 <= (offset := base.offset + stride * index) < base.storage.size:
                    rows[place // half][number * half + register] = base.storage.initial[offset]
        return rows

    def telltale(self) -> int | None:
        """A register that shows which half is loaded."""
        for register, (first, second) in enumerate(zip(*self.rows(), strict=True)):
            # Guard: a setting or an unused place may equal anything, and NaN equals nothing.
            if isinstance(first, Constant) and isinstance(second, Constant) and abs(first.value - second.value) > 0:
                return register
        return None


@define_pass(Switch.JUMPS)
def pair_tables(program: Program, context: Context) -> bool:
    changed = False
    while plan := _choose_plan(program, context):
        _apply(plan, context.facts)
        program.globals = [storage for storage in program.globals if storage not in plan.tables]
        changed = True
    return changed


def _choose_plan(program: Program, context: Context) -> _Plan | None:
    if not any(storage.size >= _FEWEST_ROWS for storage in program.globals):
        return None
    plans = list(_list_plans(program, context.facts))
    candidates = {table for plan in plans for table in plan.tables}
    gains = [(_estimate_gain(plan, candidates, program), plan) for plan in plans]
    gains = sorted((pair for pair in gains if pair[0] > -_MOST_LOSS), key=lambda pair: -pair[0])
    if not gains or not allows_windows(program):
        return None
    room = Room(program)
    for gain, plan in gains:
        if plan.half * len(plan.columns) + 1 <= room.during(_find_extent(plan)):  # Guard: another may be open.
            subject = plan.tables[0].span, plan.tables[0].name
            if context.choices.pays("pairs", subject, -abs(gain) if _is_hot(plan) else gain, slows=True):
                return plan
    return None


def _list_plans(program: Program, facts: Facts) -> Iterator[_Plan]:
    """For each subscript: the first of its tables, the first two, and so on."""
    groups: dict[tuple[Function, Value], list[list[Access]]] = defaultdict(list)
    for table, loads in find_tables(program).items():
        subscript = loads[0].subscript
        if (
            subscript
            and not isinstance(subscript, Literal)  # Guard: no block defines a setting.
            and not table.loaded
            and all(load.subscript is subscript for load in loads)  # Guard: the window follows one index.
            and facts[subscript].whole  # Guard: with a stride of 2, the index 1.5 has an entry.
            and not any(isinstance(cell, Address | FunctionAddress) for cell in table.initial)
        ):
            groups[loads[0].function, subscript].append(loads)
    for (function, subscript), tables in groups.items():
        flow = ControlFlow(function)
        for count in range(1, len(tables) + 1):
            loads = [load for each in tables[:count] for load in each]
            plan = _plan_walk(flow, subscript, loads) or _plan_look_up(flow, subscript, loads, facts)
            if len(plan.indices) >= _FEWEST_ROWS and plan.half * len(plan.columns) <= WIDEST:
                yield plan


def _plan_walk(flow: ControlFlow, subscript: Value, loads: list[Access]) -> _Plan | None:
    match subscript:
        case Instruction(Op.ADD, (Parameter() as counter, Constant(bias))) if bias.is_integer():  # As in `table[--i]`.
            subscript, loads = counter, [load.by_subscript(counter, int(bias)) for load in loads]
    loop = next((loop for loop in find_loops(flow) if subscript in loop.header.parameters), None)
    count = loop and find_count(loop)
    if not (loop and count and isinstance(first := count.stepper.in_round(0), Constant)):
        return None
    if count.stepper.parameter is not subscript:  # Guard: the count says nothing of another variable.
        return None
    start, step = int(first.value), count.stepper.step
    users = find_users(flow.function)
    for value in (subscript, count.stepper.next):
        users[value] = [user for user in users[value] if not _only_addresses(user, loads, users)]
    plan = _Plan(flow, subscript, loads, range(start, start + step * count.trips, step), loop.header, None)
    walk = _Walk(loop, count, True)
    if (
        count.other_uses(users) == []  # Guard: something needs its value, its last value or its test.
        and plan._replace(walk=walk).telltale() is not None
    ):
        return plan._replace(walk=walk)
    if math.gcd(step, plan.half) != 1:  # Guard: two rounds of one half would share a register.
        return None
    return plan._replace(walk=walk._replace(replaces_counter=False))


def _only_addresses(value: Instruction, loads: list[Access], users: Users) -> bool:
    """Whether it has no purpose but to say where these loads read."""
    if any(value is load.instruction for load in loads):
        return True
    return value.op.is_pure and all(_only_addresses(user, loads, users) for user in users[value])


def _plan_look_up(flow: ControlFlow, subscript: Value, loads: list[Access], facts: Facts) -> _Plan:
    """The window opens as late as it can, but outside any loop in which the subscript stays the same."""
    indices = [
        index
        for load in loads
        for offset in range(load.base.storage.size)
        for index, rest in [divmod(offset - load.base.offset, load.stride)]
        if rest == 0 and facts.at(subscript, load.block).admits(index)
    ]
    home, depths = loads[0].block, loop_depths(flow)
    depth = depths[flow.home[subscript]]
    while not all(flow.dominates(home, load.block) for load in loads) or depths[home] > depth:
        home = flow.dominator[home]
    return _Plan(flow, subscript, loads, range(min(indices, default=0), max(indices, default=0) + 1), home, None)


def _estimate_gain(plan: _Plan, candidates: set[Storage], program: Program) -> float:
    """Against the better of the stack and a register for each entry. The candidates share the cost of one loop."""
    walk, columns = plan.walk, len(plan.columns)
    cells = {storage: sum(cell is not ZERO for cell in storage.initial) for storage in program.globals}
    own, leaving, total = (sum(cells[table] for table in tables) for tables in (plan.tables, candidates, cells))
    on_stack = (lines_to_store(total) - lines_to_store(total - leaving)) * own / max(leaving, 1)
    on_stack += 0.5 * (len(cells) > len(plan.tables))  # Only one table needs no base address.
    if walk and walk.replaces_counter:  # It would be read with `pop`.
        on_stack += len(plan.loads) - 1
    else:
        on_stack += len(plan.loads) * (1 + (program.host == "device")) + columns - 1
    size = sum(table.size for table in plan.tables)
    in_registers = size + columns - 1 if size <= WIDEST - 3 else math.inf
    needs_test = walk is not None and not walk.replaces_counter and plan.indices[0] != 0
    return min(on_stack, in_registers) - (plan.half * columns + columns + 1 + needs_test)


def _is_hot(plan: _Plan) -> bool:
    """Whether the window would open in each round of an inner loop that never pauses."""
    loops = [loop for loop in find_loops(plan.flow) if plan.home in loop.blocks]
    if plan.walk or len(loops) < 2:
        return False
    return all(each.op.effect is not Effect.PAUSE for block in loops[0].blocks for each in block.instructions)


def _find_readers(load: Access, users: Users) -> list[Instruction]:
    """The instructions before which the entry is picked. `rr` costs no line where it can be an operand."""
    readers = list(dict.fromkeys(users[load.instruction]))
    takes_operands = all(
        each.op not in (Op.CALL, Op.RETURN, Op.ASM, Op.PICK)
        and each.op.effect not in (Effect.LOAD, Effect.STORE, Effect.PROBE)
        and each.uses().count(load.instruction) == each.args[each.op.takes_device :].count(load.instruction)
        for each in readers
    )
    return readers if takes_operands and readers else [load.instruction]


def _find_extent(plan: _Plan) -> list[Instruction]:
    """The instructions during which the window is open."""
    flow, users = plan.flow, find_users(plan.flow.function)
    readers = [reader for load in plan.loads for reader in _find_readers(load, users)]
    whole = dict(plan.walk.loop.blocks) if plan.walk else {}
    pending = [flow.home[reader] for reader in readers]
    while pending:
        if (block := pending.pop()) is not plan.home:
            pending += [each for each in flow.predecessors(block) if each not in whole]
            whole |= dict.fromkeys(flow.predecessors(block))
    extent = {each: None for block in whole for each in block.instructions}
    for reader in readers:  # Guard: the window stays open up to its last reader.
        code = flow.home[reader].instructions
        extent |= dict.fromkeys(code[: code.index(reader) + 1])
    early = [] if plan.walk else plan.home.instructions[: _find_opening(plan)]
    return [each for each in extent if each not in early]


def _find_opening(plan: _Plan) -> int:
    """Where a look-up opens its window in its home."""
    code = plan.home.instructions
    return min((code.index(load.instruction) for load in plan.loads if load.block is plan.home), default=len(code) - 1)


def _apply(plan: _Plan, facts: Facts) -> None:
    function, out = plan.flow.function, Writer(facts, plan.tables[0].span)
    if plan.walk is None:
        is_early = out.emit(Op.SLT, plan.subscript, plan.indices[plan.half])
        window = open_window(out, is_early, *plan.rows()[::-1])
        register: Value = out.emit(Op.MOD, plan.subscript, plan.half)
        position = _find_opening(plan)
    else:
        window, register = _walk_twice(plan, plan.walk, out)
        position = 0
    registers = {
        column: out.emit(Op.ADD, register, number * plan.half) if number else register
        for number, column in enumerate(plan.columns)
    }
    plan.home.instructions[position:position] = out.take()
    homes, users = ControlFlow(function).home, find_users(function)
    for load in plan.loads:
        out.span, fact = load.instruction.span, facts[load.instruction]
        for reader in _find_readers(load, users):
            entry = out.emit(Op.PICK, registers[load.base, load.stride], *window, fact=fact)
            code = homes[reader].instructions
            code.insert(code.index(reader), *out.take())
            if reader is load.instruction:
                function.replace_uses({reader: entry})
            else:
                reader.replace_operands({load.instruction: entry})
        load.block.instructions.remove(load.instruction)
    drop_unused(function)


def _walk_twice(plan: _Plan, walk: _Walk, out: Writer) -> tuple[list[Instruction], Value]:
    """Put a loop that opens the window round the walk. Gives the window, and the register of the round's entry."""
    loop, stepper, half = walk.loop, walk.counted.stepper, plan.half
    (_, way_in), (latch, back), header = loop.entries[0], loop.latches[0], loop.header
    at = header.parameters.index(stepper.parameter)
    outer, last = Block([Parameter() for _ in header.parameters]), Block()
    counter, branch = outer.parameters[at], latch.terminator
    way_in.block = outer

    is_late = counter if walk.replaces_counter or plan.indices[0] == 0 else out.emit(Op.SNE, counter, plan.indices[0])
    window = open_window(out, is_late, *plan.rows())
    out.span = branch.span
    first: Value = counter
    if walk.replaces_counter:  # The first half of an odd table leaves `r0` out.
        first = out.emit(Op.SEQ, counter, 0) if len(plan.indices) % 2 else ZERO
    out.jump(Edge(header, replaced_at(tuple(outer.parameters), at, first)))
    outer.instructions = out.take()

    if walk.replaces_counter:
        way_in.args, telltale = replaced_at(way_in.args, at, ZERO), plan.telltale()
        assert telltale is not None
        header.parameters[at] = register = Parameter()  # The facts of the old counter are false of this one.
        following = out.emit(Op.ADD, register, 1, fact=INTEGER)
        args, leave = replaced_at(back.args, at, following), next(edge for edge in branch.edges if edge is not back)
        out.branch(out.emit(Op.SLT, following, half), Edge(header, args), Edge(last))
        latch.instructions[-1:] = out.take()
        out.branch(out.emit(Op.SEQ, window[telltale], plan.rows()[0][telltale]), Edge(outer, args), leave)
        last.instructions = out.take()
    else:
        out.branch(out.emit(Op.SEQ, stepper.next, plan.indices[half]), Edge(outer, back.args), Edge(last))
        latch.instructions[-1:], last.instructions = out.take(), [branch]
    blocks = plan.flow.function.blocks
    blocks.insert(blocks.index(latch) + 1, last)
    blocks.insert(blocks.index(header), outer)
    return window, header.parameters[at] if walk.replaces_counter else out.emit(Op.MOD, stepper.parameter, half)
