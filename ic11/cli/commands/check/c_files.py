"""What `check` makes of a C file, which may be a program, a part of one, or a source of a project's chips."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import attrs

from ic11.cli.arguments import compiler_options
from ic11.cli.base_check import with_absences
from ic11.cli.projects import chips_with_source
from ic11.cli.terminal.sources import read_sources
from ic11.compiler import compile_sources
from ic11.diagnostics import CompileError, Diagnostic, Source
from ic11.frontend import analyse
from ic11.game_files.saves import Save
from ic11.options import Options


class CChecker:
    """`files` are all that the command checks."""

    def __init__(self, arguments: argparse.Namespace, files: Sequence[str], save: Save | None) -> None:
        self._arguments, self._files, self._save = arguments, files, save
        self._options = compiler_options(arguments)
        self._checked_chips: set[tuple[Path, str]] = set()

    def check(self, source: Source) -> list[Diagnostic]:
        """Raises `CompileError` if a file that it needs cannot be read."""
        chips = chips_with_source(Path(source.name))
        if not chips:
            return self._check_loose_file(source)
        found = []
        for chip in chips:
            if (key := (chip.table.file.resolve(), chip.name)) not in self._checked_chips:
                self._checked_chips.add(key)
                chip.check_files()
                found += self._compile(read_sources(chip.files), compiler_options(self._arguments, chip.options))
        return found

    def _check_loose_file(self, source: Source) -> list[Diagnostic]:
        analysis = analyse([source], self._options)
        if not _has_errors(analysis.diagnostics) and not self._has_main(source):
            return analysis.diagnostics
        alone = self._compile([source], self._options)
        if _has_errors(alone) and (parts := self._parts_beside(source)):
            linked = self._compile([source, *parts], self._options)
            return alone if _has_errors(linked) else linked
        return alone

    def _has_main(self, source: Source) -> bool:
        return any(each.name == "main" for each in analyse([source], self._options).program.functions)

    def _parts_beside(self, source: Source) -> list[Source]:
        """The C files of its folder that are being checked, and that are sound but no programs."""
        own, parts = Path(source.name), []
        for path in map(Path, self._files):
            if path.parent == own.parent and path != own and path.suffix.lower() == ".c" and path.is_file():
                (part,) = read_sources([path])
                if not _has_errors(analyse([part], self._options).diagnostics) and not self._has_main(part):
                    parts.append(part)
        return parts

    def _compile(self, sources: Sequence[Source], options: Options) -> list[Diagnostic]:
        options = attrs.evolve(options, verify=False)
        try:
            compilation = compile_sources(sources, options)
            if self._save:
                compilation = with_absences(compilation, self._save, sources, options)
        except CompileError as error:
            return [each if each.span else _naming(each, sources[0]) for each in error.diagnostics]
        return list(compilation.warnings)


def _has_errors(diagnostics: Sequence[Diagnostic]) -> bool:
    return any(each.severity == "error" and each.name is None for each in diagnostics)


def _naming(diagnostic: Diagnostic, source: Source) -> Diagnostic:
    """Among many files, one without a place must still say which it is about."""
    return diagnostic._replace(message=f"{source.name}: {diagnostic.message}")
