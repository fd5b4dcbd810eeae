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
from typing import NamedTuple, TypeVar

import attrs

from ic11.analysis.uses import Users
from ic11.ir.nodes import Block, Edge, Function, Instruction, Parameter, Value
from ic11.ir.operations import Effect, Op
from ic11.optimize.costs import count_moves, lines_of

Column = tuple[Value, ...]
"""What stands in one place of each region."""

_Plan = TypeVar("_Plan")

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


def are_alike(one: Instruction, other: Instruction) -> bool:
    """Whether they have one signature."""
    op = one.op
    if op is not other.op:
        return False
    return signature(one) == signature(other) if op.is_variadic or op in _SPECIAL else one.detail == other.detail


class OpenEnd(NamedTuple):
    """The edges by which a region goes on to a block that other code enters too."""

    edges: list[Edge]
    joined: dict[int, Parameter]
    """The places in which those edges pass different values, and the values that the region thus makes."""


@attrs.define(eq=False, repr=False)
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
        return [each for each in self.code if each not in self.stand_ins] if self.stand_ins else self.code

    def used_later(self, users: Users, within: set[Instruction] | None = None) -> list[Value]:
        """Its values that are used outside of it, or outside of some code that includes it."""
        inside = within or set(self.code)
        passed = {*self.open_end.edges[0].args, *self.open_end.joined.values()} if self.open_end else ()
        return [value for value in self.values if value in passed or not inside.issuperset(users[value])]

    def exits(self) -> list[Block]:
        inside = set(self.blocks)
        return [edge.block for each in self.code for edge in each.edges if edge.block not in inside]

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
