"""Joins what IC10 must spell in several lines: a value with its only use, and tests that share a target."""

import itertools
from collections import Counter
from collections.abc import Callable, Collection

import attrs

from ic11.decompiler.lifetimes import live_after_blocks, live_before
from ic11.decompiler.routines import Action, Connective, Routine, Stepping, Stretch, Term, Tree, parts, variables_in
from ic11.ir.nodes import ONE, Block, Storage
from ic11.ir.operations import Effect, Op

_LARGEST_TREE = 16
_SCRATCH_VALUES = 3
"""A name that is given this many values, none of which outlives its stretch, says nothing about them."""
_CONDITIONAL_FROM_THE_SECOND = (Op.SELECT, Op.AND, Op.OR, Connective.BOTH, Connective.EITHER)


def fold(routine: Routine, shared: Collection[Storage], named: Collection[Storage], *, is_main: bool) -> None:
    """`shared` are the globals. A variable that the author has `named` stays unless it is scratch, and `sp` always."""
    _join_stretches(routine)
    after = live_after_blocks(routine, shared, () if is_main else shared)

    def fold_all(may_go: Callable[[Storage, Action], bool]) -> None:
        for block, stretch in routine.stretches.items():
            _fold_values(
                stretch, after[block], shared, lambda variable, user: variable.name != "sp" and may_go(variable, user)
            )

    fold_all(lambda variable, user: variable not in named or user.target is variable)
    values = Counter(action.target for action in routine.actions())
    lasting = {*shared}.union(*after.values())
    fold_all(lambda variable, _: values[variable] >= _SCRATCH_VALUES and variable not in lasting)
    for stretch in routine.stretches.values():
        _fold_steps(stretch)
    while _join_tests(routine):
        pass


def _join_stretches(routine: Routine) -> None:
    stretches = routine.stretches

    def beyond_empty(block: Block) -> Block:
        seen = set()
        while not stretches[block].actions and len(stretches[block].ways) == 1 and block not in seen:
            seen.add(block)
            block = stretches[block].ways[0]
        return block

    for stretch in stretches.values():
        stretch.ways = list(map(beyond_empty, stretch.ways))
    routine.stretches = {block: stretches[block] for block in routine.graph().order}
    entrances = routine.entrances()
    for block, stretch in list(routine.stretches.items()):
        while block in routine.stretches and len(stretch.ways) == 1 and entrances[stretch.ways[0]] == 1:
            following = routine.stretches.pop(stretch.ways[0])
            stretch.actions += following.actions
            stretch.end, stretch.ways = following.end, following.ways


def _fold_values(
    stretch: Stretch, after: set[Storage], shared: Collection[Storage], may_go: Callable[[Storage, Action], bool]
) -> None:
    for action in list(stretch.actions):
        variable, value, later = action.target, action.value, stretch.everything[stretch.actions.index(action) + 1 :]
        if not isinstance(variable, Storage) or value is None or _effects(value) - {Effect.READ, Effect.LOAD}:
            continue
        position = next((index for index, each in enumerate(later) if variable in each.reads), None)
        if (
            position is None
            or later[position].reads.count(variable) > 1
            or not may_go(variable, user := later[position])
        ):
            continue
        is_needed = user.target is not variable and variable in live_before(later[position + 1 :], after, shared)
        if is_needed or (user.callee and variable in shared) or _is_in_the_way(later[:position], action, shared):
            continue
        is_small = sum(1 for _ in (*parts(value), *parts(user.value))) <= _LARGEST_TREE
        if is_small and not (Effect.READ in _effects(value) and _is_conditional(user.value, variable)):
            user.value = user.value and _replaced(user.value, variable, value)
            user.target = _replaced(user.target, variable, value) if isinstance(user.target, Term) else user.target
            user.lines |= action.lines
            stretch.actions.remove(action)


def _fold_steps(stretch: Stretch) -> None:
    """A `push` becomes `db.memory[sp++] = x`, and a `pop` becomes `db.memory[--sp]`."""
    for first, second in itertools.pairwise(stretch.everything):
        for step, user, op, stepping in (
            (second, first, Op.ADD, Stepping.THEN_UP),
            (first, second, Op.SUB, Stepping.DOWN_FIRST),
        ):
            variable, value = step.target, step.value
            is_step = isinstance(value, Term) and value.op is op and value.args == (variable, ONE)
            if not (is_step and isinstance(variable, Storage) and step.lines <= user.lines and step in stretch.actions):
                continue
            if (
                user.value
                and variables_in(user.value).count(variable) == 1
                and variable not in variables_in(user.target)
            ):
                user.value = _replaced(user.value, variable, Term(stepping, (variable,)))
                stretch.actions.remove(step)


def _effects(tree: Tree | None) -> set[Effect]:
    return {each.op.effect for each in parts(tree) if isinstance(each, Term) and isinstance(each.op, Op)} - {
        Effect.NONE
    }


def _is_in_the_way(between: list[Action], moved: Action, shared: Collection[Storage]) -> bool:
    variables, needs = variables_in(moved.target, moved.value), _effects(moved.value)
    return any(
        action.target in variables
        or (isinstance(action.target, Term) and Effect.LOAD in needs)
        or (needs and _effects(action.value) - {Effect.READ, Effect.LOAD})
        or (action.callee and any(each in shared for each in variables))
        for action in between
    )


def _is_conditional(tree: Tree | None, variable: Storage) -> bool:
    """Whether it stands where C may skip it."""
    terms = (each for each in parts(tree) if isinstance(each, Term) and each.op in _CONDITIONAL_FROM_THE_SECOND)
    return any(variable in variables_in(*each.args[1:]) for each in terms)


def _replaced(tree: Tree, variable: Storage, value: Tree) -> Tree:
    if isinstance(tree, Term):
        return attrs.evolve(tree, args=tuple(_replaced(arg, variable, value) for arg in tree.args))
    return value if tree is variable else tree


def _join_tests(routine: Routine) -> bool:
    entrances = routine.entrances()
    for first in routine.stretches.values():
        for side, block in enumerate(first.ways if len(first.ways) == 2 else ()):
            second, common = routine.stretches[block], first.ways[1 - side]
            if entrances[block] > 1 or second.actions or len(second.ways) != 2 or common not in second.ways:
                continue
            to_common = (_leading_to(first, common), _leading_to(second, common))
            if not any(Effect.OPAQUE in _effects(each) for each in to_common):
                first.end = Action(None, Term(Connective.EITHER, to_common), first.end.lines | second.end.lines)
                first.ways = [common, second.ways[second.ways[0] is common]]
                del routine.stretches[block]
                return True
    return False


def _leading_to(stretch: Stretch, way: Block) -> Tree:
    assert stretch.end.value
    return stretch.end.value if stretch.ways[0] is way else Term(Connective.NOT, (stretch.end.value,))
