"""Unsigned and fixed-width integers: their constants, conversions and compound assignments."""

from . import expressions
from .draft import Draft
from .integers import HEXADECIMAL, INT, LONG, OTHERS, UNSIGNED, WORDS, WRAPPING, Integer, of_width
from .model import Number
from .values import UNARY, Value, binary, compound, convert, literal

_MAGIC = (0x9E3779B9, 0xEDB88320, 0x811C9DC5, 0x80000000, 0xFFFFFFFF, 0xFFFF0000, 16777619, 1664525, 1103515245, 65537)
_LIMITS = {
    INT: {"INT_MAX": 2**31 - 1, "INT32_MIN": -(2**31), "INT8_MIN": -128, "INT16_MAX": 32767, "SCHAR_MAX": 127}
    | {"UINT8_MAX": 255, "UINT16_MAX": 65535, "USHRT_MAX": 65535, "UCHAR_MAX": 255, "INT32_MAX": 2**31 - 1}
    | {"INT_MIN": -(2**31), "SHRT_MIN": -(2**15), "CHAR_BIT": 8},
    UNSIGNED: {"UINT_MAX": 2**32 - 1, "UINT32_MAX": 2**32 - 1, "UINT32_C(7)": 7},
    LONG: {"1L": 1, "3LL": 3, "0xFFFFFFFFL": 2**32 - 1, "0x100000000": 2**32, "INT64_C(5)": 5},
}
_OPERATORS = ("+", "+", "-", "-", "*", "*", "/", "%", "&", "|", "^", "<<", ">>")
_INT_FROM_UNSIGNED = of_width("int", 32, is_signed=True)


def constant(draft: Draft, for_word: bool = False) -> Value:
    """`for_word` says that it will meet an unsigned, and so may be a large hexadecimal without a suffix."""
    if draft.chance(0.25):
        type_ = draft.pick(*_LIMITS)
        text, number = draft.pick(*_LIMITS[type_].items())
        return Value(text, True, number, number, type=type_)
    number = draft.pick(*_MAGIC) if for_word or draft.chance(0.3) else draft.pick(0, 1, 1, 2, 3, 10, 255, 256)
    if for_word and draft.chance(0.4):
        return Value(hex(number), True, number, number, type=HEXADECIMAL if number > INT.high else INT)
    return Value(draft.pick(f"{number}u", f"0x{number:X}U"), True, number, number, type=UNSIGNED)


def narrow(draft: Draft, value: Value) -> Value:
    """A cast to `int` wraps only what is unsigned."""
    fitting = [each for each in OTHERS if each.holds(value.low, value.high)]
    return convert(draft.pick(*WRAPPING, *fitting, *[_INT_FROM_UNSIGNED] * 3 * (value.type is UNSIGNED)), value)


def operand(draft: Draft, depth: int) -> Value:
    value = expressions.number(draft, depth, True)
    return narrow(draft, value) if draft.chance(0.5 if value.type is INT else 0.2) else value


def word(draft: Draft, depth: int) -> Value:
    value = expressions.number(draft, depth, True) if draft.chance(0.8) else _hash(draft)
    return value if value.type is UNSIGNED else convert(draft.pick(*WORDS), value)


def _hash(draft: Draft) -> Value:
    """A reading that uses all 32 bits."""
    return Value(f"(int){draft.pick('d0', 'd1')}.PrefabHash", True, INT.low, INT.high, UNARY)


def update(draft: Draft, target: str, type_: Number) -> str:
    """An expression that changes a target whose type wraps."""
    old = type_.value(target)
    is_modular = type_.integer.is_wide_field and type_.low == 0  # What is stored does not depend on the width used.
    any_width = old._replace(type=LONG) if is_modular else old
    if draft.chance(0.3):
        symbol = draft.pick("+", "-")
        compound(any_width, symbol, literal(1))  # It is `Risky` if it may overflow.
        return draft.pick(f"{target}{symbol * 2}", f"{symbol * 2}{target}")
    symbol, amount = draft.pick(*_OPERATORS), draft.pick(operand(draft, 0), constant(draft), literal(draft.pick(3, -2)))
    if symbol in ("<<", ">>"):
        amount = expressions.index(draft, 32)
    elif symbol in ("/", "%") and amount.low <= 0 <= amount.high:
        amount = binary(binary(amount, "&", literal(255)), "+", literal(1))
    elif symbol in ("*", "/") and not draft.is_fast and draft.chance(0.2):
        amount = literal(0.75 if symbol == "*" else 2.5)
    return compound(old if symbol in ("/", "%", ">>") else any_width, symbol, amount)[0]


def counter_type(draft: Draft, *values: int) -> Integer:
    """One that holds these values."""
    types = (*WRAPPING, *OTHERS) if draft.has_pc_types and draft.chance(0.6) else (INT,)
    return draft.pick(*(each for each in types if each.holds(min(values), max(values))))
