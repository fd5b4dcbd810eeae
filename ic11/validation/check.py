"""Validates a compile, and on a difference finds the pass that caused it."""

from collections.abc import Sequence
from typing import NamedTuple

from ic11.diagnostics import Diagnostic, InternalError, Note, Span
from ic11.ir.assembly import find_statements, parse_line
from ic11.ir.choices import Choices, Question
from ic11.ir.cloning import clone_program
from ic11.ir.nodes import Program
from ic11.ir.verifier import InvalidProgram, verify
from ic11.optimize.context import Context, Observer
from ic11.optimize.pipeline import optimize, prepare
from ic11.options import Options
from ic11.search import Progress
from ic11.validation.runs import Reference, compare_program, compare_text, run_loaders, run_reference
from ic11.validation.thresholds import Thresholds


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
    unknown_instructions: list[str]
    """Those of an `asm` that the emulator lacks. With any, it is not known whether the text loads."""

    @property
    def is_conclusive(self) -> bool:
        return self.effects > 0 and not self.unknown_instructions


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


def validate(
    subject: Subject, text: str, loaders: Sequence[str], effort: Effort, progress: Progress | None = None
) -> Verdict:
    """Raises `InternalError` if the text does not do what the program does.

    Under `--fast-math` the optimiser may change results, so there the optimised program is the reference.
    """
    program = subject.optimized() if subject.options.fast_math else subject.program
    unknown = sorted({statement.mnemonic for _, statement in find_statements(program) if statement.is_unknown})
    lines = [(line, parse_line(line).mnemonic) for line in text.split("\n")]
    text = "\n".join("" if mnemonic in unknown else line for line, mnemonic in lines)  # No run goes beyond one.
    reached = {each.span: False for each in program.instructions() if each.span and not each.edges}
    troubles: dict[Span | None, Diagnostic] = {}
    effects, stack = 0, run_loaders(loaders, program) if loaders else None
    for seed in range(effort.worlds):
        reference = _compare(subject, program, text, stack, seed, effort)
        effects += len(reference.world.effects) * reference.is_binding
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
    found = sorted({mnemonic for _, mnemonic in lines if mnemonic in unknown})
    return Verdict(effort.worlds, effects, reached, list(troubles.values()), found)


def _compare(
    subject: Subject, program: Program, text: str, stack: list[float] | None, seed: int, effort: Effort
) -> Reference:
    """The sign of a zero is an excuse for a difference, and worth no word where there is none."""
    for exact_zeros in (True, False):
        reference = run_reference(program, subject.thresholds, seed, effort.steps, effort.effects, exact_zeros)
        if (difference := compare_text(reference, text, stack)) is None:
            return reference
    assert difference
    raise InternalError(_blame(subject, reference), difference)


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
