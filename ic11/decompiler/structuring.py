"""Turns a routine's graph into `if`, `while`, `break`, `continue` and, where those cannot say it, `goto`.

Each stretch is written once: where its only way in is, or else after the statement that dominates it, or after a loop
that leads to it. An edge is a jump unless its target comes next, so any choice of the loops' exits is right. The search
only looks for the choice with the fewest `goto`s, and then copies short stretches to be rid of those that remain.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import attrs

from ic11.decompiler.constructs import If, Leap, Loop, Mark, Statement, gotos
from ic11.decompiler.routines import Routine, Stretch
from ic11.ir.nodes import Block

_MOST_COPIES = 12
_LONGEST_COPY = 4
_MOST_EXITS = 10


def structure(routine: Routine) -> list[Statement]:
    """It may add stretches to the routine."""
    best = latest = _best_layout(routine)
    for _ in range(_MOST_COPIES):
        headers = routine.graph().headers
        short = {block for block, each in routine.stretches.items() if len(each.actions) <= _LONGEST_COPY} - headers
        leap = next((each for each in gotos(latest) if each.source and each.target in short), None)
        if leap is None:
            break
        _copy_for(leap, routine)
        latest = _best_layout(routine)
        best = latest if len(gotos(latest)) < len(gotos(best)) else best
    return best


def _copy_for(leap: Leap, routine: Routine) -> None:
    assert leap.target and leap.source
    old, copy, source = routine.stretches[leap.target], Block(), routine.stretches[leap.source]
    routine.stretches[copy] = Stretch(
        list(map(attrs.evolve, old.actions)), attrs.evolve(old.end), [*old.ways], old.line
    )
    source.ways = [copy if way is leap.target else way for way in source.ways]


def _best_layout(routine: Routine) -> list[Statement]:
    shape = _Shape(routine)
    exits = {header: choices[0] for header, choices in shape.exits.items()}
    best = _Layout(shape, exits).statements
    for header in [*shape.exits, *shape.exits]:
        for choice in shape.exits[header] if gotos(best) else ():
            candidate = _Layout(shape, exits | {header: choice}).statements
            if len(gotos(candidate)) < len(gotos(best)):
                best, exits[header] = candidate, choice
    return best


class _Shape:
    """What holds for every layout."""

    def __init__(self, routine: Routine) -> None:
        self.stretches, self.graph = routine.stretches, routine.graph()
        graph = self.graph
        self.onward: dict[Block, set[Block]] = {}
        """What each block leads to without going back, itself included."""
        for block in reversed(graph.order):
            ways = (way for way in self.stretches[block].ways if graph.position[way] > graph.position[block])
            self.onward[block] = {block}.union(*(self.onward[way] for way in ways))
        self.sources = {
            block: [source for source in graph.predecessors(block) if not graph.dominates(block, source)]
            for block in graph.order
        }
        headers = [block for block in graph.order if len(self.sources[block]) < len(graph.incoming[block])]
        self.exits = {header: self._exits(header) for header in headers}
        """The blocks to which a `break` of each loop could go, the likeliest first."""

    def _exits(self, header: Block) -> list[Block | None]:
        graph = self.graph
        inside, waiting = {header}, [each for each in graph.predecessors(header) if graph.dominates(header, each)]
        while waiting:
            if (block := waiting.pop()) not in inside:
                inside.add(block)
                waiting += graph.predecessors(block)
        direct = [way for block in graph.order if block in inside for way in self.stretches[block].ways]
        direct = [way for way in dict.fromkeys(direct) if way not in inside]
        beyond = [
            block for block in graph.order if block not in inside and any(block in self.onward[way] for way in direct)
        ]
        beyond += [way for block in beyond for way in self.stretches[block].ways if way not in inside]
        choices = sorted(dict.fromkeys(beyond), key=lambda block: -sum(block in self.onward[way] for way in direct))
        return [*choices[:_MOST_EXITS], None]


class _Setting(NamedTuple):
    following: Block | None
    """What runs if control falls off the end."""
    header: Block | None = None
    exit: Block | None = None


class _Layout:
    def __init__(self, shape: _Shape, exits: Mapping[Block, Block | None]) -> None:
        self.shape, self.exits, graph = shape, exits, shape.graph
        self.after_loop: dict[Block, list[Block]] = defaultdict(list)
        self.after_test: dict[Block, list[Block]] = defaultdict(list)
        self.inlined: set[Block] = set()
        for block in graph.order[1:]:
            above = graph.dominator[block]
            if header := next((header for header in exits if self._leaves(header, above, block)), None):
                self.after_loop[header].append(block)
            elif len(shape.sources[block]) > 1:
                self.after_test[above].append(block)
            else:
                self.inlined.add(block)
        self.statements = self._subtree(graph.order[0], _Setting(None))

    def _leaves(self, header: Block, above: Block, block: Block) -> bool:
        """Whether `above` is written in the loop, and `block` lies past its exit."""
        exit_, graph = self.exits[header], self.shape.graph
        if exit_ is None or not graph.dominates(header, above):
            return False
        past = self.shape.onward[exit_] if header not in self.shape.onward[exit_] else set()
        return block in past and above not in past

    def _subtree(self, block: Block, setting: _Setting) -> list[Statement]:
        if block not in self.exits:
            return [Mark(block), *self._stretch(block, setting)]
        exit_, later = self.exits[block], self.after_loop[block]
        loop = Loop(self._stretch(block, _Setting(block, block, exit_)))
        onward = self._edge(None, exit_, _before(later, setting)) if exit_ else []
        return [Mark(block), loop, *onward, *self._in_turn(later, setting)]

    def _in_turn(self, blocks: list[Block], setting: _Setting) -> list[Statement]:
        return [
            each
            for index, block in enumerate(blocks)
            for each in self._subtree(block, _before(blocks[index + 1 :], setting))
        ]

    def _stretch(self, block: Block, setting: _Setting) -> list[Statement]:
        stretch, later = self.shape.stretches[block], self.after_test[block]
        ways = [self._edge(block, way, _before(later, setting)) for way in stretch.ways]
        end: list[Statement] = ways[0] if ways else [Leap("return", result=stretch.end)]
        if len(ways) == 2:
            first, second = (self.shape.stretches[way].line for way in stretch.ways)
            end = [If(stretch.end, ways[0], ways[1], is_then_later=first > second)]
        return [*stretch.actions, *end, *self._in_turn(later, setting)]

    def _edge(self, source: Block | None, target: Block, setting: _Setting) -> list[Statement]:
        if target in self.inlined and source in self.shape.sources[target]:
            return self._subtree(target, setting)
        if target is setting.following:
            return []
        if target is setting.header:
            return [Leap("continue")]
        return [Leap("break")] if target is setting.exit else [Leap("goto", target, source)]


def _before(blocks: list[Block], setting: _Setting) -> _Setting:
    return setting._replace(following=blocks[0]) if blocks else setting
