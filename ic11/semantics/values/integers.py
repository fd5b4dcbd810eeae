"""Decides in which type integers meet, and where a result must be wrapped to stay in its type.

There are two families. The plain types, `char` to `long long`, all hold the chip's whole numbers and never wrap, so
they cost nothing. `unsigned` and the types of an exact width wrap as on a PC. Every value of such a type is kept
within its range, so only the operations that can leave the range pay, and reading one is free.

Widths on a PC decide the conversions between the families, so that a mixed expression has the value that gcc gives.
"""

from ic11.diagnostics import Log, Span
from ic11.ir.operations import Op
from ic11.semantics import typed
from ic11.semantics.typed import Expression, Operation
from ic11.semantics.types import INT, LONG, NUM, PATTERN, UNSIGNED, UNSIGNED_LONG, Type
from ic11.semantics.values import recipes
from ic11.semantics.values.constants import number_of
from ic11.semantics.values.ranges import Range, range_of
from ic11_emulator.game.limits import INTEGER_LIMIT

_MODULAR = (Op.ADD, Op.SUB, Op.MUL, Op.SLL, Op.AND, Op.OR, Op.XOR, Op.NOT)
"""The low bits of their results depend only on the low bits of their operands, a shift's count aside."""


def promoted(kind: Type) -> Type:
    """The type in which an integer is calculated with (C17 6.3.1.1)."""
    if kind.width < INT.width or (kind.width == INT.width and kind.wraps and not kind.is_unsigned):
        return INT
    return kind.unqualified()


def common_type(kinds: list[Type]) -> Type:
    """That of C's usual arithmetic conversions, for integers."""
    common = max(map(promoted, kinds), key=lambda kind: (kind.width, kind.is_unsigned, kind.is_pattern))
    return UNSIGNED if common.is_pattern and any(kind.wraps for kind in kinds) else common


def literal_type(value: int, is_unsigned: bool = False, is_long: bool = False, is_pattern: bool = False) -> Type:
    if not is_long and is_unsigned and value <= UNSIGNED.high:
        return UNSIGNED
    if is_long or is_unsigned:
        return UNSIGNED_LONG if is_unsigned else LONG
    if Range(value, value).within(range_on_a_pc(INT)):
        return INT
    return PATTERN if is_pattern and 0 < value <= UNSIGNED.high else LONG


def range_on_a_pc(kind: Type) -> Range:
    return Range.of_bits(kind.width, kind.is_unsigned)


def narrow(value: Expression, target: Type) -> Expression:
    """Convert between integer types. One that wraps gives a PC's value even to a plain type, as in `int d = a - b`."""
    return _fit(_low_word(value) if target.wraps and _may_lose_low_bits(value) else value, target)


def _fit(value: Expression, target: Type) -> Expression:
    source, span = value.type, value.span
    must_fit = target.wraps or (source.wraps and target.width < LONG.width)
    if not must_fit or (reach := range_of(value)).within(range_on_a_pc(target)):
        return value if source is target else typed.Cast(span, target, value)
    if not target.is_unsigned and reach.within(Range.of_bits(target.width, is_unsigned=True)):
        return Operation(span, target, recipes.sign_extension(target.width), [value])
    return Operation(span, target, recipes.wrapping(target.width, target.is_unsigned), [value])


def _may_lose_low_bits(value: Expression) -> bool:
    """Whether it rests on a product that a PC takes exactly, and that may be too long for the chip."""
    match value:
        case typed.Cast(operand=operand) if not value.type.wraps and operand.type.kind == "int":
            return _may_lose_low_bits(operand)
        case Operation(op=op, operands=[left, *rest]) if op in _MODULAR:
            if value.type.width < LONG.width and not value.type.is_pattern:
                return False
            if op is Op.SLL:
                return _size(left) * 2 ** min(_size(*rest), LONG.width) >= INTEGER_LIMIT or _may_lose_low_bits(left)
            is_long = op is Op.MUL and _size(left) * _size(*rest) >= INTEGER_LIMIT
            return is_long or True in [_may_lose_low_bits(each) for each in value.operands]
    return False


def _size(value: Expression) -> float:
    return max(map(abs, range_of(value)))


def _low_word(value: Expression) -> Expression:
    """The low 32 bits of such a value, calculated in `unsigned`."""
    if isinstance(value, typed.Cast):
        return _low_word(value.operand)
    assert isinstance(value, Operation) and isinstance(value.op, Op)
    if value.op is Op.SLL:  # The count may be more than `unsigned` allows.
        left, count = value.operands
        return Operation(value.span, UNSIGNED, recipes.long_shift, [narrow(left, UNSIGNED), count])
    return operate(value.op, [narrow(operand, UNSIGNED) for operand in value.operands], UNSIGNED, value.span)


def operate(op: Op, operands: list[Expression], kind: Type, span: Span) -> Expression:
    """An operation on operands that have been converted to `kind`, or for a shift the first of them."""
    if op is Op.DIV:
        return Operation(span, kind, Op.TRUNC, [Operation(span, NUM, op, operands)])
    if op is Op.AND and kind.is_unsigned and any(range_of(each).within(range_on_a_pc(UNSIGNED)) for each in operands):
        operands = [_low_word(each) if _may_lose_low_bits(each) else each for each in operands]
    if not kind.wraps or op in (Op.AND, Op.OR, Op.XOR, Op.SRA):
        return Operation(span, kind, op, operands)
    if op is Op.NOT:
        return Operation(span, kind, Op.XOR, [*operands, typed.Constant(span, kind, kind.high)])
    if op is Op.REM:  # Neither is negative, so the chip's own instruction will do.
        return Operation(span, kind, Op.MOD, operands)
    left, right = operands
    if op is Op.MUL and range_of(left).high * range_of(right).high >= INTEGER_LIMIT:
        constant_last = operands if number_of(left) is None else [right, left]
        return Operation(span, kind, recipes.long_product, constant_last)
    if op is Op.SLL and range_of(left).high * 2 ** min(range_of(right).high, kind.width - 1) >= INTEGER_LIMIT:
        return Operation(span, kind, recipes.long_shift, operands)
    return _fit(Operation(span, LONG, op, operands), kind)


def warn_of_implicit_conversion(value: Expression, target: Type, log: Log) -> None:
    if target.wraps:
        warn_of_truncation(value, target.width, f"'{target}'", log)
    elif target.width < INT.width and value.type.is_integer and number_of(value) is not None:
        warn_of_no_wrap(value, target, value.span, log)


def warn_of_truncation(value: Expression, width: int, holder: str, log: Log) -> None:
    """A negative number down to -2^width passes, since it is the complement of a mask that fits."""
    if (number := number_of(value)) is not None and not -(2**width) <= number < 2**width:
        message = (
            f"{number:.16g} does not fit in the {width} bit{'s' * (width > 1)} of {holder}, so its high bits are lost"
        )
        log.warn("truncation", value.span, message, "mask it or cast it if that is meant")


def warn_of_no_wrap(value: Expression, target: Type, span: Span, log: Log) -> None:
    """A conversion to a narrower plain type does nothing here. On a PC, wrapping is all that it does."""
    source = value.type
    if source.wraps or target.wraps or target.width == LONG.width:
        return
    if (source.width > target.width or source.is_pattern) and not range_of(value).within(range_on_a_pc(target)):
        message = f"'{target}' holds 53 bits and a sign here, so this does not wrap to {target.width} bits as on a PC"
        log.warn("no-wrap", span, message, f"write '(int{target.width}_t)' to wrap")


def warn_of_huge_unsigned(operands: list[Expression], kind: Type, span: Span, log: Log) -> None:
    """For the operators whose result shows whether a 64-bit number is taken as negative or as huge."""
    if kind.is_unsigned and not kind.wraps and any((number_of(operand) or 0) < 0 for operand in operands):
        message = f"'{kind}' holds 53 bits and a sign here, so a negative number does not wrap to a huge one"
        log.warn("no-wrap", span, message, "'uint32_t' is the widest type that wraps")
