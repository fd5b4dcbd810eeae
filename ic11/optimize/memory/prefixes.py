"""Drops the initial values of an array in which each cell is written before it is read, as in a list that grows.

For each column, the analysis follows claims of one form: all rows below `x + k` have been written. They hold for
`0 + 0`. A store at the limit raises it, a parameter inherits the claim of its argument, and `x < y` hands the claim of
`y` to `x`. A row outside the array is undefined, so it counts as written.
"""

import math
from collections import Counter

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.facts import Facts
from ic11.analysis.indexing import Access
from ic11.analysis.variables import without_steps
from ic11.ir.nodes import UNDEFINED, ZERO, Block, Constant, Edge, Instruction, Program, Value
from ic11.ir.operations import OPPOSITE, OPPOSITE_WITHOUT_NAN, Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context

_Claims = dict[Value, float]
"""`k` for each `x`."""
_Term = tuple[Value, float]

_PATIENCE = 3
"""A claim that a loop has weakened so often is given up."""


@define_pass(Switch.LEVEL)
def drop_unread_starts(program: Program, context: Context) -> bool:
    changed = False
    for storage, accesses in context.arrays.items() if program.globals else ():
        stores = [each for each in accesses if each.instruction.op is Op.STORE]
        strides = {each.stride for each in accesses if each.subscript}
        if storage.loaded or set(storage.initial) <= {UNDEFINED} or not stores or len(strides) != 1:
            continue
        if any(each.function is not program.entry for each in accesses):  # Guard: calls are not followed.
            continue
        if not all(context.facts[each.subscript or ZERO].whole for each in accesses):  # Guard: row 1.5 shifts columns.
            continue
        (stride,), flow = strides, ControlFlow(program.entry)
        loads_and_stores = [each for each in accesses if each.instruction.op is not Op.ZERO]
        for column in range(min(stride, storage.size)):
            rows = {each.instruction: each for each in loads_and_stores if each.base.offset % stride == column}
            cells = storage.initial[column::stride]
            if set(cells) != {UNDEFINED} and _Prefix(rows, stride, context.facts).covers_loads(flow):
                storage.initial[column::stride], changed = [UNDEFINED] * len(cells), True
    return changed


class _Prefix:
    def __init__(self, accesses: dict[Instruction, Access], stride: int, facts: Facts) -> None:
        self.accesses, self.stride, self.facts = accesses, stride, facts

    def covers_loads(self, flow: ControlFlow) -> bool:
        """Claims only ever weaken, so a load that is not covered at first never will be."""
        known: dict[Block, _Claims] = {flow.order[0]: {ZERO: 0}}
        losses: Counter[tuple[Block, Value]] = Counter()
        pending = {flow.order[0]}
        while pending:
            pending.remove(block := min(pending, key=flow.position.__getitem__))
            claims = dict(known[block])
            if not self.run(block, claims):
                return False
            for edge in block.edges:
                arriving = self.follow(block, edge, claims)
                old = known.get(edge.block, arriving)
                losses.update((edge.block, x) for x in old if arriving.get(x, math.inf) < old[x])
                new = {x: min(old[x], arriving[x]) for x in old if x in arriving and losses[edge.block, x] < _PATIENCE}
                new.setdefault(ZERO, 0)
                if new != known.get(edge.block):
                    known[edge.block] = new
                    pending.add(edge.block)
        return True

    def term(self, value: Value) -> _Term | None:
        root, step = (ZERO, value.value) if isinstance(value, Constant) else without_steps(value)
        if not all(self.facts[each].is_integer for each in (root, value)):  # Guard: `x < y` must mean `x + 1 <= y`.
            return None
        return root, step

    def run(self, block: Block, claims: _Claims) -> bool:
        """Raise the claims by its stores, and say whether they cover its loads."""
        stored: set[_Term] = set()
        for access in (self.accesses[each] for each in block.instructions if each in self.accesses):
            subscript, first = access.subscript or ZERO, access.base.offset // self.stride
            term = self.term(subscript)
            if access.instruction.op is Op.LOAD:
                is_claimed = term and term[1] + first < claims.get(term[0], -math.inf)
                last = min(self.facts.at(subscript, block).high + first, (access.base.storage.size - 1) // self.stride)
                if not is_claimed and last >= claims[ZERO]:  # Guard: it may find the initial value.
                    return False
            elif term:
                stored.add((x := term[0], term[1] + first))
                while (x, claims.get(x)) in stored:
                    claims[x] += 1
        return True

    def follow(self, block: Block, edge: Edge, before: _Claims) -> _Claims:
        """The claims at the edge's target."""
        claims = dict(before)
        for lower, upper, gap in _orderings(block, edge):
            low, high = self.term(lower), self.term(upper)
            if low and high and high[0] in before:
                claims[low[0]] = max(claims.get(low[0], -math.inf), before[high[0]] - high[1] + gap + low[1])
        claims[ZERO] = max(k + self.facts.along(x, edge).low for x, k in claims.items())
        passed = {
            parameter: claims[term[0]] - term[1]
            for parameter, arg in zip(edge.block.parameters, edge.args, strict=True)
            if (term := self.term(arg)) and term[0] in claims
        }
        for parameter in edge.block.parameters:  # Guard: what held of its last value says nothing of the next.
            claims.pop(parameter, None)
        return claims | passed


def _orderings(block: Block, edge: Edge) -> list[tuple[Value, Value, int]]:
    """Each `lower + gap <= upper` that holds on an edge, if the two are integers."""
    match block.terminator.args:
        case [Instruction(op, (left, right))] if block.terminator.op is Op.BRANCH:
            holding = op if edge is block.edges[0] else (OPPOSITE | OPPOSITE_WITHOUT_NAN).get(op)
            upwards = [(left, right, int(holding is Op.SLT))] * (holding in (Op.SLT, Op.SLE, Op.SEQ))
            return upwards + [(right, left, int(holding is Op.SGT))] * (holding in (Op.SGT, Op.SGE, Op.SEQ))
    return []
