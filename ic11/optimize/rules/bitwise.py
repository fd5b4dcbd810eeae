"""Identities of bit operations, among them those that take away the wrapping of C's narrow and unsigned types.

Most rest on one idea. A mask or a field looks only at the low bits of its operand, and the low bits of a sum, a
product or a left shift depend only on the low bits of theirs. So inner masks can go, while every step stays exact.
"""

import math

from ic11.analysis.transfer import result_of
from ic11.analysis.wraps import as_wrap
from ic11.ir.nodes import ZERO, Constant, Instruction, Value, constant
from ic11.ir.operations import Op
from ic11.optimize.rules.rewriting import Rule, Site
from ic11_emulator.game.limits import WORD_BITS

_DEPTH = 8


def exponent_of(number: float) -> int | None:
    """The n for which the number is 2^n, between 0 and 53."""
    fraction, exponent = math.frexp(number)
    return exponent - 1 if fraction == 0.5 and 1 <= exponent <= WORD_BITS + 1 else None


def _fits(value: Value, width: float, site: Site) -> bool:
    return site[value].whole and site[value].is_within(0, 2**width - 1)


def without_idle_wrap(value: Instruction, site: Site) -> Value:
    """In `while (i-- > 0)` the wrap is needed where it stands, but not where its result is used."""
    if (wrap := as_wrap(value)) and type(total := wrap.operand) is Instruction and total.op is Op.ADD:
        return total if wrap.is_idle(result_of(Op.ADD, tuple([site[arg] for arg in total.args]))) else value
    return value


def _low_bits(value: Value, width: int, site: Site, depth: int = _DEPTH) -> Value | None:
    """A cheaper integer that equals this one modulo 2^width, if there is one."""
    if not (isinstance(value, Instruction) and depth and site.is_private(value) and site[value].is_integer):
        return None
    found = _without_wrapping(value, width, site)
    if found is None and value.op in (Op.ADD, Op.SUB, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.SLL):
        left, right = value.args
        if simpler := _low_bits(left, width, site, depth - 1):
            found = site.emit(value.op, simpler, right)
        if not (found and site[found].is_integer) and value.op is not Op.SLL:
            found = (simpler := _low_bits(right, width, site, depth - 1)) and site.emit(value.op, left, simpler)
    return found if found and site[found].is_integer else None


def _without_wrapping(value: Instruction, width: int, site: Site) -> Value | None:
    period = 2**width
    match value:
        case Instruction(Op.AND, (x, Constant(mask))) if (mask + 1) % period == 0:
            return x
        case Instruction(Op.ADD, (Instruction(Op.XOR, (x, Constant(sign))), Constant(step))) if exponent_of(sign):
            is_exact = step % 1 == 0 and abs(sign + step) < 2**WORD_BITS and site[x].is_integer
            if is_exact and 2 * sign % period == 0:  # Modulo twice its weight, to flip a bit is to add it.
                return site.emit(Op.ADD, x, sign + step) if sign + step else x
        case Instruction(
            Op.ADD,
            (Instruction(Op.MUL, (x, low)), Instruction(Op.MOD, (Instruction(Op.MUL, (same, high)), Constant(size)))),
        ) if x is same and size % period == 0 and all(site[each].is_integer for each in (x, low, high)):
            return _whole_product(x, low, high, site)
    return None


def _whole_product(x: Value, low: Value, high: Value, site: Site) -> Value | None:
    """A product that was taken in two halves in case it needed 64 bits."""
    if not result_of(Op.MUL, (site[x], site[high])).is_integer:
        return None
    match low, high:
        case Constant(first), Constant(second) if abs(first) + abs(second) < 2**WORD_BITS:
            return site.emit(Op.MUL, x, first + second)
        case _, Instruction(Op.SUB, (y, taken)) if taken is low and site[y].is_integer:
            return site.emit(Op.MUL, x, y)
    return None


def _logical(result: Instruction, site: Site) -> Value | None:
    match result.op, result.args:
        case Op.OR | Op.XOR | Op.SLL | Op.SRA, (x, Constant(0)) if site[x].is_integer:
            return x
        case Op.OR, (x, y) if x is y and site[x].is_integer:
            return x
        case Op.XOR, (x, Constant(sign)) if (width := exponent_of(sign)) and _fits(x, width, site):
            return site.emit(Op.ADD, x, sign)
        case Op.XOR, (Instruction(Op.AND, (x, Constant(mask))), Constant(sign)) if exponent_of(sign):
            if mask == 2 * sign - 1 and site[x].whole and site[x].is_within(-sign, sign - 1):
                return site.emit(Op.ADD, x, sign)  # The first half of a signed wrap, whose second subtracts it again.
        case Op.NOT, (Instruction(Op.OR, (x, y)) as either,) if site.is_private(either):
            return site.emit(Op.NOR, x, y)
        case Op.NOT, (Instruction(Op.NOT, (x,)),) if site[x].is_integer:
            return x
    return None


def _and(result: Instruction, site: Site) -> Value | None:
    match result.args:
        case x, y if (x is y or site[y].constant == -1) and site[x].is_integer:
            return x
        case x, Constant(mask) if site[result.args[1]].is_integer and mask > 0:
            if length := exponent_of(mask + 1):
                if _fits(x, length, site):
                    return x
                match x:
                    case Instruction(Op.SRA, (word, start)) if site[start].is_within(0, WORD_BITS - length):
                        return site.emit(Op.EXT, word, start, length)
            return (simpler := _low_bits(x, int(mask).bit_length(), site)) and site.emit(Op.AND, simpler, mask)
    return None


def _field_of(instruction: Value) -> range | None:
    """The bits that an `ext` or an `ins` works on, if they are known and the chip allows them."""
    match instruction:
        case Instruction(Op.EXT | Op.INS, (*_, Constant(start), Constant(length))) if start % 1 == length % 1 == 0:
            return range(int(start), int(start + length)) if 0 <= start < start + length <= WORD_BITS else None
    return None


def _are_apart(one: range, other: range) -> bool:
    return one.stop <= other.start or other.stop <= one.start


def _extract(result: Instruction, site: Site) -> Value | None:
    if not (field := _field_of(result)):
        return None
    word, *place = result.args
    if field.start == 0 and _fits(word, len(field), site):
        return word
    if isinstance(word, Instruction) and word.op is Op.INS and (written := _field_of(word)):
        before, value = word.args[:2]
        if written == field and (site.is_private(word) or _fits(value, len(field), site)):
            return site.emit(Op.EXT, value, 0, len(field))
        if _are_apart(written, field) and site.is_private(word) and site[before].is_integer:
            return site.emit(Op.EXT, before, *place)
    return (simpler := _low_bits(word, field.stop, site)) and site.emit(Op.EXT, simpler, *place)


def _insert(result: Instruction, site: Site) -> Value | None:
    """Into a literal, an `ins` takes a `move` as well."""
    if not (field := _field_of(result)):
        return None
    word, value, *place = result.args
    if word is ZERO and field.start == 0:
        return site.emit(Op.EXT, value, *place)
    if isinstance(word, Constant) and _fits(value, len(field), site) and (word is ZERO or field.start == 0):
        rest = constant(Op.INS.evaluate(word.value, 0, field.start, len(field)))
        return site.emit(Op.SLL, value, field.start) if word is ZERO else site.emit(Op.ADD, value, rest)
    if isinstance(word, Instruction) and word.op is Op.INS and site.is_private(word) and (earlier := _field_of(word)):
        before, *rest_of_earlier = word.args
        if earlier == field:
            return site.emit(Op.INS, before, value, *place)
        if _are_apart(earlier, field) and isinstance(value, Constant) and not isinstance(word.args[1], Constant):
            return site.emit(Op.INS, site.emit(Op.INS, before, value, *place), *rest_of_earlier)  # Literals gather.
    return (simpler := _low_bits(value, len(field), site)) and site.emit(Op.INS, word, simpler, *place)


BIT_RULES: dict[Op, Rule] = {
    Op.AND: _and,
    Op.EXT: _extract,
    Op.INS: _insert,
    **dict.fromkeys((Op.OR, Op.XOR, Op.NOT, Op.SLL, Op.SRA), _logical),
}
