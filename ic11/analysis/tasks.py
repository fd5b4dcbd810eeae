"""Which tasks may run each function, and where one may give way to the others. `main` counts as a task."""

from functools import cached_property

from ic11.analysis.call_graph import CallGraph
from ic11.ir.nodes import Function, Instruction
from ic11.ir.operations import Effect, Op


class Tasks:
    """In a program without `spawn` no task gives way to another, so there no function counts as pausing."""

    def __init__(self, calls: CallGraph) -> None:
        self._calls, self._program = calls, calls.program
        self.spawned = [function for function in self._program.functions if function.tasks]
        """The functions in which tasks start, without `main`."""

    @cached_property
    def runs(self) -> dict[Function, dict[Function, None]]:
        """For `main` and each function in which tasks start, all that they may run."""
        calls, entry = self._calls, self._program.entry
        found = {}
        for start in (entry, *self.spawned):
            direct = [callee for callee in calls.callees(start) if not callee.tasks]
            found[start] = dict.fromkeys([start, *direct, *(each for callee in direct for each in calls.below[callee])])
        return found

    def count_in(self, function: Function) -> int:
        """How many tasks may be inside a function at once, if it pauses."""
        return sum(start.tasks or 1 for start, functions in self.runs.items() if function in functions)

    def others_than(self, function: Function) -> list[Function]:
        """All that may run while the one task that runs a function is paused."""
        return [each for functions in self.runs.values() if function not in functions for each in functions]

    @cached_property
    def pausing(self) -> set[Function]:
        """The functions during a call of which other tasks may run."""
        pending = [
            function
            for function in (self._program.functions if self.spawned else ())
            if any(each.op.effect is Effect.PAUSE for each in function.instructions())
        ]
        found = set(pending)
        while pending:
            function = pending.pop()
            callers = set() if function.tasks else {caller for caller, _ in self._calls.sites[function]}
            pending += callers - found
            found |= callers
        return found

    def gives_way(self, instruction: Instruction) -> bool:
        """Whether other tasks may run before the instruction is over."""
        if not self.spawned or instruction.is_spawn:
            return False
        if instruction.op is Op.CALL:
            return not self.pausing.isdisjoint(self._calls.targets(instruction))
        return instruction.op.effect is Effect.PAUSE
