"""Validates a compile, and on a difference finds the pass that caused it."""

from typing import NamedTuple

from ic11.diagnostics import Diagnostic, InternalError, Note, Span
from ic11.ir.choices import Choices, Question
from ic11.ir.cloning import clone_program
from ic11.ir.nodes import Assembly, Program
from ic11.ir.verifier import InvalidProgram, verify
from ic11.optimize.context import Context, Observer
from ic11.optimize.pipeline import optimize, prepare
from ic11.options import Options
from ic11.search import Progress
from ic11.validation.runs import Reference, compare_program, compare_text, run_reference
from ic11.validation.thresholds import Thresholds
from ic11_emulator.game.tables import INSTRUCTIONS


class Effort(NamedTuple):
    """How many worlds to try, and the most steps and effects in each."""

    worlds: int
    steps: int
    effects: int


QUICK = Effort(worlds=4, steps=2500, effects=60)
THOROUGH = Effort(worlds=64, steps=25_000, effects=1000)

_WARNINGS = {"index": "index-range", "unset": "uninitialized"}
_MOST_READINGS_SHOWN = 4


class Verdict(NamedTuple):
    """What was compared and found equal."""

    worlds: int
    effects: int
    reached: dict[Span, bool]
    """For each piece of the source that has code, whether any run reached it."""
    troubles: list[Diagnostic]
    """Where the program did something undefined. Those that are worth a warning have a name."""


class Subject(NamedTuple):
    """A compile: the unoptimised program, and all that decides what becomes of it."""

    program: Program
    thresholds: Thresholds
    options: Options
    overruled: frozenset[Question] = frozenset()

    def optimized(self, observer: Observer | None = None) -> Program:
        program, choices = clone_program(self.program), Choices(self.overruled)
        context = Context(program, options=self.options, choices=choices, observer=observer)
        prepare(context)
        optimize(context)
        return context.program


def validate(subject: Subject, text: str, effort: Effort, progress: Progress | None = None) -> Verdict:
    """Raises `InternalError` if the text does not do what the program does.

    Under `--fast-math` the optimiser may change results, so there the optimised program is the reference.
    """
    program = subject.optimized() if subject.options.fast_math else subject.program
    text = _without_unknown_asm(text, program)
    reached = {each.span: False for each in program.instructions() if each.span and not each.edges}
    troubles: dict[Span | None, Diagnostic] = {}
    effects = 0
    for seed in range(effort.worlds):
        reference = run_reference(program, subject.thresholds, seed, effort.steps, effort.effects)
        if difference := compare_text(reference, text):
            raise InternalError(_blame(subject, reference), difference)
        effects += len(reference.world.effects)
        reached |= {
            each.span: True
            for block in reference.reached
            for each in block.instructions
            if each.span in reached and each.span
        }
        if trouble := reference.trouble:
            name, notes = _WARNINGS.get(trouble.cause), _describe_readings(reference)
            troubles.setdefault(trouble.span, Diagnostic("warning", trouble.message, trouble.span, notes, name))
        if progress:
            progress((seed + 1) / effort.worlds, text.count("\n"))
    return Verdict(effort.worlds, effects, reached, list(troubles.values()))


def _without_unknown_asm(text: str, program: Program) -> str:
    """An instruction that is newer than our tables would not load. No comparison goes beyond it anyway."""
    templates = [
        line for each in program.instructions() if isinstance(each.detail, Assembly) for line in each.detail.lines
    ]
    unknown = {template.partition(" ")[0] for template in templates} - INSTRUCTIONS.keys()
    return "\n".join("" if line.partition(" ")[0] in unknown else line for line in text.split("\n"))


def _describe_readings(reference: Reference) -> tuple[Note, ...]:
    latest = {place: value for (_, place), value in list(reference.world.readings.items())[-_MOST_READINGS_SHOWN:]}
    listed = ", ".join(f"{place} = {value:g}" for place, value in latest.items())
    return (Note(f"this happened in a test run, after it read {listed}" if listed else "this happened in a test run"),)


def _blame(subject: Subject, reference: Reference) -> str:
    """Compile again, this time running the program after every pass."""

    def check(name: str, program: Program) -> None:
        try:
            verify(program)
        except InvalidProgram as error:
            raise InternalError(f"the pass {name}", str(error)) from error
        if not subject.options.fast_math and compare_program(reference, program):
            raise InternalError(f"the pass {name}", "")

    try:
        subject.optimized(check)
    except InternalError as error:
        return error.stage
    return "the back end"
