"""Where a variable's value is still needed, and which variables are really parameters and results."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

import attrs

from ic11.decompiler.routines import Action, Routine, Term, variables_in
from ic11.ir.nodes import Block, Storage


def mentions(routine: Routine) -> set[Storage]:
    """Not those of its callees."""
    return {each for action in routine.actions() for each in variables_in(action.target, action.value)}


def callees(routine: Routine) -> set[Routine]:
    return {action.callee for action in routine.actions() if action.callee}


def live_before(actions: Iterable[Action], after: Collection[Storage], shared: Collection[Storage]) -> set[Storage]:
    """A call is taken to read all of the `shared` variables."""
    live = set(after)
    for action in reversed(list(actions)):
        live.difference_update([action.target])
        live.update(action.reads, shared if action.callee else ())
    return live


def live_after_blocks(
    routine: Routine, shared: Collection[Storage], at_return: Collection[Storage]
) -> dict[Block, set[Storage]]:
    after = {block: set(() if stretch.ways else at_return) for block, stretch in routine.stretches.items()}
    is_changing = True
    while is_changing:
        before = {
            block: live_before(each.everything, after[block], shared) for block, each in routine.stretches.items()
        }
        size = sum(map(len, after.values()))
        for block, stretch in routine.stretches.items():
            after[block].update(*(before[way] for way in stretch.ways))
        is_changing = sum(map(len, after.values())) != size
    return after


def _is_needed_at_entry(routine: Routine, variable: Storage, *, is_returned: bool) -> bool:
    after = live_after_blocks(routine, (), [variable] * is_returned)
    return variable in live_before(routine.stretches[routine.entry].everything, after[routine.entry], ())


def pass_as_arguments(routines: list[Routine], candidates: Iterable[Storage]) -> list[Storage]:
    """Gives those that are no longer globals. Each is now a local of one routine and of its only caller.

    No third routine mentions such a variable, and the caller does not need it to last from one of its own calls to the
    next. So copying it in and out at each call changes nothing.
    """
    callers: Mapping[Routine, list[Routine]] = defaultdict(list)
    for routine in routines:
        for called in callees(routine):
            callers[called].append(routine)
    mentioned, passed = {routine: mentions(routine) for routine in routines}, []
    for variable in candidates:
        users = {routine for routine in routines if variable in mentioned[routine]}
        callee = next((each for each in users if len(callers[each]) == 1 and users == {each, *callers[each]}), None)
        if callee is None:
            continue
        is_written = any(action.target is variable for action in callee.actions())
        if not (is_written and callee.result) and _pass(variable, callers[callee][0], callee, is_written):
            passed.append(variable)
    return passed


def _pass(variable: Storage, caller: Routine, callee: Routine, is_written: bool) -> bool:
    is_parameter = _is_needed_at_entry(callee, variable, is_returned=is_written)
    calls = {action: (action.target, action.value) for action in caller.actions() if action.callee is callee}
    for call in calls:
        assert isinstance(call.value, Term)
        call.value = attrs.evolve(call.value, args=(*call.value.args, *[variable] * is_parameter))
        call.target = variable if is_written else call.target
    if _is_needed_at_entry(caller, variable, is_returned=False):
        for call, (target, value) in calls.items():
            call.target, call.value = target, value
        return False
    callee.parameters += [variable] * is_parameter
    if is_written:
        callee.result = variable
        for stretch in callee.stretches.values():
            stretch.end.value = stretch.end.value if stretch.ways else variable
    return True
