"""Turns a `switch` that only chooses literals into a table for each of them, which `shrink_tables` may shrink.

A value beyond the cases is clamped to an entry that holds the default. If the default does something else, tests
of the range lead to it instead.
"""

from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.uses import find_users
from ic11.ir.nodes import (
    Address,
    Block,
    Constant,
    Edge,
    Function,
    Instruction,
    Literal,
    Program,
    Storage,
    Value,
    as_values,
    constant,
)
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks, make_jump
from ic11.optimize.context import Context
from ic11.optimize.memory.constant_tables import lines_to_calculate
from ic11_emulator.game.limits import WORD_BITS

_FEWEST_CASES = 3
_MOST_ENTRIES = 64


class _Switch(NamedTuple):
    subject: Value
    cases: dict[int, Edge]
    default: Edge
    tests: list[Block]


@define_function_pass(Switch.LEVEL)
def tabulate_switches(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    seen: set[Block] = set()
    for head in flow.order:
        if head not in seen and (switch := _find_switch(head, flow)):
            seen.update(switch.tests)
            if _tabulate(function, switch, context) or _test_membership(function, switch, context):
                return True
    return False


def _as_case(block: Block) -> tuple[Value, int, Edge, Edge] | None:
    """The value tested, the number that it may equal, and the edges for yes and for no."""
    if block.terminator.op is not Op.BRANCH:
        return None
    match block.terminator.args[0]:
        case Instruction(Op.SEQ | Op.SNE as op, (subject, Constant(number))) if number % 1 == 0 and abs(number) < 2**31:
            yes, no = block.edges if op is Op.SEQ else block.edges[::-1]
            return subject, int(number), yes, no
        case subject:
            return subject, 0, block.edges[1], block.edges[0]


def _find_switch(head: Block, flow: ControlFlow) -> _Switch | None:
    switch: _Switch | None = None
    block = head
    while case := _as_case(block):
        subject, number, yes, no = case
        if switch and (subject is not switch.subject or yes.block is not next(iter(switch.cases.values())).block):
            break
        cases, tests = (switch.cases, switch.tests) if switch else ({}, [])
        switch = _Switch(subject, {number: yes} | cases, no, [*tests, block])
        block = no.block
        only_tests = all(
            each in block.terminator.args and each.op in (Op.SEQ, Op.SNE) for each in block.instructions[:-1]
        )
        if len(flow.incoming[block]) != 1 or block.parameters or not only_tests:
            break
    return switch if switch and len(switch.cases) >= _FEWEST_CASES else None


def _tabulate(function: Function, switch: _Switch, context: Context) -> bool:
    head, cases, default = switch.tests[0], switch.cases, switch.default
    fact, model = context.facts.at(switch.subject, head), cases[min(cases)]
    has_default_entry = default.block is model.block and _can_share_table([model, default])
    low, high = max(fact.low, min(cases) - has_default_entry), min(fact.high, max(cases) + has_default_entry)
    if not fact.whole or fact.nan or not 0 < high - low < _MOST_ENTRIES or _tests_have_other_uses(function, switch):
        return False
    rows = {value: cases.get(value, default) for value in range(int(low), int(high) + 1)}
    if not _can_share_table(list(rows.values())) or (default in rows.values() and not has_default_entry):
        return False

    bounds = {op: bound for op, bound, known in ((Op.SLT, low, fact.low), (Op.SGT, high, fact.high)) if bound != known}
    gain: float = len(cases) - (bool(bounds) if has_default_entry else len(bounds))
    for column in _columns(list(rows.values())):
        if len(set(column)) > 1:
            entries = dict(zip(rows, _literals(column), strict=True))
            gain += len(set(column)) - min(len(column) + 1.5, lines_to_calculate(entries))
    if not context.choices.pays("switch table", head.terminator.span, gain):
        return False

    lookup = _build_lookup(switch, rows, bool(bounds) and has_default_entry, context.program)
    added = [lookup]
    for op, bound in () if has_default_entry else bounds.items():
        test = Instruction(op, (switch.subject, constant(bound)), head.terminator.span)
        edges = (Edge(default.block, default.args), Edge(added[0]))
        added.insert(0, Block([], [test, Instruction(Op.BRANCH, (test,), test.span, edges=edges)]))
    make_jump(head.terminator, Edge(added[0]))
    position = function.blocks.index(head) + 1
    function.blocks[position:position] = added
    drop_unreachable_blocks(function)
    return True


def _test_membership(function: Function, switch: _Switch, context: Context) -> bool:
    """`x == 1 || x == 4 || x == 6` asks for one bit of a mask. Values beyond them are clamped to a clear bit."""
    head, member = switch.tests[0], switch.cases[min(switch.cases)]
    fact = context.facts.at(switch.subject, head)
    low, high = max(fact.low, min(switch.cases) - 1), min(fact.high, max(switch.cases) + 1)
    if not fact.whole or fact.nan or not 0 < high - low < WORD_BITS or _tests_have_other_uses(function, switch):
        return False
    if any(edge.args != member.args for edge in switch.cases.values()):
        return False
    origin = 0 if low >= 0 and high < WORD_BITS else int(low)
    steps: list[tuple[Op, tuple[float, ...]]] = [(Op.CLAMP, (low, high))] * ((low, high) != fact[:2])
    steps += [(Op.SUB, (origin,))] * (origin != 0)
    if not context.choices.pays("mask", head.terminator.span, len(switch.cases) - len(steps) - 2):
        return False
    branch, position = head.terminator, switch.subject
    for op, numbers in steps:
        position = Instruction(op, as_values([position, *numbers]), branch.span)
        head.instructions.insert(-1, position)
    mask = sum(1 << value - origin for value in switch.cases if low <= value <= high)
    head.instructions.insert(-1, bit := Instruction(Op.EXT, as_values([mask, position, 1]), branch.span))
    branch.args, branch.edges = (bit,), tuple(Edge(edge.block, edge.args) for edge in (member, switch.default))
    drop_unreachable_blocks(function)
    return True


def _columns(edges: list[Edge]) -> list[tuple[Value, ...]]:
    return list(zip(*(edge.args for edge in edges), strict=True))


def _literals(column: tuple[Value, ...]) -> list[Literal]:
    """Those that a global may start with: a local's address is not among them."""
    return [
        cell for cell in column if isinstance(cell, Literal) and (not isinstance(cell, Address) or cell.storage.initial)
    ]


def _can_share_table(edges: list[Edge]) -> bool:
    if any(edge.block is not edges[0].block for edge in edges):
        return False
    return all(len(set(column)) == 1 or len(_literals(column)) == len(column) for column in _columns(edges))


def _tests_have_other_uses(function: Function, switch: _Switch) -> bool:
    """The blocks after the first are about to go, and their comparisons with them."""
    users = find_users(function)
    return any(users[test] != [block.terminator] for block in switch.tests[1:] for test in block.instructions[:-1])


def _build_lookup(switch: _Switch, rows: dict[int, Edge], clamps: bool, program: Program) -> Block:
    lookup, span = Block(), switch.tests[0].terminator.span

    def emit(op: Op, *args: Value) -> Instruction:
        lookup.instructions.append(Instruction(op, args, span))
        return lookup.instructions[-1]

    index = emit(Op.CLAMP, switch.subject, constant(min(rows)), constant(max(rows))) if clamps else switch.subject
    results = []
    for position, column in enumerate(_columns(list(rows.values()))):
        if len(set(column)) == 1:
            results.append(column[0])
        else:
            program.globals.append(table := Storage(f"switch.{position}", len(column), _literals(column), span))
            results.append(emit(Op.LOAD, emit(Op.ADD, index, table.at(-min(rows)))))
    emit(Op.JUMP).edges = (Edge(rows[min(rows)].block, tuple(results)),)
    return lookup
