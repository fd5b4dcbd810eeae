"""Finds the cells that tell the rounds of a loop apart, from what its lines were seen to do.

They are those that the loop changes and that one of its ways out depends on. It does not matter how they step, or
whether they are registers. A poor choice costs only time or a bound: every value is followed in any case.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

from ic11.timing.stepping import Cell, Place, Usage

Counters = dict[Place, tuple[Cell, ...]]
Vertex = TypeVar("Vertex", bound=Hashable)


def find_cycles(edges: Mapping[Vertex, Iterable[Vertex]]) -> Iterator[list[Vertex]]:
    """The strongly connected components that have an edge, each with its way in first. By Kosaraju's algorithm."""
    sources: dict[Vertex, list[Vertex]] = {}
    finished: list[Vertex] = []
    path: list[tuple[Vertex | None, Iterator[Vertex]]] = [(None, iter(edges))]
    while path:
        vertex, targets = path[-1]
        if (target := next(targets, None)) is None:
            path.pop()
            finished += [] if vertex is None else [vertex]
        elif target in edges:
            if target not in sources:
                path.append((target, iter(edges[target])))
            sources.setdefault(target, []).extend([] if vertex is None else [vertex])
    unplaced = set(finished)
    for first in reversed(finished):
        component, pending = [], [first]
        while pending:
            if (vertex := pending.pop()) in unplaced:
                unplaced.remove(vertex)
                component.append(vertex)
                pending += sources[vertex]
        if len(component) > 1 or (component and first in sources[first]):
            yield component


def more_counters(loop: list[Place], usages: Mapping[Place, Usage], counters: Counters) -> Counters:
    """Those of one more way out, since each counter multiplies the nodes. Failing that, those of a loop inside."""
    members = set(loop)
    inside = {place: [each for each in usages[place].targets if each in members] for place in loop}
    changed = {cell for place in loop for cell in usages[place].writes}
    exits = [place for place in loop if usages[place].was_decided and len(inside[place]) < len(usages[place].targets)]
    slices = [_slice(place, inside, usages) for place in sorted(exits, reverse=True)]
    for needed in sorted(slices, key=lambda each: len(changed.intersection(set().union(*each.values())))):
        added = {
            place: (*counters.get(place, ()), *sorted(new, key=str))
            for place, cells in needed.items()
            if (new := (cells & changed).difference(counters.get(place, ())))
        }
        if added:
            return added
    del inside[loop[0]]
    return {
        place: cells for inner in find_cycles(inside) for place, cells in more_counters(inner, usages, counters).items()
    }


def _slice(branch: Place, inside: Mapping[Place, list[Place]], usages: Mapping[Place, Usage]) -> dict[Place, set[Cell]]:
    """Before each line of a loop, the cells that a branch will depend on."""
    sources: dict[Place, list[Place]] = {place: [] for place in inside}
    for place, targets in inside.items():
        for target in targets:
            sources[target].append(place)
    needed: dict[Place, set[Cell]] = {place: set() for place in inside}
    pending = [(branch, usages[branch].reads)]
    while pending:
        place, cells = pending.pop()
        if new := cells - needed[place]:
            needed[place] |= new
            for source in sources[place]:
                usage = usages[source]
                pending.append((source, (new - usage.writes) | usage.reads if new & usage.writes else new))
    return needed
