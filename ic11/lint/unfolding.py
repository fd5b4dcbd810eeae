"""Runs a program as far as its constants go, to find its `Routes`.

Each call gets a copy of its function, and each round of a loop over a table a copy of the loop. So the two hashes of a
named batch stay together, and a helper is judged for each device apart. A place is copied for each set of values that
its variables are known to have there, up to a limit. Arrays and structs make no copies: they keep what all routes to a
copy agree on.
"""

from collections import defaultdict, deque
from typing import NamedTuple

from ic11.analysis.facts import Facts
from ic11.diagnostics import quotas
from ic11.ir.nodes import (
    ZERO,
    Address,
    Block,
    Constant,
    Edge,
    Function,
    FunctionAddress,
    Instruction,
    Program,
    constant,
)
from ic11.ir.operations import Effect, Op
from ic11.lint.knowledge import Datum, Knowledge, is_known, truth_of
from ic11.lint.origins import Content, Sources
from ic11.lint.outline import Outline
from ic11.lint.routes import Check, Link, Routes, Stretch, use_of
from ic11_emulator.game.limits import STACK_SIZE

_MOST_VALUES = 12
"""Of one variable at one place. One that chooses a device may have as many as the largest array has cells."""
_MOST_CALLERS = 24


class _Place(NamedTuple):
    block: Block
    position: int
    caller: "_Place | None"
    """Where the call stands. The first function of a task has none."""

    def functions(self, outline: Outline) -> list[Function]:
        return [outline.owners[self.block], *(self.caller.functions(outline) if self.caller else [])]

    def onward(self) -> "_Place":
        return self._replace(position=self.position + 1)


def unfold(program: Program, facts: Facts, sources: Sources, *, finely: bool) -> Routes | None:
    """None if there are too many routes. Unless `finely`, only the variables that choose a device make copies."""
    unfolder = _Unfolder(Outline(program, sources), facts, _MOST_VALUES if finely else 0)
    return unfolder.run(quotas.FINE_UNFOLDING_STEPS if finely else quotas.UNFOLDING_STEPS)


class _Unfolder:
    def __init__(self, outline: Outline, facts: Facts, most_values: int) -> None:
        self._outline, self._facts, self._most_values = outline, facts, most_values
        program = outline.program
        storages = [*program.globals, *(storage for function in program.functions for storage in function.locals)]
        self._most_choices = max([_MOST_VALUES, *(min(storage.size, STACK_SIZE) + 1 for storage in storages)])
        self._seen: dict[tuple[_Place, Datum], set[Datum]] = defaultdict(set)
        self._copies: dict[object, Stretch] = {}
        self._starts: dict[Stretch, tuple[_Place, Knowledge]] = {}
        self._queue: deque[Stretch] = deque()
        self._queued: set[Stretch] = set()
        self._steps = 0

    def run(self, steps: int) -> Routes | None:
        start = self._reach(_Place(self._outline.program.entry.entry, 0, None), Knowledge())
        while self._queue:
            if self._steps > steps:
                return None
            stretch = self._queue.popleft()
            self._queued.remove(stretch)
            place, known = self._starts[stretch]
            stretch.uses, stretch.links = [], []
            self._follow(stretch, place, known.copy())
        return Routes(start)

    def _reach(self, place: _Place, known: Knowledge) -> Stretch:
        """The copy of a place for this knowledge, which it takes over."""
        self._steps += 1 + (len(known.values) + len(known.cells)) // 2
        key: list[tuple[Datum, Datum | None]] = []
        for value, datum in list(known.values.items()):
            if is_known(datum) and self._most(value):
                if self._admits(place, value, datum):
                    key.append((value, datum))
                else:
                    known.forget([value])
        for cell, content in list(known.cells.items()):
            if cell.storage.size == 1 and self._most(Content(cell)):
                if content is not None and not self._admits(place, Content(cell), content):
                    known.set_cell(cell, content := None)
                if cell in known.cells:
                    key.append((Content(cell), content))
        stretch = self._copies.setdefault((place, frozenset(key)), Stretch())
        if stretch in self._starts:
            _, earlier = self._starts[stretch]
            if (known := earlier.common_with(known)) == earlier:
                return stretch
        self._starts[stretch] = place, known
        if stretch not in self._queued:
            self._queued.add(stretch)
            self._queue.append(stretch)
        return stretch

    def _most(self, holder: Datum) -> int:
        return self._most_choices if holder in self._outline.choosers else self._most_values

    def _admits(self, place: _Place, holder: Datum, datum: Datum) -> bool:
        seen = self._seen[place, holder]
        if len(seen) < self._most(holder):
            seen.add(datum)
        return datum in seen

    def _follow(self, stretch: Stretch, start: _Place, known: Knowledge) -> None:
        if not start.position and start.block is not self._outline.owners[start.block].entry:
            stretch.renewed.update(start.block.parameters)
        for position, instruction in enumerate(start.block.instructions[start.position :], start.position):
            self._steps += 1
            op, place = instruction.op, _Place(start.block, position, start.caller)
            known.forget(instruction.results())
            stretch.renewed.update(instruction.results())
            if op.is_pure:
                if (result := known.compute(instruction)) is not instruction:
                    known.values[instruction] = result
                elif self._try_each_index(stretch, place, instruction, known):
                    return
            elif op is Op.LOAD and isinstance(cell := known[instruction.args[0]], Address):
                if not 0 <= cell.offset < cell.storage.size:
                    return  # No run comes this way.
                known.values[instruction] = known.load(cell)
            elif op.effect is Effect.STORE:
                self._store(stretch, instruction, known)
            elif use := use_of(instruction, known):
                stretch.uses.append(use)
            elif op.effect in (Effect.PAUSE, Effect.OPAQUE):
                stretch.last, stretch.seconds = instruction, known[instruction.args[0]] if op is Op.SLEEP else None
                changed = {*self._outline.cells_changed_by(instruction), *self._outline.shared_cells}
                self._go_on(stretch, place, known, changed)
                return
            elif op is Op.CALL:
                self._call(stretch, place, instruction, known)
                return
            elif op is Op.RETURN:
                self._return(stretch, place, instruction, known)
            elif op is Op.BRANCH:
                self._branch(stretch, place, instruction, known)
            elif op is Op.JUMP:
                self._take(stretch, place, instruction.edges[0], known)

    def _go_on(self, stretch: Stretch, place: _Place, known: Knowledge, changed: set[Address]) -> None:
        self._steps += len(changed)
        for cell in changed:
            known.store(cell, None)
        stretch.links.append(Link(self._reach(place.onward(), known)))

    def _try_each_index(self, stretch: Stretch, place: _Place, instruction: Instruction, known: Knowledge) -> bool:
        """Where an unknown index chooses a device from a table, each row gets a route."""
        if instruction.op is not Op.ADD or instruction not in self._outline.choosers:
            return False
        table, index, stride = known[instruction.args[0]], instruction.args[1], 1
        if not isinstance(table, Address) or table.storage.size > STACK_SIZE or is_known(known[index]):
            return False
        match index:
            case Instruction(op=Op.MUL, args=(row, Constant(size))) if size >= 1 and not is_known(known[row]):
                index, stride = row, int(size)
        for number in range(-(table.offset // stride), (table.storage.size - table.offset) // stride + 1):
            if self._facts.at(index, place.block).admits(number):
                chosen = known.copy()
                chosen.assume(known[index], constant(number))
                chosen.values[instruction] = table.storage.at(table.offset + number * stride)
                stretch.links.append(Link(self._reach(place.onward(), chosen)))
        return True

    def _store(self, stretch: Stretch, store: Instruction, known: Knowledge) -> None:
        start, datum = known[store.args[0]], None
        if isinstance(start, Address):
            cells = [start.storage.at(start.offset + offset) for offset in range(store.cell_count)]
            datum = ZERO if store.op is Op.ZERO else known[store.args[1]]
        else:
            cells = list(self._outline.cells_changed_by(store))
        self._steps += len(cells)
        for cell in cells:
            known.store(cell, datum)
            stretch.renewed.add(Content(cell))

    def _call(self, stretch: Stretch, place: _Place, call: Instruction, known: Knowledge) -> None:
        outline, pointer = self._outline, known[call.args[0]]
        callers = place.functions(outline)
        for callee in outline.calls.targets(call):
            if isinstance(pointer, FunctionAddress) and pointer is not callee.address:
                continue
            if callee in callers or len(callers) > _MOST_CALLERS:
                stretch.last = call
                self._go_on(stretch, place, known.copy(), outline.cells_changed_below(callee) | outline.shared_cells)
                continue
            inner = Knowledge({}, dict(known.cells)) if call.is_spawn else known.copy()
            inner.values.update(zip(callee.entry.parameters, (known[arg] for arg in call.args[1:]), strict=True))
            if call.is_spawn:
                for cell in outline.shared_cells:
                    inner.store(cell, None)
                stretch.spawned = self._reach(_Place(callee.entry, 0, None), inner)
                self._go_on(stretch, place, known, set())
            else:
                stretch.links.append(Link(self._reach(_Place(callee.entry, 0, place), inner)))

    def _return(self, stretch: Stretch, place: _Place, instruction: Instruction, known: Knowledge) -> None:
        if place.caller is None:
            stretch.last = instruction
            return
        function, call = self._outline.owners[place.block], place.caller.block.instructions[place.caller.position]
        own, results = self._outline.values[function], [known[arg] for arg in instruction.args]
        known.forget([value for value in known.values if value in own])
        known.cells = {cell: content for cell, content in known.cells.items() if cell.storage not in function.locals}
        known.values |= {output: each for output, each in zip(call.outputs, results, strict=True) if each not in own}
        self._go_on(stretch, place.caller, known, set())

    def _branch(self, stretch: Stretch, place: _Place, branch: Instruction, known: Knowledge) -> None:
        condition = known[branch.args[0]]
        if (truth := truth_of(condition)) is not None:
            self._take(stretch, place, branch.edges[not truth], known)
            return
        for edge, truth in zip(branch.edges, (True, False), strict=True):
            taught = known.copy()
            taught.learn(condition, truth)
            self._take(stretch, place, edge, taught, _check_of(condition, truth, known))

    def _take(self, stretch: Stretch, place: _Place, edge: Edge, known: Knowledge, check: Check | None = None) -> None:
        outline, block = self._outline, edge.block
        if not self._facts.reaches(block):
            return
        passed = [known[arg] for arg in edge.args]
        known.forget(block.parameters)
        known.values |= {each: datum for each, datum in zip(block.parameters, passed, strict=True) if is_known(datum)}
        own, live = outline.values[outline.owners[block]], outline.live[block]
        known.forget([value for value in known.values if value in own and value not in live])
        stretch.links.append(
            Link(self._reach(_Place(block, 0, place.caller), known), check, edge in outline.wait_exits)
        )


def _check_of(condition: Datum, truth: bool, known: Knowledge) -> Check | None:
    if not isinstance(condition, Instruction):
        return None
    if read := use_of(condition, known):
        return Check(read, ZERO, not truth)
    if condition.op in (Op.SEQ, Op.SNE):
        left, right = (known[arg] for arg in condition.args)
        is_equal = truth == (condition.op is Op.SEQ)
        if right is ZERO:
            return _check_of(left, not is_equal, known)
        for reading, value in ((left, right), (right, left)):
            if isinstance(reading, Instruction) and (read := use_of(reading, known)):
                return Check(read, value, is_equal)
    return None
