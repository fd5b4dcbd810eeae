"""Gives structured statements the forms that a person would choose."""

from collections.abc import Callable, Collection

from ic11.decompiler.constructs import If, Leap, Loop, Mark, Statement, arms, descend, gotos
from ic11.decompiler.routines import Action, Connective, Term, Tree
from ic11.ir.nodes import Block

Awkwardness = Callable[[Tree], int]
"""How many negations it takes to write a condition."""


def polish(statements: list[Statement], awkwardness: Awkwardness) -> list[Statement]:
    polished = _Polisher({leap.target for leap in gotos(statements)}, awkwardness).sequence(statements)
    _drop_last(polished, "return")
    return polished


def _negated(test: Action) -> Action:
    assert test.value
    return Action(None, Term(Connective.NOT, (test.value,)), test.lines)


def _leaps(statements: list[Statement]) -> bool:
    """Whether control never falls off their end."""
    last = statements[-1] if statements else None
    if isinstance(last, Loop):
        return last.test is None and not _has_leap(last.body, "break")
    return isinstance(last, Leap) or (isinstance(last, If) and all(map(_leaps, arms(last))))


def _has_leap(statements: list[Statement], word: str) -> bool:
    """Those of an inner loop are its own."""
    return any(
        _is_leap([each], word) or (isinstance(each, If) and any(_has_leap(arm, word) for arm in arms(each)))
        for each in statements
    )


def _is_leap(statements: list[Statement], word: str) -> bool:
    match statements:
        case [Leap() as leap]:
            return leap.word == word and not (leap.result and leap.result.value)
    return False


def _drop_last(statements: list[Statement], word: str) -> None:
    if _is_leap(statements[-1:], word):
        statements.pop()


def _size(statements: list[Statement]) -> int:
    return sum(1 for _ in descend(statements))


class _Polisher:
    def __init__(self, landings: Collection[Block | None], awkwardness: Awkwardness) -> None:
        self.landings, self.awkwardness = landings, awkwardness

    def sequence(self, statements: list[Statement]) -> list[Statement]:
        polished: list[Statement] = []
        for statement in statements:
            if isinstance(statement, Mark):
                polished += [statement] * (statement.block in self.landings)
            elif not _leaps(polished):
                polished += self._statement(statement)
        return polished

    def _statement(self, statement: Statement) -> list[Statement]:
        if isinstance(statement, If):
            return self._choice(statement)
        return [self._loop(statement)] if isinstance(statement, Loop) else [statement]

    def _choice(self, choice: If) -> list[Statement]:
        forms = [If(choice.test, self.sequence(choice.then), self.sequence(choice.otherwise), choice.is_then_later)]
        forms.append(If(_negated(choice.test), forms[0].otherwise, forms[0].then, not choice.is_then_later))
        guards = [form for form in forms if _leaps(form.then)]
        if guards:
            guard = min(guards, key=lambda form: (_size(form.then), not _is_leap(form.then, "break")))
            return [If(guard.test, guard.then, []), *guard.otherwise]
        return [min(forms, key=self._clumsiness)]

    def _clumsiness(self, form: If) -> tuple[bool, bool, int, bool]:
        assert form.test.value
        is_chain = len(form.otherwise) == 1 and isinstance(form.otherwise[0], If)
        return (
            not form.then,
            bool(form.otherwise) and not is_chain,
            self.awkwardness(form.test.value),
            form.is_then_later,
        )

    def _loop(self, loop: Loop) -> Loop:
        body = self.sequence(loop.body)
        _drop_last(body, "continue")
        first, last = (body[0], body[-1]) if body else (None, None)
        if isinstance(first, If) and _is_leap(first.then, "break"):
            return Loop(body[1:], _negated(first.test))
        if isinstance(last, If) and _is_leap(last.then, "break") and not _has_leap(body, "continue"):
            return Loop(body[:-1], _negated(last.test), tests_last=True)
        return Loop(body)
