"""`--save`: programs held against the player's base."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import attrs

from ic11.cli.terminal.streams import UsageError
from ic11.compilation import Compilation
from ic11.diagnostics import Log, Source
from ic11.frontend import analyse, find_references
from ic11.game_files.absences import warn_of_absences
from ic11.game_files.save_files import locate_save, saves_at
from ic11.game_files.saves import Save, read_save
from ic11.options import Options


def refuse_outputs_on_save(path: Path, game_folder: Path | None, outputs: Iterable[Path | None]) -> None:
    """It also raises if there is no such save."""
    files = saves_at(path, game_folder)
    for output in outputs:
        if output and output.exists() and any(map(output.samefile, files)):
            raise UsageError(f"writing '{output}' would overwrite the save")


def current_save(path: Path, game_folder: Path | None) -> Save:
    """Under `--watch` a save is read again only after the game has written another."""
    file = locate_save(path, game_folder)
    status = file.stat()
    return _read(file, (file.resolve(), status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)
def _read(file: Path, version: Sequence[object]) -> Save:
    return read_save(file)


def with_absences(compilation: Compilation, save: Save, sources: Sequence[Source], options: Options) -> Compilation:
    """With the warnings of what the base lacks among its own. Raises `CompileError` under `-Werror`."""
    log = Log(options.disabled_warnings, options.warnings_are_errors)
    for warning in compilation.warnings:
        log.add(warning)
    warn_of_absences(find_references(analyse(sources, options)), save, log)
    return attrs.evolve(compilation, warnings=tuple(log.finish()))
