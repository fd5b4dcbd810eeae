"""The one way in which a command writes files: never over a source, and all of them or none."""

import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ic11.cli.terminal.sources import is_assembly
from ic11.cli.terminal.streams import UsageError
from ic11.scripts.saved import LIBRARY_FILE

_SOURCE_SUFFIXES = (".c", ".h", ".inc", ".cc", ".cpp", ".hpp", ".toml")


class Output(NamedTuple):
    option: str
    """What a message calls it."""
    path: Path
    is_program: bool = False
    """Only a program may take the place of an IC10 file."""


class Outputs:
    """Files that have been found safe to write."""

    def __init__(self, outputs: Iterable[Output], inputs: Callable[[], Iterable[Path]] = list) -> None:
        """`inputs` gives all that the command may read. It is called only if there is a file to lose."""
        self._outputs = list(outputs)
        if existing := [output for output in self._outputs if output.path.is_file()]:
            read = list(_identify(inputs()))
            for output in existing:
                if _is_source(output) or any(os.path.samestat(output.path.stat(), each) for each in read):
                    raise UsageError(f"{output.option} would overwrite the source '{output.path}'")

    def write(self, texts: Mapping[str, str]) -> None:
        """Write each file whose option is among the `texts`. No file is replaced until every text is on the disk."""
        contents = {
            output: texts[output.option].encode("utf-8", "replace")
            for output in self._outputs
            if output.option in texts
        }
        # Such as the null device, which must not be replaced.
        special = [output for output in contents if output.path.exists() and not output.path.is_file()]
        with contextlib.ExitStack() as cleanup:
            drafts = _Drafts(cleanup)
            for output, data in contents.items():
                if output not in special:
                    with _writing(output):
                        drafts.add(output, data)
            for output in special:
                with _writing(output):
                    output.path.write_bytes(contents[output])
            for output, (draft, target) in drafts.moves.items():
                with _writing(output):
                    _move(draft, target)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "a file is in the way" if isinstance(error, FileExistsError | NotADirectoryError) else error.strerror
        raise UsageError(f"cannot make the folder '{folder}': {reason}") from None


@contextlib.contextmanager
def new_folders(folders: Iterable[Path]) -> Iterator[None]:
    """Make those that are missing, and take them away again if the writing fails."""
    with contextlib.ExitStack() as undo:
        for folder in dict.fromkeys(folders):
            for each in reversed([each for each in (folder, *folder.parents) if not each.is_dir()]):
                make_folder(each)
                undo.callback(_remove_if_empty, each)
        yield
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


class _Drafts:
    """A draft has its target's name, in a hidden folder beside it. So the file system itself says which names clash,
    by its own rules of letter case."""

    def __init__(self, cleanup: contextlib.ExitStack) -> None:
        self._cleanup = cleanup
        self._folder = f".ic11-{os.urandom(4).hex()}.tmp"
        self.moves: dict[Output, tuple[Path, Path]] = {}

    def add(self, output: Output, data: bytes) -> None:
        target = Path(os.path.realpath(output.path))
        draft = target.parent / self._folder / target.name
        draft.parent.mkdir(exist_ok=True)
        self._cleanup.callback(shutil.rmtree, draft.parent, ignore_errors=True)
        for other, (earlier, _) in self.moves.items():
            if draft.exists() and draft.samefile(earlier):
                raise UsageError(f"{other.option} and {output.option} name the same file")
        draft.write_bytes(data)
        if target.exists():
            target.open("ab").close()  # A rename would get round a read-only file.
            shutil.copymode(target, draft)
        self.moves[output] = draft, target


def _move(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError:  # Windows lets a file that another program is reading be written, but not replaced.
        shutil.copyfile(draft, target)


def _is_source(output: Output) -> bool:
    """Whether its name, or that of the file behind a link, is of a kind that people write."""
    names = (output.path, Path(os.path.realpath(output.path)))
    if any(name.suffix.lower() in _SOURCE_SUFFIXES for name in names):
        return True
    if output.option.startswith("-") and any(name.name.lower() == LIBRARY_FILE for name in names):
        return True  # Only `--library` knows how to write one.
    return not output.is_program and any(map(is_assembly, names))


def _identify(paths: Iterable[Path]) -> Iterator[os.stat_result]:
    """Files are told apart as the system does it, which sees through links and letter case."""
    for path in paths:
        with contextlib.suppress(OSError, ValueError):
            yield path.stat()
    with contextlib.suppress(OSError, ValueError, AttributeError):  # Standard input may be closed.
        yield os.fstat(sys.stdin.fileno())


@contextlib.contextmanager
def _writing(output: Output) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot write '{output.path}': {getattr(error, 'strerror', None) or error}") from None
