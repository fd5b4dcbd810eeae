"""Finds the loops in which one task can keep the chip from all the others.

A loop is reported if there is a way round it that neither pauses nor meets a test that works towards its end. Such a
test leaves the loop on something that the loop itself changes, like a counter. A test of a reading or of another task's
variable does not: neither changes while this task runs.
"""

from collections.abc import Collection, Iterable

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.lattice import Fact
from ic11.analysis.natural_loops import Loop, find_loops
from ic11.analysis.pointers import Pointers
from ic11.analysis.transfer import result_of
from ic11.diagnostics import Log
from ic11.ir.nodes import Block, Edge, Function, Instruction, Value
from ic11.ir.operations import Effect, Op
from ic11.lint.study import Study


def warn_of_starvation(study: Study, log: Log) -> None:
    if not study.original.has_tasks or not any(study.instructions()):
        return
    finder = _Finder(study)
    for function in finder.calls.bottom_up():
        finder.summarize(function)
        for loop in find_loops(ControlFlow(function)):
            if study.facts.reaches(loop.header) and finder.can_spin(loop):
                message = "this loop can go round and round without a pause, and no other task runs meanwhile"
                log.warn(
                    "starvation", loop.latches[-1][0].terminator.span, message, "call 'yield();' on every way round"
                )


class _Finder:
    def __init__(self, study: Study) -> None:
        self.facts, self.calls = study.facts, CallGraph(study.program)
        self.pointers = Pointers(study.program, self.calls)
        self.pausing: set[Function] = set()
        """The functions that cannot return without a pause."""

    def summarize(self, function: Function) -> None:
        edges = self.follow([Edge(function.entry)], function.blocks)
        if not any(edge.block.terminator.op is Op.RETURN and not self.pauses(edge.block) for edge in edges):
            self.pausing.add(function)

    def can_spin(self, loop: Loop) -> bool:
        changing = self.find_changing(loop)
        idle = {
            block
            for block in loop.blocks
            if changing.isdisjoint(block.terminator.args) or all(edge.block in loop.blocks for edge in block.edges)
        }
        backs = [edge for _, edge in loop.latches]
        first = [onward for edge in backs if edge.block in idle for onward in self.ways_on(edge)]
        return not self.follow(first, idle).isdisjoint(backs)

    def pauses(self, block: Block) -> bool:
        return any(
            each.op.effect is Effect.PAUSE
            or (each.op is Op.CALL and not each.is_spawn and self.pausing.issuperset(self.calls.targets(each)))
            for each in block.instructions
        )

    def follow(self, edges: list[Edge], blocks: Collection[Block]) -> set[Edge]:
        """The edges that a run can go on to inside these blocks before it pauses."""
        seen, allowed = set(edges), set(blocks)
        for edge in edges:
            fresh = [each for each in self.ways_on(edge) if each not in seen] if edge.block in allowed else []
            seen.update(fresh)
            edges += fresh
        return seen

    def ways_on(self, edge: Edge) -> tuple[Edge, ...]:
        """The way in may decide the block's test, as it does the first test of a `for`."""
        block, facts = edge.block, self.facts
        if self.pauses(block) or not facts.reaches(block):
            return ()
        if block.terminator.op is not Op.BRANCH:
            return block.edges
        known: dict[Value, Fact] = {
            parameter: facts.along(arg, edge) for parameter, arg in zip(block.parameters, edge.args, strict=False)
        }
        for each in block.instructions:
            if each.op.is_pure:
                known[each] = result_of(each.op, tuple(known.get(arg) or facts.along(arg, edge) for arg in each.args))
        (condition,) = block.terminator.args
        truth = (known.get(condition) or facts.along(condition, edge)).truth
        return block.edges if truth is None else (block.edges[not truth],)

    def find_changing(self, loop: Loop) -> set[Value]:
        """The values that the loop works out from what it did in the last round."""
        code = [each for block in loop.blocks for each in block.instructions]
        stored = {
            storage
            for each in self.with_callees(code)
            if each.op.effect is Effect.STORE
            for storage in self.pointers.targets(each.args[0])
        }
        seeds: set[Value] = set()
        for instruction in code:
            for each in self.with_callees([instruction]):
                is_reloaded = each.op is Op.LOAD and not stored.isdisjoint(self.pointers.targets(each.args[0]))
                if is_reloaded or each.op.effect in (Effect.DRAW, Effect.OPAQUE):
                    seeds.update(instruction.results())
        carried = _spread(loop.header.parameters, code, loop.header)
        for _, edge in loop.latches:
            pairs = zip(loop.header.parameters, edge.args, strict=True)
            seeds.update(parameter for parameter, arg in pairs if arg in carried and arg is not parameter)
        return _spread(seeds, code, None)

    def with_callees(self, code: list[Instruction]) -> list[Instruction]:
        targets = [
            target for each in code if each.op is Op.CALL and not each.is_spawn for target in self.calls.targets(each)
        ]
        functions = {function for target in targets for function in (target, *self.calls.below[target])}
        return [*code, *(each for function in functions for each in function.instructions())]


def _spread(values: Iterable[Value], code: list[Instruction], barrier: Block | None) -> set[Value]:
    """These values and all that the code derives from them, short of entering the barrier."""
    found, size = set(values), -1
    while size != (size := len(found)):
        for instruction in code:
            if not found.isdisjoint(instruction.args):
                found.update(instruction.results())
            for edge in instruction.edges:
                if edge.block is not barrier:
                    found.update(
                        each for each, arg in zip(edge.block.parameters, edge.args, strict=True) if arg in found
                    )
    return found
