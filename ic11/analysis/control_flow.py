"""Block order, predecessors and dominators."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from ic11.ir.nodes import Block, Edge, Function, Value


class ControlFlow:
    """The blocks of a function that can be reached, and how they connect."""

    def __init__(self, function: Function, depths: Counter[Block] | None = None) -> None:
        """Given each block's depth in loops, the order finishes each loop before it leaves it."""
        self.function = function
        self.order = _reverse_postorder(function.entry, depths)
        """Each block comes after all that lead to it, except round a loop."""
        self.position = {block: index for index, block in enumerate(self.order)}
        self.incoming: dict[Block, list[tuple[Block, Edge]]] = {block: [] for block in self.order}
        self.headers: set[Block] = set()
        """The blocks that an edge goes back to. Every cycle passes through one."""
        for block in self.order:
            for edge in block.edges:
                self.incoming[edge.block].append((block, edge))
                if self.position[edge.block] <= self.position[block]:
                    self.headers.add(edge.block)

    def predecessors(self, block: Block) -> list[Block]:
        """One entry for each edge."""
        return [source for source, _ in self.incoming[block]]

    @cached_property
    def dominator(self) -> dict[Block, Block]:
        """The nearest block on every path to each block, by Cooper, Harvey and Kennedy. The entry maps to itself."""
        position, found = self.position, {self.order[0]: self.order[0]}
        changed = True
        while changed:
            changed = False
            for block in self.order[1:]:
                best, *others = [source for source, _ in self.incoming[block] if source in found]
                for other in others:
                    while best is not other:
                        if position[best] > position[other]:
                            best = found[best]
                        else:
                            other = found[other]
                if found.get(block) is not best:
                    found[block], changed = best, bool(self.headers)
        return found

    @cached_property
    def _dominated_range(self) -> dict[Block, range]:
        """Numbers the dominator tree so that each block's range holds the starts of those that it dominates."""
        sizes = dict.fromkeys(self.order, 1)
        for block in reversed(self.order[1:]):
            sizes[self.dominator[block]] += sizes[block]
        ranges, next_free = {self.order[0]: range(len(self.order))}, {self.order[0]: 1}
        for block in self.order[1:]:
            start = next_free[self.dominator[block]]
            next_free[self.dominator[block]] += sizes[block]
            ranges[block], next_free[block] = range(start, start + sizes[block]), start + 1
        return ranges

    def dominates(self, above: Block, below: Block) -> bool:
        """Whether every path to `below` passes through `above`. A block dominates itself."""
        ranges = self._dominated_range
        return ranges[below].start in ranges[above]

    @cached_property
    def home(self) -> dict[Value, Block]:
        """The block that holds each instruction and defines each value. Literals have none."""
        return {value: block for block in self.order for value in (*block.values(), *block.instructions)}

    def is_available(self, value: Value, block: Block) -> bool:
        """Whether the value is defined before the block starts, on every path."""
        home = self.home.get(value)
        return home is None or (home is not block and self.dominates(home, block))


def _reverse_postorder(entry: Block, depths: Counter[Block] | None) -> list[Block]:
    def last_first(block: Block) -> Iterator[Edge]:
        edges = sorted(block.edges, key=lambda edge: -depths[edge.block]) if depths else block.edges
        return reversed(edges)

    order: list[Block] = []
    seen, stack = {entry}, [(entry, last_first(entry))]
    while stack:
        for edge in stack[-1][1]:
            if edge.block not in seen:
                seen.add(edge.block)
                stack.append((edge.block, last_first(edge.block)))
                break
        else:
            order.append(stack.pop()[0])
    return order[::-1]
