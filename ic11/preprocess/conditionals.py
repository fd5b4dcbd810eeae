"""Evaluates the expression of an `#if`, in 64-bit integers as C requires."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from ic11.diagnostics import CompileError, Span, quotas
from ic11.preprocess.lexer import Token
from ic11.preprocess.literals import character_value, is_unsigned, number_value
from ic11.preprocess.punctuators import DIVISIONS, PRECEDENCE, SHIFTS, Infix, Prefix

_PREFIXES = {each.value: each for each in (Prefix.PLUS, Prefix.MINUS, Prefix.COMPLEMENT, Prefix.NOT)}
_LOOSEST = PRECEDENCE[Infix.OR]
_INFIXES = {each.value: each for each in Infix if PRECEDENCE[each] >= _LOOSEST}


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_ARITHMETIC: dict[Infix, Callable[[int, int], int]] = {
    Infix.BIT_OR: operator.or_,
    Infix.BIT_XOR: operator.xor,
    Infix.BIT_AND: operator.and_,
    Infix.ADD: operator.add,
    Infix.SUBTRACT: operator.sub,
    Infix.MULTIPLY: operator.mul,
    Infix.DIVIDE: _quotient,
    Infix.REMAINDER: lambda a, b: a - b * _quotient(a, b),
}
_TESTS: dict[Infix, Callable[[int, int], bool]] = {
    Infix.EQUAL: operator.eq,
    Infix.UNEQUAL: operator.ne,
    Infix.LESS: operator.lt,
    Infix.GREATER: operator.gt,
    Infix.AT_MOST: operator.le,
    Infix.AT_LEAST: operator.ge,
    Infix.AND: lambda a, b: bool(a and b),
    Infix.OR: lambda a, b: bool(a or b),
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
        condition = self._binary(_LOOSEST, live, depth)
        if self._tokens[-1].type != "?":
            return condition
        self._tokens.pop()
        if_true = self.conditional(live and condition.value != 0, depth + 1)
        self.expect(":", "':'")
        if_false = self.conditional(live and condition.value == 0, depth + 1)
        return _wrap((if_true if condition.value else if_false).value, if_true.unsigned or if_false.unsigned)

    def _binary(self, lowest: int, live: bool, depth: int) -> _Integer:
        left = self._operand(live, depth)
        while (infix := _INFIXES.get(self._tokens[-1].type)) and PRECEDENCE[infix] >= lowest:
            token = self._tokens.pop()
            decided = infix is (Infix.OR if left.value else Infix.AND)
            right = self._binary(PRECEDENCE[infix] + 1, live and not decided, depth)
            if infix in DIVISIONS and right.value == 0:
                if live:
                    raise CompileError.at(token.span, "division by zero in this condition")
                right = _Integer(1, right.unsigned)
            left = _apply(infix, left, right)
        return left

    def _operand(self, live: bool, depth: int) -> _Integer:
        token = self._tokens.pop()
        if depth > quotas.NESTING:
            raise CompileError.at(token.span, f"this nests deeper than the limit of {quotas.NESTING}")
        if token.type in _PREFIXES:
            return _apply_prefix(_PREFIXES[token.type], self._operand(live, depth + 1))
        match token.type:
            case "(":
                inner = self.conditional(live, depth + 1)
                self.expect(")", "')'")
                return inner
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


def _apply_prefix(prefix: Prefix, operand: _Integer) -> _Integer:
    value, unsigned = operand
    if prefix is Prefix.NOT:
        return _Integer(int(not value))
    return _wrap({Prefix.PLUS: value, Prefix.MINUS: -value, Prefix.COMPLEMENT: ~value}[prefix], unsigned)


def _apply(infix: Infix, left: _Integer, right: _Integer) -> _Integer:
    if infix in SHIFTS:
        count = max(-64, min(64, right.value if infix is Infix.SHIFT_LEFT else -right.value))
        return _wrap(left.value << count if count >= 0 else left.value >> -count, left.unsigned)
    unsigned = left.unsigned or right.unsigned
    a, b = _wrap(left.value, unsigned).value, _wrap(right.value, unsigned).value
    return _Integer(int(_TESTS[infix](a, b))) if infix in _TESTS else _wrap(_ARITHMETIC[infix](a, b), unsigned)
