"""Expressions that know their range. An operation raises `Risky` where the ranges cannot show that it is defined."""

import math
import operator
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

LARGEST_INTEGER = 2**53 - 1
ASSIGNMENT, CONDITIONAL, UNARY, POSTFIX = 1, 2, 13, 14
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS, start=3) for symbol in symbols.split()}
_MONOTONE = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_ROUNDINGS = ("floor", "ceil", "trunc", "round")
_BOUNDS = {"sin": 1, "cos": 1, "atan": 2, "atan2": 4}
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


def literal(number: float) -> Value:
    return Value(repr(number), isinstance(number, int), number, number, UNARY if number < 0 else POSTFIX)


def flag(text: str, precedence: int = POSTFIX) -> Value:
    return Value(text, True, 0, 1, precedence)


def _spanning(text: str, is_integer: bool, ends: Iterable[float], precedence: int = POSTFIX) -> Value:
    ends = list(ends)
    if is_integer:
        require(all(abs(end) <= LARGEST_INTEGER for end in ends))
        return Value(text, True, int(min(ends)), int(max(ends)), precedence)
    if not all(abs(end) < 1e100 for end in ends):
        return Value(text, False, precedence=precedence)
    return Value(text, False, float(min(ends)), float(max(ends)), precedence)


def require(condition: bool) -> None:
    if not condition:
        raise Risky


def unary(symbol: str, x: Value) -> Value:
    text = symbol + (f"({x})" if x.text.startswith("-") else x.inside(UNARY))
    if symbol == "!":
        return flag(text, UNARY)
    if symbol == "-":
        return _spanning(text, x.is_integer, (-x.low, -x.high), UNARY)
    require(x.is_integer)
    return _spanning(text, True, (~x.low, ~x.high), UNARY)


def binary(x: Value, symbol: str, y: Value) -> Value:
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
    return _spanning(text, is_integer, ends, precedence)


def _integer_ends(x: Value, symbol: str, y: Value, corners: list[tuple[int, int]]) -> list[int]:
    if symbol == "%":
        require(y.low > 0 or y.high < 0)
        return [max(min(x.low, 0), 1 - y.magnitude), min(max(x.high, 0), y.magnitude - 1)]
    if symbol in ("<<", ">>"):
        require(y.is_within(0, 52))
        return [a << b if symbol == "<<" else a >> b for a, b in corners]
    if symbol == "&" and (x.low >= 0 or y.low >= 0):
        return [0, min(each.high for each in (x, y) if each.low >= 0)]
    size = 2 ** int(max(x.magnitude, y.magnitude)).bit_length()
    return [0 if x.low >= 0 and y.low >= 0 else -size, size - 1]


def choice(test: Value, x: Value, y: Value) -> Value:
    text = f"{test.inside(CONDITIONAL + 1)} ? {x.inside(CONDITIONAL)} : {y.inside(CONDITIONAL)}"
    return _spanning(text, x.is_integer and y.is_integer, (x.low, x.high, y.low, y.high), CONDITIONAL)


def cast(spelling: str, x: Value) -> Value:
    text = f"({spelling}){x.inside(UNARY)}"
    return flag(text, UNARY) if spelling == "bool" else _spanning(text, spelling == "int", (x.low, x.high), UNARY)


def call(name: str, *args: Value) -> Value:
    """A builtin. `ratio` stands for a division that may be by zero, with the sign of the result removed."""
    text = f"{name}({', '.join(arg.inside(ASSIGNMENT) for arg in args)})"
    x, y = args[0], args[-1]
    is_integer = all(arg.is_integer for arg in args)
    if name in ("int", "num", "bool"):
        return cast(name, x)
    if name == "ratio":
        return Value(f"fabs({(cast('num', x) if is_integer else x).inside(UNARY)} / {y.inside(UNARY)})", False)
    if name in ("isnan", "approx"):
        return flag(text)
    if name in ("xor", "nor", "bits", "with_bits"):
        require(is_integer)
        return _spanning(text, True, _bit_ends(name, args))
    if name == "sgn":
        return Value(text, False, -1, 1)
    if not all(arg.is_bounded for arg in args):
        return Value(text, False)
    return _spanning(text, is_integer and name in ("abs", "min", "max", "clamp"), _ends(name, args))


def _bit_ends(name: str, args: tuple[Value, ...]) -> tuple[float, float]:
    if name in ("xor", "nor"):
        result = binary(args[0], "^", args[1])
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
