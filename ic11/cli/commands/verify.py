"""`ic11 verify`. A difference between the C and the IC10 leaves here as an `InternalError`."""

import argparse

from ic11.cli.projects import job_of
from ic11.cli.terminal.progress import ProgressBar
from ic11.cli.terminal.sources import is_assembly, read_sources
from ic11.cli.terminal.streams import Status, UsageError, printable, show_diagnostics
from ic11.compiler import verify_sources
from ic11.reports.coverage import coverage_report
from ic11.validation.check import THOROUGH


def main(arguments: argparse.Namespace) -> Status:
    if name := next(filter(is_assembly, arguments.files), None):
        raise UsageError(f"'{name}' is IC10; 'ic11 verify' takes C, and compares it with the IC10 that it becomes")
    files, options = job_of(arguments)
    sources = read_sources(files)
    effort = THOROUGH._replace(worlds=arguments.worlds or THOROUGH.worlds)
    with ProgressBar() as bar:
        compilation, verdict = verify_sources(sources, options, effort, lambda done, _: bar.show(done, "verifying"))
    troubles = [trouble for trouble in verdict.troubles if trouble.name not in options.disabled_warnings]
    if options.warnings_are_errors:
        troubles = [trouble._replace(severity="error") for trouble in troubles]
    show_diagnostics([*compilation.warnings, *troubles], arguments.diagnostics)
    print(printable("\n".join(coverage_report(verdict))))
    is_refused = bool(troubles) and options.warnings_are_errors
    return Status.SUCCESS if verdict.is_conclusive and not is_refused else Status.FAILURE
