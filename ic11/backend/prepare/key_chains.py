"""Finds the long chains of tests that compare one value with constant keys, and where each key leads.

A chain is not matched but run, once for each key and once for no key, so it may end in `select` or in `or`.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import ONE, ZERO, Block, Constant, Edge, Function, Instruction, Value, constant, resolve, resolve_all
from ic11.ir.operations import Op
from ic11_emulator.game.arithmetic import is_int32
from ic11_emulator.game.limits import MAX_LINES

_FEWEST_KEYS = 7
_MOST_KEYS = 20
"""For more, the search for a hash fails in any reasonable time."""
_MOST_TESTS = MAX_LINES
"""A chain is run once for each key, which is too slow for one with more tests than a chip has lines."""
_LOGIC = (Op.SEQ, Op.SNE, Op.AND, Op.OR, Op.SELECT)


class Outcome(NamedTuple):
    block: Block
    args: tuple[Value, ...]

    def edge(self) -> Edge:
        return Edge(self.block, self.args)


class Chain(NamedTuple):
    head: Block
    subject: Value
    hashed: dict[int, Outcome]
    """Keys that lead to one block, and whose arguments are alike or constant."""
    others: dict[int, Outcome]
    default: Outcome

    @property
    def columns(self) -> list[tuple[Value, ...]]:
        return list(zip(*(outcome.args for outcome in self.hashed.values()), strict=True))

    @property
    def rejoins(self) -> bool:
        """Whether a hit and a miss differ only in their arguments."""
        return not self.others and self.default.block is next(iter(self.hashed.values())).block


def find_chains(function: Function) -> Iterator[Chain]:
    if sum(each.op in (Op.SEQ, Op.SNE) for each in function.instructions()) < _FEWEST_KEYS:
        return
    flow, users = ControlFlow(function), find_users(function)
    seen: set[Block] = set()
    for head in flow.order:
        if head in seen or head.terminator.op is not Op.BRANCH:
            continue
        match head.terminator.args[0]:
            case Instruction(Op.SEQ | Op.SNE, (subject, Constant())) | subject:
                blocks = [head]
        for block in blocks:
            blocks += [
                edge.block
                for edge in block.edges
                if len(flow.incoming[edge.block]) == 1  # So the blocks form a tree, and no loop.
                and _only_decides(edge.block, subject, users)
            ]
        seen.update(blocks)
        if chain := _run_chain(head, subject, blocks[1:]):
            yield chain


def _only_decides(block: Block, subject: Value, users: Users) -> bool:
    """Whether all that the block does follows from which key the subject is."""
    *code, last = block.instructions
    flags: set[Value] = {ZERO, ONE}
    for each in code:
        if _key_of(each, subject) is not None or (each.op in _LOGIC and flags.issuperset(each.args)):
            flags.add(each)
        elif each.op is not Op.SELECT or each.args[0] not in {subject, *flags}:  # Guard: it cannot be skipped.
            return False
    return (
        not block.parameters
        and last.op is not Op.RETURN
        and {subject, *flags}.issuperset(last.args)  # Guard: something else has a say.
        and all(user in block.instructions for each in code for user in users[each])  # Guard: the block will go.
    )


def _key_of(value: Value, subject: Value) -> float | None:
    match value:
        case Instruction(Op.SEQ | Op.SNE, (tested, Constant(key))) if tested is subject:  # Guard: it is this chain's.
            return key
    return None


def _run_chain(head: Block, subject: Value, blocks: list[Block]) -> Chain | None:
    tests = [head.terminator.args[0], *(each for block in blocks for each in block.instructions)]
    keys = [key for each in tests if (key := _key_of(each, subject)) is not None]
    if not _FEWEST_KEYS - 1 <= len(keys) <= _MOST_TESTS or not all(map(is_int32, keys)):
        return None
    default = _run(head, subject, math.nan, blocks)
    outcomes = {int(key): _run(head, subject, key, blocks) for key in (*keys, 0.0)}  # A branch on the subject tests 0.
    outcomes = {key: outcome for key, outcome in outcomes.items() if outcome != default}
    kinds: dict[object, list[int]] = defaultdict(list)
    for key, (block, args) in outcomes.items():
        kinds[block, tuple(None if isinstance(arg, Constant) else arg for arg in args)].append(key)
    hashed = {key: outcomes.pop(key) for key in max(kinds.values(), key=len, default=[])[:_MOST_KEYS]}
    return Chain(head, subject, hashed, outcomes, default) if len(hashed) >= _FEWEST_KEYS else None


def _run(head: Block, subject: Value, key: float, blocks: list[Block]) -> Outcome:
    """Where the chain leads if the subject is the key. NaN stands for every value that is no key."""
    known: dict[Value, Value] = {}

    def number(value: Value) -> float:
        literal = known.get(value, value)
        return literal.value if isinstance(literal, Constant) else key

    block, code = head, [each for each in head.terminator.args if isinstance(each, Instruction) and each is not subject]
    while True:
        for each in code:
            if each.op is Op.SELECT:
                known[each] = resolve(each.args[1 if number(each.args[0]) else 2], known)
            else:
                known[each] = constant(each.op.evaluate(*map(number, each.args)))
        edge = block.edges[0 if all(map(number, block.terminator.args)) else 1]
        if edge.block not in blocks:
            return Outcome(edge.block, resolve_all(edge.args, known))
        block, code = edge.block, edge.block.instructions[:-1]
