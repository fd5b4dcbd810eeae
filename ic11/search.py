"""Tries other answers to the heuristics' questions, and keeps the shortest program that loses no tick.

An attempt runs the optimiser and the back end with some questions overruled. The search climbs: it overrules one
question at a time and keeps each change that helps. The optimiser's questions come first, since their answers decide
which the back end asks, and among them the most doubtful. An attempt starts where its question was first asked, as all
before that is the same. The budget counts work, never seconds, so the result is the same on every machine.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import attrs

from ic11.analysis.facts import Facts
from ic11.backend import context as backend
from ic11.backend.generate import Output, generate
from ic11.diagnostics import CompileError, Span
from ic11.ir.choices import HURRY, SPARE_STACK, Choices, Question
from ic11.ir.cloning import Cloner, clone_program
from ic11.ir.nodes import Program
from ic11.optimize.context import Context
from ic11.optimize.pipeline import optimize
from ic11.optimize.trail import Checkpoint, Trail
from ic11.options import Options
from ic11.timing.rounds import find_overruns
from ic11.timing.ticks import Meter, lines_to_first_pause
from ic11_emulator.game.limits import LINES_PER_TICK
from ic11_emulator.program.loader import load

Progress = Callable[[float, int], None]
"""Is told which fraction of some long work is done, and how many lines the program has so far."""

_USUAL_BUDGET = 18_000
_LONG_BUDGET = 36_000
"""Each round of the optimiser and each run of the back end spends as much as the program has instructions."""
_FINISHING = 2
"""The optimiser's last stages cost as much as so many more rounds."""
_BLOCKS_TO_A_UNIT, _COMPARISONS_TO_A_UNIT, _STEPS_TO_A_UNIT = 5, 50, 5
"""What the solver of facts, the passes on regions and the measuring of rounds do in the time of one instruction."""
_OVERHEAD = 50
"""What an attempt spends however small it is."""
_HOPELESS = 2
"""No one answer shrinks a program or a round to less than half."""


class Optimized(NamedTuple):
    """What the back end is given. It works on a copy, so attempts that differ only in its questions share this."""

    program: Program
    facts: Facts
    choices: Choices
    trail: Trail
    work: int


@attrs.frozen(slots=False, eq=False, repr=False)
class Attempt:
    optimized: Optimized
    choices: Choices
    """Those of the optimiser and of the back end."""
    output: Output
    meter: Meter = attrs.Factory(Meter)

    @property
    def size(self) -> tuple[int, float, int]:
        return self.output.instructions, self.output.steps, sum(map(len, self.output.text.lines))

    @cached_property
    def overruns(self) -> dict[Span | None, float]:
        """The pauses after which the next may be more than a tick away, and how far."""
        text = self.output.text
        lengths = find_overruns(text.lines, self.output.schedule, self.meter)
        return {text.spans[line]: length for line, length in lengths.items()}


class Outcome(NamedTuple):
    best: Attempt
    is_cut_short: bool = False
    """Questions were left that a longer search would try."""
    lost_ticks: tuple[Span | None, ...] = ()
    """The overruns that an attempt which is too long for the chip does not have."""
    may_overrun: bool = False
    """Some round may take more than a tick in every attempt."""


def find_shortest(prepared: Program, options: Options, progress: Progress | None = None) -> Outcome:
    first = first_attempt(prepared, options, frozenset())
    if options.level == "0" or first.output.instructions > _HOPELESS * options.max_lines:
        return Outcome(first)
    search = _Search(prepared, options, first, progress)
    punctual = search.climb_in_time(first)
    if punctual.output.text.fits(options):
        return Outcome(search.start_in_time(punctual), search.is_cut_short, may_overrun=bool(punctual.overruns))
    shortest = search.climb(min(search.attempts, key=lambda each: each.size), _is_shorter)
    fitting = [each for each in search.attempts if each.output.text.fits(options)]
    best = min(fitting, key=lambda each: (len(each.overruns), each.size), default=shortest)
    is_late = fitting and len(best.overruns) > len(punctual.overruns)
    lost_ticks = tuple(each for each in best.overruns if is_late and each not in punctual.overruns)
    return Outcome(best, lost_ticks=lost_ticks, may_overrun=len(best.overruns) > len(lost_ticks))


def _is_shorter(candidate: Attempt, best: Attempt) -> bool:
    return candidate.size < best.size


def _is_sooner_or_shorter(candidate: Attempt, best: Attempt) -> bool:
    if not (_is_shorter(candidate, best) or any(each < _HOPELESS * LINES_PER_TICK for each in best.overruns.values())):
        return False  # Overruns are dear to find, and `HURRY` is for those that are far out.
    return (len(candidate.overruns), candidate.size) < (len(best.overruns), best.size)


def first_attempt(prepared: Program, options: Options, overruled: frozenset[Question]) -> Attempt:
    """No program is refused for the sake of a table that the optimiser added."""
    try:
        return attempt(prepared, options, overruled)
    except CompileError:
        return attempt(prepared, options, frozenset({SPARE_STACK}))


def attempt(prepared: Program, options: Options, overruled: frozenset[Question]) -> Attempt:
    return _finish(optimized_copy(prepared, options, overruled), options, overruled)


def optimized_copy(prepared: Program, options: Options, overruled: frozenset[Question]) -> Optimized:
    return _resume(Checkpoint(prepared), options, overruled)


def _resume(checkpoint: Checkpoint, options: Options, overruled: frozenset[Question]) -> Optimized:
    context = Context(clone_program(checkpoint.program), options=options, choices=Choices(overruled))
    context.choices.doubts.update(checkpoint.doubts)
    trail = Trail(checkpoint)
    facts = optimize(context, trail)
    work = trail.work + _FINISHING * context.program.size + context.blocks_solved // _BLOCKS_TO_A_UNIT
    work += context.instructions_compared // _COMPARISONS_TO_A_UNIT
    return Optimized(context.program, facts, context.choices, trail, work)


def _finish(optimized: Optimized, options: Options, overruled: frozenset[Question]) -> Attempt:
    cloner, choices = Cloner(), Choices(overruled)
    choices.doubts.update(optimized.choices.doubts)
    program = clone_program(optimized.program, cloner)
    context = backend.Context(optimized.facts.for_copy(cloner), options=options, choices=choices)
    return Attempt(optimized, choices, generate(program, context))


class _Search:
    def __init__(self, prepared: Program, options: Options, first: Attempt, progress: Progress | None) -> None:
        self.prepared, self.options, self.progress = prepared, options, progress
        self.attempts = [first]
        self.tried: dict[frozenset[Question], Attempt | None] = {first.choices.overruled: first}
        self.work, self.is_cut_short = 0, False

    @property
    def spent(self) -> int:
        return self.work + sum(each.meter.steps for each in self.attempts) // _STEPS_TO_A_UNIT

    def climb(self, best: Attempt, is_better: Callable[[Attempt, Attempt], bool]) -> Attempt:
        asked: set[Question] = set()
        settled: set[Question] = set()
        while questions := [each for each in best.choices.doubts if each not in settled]:
            is_usual = self.options.level == "2" and best.output.text.fits(self.options)
            budget = _USUAL_BUDGET if is_usual else _LONG_BUDGET
            if self.spent >= budget:
                self.is_cut_short = is_usual
                break
            doubts, of_optimizer = best.choices.doubts, best.optimized.choices.doubts
            question = min(questions, key=lambda each: (each in asked, each not in of_optimizer, doubts[each]))
            asked.add(question)
            if (candidate := self.attempt_with(best, question)) and is_better(candidate, best):
                if candidate.size[0] != best.size[0]:  # A few steps or bytes seldom change what another answer gains.
                    settled.clear()
                best = candidate
            settled.add(question)
            if self.progress:
                done = max(self.spent / budget, len(asked) / (len(doubts) + 1))
                self.progress(min(done, 1), len(best.output.text.lines))
        return best

    def climb_in_time(self, first: Attempt) -> Attempt:
        """A hurried start that saves a tick goes first, or the budget could be spent on code that cannot win."""
        hurried = self.attempt_with(first, HURRY) if first.overruns else None
        starts = [hurried, first] if hurried and len(hurried.overruns) < len(first.overruns) else [first]
        ends = [self.climb(start, _is_sooner_or_shorter) for start in starts]
        return min(ends, key=lambda each: (len(each.overruns), each.size))

    def start_in_time(self, best: Attempt) -> Attempt:
        """Take back loops at the start, the slowest first, if only they keep the first pause out of the first tick."""
        candidate: Attempt | None = best
        while candidate and candidate.output.text.fits(self.options):
            delays = candidate.choices.delays
            horizon = LINES_PER_TICK + sum(delays.values())
            lines = lines_to_first_pause(load("\n".join(candidate.output.text.lines)), horizon) if delays else 0
            if lines <= LINES_PER_TICK:
                return candidate
            candidate = self.attempt_with(candidate, max(delays, key=delays.__getitem__)) if lines <= horizon else None
        return best

    def attempt_with(self, base: Attempt, question: Question) -> Attempt | None:
        """With the other answer to one question. None if that needs more of the stack than there is."""
        overruled, optimized = base.choices.overruled ^ {question}, base.optimized
        if overruled not in self.tried:
            checkpoint = Checkpoint(self.prepared) if question is HURRY else optimized.trail.asked_at.get(question)
            if checkpoint:
                optimized = _resume(checkpoint, self.options, overruled)
                self.work += optimized.work
            self.work += optimized.program.size + _OVERHEAD
            try:
                self.attempts.append(_finish(optimized, self.options, overruled))
                self.tried[overruled] = self.attempts[-1]
            except CompileError:
                self.tried[overruled] = None
        return self.tried[overruled]
