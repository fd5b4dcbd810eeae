"""The files that a command may read, found without running it. All this works on broken programs too."""

import contextlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from ic11.diagnostics import CompileError, Log, Source, read_source
from ic11.diagnostics.files import DISK, Disk
from ic11.options import Options
from ic11.preprocess import preprocess
from ic11_emulator.errors import SetupError

Snapshot = Mapping[Path, str | None]
"""The text of each file that a build may read, or None where there is no such file."""

_HEADER = re.compile(r'#\s*(?:include|define\s+\w+)\s*["<]([^">\n]+)[">]')
"""A macro may hold the name of a header. A wrong guess only adds a file that is not there."""


def take_snapshot(files: Iterable[str | Path], include_paths: Sequence[Path], defines: Mapping[str, str]) -> Snapshot:
    """The files, and every place where one of their headers is or could appear, whatever `#if` says."""
    named_by_flags = [value[1:-1] for value in defines.values() if value.startswith(('"', "<"))]
    texts: dict[Path, str | None] = {}
    waiting = [Path(name) for name in files]
    while waiting:
        with contextlib.suppress(OSError, ValueError, RuntimeError):  # No file can have such a name.
            path = waiting.pop()
            if path.resolve() in texts:
                continue
            text = texts[path.resolve()] = _read(path)
            if text is not None:
                names = [name.replace("\\", "/") for name in (*_HEADER.findall(text), *named_by_flags)]
                waiting += [folder / name for name in names for folder in (path.parent, *include_paths)]
    return texts


def project_snapshot(path: Path, with_flags: Callable[[Options], Options], only: str | None = None) -> Snapshot:
    """A project file, and the files of each chip that it describes without a mistake, or of `only` one."""
    from ic11.project.manifest import read_project  # A plain compile has no use for it.

    texts = {path.resolve(): _read(path)}
    with contextlib.suppress(CompileError):
        project = read_project(path)
        for name in project.names:
            with contextlib.suppress(CompileError):
                chip = project.chip(name)
                options = with_flags(chip.options)
                texts |= take_snapshot(
                    chip.files if only in (None, name) else (), options.include_paths, options.defines
                )
    return texts


def _read(path: Path) -> str | None:
    try:
        return read_source(path).text if DISK.exists(path) else None
    except CompileError:
        return None


class _Witness(Disk):
    def __init__(self) -> None:
        self.paths: list[Path] = []

    def read(self, path: Path, most: int) -> bytes:
        self.paths.append(path)
        return super().read(path, most)


def program_files(sources: Iterable[Source], include_paths: Sequence[Path], defines: Mapping[str, str]) -> list[Path]:
    """The sources and their headers. Only the preprocessor can tell a name that macros put together."""
    witness, sources = _Witness(), list(sources)
    for source in sources:
        with contextlib.suppress(CompileError):
            preprocess(source, defines, include_paths, Log(), witness)
    return [*take_snapshot([*(source.name for source in sources), *witness.paths], include_paths, defines)]


def scenario_files(path: Path, include_paths: Sequence[Path], defines: Mapping[str, str]) -> list[Path]:
    """A scenario, the programs that it names, and their headers."""
    from ic11.project.manifest import find_chip
    from ic11_emulator.scenarios.scenario import named_programs  # A compile has no use for the emulator's world.

    found = [path]
    for program in named_programs(path):
        paths, options = program.paths, Options()
        if program.chip is not None:
            with contextlib.suppress(CompileError, SetupError):
                _, paths, options, _ = find_chip(program.chip.name, program.chip.project, program.chip.folder)
        found += map(Path, paths)
        sources = [Source(str(name), _read(Path(name)) or "") for name in paths]
        macros = {**options.defines, **program.defines, **defines}
        found += program_files(sources, [*include_paths, *options.include_paths], macros)
    return found
