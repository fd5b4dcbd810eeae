"""Evaluates the expression of an `#if`, in 64-bit integers as C requires."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from ic11.diagnostics import CompileError, Span, quotas
from ic11.preprocess.lexer import Token
from ic11.preprocess.literals import character_value, is_unsigned, number_value

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS, 1) for symbol in symbols.split()}
"""Of C's left-associative binary operators, other than the comma. A higher one binds tighter."""


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda a, b: a - b * _quotient(a, b),
}
_TESTS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
}


class _Integer(NamedTuple):
    value: int
    unsigned: bool = False


def _wrap(value: int, unsigned: bool) -> _Integer:
    return _Integer(value % 2**64 if unsigned else (value + 2**63) % 2**64 - 2**63, unsigned)


def evaluate_condition(tokens: list[Token], end: Span) -> bool:
    """`tokens` have had `defined` and their macros replaced. `end` is where their line ends."""
    reader = _Reader([Token("end", "", end), *reversed(tokens)])
    result = reader.conditional(live=True, depth=0)
    reader.expect("end", "an operator or the end of the line")
    return result.value != 0


class _Reader:
    """Precedence climbing. An operand that is not `live` is skipped by `&&`, `||` or `?:`, and may divide by 0."""

    def __init__(self, reversed_tokens: list[Token]) -> None:
        self._tokens = reversed_tokens

    def expect(self, kind: str, description: str) -> None:
        token = self._tokens.pop()
        if token.type != kind:
            raise CompileError.at(token.span, f"expected {description} in this condition")

    def conditional(self, live: bool, depth: int) -> _Integer:
        condition = self._binary(1, live, depth)
        if self._tokens[-1].type != "?":
            return condition
        self._tokens.pop()
        if_true = self.conditional(live and condition.value != 0, depth + 1)
        self.expect(":", "':'")
        if_false = self.conditional(live and condition.value == 0, depth + 1)
        return _wrap((if_true if condition.value else if_false).value, if_true.unsigned or if_false.unsigned)

    def _binary(self, lowest: int, live: bool, depth: int) -> _Integer:
        left = self._operand(live, depth)
        while PRECEDENCE.get(self._tokens[-1].type, 0) >= lowest:
            token = self._tokens.pop()
            symbol = token.type
            decided = symbol == ("||" if left.value else "&&")
            right = self._binary(PRECEDENCE[symbol] + 1, live and not decided, depth)
            if symbol in ("/", "%") and right.value == 0:
                if live:
                    raise CompileError.at(token.span, "division by zero in this condition")
                right = _Integer(1, right.unsigned)
            left = _apply(symbol, left, right)
        return left

    def _operand(self, live: bool, depth: int) -> _Integer:
        token = self._tokens.pop()
        if depth > quotas.NESTING:
            raise CompileError.at(token.span, f"this nests deeper than the limit of {quotas.NESTING}")
        match token.type:
            case "(":
                inner = self.conditional(live, depth + 1)
                self.expect(")", "')'")
                return inner
            case "+" | "-" | "~" | "!":
                value, unsigned = self._operand(live, depth + 1)
                if token.type == "!":
                    return _Integer(int(not value))
                return _wrap({"+": value, "-": -value, "~": ~value}[token.type], unsigned)
            case "identifier":
                return _Integer(int(token.text == "true"))
            case "character":
                return _Integer(character_value(token))
            case "number":
                number = number_value(token)
                if isinstance(number, float) or number >= 2**64:
                    raise CompileError.at(token.span, "'#if' works only with integers of up to 64 bits")
                return _Integer(number, is_unsigned(token) or number >= 2**63)
        raise CompileError.at(token.span, "expected a value in this condition")


def _apply(symbol: str, left: _Integer, right: _Integer) -> _Integer:
    if symbol in ("<<", ">>"):
        count = max(-64, min(64, right.value if symbol == "<<" else -right.value))
        return _wrap(left.value << count if count >= 0 else left.value >> -count, left.unsigned)
    unsigned = left.unsigned or right.unsigned
    a, b = _wrap(left.value, unsigned).value, _wrap(right.value, unsigned).value
    return _Integer(int(_TESTS[symbol](a, b))) if symbol in _TESTS else _wrap(_ARITHMETIC[symbol](a, b), unsigned)
