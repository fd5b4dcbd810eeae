"""What the page shows beside the editor: the IC10 of a C program, and a script shrunk or turned into C."""

from collections.abc import Iterable
from functools import partial

from ic11.checking.script_check import check_script
from ic11.compilation import DoesNotFit
from ic11.compiler import compile_sources
from ic11.diagnostics import CompileError, Diagnostic, Source, read_source
from ic11.options import Options
from ic11.oversize import explain
from ic11.playground.bases import pasted_script
from ic11.playground.json_forms import Json, Report, location, problems, searching
from ic11.playground.workspace import Workspace
from ic11.scripts.saved import pasted, script_in
from ic11_emulator.game.editor import measure
from ic11_emulator.game.tables import HostKind


class Products:
    def __init__(self, report: Report) -> None:
        self._report = report

    def compile_program(self, workspace: Workspace, file: str) -> Json:
        """A program that does not fit has a size and no text, since the game would cut it."""
        try:
            files, options, _ = workspace.build(file)
            sources = [read_source(path) for path in files]
            try:
                compilation = compile_sources(sources, options, searching(self._report))
            except DoesNotFit as refusal:
                error = explain(refusal, sources, options, partial(_report_trial, self._report))
                return _product(workspace, error.diagnostics, size=_size(refusal.compilation.text, options))
        except CompileError as error:
            is_script = _is_script(workspace.files[file])
            return _product(workspace, error.diagnostics, isScript=is_script)
        return _product(
            workspace,
            compilation.warnings,
            text=compilation.text,
            size=_size(compilation.text, options),
            loaders=[{"text": text, "size": _size(text, options)} for text in compilation.loaders],
            origins=[location(origin.span) for origin in compilation.origins],
        )

    def shrink(self, workspace: Workspace, file: str) -> Json:
        from ic11.minify.minifier import minify  # The first compile is spared the import.

        options = workspace.with_choices(Options())
        before = _size(workspace.files[file], options)
        try:
            text, warnings = minify(*_script(workspace, file, options), options, searching(self._report))
        except CompileError as error:
            return _product(workspace, error.diagnostics, sizeBefore=before)
        return _product(workspace, warnings, text=text, size=_size(text, options), sizeBefore=before)

    def turn_into_c(self, workspace: Workspace, file: str) -> Json:
        """The size is that of the C once it is compiled."""
        from ic11.decompiler.translation import decompile

        options = workspace.with_choices(Options())
        before = _size(workspace.files[file], options)
        try:
            text, compilation, warnings = decompile(*_script(workspace, file, options), searching(self._report))
        except CompileError as error:
            return _product(workspace, error.diagnostics, sizeBefore=before)
        return _product(workspace, warnings, text=text, size=_size(compilation.text, options), sizeBefore=before)


def _report_trial(report: Report, flags: str, fraction: float, lines: int) -> None:
    report(fraction, f"It does not fit; trying {flags}: {lines} so far")


def _is_script(text: str) -> bool:
    try:
        return script_in(Source("", text)) is not None
    except CompileError:
        return False


def _script(workspace: Workspace, file: str, options: Options) -> tuple[Source, HostKind]:
    """Raises `CompileError` if the script has an error, which a conversion would faithfully keep."""
    source = read_source(workspace.path(file))
    if errors := [each for each in check_script(source, options).diagnostics if each.severity == "error"]:
        raise CompileError(errors)
    return pasted(source), pasted_script(source, options).host


def _size(text: str, options: Options) -> Json:
    size = measure(text)
    lines = size.lines if text else 0
    return {"lines": lines, "bytes": size.bytes, "maxLines": options.max_lines, "maxBytes": options.max_bytes}


def _product(workspace: Workspace, diagnostics: Iterable[Diagnostic], **parts: object) -> Json:
    return {"problems": problems(diagnostics, workspace), **parts}
