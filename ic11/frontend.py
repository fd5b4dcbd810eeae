"""The front end: from the text of a program to its IR."""

import gc
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from ic11.diagnostics import DISK, CompileError, Diagnostic, Files, Log, Source, Span
from ic11.ir.nodes import Program
from ic11.lint import lint
from ic11.lower import find_entry, lower_program
from ic11.lower.marks import UNWATCHED, Watch
from ic11.options import Options
from ic11.preprocess import preprocess
from ic11.preprocess.headers import BUNDLED_HEADERS
from ic11.semantics import typed
from ic11.semantics.checker import TYPE_NAMES, Unit, check_program
from ic11.semantics.context import Index
from ic11.semantics.devices.instances import merge_instances
from ic11.semantics.devices.kinds import Inference
from ic11.semantics.devices.survey import Wiring, declared_prefabs, survey
from ic11.syntax import dump, parse
from ic11.syntax.mistakes import recognise_ic10
from ic11_emulator.program.script import Batches

if TYPE_CHECKING:
    from ic11.lint.references import BatchUse, IdUse

__all__ = [
    "BUNDLED_HEADERS",
    "Analysis",
    "Watch",
    "analyse",
    "dump_ast",
    "find_batches",
    "find_references",
    "find_wiring",
    "lower",
    "room_for_trees",
    "survey_draft",
    "translate",
]

_RECURSION_LIMIT = 40_000
"""Enough frames for any input within `diagnostics.quotas`."""


class Analysis(NamedTuple):
    """All that is known of some files before an entry is chosen. After an error it is what could be checked."""

    options: Options
    units: list[Unit]
    program: typed.Program
    names: Index
    diagnostics: list[Diagnostic]


def translate(sources: Sequence[Source], options: Options, files: Files = DISK) -> tuple[Program, list[Diagnostic]]:
    """The IR of the program that these files make, and its warnings. Raises `CompileError`."""
    return lower(analyse(sources, options, files))


def analyse(sources: Sequence[Source], options: Options, files: Files = DISK, *, is_draft: bool = False) -> Analysis:
    """Parse and check the files, which need not have a `main`. Errors are among the diagnostics, never raised.

    Of a draft, which is being typed, whatever parses is checked in spite of the rest.
    """
    log, program, index = Log(options.disabled_warnings), typed.Program(), Index()
    units: list[Unit] = []
    try:
        with room_for_trees():
            units = _parse_all(sources, options, files, log, is_draft)
            unparsed = [each.span for each in log.diagnostics if each.severity == "error" and each.span]
            if is_draft or not log.error_count:
                program = check_program(units, index, log)
    except CompileError as error:
        return Analysis(options, units, program, index, error.diagnostics)
    return Analysis(options, units, program, index, [each for each in log.diagnostics if not _echoes(each, unparsed)])


def _echoes(diagnostic: Diagnostic, unparsed: list[Span]) -> bool:
    """Whether it may only come of a line that was skipped, which could have declared or used the name."""
    if not unparsed or diagnostic.span is None or diagnostic.span in unparsed:
        return False
    words = {word for span in unparsed for word in re.findall(r"\w+", span.source.line_text(span.line))}
    return diagnostic.span.text in words


def lower(analysis: Analysis, entry: str = "main", watch: Watch = UNWATCHED) -> tuple[Program, list[Diagnostic]]:
    """The IR of all that one function reaches, and the warnings. Raises `CompileError`."""
    options, units, checked, _, diagnostics = analysis
    if any(diagnostic.severity == "error" for diagnostic in diagnostics):
        raise CompileError(diagnostics)
    log = Log(options.disabled_warnings, options.warnings_are_errors)
    for warning in diagnostics:
        log.add(warning)
    try:
        main = find_entry(checked, entry, Span(units[0].file.source, 0, 0) if units else None)
    except CompileError as error:
        log.absorb(error)
        raise CompileError(log.diagnostics) from None
    with room_for_trees():
        inference = Inference(checked, main, declared_prefabs(checked), log)
        wiring = survey(checked, inference, options.host, log)
        log.check()
        program = lower_program(checked, merge_instances(inference), wiring, options, log, watch)
        if not program.is_watched:
            lint(program, checked, wiring, log)
    return program, log.finish()


def find_wiring(analysis: Analysis) -> Wiring:
    """What a program that compiles says about its surroundings."""
    checked, log = analysis.program, Log()
    with room_for_trees():
        inference = Inference(checked, find_entry(checked, "main", None), declared_prefabs(checked), log)
        return survey(checked, inference, analysis.options.host, log)


def survey_draft(analysis: Analysis) -> list[Diagnostic]:
    """The warnings about devices, for files that `lower` cannot take since they have errors or no `main`."""
    checked, log = analysis.program, Log(analysis.options.disabled_warnings)
    entries = [each for each in checked.functions if each.defined_in is not None and not each.parameters]
    for entry in [each for each in entries if each.name == "main"] or entries:
        with suppress(CompileError), room_for_trees():
            survey(checked, Inference(checked, entry, declared_prefabs(checked), log), analysis.options.host, log)
    return [each for each in log.diagnostics if each.severity == "warning"]  # A skipped line may explain an error.


def find_batches(program: Program) -> Batches:
    """The batches that a program may use."""
    from ic11.lint import batches  # A plain compile is spared the imports.

    with room_for_trees():
        return batches.find_batches(program)


def find_references(analysis: Analysis) -> "list[BatchUse | IdUse]":
    """The prefabs, names and ids that a program uses, with their places. Raises `CompileError`."""
    from ic11.lint import references  # A plain compile is spared the imports.

    program, _ = lower(analysis)
    with room_for_trees():
        return list(references.find_references(program, analysis.program.hash_spans))


def dump_ast(sources: Sequence[Source], options: Options, files: Files = DISK) -> str:
    """The syntax tree of each file, before any checks of its meaning. Raises `CompileError`."""
    log = Log(options.disabled_warnings)
    with room_for_trees():
        units = _parse_all(sources, options, files, log)
        log.check()
        return "".join(dump(unit.declarations) for unit in units)


def _parse_all(
    sources: Sequence[Source], options: Options, files: Files, log: Log, is_draft: bool = False
) -> list[Unit]:
    units = []
    for source in sources:
        errors = log.error_count
        try:
            file = preprocess(source, options.defines, options.include_paths, log, files)
            if is_draft or log.error_count == errors:
                units.append(Unit(file, parse(file.tokens, TYPE_NAMES, log)))
        except CompileError as error:
            log.absorb(error)
        if log.error_count > errors and (mistake := recognise_ic10(source)):
            raise mistake
    return units


@contextmanager
def room_for_trees() -> Iterator[None]:
    """The stages recurse over the program's nesting, which Python's default limit would stop at about 40
    brackets. They also build many nodes and drop almost no cycles, so the collector would only double the time."""
    usual, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    gc.disable()
    sys.setrecursionlimit(max(usual, _RECURSION_LIMIT))
    try:
        yield
    except RecursionError:
        raise CompileError.at(None, "the program nests too deeply to be compiled") from None
    finally:
        sys.setrecursionlimit(usual)
        if was_collecting:
            gc.enable()
