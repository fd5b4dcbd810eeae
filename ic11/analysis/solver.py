"""Finds a fact for every value of a program.

The solver starts from "nothing runs" and weakens its facts until they explain every path, so it sees through
loops, calls and global arrays. A branch sharpens the facts in the code that it guards. A range that keeps
growing is widened, first to a number that the value is compared with and then to the end of its type.
"""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.control_flow import Graph, graph_of
from ic11.analysis.implications import Known, assuming
from ic11.analysis.lattice import ANYTHING, FINITE, FLAG, INTEGER, LARGEST, LARGEST_INTEGER, NOTHING, Fact, exactly
from ic11.analysis.natural_loops import loops_first
from ic11.analysis.pointers import Pointers
from ic11.analysis.readings import reading_of
from ic11.analysis.transfer import result_of
from ic11.analysis.wraps import Wrap, as_wrap
from ic11.ir.nodes import (
    ZERO,
    Address,
    Block,
    Constant,
    Edge,
    Function,
    FunctionAddress,
    Instruction,
    Program,
    Setting,
    StackPointer,
    Storage,
    Value,
)
from ic11.ir.operations import MIRRORED, Effect, Op

_ADDRESS = Fact(-(2.0**32), 2.0**32, whole=True)
_DRAW = Fact(0.0, math.nextafter(1, 0))
_SILENT = frozenset({Op.JUMP, Op.BRANCH, *(op for op in Op if op.effect in (Effect.WRITE, Effect.PAUSE))})
"""These make no value and hand none on."""
_EXACT_UPDATES = 3
_DEEPEST_VISIT = 32

Place = Block | Instruction
"""The end of a block, or the point just before an `assume`, which must not be simplified by its own promise."""

_Cell = Value | Storage | tuple[Function, int]
"""A place where facts from several paths meet: a parameter, a global's content, or a function's result."""


class _Table(dict[Value, Fact]):
    def __missing__(self, value: Value) -> Fact:
        fact = self[value] = fact_of_literal(value)
        return fact


class Solver:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.facts: dict[Value, Fact] = _Table()
        self.raw = self.facts.__getitem__
        """NOTHING for a value that no run has reached so far."""
        self.known: dict[Place, Known] = {}
        self.known_along: dict[Edge, Known] = {}
        """Only for the edges that a run may follow."""
        self.calls = CallGraph(program)
        self.flows = {function: loops_first(graph_of(function)) for function in program.functions}
        self.visiting: list[Function] = []
        self.cells: dict[_Cell, Fact] = defaultdict(lambda: NOTHING)
        self.updates: Counter[_Cell] = Counter()
        self.widened: set[_Cell] = set()
        self.readers: dict[_Cell, dict[Function, None]] = defaultdict(dict)
        self.pending = dict.fromkeys(program.functions)
        self.bounds = _comparison_bounds(program)
        self.blocks_run = 0
        self.code: dict[Block, list[Instruction]] = {}
        self.wraps: dict[Instruction, Wrap] = {}
        self.pointers = Pointers(program, self.calls) if program.globals else None
        escaped = self.pointers.escaped() if self.pointers else []
        for storage in program.globals:
            for cell in dict.fromkeys(storage.initial):
                self.cells[storage] = self.cells[storage].join(ANYTHING if storage in escaped else self.raw(cell))

    def solve(self) -> None:
        while self.pending:
            self.visit(next(iter(self.pending)))

    def visit(self, function: Function) -> None:
        del self.pending[function]
        self.visiting.append(function)
        for parameter in function.entry.parameters:
            self.facts[parameter] = self.read(parameter, function)
        flow = self.flows[function]
        self.sweep(function, flow)
        if self.narrow(flow):
            self.sweep(function, flow)
        self.visiting.pop()

    def narrow(self, flow: Graph) -> bool:
        """Take back what widening gave away: a parameter holds no more than its edges bring."""
        narrowed = False
        for header in flow.headers:
            for index, parameter in enumerate(header.parameters):
                if parameter in self.widened and (fact := self.arriving(header, index, flow)) != self.cells[parameter]:
                    self.cells[parameter], narrowed = fact, True
        return narrowed

    def arriving(self, block: Block, index: int, flow: Graph) -> Fact:
        fact, along = NOTHING, self.known_along
        for _, edge in flow.incoming[block]:
            if edge in along:
                fact = fact.join(along[edge].get(edge.args[index]) or self.raw(edge.args[index]))
        return fact

    def sweep(self, function: Function, flow: Graph) -> None:
        """Go through the blocks in order, turning back whenever more comes round a loop than its header assumed."""
        along, position = self.known_along, 0
        while position < len(flow.order):
            block = flow.order[position]
            position += 1
            if (known := self.enter(block, flow)) is None:
                continue
            self.known[block] = known = self.run(block, known, function)
            for edge in self.follow(block.terminator, known):
                if edge.block in flow.headers:
                    grew = edge.block not in self.known
                    for arg, parameter in zip(edge.args, edge.block.parameters, strict=True):
                        grew |= self.weaken(parameter, along[edge].get(arg) or self.raw(arg))
                    position = min(position, flow.position[edge.block]) if grew else position

    def enter(self, block: Block, flow: Graph) -> Known | None:
        """Set the facts of a block's parameters, and give what is known there. None if no run reaches it yet."""
        if block is flow.order[0]:
            return {}
        along, ways = self.known_along, flow.incoming[block]
        for _, edge in ways:
            if edge in along:
                break
        else:
            return None
        for index, parameter in enumerate(block.parameters):
            self.facts[parameter] = (
                self.cells[parameter] if block in flow.headers else self.arriving(block, index, flow)
            )
        return along[edge] if len(ways) == 1 else self.known[flow.dominator[block]]

    def run(self, block: Block, known: Known, function: Function) -> Known:
        facts, raw, fast_math = self.facts, self.raw, self.program.fast_math
        self.blocks_run += 1
        if (code := self.code.get(block)) is None:
            code = self.code[block] = self.start(block)
        for instruction in code:
            op = instruction.op
            if op is Op.SELECT:
                fact = _fact_of_select(instruction, known, raw)
            elif op.is_pure:
                fact = result_of(op, tuple([known.get(arg) or raw(arg) for arg in instruction.args]))
                if (wrap := self.wraps.get(instruction)) and wrap.is_idle(
                    bare := known.get(wrap.operand) or raw(wrap.operand)
                ):
                    fact = bare
                elif (op is Op.ADD or op is Op.SUB) and type(instruction.args[1]) is Instruction:
                    fact = fact.meet(_fact_of_step(instruction, known, raw))
            elif op is Op.RAND:
                fact = _DRAW
            elif op is Op.LOAD:
                fact = self.load(instruction, function)
            else:
                if op is Op.ASSUME:
                    self.known[instruction] = known
                    known = assuming(known, instruction.args[0], True, raw)
                elif op.effect is Effect.STORE or op is Op.CALL or op is Op.RETURN:
                    self.publish(instruction, [known.get(arg) or raw(arg) for arg in instruction.args], function)
                continue
            facts[instruction] = as_promised(instruction, fact, fast_math)
        return known

    def start(self, block: Block) -> list[Instruction]:
        """Do what is the same in every run of a block, and give the instructions that are left."""
        code = []
        for instruction in block.instructions:
            op = instruction.op
            if op.effect is Effect.READ:
                fact = reading_of(instruction, self.program)
                self.facts[instruction] = as_promised(instruction, fact, self.program.fast_math)
            elif op not in _SILENT:
                code.append(instruction)
                if wrap := as_wrap(instruction):
                    self.wraps[instruction] = wrap
        return code

    def follow(self, terminator: Instruction, known: Known) -> Sequence[Edge]:
        """The edges that may be taken. Once taken, an edge stays so."""
        along = self.known_along
        if terminator.op is not Op.BRANCH:
            for edge in terminator.edges:
                along[edge] = known
            return terminator.edges
        condition, (yes, no), taken = terminator.args[0], terminator.edges, []
        fact = known.get(condition) or self.raw(condition)
        truth = None if fact == NOTHING else fact.truth
        for edge, holds in (yes, True), (no, False):
            if truth in (None, holds) or edge in along:
                along[edge] = assuming(known, condition, holds, self.raw)
                taken.append(edge)
        return taken

    def load(self, instruction: Instruction, function: Function) -> Fact:
        storages = self.pointers.targets(instruction.args[0]) if self.pointers else []
        if not storages or not all(storage.initial for storage in storages):
            return ANYTHING  # A local's cells may be copied before they are set.
        fact = NOTHING
        for storage in storages:
            fact = fact.join(self.read(storage, function))
        return fact

    def publish(self, instruction: Instruction, args: list[Fact], function: Function) -> None:
        """Hand facts to the code that will receive the values."""
        if instruction.op is Op.RETURN:
            for index, fact in enumerate(args):
                self.weaken((function, index), fact)
        elif instruction.op is Op.CALL:
            targets = self.calls.targets(instruction)
            for target in targets:
                for parameter, fact in zip(target.entry.parameters, args[1:], strict=True):
                    self.weaken(parameter, fact)
                if target in self.pending and target not in self.visiting and len(self.visiting) < _DEEPEST_VISIT:
                    self.visit(target)  # Now, or the caller would be visited again for each call that it makes.
            for index, output in enumerate(instruction.outputs):
                fact = NOTHING
                for target in targets:
                    fact = fact.join(self.read((target, index), function))
                self.facts[output] = fact
        elif self.pointers:
            for storage in self.pointers.targets(instruction.args[0]):
                self.weaken(storage, args[1] if instruction.op is Op.STORE else self.raw(ZERO))

    def read(self, cell: _Cell, function: Function) -> Fact:
        self.readers[cell][function] = None
        return self.cells[cell]

    def weaken(self, cell: _Cell, fact: Fact) -> bool:
        old = self.cells[cell]
        new = old.join(fact)
        if new == old:
            return False
        self.updates[cell] += 1
        bounds = self.bounds.get(cell, [])
        if old.low <= old.high and (bounds or self.updates[cell] > _EXACT_UPDATES):
            self.widened.add(cell)
            new = _widen(old, new, bounds if self.updates[cell] <= 2 * _EXACT_UPDATES else [])
        self.cells[cell] = new
        self.pending.update(self.readers.get(cell, {}))
        return True


def as_promised(instruction: Instruction, fact: Fact, fast_math: bool) -> Fact:
    """Add what the program promises. A promise that is sure to be broken adds nothing."""
    return _promised(fact, instruction.integer) if instruction.integer or fast_math else fact


@functools.lru_cache(maxsize=1 << 12)
def _promised(fact: Fact, is_integer: bool) -> Fact:
    kept = fact.meet(INTEGER if is_integer else FINITE)
    return fact if kept == NOTHING else kept


def _fact_of_select(choice: Instruction, known: Known, fact_of: Callable[[Value], Fact]) -> Fact:
    """Each arm is chosen only when the test has gone its way, as after a branch."""
    test, *arms = choice.args
    operands = [known.get(arg) or fact_of(arg) for arg in choice.args]
    if isinstance(test, Instruction) and test.op in MIRRORED and NOTHING not in operands:
        for position, arm in enumerate(arms, start=1):
            given = assuming(known, test, position == 1, fact_of)
            fact = given.get(arm) or fact_of(arm)
            if isinstance(arm, Instruction) and arm.op is Op.ADD:
                fact = fact.meet(result_of(Op.ADD, tuple([given.get(arg) or fact_of(arg) for arg in arm.args])))
            operands[position] = operands[position] if fact == NOTHING else fact
    return result_of(Op.SELECT, tuple(operands))


def _fact_of_step(step: Instruction, known: Known, fact_of: Callable[[Value], Fact]) -> Fact:
    """`n - (n > 0)` never goes below 0: a flag's two values are taken in turn, each with what it says about `n`."""
    start, flag = step.args
    if (known.get(flag) or fact_of(flag)) != FLAG:
        return ANYTHING
    fact = NOTHING
    for holds in (True, False):
        given = assuming(known, flag, holds, fact_of)
        fact = fact.join(result_of(step.op, (given.get(start) or fact_of(start), exactly(holds))))
    return fact


def _widen(old: Fact, new: Fact, bounds: list[float]) -> Fact:
    ends = [*bounds, 0.0, *(sign * end for end in (LARGEST_INTEGER, LARGEST, math.inf) for sign in (1, -1))]
    return new._replace(
        low=old.low if new.low == old.low else max(end for end in ends if end <= new.low),
        high=old.high if new.high == old.high else min(end for end in ends if end >= new.high),
    )


def _comparison_bounds(program: Program) -> dict[_Cell, list[float]]:
    """For each value, the numbers near those that it, or the next value of a counter, is compared with."""
    bounds: dict[_Cell, list[float]] = defaultdict(list)
    for instruction in program.instructions():
        if instruction.op in MIRRORED and isinstance(bound := instruction.args[1], Constant):
            tested = instruction.args[0]
            if wrap := as_wrap(tested):
                tested = wrap.operand
            if isinstance(tested, Instruction) and tested.op is Op.ADD:
                tested = tested.args[0]
            bounds[tested] += (bound.value - 1, bound.value, bound.value + 1)
    return bounds


def fact_of_literal(value: Value) -> Fact:
    if type(value) is Constant:
        return exactly(value.value)
    match value:
        case Address() | FunctionAddress() | StackPointer():
            return _ADDRESS
        case Setting(_, default, integer) if math.isfinite(default):
            return INTEGER if integer else FINITE
    return ANYTHING
