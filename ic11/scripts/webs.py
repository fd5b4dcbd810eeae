"""Splits each register into variables: the stretches in which it carries one value to its uses."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import attrs

from ic11.scripts.meanings import Register
from ic11.scripts.steps import Kind, Node, Procedure, selector_of
from ic11.scripts.tracing import Trace
from ic11_emulator.chip.operands import REGISTER_NAMES, SP

_Point = tuple[Node, int, bool]
"""A register just before a node or, with True, as the node writes it."""


@attrs.define(eq=False)
class Variable:
    register: int
    alias: str | None
    """The name under which the script mostly uses it."""
    home: Procedure | None
    """None if it carries a value into or out of a procedure."""
    is_inherited: bool
    """It may be read before it is written."""


class Webs:
    """The registers of the bank have none."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._home = {node: procedure for procedure in trace.main.below for node in procedure.nodes}
        self._before: dict[Node, list[Node]] = defaultdict(list)
        self._calls: dict[Procedure, list[Node]] = defaultdict(list)
        for node in self._home:
            for successor in node.successors:
                self._before[successor].append(node)
            if node.step.callee:
                self._calls[node.step.callee].append(node)
        self._leader: dict[_Point, _Point] = {}
        self._live: set[_Point] = set()
        for node in self._home:
            for register in sorted(node.step.reads().difference(trace.bank)):
                self._spread((node, register, False))
            for register in sorted(node.step.writes().difference(trace.bank)):
                self._find((node, register, True))
            if SP in node.step.reads() & node.step.writes():  # Only a fresh value starts another `sp`.
                self._leader[self._find((node, SP, True))] = self._find((node, SP, False))
        self._variables = self._name_webs()

    def variables(self) -> list[Variable]:
        return list(dict.fromkeys(self._variables.values()))

    def read(self, node: Node, register: int) -> Variable:
        return self._variables[self._find((node, register, False))]

    def written(self, node: Node, register: int) -> Variable:
        return self._variables[self._find((node, register, True))]

    def _find(self, point: _Point) -> _Point:
        while (leader := self._leader.setdefault(point, point)) != point:
            self._leader[point] = self._leader[leader]
            point = leader
        return point

    def _spread(self, use: _Point) -> None:
        """Back from a use to all the writes that can reach it."""
        waiting = [use]
        while waiting:
            point = waiting.pop()
            if point not in self._live and not point[2]:
                self._live.add(point)
                self._find(point)
                for source in self._sources(*point[:2]):
                    self._leader[self._find(source)] = self._find(point)
                    waiting.append(source)

    def _sources(self, node: Node, register: int) -> Iterator[_Point]:
        home = self._home[node]
        if node is home.nodes[0]:
            yield from ((call, register, False) for call in self._calls[home])
        for earlier in self._before[node]:
            callee = earlier.step.callee
            if callee and register in callee.writes:
                yield from ((end, register, False) for end in callee.nodes if end.step.kind is Kind.RETURN)
            else:
                yield earlier, register, register in earlier.step.writes()

    def _name_webs(self) -> dict[_Point, Variable]:
        webs: dict[_Point, list[_Point]] = defaultdict(list)
        for point in list(self._leader):
            webs[self._find(point)].append(point)
        variables = {leader: self._variable(points) for leader, points in webs.items()}
        # To the author, one alias is one variable. Webs of one register never overlap, so any may be joined.
        by_name: dict[tuple[int, str], list[Variable]] = defaultdict(list)
        for variable in variables.values():
            if variable.alias and variable.register != SP:
                by_name[variable.register, variable.alias].append(variable)
        joined = {}
        for alike in by_name.values():
            is_global = any(each.home is None for each in alike)
            for each in alike:
                first = joined[each] = next(other for other in alike if is_global or other.home is each.home)
                first.is_inherited |= each.is_inherited
                first.home = None if is_global else first.home
        return {leader: joined.get(variable, variable) for leader, variable in variables.items()}

    def _variable(self, points: list[_Point]) -> Variable:
        register, start = points[0][1], self._trace.main.nodes[0]
        homes = {self._home[node] for node, _, _ in points}
        words = Counter(
            operand.word
            for node, _, is_written in points
            for operand in ([node.step.target] if is_written else map(selector_of, node.step.sources))
            if isinstance(operand, Register) and operand.number == register
        )
        aliases = [word.partition(":")[0] for word, _ in words.most_common() if not _is_plain(word)]
        alias = "sp" if register == SP else aliases[0] if aliases else None
        return Variable(register, alias, homes.pop() if len(homes) == 1 else None, (start, register, False) in points)


def _is_plain(word: str) -> bool:
    name = word.partition(":")[0]
    return name.removeprefix("d") in REGISTER_NAMES or name in REGISTER_NAMES or name in ("r16", "r17")
