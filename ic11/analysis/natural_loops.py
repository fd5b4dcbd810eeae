"""Natural loops, and the counters that step through them."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import attrs

from ic11.analysis.control_flow import GRAPHS_KEPT, ControlFlow, Graph
from ic11.analysis.uses import Users
from ic11.ir.nodes import Address, Block, Constant, Edge, Instruction, Literal, Parameter, Value, constant
from ic11.ir.operations import MIRRORED, Op

MOST_TRIPS = 1024
"""A loop that runs longer than this counts as one of unknown length."""


@attrs.frozen(eq=False, repr=False)
class Loop:
    """The blocks that can return to `header` without leaving it. The header dominates them all."""

    header: Block
    blocks: dict[Block, None]
    """In control-flow order, the header first."""
    entries: list[tuple[Block, Edge]]
    latches: list[tuple[Block, Edge]]


class Stepper(NamedTuple):
    """A parameter of a loop's header that gains `step` each round, in the instruction `next`."""

    parameter: Parameter
    start: Value
    step: int
    next: Instruction

    def in_round(self, number: int) -> Literal | None:
        """The parameter's value, if its start is known. The first round is 0."""
        match self.start:
            case Constant(start) if start.is_integer() and abs(start) < 2**48:
                return constant(start + number * self.step)
            case Address(storage, offset):
                return storage.at(offset + number * self.step)
        return None


class Count(NamedTuple):
    """A loop whose only latch ends with `test`, which lets it run `trips` rounds. It may also leave early."""

    stepper: Stepper
    test: Instruction
    trips: int
    branch: Instruction

    def other_uses(self, users: Users) -> list[Instruction] | None:
        """The uses of the counter besides counting. None if its next value or its test has any."""
        stepper, passed = self.stepper, [arg for edge in self.branch.edges for arg in edge.args]
        if passed.count(stepper.next) != 1 or not {*users[stepper.next]} <= {self.test, self.branch}:
            return None
        if self.test is not stepper.next and (users[self.test] != [self.branch] or self.test in passed):
            return None
        return [user for user in users[stepper.parameter] if user not in (stepper.next, self.test)]


def find_loops(flow: ControlFlow) -> Sequence[Loop]:
    """Inner loops come before the loops around them."""
    return _loops_in(flow.graph)


@lru_cache(GRAPHS_KEPT)
def _loops_in(flow: Graph) -> Sequence[Loop]:
    loops = []
    for header in reversed(flow.order):
        if header not in flow.headers:
            continue
        latches = [way for way in flow.incoming[header] if flow.dominates(header, way[0])]
        inside, pending = {header}, [source for source, _ in latches]
        while pending:
            if (block := pending.pop()) not in inside:
                inside.add(block)
                pending += flow.predecessors(block)
        if latches:  # A `goto` into the middle of a cycle makes one that is no natural loop.
            entries = [way for way in flow.incoming[header] if way[0] not in inside]
            loops.append(Loop(header, dict.fromkeys(sorted(inside, key=flow.position.__getitem__)), entries, latches))
    return loops


def loop_depths(flow: ControlFlow) -> Counter[Block]:
    return _depths_in(flow.graph)


def _depths_in(graph: Graph) -> Counter[Block]:
    return Counter([block for loop in _loops_in(graph) for block in loop.blocks])


@lru_cache(GRAPHS_KEPT)
def loops_first(graph: Graph) -> Graph:
    """The same, in an order that finishes each loop before it leaves it."""
    return graph.deepest_first(_depths_in(graph)) if graph.headers else graph


def find_steppers(loop: Loop) -> list[Stepper]:
    if len(loop.entries) != 1 or len(loop.latches) != 1:
        return []
    steppers = []
    for parameter, start, following in zip(
        loop.header.parameters, loop.entries[0][1].args, loop.latches[0][1].args, strict=True
    ):
        match following:
            case Instruction(Op.ADD, (base, Constant(step))) if base is parameter:
                if step.is_integer() and abs(step) < 2**32:
                    steppers.append(Stepper(parameter, start, int(step), following))
    return steppers


def find_count(loop: Loop) -> Count | None:
    """Count the rounds by running the latch's test, which is simpler than solving it and cannot be off by one."""
    latch, back = loop.latches[0]
    if latch.terminator.op is not Op.BRANCH or all(edge.block in loop.blocks for edge in latch.edges):
        return None
    condition = latch.terminator.args[0]
    for stepper in find_steppers(loop):
        match condition:
            case Instruction(op, (tested, bound)) if op in MIRRORED and tested in (stepper.parameter, stepper.next):
                pass
            case _ if condition is stepper.next:
                op, tested, bound = Op.SNE, condition, constant(0)
            case _:
                continue
        match stepper.in_round(int(tested is stepper.next)), bound:
            case Constant(first), Constant(limit):
                pass
            case Address(storage, first), Address(other, limit) if storage is other:
                pass
            case _:
                continue
        for trips in range(1, MOST_TRIPS):
            holds = op.evaluate(first + (trips - 1) * stepper.step, limit)
            if bool(holds) != (back is latch.edges[0]):
                assert isinstance(condition, Instruction)
                return Count(stepper, condition, trips, latch.terminator)
    return None
