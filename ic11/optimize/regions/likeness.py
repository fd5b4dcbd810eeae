"""Regions of code that are alike but for some operands.

A region has one way in, and may hold branches and loops. It may go on to its end, and it may leave for other blocks.
Two are alike if they have the same instructions and edges, use their own values in the same places, and leave for the
same blocks. Given the other's operands, either one then does exactly what the other does.

    %t = l.pin 0, Temperature       %u = l.pin 2, Temperature       differences: (0, 2), (300, %limit), (1, 3)
    %a = sgt %t, 300                %b = sgt %u, %limit
    s.pin 1, On, %a                 s.pin 3, On, %b
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import attrs

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.uses import Users
from ic11.ir.nodes import Block, Edge, Function, Instruction, Parameter, Value
from ic11.ir.operations import Effect, Op
from ic11.optimize.costs import count_moves, lines_of

Column = tuple[Value, ...]
"""What stands in one place of each region."""

_Plan = TypeVar("_Plan")

_FURTHEST_JOIN = 24
_MOST_PIECES = 48
_SPECIAL = frozenset({Op.ZERO, Op.ASSERT})


def signature(instruction: Instruction) -> Hashable:
    """What twins have in common."""
    op = instruction.op
    if not (op.is_variadic or op in _SPECIAL):
        return op, instruction.detail
    if op.effect in (Effect.OPAQUE, Effect.PROBE):  # Guard: an `asm` may need literals, and a probe names its line.
        return instruction
    fixed = instruction.cell_count if op is Op.ZERO else instruction.callee
    return op, fixed, len(instruction.args), len(instruction.outputs)


class OpenEnd(NamedTuple):
    """The edges by which a region goes on to a block that other code enters too."""

    edges: list[Edge]
    joined: dict[int, Parameter]
    """The places in which those edges pass different values, and the values that the region thus makes."""


@attrs.frozen(eq=False)
class Region:
    """The lists of alike regions correspond item by item."""

    function: Function
    start: Instruction
    end: Instruction | None
    """The first instruction after it, if it goes on."""
    blocks: list[Block]
    """Those that it enters, each after its dominator. Only the last can reach beyond the end."""
    code: list[Instruction]
    values: list[Value]
    """All that it defines."""
    uses: list[Value]
    open_end: OpenEnd | None = None
    stand_ins: Collection[Instruction] = ()
    """The part of its code that is not in the function."""

    def preceded_by(self, instruction: Instruction) -> "Region":
        code, values = [instruction, *self.code], [*instruction.results(), *self.values]
        return attrs.evolve(self, start=instruction, code=code, values=values, uses=[*instruction.args, *self.uses])

    def real_code(self) -> list[Instruction]:
        return [each for each in self.code if each not in self.stand_ins]

    def used_later(self, users: Users, beside: Collection[Instruction] = ()) -> list[Value]:
        """Its values that are used outside of it, not counting some other code."""
        inside = {*self.code, *beside}
        passed = {*self.open_end.edges[0].args, *self.open_end.joined.values()} if self.open_end else ()
        return [value for value in self.values if value in passed or not inside.issuperset(users[value])]

    def exits(self) -> list[Block]:
        return [edge.block for each in self.code for edge in each.edges if edge.block not in self.blocks]

    def cut_in(self) -> Instruction:
        """Make it start a block, and give the jump to that."""
        return cut_before(self.function, self.start)

    def cut_out(self) -> Instruction:
        """Make it end a block, and give the jump from that."""
        assert self.end is not None
        if self.open_end is None:
            return cut_before(self.function, self.end)
        edges, joined = self.open_end
        onward = Edge(edges[0].block, tuple(joined.get(at, arg) for at, arg in enumerate(edges[0].args)))
        last = Block([*joined.values()], [Instruction(Op.JUMP, span=self.start.span, edges=(onward,))])
        for edge in edges:
            edge.block, edge.args = last, tuple(edge.args[at] for at in joined)
        self.function.blocks.append(last)
        return last.terminator


def cut_before(function: Function, instruction: Instruction) -> Instruction:
    """Split its block, and give the jump between the halves."""
    position, block = next((at, each) for at, each in enumerate(function.blocks) if instruction in each.instructions)
    index = block.instructions.index(instruction)
    rest = Block([], block.instructions[index:])
    block.instructions[index:] = [Instruction(Op.JUMP, span=instruction.span, edges=(Edge(rest),))]
    function.blocks.insert(position + 1, rest)
    return block.terminator


class Likeness:
    """Regions that are alike. The `model` is the one that stays."""

    def __init__(self, regions: Sequence[Region], model: Region | None = None) -> None:
        self.regions, self.model = regions, model or regions[0]
        own, columns = set(self.model.values), zip(*(region.uses for region in regions), strict=True)
        self._columns = [None if use in own else column for use, column in zip(self.model.uses, columns, strict=True)]
        self.operands: list[Column] = [column for column in dict.fromkeys(self._columns) if column]
        """What they take from outside."""
        self.differences = [column for column in self.operands if column.count(column[0]) < len(column)]

    def lines_saved(self, users: Users) -> float:
        """By keeping only the model, if its operands cost nothing. One `move` serves all edges that pass a literal."""
        code = [each for region in self.regions for each in region.real_code()]
        varying = {column[self.regions.index(self.model)] for column in self.differences}
        passed = [arg for each in self.model.code if each.op in (Op.CALL, Op.RETURN) for arg in each.args[1:]]
        along_edges = _edge_arguments(self.model.code)
        rivals = Counter((block, at) for block, at, _ in along_edges)
        passed += [arg for block, at, arg in along_edges if rivals[block, at] == 1]
        return _lines(code, users) - _lines(self.model.code, users) + count_moves(varying.intersection(passed))

    def generalize(self, supplied: Mapping[Column, Value]) -> None:
        """Let the model use these values for its operands."""
        pairs = zip(self.model.uses, self._columns, strict=True)
        uses = (supplied.get(column, use) if column else use for use, column in pairs)
        rows = zip(*(region.code for region in self.regions), strict=True)
        for instruction, twins in zip(self.model.code, rows, strict=True):
            instruction.args = tuple([next(uses) for _ in instruction.args])
            for edge in instruction.edges:
                edge.args = tuple([next(uses) for _ in edge.args])
            instruction.integer = all(twin.integer for twin in twins)  # Guard: the promise must hold for each.


def without_rivals(plans: Iterable[_Plan], likeness_of: Callable[[_Plan], Likeness]) -> Iterator[_Plan]:
    """Those that share no code with an earlier one. To refuse a plan is to refuse its lesser variants too."""
    taken: set[Instruction] = set()
    for plan in plans:
        code = [each for region in likeness_of(plan).regions for each in region.code]
        if taken.isdisjoint(code):
            taken.update(code)
            yield plan


def _edge_arguments(code: list[Instruction]) -> set[tuple[Block, int, Value]]:
    return {(edge.block, at, arg) for each in code for edge in each.edges for at, arg in enumerate(edge.args)}


def _lines(code: list[Instruction], users: Users) -> float:
    moves = count_moves(arg for each in code for edge in each.edges for arg in edge.args)
    return lines_of(code, users) - moves + count_moves(arg for _, _, arg in _edge_arguments(code))


class Atlas:
    """Finds the regions of a function, which must not change meanwhile."""

    def __init__(self, function: Function) -> None:
        self.function, self.flow = function, ControlFlow(function)

    @cached_property
    def places(self) -> dict[Instruction, tuple[Block, int]]:
        return {each: (block, index) for block in self.flow.order for index, each in enumerate(block.instructions)}

    def region(self, start: Instruction, blocks: Iterable[Block] = (), end: Instruction | None = None) -> Region:
        """The rest of the start's block and then these blocks, as far as the end."""
        block, index = self.places[start]
        entered, code = [*blocks], block.instructions[index:]
        values = [value for each in code for value in each.results()]
        for block in entered:
            code += block.instructions
            values += block.values()
        if end:
            beyond = block.instructions[self.places[end][1] :]
            del code[len(code) - len(beyond) :]
            del values[len(values) - sum(len(each.results()) for each in beyond) :]
        return Region(self.function, start, end, entered, code, values, [use for each in code for use in each.uses()])

    def between(self, start: Instruction, end: Instruction) -> Region | None:
        """All that lies on the ways from one instruction to a later one, if there is no other way in."""
        first, last = self.places[start][0], self.places[end][0]
        if first is last:
            return self.region(start, (), end)
        if not self.flow.dominates(first, last):  # Guard: a way to the end passes the start by.
            return None
        inside: set[Block] = set()
        pending = self.flow.predecessors(last)
        while pending:
            if (block := pending.pop()) is not first and block not in inside:
                inside.add(block)
                pending += self.flow.predecessors(block)
        if last in inside:  # Guard: a loop comes back into the region from beyond its end.
            return None
        return self.region(start, [*sorted(inside, key=self.flow.position.__getitem__), last], end)

    def piece_at(self, start: Instruction) -> Region | None:
        """The smallest region from here that always goes on: an instruction, or a whole `if` or loop."""
        block, index = self.places[start]
        if start is not block.terminator:
            return self.region(start, (), block.instructions[index + 1])
        position = self.flow.position[block] + 1
        for join in self.flow.order[position : position + _FURTHEST_JOIN]:
            if (piece := self.between(start, join.instructions[0])) and not piece.exits():
                return piece
        return None

    def grow(self, start: Instruction, other: Instruction, atlas: "Atlas | None" = None) -> Iterator[Likeness]:
        """Ever longer regions from two starts, while they are alike and always go on. The other may be elsewhere."""
        end: Instruction | None = start
        for _ in range(_MOST_PIECES):
            piece = self.piece_at(end) if end and signature(start) == signature(other) else None
            model = piece and piece.end and self.between(start, piece.end)
            twin = model and (atlas or self).find_twin(model, other)
            if not (model and twin):
                return
            yield Likeness([model, twin])
            end = model.end

    def find_twin(self, model: Region, start: Instruction, identities: Mapping[Op, Value] = {}) -> Region | None:
        """The region from here that is like the model, if there is one.

        With `identities` it may lack a calculation that tidying would have removed: one that the model has made
        already, one whose operand changes nothing, or one that nothing uses. Its `code` then has a stand-in.
        """
        if signature(start) != signature(model.start):
            return None
        return _Tracing(self, model, start, identities).run()


class _Tracing:
    """Walks a model, and other code in step with it."""

    def __init__(self, atlas: Atlas, model: Region, start: Instruction, identities: Mapping[Op, Value]) -> None:
        self.atlas, self.model, self.identities = atlas, model, identities
        self.first, self.index = atlas.places[start]
        self.block, self.start = self.first, start
        self.twins: dict[Value, Value] = {}
        self.targets: dict[Block, Block] = {}
        self.entrances: dict[Block, list[Edge]] = {block: [] for block in model.blocks}
        self.code: list[Instruction] = []
        self.stand_ins: list[Instruction] = []
        self.last = model.blocks[-1] if model.end and model.blocks else None
        self.joins = self.last is not None and self.last.instructions[0] is model.end
        """Whether the model ends with the parameters of a block."""

    def run(self) -> Region | None:
        blocks = iter(self.model.blocks)
        for instruction in self.model.code:
            if not self.match(instruction):
                return None
            if instruction.edges or instruction.op is Op.RETURN:
                self.enter(next(blocks, None))
        open_end = None
        for block, edges in self.entrances.items():
            is_shared = len(edges) != len(self.atlas.flow.incoming[self.targets[block]])
            if block is self.last and self.joins and (is_shared or self.differs_in_parameters(block)):
                open_end = self.join(block, edges)
            elif is_shared:  # Guard: there is another way in.
                return None
        uses = self.find_uses(open_end)
        if uses is None:
            return None
        if not self.agrees(uses):  # Guard: the values flow in another way.
            return None
        return self.finish(uses, open_end)

    def differs_in_parameters(self, block: Block) -> bool:
        return len(block.parameters) != len(self.targets[block].parameters)

    def enter(self, block: Block | None) -> None:
        if block:
            self.block, self.index = self.targets[block], 0
            self.twins.update(zip(block.parameters, self.block.parameters, strict=False))

    def match(self, instruction: Instruction) -> bool:
        twin, twins = self.block.instructions[self.index], self.twins
        if twin.op is not instruction.op or signature(twin) != signature(instruction):
            return self.stand_in(instruction)
        if tuple(map(twins.get, instruction.args, twin.args)) != twin.args:
            return self.stand_in(instruction)
        self.index += 1
        self.code.append(twin)
        twins.update(zip(instruction.results(), twin.results(), strict=True))
        return all(map(self.match_edge, instruction.edges, twin.edges))

    def match_edge(self, edge: Edge, twin: Edge) -> bool:
        if edge.block not in self.entrances:
            return twin.block is edge.block  # Guard: both leave for one place.
        self.entrances[edge.block].append(twin)
        return self.targets.setdefault(edge.block, twin.block) is twin.block  # Guard: the ways meet in one place.

    def stand_in(self, instruction: Instruction) -> bool:
        if not (self.identities and self.code):
            return False
        if not instruction.op.is_pure or instruction.op.is_bitwise:  # Guard: the twin would gain an effect or a fault.
            return False
        own = [self.twins[arg] for arg in instruction.args if self.twins.get(arg, arg) is not arg]
        others = [arg for arg in instruction.args if arg not in self.twins]
        made = Instruction(instruction.op, tuple(self.twins.get(arg, arg) for arg in instruction.args))
        if not own:
            self.twins[instruction] = instruction
        elif instruction.op in self.identities and len(others) == 1:
            made.args = tuple(self.twins.get(arg, self.identities[instruction.op]) for arg in instruction.args)
            self.twins[instruction] = own[0]
        else:
            self.twins[instruction] = made
        self.stand_ins.append(made)
        self.code.append(made)
        return True

    def join(self, block: Block, edges: list[Edge]) -> OpenEnd:
        columns = enumerate(zip(*(edge.args for edge in edges), strict=True))
        joined = {at: Parameter() for at, column in columns if len(set(column)) > 1}
        self.twins.update(zip(block.parameters, joined.values(), strict=False))
        return OpenEnd(edges, joined)

    def find_uses(self, open_end: OpenEnd | None) -> list[Value] | None:
        uses: list[Value] = []
        for instruction, twin in zip(self.model.code, self.code, strict=True):
            uses += twin.args
            for model_edge, edge in zip(instruction.edges, twin.edges, strict=True):
                args = [edge.args[at] for at in open_end.joined] if open_end and edge in open_end.edges else edge.args
                if len(args) != len(model_edge.args):
                    return None
                uses += args
        return uses

    def agrees(self, uses: list[Value]) -> bool:
        """Whether each uses its own values where the other does."""
        twins, own = self.twins, set(self.twins.values())
        pairs = zip(self.model.uses, uses, strict=True)
        return all(twins[use] is other if use in twins else other not in own for use, other in pairs)

    def finish(self, uses: list[Value], open_end: OpenEnd | None) -> Region:
        blocks = [self.targets[block] for block in self.model.blocks][: -1 if open_end else None]
        end = self.model.end and self.block.instructions[self.index]
        values = [self.twins[value] for value in self.model.values]
        return Region(self.atlas.function, self.start, end, blocks, self.code, values, uses, open_end, self.stand_ins)
