"""Remembers where the optimiser first asked each question, so that an attempt with another answer can start there."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ic11.ir.choices import Question
from ic11.ir.cloning import clone_program
from ic11.ir.nodes import Program
from ic11.optimize.context import Context


class Checkpoint(NamedTuple):
    """The optimiser, just before a stage. Whoever goes on from here works on a copy of the program."""

    program: Program
    stage: int = 0
    work: int = 0
    doubts: Mapping[Question, float] = {}
    asked_at: Mapping[Question, "Checkpoint"] = {}


class Trail:
    """The checkpoints of one attempt, and of the attempt that it branched from."""

    def __init__(self, start: Checkpoint) -> None:
        self.start = start
        self.asked_at = dict(start.asked_at)
        self.work = start.program.size
        """The instructions that the optimiser has gone through, once for each round."""
        self._copy, self._changes = start.program, 0

    @contextlib.contextmanager
    def noting(self, context: Context, stage: int, work: int) -> Iterator[None]:
        """Goes round the run of a stage. Stages that change nothing share one copy."""
        if context.changes != self._changes:
            self._copy, self._changes = clone_program(context.program), context.changes
            self.work += self._copy.size
        doubts = dict(context.choices.doubts)
        yield
        if new := [question for question in context.choices.doubts if question not in doubts]:
            self.asked_at |= dict.fromkeys(new, Checkpoint(self._copy, stage, work, doubts, dict(self.asked_at)))
