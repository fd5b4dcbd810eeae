"""Turns branches that all test one integer, as a `switch` makes, into a look-up.

The branches are a table from the integer to a way out and the values that are passed along it. Where they lead to one
block, a term or a table in memory gives each value. Where they lead to two, one branch on a term chooses first.
The blocks that go hold nothing but arithmetic that no other code uses.
"""

from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import Address, Block, Constant, Edge, Function, Instruction, Literal, Program, Storage, Value
from ic11.ir.operations import MIRRORED, TESTS, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks, make_jump
from ic11.optimize.context import Context
from ic11.optimize.costs import is_fused
from ic11.optimize.fitting.formulas import fit, points_of, windows_on
from ic11.optimize.fitting.pieces import MOST_POINTS, Piece, Stretch, joined, stretch_of, tabulate
from ic11.optimize.fitting.terms import Call, Term, X, call, calls_in, count_calls, insert, substitute, views_of

_FEWEST_TESTS = 3
_DEPTH = 4

_Ways = dict[Edge, list[Stretch]]
"""The values of the subject that take each edge."""


class _Region(NamedTuple):
    subject: Value
    blocks: list[Block]
    """The head, and those that go."""

    def term(self, value: Value) -> Term:
        """What does not follow from the subject is passed on as it is."""
        return views_of(value, _DEPTH).get(self.subject, value)


class _Column(NamedTuple):
    """How one value is found: `term` is the value, or its position in `cells`."""

    term: Term
    cells: dict[int, Literal] | None = None

    @property
    def memory(self) -> float:
        """The lines that fill the cells and read one."""
        return len(self.cells) + 1.5 if self.cells else 0


@define_function_pass(Switch.LEVEL)
def tabulate_switches(function: Function, context: Context) -> bool:
    if sum(block.terminator.op is Op.BRANCH for block in function.blocks) < _FEWEST_TESTS:
        return False
    flow, users = ControlFlow(function), find_users(function)
    seen: set[Block] = set()
    for head in flow.order:
        if head not in seen and head.terminator.op is Op.BRANCH and (region := _find_region(head, flow, users)):
            seen.update(region.blocks)
            if _is_dense(region) and _replace(function, region, users, context):
                return True
    return False


def _find_region(head: Block, flow: ControlFlow, users: Users) -> _Region | None:
    """The most blocks that only test the head's subject, and lead to no more than two others."""
    test = head.terminator.args[0]
    region = _Region(test.args[0] if isinstance(test, Instruction) and test.op in MIRRORED else test, [head])
    exits, lengths = {edge.block for edge in head.edges}, []
    for block in flow.order[flow.position[head] + 1 :] if region.term(test) is not test else ():
        if block in exits and _only_tests(block, region, flow):
            region.blocks.append(block)
            exits = exits - {block} | {edge.block for edge in block.edges}
            if len(region.blocks) >= _FEWEST_TESTS and len(exits) <= 2:
                lengths.append(len(region.blocks))
    longest_first = (region._replace(blocks=region.blocks[:length]) for length in reversed(lengths))
    return next((each for each in longest_first if not _is_needed_outside(each, users)), None)


def _only_tests(block: Block, region: _Region, flow: ControlFlow) -> bool:
    return (
        block.terminator.op is not Op.RETURN
        and not block.parameters
        and all(source in region.blocks for source in flow.predecessors(block))
        and all(region.term(each) is not each for each in block.instructions[:-1])  # Guard: no effect may be lost.
        and all(region.term(test) is not test for test in block.terminator.args)
    )


def _is_needed_outside(region: _Region, users: Users) -> bool:
    inside = {each for block in region.blocks[1:] for each in block.instructions}
    return any(user not in inside for each in inside for user in users[each])  # Guard: its values go with it.


def _is_dense(region: _Region) -> bool:
    """No term for numbers that lie far apart is shorter than their tests."""
    tests = [test for block in region.blocks for test in block.terminator.args if isinstance(test, Instruction)]
    bounds = [test.args[1].value for test in tests if test.op in MIRRORED and isinstance(test.args[1], Constant)]
    return not bounds or max(bounds) - min(bounds) < MOST_POINTS


def _follow(region: _Region, stretch: Stretch) -> _Ways | None:
    ways: _Ways = {}
    for block in region.blocks:
        entering = [ways.pop(edge) for edge in [*ways] if edge.block is block and block is not region.blocks[0]]
        stretches = [each for way in entering for each in way] if block is not region.blocks[0] else [stretch]
        test = block.terminator.args
        table = tabulate(call(Op.SNE, region.term(test[0]) if test else 1, 0), stretches)
        if table is None:
            return None
        for piece in table:
            ways.setdefault(block.edges[not piece.first], []).append((piece.low, piece.high))
    return ways


def _replace(function: Function, region: _Region, users: Users, context: Context) -> bool:
    head = region.blocks[0]
    if not (stretch := stretch_of(context.facts.at(region.subject, head))) or not (ways := _follow(region, stretch)):
        return False
    targets = list(dict.fromkeys(edge.block for edge in ways))
    columns: dict[Block, list[_Column]] = {target: [] for target in targets}
    for target in targets:
        for index in range(len(target.parameters)):
            if not (column := _find_column(region, {e: each for e, each in ways.items() if e.block is target}, index)):
                return False
            columns[target].append(column)
    if not (choice := _find_choice(ways, targets[0]) if len(targets) == 2 else X):
        return False
    gain = _lines_now(region, ways, users) - _lines_then(choice, columns)
    has_cells = any(column.cells for each in columns.values() for column in each)
    if gain < -2 or not context.choices.pays("switch table", head.terminator.span, gain, takes_stack=has_cells):
        return False

    lookups = [_build_lookup(region, target, columns[target], context.program) for target in targets]
    branch = head.terminator
    if len(lookups) == 1:
        make_jump(branch, Edge(lookups[0]))
    else:
        branch.args, branch.edges = (insert(choice, region.subject, head, branch),), tuple(map(Edge, lookups))
    position = function.blocks.index(head) + 1
    function.blocks[position:position] = lookups
    drop_unreachable_blocks(function)
    return True


def _find_choice(ways: _Ways, first: Block) -> Term | None:
    """A term that is true on the way to `first`."""
    flags = {stretch: int(edge.block is first) for edge, stretches in ways.items() for stretch in stretches}
    return fit(joined(Piece(*stretch, flag, flag) for stretch, flag in flags.items()))


def _find_column(region: _Region, ways: _Ways, index: int) -> _Column | None:
    passed, *others = dict.fromkeys(edge.args[index] for edge in ways)
    if not others and not any(passed in block.instructions for block in region.blocks[1:]):
        return _Column(passed)
    parts = [tabulate(region.term(edge.args[index]), stretches) for edge, stretches in ways.items()]
    if None in parts:
        return None
    table = joined(piece for part in parts if part for piece in part)
    columns = [_Column(formula)] if (formula := fit(table)) else []
    for position, core in windows_on(table):
        points = points_of(core)
        cells = {at: cell for at, cell in points.items() if isinstance(cell, Literal) and _can_start_a_global(cell)}
        if cells and len(cells) == len(points):
            columns.append(_Column(position, cells))
    return min(columns, key=lambda column: count_calls(column.term) + column.memory, default=None)


def _can_start_a_global(cell: Value) -> bool:
    is_local = isinstance(cell, Address) and not cell.storage.initial
    return not is_local  # Guard: it has no fixed address.


def _lines_now(region: _Region, ways: _Ways, users: Users) -> float:
    """A line for each test and each calculation, and a `move` for each different literal that is passed."""
    code = [each for block in region.blocks[1:] for each in block.instructions if each.op is not Op.JUMP]
    passed = [
        {edge.args[index] for edge in ways if edge.block is target}
        for target in {edge.block for edge in ways}
        for index in range(len(target.parameters))
    ]
    moves = sum(isinstance(value, Literal) for values in passed if len(values) > 1 for value in values)
    return 1 + sum(not is_fused(each, users) for each in code) + moves


def _lines_then(choice: Term, columns: dict[Block, list[_Column]]) -> float:
    lines: float = len(columns) - 1 - (isinstance(choice, Call) and choice.op in TESTS)
    every = [column for each in columns.values() for column in each]
    lines += len({each for term in (choice, *(column.term for column in every)) for each in calls_in(term)})
    return lines + sum(column.memory for column in every)


def _build_lookup(region: _Region, target: Block, columns: list[_Column], program: Program) -> Block:
    jump = Instruction(Op.JUMP, span=region.blocks[0].terminator.span)
    lookup, results = Block([], [jump]), []
    for number, (term, cells) in enumerate(columns):
        if cells:
            first = min(cells)
            initial = [cells.get(at, cells[first]) for at in range(first, max(cells) + 1)]
            program.globals.append(table := Storage(f"switch.{number}", len(initial), initial, jump.span))
            term = substitute(call(Op.LOAD, call(Op.ADD, X, table.at(-first))), term)
        results.append(insert(term, region.subject, lookup, jump))
    jump.edges = (Edge(target, tuple(results)),)
    return lookup
