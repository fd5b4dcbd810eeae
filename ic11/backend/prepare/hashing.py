"""Replaces a long chain of tests of one integer with a look at the one key that the integer could be.

    beq x A T; beq x B T; ...        mod k x M; ext c k BIT 1; (window of the keys, on c); mod k k h; beq x rrk T

The constants are sought so that no two keys share `c` and `k`. The comparison is still made, so any other value takes
the default. Small results ride in the low bits of their keys, and others get a window of their own.

The chain is not matched but run, once for each key and once for no key, so it may end in `select` or in `or`.
"""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.lattice import FLAG
from ic11.analysis.uses import Users, find_users
from ic11.backend.context import Context
from ic11.backend.prepare.windows import Room, Writer, allows_windows, drop_unused
from ic11.ir.nodes import (
    ONE,
    ZERO,
    Block,
    Constant,
    Edge,
    Function,
    Instruction,
    Literal,
    Program,
    Value,
    constant,
    resolve,
    resolve_all,
)
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11_emulator.game.arithmetic import is_int32
from ic11_emulator.game.limits import WORD_BITS

_FEWEST_KEYS = 7
_MOST_KEYS = 20
"""For more, a search of any reasonable length fails."""
_MODULI = range(1_000, 21_000)
_KEY_BITS = 32
_LINES_TO_HASH = 3
_LOGIC = (Op.SEQ, Op.SNE, Op.AND, Op.OR, Op.SELECT)


class _Outcome(NamedTuple):
    block: Block
    args: tuple[Value, ...]

    def edge(self) -> Edge:
        return Edge(self.block, self.args)


class _Chain(NamedTuple):
    head: Block
    subject: Value
    hashed: dict[int, _Outcome]
    """Keys that lead to one block, and whose arguments are alike or constant."""
    others: dict[int, _Outcome]
    default: _Outcome

    @property
    def columns(self) -> list[tuple[Value, ...]]:
        return list(zip(*(outcome.args for outcome in self.hashed.values()), strict=True))

    @property
    def rejoins(self) -> bool:
        """Whether a hit and a miss differ only in their arguments."""
        return not self.others and self.default.block is next(iter(self.hashed.values())).block


class _Hash(NamedTuple):
    """A key is in register `key % modulus % width`. A bit of the key, or of the first remainder, gives the row."""

    modulus: int
    width: int
    bit: int
    is_of_remainder: bool

    def place(self, key: int) -> tuple[int, int]:
        remainder = key % self.modulus
        return (remainder if self.is_of_remainder else key) >> self.bit & 1, remainder % self.width


@define_pass(Switch.JUMPS)
def hash_chains(program: Program, context: Context) -> bool:
    changed = False
    for function in program.functions:
        while any(_hash(chain, function, program, context) for chain in _find_chains(function)):
            changed = True
    return changed


def _find_chains(function: Function) -> Iterator[_Chain]:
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


def _run_chain(head: Block, subject: Value, blocks: list[Block]) -> _Chain | None:
    tests = [head.terminator.args[0], *(each for block in blocks for each in block.instructions)]
    keys = [key for each in tests if (key := _key_of(each, subject)) is not None]
    if len(keys) < _FEWEST_KEYS - 1 or not all(map(is_int32, keys)):
        return None
    default = _run(head, subject, math.nan, blocks)
    outcomes = {int(key): _run(head, subject, key, blocks) for key in (*keys, 0.0)}  # A branch on the subject tests 0.
    outcomes = {key: outcome for key, outcome in outcomes.items() if outcome != default}
    kinds: dict[object, list[int]] = defaultdict(list)
    for key, (block, args) in outcomes.items():
        kinds[block, tuple(None if isinstance(arg, Constant) else arg for arg in args)].append(key)
    hashed = {key: outcomes.pop(key) for key in max(kinds.values(), key=len, default=[])[:_MOST_KEYS]}
    return _Chain(head, subject, hashed, outcomes, default) if len(hashed) >= _FEWEST_KEYS else None


def _run(head: Block, subject: Value, key: float, blocks: list[Block]) -> _Outcome:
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
            return _Outcome(edge.block, resolve_all(edge.args, known))
        block, code = edge.block, edge.block.instructions[:-1]


def _hash(chain: _Chain, function: Function, program: Program, context: Context) -> bool:
    if not context.facts.at(chain.subject, chain.head).is_integer:  # Guard: NaN or a fraction names no register.
        return False
    narrowest = math.ceil(len(chain.hashed) / 2)
    if _estimate_gain(chain, narrowest) <= 0 or not allows_windows(program):
        return False
    room = Room(program).during([chain.head.terminator]) - 2  # Guard: another window may be open.
    widths = [width for width in range(narrowest, min(room, narrowest + 2) + 1) if _estimate_gain(chain, width) > 0]
    found = next(filter(None, (_find_hash(tuple(sorted(chain.hashed)), width) for width in widths)), None)
    if not (found and context.choices.pays("hash", chain.head.terminator.span, _estimate_gain(chain, found.width))):
        return False
    _apply(chain, found, function, Writer(context.facts, chain.head.terminator.span))
    return True


def _numbers_in(column: Sequence[Value]) -> list[float]:
    return [cell.value for cell in column if isinstance(cell, Constant)]


def _find_riders(chain: _Chain) -> dict[int, int]:
    """The width of each argument that fits beside the key."""
    riders, spare = {}, WORD_BITS - _KEY_BITS
    for position, column in enumerate(chain.columns):
        numbers = _numbers_in(column)
        if len(set(column)) == 1:
            continue
        # Guard: a field holds no fraction and no sign, and the word must be exact.
        if all(number % 1 == 0 for number in numbers) and min(numbers) >= 0 and max(numbers) < 1 << spare:
            riders[position] = int(max(numbers)).bit_length()
            spare -= riders[position]
    return riders


def _estimate_gain(chain: _Chain, width: int) -> float:
    """The chain has a line for each key, and a `move` for each value of an argument."""
    riders = _find_riders(chain)
    gain = len(chain.hashed) - (width + _LINES_TO_HASH + 1 + bool(riders))
    for position, column in enumerate(chain.columns):
        if len(set(column)) > 1:
            gain += len(set(column)) - (1 if position in riders else width + (not chain.rejoins))
        elif chain.rejoins and isinstance(column[0], Literal):
            gain += 1 + ({column[0], chain.default.args[position]} == {ZERO, ONE})
    return gain


@functools.lru_cache(maxsize=64)
def _find_hash(keys: tuple[int, ...], width: int) -> _Hash | None:
    """First a modulus that puts at most two keys into each register, and then a bit that tells every two apart."""
    for modulus in _MODULI:
        counts = [0] * width
        for key in keys:
            register = key % modulus % width
            if counts[register] == 2:
                break
            counts[register] += 1
        else:
            ranked = sorted(keys, key=lambda key: key % modulus % width)
            pairs = [(a, b) for a, b in itertools.pairwise(ranked) if a % modulus % width == b % modulus % width]
            for is_of_remainder in (False, True):
                bits = (1 << _KEY_BITS) - 1
                for a, b in pairs:
                    bits &= a % modulus ^ b % modulus if is_of_remainder else a ^ b
                if bits:
                    return _Hash(modulus, width, bits.bit_length() - 1, is_of_remainder)
    return None


def _apply(chain: _Chain, found: _Hash, function: Function, out: Writer) -> None:
    head, subject, riders = chain.head, chain.subject, _find_riders(chain)
    remainder = out.emit(Op.MOD, subject, found.modulus)
    row = out.emit(Op.EXT, remainder if found.is_of_remainder else subject, found.bit, 1)
    register = out.emit(Op.MOD, remainder, found.width)

    def open_window(entries: Sequence[Value | float]) -> list[Instruction]:
        """A spare place gets the first key's entry. That key comes to its own place, and so never there."""
        rows = [[entries[0]] * found.width for _ in range(2)]
        for key, entry in zip(chain.hashed, entries, strict=True):
            rows[found.place(key)[0]][found.place(key)[1]] = entry
        return out.open_window(row, *rows)

    starts = {position: sum(list(riders.values())[:number]) for number, position in enumerate(riders)}
    shift = sum(riders.values())
    words = [key << shift for key in chain.hashed]
    for position, start in starts.items():
        numbers = _numbers_in(chain.columns[position])
        words = [word + (int(number) << start) for word, number in zip(words, numbers, strict=True)]
    window = open_window(words)
    args: list[Value] = [column[0] for column in chain.columns]
    for position, width in riders.items():
        args[position] = out.emit(Op.EXT, out.emit(Op.PICK, register, *window), starts[position], width)
    key = out.emit(Op.PICK, register, *window)
    hit = out.emit(Op.SEQ, subject, out.emit(Op.SRA, key, shift) if shift else key, fact=FLAG)

    added = [Block() for _ in range(0 if chain.rejoins else len(chain.others) + 1)]
    if added:
        out.branch(hit, Edge(added[0]), Edge(added[1]) if chain.others else chain.default.edge())
        head.instructions[-1:] = out.take()
    for position, column in enumerate(chain.columns):
        if len(set(column)) > 1 and position not in riders:
            args[position] = out.emit(Op.PICK, register, *open_window(column))
        if chain.rejoins:
            args[position] = _choose(hit, args[position], chain.default.args[position], out)
    out.jump(Edge(next(iter(chain.hashed.values())).block, tuple(args)))
    (added[0] if added else head).instructions[-1:] = out.take()
    misses = [*map(Edge, added[2:]), chain.default.edge()]
    for block, (number, outcome), miss in zip(added[1:], chain.others.items(), misses, strict=False):
        out.branch(out.emit(Op.SEQ, subject, number), outcome.edge(), miss)
        block.instructions = out.take()

    position = function.blocks.index(head) + 1
    function.blocks[position:position] = added
    reached = ControlFlow(function).position
    function.blocks = [block for block in function.blocks if block in reached]
    drop_unused(function)


def _choose(hit: Instruction, yes: Value, no: Value, out: Writer) -> Value:
    if (yes, no) == (ONE, ZERO):
        return hit
    if (yes, no) == (ZERO, ONE):
        return out.emit(Op.SEQ, hit, 0)
    return yes if yes is no else out.emit(Op.SELECT, hit, yes, no)
