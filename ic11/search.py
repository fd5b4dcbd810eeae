"""Tries other answers to the heuristics' questions, and keeps the shortest program.

An attempt runs the optimiser and the back end with some questions overruled. The search climbs: it overrules one
question at a time and keeps each change that helps. The optimiser's questions come first, since their answers decide
which the back end asks, and among them the most doubtful. The budget counts instructions, never seconds, so the
result is the same on every machine.
"""

from collections.abc import Callable
from typing import NamedTuple

from ic11.analysis.facts import Facts
from ic11.backend import context as backend
from ic11.backend.generate import Output, generate
from ic11.diagnostics import CompileError
from ic11.ir.choices import Choices, Question
from ic11.ir.cloning import Cloner, clone_program
from ic11.ir.nodes import Program
from ic11.optimize.context import Context
from ic11.optimize.pipeline import Settled, optimize
from ic11.options import Options

Progress = Callable[[float, int], None]
"""Is told which fraction of some long work is done, and how many lines the program has so far."""

_QUICK_BUDGET = 100
_LONG_BUDGET = 20_000
_FEWEST_ATTEMPTS = 2
_FEW_ATTEMPTS = 5
"""Up to so many, remembering what the optimiser has done costs more than it saves."""
_HOPELESS = 2
"""No search shrinks a program to less than half."""


class Optimized(NamedTuple):
    """What the back end is given. It works on a copy, so attempts that differ only in its questions share this."""

    program: Program
    facts: Facts
    choices: Choices


class Attempt(NamedTuple):
    optimized: Optimized
    choices: Choices
    """Those of the optimiser and of the back end."""
    output: Output

    @property
    def cost(self) -> tuple[int, float, int]:
        return self.output.instructions, self.output.steps, sum(map(len, self.output.text.lines))


def find_shortest(prepared: Program, options: Options, progress: Progress | None = None) -> Attempt:
    search = _Search(prepared, options)
    if options.level == "2" and not search.is_hopeless:
        search.climb(_QUICK_BUDGET, None)
    is_needed = options.level == "z" or (options.level == "2" and not search.best.output.text.fits(options))
    if is_needed and not search.is_hopeless:
        search.climb(_LONG_BUDGET, progress)
    return search.best


def attempt(prepared: Program, options: Options, overruled: frozenset[Question]) -> Attempt:
    return _finish(optimized_copy(prepared, options, overruled), options, overruled)


def optimized_copy(
    prepared: Program, options: Options, overruled: frozenset[Question], settled: Settled | None = None
) -> Optimized:
    context = Context(clone_program(prepared), options=options, choices=Choices(overruled))
    facts = optimize(context, settled)
    return Optimized(context.program, facts, context.choices)


def _finish(optimized: Optimized, options: Options, overruled: frozenset[Question]) -> Attempt:
    cloner, choices = Cloner(), Choices(overruled)
    choices.doubts.update(optimized.choices.doubts)
    program = clone_program(optimized.program, cloner)
    context = backend.Context(optimized.facts.for_copy(cloner), options=options, choices=choices)
    return Attempt(optimized, choices, generate(program, context))


class _Search:
    def __init__(self, prepared: Program, options: Options) -> None:
        self.prepared, self.options = prepared, options
        self.best = attempt(prepared, options, frozenset())
        self.tried = {self.best.choices.overruled}
        self.size = sum(1 for _ in prepared.instructions()) + 20

    @property
    def is_hopeless(self) -> bool:
        return self.best.output.instructions > _HOPELESS * self.options.max_lines

    def climb(self, budget: int, progress: Progress | None) -> None:
        attempts = max(budget // self.size, _FEWEST_ATTEMPTS)
        settled: Settled | None = {} if attempts > _FEW_ATTEMPTS else None
        asked: set[Question] = set()
        for done in range(attempts):
            choices, of_optimizer = self.best.choices, self.best.optimized.choices.doubts
            open_questions = [each for each in choices.doubts if choices.overruled ^ {each} not in self.tried]
            if not open_questions:
                return
            question = min(
                open_questions, key=lambda each: (each in asked, each not in of_optimizer, choices.doubts[each])
            )
            asked.add(question)
            self.consider(question, settled)
            if progress:
                progress((done + 1) / attempts, self.best.output.instructions)

    def consider(self, question: Question, settled: Settled | None) -> None:
        overruled, optimized = self.best.choices.overruled ^ {question}, self.best.optimized
        self.tried.add(overruled)
        if question in optimized.choices.doubts:
            optimized = optimized_copy(self.prepared, self.options, overruled, settled)
        try:
            candidate = _finish(optimized, self.options, overruled)
        except CompileError:
            return  # These answers need more of the stack than there is.
        if candidate.cost < self.best.cost:
            self.best = candidate
