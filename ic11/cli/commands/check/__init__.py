"""`ic11 check`. Standard output holds only the summary."""

import argparse
import os
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ic11.checking.script_check import OFF_BY_DEFAULT, check_script
from ic11.cli.arguments import compiler_options
from ic11.cli.commands.check.folders import programs_below
from ic11.cli.terminal.sources import read_sources, refuse_scenarios
from ic11.cli.terminal.streams import Status, UsageError, show_diagnostics
from ic11.diagnostics import CompileError, Diagnostic, Log, Source
from ic11.options import Options
from ic11.reports.alignment import plural
from ic11.scripts.saved import script_in

if TYPE_CHECKING:
    from ic11.cli.commands.check.c_files import CChecker
    from ic11.game_files.saves import Save


def main(arguments: argparse.Namespace) -> Status:
    if not arguments.files:
        raise UsageError("name the scripts, C files or folders to check; '.' is this folder")
    job = _Job(arguments)
    found: dict[str, Diagnostic] = {}  # A header's warning comes with each file that includes it.
    for diagnostics in job.run():
        fresh = {str(each): each for each in diagnostics if str(each) not in found}
        found |= fresh
        if arguments.diagnostics == "text":
            show_diagnostics(fresh.values(), "text")
    if arguments.diagnostics == "json":
        show_diagnostics(found.values(), "json")
    errors = sum(each.severity == "error" for each in found.values())
    sys.stderr.flush()
    print(f"{plural(len(job.files), 'file')}: {plural(errors, 'error')}, {plural(len(found) - errors, 'warning')}")
    return Status.FAILURE if errors else Status.SUCCESS


class _Job:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments
        self._options = compiler_options(arguments, Options(disabled_warnings=OFF_BY_DEFAULT))
        self._save: Save | None = None
        if arguments.save:
            from ic11.cli.base_check import current_save

            self._save = current_save(arguments.save, arguments.game_folder)
        self._failures: list[Diagnostic] = []
        unique: dict[str, str] = {}
        for name in arguments.files:
            for file in self._expand(name):
                unique.setdefault(os.path.realpath(file), file)
        self.files = list(unique.values())

    def _expand(self, name: str) -> list[str]:
        if not Path(name).is_dir():
            return [name]
        try:
            files, failures = programs_below(Path(name))
        except CompileError as error:
            self._failures += error.diagnostics
            return []
        messages = [f"cannot read '{each.filename}': {each.strerror}" for each in failures]
        if not files and not failures:
            messages.append(f"there is no IC10 script or C file in '{name}'")
        self._failures += (Diagnostic("error", message) for message in messages)
        return list(map(str, files))

    def run(self) -> Iterator[list[Diagnostic]]:
        """The findings, a file at a time."""
        yield self._failures
        for name in self.files:
            try:
                found = self._check(name)
            except CompileError as error:
                found = error.diagnostics
            except UsageError as error:
                found = [Diagnostic("error", str(error))]
            yield [each._replace(severity="error") for each in found] if self._options.warnings_are_errors else found

    def _check(self, name: str) -> list[Diagnostic]:
        refuse_scenarios([name])
        (source,) = read_sources([name])
        script = script_in(source)
        return self._check_script(script) if script else self._c_checker.check(source)

    def _check_script(self, script: Source) -> list[Diagnostic]:
        found, references = check_script(script, self._options)
        if self._save:
            from ic11.game_files.absences import warn_of_absences

            log = Log(self._options.disabled_warnings)
            warn_of_absences(references, self._save, log)
            found += log.diagnostics
        return sorted(found, key=lambda each: (each.span.line, each.span.column) if each.span else (0, 0))

    @cached_property
    def _c_checker(self) -> "CChecker":
        from ic11.cli.commands.check.c_files import CChecker  # Scripts have no use for the back end.

        return CChecker(self._arguments, self.files, self._save)
