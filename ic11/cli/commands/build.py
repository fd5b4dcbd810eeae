"""`ic11 build`. The files of the last build are its only memory: what differs from them must be pasted again."""

import argparse
import contextlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ic11.cli.arguments import compiler_options
from ic11.cli.loader_files import loader_files, remove_spare_loaders, saved_loaders
from ic11.cli.projects import locate_project
from ic11.cli.terminal.inputs import program_files, project_snapshot
from ic11.cli.terminal.outputs import Output, Outputs, make_folder
from ic11.cli.terminal.progress import SearchProgress
from ic11.cli.terminal.sources import read_sources
from ic11.cli.terminal.streams import Status, UsageError, printable, show_diagnostics
from ic11.compilation import Compilation, DoesNotFit
from ic11.compiler import compile_sources
from ic11.diagnostics import CompileError, Diagnostic, Note, Source, read_source
from ic11.options import Options
from ic11.oversize import explain
from ic11.project.agreement import disagreements
from ic11.project.manifest import Project, read_project
from ic11.reports.alignment import table

if TYPE_CHECKING:
    from ic11.cli.library_files import LibraryUpdate
    from ic11.game_files.saves import Save


class _Built(NamedTuple):
    sources: Sequence[Source]
    options: Options
    compilation: Compilation


class _Change(NamedTuple):
    """What differs from the last build."""

    is_new: bool
    program: bool
    loaders: bool


def main(arguments: argparse.Namespace) -> Status:
    path = locate_project(arguments.path)
    if arguments.library_prefix is not None and not arguments.library:
        raise UsageError("--library-prefix says how titles start; add --library")
    if arguments.library:
        from ic11.cli.library_files import check_library

        check_library(arguments.game_folder)
    if arguments.watch:
        from ic11.cli.terminal.watch import watch

        watch(arguments, partial(_build, path), partial(project_snapshot, path, partial(compiler_options, arguments)))
    return _build(path, arguments)


def _build(path: Path, arguments: argparse.Namespace) -> Status:
    project = read_project(path)
    save = None
    if arguments.save:
        from ic11.cli.base_check import current_save

        save = current_save(arguments.save, arguments.game_folder)
    built: dict[str, _Built] = {}
    found: dict[str, list[Diagnostic]] = {}
    for name in project.names:
        try:
            built[name] = _against(save, _compile(project, name, arguments))
            found[name] = list(built[name].compilation.warnings)
        except CompileError as error:
            found[name] = error.diagnostics
    if len(built) == len(found):  # Otherwise what seems unwritten may be written by a chip that was refused.
        for name, diagnostics in disagreements({name: each[:2] for name, each in built.items()}).items():
            found[name] += diagnostics
    failed = [name for name in found if any(each.severity == "error" for each in found[name])]
    if failed:
        show_diagnostics(_merge(found), arguments.diagnostics)
        print(printable(f"Nothing was written, because of errors in: {', '.join(failed)}"), flush=True)
        return Status.FAILURE
    folder: Path = arguments.output or project.output
    changes = {name: _compare(_file(folder, name), each.compilation) for name, each in built.items()}
    library = _library_update(project, built, arguments)
    with library.writing() if library else contextlib.nullcontext():
        _write(folder, built, project, library.files if library else {})
    show_diagnostics([*_merge(found), *(library.warnings if library else ())], arguments.diagnostics)
    print(printable("\n".join([*_sizes(folder, built), "", *_advice(changes, built)])), flush=True)
    if library:
        print(printable(library.describe()), flush=True)
    return Status.SUCCESS


def _compile(project: Project, name: str, arguments: argparse.Namespace) -> _Built:
    chip = project.chip(name)
    chip.check_files()
    sources, options = read_sources(chip.files), compiler_options(arguments, chip.options)
    try:
        with SearchProgress(f"{name}: searching for fewer lines") as progress:
            return _Built(sources, options, compile_sources(sources, options, progress.update))
    except DoesNotFit as refusal:
        with SearchProgress() as progress:
            *others, last = explain(refusal, sources, options, progress.update_trial).diagnostics
        spelling = Note(f'under [chips.{name}], the options are loader = true, level = "z" and fast-math = true')
        raise CompileError([*others, last._replace(notes=(*last.notes, spelling))]) from None


def _against(save: "Save | None", built: _Built) -> _Built:
    if save is None:
        return built
    from ic11.cli.base_check import with_absences

    return built._replace(compilation=with_absences(built.compilation, save, built.sources, built.options))


def _library_update(
    project: Project, built: Mapping[str, _Built], arguments: argparse.Namespace
) -> "LibraryUpdate | None":
    """The titles start alike, which keeps a project's chips together and apart from another's `main`."""
    if not arguments.library:
        return None
    from ic11.cli.library_files import LibraryUpdate
    from ic11.game_files.script_library import Titled

    prefix = arguments.library_prefix
    if prefix is None:
        prefix = f"{project.path.resolve().parent.name} - "
    programs = [Titled(prefix + name, each.compilation.text, each.compilation.loaders) for name, each in built.items()]
    return LibraryUpdate(arguments.game_folder, programs)


def _merge(found: Mapping[str, Sequence[Diagnostic]]) -> list[Diagnostic]:
    """Each says which chips have it, so that a mistake in a header is shown once."""
    chips: dict[tuple[str, ...], tuple[Diagnostic, dict[str, None]]] = {}
    for name, diagnostics in found.items():
        for each in diagnostics:
            key = (str(each), *(note.message for note in each.notes))
            chips.setdefault(key, (each, {}))[1][name] = None
    return [
        each._replace(notes=(Note(f"in the chip{'s' * (len(names) > 1)} {', '.join(map(repr, names))}"), *each.notes))
        for each, names in chips.values()
    ]


def _file(folder: Path, name: str) -> Path:
    return folder / f"{name}.ic10"


def _compare(path: Path, compilation: Compilation) -> _Change:
    text = None
    with contextlib.suppress(CompileError):
        text = read_source(path).text
    loaders = compilation.loaders
    return _Change(text is None, text != compilation.text, bool(loaders) and loaders != saved_loaders(path))


def _write(folder: Path, built: Mapping[str, _Built], project: Project, entries: Mapping[Output, str]) -> None:
    files = dict(entries)
    for name, (_, _, compilation) in built.items():
        files[Output(f"the chip '{name}'", _file(folder, name), is_program=True)] = compilation.text
        files |= loader_files(_file(folder, name), compilation.loaders)

    def inputs() -> Iterator[Path]:
        yield project.path
        for sources, options, _ in built.values():
            yield from program_files(sources, options.include_paths, options.defines)

    for output in files:
        if output.path.is_dir():
            raise UsageError(f"cannot write '{output.path}': it is a folder")
    outputs = Outputs(files, inputs)
    make_folder(folder)
    outputs.write({output.option: text for output, text in files.items()})
    for name, each in built.items():
        remove_spare_loaders(_file(folder, name), len(each.compilation.loaders))


def _sizes(folder: Path, built: Mapping[str, _Built]) -> list[str]:
    rows = [["Chip", "Lines", "Bytes", "Loaders", "File"]]
    for name, (_, options, compilation) in built.items():
        size = compilation.size
        figures = f"{size.lines if compilation.text else 0}/{options.max_lines}", f"{size.bytes}/{options.max_bytes}"
        rows.append([name, *figures, str(len(compilation.loaders)), _file(folder, name).as_posix()])
    return table(rows, numeric=(1, 2, 3))


def _advice(changes: Mapping[str, _Change], built: Mapping[str, _Built]) -> Iterator[str]:
    kept = {name: each for name, each in changes.items() if not each.is_new}
    lists = {
        "Paste": [name for name, each in changes.items() if each.is_new],
        "Paste again": [name for name, each in kept.items() if each.program or each.loaders],
        "Run the loaders first": [name for name in changes if name not in kept and built[name].compilation.loaders],
        "The loaders have CHANGED, so run them first": [name for name, each in kept.items() if each.loaders],
    }
    yield from (f"{advice}: {', '.join(names)}" for advice, names in lists.items() if names)
    if not any(lists.values()):
        yield "No chip has changed since the last build."
