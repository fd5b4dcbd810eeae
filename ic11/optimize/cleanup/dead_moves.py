"""Drops a literal that an edge passes, if no run from there depends on it.

    jump loop(0, 0)                                 jump loop(0, undefined)
    loop(%have, %home):
      %next = select %have, %home, %x

Most are the start values of variables that a flag keeps from being used before they are set. The search follows the
rubbish that would take the literal's place, along with all that is known on the way, and fails if it reaches anything
but a calculation that cannot fault. Calculations on rubbish give rubbish, and `select` may leave it unchosen.

The facts from before this pass still hold of every value that matters, and they are sharper than new ones would be.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.facts import Facts
from ic11.analysis.implications import Known, assuming
from ic11.analysis.lattice import Fact
from ic11.analysis.transfer import result_of
from ic11.ir.nodes import UNDEFINED, Block, Edge, Function, Instruction, Value
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context
from ic11.optimize.costs import count_moves

_MOST_VISITS = 100
_MOST_IN_A_FUNCTION = 4000
"""This binds only far beyond 128 lines."""


@define_function_pass(Switch.VARIABLES)
def drop_dead_moves(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    edges = [edge for block in flow.order for edge in block.edges if count_moves(edge.args)]
    if not edges:
        return False
    search = _Search(flow, context.facts)
    dead = {
        (edge, at)
        for edge in edges
        for at, arg in enumerate(edge.args)
        if count_moves([arg]) and not search.is_needed(edge, at)
    }
    for edge in edges:
        edge.args = tuple(UNDEFINED if (edge, at) in dead else arg for at, arg in enumerate(edge.args))
    return bool(dead)


class _Point(NamedTuple):
    block: Block
    position: int
    rubbish: frozenset[Value]


_State = tuple[_Point, Known]


class _Search:
    def __init__(self, flow: ControlFlow, facts: Facts) -> None:
        self.flow, self.facts, self.visits_left = flow, facts, _MOST_IN_A_FUNCTION

    def is_needed(self, edge: Edge, at: int) -> bool:
        start, known = self.cross(edge, frozenset(), {})
        pending = [(start._replace(rubbish=frozenset([edge.block.parameters[at]])), known)]
        visited: dict[_Point, Known] = {}
        for _ in range(min(_MOST_VISITS, self.visits_left)):
            if not pending:
                return False
            self.visits_left -= 1
            point, known = pending.pop()
            if point in visited:
                known = {value: fact for value, fact in visited[point].items() if known.get(value) == fact}
                if known == visited[point]:  # Guard: a run that knows less may go further.
                    continue
            visited[point] = known
            if (following := self.run(point, dict(known))) is None:
                return True
            pending += [state for state in following if state[0].rubbish]
        return True

    def run(self, point: _Point, known: Known) -> list[_State] | None:
        """The states where the ways next part, or None if the rubbish is used before that."""
        block, rubbish = point.block, set(point.rubbish)
        for position, instruction in enumerate(block.instructions[point.position :], point.position):
            op, args = instruction.op, instruction.args
            if rubbish.isdisjoint(args):
                self.evaluate(instruction, known)
                continue
            if not op.is_pure or op.is_bitwise:  # Guard: it would show, or fault.
                return None
            if op is not Op.SELECT or args[0] in rubbish:  # Guard: rubbish may choose either arm.
                rubbish.add(instruction)
                continue
            return [*self.choose(_Point(block, position, frozenset(rubbish)), known)]
        return [
            self.cross(edge, frozenset(rubbish), sharper)
            for holds, sharper in (self.outcomes(args[0], known) if op is Op.BRANCH else [(True, known)])
            for edge in block.edges[not holds :][:1]
        ]

    def choose(self, point: _Point, known: Known) -> Iterator[_State]:
        code = point.block.instructions
        choice = code[point.position]
        for holds, sharper in self.outcomes(choice.args[0], known):
            for earlier in code[: point.position]:  # The same test may have set the flag.
                if earlier.op.is_pure and earlier not in point.rubbish:
                    sharper[earlier] = self.fact(earlier, sharper).meet(self.result(earlier, sharper))
            chosen = choice.args[1 if holds else 2]
            sharper[choice] = self.fact(chosen, sharper)
            rubbish = point.rubbish | {choice} if chosen in point.rubbish else point.rubbish
            yield _Point(point.block, point.position + 1, rubbish), sharper

    def outcomes(self, test: Value, known: Known) -> list[tuple[bool, Known]]:
        truth = self.fact(test, known).truth
        possible = (True, False) if truth is None else (truth,)
        return [(holds, assuming(known, test, holds, self.facts.__getitem__)) for holds in possible]

    def cross(self, edge: Edge, rubbish: frozenset[Value], known: Known) -> _State:
        """What the block may not use is forgotten, so that more states are equal."""
        block, passed = edge.block, dict(zip(edge.block.parameters, edge.args, strict=True))
        known_there = {value: fact for value, fact in known.items() if self.flow.is_available(value, block)}
        known_there |= {parameter: self.fact(arg, known) for parameter, arg in passed.items()}
        kept = [value for value in rubbish if self.flow.is_available(value, block)]
        return _Point(block, 0, frozenset(kept + [each for each in passed if passed[each] in rubbish])), known_there

    def evaluate(self, instruction: Instruction, known: Known) -> None:
        if instruction.op.is_pure and not known.keys().isdisjoint(instruction.args):
            known[instruction] = self.result(instruction, known)

    def result(self, instruction: Instruction, known: Known) -> Fact:
        return result_of(instruction.op, tuple([self.fact(arg, known) for arg in instruction.args]))

    def fact(self, value: Value, known: Known) -> Fact:
        return known.get(value) or self.facts[value]
