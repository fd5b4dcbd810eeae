"""Derives the counters that go round and round in a loop from one clock.

    loop(%page, %feed):                         loop(%clock):
      %1 = add %page, 1; %2 = mod %1, 5           %now = add %clock, 1
      %3 = add %feed, 1; %4 = mod %3, 60          %2 = mod %now, 5; %4 = mod %now, 60

Each then takes one line, where it took three to start, step and wrap. However a counter is spelled, it qualifies if
every way round the loop moves it on by one, except from the last value of its range, which leads to the first. That is
shown by following a round twice: for the last value, and for all the others at once.

The clock never wraps. It would take a chip millions of years to count to 2^53.
"""

import bisect
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.lattice import Fact
from ic11.analysis.natural_loops import Loop, find_loops, find_steppers
from ic11.analysis.solver import fact_of_literal
from ic11.analysis.transfer import result_of
from ic11.analysis.uses import Users, find_users
from ic11.analysis.wraps import as_wrap
from ic11.ir.nodes import Constant, Edge, Function, Instruction, Parameter, Value, constant
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context

_LONGEST_PERIOD = 2**20
_LINES_OF_A_CLOCK = 2
_MOST_VARIABLES = 32
"""The whole loop is followed for each, and one with more of them is far too long for a chip."""


class _Cycle(NamedTuple):
    """In round `i`, the counter is `first + step * ((i + phase) mod period)`."""

    counter: Parameter
    first: float
    step: int
    period: float
    phase: float
    following: Value | None
    """The value of the next round, if one value is that on every way."""


class _Clock(NamedTuple):
    start: float
    existing: Parameter | None = None


@define_function_pass(Switch.LEVEL)
def share_clocks(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    for loop in find_loops(flow):
        if len(loop.entries) != 1:  # Guard: another way in may start the counters elsewhere.
            continue
        pairs = zip(loop.header.parameters, loop.entries[0][1].args, strict=True)
        starts = {counter: start.value for counter, start in pairs if isinstance(start, Constant)}
        tracks = [_Track(loop, flow, counter, start) for counter, start in starts.items() if _is_small(start)]
        if not 1 < len(tracks) <= _MOST_VARIABLES:
            continue
        moving = [track for track in tracks if track.move(track.start, track.start)]
        cycles = [cycle for track in moving if (cycle := track.find_cycle())] if len(moving) > 1 else []
        if cycles and _share(function, loop, cycles, context):
            return True
    return False


def _is_small(number: float) -> bool:
    """Sums of a few such numbers are exact."""
    return number % 1 == 0 and abs(number) < 2**32  # Guard: a range of whole numbers stands for the counter.


class _Track(NamedTuple):
    """A parameter of a loop, which may be a counter."""

    loop: Loop
    flow: ControlFlow
    counter: Parameter
    start: float

    @property
    def position(self) -> int:
        return self.loop.header.parameters.index(self.counter)

    def move(self, one_end: float, other_end: float) -> float | None:
        """By how much a round changes any value in a range, if that is the same on every way."""
        fact = Fact(min(one_end, other_end), max(one_end, other_end), whole=True)
        found = _Round(self.loop, self.flow, self.counter, fact)
        moves = {found[edge.args[self.position]].offset for _, edge in self.loop.latches if edge in found.taken}
        if len(moves) != 1:  # Guard: the ways differ.
            return None
        return moves.pop()

    def find_cycle(self) -> _Cycle | None:
        return self.cycle_in_direction(1) or self.cycle_in_direction(-1)

    def cycle_in_direction(self, step: int) -> _Cycle | None:
        def is_beyond(distance: int) -> bool:
            return self.move(self.start, self.start + step * distance) != step

        distance = 0 if is_beyond(0) else bisect.bisect_left(range(_LONGEST_PERIOD), True, key=is_beyond)
        last = self.start + step * distance
        if not (back := self.move(last, last)):
            return None
        first = last + back
        phase = (self.start - first) * step
        if phase < 0 or not _is_small(first):  # Guard: it never comes back to its start.
            return None
        if self.move(first, last - step) != step:  # Guard: as above.
            return None
        following, *others = {edge.args[self.position] for _, edge in self.loop.latches}
        return _Cycle(self.counter, first, step, abs(last - first) + 1, phase, None if others else following)


class _Known(NamedTuple):
    fact: Fact
    offset: float | None = None
    """By how much the value exceeds the counter."""


class _Round:
    """What one round of a loop does with a counter that lies in some range."""

    def __init__(self, loop: Loop, flow: ControlFlow, counter: Parameter, fact: Fact) -> None:
        self.loop, self.only_value = loop, fact.constant
        self.known: dict[Value, _Known] = {counter: _Known(fact, 0)}
        self.taken: set[Edge] = set()
        for block in loop.blocks:
            ways = [edge for _, edge in flow.incoming[block] if edge in self.taken]
            if block not in flow.headers:  # Guard: the ways back to an inner loop are still to come.
                if not ways:
                    continue
                for at, parameter in enumerate(block.parameters):
                    if len(arriving := {self[edge.args[at]] for edge in ways}) == 1:  # Guard: the ways differ.
                        self.known[parameter] = arriving.pop()
            for instruction in block.instructions:
                if instruction.op.is_pure and not self.known.keys().isdisjoint(instruction.args):
                    self.known[instruction] = self.evaluate(instruction)
            branch = block.terminator
            truth = self[branch.args[0]].fact.truth if branch.op is Op.BRANCH else None
            self.taken.update(branch.edges if truth is None else [branch.edges[not truth]])

    def __getitem__(self, value: Value) -> _Known:
        known = self.known.get(value) or _Known(fact_of_literal(value))
        if self.only_value is not None and known.fact.constant is not None:
            return known._replace(offset=known.fact.constant - self.only_value)
        return known

    def evaluate(self, instruction: Instruction) -> _Known:
        operands = [self[arg] for arg in instruction.args]
        fact, first = result_of(instruction.op, tuple(each.fact for each in operands)), operands[0]
        if (wrap := as_wrap(instruction)) and wrap.is_idle(self[wrap.operand].fact):
            return self[wrap.operand]
        match instruction.op, instruction.args:
            case Op.SELECT, _ if first.fact.truth is not None:
                return operands[1 if first.fact.truth else 2]
            case Op.MOD | Op.REM, (_, Constant(size)) if first.fact.is_within(0, size - 1):  # Guard: it wraps earlier.
                return first
            case Op.ADD, (_, Constant(step)) if first.offset is not None and _is_small(step):  # Guard: it rounds.
                return _Known(fact, first.offset + step)
        return _Known(fact)


def _share(function: Function, loop: Loop, cycles: list[_Cycle], context: Context) -> bool:
    users = find_users(function)
    clocks = [_Clock(phase) for phase in dict.fromkeys([0.0, *(cycle.phase for cycle in cycles)])]
    clocks += [
        _Clock(each.start.value, each.parameter)
        for each in find_steppers(loop)
        if isinstance(each.start, Constant) and each.start.value >= 0
        if each.step == 1 and _is_small(each.start.value)  # Guard: it does not count the rounds.
    ]
    views = {cycle: _count_views(cycle, users) for cycle in cycles}

    def gain_of(cycle: _Cycle, clock: _Clock) -> float:
        lines = 1 + bool(_shift(cycle, clock)) + 0.5 * (cycle.first != 0 or cycle.step < 0)
        return min(cycle.period, 3) - views[cycle] * lines

    def total_gain(clock: _Clock) -> float:
        cost = 0 if clock.existing else _LINES_OF_A_CLOCK + 0.25 * bool(clock.start)
        return sum(max(gain_of(cycle, clock), 0) for cycle in cycles) - cost

    best = max(clocks, key=total_gain)
    chosen = [cycle for cycle in cycles if gain_of(cycle, best) > 0]
    if len(chosen) + bool(best.existing) < 2:
        return False
    if not context.choices.pays("clock", loop.header.terminator.span, total_gain(best) - 0.1):
        return False
    _derive(function, loop, chosen, best)
    return True


def _count_views(cycle: _Cycle, users: Users) -> int:
    """A `mod` is needed for the value before the step if anything else uses that, and another for the one after."""
    pending: list[Value] = [cycle.counter]
    seen, sees_old = {cycle.counter, cycle.following}, False
    while pending:
        value = pending.pop()
        for user in users[value]:
            if user.op.is_pure and user not in seen:
                seen.add(user)
                pending.append(user)
            sees_old |= not user.op.is_pure and value in user.args
    sees_new = cycle.following is not None and any(cycle.following in each.args for each in users[cycle.following])
    return max(sees_old + sees_new, 1)


def _shift(cycle: _Cycle, clock: _Clock) -> float:
    return (cycle.phase - clock.start) % cycle.period


def _derive(function: Function, loop: Loop, cycles: list[_Cycle], clock: _Clock) -> None:
    """Tidying removes what is not needed, and the counters with it."""
    header, span = loop.header, loop.header.terminator.span
    before = clock.existing or Parameter()
    after = Instruction(Op.ADD, (before, constant(1)), span, integer=True)
    if not clock.existing:
        header.parameters.append(before)
        loop.entries[0][1].args += (constant(clock.start),)
        for _, edge in loop.latches:
            edge.args += (after,)
    replacements: dict[Value, Value] = {}

    def read(old: Value, cycle: _Cycle, time: Value) -> list[Instruction]:
        shifted = Instruction(Op.ADD, (time, constant(_shift(cycle, clock))), span, integer=True)
        rest = Instruction(Op.MOD, (shifted, constant(cycle.period)), span, integer=True)
        op = Op.ADD if cycle.step > 0 else Op.SUB
        replacements[old] = value = Instruction(op, (constant(cycle.first), rest), span, integer=True)
        return [shifted, rest, value]

    for cycle in cycles:
        if cycle.following:
            block = next(block for block in loop.blocks if cycle.following in block.values())
            at = block.instructions.index(cycle.following) if isinstance(cycle.following, Instruction) else 0
            block.instructions[at:at] = read(cycle.following, cycle, after)
    header.instructions[:0] = [*(each for cycle in cycles for each in read(cycle.counter, cycle, before)), after]
    function.replace_uses(replacements)
