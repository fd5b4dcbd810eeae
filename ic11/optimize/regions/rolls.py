"""Plans and builds the loop that does the work of alike regions in a row.

An operand that differs is carried over from the round before, follows from the counter, or is read from an array. A
value that is needed after a later round is carried over too, or goes into an array, which the back end keeps in
registers if it can.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import (
    UNDEFINED,
    Block,
    Constant,
    Edge,
    Function,
    Instruction,
    Literal,
    Parameter,
    Program,
    Storage,
    Value,
    constant,
)
from ic11.ir.operations import Op
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks
from ic11.optimize.costs import SMALL_ARRAY, count_moves, is_fused
from ic11.optimize.fitting.formulas import fit
from ic11.optimize.fitting.pieces import table_of_points
from ic11.optimize.fitting.terms import count_calls
from ic11.optimize.regions.atlas import Atlas
from ic11.optimize.regions.likeness import Column, Likeness, Region
from ic11.optimize.regions.series import Step, as_count, count, derive, locate

_LINES_OF_A_LOOP = 3
_RISK_OF_AN_ARRAY = 0.75
"""In lines. It takes registers or `sp` from other values, and may move another array away from 0."""
_HOPELESS = -2
"""A plan that loses so many lines is not worked out any further."""
_MOST_COUNTERS = 4
_MOST_DIFFERENCES = 10
_MOST_REGISTERS = 8


class Planner(Atlas):
    """Holds what all the plans for one function share."""

    def __init__(self, function: Function, program: Program) -> None:
        super().__init__(function)
        self.program = program

    @cached_property
    def users(self) -> Users:
        return find_users(self.function)

    @cached_property
    def calls(self) -> CallGraph:
        return CallGraph(self.program)

    def plan(self, model: Region, rounds: list[Region]) -> "Roll | None":
        if sum(len(each.args) if each.callee else 1 for region in rounds[1:] for each in region.code) < 2:
            return None
        likeness = Likeness(rounds, model)
        self.work += len(rounds) * len(model.code)
        if len(likeness.differences) > _MOST_DIFFERENCES:
            return None
        saved = likeness.lines_saved(self.users) + 2 * sum(self.will_inline(each, len(rounds)) for each in model.code)
        saved -= sum(is_fused(value, self.users) for column in likeness.differences for value in column)
        if saved < _LINES_OF_A_LOOP + max(sum(map(_is_literal, likeness.differences)) - 2, 0):
            return None
        counters = dict.fromkeys([count(0, 1, len(rounds)), *filter(as_count, likeness.differences)])

        def best(may_lag: bool) -> Roll | None:
            rolls = [Roll(self, likeness, each, saved, may_lag) for each in [*counters][:_MOST_COUNTERS]]
            return max((roll for roll in rolls if roll.is_possible), key=lambda roll: roll.gain, default=None)

        roll = best(may_lag=True)
        if roll and roll.lagging and (other := best(may_lag=False)):
            roll, other = (roll, other) if roll.gain > other.gain else (other, roll)
            roll.alternative = other
        return roll

    def will_inline(self, call: Instruction, rounds: int) -> bool:
        """A function whose calls all become one loses that call, and its return."""
        return call.callee is not None and len(self.calls.sites[call.callee]) == rounds

    def repeats_within(self, block: Block, header: Block) -> bool:
        """Whether a block can run again before its dominator does."""
        seen, pending = {header}, [] if block is header else self.flow.predecessors(block)
        while pending:
            if (source := pending.pop()) not in seen:
                seen.add(source)
                pending += self.flow.predecessors(source)
        return block is not header and block in seen


class Roll:
    """A plan for one loop: where each operand comes from, and where each value goes."""

    def __init__(self, planner: Planner, likeness: Likeness, counter: Column, saved: float, may_lag: bool) -> None:
        self.planner, self.likeness, self.counter = planner, likeness, counter
        self.model, self.rounds = likeness.model, likeness.regions
        self.inside = {each for region in self.rounds for each in region.code}
        planner.work += len(self.inside)
        self.alternative: Roll | None = None
        """The same loop, with its results kept in the other way."""
        self.gain = saved - _LINES_OF_A_LOOP - 0.25
        self.steps: list[Step] = []
        """What each round begins with."""
        self.carried: dict[Column, Value] = {}
        self.lagging: dict[Value, Column] = {}
        """Results of the last round but one, which are carried over like operands."""
        self.arrays: list[Storage] = []
        self.fills: list[tuple[Instruction, Storage, Column]] = []
        """What must be stored in an array before an instruction."""
        self.outputs: dict[Value, Storage] = {}
        """Where a value of the model is kept."""
        self.made: dict[Value, tuple[int, Value]] = {}
        """The first round that makes each value, and its twin in the model."""
        for number, region in enumerate(self.rounds):
            for value, twin in zip(region.values, self.model.values, strict=True):
                self.made.setdefault(value, (number, twin))
        self.keep_results(may_lag)
        self.is_possible = all(map(self.supply, likeness.operands)) and all(map(self.can_address, self.arrays))
        self.gain -= 2 * max(len(self.steps) - _MOST_REGISTERS, 0)  # Spills.

    @property
    def known(self) -> list[Column]:
        return [self.counter, *(step.column for step in self.steps)]

    @property
    def cost_of_access(self) -> float:
        """A cell in a register is usually an operand of some other line."""
        is_in_registers = self.planner.function is self.planner.program.entry and len(self.rounds) <= SMALL_ARRAY
        return 0.1 if is_in_registers else 1

    def can_address(self, array: Storage) -> bool:
        return _cells(array) in self.known  # Guard: no formula gives the index.

    def take(self, steps: list[Step]) -> None:
        self.steps += steps
        self.gain -= len(steps)

    def new_array(self, name: str, initial: list[Literal]) -> Storage:
        array = Storage(name, len(self.rounds), initial, self.model.start.span)
        self.take(locate(_cells(array), self.known) or [])
        self.gain += all(bool(other.initial) != bool(initial) for other in self.arrays)  # The first starts at 0.
        self.gain -= _RISK_OF_AN_ARRAY
        self.arrays.append(array)
        return array

    def find_results(self) -> dict[Value, list[Value]]:
        """The values that are needed after a later round, by their twin in the model."""
        needed = [each for region in self.rounds for each in region.used_later(self.planner.users, self.inside)]
        if open_end := self.rounds[-1].open_end:
            needed += [each for each in open_end.edges[0].args if each in self.made]  # Guard: they are needed too.
        results: dict[Value, list[Value]] = {}
        for value in dict.fromkeys(needed):
            first, twin = self.made[value]
            if any(value not in region.values for region in self.rounds[first:]):  # Guard: that round overwrites it.
                results.setdefault(twin, []).append(value)
        return results

    def keep_results(self, may_lag: bool) -> None:
        returned = {output for each in self.inside for output in each.outputs}
        for twin, values in self.find_results().items():
            self.gain += len(returned.intersection(values))  # They were moved out of the next call's way.
            if may_lag and all(map(self.can_lag, values)):
                self.lagging[values[0]] = column = (UNDEFINED, *[twin] * (len(self.rounds) - 1))
                self.carried[column] = twin
                self.gain -= 1
            else:
                self.keep(twin)
                self.gain -= len(values) * self.cost_of_access

    def can_lag(self, value: Value) -> bool:
        """Whether a variable that lags one round behind holds it wherever it is used."""
        flow, users = self.planner.flow, set(self.planner.users[value]) - self.inside
        if self.made[value][0] != len(self.rounds) - 2:  # Guard: it is older.
            return False
        # Guard: after an early exit the variable holds something else.
        return all(flow.dominates(flow.home[self.rounds[-1].start], flow.home[user]) for user in users)

    def keep(self, value: Value) -> Storage:
        if value not in self.outputs:
            self.outputs[value] = self.new_array("results", [])
            self.gain -= self.cost_of_access if isinstance(value, Instruction) else 0.75
        return self.outputs[value]

    def supply(self, column: Column) -> bool:
        if not self.made.keys().isdisjoint(column):  # Guard: such a value is not there before the loop.
            return self.carry(column)
        if column not in self.likeness.differences:
            return True
        if self.gain < _HOPELESS:
            return False
        if len(column) == 2 or not self.read_state(column):
            steps = locate(column, self.known) or derive(column, self.known)
            if steps is None:
                self.read_array(column)
            else:
                self.take(steps)
        return True

    def carry(self, column: Column) -> bool:
        """Whether each round takes it from the one before."""
        twin = self.find_made(column[1:])
        if twin is None:  # Guard: as above.
            return False
        self.carried[column] = twin
        self.gain -= count_moves(column[:1])
        return True

    def find_made(self, values: Column) -> Value | None:
        """The value of the model that stands for these, from the first round on."""
        columns = zip(*(region.values for region in self.rounds[: len(values)]), strict=True)
        return next((twin for twin, column in zip(self.model.values, columns, strict=True) if column == values), None)

    def read_state(self, column: Column) -> bool:
        """Variables of an outer loop that these rounds update need no copying: they can live in the array."""
        flow = self.planner.flow
        header = flow.home.get(column[0])
        if header not in flow.headers or not {*column} <= {*header.parameters}:
            return False
        if self.planner.repeats_within(flow.home[self.rounds[0].start], header):  # Guard: the cells have moved on.
            return False
        places = [at for value in column for at, parameter in enumerate(header.parameters) if parameter is value]
        ways = [(source, tuple(edge.args[at] for at in places)) for source, edge in flow.incoming[header]]
        updates = [passed for source, passed in ways if flow.dominates(header, source)]
        starts = [(source.terminator, passed) for source, passed in ways if not flow.dominates(header, source)]
        twin = self.find_made(updates[0]) if len(set(updates)) == 1 else None
        if twin is None:
            return False
        if len(dict(starts)) < len(starts):  # Guard: the stores before a branch cannot serve two of its edges.
            return False
        if any(array is self.outputs.get(twin) for _, array, _ in self.fills):  # Guard: it holds other variables.
            return False
        self.fills += [(way, self.keep(twin), passed) for way, passed in starts]
        self.steps.append(Step(column, Op.LOAD, (_cells(self.keep(twin)),)))
        self.gain += (len(column) - 2) * self.cost_of_access
        return True

    def read_array(self, column: Column) -> None:
        numbers: list[Literal] = [each for each in column if isinstance(each, Constant)]
        if len(numbers) == len(column):
            array = self.new_array("operands", numbers)
            self.gain -= min(len(column) + 1, _lines_to_calculate(column))
        else:
            array = self.new_array("operands", [])
            self.fills.append((self.rounds[0].start, array, column))
            self.gain -= len(column) + 1 + self.cost_of_access
        self.steps.append(Step(column, Op.LOAD, (_cells(array),)))

    def build(self) -> None:
        function, model, span = self.planner.function, self.model, self.model.start.span
        for place, array, column in self.fills:
            code = self.planner.places[place][0].instructions
            at = code.index(place)
            code[at:at] = [Instruction(Op.STORE, pair, place.span) for pair in zip(_cells(array), column, strict=True)]
        way_in, header, latch = self.rounds[0].cut_in(), model.cut_in().edges[0].block, model.cut_out()
        way_on = Block([], [Instruction(Op.JUMP, span=span, edges=self.rounds[-1].cut_out().edges)])
        way_in.edges = (Edge(header, tuple(column[0] for column in (self.counter, *self.carried))),)
        supplied = self.open_round(header)
        self.likeness.generalize(supplied)

        first, step = as_count(self.counter) or (0, 1)
        following = Instruction(Op.ADD, (supplied[self.counter], constant(step)), span, integer=True)
        test = Instruction(Op.SLT if step > 0 else Op.SGT, (following, constant(first + step * len(self.rounds))), span)
        position = next(at for at, block in enumerate(function.blocks) if block.terminator is latch)
        function.blocks[position].instructions[-1:-1] = [following, test]
        function.blocks.insert(position + 1, way_on)
        latch.op, latch.args = Op.BRANCH, (test,)
        latch.edges = (Edge(header, (following, *self.carried.values())), Edge(way_on))
        drop_unreachable_blocks(function)
        self.deliver(supplied, {*model.code, latch})
        for array in self.arrays:
            (self.planner.program.globals if array.initial else function.locals).append(array)

    def open_round(self, header: Block) -> dict[Column, Value]:
        header.parameters = [Parameter() for _ in range(1 + len(self.carried))]
        supplied: dict[Column, Value] = dict(zip((self.counter, *self.carried), header.parameters, strict=True))
        for at, (column, op, operands) in enumerate(self.steps):
            args = tuple(supplied[each] if isinstance(each, tuple) else each for each in operands)
            supplied[column] = instruction = Instruction(op, args, self.model.start.span)
            header.instructions.insert(at, instruction)
        return supplied

    def deliver(self, supplied: dict[Column, Value], inside: set[Instruction]) -> None:
        """Store each result at once and load it at each use. A use means the latest run of its definition."""
        span = self.model.start.span

        def store(values: Sequence[Value]) -> list[Instruction]:
            kept = [value for value in values if value in self.outputs]
            return [Instruction(Op.STORE, (supplied[_cells(self.outputs[value])], value), span) for value in kept]

        def fetch(value: Value) -> Value:
            if value in self.lagging:
                return supplied[self.lagging[value]]
            number, twin = self.made.get(value, (0, None))
            if twin not in self.outputs:
                return twin or value
            code.append(Instruction(Op.LOAD, (self.outputs[twin].at(number),), instruction.span))
            return code[-1]

        for block in self.planner.function.blocks:
            code = store(block.parameters)
            for instruction in block.instructions:
                if instruction not in inside:
                    instruction.args = tuple(map(fetch, instruction.args))
                    for edge in instruction.edges:
                        edge.args = tuple(map(fetch, edge.args))
                code += [instruction, *store(instruction.results())]
            block.instructions = code


@lru_cache(maxsize=256)
def _lines_to_calculate(column: Column) -> float:
    return count_calls(fit(table_of_points(dict(enumerate(column)))))


def _is_literal(column: Column) -> bool:
    """Each such operand takes a line, but for the counter."""
    return all(isinstance(each, Literal) for each in column)


def _cells(array: Storage) -> Column:
    return tuple(map(array.at, range(array.size)))
