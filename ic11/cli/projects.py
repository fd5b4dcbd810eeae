"""The project, and the chip of it, that a command line names."""

import argparse
from collections.abc import Sequence
from os.path import realpath
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ic11.cli.arguments import compiler_options
from ic11.cli.terminal.sources import STANDARD_INPUT, refuse_scenarios
from ic11.cli.terminal.streams import UsageError
from ic11.diagnostics import CompileError, Diagnostic, Note
from ic11.options import Options
from ic11_emulator.project_file import PROJECT_FILE
from ic11_emulator.suggestions import hint

if TYPE_CHECKING:
    from ic11.project.manifest import Chip, Project


class Job(NamedTuple):
    """The files of one program, and how to compile them."""

    files: Sequence[str]
    options: Options


def locate_project(path: Path | None) -> Path:
    """The file that was named, that of the folder that was named, or else the nearest."""
    from ic11.project.location import find_project

    if path is None:
        path = find_project(Path()) or Path()
    if not path.exists():
        raise UsageError(f"there is no file or folder '{path}'")
    if not path.is_dir():
        if path.suffix.lower() != ".toml":
            raise UsageError(f"'{path}' is not a project file, such as {PROJECT_FILE}; 'ic11 compile' takes C")
        return path
    if (path / f"{PROJECT_FILE}.txt").exists() and not (path / PROJECT_FILE).exists():
        raise UsageError(f"'{path / PROJECT_FILE}.txt' must lose its '.txt', which Notepad adds and Explorer hides")
    if not (path / PROJECT_FILE).exists():
        raise UsageError(f"there is no {PROJECT_FILE} in '{path.resolve()}'; 'ic11 init' writes one")
    return path / PROJECT_FILE


def named_project(arguments: argparse.Namespace) -> Path:
    """With `--chip`, the one operand is a project."""
    if len(arguments.files) > 1 or any(Path(name).suffix.lower() == ".c" for name in arguments.files):
        raise UsageError("--chip takes its sources from the project, so name only the project's file or folder")
    return locate_project(Path(arguments.files[0]) if arguments.files else None)


def job_of(arguments: argparse.Namespace) -> Job:
    """The program that the operands are, or that `--chip` chooses, or else the nearest project's only one."""
    if arguments.chip is not None:
        return chip_job(named_project(arguments), arguments.chip, arguments)
    if not arguments.files:
        from ic11.project.location import find_project

        if project := find_project(Path()):
            return chip_job(project, None, arguments)
        raise UsageError("name each FILE of a program, or a project's chip with --chip NAME")
    refuse_scenarios(arguments.files)
    return Job(arguments.files, compiler_options(arguments))


def chip_job(path: Path, name: str | None, arguments: argparse.Namespace) -> Job:
    """A project of one chip needs no name."""
    from ic11.project.manifest import read_project  # A plain compile has no use for it.

    project = read_project(path)
    chip = project.chip(_choose(project, name))
    chip.check_files()
    return Job([str(file) for file in chip.files], compiler_options(arguments, chip.options))


def warn_of_bypassed_project(arguments: argparse.Namespace) -> list[Diagnostic]:
    """A chip's source that is compiled by itself may well fit and run, and yet be another program."""
    if arguments.chip is not None or not arguments.files or arguments.no_warnings or STANDARD_INPUT in arguments.files:
        return []
    chips, given = _chips_made_of([Path(name) for name in arguments.files]), compiler_options(arguments)
    if not chips or any(_meaning(compiler_options(arguments, chip.options)) == _meaning(given) for chip in chips):
        return []
    message = f"this was compiled without the defines, host or reserve that '{chips[0].table.file}' gives it"
    choices = " or ".join(f"--chip {chip.name}" for chip in chips)
    return [Diagnostic("warning", message, notes=(Note(f"for the project's program, write {choices} instead"),))]


def _meaning(options: Options) -> tuple[object, ...]:
    """The options that change what a program does, and not only its size."""
    return options.defines, options.host, options.reserve


def _chips_made_of(files: Sequence[Path]) -> list["Chip"]:
    chips = chips_with_source(files[0])
    return [chip for chip in chips if set(map(realpath, chip.files)) == set(map(realpath, files))]


def chips_with_source(file: Path) -> list["Chip"]:
    """Those of the nearest project."""
    from ic11.project.location import find_project

    if (path := find_project(file.parent)) is None:
        return []
    from ic11.project.manifest import read_project

    try:
        project = read_project(path)
        chips = [project.chip(name) for name in project.names]
    except CompileError:  # The command did not ask for the project, so its mistakes wait for `build`.
        return []
    return [chip for chip in chips if realpath(file) in map(realpath, chip.files)]


def _choose(project: "Project", name: str | None) -> str:
    if name is None and len(project.names) > 1:
        raise UsageError(f"say which chip with --chip NAME{hint('', project.names)}")
    if name is not None and name not in project.names:
        raise UsageError(f"'{project.path}' has no chip '{name}'{hint(name, project.names)}")
    return name or project.names[0]
