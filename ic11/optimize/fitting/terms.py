"""Expressions in one variable, apart from the code that they came from."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ic11.ir.nodes import Block, Instruction, Literal, Parameter, Value, constant
from ic11.ir.operations import Op

X = Parameter()
"""The variable. Any other value in a term does not depend on it."""


class Call(NamedTuple):
    op: Op
    args: tuple["Term", ...]


Term = Call | Value


def call(op: Op, *operands: Term | float) -> Call:
    return Call(op, tuple([each if isinstance(each, Call | Value) else constant(each) for each in operands]))


def plus(term: Term, number: float) -> Term:
    return call(Op.ADD, term, number) if number else term


def times(term: Term, number: float) -> Term:
    return call(Op.MUL, term, number) if number != 1 else term


def calls_in(term: Term) -> dict[Call, None]:
    """Each once, after those that it needs. Last operands go first, so that a chain of `select`s keeps few values."""
    if not isinstance(term, Call):
        return {}
    return {inner: None for arg in reversed(term.args) for inner in calls_in(arg)} | {term: None}


def count_calls(term: Term | None) -> float:
    return math.inf if term is None else len(calls_in(term))


def substitute(term: Term, variable: Term) -> Term:
    if isinstance(term, Call):
        return Call(term.op, tuple([substitute(arg, variable) for arg in term.args]))
    return variable if term is X else term


def build(term: Term, variable: Value, emit: Callable[..., Value]) -> Value:
    """`emit` makes an instruction from an operation and its operands."""
    made: dict[Term, Value] = {X: variable}

    def value_of(part: Term) -> Value:
        return made[part] if isinstance(part, Call) or part is X else part

    for each in calls_in(term):
        made[each] = emit(each.op, *map(value_of, each.args))
    return value_of(term)


def insert(term: Term, variable: Value, block: Block, before: Instruction) -> Value:
    def emit(op: Op, *args: Value) -> Value:
        block.instructions.insert(block.instructions.index(before), instruction := Instruction(op, args, before.span))
        return instruction

    return build(term, variable, emit)


def views_of(value: Value, depth: int) -> dict[Value, Term]:
    """The value as a term in each value that alone decides it, the furthest back first."""
    if not (depth and isinstance(value, Instruction) and value.op.is_pure and value.op is not Op.MOVE):
        return {value: X}
    inner: dict[Value, dict[Value, Term]] = {}
    common: list[Value] = []
    for arg in value.args:
        if not isinstance(arg, Literal):
            inner[arg] = views = views_of(arg, depth - 1)
            common = [each for each in common if each in views] if common else list(views)
            if not common:
                break
    return {
        variable: Call(value.op, tuple([inner[arg][variable] if arg in inner else arg for arg in value.args]))
        for variable in common
    } | {value: X}
