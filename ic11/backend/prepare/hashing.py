"""Replaces a long chain of tests of one integer with a look at the one key that the integer could be.

    beq x A T; beq x B T; ...        mod k x M; ext c k BIT 1; (window of the keys, on c); mod k k h; beq x rrk T

The constants are sought so that no two keys share `c` and `k`. The comparison is still made, so any other value takes
the default. Small results ride in the low bits of their keys. Others get further windows, as many to a word as fit.
"""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.lattice import FLAG
from ic11.backend.context import Context
from ic11.backend.prepare.key_chains import Chain, find_chains
from ic11.backend.prepare.windows import Room, allows_windows, open_window
from ic11.backend.prepare.writer import Writer, drop_unused
from ic11.ir.nodes import ONE, ZERO, Block, Constant, Edge, Function, Instruction, Literal, Program, Value
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11_emulator.game.limits import WORD_BITS

_MODULI = range(1_000, 21_000)
_KEY_BITS = 32
_LINES_TO_HASH = 3

_Word = dict[int, range]
"""The bits of some arguments, by their positions."""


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
        while any(_hash(chain, function, program, context) for chain in find_chains(function)):
            changed = True
    return changed


def _hash(chain: Chain, function: Function, program: Program, context: Context) -> bool:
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


def _width_of(cells: Sequence[Value]) -> float:
    """The bits of a field that holds any of them."""
    numbers = [cell.value for cell in cells if isinstance(cell, Constant)]
    # Guard: a field holds nothing but a number without a fraction or a sign.
    if len(numbers) < len(cells) or any(number % 1 != 0 for number in numbers) or min(numbers) < 0:
        return math.inf
    return int(max(numbers)).bit_length()


def _pack_arguments(chain: Chain) -> tuple[list[_Word], list[int]]:
    """The words for the arguments that vary, of which the first also holds the key, and those that share with none."""
    words: list[_Word] = [{}]
    alone = []
    for position, column in enumerate(chain.columns):
        if len(set(column)) == 1:
            continue
        width = _width_of(column)
        words.append({})
        for word in words:
            start = _bits_of(word)
            if start + width + _KEY_BITS * (word is words[0]) <= WORD_BITS:  # Guard: the word must be exact.
                word[position] = range(start, start + int(width))
                break
        else:
            alone.append(position)
    alone += [position for word in words[1:] if len(word) == 1 for position in word]
    return [words[0], *(word for word in words[1:] if len(word) > 1)], alone


def _bits_of(word: _Word) -> int:
    return sum(map(len, word.values()))


def _fill(word: _Word, args: Sequence[Value]) -> int | None:
    """The word that holds these arguments, if they fit."""
    if any(_width_of([args[position]]) > len(bits) for position, bits in word.items()):  # Guard: a default may not.
        return None
    return sum(int(arg.value) << word[at].start for at, arg in enumerate(args) if at in word and type(arg) is Constant)


def _estimate_gain(chain: Chain, width: int) -> float:
    """The chain has a line for each key, and a `move` for each value of an argument."""
    words, alone = _pack_arguments(chain)
    gain = len(chain.hashed) - (width * (len(words) + len(alone)) + _LINES_TO_HASH + 1 + bool(words[0]))
    for position, column in enumerate(chain.columns):
        if len(set(column)) > 1:
            gain += len(set(column)) - (position not in alone or not chain.rejoins)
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


def _apply(chain: Chain, found: _Hash, function: Function, out: Writer) -> None:
    head, subject, (words, alone) = chain.head, chain.subject, _pack_arguments(chain)
    remainder = out.emit(Op.MOD, subject, found.modulus)
    row = out.emit(Op.EXT, remainder if found.is_of_remainder else subject, found.bit, 1)
    register = out.emit(Op.MOD, remainder, found.width)

    def window_of(entries: Sequence[Value | float]) -> list[Instruction]:
        """A spare place gets the first key's entry. That key comes to its own place, and so never there."""
        rows = [[entries[0]] * found.width for _ in range(2)]
        for key, entry in zip(chain.hashed, entries, strict=True):
            rows[found.place(key)[0]][found.place(key)[1]] = entry
        return open_window(out, row, *rows)

    def entries(word: _Word) -> list[int]:
        return [_fill(word, outcome.args) or 0 for outcome in chain.hashed.values()]

    shift = _bits_of(words[0])
    window = window_of([(key << shift) + riders for key, riders in zip(chain.hashed, entries(words[0]), strict=True)])
    key = out.emit(Op.PICK, register, *window)
    hit = out.emit(Op.SEQ, subject, out.emit(Op.SRA, key, shift) if shift else key, fact=FLAG)

    added = [Block() for _ in range(0 if chain.rejoins else len(chain.others) + 1)]
    if added:
        out.branch(hit, Edge(added[0]), Edge(added[1]) if chain.others else chain.default.edge())
        head.instructions[-1:] = out.take()
    args: list[Value] = [column[0] for column in chain.columns]
    undecided = set(range(len(args)) if chain.rejoins else ())
    for word in words:
        window = window if word is words[0] else window_of(entries(word))
        chosen = None
        if chain.rejoins and len(word) > 1 and (default := _fill(word, chain.default.args)) is not None:
            chosen = out.emit(Op.SELECT, hit, out.emit(Op.PICK, register, *window), default)
            undecided -= word.keys()
        for position, bits in word.items():
            args[position] = out.emit(Op.EXT, chosen or out.emit(Op.PICK, register, *window), bits.start, len(bits))
    for position, column in enumerate(chain.columns):
        if position in alone:
            args[position] = out.emit(Op.PICK, register, *window_of(column))
        if position in undecided:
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
