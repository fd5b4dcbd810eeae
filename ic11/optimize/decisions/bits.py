"""Puts a flag or a small number into a word with one `ins`, where the bits that it goes to are clear.

    if (c) mask |= 1 << i;        ins mask c i 1
    low + high * 256              ins low high 8 WIDTH

Among clear bits `|`, `^` and `+` are one operation, and so is `ins`, on a word that is whole and not negative. Bits are
clear if the word is too small for them or was built without them. In a loop they are clear if the word starts at 0,
and each round sets only the bit that the counter names.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.facts import Facts
from ic11.analysis.lattice import LARGEST_INTEGER, Fact
from ic11.analysis.uses import find_users
from ic11.ir.nodes import ONE, ZERO, Block, Constant, Edge, Function, Instruction, Literal, Value, constant
from ic11.ir.operations import TESTS, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks, make_jump
from ic11.optimize.context import Context
from ic11.optimize.costs import is_fused
from ic11.optimize.decisions.regions import is_reversible
from ic11.optimize.rules.bitwise import exponent_of
from ic11_emulator.game.limits import WORD_BITS

_UNIONS = (Op.OR, Op.XOR, Op.ADD)
_ANY_BITS = -1
_DEPTH = 12


class _Field(NamedTuple):
    """`content << start`, or 0 unless `condition` goes the way that `holds` says."""

    content: Value
    start: Value
    condition: Value | None = None
    holds: bool = True


@define_function_pass(Switch.EXPRESSIONS)
def insert_bits(function: Function, context: Context) -> bool:
    unions = [
        (block, each, word, term, field)
        for block in function.blocks
        for each in block.instructions
        if each.op in _UNIONS
        for word, term in (each.args, each.args[::-1])
        if not isinstance(word, Literal) and (field := _as_field(term))
    ]
    if not unions:
        return False
    inserter = _Inserter(function, context)
    return any(inserter.insert(*union) for union in unions)


def _as_field(term: Value) -> _Field | None:
    match term:
        case Constant(number) if (start := exponent_of(number)) is not None:
            return _Field(ONE, constant(start))
        case Instruction(Op.SLL, (content, start)):
            return _Field(content, start)
        case Instruction(Op.MUL, (content, Constant(factor))) if start := exponent_of(factor):
            return _Field(content, constant(start))
        case Instruction(Op.SELECT, (condition, chosen, other)) if ZERO in (chosen, other):
            bit = _as_field(chosen if other is ZERO else other)
            if bit and bit.content is ONE and not bit.condition:  # Guard: the flag is all that will be put in.
                return bit._replace(condition=condition, holds=other is ZERO)
    return None


class _Inserter:
    def __init__(self, function: Function, context: Context) -> None:
        self.function, self.context = function, context
        self.flow, self.users = ControlFlow(function), find_users(function)

    def insert(self, block: Block, union: Instruction, word: Value, term: Value, field: _Field) -> bool:
        if isinstance(term, Instruction) and self.users[term] != [union]:
            return False
        place, result = block, union
        if field.content is ONE and not field.condition:
            if not (found := self._find_condition(block, union, word, term)):
                return False
            place, result, condition, holds = found
            field = field._replace(condition=condition, holds=holds)
        if self._outlives(word, union, result):
            return False
        words = _Words(self.flow, self.context.facts, place)
        width = words.width_of(field)
        if not (width and words.is_clear(word, field.start, width, union)):  # Guard: `ins` would wipe those bits.
            return False
        gain = isinstance(term, Instruction) + (result is not union) - self._cost_of_flag(field, result, place)
        if not self.context.choices.pays("insert", union.span, gain - 0.25):
            return False
        self._replace(place, result, word, field, width)
        return True

    def _find_condition(
        self, block: Block, union: Instruction, word: Value, term: Value
    ) -> tuple[Block, Instruction, Value, bool] | None:
        """The `select` or the branch that does nothing but choose between the word with its new bit and without."""
        match self.users[union]:
            # Guard: the other arm must be the word.
            case [Instruction(Op.SELECT, (condition, *arms)) as choice] if {*arms} == {union, word}:
                return self.flow.home[choice], choice, condition, arms[0] is union
            case [jump] if jump is block.terminator and jump.op is Op.JUMP and len(self.flow.incoming[block]) == 1:
                (head, way_in), onward = self.flow.incoming[block][0], jump.edges[0]
                without = onward.block, tuple(word if arg is union else arg for arg in onward.args)
                if (
                    head.terminator.op is Op.BRANCH
                    and not block.parameters
                    and {*block.instructions[:-1]} <= {union, term}  # Guard: the arm will go.
                    and any((edge.block, edge.args) == without for edge in head.edges)  # Guard: the ways must agree.
                ):
                    return head, head.terminator, head.terminator.args[0], way_in is head.edges[0]
        return None

    def _outlives(self, word: Value, union: Instruction, result: Instruction) -> bool:
        """`ins` works in place, so a word that is needed afterwards takes a `move`."""
        home = self.flow.home
        return any(
            user not in (union, result) and not self.flow.dominates(home[user], home[result])
            for user in self.users[word]
        )

    def _cost_of_flag(self, field: _Field, result: Instruction, place: Block) -> int:
        """A branch has its test for nothing, but needs a jump if NaN keeps it from being reversed."""
        condition, facts = field.condition, self.context.facts
        if not (isinstance(condition, Instruction) and condition.op in TESTS):
            return int(condition is not None and not (field.holds and facts.at(condition, place).is_flag))
        is_plain = is_reversible(condition.op, (facts.at(arg, place) for arg in condition.args))
        if not field.holds:
            return (result.op is Op.BRANCH) + (not is_plain)
        return int(is_plain and is_fused(condition, self.users))

    def _replace(self, place: Block, result: Instruction, word: Value, field: _Field, width: int) -> None:
        code, content = [], field.content
        if field.condition:
            code.append(content := Instruction(Op.SNE if field.holds else Op.SEQ, (field.condition, ZERO), result.span))
        code.append(inserted := Instruction(Op.INS, (word, content, field.start, constant(width)), result.span))
        position = place.instructions.index(result)
        place.instructions[position:position] = code
        if result.op is not Op.BRANCH:
            self.function.replace_instructions({result: inserted})
            return
        arm = result.edges[not field.holds].block
        onward = arm.edges[0]
        args = tuple(inserted if arg in arm.instructions else arg for arg in onward.args)
        make_jump(result, Edge(onward.block, args))
        drop_unreachable_blocks(self.function)


def _bits_within(fact: Fact) -> int:
    if not (fact.whole and fact.is_within(0, LARGEST_INTEGER)):  # Guard: other numbers are more than their bits.
        return _ANY_BITS
    return int(fact.high) if fact.low == fact.high else (1 << int(fact.high).bit_length()) - 1


def _span(start: Fact, width: int) -> int:
    """All bits that a field may cover."""
    if not start.is_within(0, WORD_BITS):
        return _ANY_BITS
    return (1 << math.ceil(start.high) + width) - (1 << math.floor(start.low))


class _Words:
    """Which bits may be set in the values at the end of a block."""

    def __init__(self, flow: ControlFlow, facts: Facts, place: Block) -> None:
        self.flow, self.facts, self.place = flow, facts, place
        self._bits: dict[Value, int] = {}

    def width_of(self, field: _Field) -> int | None:
        bits, start = self._bits_here(field.content), self.facts.at(field.start, self.place)
        width = bits.bit_length()
        if bits < 0 or not start.whole or not start.is_within(0, WORD_BITS - width):  # Guard: it must be a field.
            return None
        return width

    def is_clear(self, word: Value, start: Value, width: int, union: Instruction) -> bool:
        if not self._bits_here(word) & _span(self.facts.at(start, self.place), width):  # Guard: it must be clear.
            return True
        return width == 1 and self._gathers(word, start, union)  # Guard: a wider field reaches the next round's.

    def _bits_here(self, value: Value) -> int:
        return self._bits_of(value, _DEPTH) & _bits_within(self.facts.at(value, self.place))

    def _bits_of(self, value: Value, depth: int) -> int:
        """`_ANY_BITS` unless the value is whole and not negative."""
        if value not in self._bits:
            self._bits[value] = _bits_within(self.facts[value])  # For a loop that comes round to this value.
            bits = self._bits_from_parts(value, depth - 1) if depth else _ANY_BITS
            if bits <= LARGEST_INTEGER:  # Guard: a shift wraps round.
                self._bits[value] &= bits
        return self._bits[value]

    def _bits_from_parts(self, value: Value, depth: int) -> int:
        match value:
            case Instruction(Op.INS, (word, _, start, Constant(1))):
                return self._bits_of(word, depth) | _span(self.facts[start], 1)
            case Instruction(op, args) if op in _UNIONS:
                first, second = (self._bits_of(arg, depth) for arg in args)
                if op is Op.ADD and first & second:  # Guard: a carry sets other bits.
                    return _ANY_BITS
                return first | second
            case Instruction(Op.SLL | Op.MUL) if field := _as_field(value):
                content = self._bits_of(field.content, depth)
                return _span(self.facts[field.start], content.bit_length()) if content >= 0 else _ANY_BITS
        options = self._options(value)
        found = 0 if options else _ANY_BITS
        for option in options:
            found |= self._bits_of(option, depth)
        return found

    def _options(self, value: Value) -> list[Value]:
        """What a `select` or a parameter may be."""
        if isinstance(value, Instruction):
            return [*value.args[1:]] if value.op is Op.SELECT else []
        block = self.flow.home.get(value)
        if block is None or value not in block.parameters:
            return []
        return [edge.args[block.parameters.index(value)] for _, edge in self.flow.incoming[block]]

    def _gathers(self, word: Value, start: Value, union: Instruction) -> bool:
        """Whether the word has only bits of earlier rounds, in a loop whose counter never returns to them."""
        match start:
            case Instruction(Op.ADD, (counter, Constant())) | Instruction(Op.SUB, (Constant(), counter)) | counter:
                header = self.flow.home[word]
        if not {word, counter}.issubset(header.parameters):  # Guard: one loop must have both.
            return False
        if not self.facts[counter].is_integer:
            return False
        steps = set()
        for earlier, next_counter in zip(self._options(word), self._options(counter), strict=True):
            if earlier is ZERO:
                continue
            if not {word, union}.issuperset(self._origins(earlier, header, _DEPTH)):  # Guard: other bits may be set.
                return False
            match next_counter:
                case Instruction(Op.ADD, (same, Constant(step))) if same is counter:  # Guard: it must move on.
                    steps.add(step)
                case _:
                    return False
        return steps in ({1}, {-1})  # Guard: it must not stand still or turn round.

    def _origins(self, value: Value, header: Block, depth: int) -> Iterator[Value]:
        """Looks through the choices that are made within one round."""
        if depth and value not in header.parameters and (options := self._options(value)):
            for option in options:
                yield from self._origins(option, header, depth // 2)
        else:
            yield value
