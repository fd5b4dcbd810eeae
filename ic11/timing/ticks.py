"""The longest path from one pause to the next.

The program is unfolded into a graph with a node for each line, call and round of a counted loop. Without the edges
that pause, that graph has a cycle only where a loop may run on for ever; otherwise its longest path is the answer. It
is an upper bound: two tests of readings count as independent, so the path may be one that no world takes.

The first unfolding counts no loop. Each cycle in it gets counters, and the program is unfolded again, until no cycle is
left that counting could open.
"""

import contextlib
import graphlib
import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ic11.timing.loop_counters import Counters, find_cycles, more_counters
from ic11.timing.stepping import Cell, Cells, Place, Step, UnknownTarget, Usage, Values, merge, successors
from ic11_emulator.game.limits import LINES_PER_TICK
from ic11_emulator.program import literals
from ic11_emulator.program.loader import Program, Statement

_PATIENCE = 8
"""A cell that is still gaining values after this many visits to a node is taken to be unknown."""
_MOST_STEPS = 40_000
"""Recursion can multiply the places without end."""
_RESTLESS = 3
"""A cell that changes this often where the chip resumes starts the next unfolding as it ended the last."""
_CELLS_TO_A_STEP = 60
"""On average. Recursion also piles up known cells, and each node has its own copy of them."""


class Stretch(NamedTuple):
    lines: int
    """With the line that pauses."""
    start: int
    end: int


class Bounded(NamedTuple):
    first: Stretch
    """From the chip's start, which is often longer, and matters less."""
    later: Stretch | None


class Unbounded(NamedTuple):
    """A loop that need not pause, and whose rounds could not be counted."""

    last_line: int


class Unknown(NamedTuple):
    """The paths could not be followed past a line."""

    line: int


class Task(NamedTuple):
    """One task of a program. To reach `switch` is to pause, and to go on at `ra` after the others have run."""

    start: int
    registers: Cells
    switch: int
    shared_registers: frozenset[str]


class Meter:
    """Counts the lines that were followed, for a caller with a budget."""

    def __init__(self, most_steps: int = _MOST_STEPS) -> None:
        """After `most_steps` in one search, the loops that are left stay uncounted."""
        self.steps, self.most_steps = 0, most_steps


class _Node(NamedTuple):
    place: Place
    counters: tuple[Values, ...] | None
    """None where the chip resumes: all the rounds of a loop that pauses are one."""
    pause: int = 0
    """Where it resumes, the line that paused."""


_Edges = dict[_Node, list[_Node]]
"""The nodes that may follow each in the same tick. The chip starts at the first."""


def longest_paths(
    program: Program, task: Task | None = None, horizon: float = math.inf, meter: Meter | None = None
) -> Bounded | Unbounded | Unknown:
    """The program must have a line. A loop that goes on beyond the `horizon` may be given as unbounded."""
    unfolder = _Unfolder(program, task, horizon, meter)
    try:
        edges = unfolder.unfold()
        if task and not task.start:
            edges = _without_start(edges)
        order = list(graphlib.TopologicalSorter(edges).static_order())
    except UnknownTarget as error:
        return Unknown(error.line)
    except graphlib.CycleError:
        return Unbounded(unfolder.end_of_worst_loop(edges))
    longest: dict[_Node, Stretch] = {}
    for node in order:
        line = node.place.line
        rest = max((longest[each] for each in edges[node]), default=Stretch(0, line, line))
        longest[node] = Stretch(rest.lines + 1, line, rest.end)
    later = [_with_waking(longest[node], program) for node in edges if node.counters is None]
    return Bounded(longest[next(iter(edges))], max(later, default=None))


def late_pauses(program: Program, meter: Meter | None = None) -> dict[int, float]:
    """The lines that pause, and how many may follow each, if that is more than a tick. All, if the paths are lost."""
    try:
        edges = _Unfolder(program, None, LINES_PER_TICK, meter).unfold()
    except UnknownTarget:
        return {line: math.inf for line, each in enumerate(program.statements) if _is_pause(each)}
    lengths = _measure(edges)
    rounds = sorted(
        (node.pause, lengths.get(node, math.inf) + (program.statements[node.pause].mnemonic == "sleep"))
        for node in edges
        if node.counters is None
    )
    return {pause: lines for pause, lines in rounds if lines > LINES_PER_TICK}


def lines_to_first_pause(program: Program, horizon: float) -> float:
    """From the chip's start. More than the `horizon` may be given as infinity."""
    try:
        edges = _Unfolder(program, None, horizon, resumes=False).unfold()
    except UnknownTarget:
        return math.inf
    return _measure(edges).get(next(iter(edges)), math.inf)


def _measure(edges: _Edges) -> dict[_Node, int]:
    lengths: dict[_Node, int] = {}
    order = graphlib.TopologicalSorter(edges)
    with contextlib.suppress(graphlib.CycleError):  # What leads to a cycle never becomes ready, and gets no length.
        order.prepare()
    while ready := order.get_ready():
        lengths |= {node: 1 + max(map(lengths.__getitem__, edges[node]), default=0) for node in ready}
        order.done(*ready)
    return lengths


def _is_pause(statement: Statement) -> bool:
    is_negative_jump = statement.signature.is_jump and statement.operands[-1].startswith("-")
    return is_negative_jump or statement.mnemonic in ("yield", "sleep")


def _without_start(edges: _Edges) -> _Edges:
    """What `main` does before its first pause is part of no round."""
    kept: _Edges = {next(iter(edges)): []}
    pending = [node for node in edges if node.counters is None]
    while pending:
        if (node := pending.pop()) not in kept:
            kept[node] = edges[node]
            pending += edges[node]
    return kept


def _with_waking(stretch: Stretch, program: Program) -> Stretch:
    """A sleep runs once more in the tick in which it ends."""
    return stretch._replace(lines=stretch.lines + (program.statements[stretch.start - 1].mnemonic == "sleep"))


class _Unfolder:
    def __init__(
        self, program: Program, task: Task | None, horizon: float, meter: Meter | None = None, resumes: bool = True
    ) -> None:
        self.program, self.task, self.horizon, self.resumes = program, task, horizon, resumes
        self.meter = meter or Meter()
        self.last_step = self.meter.steps + self.meter.most_steps
        self.main_loop = _find_main_loop(program) if resumes else 0
        jumps = (each for each in program.statements if each.signature.is_jump)
        self.tested = {"sp", *(token for each in jumps for token in each.operands)}
        self.counters: Counters = {}
        self.restless: dict[_Node, dict[Cell, Values]] = defaultdict(dict)

    def unfold(self) -> _Edges:
        """The finest graph that the budget allows."""
        complete: _Edges | None = None
        while True:
            is_finished = self.follow()
            if self.lost_at is None:
                complete = self.edges
            if not is_finished or not self.refine():
                break
        if complete is None:
            raise UnknownTarget(self.lost_at or 0)
        return complete

    def end_of_worst_loop(self, edges: _Edges) -> int:
        """Where the budget ran out, that is the loop that used it up."""
        rounds = Counter(node.place for node in self.edges)
        loop = max(find_cycles(edges), key=lambda nodes: max(rounds[node.place] for node in nodes))
        return max((node.place for node in loop), key=lambda place: (-len(place.returns), place.line)).line

    def refine(self) -> bool:
        """Tells whether any loop got a counter."""
        near = {node: targets for node, targets in self.edges.items() if self.depths[node] <= self.horizon}
        loops = ([*dict.fromkeys(node.place for node in cycle)] for cycle in find_cycles(near))
        before = dict(self.counters)
        for loop in {frozenset(loop): loop for loop in loops}.values():
            self.counters |= more_counters(loop, self.usages, self.counters)
        for (node, cell), changes in self.changes.items():
            if changes >= _RESTLESS:
                self.restless[node][cell] = self.known[node].get(cell)
        return self.counters != before

    def follow(self) -> bool:
        """Unfold the program with the present counters. Tells whether the budget sufficed."""
        task, start = self.task, _Node(Place(self.task.start if self.task else 0), ())
        self.known: dict[_Node, Cells] = {start: task.registers if task and task.start else {"sp": frozenset([0.0])}}
        self.edges: _Edges = {}
        self.depths = {start: 0}
        self.visits: Counter[_Node] = Counter()
        self.changes: Counter[tuple[_Node, Cell]] = Counter()
        self.usages: dict[Place, Usage] = defaultdict(Usage)
        self.lost_at: int | None = None
        waiting, arrivals, cells_left = {start}, itertools.count(1), _CELLS_TO_A_STEP * self.meter.most_steps
        queue = [(_rank(start.place), 0, start)]
        while queue:
            node = heapq.heappop(queue)[-1]
            waiting.remove(node)
            self.meter.steps += 1
            cells_left -= len(self.known[node])
            if cells_left < 0 or self.meter.steps > self.last_step:
                self.lost_at = node.place.line
                return False
            try:
                for following in self.visit(node):
                    if following not in waiting:
                        waiting.add(following)
                        heapq.heappush(queue, (_rank(following.place), next(arrivals), following))
            except UnknownTarget as error:  # With more loops counted, the target may be known.
                self.lost_at = error.line
        return True

    def visit(self, node: _Node) -> Iterator[_Node]:
        """Gives the nodes for which there is news."""
        self.visits[node] += 1
        self.edges[node] = []
        for place, cells, pauses in _steps(
            self.program, node.place, self.known[node], self.task, self.usages[node.place]
        ):
            if place.line >= len(self.program.statements) or (pauses and not self.resumes):
                continue
            if pauses:
                following, depth = _Node(place, None, node.place.line), 0
                cells = _widen(cells, self.restless[following])
            else:
                following = _Node(place, tuple(map(cells.get, self.counters.get(place, ()))))
                depth = self.depths[node] + 1
                if node.place.line < place.line == self.main_loop:
                    depth = 0  # Or a long start would blur the first round, and with it what the others begin with.
                if depth > self.horizon and following not in self.known:
                    following = _Node(place, ())
                self.edges[node].append(following)
            old = self.known.get(following)
            new = self.known[following] = cells if old is None else self.join(following, old, cells)
            if pauses and old:
                self.changes.update((following, cell) for cell in old if old[cell] != new.get(cell))
            is_nearer = depth < self.depths.setdefault(following, depth) and depth <= self.horizon < math.inf
            self.depths[following] = min(self.depths[following], depth)
            if new != old or is_nearer:
                yield following

    def join(self, node: _Node, old: Cells, new: Cells) -> Cells:
        """A node that stands for all the rounds beyond the horizon does not count them again."""
        merged = merge(old, new)
        counted = self.counters.get(node.place, ()) if node.counters == () else ()
        is_patient = self.visits[node] < _PATIENCE
        if is_patient and not counted:
            return merged
        return {
            cell: values
            for cell, values in merged.items()
            if values == old[cell] or (cell not in counted and (is_patient or cell in self.tested))
        }


def _rank(place: Place) -> tuple[int, ...]:
    """The earliest line goes first, so that the arms of a branch meet. A function counts as part of its call."""
    return (*(line - 1 for line in place.returns), place.line)


def _widen(cells: Cells, restless: dict[Cell, Values]) -> Cells:
    """Each new value of a cell would have every round of every loop followed again."""
    return merge(cells, {cell: wider for cell, values in cells.items() if (wider := restless.get(cell, values))})


def _find_main_loop(program: Program) -> int:
    """The earliest line to which the chip goes back after a pause. This only guides how exactly paths are followed."""
    later = itertools.dropwhile(lambda statement: not _is_pause(statement), program.statements)
    tokens = [statement.operands[-1] for statement in later if statement.signature.is_jump]
    targets = [program.labels.get(token, literals.number(token)) for token in tokens]
    return min((abs(int(target)) for target in targets if target is not None and math.isfinite(target)), default=0)


def _steps(program: Program, place: Place, cells: Cells, task: Task | None, usage: Usage) -> Iterator[Step]:
    for step in successors(program, place, cells, usage):
        if task is None or step.place.line != task.switch:
            yield step
            continue
        kept: Cells = {
            cell: values
            for cell, values in step.cells.items()
            if isinstance(cell, str) and cell not in task.shared_registers
        }
        returns = step.place.returns
        if not (targets := step.cells.get("ra") or returns[-1:]):
            raise UnknownTarget(place.line)
        for line in sorted(map(int, targets)):
            yield Step(Place(line, returns[:-1] if returns[-1:] == (line,) else returns), kept, pauses=True)
