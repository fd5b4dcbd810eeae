"""Finds the regions of a function, and for each the twin that starts somewhere else."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from ic11.analysis.control_flow import ControlFlow
from ic11.ir.nodes import Block, Edge, Function, Instruction, Parameter, Value
from ic11.ir.operations import Op
from ic11.optimize.regions.likeness import Likeness, OpenEnd, Region, are_alike

_FURTHEST_JOIN = 24
_MOST_PIECES = 48
_WORK_OF_A_START = 4


class _Listing:
    """What a block defines and uses, so that a region can be cut from it."""

    def __init__(self, block: Block) -> None:
        self.values: list[Value] = [*block.parameters]
        self.uses: list[Value] = []
        self.offsets: list[tuple[int, int]] = []
        """Where each instruction begins in those two."""
        for instruction in block.instructions:
            self.offsets.append((len(self.values), len(self.uses)))
            self.values += instruction.results()
            self.uses += instruction.uses()


class Atlas:
    """The function must not change while this is in use."""

    def __init__(self, function: Function) -> None:
        self.function, self.flow = function, ControlFlow(function)
        self.work = 0
        """How many instructions have been compared or planned for."""
        self._listings: dict[Block, _Listing] = {}
        self._ways: dict[tuple[Block, Block], list[Block] | None] = {}
        self._pieces: dict[Instruction, Region | None] = {}

    @cached_property
    def places(self) -> dict[Instruction, tuple[Block, int]]:
        return {each: (block, index) for block in self.flow.order for index, each in enumerate(block.instructions)}

    def region(self, start: Instruction, blocks: Iterable[Block] = (), end: Instruction | None = None) -> Region:
        """The rest of the start's block and then these blocks, as far as the end."""
        block, index = self.places[start]
        entered, listing = [*blocks], self._listing_of(block)
        first_value, first_use = listing.offsets[index]
        code, values, uses = block.instructions[index:], listing.values[first_value:], listing.uses[first_use:]
        for block in entered:
            listing = self._listing_of(block)
            code += block.instructions
            values += listing.values
            uses += listing.uses
        if end:
            index = self.places[end][1]
            first_value, first_use = listing.offsets[index]
            del code[len(code) - len(block.instructions) + index :]
            del values[len(values) - len(listing.values) + first_value :]
            del uses[len(uses) - len(listing.uses) + first_use :]
        return Region(self.function, start, end, entered, code, values, uses)

    def _listing_of(self, block: Block) -> _Listing:
        if block not in self._listings:
            self._listings[block] = _Listing(block)
        return self._listings[block]

    def between(self, start: Instruction, end: Instruction) -> Region | None:
        """All that lies on the ways from one instruction to a later one, if there is no other way in."""
        first, last = self.places[start][0], self.places[end][0]
        if (first, last) not in self._ways:
            self._ways[first, last] = [] if first is last else self._blocks_between(first, last)
        blocks = self._ways[first, last]
        return None if blocks is None else self.region(start, blocks, end)

    def _blocks_between(self, first: Block, last: Block) -> list[Block] | None:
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
        return [*sorted(inside, key=self.flow.position.__getitem__), last]

    def piece_at(self, start: Instruction) -> Region | None:
        """The smallest region from here that always goes on: an instruction, or a whole `if` or loop."""
        if start not in self._pieces:
            self._pieces[start] = self._find_piece(start)
        return self._pieces[start]

    def _find_piece(self, start: Instruction) -> Region | None:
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
            piece = self.piece_at(end) if end and are_alike(start, other) else None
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
        if not are_alike(start, model.start):
            return None
        tracing = _Tracing(self, model, start, identities)
        twin = tracing.run()
        self.work += len(tracing.code) + _WORK_OF_A_START
        return twin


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
        if not are_alike(twin, instruction):
            return self.stand_in(instruction)
        if tuple(map(twins.get, instruction.args, twin.args)) != twin.args:
            return self.stand_in(instruction)
        self.index += 1
        self.code.append(twin)
        if instruction.op.has_result:
            twins[instruction] = twin
        elif instruction.outputs:
            twins.update(zip(instruction.outputs, twin.outputs, strict=True))
        return not twin.edges or all(map(self.match_edge, instruction.edges, twin.edges))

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
            if not twin.edges:
                continue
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
