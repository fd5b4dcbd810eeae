"""What the optimiser's passes are given besides the program."""

from collections.abc import Callable, Iterable

import attrs

from ic11.analysis.facts import Facts
from ic11.ir.nodes import Program
from ic11.ir.passes import Pass, PassContext, run_passes

Observer = Callable[[str, Program], None]
"""Is shown the program after each pass that changed it."""


@attrs.define
class Context(PassContext):
    program: Program
    observer: Observer | None = attrs.field(default=None, kw_only=True)
    changes: int = attrs.field(default=0, init=False)
    blocks_solved: int = attrs.field(default=0, init=False)
    _facts: Facts | None = attrs.field(default=None, init=False)

    @property
    def facts(self) -> Facts:
        """Found when a pass first asks, and dropped after any pass that changes the program, so none can be stale."""
        if self._facts is None:
            self._facts = Facts.of(self.program)
            self.blocks_solved += self._facts.blocks_run
        return self._facts

    def run(self, passes: Iterable[Pass[Program, "Context"]]) -> bool:
        return run_passes(passes, self.program, self)

    def note_change(self, name: str) -> None:
        self._facts = None
        self.changes += 1
        if self.observer:
            self.observer(name, self.program)
