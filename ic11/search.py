"""Tries other answers to the heuristics' questions, and keeps the shortest program.

An attempt runs the optimiser and the back end with some questions overruled. The search climbs: it overrules one
question at a time, the most doubtful first, and keeps each change that helps. Its budget counts instructions, never
seconds, so the result is the same on every machine.
"""

from collections.abc import Callable
from typing import NamedTuple

from ic11.backend import context as backend
from ic11.backend.generate import Output, generate
from ic11.diagnostics import CompileError
from ic11.ir.choices import Choices, Question
from ic11.ir.cloning import clone_program
from ic11.ir.nodes import Program
from ic11.optimize.context import Context
from ic11.optimize.pipeline import optimize
from ic11.options import Options

Progress = Callable[[float, int], None]
"""Is told which fraction of some long work is done, and how many lines the program has so far."""

_QUICK_BUDGET = 100
_LONG_BUDGET = 20_000
_HOPELESS = 2
"""No search shrinks a program to less than half."""


class Attempt(NamedTuple):
    choices: Choices
    output: Output

    @property
    def cost(self) -> tuple[int, float, int]:
        return self.output.instructions, self.output.steps, sum(map(len, self.output.text.lines))


def find_shortest(prepared: Program, options: Options, progress: Progress | None = None) -> Attempt:
    search = _Search(prepared, options)
    if options.level == "0":
        return search.best
    if options.level == "2":
        search.climb(_QUICK_BUDGET, None)
    output = search.best.output
    is_needed = options.level == "z" or not output.text.fits(options)
    if is_needed and output.instructions <= _HOPELESS * options.max_lines:
        search.climb(_LONG_BUDGET, progress)
    return search.best


def attempt(prepared: Program, options: Options, overruled: frozenset[Question]) -> Attempt:
    choices = Choices(overruled)
    context = Context(clone_program(prepared), options=options, choices=choices)
    facts = optimize(context)
    return Attempt(choices, generate(context.program, backend.Context(facts, options=options, choices=choices)))


class _Search:
    def __init__(self, prepared: Program, options: Options) -> None:
        self.prepared, self.options = prepared, options
        self.best = attempt(prepared, options, frozenset())
        self.tried = {self.best.choices.overruled}
        self.size = sum(1 for _ in prepared.instructions()) + 20

    def climb(self, budget: int, progress: Progress | None) -> None:
        attempts = budget // self.size
        asked: set[Question] = set()
        for done in range(attempts):
            choices = self.best.choices
            open_questions = [each for each in choices.doubts if choices.overruled ^ {each} not in self.tried]
            if not open_questions:
                return
            question = min(open_questions, key=lambda each: (each in asked, choices.doubts[each]))
            asked.add(question)
            self.consider(choices.overruled ^ {question})
            if progress:
                progress((done + 1) / attempts, self.best.output.instructions)

    def consider(self, overruled: frozenset[Question]) -> None:
        self.tried.add(overruled)
        try:
            candidate = attempt(self.prepared, self.options, overruled)
        except CompileError:
            return  # These answers need more of the stack than there is.
        if candidate.cost < self.best.cost:
            self.best = candidate
