"""Writes once what several arms begin or end with.

    a: s.pin 0, On, 1; jump join          a: jump shared(1)
    b: s.pin 0, On, 0; jump join          b: jump shared(0)
                                          shared(%on): s.pin 0, On, %on; jump join

At the end of the arms, operands that differ become parameters; at the start they are chosen by `select`. Each path
still runs the same instructions on the same values. An instruction passes only what it is free to pass: anything
passes calculations, and a read passes other reads. Arms that this empties are left for `form_selects`.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import ONE, ZERO, Address, Block, Edge, Function, Instruction, Parameter, Value
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks, merge_straight_runs
from ic11.optimize.context import Context
from ic11.optimize.costs import count_moves, is_fused, lines_of
from ic11.optimize.regions.atlas import Atlas
from ic11.optimize.regions.likeness import Column, Likeness, Region, signature

_LOOKAHEAD = 16


def _free_to_move(code: Iterable[Instruction]) -> Iterator[Instruction]:
    """Those that could change places with all before them in this order."""
    used: set[Value] = set()
    only_pure = only_reads = True
    for _, instruction in zip(range(_LOOKAHEAD), code, strict=False):
        op = instruction.op
        keeps_effects_in_order = op.is_pure or only_pure or (op.is_removable and only_reads)
        # Guard: nothing passes an effect that it could see, or a use of its value.
        if keeps_effects_in_order and used.isdisjoint(instruction.results()):
            yield instruction
        used.update(instruction.args)
        only_pure &= op.is_pure
        only_reads &= op.is_removable


class _Tail(NamedTuple):
    """The end of a path: a block's last instructions, with all that only they lead to."""

    region: Region
    block: Block
    rest: list[Instruction]
    """What stays behind in the block."""
    is_used_later: bool
    """It leads into a loop, whose code may use the block's values directly."""

    def candidates(self) -> dict[Hashable, Instruction]:
        """The instructions that could join it, by what a twin must have in common with them."""
        found: dict[Hashable, Instruction] = {}
        for instruction in _free_to_move(reversed(self.rest)):
            if not (self.is_used_later and instruction.results()):  # Guard: the shared code would define another value.
                uses = self.region.uses
                places = [tuple(at for at, use in enumerate(uses) if use is each) for each in instruction.results()]
                found.setdefault((signature(instruction), *places), instruction)
        return found

    def taking(self, instruction: Instruction) -> "_Tail":
        rest = [each for each in self.rest if each is not instruction]
        return self._replace(region=self.region.preceded_by(instruction), rest=rest)


@define_function_pass(Switch.JUMPS)
def sink_common_code(function: Function, context: Context) -> bool:
    """The ends of blocks that jump to one join."""
    flow = (atlas := Atlas(function)).flow
    joins = {join: [each for each in flow.predecessors(join) if each.terminator.op is Op.JUMP] for join in flow.order}
    groups = [
        [
            _Tail(atlas.region(each.terminator), each, each.instructions[:-1], each is flow.dominator[join])
            for each in sources
        ]
        for join, sources in joins.items()
        if len(sources) > 1
    ]
    return _sink_where_it_pays(groups, function, context)


@define_function_pass(Switch.JUMPS)
def merge_alike_arms(function: Function, context: Context) -> bool:
    """Whole sub-graphs, with their loops. This waits for the passes on tables, which need their literal operands."""
    atlas = Atlas(function)
    return _sink_where_it_pays([*_find_alike_graphs(atlas)], function, context) or _hoist_alike(atlas, context)


def _sink_where_it_pays(groups: list[list[_Tail]], function: Function, context: Context) -> bool:
    users = find_users(function) if groups else Users(list)
    touched: set[Block] = set()
    chosen = []
    for tails in groups:
        plans = [_plan(group, users) for group in _promising_groups(tails)]
        for gain, plan in sorted(filter(None, plans), key=lambda plan: -plan[0]):
            blocks = [block for tail in plan for block in (tail.block, *tail.region.blocks)]
            if not touched.isdisjoint(blocks):  # Guard: the other plan changes them.
                continue
            if gain > -3 and context.choices.pays("sink", tuple(tail.region.start.span for tail in plan), gain):
                touched.update(blocks)
                chosen.append(plan)
    for plan in chosen:
        _sink(plan)
    if chosen:
        drop_unreachable_blocks(function)
    return bool(chosen)


def _find_alike_graphs(atlas: Atlas) -> Iterator[list[_Tail]]:
    """Blocks that dominate alike regions, the largest first. None lies inside another, since they are of one size."""
    flow = atlas.flow
    sizes: Counter[Block] = Counter()
    for block in reversed(flow.order[1:]):
        sizes[flow.dominator[block]] += sizes[block] + len(block.instructions)
    alike: dict[Hashable, list[Block]] = defaultdict(list)
    for block, size in sizes.most_common():
        alike[size, block.terminator.op].append(block)
    for blocks in alike.values():
        while len(blocks) > 1:
            first = blocks[0]
            model = atlas.region(first.terminator, [each for each in flow.order if flow.dominates(first, each)][1:])
            twins = {block: twin for block in blocks if (twin := atlas.find_twin(model, block.terminator))}
            if len(twins) > 1:
                yield [_Tail(twin, block, block.instructions[:-1], False) for block, twin in twins.items()]
            blocks = [block for block in blocks[1:] if block not in twins]


def _promising_groups(tails: list[_Tail]) -> list[list[_Tail]]:
    alike: dict[Hashable, list[int]] = defaultdict(list)
    if tails[0].region.blocks:
        alike[None] += range(len(tails))
    for index, tail in enumerate(tails):
        for key, instruction in tail.candidates().items():
            for agreed in (None, (instruction.args[:-1], None), instruction.args):
                alike[key, agreed].append(index)
    return [[tails[index] for index in group] for group in dict.fromkeys(map(tuple, alike.values())) if len(group) > 1]


def _plan(tails: list[_Tail], users: Users) -> tuple[float, list[_Tail]] | None:
    """The tails, grown for the best estimated gain."""
    plans = []
    if tails[0].region.blocks:
        before = sum(lines_of(tail.rest, users) for tail in tails)
        before += Likeness([tail.region for tail in tails]).lines_saved(users)
        plans.append((before - _cost(tails, users) - 0.1, tails))
    else:
        before = _cost(tails, users)
    for _ in range(_LOOKAHEAD):
        candidates = [tail.candidates() for tail in tails]
        key = next((key for key in candidates[0] if all(key in others for others in candidates)), None)
        if key is None:
            break
        row = [each[key] for each in candidates]
        tails = [tail.taking(instruction) for tail, instruction in zip(tails, row, strict=True)]
        before -= _lines_once_shared(row, users)
        plans.append((before - _cost(tails, users) - 0.1, tails))
    return max(plans, key=lambda plan: plan[0], default=None)


def _lines_once_shared(row: list[Instruction], users: Users) -> float:
    """A call's literal arguments take a `move` each. Those that differ are counted with their paths."""
    if row[0].op is not Op.CALL:
        return lines_of(row[:1], users)
    columns = zip(*(each.args[1:] for each in row), strict=True)
    return 1 + count_moves(column[0] for column in columns if len(set(column)) == 1)


def _cost(tails: list[_Tail], users: Users) -> float:
    """The lines that the paths take up to the shared code: their own, their moves and their jumps."""
    columns = Likeness([tail.region for tail in tails]).differences
    code = sum(lines_of(tail.rest, users) for tail in tails)
    code += sum(is_fused(value, users) for column in columns for value in column)
    code += sum(isinstance(column[0], Address) for column in columns)  # Its array no longer starts at 0.
    own = {result for tail in tails for instruction in tail.rest for result in instruction.results()}
    moves = sum(
        count_moves(column) + max(len(set(column) - own) - count_moves(set(column)) - 1, 0) for column in columns
    )
    branching = code + moves + max(sum(bool(tail.rest) or len(columns) > 1 for tail in tails) - 1, 0)
    if not all(instruction.op.is_pure for tail in tails for instruction in tail.rest):
        return branching
    return min(branching, code + _lines_to_select(columns) * (len(tails) - 1) - (not columns))


def _lines_to_select(columns: list[Column]) -> float:
    return sum(0.4 if set(column) == {ZERO, ONE} else 1 for column in columns)


def _sink(tails: list[_Tail]) -> None:
    likeness = Likeness([tail.region for tail in tails], tails[-1].region)
    for tail in tails:
        moved = [each for each in tail.region.code if each in tail.block.instructions]
        tail.block.instructions = tail.rest + moved
    ways_in = [tail.region.cut_in() for tail in tails]
    shared = ways_in[-1].edges[0].block
    shared.parameters = [Parameter() for _ in likeness.differences]
    for index, way_in in enumerate(ways_in):
        way_in.edges = (Edge(shared, tuple(column[index] for column in likeness.differences)),)
    likeness.generalize(dict(zip(likeness.differences, shared.parameters, strict=True)))


@define_function_pass(Switch.JUMPS)
def hoist_common_code(function: Function, context: Context) -> bool:
    """What both arms of a branch can begin with, operands and all."""
    changed = False
    while fork := next((fork for fork in _find_forks(Atlas(function)) if _lead_with_equals(fork[1])), None):
        atlas, (head, arms) = Atlas(function), fork
        _hoist(head, Likeness([atlas.region(arm.instructions[0], (), arm.instructions[1]) for arm in arms]))
        changed = True
    return changed


def _hoist_alike(atlas: Atlas, context: Context) -> bool:
    for head, arms in _find_forks(atlas):
        if starts := [*atlas.grow(arms[0].instructions[0], arms[1].instructions[0])]:
            users = find_users(atlas.function)
            gains = {each: _gain_of_hoisting(each, head.terminator, users) for each in starts}
            best = max(gains, key=gains.__getitem__)
            if gains[best] > -1 and context.choices.pays("hoist", head.terminator.span, gains[best]):
                _hoist(head, best)
                return True
    return False


def _find_forks(atlas: Atlas) -> Iterator[tuple[Block, list[Block]]]:
    for head in reversed(atlas.flow.order):
        arms = [edge.block for edge in head.edges]
        if any(len(atlas.flow.incoming[arm]) != 1 or arm.parameters for arm in arms):  # Guard: others need the code.
            continue
        if len(arms) == 2:
            yield head, arms


def _lead_with_equals(arms: list[Block]) -> bool:
    """Bring to the front of each arm an instruction that both could begin with, operands and all."""
    first, second = (
        {(signature(each), each.args): each for each in reversed([*_free_to_move(_until_an_effect(arm))])}
        for arm in arms
    )
    key = next((key for key in reversed(first) if key in second), None)
    if key is None:
        return False
    for arm, found in zip(arms, (first, second), strict=True):
        arm.instructions.remove(found[key])
        arm.instructions.insert(0, found[key])
    return True


def _until_an_effect(arm: Block) -> Iterator[Instruction]:
    for instruction in arm.instructions[:-1]:
        yield instruction
        if not instruction.op.is_removable:
            return


def _gain_of_hoisting(likeness: Likeness, branch: Instruction, users: Users) -> float:
    """A test that `select` needs, or that is parted from its branch, takes a line."""
    tests = [branch.args[0]] * bool(likeness.differences) + [each.code[-1] for each in likeness.regions]
    lost = len(likeness.differences) + sum(is_fused(test, users) for test in tests)
    return likeness.lines_saved(users) - lost - 0.6


def _hoist(head: Block, likeness: Likeness) -> None:
    branch, (model, other) = head.terminator, likeness.regions
    way_in, way_on, other_way_on = model.cut_in(), model.cut_out(), other.cut_out()
    selects = {
        column: Instruction(Op.SELECT, (branch.args[0], *column), branch.span) for column in likeness.differences
    }
    likeness.generalize(selects)
    way_on.op, way_on.args, way_on.span = Op.BRANCH, branch.args, branch.span
    way_on.edges += other_way_on.edges
    head.instructions[-1:] = [
        *selects.values(),
        Instruction(Op.JUMP, span=branch.span, edges=(Edge(way_in.edges[0].block),)),
    ]
    drop_unreachable_blocks(model.function)
    model.function.replace_uses(dict(zip(other.values, model.values, strict=True)))
    merge_straight_runs(model.function)
