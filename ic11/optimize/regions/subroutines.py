"""Makes a function of regions that are alike, wherever they stand.

    n regions of k lines, which differ in p literals:   in place  n k     shared  k + 1 + n (p + 1)

Its parameters are the operands that differ or are no literals, and its results the values that any caller needs.
"""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.uses import Users, find_users
from ic11.ir.assembly import claimed_registers
from ic11.ir.nodes import Address, Edge, Function, Instruction, Literal, Parameter, Program, Value
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks
from ic11.optimize.context import Context
from ic11.optimize.costs import count_moves, is_fused, lines_of
from ic11.optimize.regions.atlas import Atlas
from ic11.optimize.regions.likeness import Column, Likeness, signature, without_rivals
from ic11_emulator.chip.operands import RA

_SEED = 3
"""Regions are compared if so many instructions at their starts are alike."""
_MOST_PLACES = 8

_Place = tuple[Atlas, Instruction]


class _Plan(NamedTuple):
    gain: float
    likeness: Likeness
    parameters: list[Column]
    results: list[Column]


@define_pass(Switch.LEVEL)
def extract_subroutines(program: Program, context: Context) -> bool:
    if program.has_tasks:  # Guard: only the entry may spawn. And code that tasks share costs each a frame.
        return False
    if RA in claimed_registers(program):  # Guard: a new call would overwrite what an `asm` keeps there.
        return False
    calls = context.calls
    atlases = [Atlas(function) for function in program.functions if not calls.is_recursive(function)]
    groups = _find_seeds(atlases)
    users: Users = defaultdict(list)
    for atlas in atlases if groups else ():
        users.update(find_users(atlas.function))
    plans = [plan for places in groups for plan in _find_plans(places, users, calls) if plan.gain > -1]
    context.instructions_compared += sum(atlas.work for atlas in atlases)
    for plan in without_rivals(sorted(plans, key=lambda plan: -plan.gain), lambda plan: plan.likeness):
        subject = tuple(region.start.span for region in plan.likeness.regions)
        if context.choices.pays("subroutine", subject, plan.gain, slows=True):
            _extract(plan, program)
            return True
    return False


def _find_seeds(atlases: list[Atlas]) -> list[tuple[_Place, ...]]:
    """All writes look alike, so places are also grouped by the properties that they name."""
    alike: dict[Hashable, list[_Place]] = defaultdict(list)
    for atlas in atlases:
        code = [*atlas.places]
        signatures = [*map(signature, code)]
        properties = [each.op.takes_device and each.args[1:2] for each in code]
        for index, start in enumerate(code):
            seed = tuple(signatures[index : index + _SEED])
            alike[seed].append((atlas, start))
            alike[seed, *properties[index : index + _SEED]].append((atlas, start))
    return [*dict.fromkeys(tuple(places[:_MOST_PLACES]) for places in alike.values() if len(places) > 1)]


def _find_plans(places: tuple[_Place, ...], users: Users, calls: CallGraph) -> Iterator[_Plan]:
    """The region that does most for each of two neighbours, with as many of its twins as pay."""
    for (atlas, start), (other_atlas, other) in itertools.pairwise(places):
        profits = {pair: _profit(pair, users) for pair in atlas.grow(start, other, other_atlas)}
        best = max(profits, key=profits.__getitem__, default=None)
        if best is None or profits[best] * len(places) <= len(best.model.code) / 2 + 1:
            continue
        twins = [each.find_twin(best.model, place) for each, place in places if place is not start]
        regions = [best.model]
        for twin in sorted(filter(None, twins), key=lambda twin: len(Likeness([best.model, twin]).differences)):
            if all({*twin.code}.isdisjoint(region.code) for region in regions):  # Guard: code can only be in one.
                regions = [*regions, twin]
                if plan := _plan(Likeness(regions), users, calls):
                    yield plan


def _profit(likeness: Likeness, users: Users) -> float:
    return lines_of(likeness.model.code, users) - 1 - len(likeness.differences)


def _plan(likeness: Likeness, users: Users, calls: CallGraph) -> _Plan | None:
    regions, model = likeness.regions, likeness.model
    parameters = [
        column for column in likeness.operands if column in likeness.differences or not isinstance(column[0], Literal)
    ]
    fixed = [column[0] for column in likeness.operands if column not in parameters]
    if any(isinstance(each, Address) and not each.storage.initial for each in fixed):  # Guard: a local is not visible.
        return None
    needed = {value for region in regions for value in region.used_later(users)}
    results = [column for column in zip(*(region.values for region in regions), strict=True) if needed & {*column}]
    crossing = [value for column in (*parameters, *results) for value in column]
    cost: float = len(regions) + 1 + count_moves(crossing) + sum(is_fused(value, users) for value in crossing)
    cost += sum(0.75 * (len({*column}) - 1) for column in parameters if not count_moves(column))
    cost += 0.5 * len(needed - {*regions[-1].values})  # The next call may be in their way.
    callers = {region.function for region in regions} - {calls.program.entry}
    cost += sum(not calls.calls[caller] for caller in callers) + any(each.op is Op.CALL for each in model.code)
    return _Plan(likeness.lines_saved(users) - cost - 0.75, likeness, parameters, results)


def _extract(plan: _Plan, program: Program) -> None:
    likeness, model = plan.likeness, plan.likeness.model
    routine = Function("shared", len(plan.results), model.start.span)
    ways_on = [region.cut_out() for region in likeness.regions]  # These first, since one may end where another starts.
    ways = [(region.cut_in(), way_on) for region, way_on in zip(likeness.regions, ways_on, strict=True)]
    entry = ways[0][0].edges[0].block
    entry.parameters = [Parameter() for _ in plan.parameters]
    likeness.generalize(dict(zip(plan.parameters, entry.parameters, strict=True)))

    replacements: dict[Value, Value] = {}
    for index, (region, (way_in, way_on)) in enumerate(zip(likeness.regions, ways, strict=True)):
        args = (routine.address, *(column[index] for column in plan.parameters))
        call = Instruction(Op.CALL, args, region.start.span, outputs=tuple(Parameter() for _ in plan.results))
        replacements.update(zip((column[index] for column in plan.results), call.outputs, strict=True))
        next(block for block in region.function.blocks if block.terminator is way_in).instructions.insert(-1, call)
        way_in.edges = tuple(Edge(edge.block, edge.args) for edge in way_on.edges)

    way_out = ways[0][1]
    way_out.op, way_out.args, way_out.edges = Op.RETURN, tuple(column[0] for column in plan.results), ()
    routine.blocks = [entry, *(block for block in model.function.blocks if block is not entry)]
    drop_unreachable_blocks(routine)
    for function in dict.fromkeys(region.function for region in likeness.regions):
        drop_unreachable_blocks(function)
        function.replace_uses(replacements)
    program.functions.append(routine)
