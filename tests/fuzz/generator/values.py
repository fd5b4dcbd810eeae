"""Expressions that know their range. An operation raises `Risky` where the ranges cannot show that it is defined."""

import math
import operator
from collections.abc import Callable, Iterable
from math import inf
from typing import NamedTuple

from .integers import BUILTIN, HEXADECIMAL, INT, LONG, SIZE, UNSIGNED, WIDENING, Integer

ASSIGNMENT, CONDITIONAL, UNARY, POSTFIX = 1, 2, 13, 14
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS, start=3) for symbol in symbols.split()}
_MONOTONE = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_ROUNDINGS = ("floor", "ceil", "trunc", "round")
_BOUNDS = {"sin": 1, "cos": 1, "atan": 2, "atan2": 4}
_UNSIGNED = (UNSIGNED, HEXADECIMAL, SIZE)
TESTS = ("<", "<=", ">", ">=", "==", "!=")


class Risky(Exception):
    """The operation might be undefined, or depend on something that the language leaves open."""


class Value(NamedTuple):
    """A C expression without side effects. One that is not bounded may also be NaN."""

    text: str
    is_integer: bool
    low: float = -inf
    high: float = inf
    precedence: int = POSTFIX
    type: Integer = INT
    """Of an integer on a PC, once it is promoted."""

    def __str__(self) -> str:
        return self.text

    @property
    def is_bounded(self) -> bool:
        return -inf < self.low and self.high < inf

    @property
    def magnitude(self) -> float:
        return max(-self.low, self.high)

    def is_within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high

    def inside(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


def signed_type(low: float, high: float) -> Integer:
    return INT if INT.holds(low, high) else LONG


def literal(number: float) -> Value:
    type_ = signed_type(0, abs(number))
    return Value(repr(number), isinstance(number, int), number, number, UNARY if number < 0 else POSTFIX, type_)


def flag(text: str, precedence: int = POSTFIX) -> Value:
    return Value(text, True, 0, 1, precedence)


def _spanning(
    text: str, is_integer: bool, ends: Iterable[float], precedence: int = POSTFIX, type_: Integer = BUILTIN
) -> Value:
    ends = list(ends)
    if is_integer:
        require(all(abs(end) < inf for end in ends))
        return typed(Value(text, True, int(min(ends)), int(max(ends)), precedence), type_)
    if not all(abs(end) < 1e100 for end in ends):
        return Value(text, False, precedence=precedence)
    return Value(text, False, float(min(ends)), float(max(ends)), precedence)


def require(condition: bool) -> None:
    if not condition:
        raise Risky


def typed(value: Value, type_: Integer) -> Value:
    """The result of an operation in that type."""
    if type_.wraps:
        low, high = type_.wrap(value.low, value.high)
        return value._replace(low=low, high=high, type=type_.promoted)
    require(type_.holds(value.low, value.high))
    return value._replace(type=type_.promoted)


def widen(x: Value) -> Value:
    if x.type is LONG:
        return x
    text = f"({x})" if x.text.startswith("-") else x.inside(UNARY)
    return x._replace(text=WIDENING + text, precedence=UNARY, type=LONG)


def _or_widened(operation: Callable[..., Value], *operands: Value) -> Value:
    """Where a PC's types are too small for the operation, it is done in 64 bits."""
    try:
        return operation(*operands)
    except Risky:
        first, *rest = operands
        return operation(widen(first), *(widen(each) if each.type.rank > LONG.rank else each for each in rest))


def _balance(x: Value, y: Value) -> tuple[Value, Value]:
    """The usual arithmetic conversions."""
    if BUILTIN in (x.type, y.type) and {x.type, y.type} & {UNSIGNED, HEXADECIMAL}:
        x, y = (cast("int", each) if each.type is BUILTIN else each for each in (x, y))
    common = max(x.type, y.type, key=lambda type_: type_.rank)
    return typed(x, common), typed(y, common)


def unary(symbol: str, x: Value) -> Value:
    def operate(x: Value) -> Value:
        text = symbol + (f"({x})" if x.text.startswith("-") else x.inside(UNARY))
        if symbol == "!":
            return flag(text, UNARY)
        require(x.is_integer or symbol == "-")
        ends = (-x.low, -x.high) if symbol == "-" else (~x.low, ~x.high)
        return _spanning(text, x.is_integer, ends, UNARY, x.type)

    return _or_widened(operate, x) if x.is_integer else operate(x)


def binary(x: Value, symbol: str, y: Value) -> Value:
    if symbol in ("&&", "||") or not (x.is_integer and y.is_integer):
        return _operate(x, symbol, y)
    if symbol in ("<<", ">>"):
        return _or_widened(lambda x: _operate(x, symbol, y), x)
    return _or_widened(lambda x, y: _operate((pair := _balance(x, y))[0], symbol, pair[1]), x, y)


def compound(target: Value, symbol: str, operand: Value) -> tuple[str, Value]:
    """A compound assignment, whose target no cast can widen, and its result before it is stored."""
    result, start = binary(target, symbol, operand), f"{target} {symbol} "
    require(result.text.startswith(start))
    return f"{target} {symbol}= {result.text.removeprefix(start)}", result


def _operate(x: Value, symbol: str, y: Value) -> Value:
    precedence = _PRECEDENCE[symbol]
    text = f"{x.inside(precedence)} {symbol} {y.inside(precedence + 1)}"
    if symbol in (*TESTS, "&&", "||"):
        return flag(text, precedence)
    is_integer = x.is_integer and y.is_integer
    corners = [(a, b) for a in (x.low, x.high) for b in (y.low, y.high)]
    if symbol in _MONOTONE:
        ends = [_MONOTONE[symbol](a, b) for a, b in corners]
    elif symbol == "/":
        require(y.low > 0 or y.high < 0)  # The sign of an infinite quotient would be that of a zero.
        ends = [a / b for a, b in corners]
    else:
        require(is_integer)
        ends = _integer_ends(x, symbol, y, corners)
    return _spanning(text, is_integer, ends, precedence, x.type)


def _integer_ends(x: Value, symbol: str, y: Value, corners: list[tuple[int, int]]) -> list[int]:
    if symbol == "%":
        require(y.low > 0 or (y.high < 0 and -x.low <= x.type.high))
        return [max(min(x.low, 0), 1 - y.magnitude), min(max(x.high, 0), y.magnitude - 1)]
    if symbol in ("<<", ">>"):
        require(y.is_within(0, min(52, x.type.bits - 1)))
        return [a << b if symbol == "<<" else a >> b for a, b in corners]
    if symbol == "&" and (x.low >= 0 or y.low >= 0):
        return [0, min(each.high for each in (x, y) if each.low >= 0)]
    size = 2 ** int(max(x.high, y.high, ~x.low, ~y.low, 0)).bit_length()
    return [0 if x.low >= 0 and y.low >= 0 else -size, size - 1]


def choice(test: Value, x: Value, y: Value) -> Value:
    def choose(x: Value, y: Value) -> Value:
        text = f"{test.inside(CONDITIONAL + 1)} ? {x.inside(CONDITIONAL)} : {y.inside(CONDITIONAL)}"
        return _spanning(text, x.is_integer and y.is_integer, (x.low, x.high, y.low, y.high), CONDITIONAL, x.type)

    return _or_widened(lambda x, y: choose(*_balance(x, y)), x, y) if x.is_integer and y.is_integer else choose(x, y)


def cast(spelling: str, x: Value) -> Value:
    """To `bool`, to `num`, or to `int`, which stands for a signed type that is large enough."""
    if spelling == "int":
        return convert(signed_type(x.low, x.high), x)
    text = f"({spelling}){x.inside(UNARY)}"
    return flag(text, UNARY) if spelling == "bool" else _spanning(text, False, (x.low, x.high), UNARY)


def convert(type_: Integer, x: Value) -> Value:
    require(x.is_integer or type_.holds(x.low, x.high))
    return _spanning(f"({type_.spelling}){x.inside(UNARY)}", True, (x.low, x.high), UNARY, type_)


def call(name: str, *args: Value) -> Value:
    """A builtin. `ratio` stands for a division that may be by zero, with the sign of the result removed."""
    text = f"{name}({', '.join(arg.inside(ASSIGNMENT) for arg in args)})"
    x, y = args[0], args[-1]
    is_integer = all(arg.is_integer for arg in args)
    if name in ("int", "num", "bool"):
        return cast(name, x)
    if name == "ratio":
        return Value(f"fabs({(cast('num', x) if is_integer else x).inside(UNARY)} / {y.inside(UNARY)})", False)
    if name == "abs" and x.is_integer and x.type in _UNSIGNED and x.high > INT.high:
        return call(name, widen(x))  # C's takes an `int`.
    if name in ("isnan", "isinf", "isfinite", "approx"):
        return flag(text)
    if name in ("xor", "nor", "bits", "with_bits"):
        require(is_integer)
        return _signed(_spanning(text, True, _bit_ends(name, args)), args)
    if name == "sgn":
        return Value(text, False, -1, 1)
    if not all(arg.is_bounded for arg in args):
        return Value(text, False)
    return _signed(_spanning(text, is_integer and name in ("abs", "min", "max", "clamp"), _ends(name, args)), args)


def _signed(result: Value, args: tuple[Value, ...]) -> Value:
    """C does not say whether a builtin of the game is unsigned when an argument is."""
    return widen(result) if result.is_integer and any(arg.type in _UNSIGNED for arg in args) else result


def _bit_ends(name: str, args: tuple[Value, ...]) -> tuple[float, float]:
    if name in ("xor", "nor"):
        result = binary(widen(args[0]), "^", widen(args[1]))
        return (result.low, result.high) if name == "xor" else (~result.low, ~result.high)
    offset, length = args[-2:]
    require(offset.low >= 0 and length.low > 0 and offset.high + length.high <= 53)
    if name == "bits":
        return 0, 2**length.high - 1
    return 0, 2 ** (max(args[0].high.bit_length(), offset.high + length.high) if args[0].low >= 0 else 53) - 1


def _ends(name: str, args: tuple[Value, ...]) -> tuple[float, float]:
    x, y = args[0], args[-1]
    if name in ("abs", "fabs"):
        return max(x.low, -x.high, 0), x.magnitude
    if name in ("min", "max", "fmin", "fmax"):
        extreme = min if name.endswith("min") else max
        return extreme(x.low, y.low), extreme(x.high, y.high)
    if name == "clamp":
        return min(max(x.low, args[1].low), y.low), min(max(x.high, args[1].high), y.high)
    if name in _ROUNDINGS:
        return math.floor(x.low), math.ceil(x.high)
    if name in _BOUNDS:
        return -_BOUNDS[name], _BOUNDS[name]
    if name in ("mod", "fmod") and y.low > 0:
        return 0 if name == "mod" else -y.high, y.high
    if name == "sqrt" and x.low >= 0:
        return math.sqrt(x.low), math.sqrt(x.high)
    return -inf, inf
