"""Block order, predecessors and dominators."""

from collections import Counter, defaultdict
from functools import cached_property, lru_cache

from ic11.ir.nodes import Block, Edge, Function, Value

GRAPHS_KEPT = 256

_Link = tuple[Block, Edge, Block]
"""An edge between its source and its target."""


class Graph:
    """What follows from the edges alone. Most passes change none, so they share one of these, and only read it."""

    def __init__(self, entry: Block, links: tuple[_Link, ...]) -> None:
        self._outgoing: dict[Block, list[_Link]] = defaultdict(list)
        for link in links:
            self._outgoing[link[0]].append(link)
        self.order = _reverse_postorder(entry, self._outgoing)
        """Each block comes after all that lead to it, except round a loop."""
        self.position = position = {block: index for index, block in enumerate(self.order)}
        self.incoming: dict[Block, list[tuple[Block, Edge]]] = {block: [] for block in self.order}
        self.headers: set[Block] = set()
        """The blocks that an edge goes back to. Every cycle passes through one."""
        for block in self.order:
            for _, edge, target in self._outgoing[block]:
                self.incoming[target].append((block, edge))
                if position[target] <= position[block]:
                    self.headers.add(target)

    def deepest_first(self, depths: Counter[Block]) -> "Graph":
        """Given each block's depth in loops, the order finishes each loop before it leaves it."""
        links = [link for block in self.order for link in self._outgoing[block]]
        return Graph(self.order[0], tuple(sorted(links, key=lambda link: -depths[link[2]])))

    def predecessors(self, block: Block) -> list[Block]:
        """One entry for each edge."""
        return [source for source, _ in self.incoming[block]]

    @cached_property
    def dominator(self) -> dict[Block, Block]:
        """The nearest block on every path to each block, by Cooper, Harvey and Kennedy. The entry maps to itself."""
        position, found = self.position, {self.order[0]: self.order[0]}
        blocks, changed = self.order[1:], True
        while changed:
            changed = False
            for block in blocks:
                best = None
                for other, _ in reversed(self.incoming[block]):  # Deepest first, or a long chain is quadratic.
                    if other in found:
                        best = best or other
                        while best is not other:
                            if position[best] > position[other]:
                                best = found[best]
                            else:
                                other = found[other]
                if best and found.get(block) is not best:
                    found[block], changed = best, bool(self.headers)
        return found

    @cached_property
    def _dominated_range(self) -> dict[Block, range]:
        """Numbers the dominator tree so that each block's range holds the starts of those that it dominates."""
        sizes, dominator = dict.fromkeys(self.order, 1), self.dominator
        for block in reversed(self.order[1:]):
            sizes[dominator[block]] += sizes[block]
        ranges, next_free = {self.order[0]: range(len(self.order))}, {self.order[0]: 1}
        for block in self.order[1:]:
            start = next_free[dominator[block]]
            next_free[dominator[block]] += sizes[block]
            ranges[block], next_free[block] = range(start, start + sizes[block]), start + 1
        return ranges

    def dominates(self, above: Block, below: Block) -> bool:
        """Whether every path to `below` passes through `above`. A block dominates itself."""
        ranges = self._dominated_range
        return ranges[below].start in ranges[above]


_shared_graph = lru_cache(GRAPHS_KEPT)(Graph)


def graph_of(function: Function) -> Graph:
    """A graph is found by all that it is made from, so it cannot be stale."""
    links = [(block, edge, edge.block) for block in function.blocks for edge in block.instructions[-1].edges]
    return _shared_graph(function.entry, tuple(links))


class ControlFlow:
    """The blocks of a function that can be reached, how they connect, and what they hold."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.graph = graph = graph_of(function)
        self.order, self.position, self.headers = graph.order, graph.position, graph.headers
        self.incoming, self.predecessors, self.dominates = graph.incoming, graph.predecessors, graph.dominates

    @property
    def dominator(self) -> dict[Block, Block]:
        return self.graph.dominator

    @cached_property
    def home(self) -> dict[Value, Block]:
        """The block that holds each instruction and defines each value. Literals have none."""
        return {value: block for block in self.order for value in (*block.values(), *block.instructions)}

    def is_available(self, value: Value, block: Block) -> bool:
        """Whether the value is defined before the block starts, on every path."""
        home = self.home.get(value)
        return home is None or (home is not block and self.dominates(home, block))


def _reverse_postorder(entry: Block, outgoing: dict[Block, list[_Link]]) -> list[Block]:
    order: list[Block] = []
    seen, stack = {entry}, [(entry, reversed(outgoing[entry]))]
    while stack:
        for _, _, target in stack[-1][1]:
            if target not in seen:
                seen.add(target)
                stack.append((target, reversed(outgoing[target])))
                break
        else:
            order.append(stack.pop()[0])
    return order[::-1]
