"""`--library`: programs as entries of the game's script library."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from ic11.cli.terminal.outputs import Output, new_folders
from ic11.cli.terminal.streams import UsageError
from ic11.diagnostics import Diagnostic
from ic11.game_files.game_folder import SCRIPTS, find_game_folder
from ic11.game_files.script_library import Titled, flaw_of_title, plan_library


def check_library(game_folder: Path | None, *titles: str) -> None:
    """Raises what no change to a program would cure."""
    for title in titles:
        _check_title(title)
    find_game_folder(game_folder)


def _check_title(title: str) -> None:
    if flaw := flaw_of_title(title):
        raise UsageError(f"{title[:40]!r} cannot be a title in the game's library: {flaw}")


class LibraryUpdate:
    """Its `files` are written with the command's other outputs, so that all of them change or none."""

    def __init__(self, game_folder: Path | None, programs: Sequence[Titled]) -> None:
        for program in programs:
            _check_title(program.title)
        self._programs, self._folder = programs, find_game_folder(game_folder)
        self._plan = plan_library(self._folder, programs)
        self.files = {Output(f"the entry '{path}'", path): text for path, text in self._plan.files.items()}
        self.warnings = self._plan.warnings

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        with new_folders(path.parent for path in self._plan.files):
            yield
        for path in self._plan.spare:
            try:
                path.unlink()
            except OSError as error:
                message = f"the loader '{path}' is needed no more, but cannot be deleted: {error.strerror}"
                self.warnings.append(Diagnostic("warning", message))
            with contextlib.suppress(OSError):  # A folder that holds anything else stays.
                path.parent.rmdir()

    def describe(self) -> str:
        titles = (f"'{each.title}'" + " with its loaders" * bool(each.loaders) for each in self._programs)
        return f"In the game's library at '{self._folder / SCRIPTS}': {', '.join(titles)}"
