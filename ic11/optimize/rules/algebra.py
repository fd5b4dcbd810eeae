"""Identities of arithmetic. Each holds bit for bit, but for the sign of a zero, which the language leaves open.

Literals stand on the right of a commutative operation, and `x - 3` is `x + -3`. Sums and products are regrouped
only among integers, where they are exact, or where the result may be `INEXACT`.
"""

import math

from ic11.analysis.lattice import LARGEST_INTEGER
from ic11.ir.nodes import ZERO, Address, Constant, Instruction, Literal, Value, constant
from ic11.ir.operations import ROUNDINGS, Op
from ic11.optimize.rules.bitwise import exponent_of
from ic11.optimize.rules.rewriting import Rule, Site


def are_exact(site: Site, *values: Value) -> bool:
    """Whether arithmetic among these values is that of the real numbers."""
    return site.may_regroup or all(site[value].is_integer for value in values)


def shifted(literal: Value, distance: float) -> Literal | None:
    """`literal + distance`, if that is a literal and no digit is lost."""
    match literal:
        case Constant(number) if abs(number + distance) < LARGEST_INTEGER:
            return constant(number + distance)
        case Address(storage, offset) if distance % 1 == 0 and abs(offset + distance) < 2**31:
            return storage.at(offset + int(distance))
    return None


def _add(total: Instruction, site: Site) -> Value | None:
    match total.args:
        case x, Constant(0):
            return x
        case (Address() as address, Constant(step)) | (Constant(step), Address() as address):
            return shifted(address, step)
        case (Instruction(Op.SUB, (Constant(0), y)), x) | (x, Instruction(Op.SUB, (Constant(0), y))):
            return site.emit(Op.SUB, x, y)
        case Instruction(Op.ADD | Op.SUB) as inner, Literal() as outer if are_exact(
            site, total, inner, outer, *inner.args
        ):
            return _gather_literals(inner, outer, site)
        case (Instruction(Op.ADD, (x, Address() as base)) as inner, y) | (
            y,
            Instruction(Op.ADD, (x, Address() as base)) as inner,
        ):
            if site.is_private(inner) and are_exact(site, total, inner, x, y):  # An array at 0 needs no base.
                return site.emit(Op.ADD, site.emit(Op.ADD, x, y), base)
        case Instruction(
            Op.MUL, (Instruction(Op.ADD, (x, Constant(bias))) as index, Constant(scale))
        ) as product, Literal() as base:
            exact = are_exact(site, total, product, index, x, base, product.args[1])
            if exact and site.is_private(index) and abs(bias * scale) < 2**31 and _is_small(site, x, scale):
                return (moved := shifted(base, bias * scale)) and site.emit(Op.ADD, site.emit(Op.MUL, x, scale), moved)
    return None


def _is_small(site: Site, x: Value, scale: float) -> bool:
    limit = LARGEST_INTEGER / max(abs(scale), 1)
    return site.may_regroup or site[x].is_within(-limit, limit)


def _gather_literals(inner: Instruction, outer: Literal, site: Site) -> Value | None:
    """`(x + a) + b` is `x + (a + b)`. If the inner sum stays, this only keeps `x` alive for longer."""
    match inner.op, inner.args, outer:
        case Op.ADD, (x, Address() as base), Constant(step):
            return (moved := shifted(base, step)) and site.emit(Op.ADD, x, moved)
        case Op.ADD, (x, Constant(step)), _ if site.is_private(inner) or shifted(outer, step) is ZERO:
            return (moved := shifted(outer, step)) and site.emit(Op.ADD, x, moved)
        case Op.SUB, (Constant(start), x), _ if site.is_private(inner):
            return (moved := shifted(outer, start)) and site.emit(Op.SUB, moved, x)
    return None


def _subtract(difference: Instruction, site: Site) -> Value | None:
    match difference.args:
        case x, Constant(number):
            return site.emit(Op.ADD, x, -number)
        case x, y if x is y and site[x].is_finite:  # inf - inf is NaN.
            return ZERO
        case Address(storage, offset), Address(other, other_offset) if storage is other:
            return constant(offset - other_offset)
        case Instruction(Op.ADD, (x, Address(storage, offset))), Address(other, other_offset) if storage is other:
            return site.emit(Op.ADD, x, offset - other_offset) if site[x].is_integer else None
        case x, Instruction(Op.SUB, (Constant(0), y)):
            return site.emit(Op.ADD, x, y)
        case Constant(0), Instruction(Op.SUB, (x, y)) as inner if site.is_private(inner):
            return site.emit(Op.SUB, y, x)
        case Constant(0), Instruction(Op.MUL | Op.DIV as op, (x, Constant(factor))) as inner if site.is_private(inner):
            return site.emit(op, x, -factor)
        case Constant(0), Instruction(Op.ADD, (x, Constant(step))) as inner if site.is_private(inner):
            return site.emit(Op.SUB, -step, x)
        case Constant() as start, Instruction(Op.ADD, (x, Constant(step))) as inner if site.is_private(inner):
            if are_exact(site, difference, start, inner, x, inner.args[1]):
                return (moved := shifted(start, -step)) and site.emit(Op.SUB, moved, x)
        case Instruction(Op.ADD, (x, y)) as inner, z if z in (x, y) and are_exact(site, inner, x, y):
            return y if z is x else x
    return None


def _multiply(product: Instruction, site: Site) -> Value | None:
    match product.args:
        case x, Constant(1):
            return x
        case x, Constant(-1):
            return site.emit(Op.SUB, 0, x)
        case x, Constant(0) if operand := _finite_with(x):
            return site.emit(Op.MUL, operand, 0)
        case x, y if x is y and (opposite := _reversed_for_negation(x, site)):
            return site.emit(Op.MUL, opposite, opposite)
        case Instruction(Op.SUB, (Constant(0), x)), Constant(factor):
            return site.emit(Op.MUL, x, -factor)
        case Instruction(Op.MUL, (x, Constant(first) as scale)) as inner, Constant(second) as factor:
            if are_exact(site, product, inner, x, scale, factor) and abs(first * second) < LARGEST_INTEGER:
                return site.emit(Op.MUL, x, first * second)
        case Instruction(Op.DIV, (x, Constant(divisor))), Constant(factor) if site.may_regroup and divisor:
            return site.emit(Op.MUL, x, factor / divisor)
        case Instruction(Op.ADD, (x, Constant(step))) as inner, Constant(factor) if site.may_regroup:
            if site.is_private(inner):  # With sums outermost, a whole chain ends as one product and one sum.
                return site.emit(Op.ADD, site.emit(Op.MUL, x, factor), step * factor)
        case Instruction(Op.SUB, (Constant(start), x)) as inner, Constant(factor) if site.may_regroup:
            if site.is_private(inner):
                return site.emit(Op.ADD, site.emit(Op.MUL, x, -factor), start * factor)
    return None


def _finite_with(value: Value) -> Value | None:
    """An operand that is finite exactly when the value is, which is all that a product with 0 shows of either.

    The language takes sums and products of finite values to be finite.
    """
    match value:
        case Instruction(Op.ADD | Op.MUL, (x, Constant(number))) if math.isfinite(number):  # Guard: or it never is.
            return x
        case Instruction(Op.DIV, (x, Constant(divisor))) if abs(divisor) >= 1:  # Guard: it may overflow.
            return x
    return None


def _reversed_for_negation(value: Value, site: Site) -> Value | None:
    """`b - a` for `a - b`, where one use negates that and the others ignore its sign. Then it is not needed at all."""
    if not (isinstance(value, Instruction) and value.op is Op.SUB and value.args[0] is not ZERO):
        return None
    signed = [user for user in site.users[value] if user.op is not Op.ABS and not _is_square(user)]
    if signed and all((user.op, user.args) == (Op.SUB, (ZERO, value)) for user in signed):
        return site.emit(Op.SUB, *value.args[::-1])
    return None


def _is_square(instruction: Instruction) -> bool:
    return instruction.op is Op.MUL and instruction.args[0] is instruction.args[1]


def _divide(quotient: Instruction, site: Site) -> Value | None:
    match quotient.args:
        case x, Constant(1):
            return x
        case Instruction(Op.SUB, (Constant(0), x)), Constant(divisor) if divisor:
            return site.emit(Op.DIV, x, -divisor)
        case Instruction(Op.MUL, (x, Constant(factor) as scale)) as inner, Constant(divisor) as size if divisor:
            if site.may_regroup or (are_exact(site, inner, x, scale, size) and factor % divisor == 0):
                return site.emit(Op.MUL, x, factor / divisor)
        case Instruction(Op.DIV, (x, Constant(first))), Constant(second) if site.may_regroup:
            return site.emit(Op.DIV, x, first * second)
    return None


def _round(rounded: Instruction, site: Site) -> Value | None:
    match rounded.args:
        case (x,) if site[x].whole:
            return x
        case (Instruction(Op.DIV, (x, Constant(divisor))),) if site[x].is_integer:
            rounds_down = rounded.op is Op.FLOOR or (rounded.op is Op.TRUNC and site[x].low >= 0)
            if rounds_down and (count := exponent_of(divisor)) is not None:  # As a shift does.
                return site.emit(Op.SRA, x, count)
    return None


def _remainder(rest: Instruction, site: Site) -> Value | None:
    dividend, divisor = rest.args
    if site[dividend].low >= 0:  # The chip's `mod` differs only where the remainder is negative.
        if site[dividend].high < site[divisor].low and not site[divisor].nan:
            return dividend
        if rest.op is Op.REM:
            return site.emit(Op.MOD, dividend, divisor)
    elif rest.op is Op.REM and site[dividend].is_integer and site[divisor].is_integer and _has_quotient(rest, site):
        quotient = site.emit(Op.TRUNC, site.emit(Op.DIV, dividend, divisor))
        return site.emit(Op.SUB, dividend, site.emit(Op.MUL, quotient, divisor))
    return None


def _has_quotient(rest: Instruction, site: Site) -> bool:
    """Beside `a / b`, `a % b` takes two lines instead of four."""
    divisions = [user for user in site.users[rest.args[0]] if user.op is Op.DIV and user.args == rest.args]
    is_only_tested = all(user.op in (Op.BRANCH, Op.SEQ, Op.SNE) for user in site.users[rest])
    return not is_only_tested and any(user.op is Op.TRUNC for each in divisions for user in site.users[each])


def _absolute(magnitude: Instruction, site: Site) -> Value | None:
    match magnitude.args:
        case (x,) if site[x].low >= 0:
            return x
        case (Instruction(Op.SUB, (Constant(0), x)),):
            return site.emit(Op.ABS, x)
        case (x,) if opposite := _reversed_for_negation(x, site):
            return site.emit(Op.ABS, opposite)
    return None


def _extreme(extreme: Instruction, site: Site) -> Value | None:
    """`min` and `max` give NaN if either side is NaN, so the side that is dropped must not be."""
    for kept, dropped in (extreme.args, extreme.args[::-1]):
        lower, higher = (site[kept], site[dropped]) if extreme.op is Op.MIN else (site[dropped], site[kept])
        if kept is dropped or (lower.high <= higher.low and not site[dropped].nan):
            return kept
        match extreme.op, kept:
            case Op.MIN, Instruction(Op.MAX, (x, low)) if site.is_private(kept):
                return site.emit(Op.CLAMP, x, low, dropped)
            case Op.MAX, Instruction(Op.MIN, (x, high)) if site.is_private(kept):
                if site[dropped].high <= site[high].low:
                    return site.emit(Op.CLAMP, x, dropped, high)
    return None


def _clamp(clamped: Instruction, site: Site) -> Value | None:
    x, low, high = clamped.args
    if not (site[low].nan or site[high].nan) and site[low].high <= site[x].low and site[x].high <= site[high].low:
        return x
    return None


def _power(power: Instruction, site: Site) -> Value | None:
    return power.args[0] if site[power.args[1]].constant == 1 else None


ARITHMETIC_RULES: dict[Op, Rule] = {
    Op.ADD: _add,
    Op.SUB: _subtract,
    Op.MUL: _multiply,
    Op.DIV: _divide,
    Op.REM: _remainder,
    Op.MOD: _remainder,
    Op.ABS: _absolute,
    Op.MIN: _extreme,
    Op.MAX: _extreme,
    Op.CLAMP: _clamp,
    Op.POW: _power,
    **dict.fromkeys(ROUNDINGS, _round),
}
