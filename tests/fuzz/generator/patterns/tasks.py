"""The start of a `main` that spawns tasks, and what only tasks can do."""

import contextlib

from .. import declarations, devices, model, statements
from ..draft import Draft
from ..expressions import find_part, number, read, test, value_of
from ..model import Function, Number, Pointer, Signature
from ..values import ASSIGNMENT, Risky

_LOAN = "lent1"
_IN_MAIN = 1
"""The depth of the locals that outlive `main`."""


def pause(draft: Draft) -> None:
    seconds = draft.pick(0, 0.3, 0.5, 0.51, 1, 1.25, 2, -1, "d0.On", "d1.Mode * 0.4")
    if draft.chance(0.05):
        seconds = number(draft, 0)
    draft.write("yield();" if draft.chance(0.65) else f"sleep({seconds});")


def declare_loan(draft: Draft) -> None:
    """No other code knows this pointer, since it may be null."""
    draft.write(f"num *{_LOAN};")
    draft.has_loan = True


def lend_or_borrow(draft: Draft) -> None:
    """A task shows one of its locals to the others for the length of a pause."""
    if draft.chance(0.7):
        draft.write(f"if ({_LOAN}) {{ d1.Setting = *{_LOAN}; *{_LOAN} = {value_of(draft, model.REAL)}; }}")
    if draft.chance(0.7):
        name = draft.name("value")
        draft.write(f"num {name} = {value_of(draft, model.REAL)}; {_LOAN} = &{name};")
        pause(draft)
        draft.write(f"{_LOAN} = (num *)0; {devices.writer(draft).format(name)};")


def start(draft: Draft, tasks: list[Function]) -> None:
    """Spawns each task whose pointers have something to reach, and some other functions."""
    others = draft.random.sample(draft.functions, min(len(draft.functions), draft.pick(0, 0, 1)))
    others += [each for each in draft.functions if each.signature.spelling][: draft.pick(0, 1, 1)]
    chosen = [*tasks, *others, *tasks[: draft.pick(0, 0, 1)]]
    draft.random.shuffle(chosen)
    draft.is_starting = True
    with draft.without_pauses():
        for function in chosen:
            if draft.chance(0.25):
                statements.statement(draft)
            with contextlib.suppress(Risky):
                _give_targets(draft, function.signature)
            with contextlib.suppress(Risky):
                draft.one_of(_SPAWNS, function)
                function.is_called = True
    draft.is_starting = False


def _give_targets(draft: Draft, signature: Signature) -> None:
    """Locals of `main` that the task's pointers may reach."""
    for each in signature.parameters:
        if (
            isinstance(each, Pointer)
            and each.extent == 1
            and not isinstance(each.target, Pointer)
            and draft.chance(0.4)
        ):
            declarations.define_local(draft, each.target)


def _spawn(draft: Draft, function: Function) -> str:
    callee, signature = function.name, function.signature
    with contextlib.suppress(Risky):
        if signature.spelling and draft.chance(0.8):
            callee = read(draft, find_part(draft, lambda type_: type_ == signature)).text
    arguments = (value_of(draft, each, draft.pick(0, 0, 1), _IN_MAIN) for each in signature.parameters)
    return f"spawn({', '.join((callee, *(each.inside(ASSIGNMENT) for each in arguments)))});"


def _singly(draft: Draft, function: Function) -> None:
    for _ in range(draft.pick(1, 1, 2, 3)):
        draft.write(_spawn(draft, function))


@contextlib.contextmanager
def _counting(draft: Draft, count: int):
    name = draft.name("i")
    up, down = f"int {name} = 0; {name} < {count}; {name}++", f"int {name} = {count - 1}; {name} >= 0; {name}--"
    with draft.block(f"for ({draft.pick(up, up, down)})"):
        counter = draft.add(name, Number("counter", True, 0, count - 1), is_writable=False)
        yield counter.name


def _in_loop(draft: Draft, function: Function) -> None:
    with _counting(draft, draft.pick(1, 2, 2, 3, 3, 4, 6)) as counter:
        if draft.chance(0.15):
            draft.write(f"if ({test(draft)}) d1.On = {counter};")
        draft.write(_spawn(draft, function))
        if draft.chance(0.2):
            draft.write(f"if ({counter} == {draft.between(0, 3)}) {draft.pick('break;', _spawn(draft, function))}")


def _in_nested_loops(draft: Draft, function: Function) -> None:
    with _counting(draft, 2) as outer, _counting(draft, draft.pick(2, 3)) as inner:
        draft.write(f"if ({inner} < {outer}) continue; " * draft.chance(0.5) + _spawn(draft, function))


_SPAWNS = {_singly: 4, _in_loop: 5, _in_nested_loops: 0.6}
