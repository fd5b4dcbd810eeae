"""`ic11 verify`. A difference between C and the IC10 that it becomes leaves here as an `InternalError`."""

import argparse

from ic11.cli.projects import job_of
from ic11.cli.terminal.progress import ProgressBar
from ic11.cli.terminal.sources import is_assembly, read_sources
from ic11.cli.terminal.streams import Status, UsageError, printable, show_diagnostics
from ic11.compiler import compile_sources, verify_sources
from ic11.diagnostics import Diagnostic, Source
from ic11.options import Options
from ic11.reports.coverage import coverage_report
from ic11.reports.differences import comparison_report
from ic11.scripts.saved import loadable, script_in
from ic11.validation.check import THOROUGH, Effort
from ic11.validation.equivalence import compare_sides
from ic11.validation.sides import Side, side_of_compilation, side_of_script
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.program.hosting import infer_host
from ic11_emulator.program.loader import load
from ic11_emulator.program.script import quoted_strings


def main(arguments: argparse.Namespace) -> Status:
    if not arguments.against and (name := next(filter(is_assembly, arguments.files), None)):
        raise UsageError(f"'{name}' is IC10; name the program to compare it with, as in '--against old.ic10'")
    files, options = job_of(arguments)
    sources = read_sources(files)
    effort = THOROUGH._replace(worlds=arguments.worlds or THOROUGH.worlds)
    if arguments.against:
        return _compare(read_sources([arguments.against]), sources, options, effort, arguments.diagnostics)
    with ProgressBar() as bar:
        compilation, verdict = verify_sources(sources, options, effort, lambda done, _: bar.show(done, "verifying"))
    troubles = [trouble for trouble in verdict.troubles if trouble.name not in options.disabled_warnings]
    if options.warnings_are_errors:
        troubles = [trouble._replace(severity="error") for trouble in troubles]
    show_diagnostics([*compilation.warnings, *troubles], arguments.diagnostics)
    print(printable("\n".join(coverage_report(verdict))))
    is_refused = bool(troubles) and options.warnings_are_errors
    return Status.SUCCESS if verdict.is_conclusive and not is_refused else Status.FAILURE


def _compare(old: list[Source], new: list[Source], options: Options, effort: Effort, style: str) -> Status:
    warnings: list[Diagnostic] = []
    sides = [_side(sources, options, warnings) for sources in (old, new)]
    with ProgressBar() as bar:
        comparison = compare_sides(sides[0], sides[1], effort, progress=lambda done, _: bar.show(done, "comparing"))
    show_diagnostics(warnings, style)
    texts = {game_hash(text): text for source in (*old, *new) for text in quoted_strings(source.text)}
    print(printable("\n".join(comparison_report(comparison, old[0].name, new[0].name, texts))))
    return Status.SUCCESS if comparison.effects and not comparison.difference else Status.FAILURE


def _side(sources: list[Source], options: Options, warnings: list[Diagnostic]) -> Side:
    scripts = [script for script in map(script_in, sources) if script]
    if not scripts:
        compilation = compile_sources(sources, options)
        warnings += compilation.warnings
        return side_of_compilation(compilation)
    if len(sources) > 1:
        raise UsageError(f"'{scripts[0].name}' is IC10, which is a whole program, so it cannot go with other files")
    script = loadable(scripts[0])
    return side_of_script(script, options.host or infer_host(load(script.text)))
