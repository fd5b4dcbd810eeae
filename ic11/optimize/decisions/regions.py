"""Finds the blocks after a branch that do nothing but calculate and branch again, and where they lead in each case."""

from collections.abc import Iterable, Iterator

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.lattice import ANYTHING, Fact
from ic11.analysis.solver import Place
from ic11.analysis.transfer import may_fault, result_of
from ic11.ir.nodes import Block, Edge, Instruction, Value
from ic11.ir.operations import OPPOSITE_WITHOUT_NAN, Op
from ic11.optimize.context import Context
from ic11.optimize.decisions.table import Cases, FactOf, Table, is_decision

_MOST_BLOCKS = 8
_LONGEST_BLOCK = 6
_DEPTH = 5

Arrival = tuple[Block, tuple[Value, ...]]
"""Where an edge goes, and with which values."""


def followers(head: Block, flow: ControlFlow) -> list[Block]:
    """Pure blocks that are entered only from `head` and from each other, each after all that lead to it."""
    blocks = [head]
    for block in blocks:
        for follower in (edge.block for edge in block.edges):
            if follower in blocks or len(blocks) == _MOST_BLOCKS or not _is_short(follower):
                continue
            if (
                not follower.parameters  # Guard: a table has one column for a value.
                and all(each.op.is_pure for each in follower.instructions[:-1])  # Guard: it may run more or less often.
                and all(source in blocks for source in flow.predecessors(follower))  # Guard: it may be taken away.
            ):
                blocks.append(follower)
    return blocks[1:]


def _is_short(block: Block) -> bool:
    return bool(block.edges) and len(block.instructions) <= _LONGEST_BLOCK


class Region:
    """The branch that ends `head`, and the first few of its followers."""

    def __init__(self, head: Block, inner: list[Block], at_head: FactOf) -> None:
        self.head, self.inner, self._at_head = head, inner, at_head
        self.blocks = [head, *inner]
        self.code = [instruction for block in inner for instruction in block.instructions[:-1]]
        self.conditions = [block.terminator.args[0] for block in self.blocks if block.terminator.op is Op.BRANCH]
        self.exits = [edge for block in self.blocks for edge in block.edges if edge.block not in inner]
        self._unguarded: dict[Value, Fact] = {}
        self.may_fault = False
        """Whether its code needs the branches before it."""
        for instruction in self.code:
            operands = tuple(map(self.fact_of, instruction.args))
            self.may_fault |= may_fault(instruction.op, operands)
            self._unguarded[instruction] = result_of(instruction.op, operands)  # Guard: other facts rest on branches.

    def fact_of(self, value: Value) -> Fact:
        return self._unguarded.get(value) or self._at_head(value)

    def drop_promises(self) -> None:
        """Before its code may run where the source does not run it."""
        for instruction in self.code:
            instruction.integer = False  # Guard: the promise held only behind the branches.

    def route(self, table: Table, cases: Cases) -> dict[Edge, Cases]:
        """Which of the cases take each edge."""
        reaching, taking = {self.head: cases}, {}
        for block in self.blocks:
            here = reaching.get(block, 0)
            holds = table.truth(block.terminator.args[0]) if block.terminator.op is Op.BRANCH else here
            for edge, share in zip(block.edges, (here & holds, here & ~holds), strict=False):
                taking[edge] = share
                reaching[edge.block] = reaching.get(edge.block, 0) | share
        return taking

    def ends(self, table: Table, cases: Cases) -> dict[Arrival, Cases]:
        """Where the cases leave the region."""
        found: dict[Arrival, Cases] = {}
        for way, share in self.route(table, cases).items():
            if share and way.block not in self.inner:
                found[way.block, way.args] = found.get((way.block, way.args), 0) | share
        return found


def table_of_tests(conditions: list[Value], fact_of: FactOf) -> Table:
    return Table(set(decisions_among(conditions, fact_of)), (), conditions, fact_of)


def facts_at(context: Context, place: Place, root: Instruction) -> FactOf:
    """What a table for `root` may rely on.

    `--fast-math` takes every result to be finite. That is false of a division that has been moved out of its `if`, so
    it is believed only of the values that `root` cannot do without.
    """
    facts = context.facts
    if not context.program.fast_math:  # Guard: a promise may be false.
        return lambda value: facts.at(value, place)
    needed = set(_needed_by(root, _DEPTH))

    def fact_of(value: Value, depth: int = _DEPTH) -> Fact:
        if value in needed or not (isinstance(value, Instruction) and value.op.is_pure):
            return facts.at(value, place)
        return result_of(value.op, tuple([fact_of(arg, depth - 1) for arg in value.args])) if depth else ANYTHING

    return fact_of


def _needed_by(value: Value, depth: int) -> Iterator[Value]:
    yield value
    if isinstance(value, Instruction) and depth:
        for arg in value.args[:1] if value.op is Op.SELECT else value.args:
            yield from _needed_by(arg, depth - 1)


def decisions_among(values: Iterable[Value], fact_of: FactOf) -> Iterator[Instruction]:
    return (value for value in values if isinstance(value, Instruction) and is_decision(value, fact_of))


def is_reversible(op: Op, operands: Iterable[Fact]) -> bool:
    """Whether a branch on such a test can be written the other way round, and so fall into either side."""
    return not ((op in OPPOSITE_WITHOUT_NAN or op in (Op.SAP, Op.SNA)) and any(fact.nan for fact in operands))
