"""`ic11 compile`. Standard output holds only the result, so that it can be pasted.

What an option needs is imported when it is given, because most of a small compile's time goes on imports.
"""

import argparse
import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ic11.cli.arguments import compiler_options, output_path
from ic11.cli.loader_files import hand_over, loader_files, remove_spare_loaders, saved_loaders
from ic11.cli.projects import job_of, named_project, warn_of_bypassed_project
from ic11.cli.terminal.inputs import Snapshot, program_files, project_snapshot, take_snapshot
from ic11.cli.terminal.outputs import Output, Outputs
from ic11.cli.terminal.progress import SearchProgress
from ic11.cli.terminal.sources import STANDARD_INPUT, is_assembly, read_sources
from ic11.cli.terminal.streams import Status, UsageError, print_result, printable, show_diagnostics
from ic11.compilation import Compilation, DoesNotFit
from ic11.compiler import compile_sources, dump_ast, dump_ir, dump_machine_code
from ic11.diagnostics import Diagnostic, Source
from ic11.options import Options
from ic11_emulator.game.editor import measure
from ic11_emulator.game.limits import LINES_PER_TICK

if TYPE_CHECKING:
    from ic11.cli.library_files import LibraryUpdate

_NEARLY_FULL = 0.75


def main(arguments: argparse.Namespace) -> Status:
    _check_options(arguments)
    _check_game_files(arguments)
    if arguments.watch:
        from ic11.cli.terminal.watch import watch

        _guard(arguments, [], compiler_options(arguments))  # No save would cure this refusal.
        watch(arguments, partial(_build, history=[]), _watcher(arguments))
    return _build(arguments, [])


def _watcher(arguments: argparse.Namespace) -> Callable[[], Snapshot]:
    if arguments.chip is not None:
        return partial(project_snapshot, named_project(arguments), partial(compiler_options, arguments), arguments.chip)
    files, options = job_of(arguments)
    return partial(take_snapshot, files, options.include_paths, options.defines)


def _build(arguments: argparse.Namespace, history: list[tuple[str, ...]]) -> Status:
    """`history` holds the loaders of each earlier build of this command."""
    names, options = job_of(arguments)
    if options.loader and arguments.copy and (arguments.diagnostics == "json" or STANDARD_INPUT in names):
        raise UsageError("--loader --copy asks for a key between the parts, so it cannot go with JSON or with '-'")
    sources = read_sources(names)
    outputs = _guard(arguments, sources, options)
    if arguments.emit != "ic10":
        dumps = {"ast": dump_ast, "ir": dump_ir, "machine": dump_machine_code}
        _deliver(dumps[arguments.emit](sources, options), "", outputs, arguments)
        show_diagnostics([], arguments.diagnostics)
        return Status.SUCCESS
    try:
        with SearchProgress() as progress:
            compilation = compile_sources(sources, options, progress.update)
    except DoesNotFit as refusal:
        from ic11.oversize import explain

        _deliver(None, _reports(refusal.compilation, sources, options, arguments), outputs, arguments)
        with SearchProgress() as progress:
            raise explain(refusal, sources, options, progress.update_trial) from None
    if arguments.save:
        from ic11.cli.base_check import current_save, with_absences

        compilation = with_absences(compilation, current_save(arguments.save, arguments.game_folder), sources, options)
    text = compilation.text
    if arguments.annotate:
        from ic11.reports.annotation import annotate

        text = annotate(compilation, options)
    path, loaders = output_path(arguments), compilation.loaders
    if loaders and not (path or arguments.copy or arguments.library):
        raise UsageError("this program has loaders, so add -o OUT to write its parts, or --copy to paste them in turn")
    files = loader_files(path, loaders) if path else {}
    earlier = history[-1] if history else saved_loaders(path) if path and loaders else None
    library = _library_update(text, loaders, arguments)
    extras = files | library.files if library else files
    outputs = _guard(arguments, sources, options, extras) if extras else outputs
    with library.writing() if library else contextlib.nullcontext():
        _deliver(text, _reports(compilation, sources, options, arguments), outputs, arguments, extras)
    if path and options.loader:
        remove_spare_loaders(path, len(loaders))
    failures: list[Diagnostic] = []
    if arguments.copy:
        from ic11.cli.terminal.clipboard import copy

        failures = (hand_over(compilation) if history[-1:] != [loaders] else []) or copy(text)
    if not failures:
        history.append(loaders)
    warnings = [*compilation.warnings, *warn_of_bypassed_project(arguments), *(library.warnings if library else ())]
    show_diagnostics([*warnings, *failures], arguments.diagnostics)
    if arguments.diagnostics == "text":
        size = measure(text)
        summary = f"{size.lines if text else 0} of {options.max_lines} lines, {size.bytes} of {options.max_bytes} bytes"
        print(summary + (", copied to the clipboard" if arguments.copy and not failures else ""), file=sys.stderr)
        for remark in _describe_room(compilation, options):
            print(remark, file=sys.stderr)
        if loaders:
            print(printable(_describe_loaders(loaders, earlier, files)), file=sys.stderr)
        if library:
            print(printable(library.describe()), file=sys.stderr)
    return Status.FAILURE if failures else Status.SUCCESS


def _library_update(text: str, loaders: Sequence[str], arguments: argparse.Namespace) -> "LibraryUpdate | None":
    if arguments.library is None:
        return None
    from ic11.cli.library_files import LibraryUpdate
    from ic11.game_files.script_library import Titled

    return LibraryUpdate(arguments.game_folder, [Titled(arguments.library, text, loaders)])


def _describe_room(compilation: Compilation, options: Options) -> Iterator[str]:
    """What the size does not say: that more features may fit, or that the tick is full already."""
    lines = zip(compilation.text.splitlines(), compilation.origins, strict=True)
    aliases = sum(line.startswith("alias ") and origin.span is None for line, origin in lines)
    if aliases and compilation.size.lines >= _NEARLY_FULL * options.max_lines:
        kind = "is an alias, which gives" if aliases == 1 else "are aliases, which give"
        yield f"{aliases} of those lines {kind} way when room is needed"
    if compilation.is_search_cut_short:
        yield "There may be more room: the search stopped early, and goes on at -Oz or when the program does not fit"
    if compilation.may_overrun and not compilation.schedule:  # Tasks have a warning.
        yield f"A round between two pauses may run over the {LINES_PER_TICK} lines of a tick; --report measures it"


def _describe_loaders(loaders: Sequence[str], earlier: Sequence[str] | None, files: Mapping[Output, str]) -> str:
    names = ", ".join(output.path.name for output in files) or f"{len(loaders)} in all"
    if loaders == earlier:
        return f"The loaders ({names}) are unchanged, so a chip that has run them needs only the program"
    news = " have CHANGED, and" if earlier else ""
    return f"The loaders ({names}){news} must run on the chip, in order, before the program"


def _check_options(arguments: argparse.Namespace) -> None:
    has_reports = arguments.report or arguments.listing
    if arguments.emit != "ic10" and (has_reports or arguments.annotate or arguments.copy):
        raise UsageError(f"--emit {arguments.emit} gives no IC10 to copy, annotate, list or report on")
    if arguments.emit != "ic10" and (arguments.library is not None or arguments.save):
        raise UsageError(f"--emit {arguments.emit} gives no IC10 to put in the library or to check against a save")
    if arguments.report_file and not has_reports:
        raise UsageError("--report-file says where to write; add --report, --listing or both")
    if arguments.diagnostics == "json" and has_reports and not arguments.report_file:
        raise UsageError("with --diagnostics json standard error holds only JSON, so add --report-file FILE")
    if arguments.watch and STANDARD_INPUT in arguments.files:
        raise UsageError("--watch needs files to watch, not standard input")
    if name := next(filter(is_assembly, arguments.files), None):
        raise UsageError(f"'{name}' is IC10 already; 'ic11 run' runs it, and -o names the output")


def _check_game_files(arguments: argparse.Namespace) -> None:
    """Before a compile that may be long, or a watch."""
    if arguments.library is not None:
        from ic11.cli.library_files import check_library

        check_library(arguments.game_folder, arguments.library)
    if arguments.save:
        from ic11.cli.base_check import refuse_outputs_on_save

        refuse_outputs_on_save(arguments.save, arguments.game_folder, (output_path(arguments), arguments.report_file))


def _guard(
    arguments: argparse.Namespace, sources: Sequence[Source], options: Options, extras: Iterable[Output] = ()
) -> Outputs:
    outputs = [Output("-o", path, is_program=True)] if (path := output_path(arguments)) else []
    outputs += [Output("--report-file", arguments.report_file)] if arguments.report_file else []
    return Outputs([*outputs, *extras], partial(program_files, sources, options.include_paths, options.defines))


def _deliver(
    text: str | None,
    reports: str,
    outputs: Outputs,
    arguments: argparse.Namespace,
    extras: Mapping[Output, str] | None = None,
) -> None:
    """A program that does not fit has reports and no text. The `extras` are loaders and library entries."""
    texts = {output.option: extra for output, extra in (extras or {}).items()}
    outputs.write(texts | {"--report-file": reports} | ({} if text is None else {"-o": text}))
    if reports and not arguments.report_file:
        print(reports, file=sys.stderr, flush=True)
    if text is None or output_path(arguments):
        return
    is_delivered = arguments.copy or arguments.library
    if arguments.output or not (arguments.watch and is_delivered):  # It would scroll the messages away.
        print_result(text)


def _reports(
    compilation: Compilation, sources: Sequence[Source], options: Options, arguments: argparse.Namespace
) -> str:
    lines: list[str] = []
    if arguments.listing:
        from ic11.reports.listing import listing

        lines += [*listing(compilation), ""]
    if arguments.report:
        from ic11.reports.resources import cost_report

        lines += [*cost_report(compilation, sources, options), ""]
    return printable("\n".join(lines))
