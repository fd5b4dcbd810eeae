"""Counts the tasks that `main` starts, and refuses the pauses that a task could not come back from.

The count comes from running the start of `main` on what is known when compiling. Readings, settings and the results of
calls are unknown. At a branch on an unknown value the run goes on where the two ways meet again, and forgets all that
they may have changed. If either way could spawn first, or leave without the spawns to come, there is no one count.
"""

from collections import Counter
from collections.abc import Iterable

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.pointers import Pointers
from ic11.analysis.tasks import Tasks
from ic11.diagnostics import CompileError, Note, Span, quotas
from ic11.ir.assembly import find_statements
from ic11.ir.behavior import Datum, Pointer, Poison, Unpredictable, calculate
from ic11.ir.nodes import (
    INEXACT,
    Address,
    Block,
    Constant,
    Function,
    FunctionAddress,
    Instruction,
    Program,
    Storage,
    Value,
)
from ic11.ir.operations import Effect, Op
from ic11_emulator.game.faults import Fault

_UNKNOWN = Poison("unspecified", "")
_CELLS_IN_A_STEP = 256
_UNCOUNTED = "the number of tasks that this starts must be known when compiling"


def settle_tasks(program: Program) -> None:
    """Give each function its number of tasks, and drop the spawns that never run. Raises `CompileError`."""
    if not program.has_tasks:
        return
    calls = CallGraph(program)
    tasks = Tasks(calls)
    for start in tasks.spawned:
        for caller, spawn in calls.sites[start]:
            if caller is not program.entry:
                raise CompileError.at(spawn.span, "a 'main' that is called, and so may run again, cannot use 'spawn'")
    counts = _Rehearsal(program, calls, tasks).run()
    for block in program.entry.blocks:
        block.instructions = [each for each in block.instructions if not each.is_spawn or each in counts]
    for start in tasks.spawned:
        start.tasks = sum(count for spawn, count in counts.items() if spawn.callee is start)
    if program.has_tasks:
        _check_pauses(program, CallGraph(program))


def _check_pauses(program: Program, calls: CallGraph) -> None:
    tasks = Tasks(calls)
    for function in program.functions:
        if function in tasks.pausing and calls.is_recursive(function):
            through_pointer = [
                call for call in calls.calls[function] if not call.callee and calls.reenters(function, call)
            ]
            raise CompileError.at(
                next(filter(tasks.gives_way, function.instructions())).span,
                f"a program with tasks cannot pause inside a recursion, and '{function.name}' may call itself",
                *(
                    Note("this call may reach any function of its shape whose address is taken", call.span)
                    for call in through_pointer[:1]
                ),
                "a paused task keeps a fixed number of cells; write the recursion as a loop",
            )
    for instruction, statement in find_statements(program):
        if statement.mnemonic in ("yield", "sleep"):
            message = f"'{statement.mnemonic}' in an 'asm' would pause every task"
            raise CompileError.at(
                instruction.span, message, f"call the builtin '{statement.mnemonic}' between two 'asm'"
            )


class _Rehearsal:
    def __init__(self, program: Program, calls: CallGraph, tasks: Tasks) -> None:
        self.main, self.calls, self.tasks = program.entry, calls, tasks
        self.pointers = Pointers(program, calls)
        self.values: dict[Value, Datum] = {}
        self.memory: dict[Storage, list[Datum]] = {storage: [] for storage in (*program.globals, *self.main.locals)}
        for storage, cells in self.memory.items():
            cells += [self.value(cell) for cell in storage.initial] or [_UNKNOWN] * storage.size
        self.counts: Counter[Instruction] = Counter()
        self.detours: dict[Block, tuple[Block, list[Instruction]]] = {}
        self.steps = 0

        flow = ControlFlow(self.main)
        self.next_spawn = {
            block: spawn for block in flow.order for spawn in reversed(block.instructions) if spawn.is_spawn
        }
        """For each block from which one can be reached, the nearest."""
        self.way_on: dict[Block, Block] = {}
        """The first step towards it, from a block that has none."""
        pending = list(self.next_spawn)
        for block in pending:
            for source in flow.predecessors(block):
                if source not in self.next_spawn:
                    self.next_spawn[source], self.way_on[source] = self.next_spawn[block], block
                    pending.append(source)

    def run(self) -> Counter[Instruction]:
        block = self.main.entry
        while block in self.next_spawn:
            for position, instruction in enumerate(block.instructions[:-1]):
                if self.tasks.gives_way(instruction):
                    later = [each for each in block.instructions[position:] if each.is_spawn]
                    later += [self.next_spawn[edge.block] for edge in block.edges if edge.block in self.next_spawn]
                    if later:
                        raise _too_late(later[0], instruction)
                    return self.counts
                self.perform(instruction)
            self.steps += len(block.instructions)
            if self.steps > quotas.SPAWN_STEPS:
                note = f"'main' was still not past it after {quotas.SPAWN_STEPS:,} steps"
                raise CompileError.at(self.next_spawn[block].span, _UNCOUNTED, note)
            if not any(edge.block in self.next_spawn for edge in block.edges):
                break
            block = self.follow(block)
        return self.counts

    def value(self, value: Value) -> Datum:
        match value:
            case Constant(number):
                return number
            case Address(storage, offset):
                return Pointer(storage, self.memory[storage], offset)
            case FunctionAddress():
                return value
        return self.values.get(value, _UNKNOWN)

    def perform(self, instruction: Instruction) -> None:
        op, args = instruction.op, [self.value(arg) for arg in instruction.args]
        if instruction.is_spawn:
            self.counts[instruction] += 1
            if self.counts.total() > quotas.TASKS:
                raise CompileError.at(instruction.span, f"this starts more than the limit of {quotas.TASKS} tasks")
        elif op.is_pure and instruction.detail != INEXACT:  # The optimiser may give that another result.
            try:
                self.values[instruction] = calculate(instruction, args, exact_zeros=False, only_finite=False)
            except (Unpredictable, Fault):
                self.values[instruction] = _UNKNOWN
        elif op.effect in (Effect.LOAD, Effect.STORE) and (place := _cells_at(args[0], instruction.cell_count)):
            cells, span = place
            self.steps += instruction.cell_count
            if op is Op.LOAD:
                self.values[instruction] = cells[span][0]
            else:
                cells[span] = [args[1] if op is Op.STORE else 0.0] * instruction.cell_count
        else:
            self.forget([instruction])

    def forget(self, code: Iterable[Instruction]) -> None:
        """All that this code may change becomes unknown."""
        pending = list(code)
        entered: set[Function] = set()
        changed: set[Storage] = set()
        for instruction in pending:
            self.values.update(dict.fromkeys(instruction.results(), _UNKNOWN))
            self.values.update((each, _UNKNOWN) for edge in instruction.edges for each in edge.block.parameters)
            if instruction.op.effect is Effect.STORE:
                changed.update(self.pointers.targets(instruction.args[0]))
            elif instruction.op is Op.ASM:
                changed.update(self.pointers.escaped())
            elif instruction.op is Op.CALL:
                targets = {*self.calls.targets(instruction)} - entered
                entered |= targets
                pending += [each for target in targets for each in target.instructions()]
        self.steps += len(pending)
        for storage in changed & self.memory.keys():
            self.memory[storage][:] = [_UNKNOWN] * storage.size
            self.steps += storage.size // _CELLS_IN_A_STEP

    def follow(self, block: Block) -> Block:
        end = block.terminator
        condition = self.value(end.args[0]) if end.op is Op.BRANCH else 1.0
        if isinstance(condition, Poison):
            if block not in self.detours:
                self.detours[block] = self.find_detour(block)
            meeting, code = self.detours[block]
            self.forget(code)
            return meeting
        edge = end.edges[condition == 0]
        self.values.update([*zip(edge.block.parameters, map(self.value, edge.args), strict=True)])
        return edge.block

    def find_detour(self, fork: Block) -> tuple[Block, list[Instruction]]:
        """Where all ways from a branch meet, and the code on them. The meeting lies on every way to a spawn."""
        meeting: Block | None = next(edge.block for edge in fork.edges if edge.block in self.next_spawn)
        spawn = self.next_spawn[fork]
        while meeting:
            between = [edge.block for edge in fork.edges if edge.block is not meeting]
            seen = {meeting, *between}
            for block in between:
                if block not in self.way_on:  # It spawns, or leads to no spawn.
                    break
                fresh = {edge.block: None for edge in block.edges if edge.block not in seen}
                seen.update(fresh)
                between += fresh
            else:
                code = [fork.terminator, *(each for block in between for each in block.instructions)]
                if pause := next(filter(self.tasks.gives_way, code), None):
                    raise _too_late(self.next_spawn[meeting], pause)
                return meeting, code
            spawn, meeting = self.next_spawn[meeting], self.way_on.get(meeting)
        raise _undecided(spawn, fork.terminator.span)


def _cells_at(address: Datum, count: int) -> tuple[list[Datum], slice] | None:
    if isinstance(address, Pointer) and 0 <= address.offset <= len(address.cells) - count:
        return address.cells, slice(address.offset, address.offset + count)
    return None


def _too_late(spawn: Instruction, pause: Instruction) -> CompileError:
    note = Note("this call may pause first" if pause.op is Op.CALL else "it may pause here first", pause.span)
    return CompileError.at(spawn.span, "'spawn' must come before the first pause of 'main'", note)


def _undecided(spawn: Instruction, test: Span | None) -> CompileError:
    note = Note("it depends on this test, which is only decided when the program runs", test)
    return CompileError.at(
        spawn.span, _UNCOUNTED, note, "start the task in any case, and let it return if it has no work"
    )
