"""Replaces a decision with the cheapest code that `forms.py` finds for its table.

A decision is a value that is made of comparisons, selects and flags, or a region of branches with at most two ways on.

    if (on) { if (t > 296) on = 0; } else if (t < 290) on = 1;    select r on 296.00000000000006 290; slt on t r
    if (t < 290) d.On = 1; else if (t > 296) d.On = 0;            slt r t 290; bap t 292.98... 0.0101... E; s d On r; E:

The new code agrees with the old in every case of the table. It uses only values that the old code had, and cannot
fault. What a region calculates besides then runs always, so that must not fault either.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.lattice import FLAG, Fact
from ic11.analysis.solver import Place
from ic11.analysis.transfer import result_of
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import Block, Constant, Edge, Function, Instruction, Literal, Value
from ic11.ir.operations import TESTS, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks
from ic11.optimize.context import Context
from ic11.optimize.costs import count_moves, is_fused
from ic11.optimize.decisions.forms import Drawer, Form, Part, Prices, build
from ic11.optimize.decisions.regions import Region, decisions_among, facts_at, followers, is_reversible
from ic11.optimize.decisions.table import DECISIONS, Cases, FactOf, Table, combine, is_decision

_MOST_DECISIONS = 10
_SHARE = 0.1
"""The price of a decision that others need too. They may all come to do without it."""
_LEAST_GAIN = 0.05
_LEAST_GAIN_OF_A_REGION = 0.4
_MOST_MERGED_BRANCHES = 3
_COST_OF_A_STEP = 0.06


@define_function_pass(Switch.EXPRESSIONS)
def redraw_values(function: Function, context: Context) -> bool:
    replacements: dict[Value, Value] = {}
    spent: set[Value] = set()
    for block, root, prices, fact_of in find_decisions(function, context):
        if spent.isdisjoint(prices) and (table := Table(prices, prices, (), fact_of)).all:
            drawer = Drawer(table, prices, ())
            if part := drawer.draw(table.outcomes(root), drawer.price(root) - _LEAST_GAIN):
                made: dict[Form, Instruction] = {}
                replacements[root] = build(part, made, root.span)
                position = block.instructions.index(root)
                block.instructions[position:position] = made.values()
                spent.update(node for node, price in prices.items() if price == 1)
    function.replace_instructions(replacements)
    return bool(replacements)


def find_decisions(function: Function, context: Context) -> Iterator[tuple[Block, Instruction, Prices, FactOf]]:
    """The values that are worth a table, the outermost first."""
    roots = [(block, each) for block in function.blocks for each in block.instructions if _is_compound(each)]
    if not roots:
        return
    users = find_users(function)
    for block, root in reversed(roots):
        later = block.instructions[block.instructions.index(root) :]
        place: Place = block
        place = next((each for each in later if each.op is Op.ASSUME), place)  # Guard: it may rest on the root.
        fact_of = facts_at(context, place, root)
        if users[root] and is_decision(root, fact_of):
            prices = {root: 1.0} | _prices(root.args, [root], users, fact_of)
            if _may_shorten(prices, (), fact_of):
                yield block, root, prices, fact_of


def _is_compound(instruction: Instruction) -> bool:
    return instruction.op in DECISIONS and (
        any(isinstance(arg, Instruction) and arg.op in DECISIONS for arg in instruction.args)
        or (instruction.op is Op.SELECT and instruction.args[0] in instruction.args[1:])
    )


def _may_shorten(decisions: Prices, conditions: Collection[Value], fact_of: FactOf) -> bool:
    """Whether a table is worth making. Tests that have nothing to do with each other take a line each in any form."""
    selects = [each for each, price in decisions.items() if each.op is Op.SELECT and price == 1]
    tested = [*conditions, *(each.args[0] for each in selects)]
    plain = [value for value in tested if value not in decisions]
    arms = [arm for each in selects for arm in each.args[1:]]
    plain += [arm for arm in arms if arm not in decisions and not isinstance(arm, Literal) and fact_of(arm).is_flag]
    if sum(fact_of(value).is_flag for value in plain) > 1 or len({*tested}) < len(tested) or {*tested} & {*arms}:
        return True
    ordered, keys = Counter[Value](plain), defaultdict[Value, list[float]](list)
    for each in decisions:
        match each.op, each.args:
            case Op.SEQ, (_, Constant(0)):
                return True  # A negation can often go.
            case Op.SEQ | Op.SNE, (x, Constant(key)):
                keys[x].append(key)
            case Op.SEQ | Op.SNE, pair if any({*pair} == {*other.args[1:]} for other in decisions):
                return True
            case op, operands if op is not Op.SELECT:
                ordered.update(operands)
    ordered.update(keys.keys())
    return max(ordered.values(), default=0) > 1 or any(key + 1 in each for each in keys.values() for key in each)


def _prices(values: Collection[Value], owners: list[Instruction], users: Users, fact_of: FactOf) -> Prices:
    """The decisions behind some values, as far as those that are needed by more than the `owners`."""
    prices: Prices = {}
    owned, pending = set(owners), list(decisions_among(values, fact_of))
    for node in pending:
        others = [user for user in users[node] if user not in owned]
        if node in owned or (node not in prices and len(prices) == _MOST_DECISIONS):
            continue
        is_only_tested = node.op in TESTS and all(user.op is Op.BRANCH for user in others)
        prices[node] = 1 if is_only_tested or not others else _SHARE
        if not others:
            owned.add(node)
            pending += decisions_among(node.args, fact_of)
    return prices


@define_function_pass(Switch.JUMPS)
def redraw_branches(function: Function, context: Context) -> bool:
    flow, users = ControlFlow(function), None
    spent: set[Block] = set()
    for head in flow.order:
        if head.terminator.op is not Op.BRANCH or head in spent:
            continue
        for inner in _with_two_ways_on(head, followers(head, flow)):
            users = users or find_users(function)
            region = Region(head, inner, facts_at(context, head, head.terminator))
            if region.may_fault:  # Guard: its code would run always.
                continue
            if _Redrawing(region, flow, users).run(context):
                spent.update(inner)
                break
    return bool(spent) and drop_unreachable_blocks(function)


def _with_two_ways_on(head: Block, inner: list[Block]) -> Iterator[list[Block]]:
    """The longest first. One branch between two places is as short as it can be."""
    for count in range(len(inner), 0, -1):
        blocks = [head, *inner[:count]]
        targets = {edge.block for block in blocks for edge in block.edges}.difference(inner[:count])
        branches = sum(block.terminator.op is Op.BRANCH for block in blocks)
        if len(targets) == 1 or (len(targets) == 2 and 2 <= branches <= _MOST_MERGED_BRANCHES):
            yield inner[:count]


class _Redrawing:
    def __init__(self, region: Region, flow: ControlFlow, users: Users) -> None:
        self.region, self.flow, self.users = region, flow, users
        self.ways: dict[Block, list[Edge]] = {}
        for edge in region.exits:
            self.ways.setdefault(edge.block, []).append(edge)
        columns = [column for edges in self.ways.values() for column in _columns(edges) if len(set(column)) > 1]
        self.passed = [value for column in columns for value in column]
        self.moves = sum(map(self._moves, columns))
        owners = [block.terminator for block in region.blocks]
        self.prices = _prices([*region.conditions, *self.passed], owners, users, region.fact_of)

    def run(self, context: Context) -> bool:
        region = self.region
        if not _may_shorten(self.prices, region.conditions, region.fact_of):
            return False
        table = Table(self.prices, [*self.prices, *self.passed], region.conditions, region.fact_of)
        if not table.all:
            return False
        drawer = Drawer(table, self.prices, [*region.conditions, *self.passed])
        before = self._lines_as_it_is(drawer)
        taking = region.route(table, table.all)
        args: dict[Block, list[Part]] = {target: [] for target in self.ways}
        parts: list[Part] = []
        for target, edges in self.ways.items():
            for column in _columns(edges):
                part: Part | None = column[0]
                if len(set(column)) > 1:
                    shares = [(table.outcomes(value), taking[edge]) for value, edge in zip(column, edges, strict=True)]
                    if (part := drawer.draw(combine(shares), before)) is None:
                        return False
                    parts.append(part)
                assert part
                args[target].append(part)
        after, condition, targets = drawer.price(*parts), None, [*self.ways]
        if len(targets) == 2:
            if not (branches := [*self._branches(drawer, taking, parts, before - after)]):
                return False
            after, condition, targets = min(branches, key=lambda branch: branch[0])
        after += count_moves(part for part in parts if isinstance(part, Value))
        gain = before - after - _COST_OF_A_STEP * sum(each not in self.prices for each in region.code)
        if gain < _LEAST_GAIN_OF_A_REGION or not context.choices.pays(
            "redraw", (region.head.terminator.span, len(region.inner)), gain
        ):
            return False
        self._replace(condition, [(target, args[target]) for target in targets])
        return True

    def _branches(
        self, drawer: Drawer, taking: dict[Edge, Cases], parts: list[Part], budget: float
    ) -> Iterator[tuple[float, Part | None, list[Block]]]:
        """Each condition that tells the ways apart, with the lines of all the new code and the order of the ways."""
        for targets in ([*self.ways], [*self.ways][::-1]):
            cases = sum(taking[edge] for edge in self.ways[targets[0]])
            options = [piece.part for piece in (*drawer.conditions, *drawer.tests) if piece.cases == cases]
            for part in options or filter(None, [drawer.draw(drawer.table.as_flag(cases), budget - 1)]):
                lines = drawer.price(part, *parts) + 1
                if isinstance(part, Form | Instruction) and part.op in TESTS:
                    fused = drawer.price(*part.args, *parts) + 1
                    lines = min(lines, fused + (not (self._is_reversible(part) or self._is_ours(targets[1]))))
                yield lines, part, targets

    def _lines_as_it_is(self, drawer: Drawer) -> float:
        region = self.region
        tests = [each for each in region.conditions if isinstance(each, Instruction) and is_fused(each, self.users)]
        needed = [*(each for each in region.conditions if each not in tests), *(x for test in tests for x in test.args)]
        return len(region.conditions) + drawer.price(*needed, *self.passed) + self.moves + self._jumps()

    def _moves(self, column: tuple[Value, ...]) -> int:
        """One value that exists already can share the parameter's register."""
        older = {value for value in column if not isinstance(value, Literal) and value not in self.region.code}
        return count_moves(set(column)) + max(len(older) - 1, 0)

    def _jumps(self) -> int:
        """Each block can fall into one other, and be fallen into by one."""
        region, claimed, jumps = self.region, set(), 0
        for block in region.blocks:
            edges = block.edges if self._is_reversible(*block.terminator.args[:1]) else block.edges[1:]
            options = [edge.block for edge in edges if edge.block not in claimed and self._is_ours(edge.block)]
            if options:
                claimed.add(min(options, key=lambda option: option not in region.inner))
            else:
                jumps += 1
        return jumps

    def _is_ours(self, block: Block) -> bool:
        """Whether nothing but the region wants to fall into a block."""
        return len(self.ways) == 1 or all(source in self.region.blocks for source in self.flow.predecessors(block))

    def _is_reversible(self, condition: Part | None = None) -> bool:
        if not isinstance(condition, Form | Instruction):
            return True
        return is_reversible(condition.op, map(self._fact_of, condition.args))

    def _fact_of(self, part: Part) -> Fact:
        if isinstance(part, Form):
            return FLAG if part.op in TESTS else result_of(part.op, tuple(map(self._fact_of, part.args)))
        return self.region.fact_of(part)

    def _replace(self, condition: Part | None, ways: list[tuple[Block, list[Part]]]) -> None:
        region, made = self.region, dict[Form, Instruction]()
        exit_ = region.head.terminator
        exit_.edges = tuple(Edge(target, tuple(build(arg, made, exit_.span) for arg in args)) for target, args in ways)
        exit_.op, exit_.args = (Op.BRANCH, (build(condition, made, exit_.span),)) if condition else (Op.JUMP, ())
        region.drop_promises()
        region.head.instructions[-1:-1] = [*region.code, *made.values()]


def _columns(edges: list[Edge]) -> list[tuple[Value, ...]]:
    """For each parameter of their target, the values that the edges bring."""
    return list(zip(*(edge.args for edge in edges), strict=True))
