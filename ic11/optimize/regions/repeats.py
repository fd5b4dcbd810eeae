"""Rolls alike regions that follow one another into a loop.

    %a = call @heat, 0                      loop(%i):  %v = call @heat, %i
    %b = call @heat, 1                                 store results[%i], %v
    %c = call @heat, 2                                 ...
    s.pin 5, Setting, %b                    %b = load results[1];  s.pin 5, Setting, %b

The loop runs the same instructions on the same values in the same order, for three lines of its own. This file finds
the rounds, and `rolls.py` makes the loop.
"""

import itertools
import math
from collections.abc import Hashable, Iterator

from ic11.ir.nodes import ONE, ZERO, Constant, Function, Instruction, Value, constant
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context
from ic11.optimize.regions.atlas import Atlas
from ic11.optimize.regions.likeness import Region, signature, without_rivals
from ic11.optimize.regions.rolls import Planner

_MOST_TWINS_IN_A_ROUND = 10
_IDENTITIES: dict[Op, Value] = {Op.ADD: ZERO, Op.MUL: ONE}
_INFINITE_IDENTITIES: dict[Op, Value] = {Op.MIN: constant(math.inf), Op.MAX: constant(-math.inf)}


@define_function_pass(Switch.LEVEL)
def roll_repeats(function: Function, context: Context) -> bool:
    planner = Planner(function, context.program)
    identities = _IDENTITIES | ({} if context.program.fast_math else _INFINITE_IDENTITIES)
    rolls = [
        roll
        for chain in _find_chains(planner, identities)
        for model, rounds in _find_runs(*chain)
        if (roll := planner.plan(model, rounds)) and roll.gain > -1
    ]
    context.instructions_compared += planner.work
    for roll in without_rivals(sorted(rolls, key=lambda roll: -roll.gain), lambda roll: roll.likeness):
        subject = roll.rounds[0].start.span, roll.rounds[-1].start.span
        if context.choices.pays("roll", subject, roll.gain, slows=True, takes_stack=bool(roll.arrays)):
            other = roll.alternative
            (other if other and context.choices.pays("results", subject, other.gain - roll.gain) else roll).build()
            return True
    return False


def _find_chains(atlas: Atlas, identities: dict[Op, Value]) -> Iterator[tuple[Region, list[Region]]]:
    """Regions in a row, each with the model that they are all like."""
    twins: dict[Hashable, list[Instruction]] = {}
    for instruction in atlas.places:
        twins.setdefault(signature(instruction), []).append(instruction)
    for group in twins.values():
        seen: set[tuple[Instruction, Instruction | None]] = set()
        for index, start in enumerate(group):
            for end in group[index + 1 : index + 1 + _MOST_TWINS_IN_A_ROUND]:
                if (start, end) in seen or not (model := atlas.between(start, end)):
                    continue
                chain = [model]
                while chain[-1].end and not chain[-1].open_end:
                    if not (twin := atlas.find_twin(model, chain[-1].end, identities)):
                        break
                    chain.append(twin)
                if len(chain) == 1:
                    continue
                seen.update(_covered_by(chain))
                for earlier in group[max(index - _MOST_TWINS_IN_A_ROUND, 0) : index]:  # The first term of a sum.
                    twin = atlas.find_twin(model, earlier, identities)
                    if twin and twin.end is start and not twin.open_end:
                        chain.insert(0, twin)
                        break
                yield model, chain


def _covered_by(chain: list[Region]) -> Iterator[tuple[Instruction, Instruction | None]]:
    """The starts and ends of models that need no chain of their own.

    Several of these regions make a better round only if an operand that changes comes back, as in `On, Lock, On, Lock`.
    """
    yield from ((each.start, each.end) for each in chain if not each.stand_ins)
    if any(each.stand_ins for each in chain):
        return
    for length in range(2, min(len(chain), _MOST_TWINS_IN_A_ROUND) + 1):
        comes_back = [
            any(old is new is not other for old, other, new in zip(first.uses, second.uses, later.uses, strict=True))
            for first, second, later in zip(chain, chain[1:], chain[length:], strict=False)
        ]
        for index, last in enumerate(chain[length - 1 :]):
            if not any(comes_back[index : index + length]):
                yield chain[index].start, last.end


def _find_runs(model: Region, chain: list[Region]) -> Iterator[tuple[Region, list[Region]]]:
    """The whole chain, and the parts in which the same operands change, or change by the same amounts."""
    changes = [_changes(*pair) for pair in itertools.pairwise(chain)]
    spans = {(0, len(chain)): None}
    for keys in (changes, [[each and type(each) for each in change] for change in changes]):
        first = 0
        for _, run in itertools.groupby(keys):
            last = first + len([*run])
            spans[first, last + 1], first = None, last
    for first, end in spans:
        rounds = chain[first:end]
        if model in rounds:
            yield model, rounds
        elif not any(each.stand_ins for each in rounds):  # Guard: they stand for code or values of the model.
            yield rounds[0], rounds


def _changes(before: Region, after: Region) -> list[float | str | bool]:
    made = set(before.values)
    return [
        new.value - old.value
        if isinstance(old, Constant) and isinstance(new, Constant)
        else "carried"
        if new in made
        else new is not old
        for old, new in zip(before.uses, after.uses, strict=True)
    ]
