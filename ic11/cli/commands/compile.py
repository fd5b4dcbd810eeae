"""`ic11 compile`. Standard output holds only the result, so that it can be pasted.

What an option needs is imported when it is given, because most of a small compile's time goes on imports.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from ic11.cli.arguments import compiler_options
from ic11.cli.terminal.progress import SearchProgress
from ic11.cli.terminal.sources import STANDARD_INPUT, is_assembly, read_sources
from ic11.cli.terminal.streams import Status, UsageError, printable, show_diagnostics, write_file
from ic11.compilation import Compilation, DoesNotFit
from ic11.compiler import compile_sources, dump_ast, dump_ir, dump_machine_code
from ic11.diagnostics import Diagnostic, Source
from ic11.options import Options
from ic11_emulator.game.editor import measure


def main(arguments: argparse.Namespace) -> Status:
    _check_options(arguments)
    _check_files(arguments)
    if arguments.watch:
        from ic11.cli.terminal.watch import watch

        watch(arguments, _build)
    return _build(arguments)


def _build(arguments: argparse.Namespace) -> Status:
    options, sources = compiler_options(arguments), read_sources(arguments.files)
    if arguments.emit != "ic10":
        dumps = {"ast": dump_ast, "ir": dump_ir, "machine": dump_machine_code}
        _deliver(dumps[arguments.emit](sources, options), arguments)
        show_diagnostics([], arguments.diagnostics)
        return Status.SUCCESS
    try:
        with SearchProgress() as progress:
            compilation = compile_sources(sources, options, progress.update)
    except DoesNotFit as refusal:
        from ic11.cli.oversize import explain

        _write_reports(refusal.compilation, sources, options, arguments)
        raise explain(refusal, sources, options) from None
    text = compilation.text
    if arguments.annotate:
        from ic11.reports.annotation import annotate

        text = annotate(compilation, options)
    _write_reports(compilation, sources, options, arguments)
    _deliver(text, arguments)
    failures: list[Diagnostic] = []
    if arguments.copy:
        from ic11.cli.terminal.clipboard import copy

        failures = copy(text)
    show_diagnostics([*compilation.warnings, *failures], arguments.diagnostics)
    if arguments.diagnostics == "text":
        size = measure(text)
        summary = f"{size.lines if text else 0} of {options.max_lines} lines, {size.bytes} of {options.max_bytes} bytes"
        print(summary + (", copied to the clipboard" if arguments.copy and not failures else ""), file=sys.stderr)
    return Status.FAILURE if failures else Status.SUCCESS


def _check_options(arguments: argparse.Namespace) -> None:
    has_reports = arguments.report or arguments.listing
    if arguments.emit != "ic10" and (has_reports or arguments.annotate or arguments.copy):
        raise UsageError(f"--emit {arguments.emit} gives no IC10 to copy, annotate, list or report on")
    if arguments.report_file and not has_reports:
        raise UsageError("--report-file says where to write; add --report, --listing or both")
    if arguments.diagnostics == "json" and has_reports and not arguments.report_file:
        raise UsageError("with --diagnostics json standard error holds only JSON, so add --report-file FILE")
    if arguments.watch and STANDARD_INPUT in arguments.files:
        raise UsageError("--watch needs files to watch, not standard input")


def _check_files(arguments: argparse.Namespace) -> None:
    names = [name for name in arguments.files if name != STANDARD_INPUT]
    for name in names:
        if is_assembly(name):
            raise UsageError(f"'{name}' is IC10 already; 'ic11 run' runs it, and -o names the output")
        if Path(name).suffix.lower() == ".toml":
            raise UsageError(f"'{name}' is a scenario, not C; 'ic11 test' checks it")
    outputs = [path for path in (_output(arguments), arguments.report_file) if path is not None]
    for output in filter(Path.is_file, outputs):
        is_named = any(Path(name).exists() and output.samefile(name) for name in names)
        if is_named or output.suffix.lower() in (".c", ".h", ".toml"):
            raise UsageError(f"the output would overwrite the source '{output}'")
    if len({os.path.realpath(output) for output in outputs}) < len(outputs):
        raise UsageError("-o and --report-file name the same file")


def _output(arguments: argparse.Namespace) -> Path | None:
    return None if arguments.output in (None, "-") else Path(arguments.output)


def _deliver(text: str, arguments: argparse.Namespace) -> None:
    if (output := _output(arguments)) is not None:
        write_file(output, text)
    elif arguments.output or not (arguments.watch and arguments.copy):  # It would scroll the messages away.
        sys.stdout.buffer.write(text.encode("utf-8", "replace"))  # The same bytes on every system.
        sys.stdout.buffer.flush()


def _write_reports(
    compilation: Compilation, sources: Sequence[Source], options: Options, arguments: argparse.Namespace
) -> None:
    lines: list[str] = []
    if arguments.listing:
        from ic11.reports.listing import listing

        lines += [*listing(compilation), ""]
    if arguments.report:
        from ic11.reports.resources import cost_report

        lines += [*cost_report(compilation, sources, options), ""]
    if arguments.report_file:
        write_file(arguments.report_file, printable("\n".join(lines)))
    elif lines:
        print(printable("\n".join(lines)), file=sys.stderr, flush=True)
