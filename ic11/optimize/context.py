"""What the optimiser's passes are given besides the program."""

from collections.abc import Callable, Iterable

import attrs

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.facts import Facts
from ic11.analysis.indexing import Access, find_arrays
from ic11.analysis.pointers import Pointers
from ic11.ir.nodes import Program, Storage
from ic11.ir.passes import Pass, PassContext, run_passes

Observer = Callable[[str, Program], None]
"""Is shown the program after each pass that changed it."""


@attrs.define(eq=False, repr=False)
class Context(PassContext):
    program: Program
    observer: Observer | None = attrs.field(default=None, kw_only=True)
    changes: int = attrs.field(default=0, init=False)
    blocks_solved: int = attrs.field(default=0, init=False)
    instructions_compared: int = attrs.field(default=0, init=False)
    """These two count the work that the size of the program does not foretell."""
    _facts: Facts | None = attrs.field(default=None, init=False)
    _calls: CallGraph | None = attrs.field(default=None, init=False)
    _arrays: dict[Storage, list[Access]] | None = attrs.field(default=None, init=False)
    _pointers: Pointers | None = attrs.field(default=None, init=False)

    @property
    def facts(self) -> Facts:
        """Found when a pass first asks, and dropped after any pass that changes the program, so none can be stale."""
        if self._facts is None:
            self._facts = Facts.of(self.program)
            self.blocks_solved += self._facts.blocks_run
        return self._facts

    @property
    def calls(self) -> CallGraph:
        """This, `pointers` and `arrays` are kept like the facts. A pass asks for them before it changes anything."""
        if self._calls is None:
            self._calls = CallGraph(self.program)
        return self._calls

    @property
    def pointers(self) -> Pointers:
        if self._pointers is None:
            self._pointers = Pointers(self.program, self.calls)
        return self._pointers

    @property
    def arrays(self) -> dict[Storage, list[Access]]:
        if self._arrays is None:
            self._arrays = find_arrays(self.program)
        return self._arrays

    def run(self, passes: Iterable[Pass[Program, "Context"]]) -> bool:
        return run_passes(passes, self.program, self)

    def note_change(self, name: str) -> None:
        self._facts = self._calls = self._pointers = self._arrays = None
        self.changes += 1
        if self.observer:
            self.observer(name, self.program)
