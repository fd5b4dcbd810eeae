"""Finds where a local variable can be declared by its first assignment."""

from collections.abc import Iterable

from ic11.decompiler.constructs import Statement, actions_in, arms, gotos, own_actions
from ic11.decompiler.lifetimes import live_after_blocks
from ic11.decompiler.routines import Action, Routine, Term, variables_in
from ic11.ir.nodes import Assembly, Storage


def declaring_assignments(
    routine: Routine, body: list[Statement], variables: Iterable[Storage]
) -> dict[Action, Storage]:
    """The other variables are declared at the top of the function."""
    lasting = set().union(*live_after_blocks(routine, (), ()).values())
    opening = routine.stretches[routine.entry].actions if routine.entrances()[routine.entry] == 1 else []
    # A `goto` could enter a scope past a declaration, unless that comes before every label.
    safe = (each for each in variables if not gotos(body) or each not in lasting or _mention(opening, each))
    return {action: variable for variable in safe if (action := _first_assignment(body, variable))}


def _first_assignment(statements: list[Statement], variable: Storage) -> Action | None:
    """If all else that mentions the variable comes after it, in the same braces."""
    first, *others = (each for each in statements if _mention(actions_in([each]), variable))
    if isinstance(first, Action):
        is_plain = not (isinstance(first.value, Term) and isinstance(first.value.detail, Assembly))
        return first if first.target is variable and variable not in first.reads and is_plain else None
    inside = [arm for arm in arms(first) if _mention(actions_in(arm), variable)]
    if others or len(inside) != 1 or _mention(own_actions(first), variable):
        return None
    return _first_assignment(inside[0], variable)


def _mention(actions: Iterable[Action], variable: Storage) -> bool:
    return any(variable in variables_in(action.target, action.value) for action in actions)
