"""The statements of structured C."""

from collections.abc import Iterator
from typing import Literal

import attrs

from ic11.decompiler.routines import Action
from ic11.ir.nodes import Block


@attrs.define(eq=False)
class If:
    test: Action
    then: list["Statement"]
    otherwise: list["Statement"]
    is_then_later: bool = False
    """In the script."""


@attrs.define(eq=False)
class Loop:
    body: list["Statement"]
    test: Action | None = None
    tests_last: bool = False


@attrs.define(eq=False)
class Leap:
    word: Literal["break", "continue", "goto", "return"]
    target: Block | None = None
    source: Block | None = None
    result: Action | None = None


@attrs.define(eq=False)
class Mark:
    """Where a `goto` can land."""

    block: Block


Statement = Action | If | Loop | Leap | Mark


def arms(statement: Statement) -> list[list[Statement]]:
    if isinstance(statement, If):
        return [statement.then, statement.otherwise]
    return [statement.body] if isinstance(statement, Loop) else []


def descend(statements: list[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        for arm in arms(statement):
            yield from descend(arm)


def own_actions(statement: Statement) -> list[Action]:
    match statement:
        case Action():
            return [statement]
        case If(test) | Loop(_, test) | Leap(result=test) if test:
            return [test]
    return []


def actions_in(statements: list[Statement]) -> Iterator[Action]:
    return (action for each in descend(statements) for action in own_actions(each))


def gotos(statements: list[Statement]) -> list[Leap]:
    return [each for each in descend(statements) if isinstance(each, Leap) and each.word == "goto"]
