"""The longest path from one pause to the next.

The program is unfolded into a graph with a node for each line, call and round of a counted loop. Without the edges
that pause, that graph has a cycle only where a loop may run on for ever; otherwise its longest path is the answer. It
is an upper bound: two tests of readings count as independent, so the path may be one that no world takes.
"""

import contextlib
import graphlib
import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ic11.timing.stepping import Cells, Place, Step, UnknownTarget, Values, merge, successors
from ic11_emulator.game.limits import LINES_PER_TICK
from ic11_emulator.program import literals
from ic11_emulator.program.loader import Program, Statement

_MOST_ROUNDS = 1024
"""A line gets this many nodes, and then its counters are taken to be unknown."""
_PATIENCE = 8
"""A cell that is still gaining values after this many visits to a node is taken to be unknown."""
_MOST_STEPS = 40_000
"""Recursion can multiply the places without end."""
_MOST_CELLS = 2_500_000
"""Summed over the steps. Recursion also piles up known cells, and each node has its own copy of them."""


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
        """After `most_steps` in one search, the paths count as lost."""
        self.steps, self.most_steps = 0, most_steps


class _Node(NamedTuple):
    place: Place
    counters: tuple[Values, ...] | None
    """None where the chip resumes: all the rounds of a loop that pauses are one."""
    pause: int = 0
    """Where it resumes, the line that paused."""


def longest_paths(
    program: Program, task: Task | None = None, horizon: float = math.inf, meter: Meter | None = None
) -> Bounded | Unbounded | Unknown:
    """The program must have a line. A loop that goes on beyond the `horizon` may be given as unbounded."""
    try:
        edges = _unfold(program, task, horizon, meter)
        if task and not task.start:
            edges = _without_start(edges)
        order = list(graphlib.TopologicalSorter(edges).static_order())
    except UnknownTarget as error:
        return Unknown(error.line)
    except graphlib.CycleError as error:
        return Unbounded(max(node.place.line for node in error.args[1]))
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
        edges = _unfold(program, None, LINES_PER_TICK, meter)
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
        edges = _unfold(program, None, horizon, resumes=False)
    except UnknownTarget:
        return math.inf
    return _measure(edges).get(next(iter(edges)), math.inf)


def _measure(edges: dict[_Node, list[_Node]]) -> dict[_Node, int]:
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


def _without_start(edges: dict[_Node, list[_Node]]) -> dict[_Node, list[_Node]]:
    """What `main` does before its first pause is part of no round."""
    kept: dict[_Node, list[_Node]] = {next(iter(edges)): []}
    pending = [node for node in edges if node.counters is None]
    while pending:
        if (node := pending.pop()) not in kept:
            kept[node] = edges[node]
            pending += edges[node]
    return kept


def _with_waking(stretch: Stretch, program: Program) -> Stretch:
    """A sleep runs once more in the tick in which it ends."""
    return stretch._replace(lines=stretch.lines + (program.statements[stretch.start - 1].mnemonic == "sleep"))


def _unfold(
    program: Program, task: Task | None, horizon: float, meter: Meter | None = None, resumes: bool = True
) -> dict[_Node, list[_Node]]:
    """The nodes that may follow each in the same tick. The chip starts at the first."""
    counters, meter = _counters(program), meter or Meter()
    start = _Node(Place(task.start if task else 0), ())
    known: dict[_Node, Cells] = {start: task.registers if task and task.start else {"sp": frozenset([0.0])}}
    edges: dict[_Node, list[_Node]] = {}
    rounds: Counter[Place] = Counter()
    visits: Counter[_Node] = Counter()
    depths, main_loop = {start: 0}, _find_main_loop(program) if resumes else 0
    waiting, arrivals, cells_left = {start}, itertools.count(1), _MOST_CELLS
    queue = [(start.place.line, 0, start)]  # The earliest line first, so that the arms of a branch meet.
    for _ in range(meter.most_steps):
        node = heapq.heappop(queue)[-1]
        waiting.remove(node)
        meter.steps += 1
        if (cells_left := cells_left - len(known[node])) < 0:
            break
        visits[node] += 1
        edges[node] = []
        for place, cells, pauses in _steps(program, node.place, known[node], task):
            if place.line >= len(program.statements) or (pauses and not resumes):
                continue
            following, depth = _Node(place, None, node.place.line), 0
            if not pauses:
                following, depth = _Node(place, tuple(map(cells.get, counters))), depths[node] + 1
                if node.place.line < place.line == main_loop:
                    depth = 0  # Or a long start would blur the first round, and with it what the others begin with.
                if following not in known and (rounds[place] >= _MOST_ROUNDS or depth > horizon):
                    following = _Node(place, ())
                edges[node].append(following)
            old = known.get(following)
            rounds[place] += old is None
            known[following] = cells if old is None else _join(old, cells, visits[following], counters, following)
            if pauses and known[following] != old:  # The nodes so far will give way to new ones.
                rounds = Counter({each: count for each, count in rounds.items() if count >= _MOST_ROUNDS})
            is_nearer = depth < depths.setdefault(following, depth) and depth <= horizon < math.inf
            depths[following] = min(depths[following], depth)
            if following not in waiting and (known[following] != old or is_nearer):
                waiting.add(following)
                heapq.heappush(queue, (place.line, next(arrivals), following))
        if not waiting:
            return edges
    raise UnknownTarget(node.place.line)


def _find_main_loop(program: Program) -> int:
    """The earliest line to which the chip goes back after a pause. This only guides how exactly paths are followed."""
    later = itertools.dropwhile(lambda statement: not _is_pause(statement), program.statements)
    tokens = [statement.operands[-1] for statement in later if statement.signature.is_jump]
    targets = [program.labels.get(token, literals.number(token)) for token in tokens]
    return min((abs(int(target)) for target in targets if target is not None and math.isfinite(target)), default=0)


def _steps(program: Program, place: Place, cells: Cells, task: Task | None) -> Iterator[Step]:
    for step in successors(program, place, cells):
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


def _join(old: Cells, new: Cells, visits: int, counters: list[str], node: _Node) -> Cells:
    """A node that stands for all further rounds of a loop does not count them again."""
    merged = merge(old, new)
    if node.counters == ():
        return {
            cell: values
            for cell, values in merged.items()
            if values == old[cell] or (visits < 2 and cell not in counters)
        }
    if visits < _PATIENCE:
        return merged
    return {cell: values for cell, values in merged.items() if values == old[cell] or cell in counters}


def _counters(program: Program) -> list[str]:
    """The registers that are worked out from their own old value, and that a branch tests or the stack follows.

    A loop that walks a table in two passes counts those by whether a register holds the second number of its `select`.
    """
    stepped: set[str] = set()
    tested: set[str] = set()
    chosen: set[tuple[str, ...]] = set()
    for statement in program.statements:
        if statement.mnemonic in ("beq", "bne", "beqz", "bnez") and (*statement.operands[:-1], "0")[:2] in chosen:
            stepped.add(statement.operands[0])
        match statement.mnemonic, statement.operands:
            case "select", [target, _, first, second] if None not in map(literals.number, (first, second)):
                chosen.add((target, second))
            case _, [*operands, _] if statement.signature.is_jump:
                tested.update(operands)
            case "push" | "pop", _:
                stepped.add("sp")
                tested.add("sp")
            case "add" | "sub" | "mul" | "div" | "sll" | "srl" | "sra", [target, *sources] if target in sources:
                stepped.add(target)
    return sorted(stepped & tested)
