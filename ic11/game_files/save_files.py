"""Finds a save, and gives the bytes of its world as a stream."""

import contextlib
import zipfile
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path, PureWindowsPath
from typing import IO

from ic11.diagnostics import CompileError, quotas
from ic11.game_files.game_folder import SAVES, find_game_folder
from ic11_emulator.suggestions import hint

_WORLD = "world.xml"
_PATTERNS = (_WORLD, "*.save", "quicksave/*.save", "autosave/*.save", "manualsave/*.save")
_CHUNK_BYTES = 1 << 18


def unreadable(path: Path, reason: str, *notes: str) -> CompileError:
    return CompileError.at(None, f"cannot read the save '{path}': {reason}", *notes)


def locate_save(path: Path, game_folder: Path | None = None) -> Path:
    """The newest of `saves_at`, which is the one most likely to have the label that the player has just given."""
    return max(saves_at(path, game_folder), key=lambda file: file.stat().st_mtime_ns)


def latest_save(game_folder: Path | None = None) -> Path | None:
    """The one that the game wrote last, of any base. Raises `CompileError` if the game's folder is not found."""
    files = (file for base in (find_game_folder(game_folder) / SAVES).glob("*") for file in _saves_in(base))
    return max(files, key=lambda file: file.stat().st_mtime_ns, default=None)


def saves_at(path: Path, game_folder: Path | None = None) -> list[Path]:
    """The file that is named, or those in a folder. A bare name may be that of one of the game's saves."""
    if len(path.parts) == 1 and not path.exists():
        path = _named_save(path.name, game_folder)
    elif len(path.parts) == 1 and path.is_dir() and not _saves_in(path):  # A project may be named after its base.
        with contextlib.suppress(CompileError):
            path = _named_save(path.name, game_folder)
    if not path.exists():
        raise unreadable(path, "there is no such file or folder")
    if not path.is_dir():
        return [path]
    if not (files := _saves_in(path)):
        raise unreadable(path, f"this folder holds no .save file and no {_WORLD}")
    return files


def _saves_in(folder: Path) -> list[Path]:
    return [file for pattern in _PATTERNS for file in sorted(folder.glob(pattern)) if file.is_file()]


def _named_save(name: str, game_folder: Path | None) -> Path:
    try:
        saves = find_game_folder(game_folder) / SAVES
    except CompileError as error:
        cause = error.diagnostics[0]
        raise CompileError.at(None, f"there is no file or folder '{name}'", cause.message, *cause.notes) from None
    if name and (saves / name).exists():
        return saves / name
    names = [each.name for each in saves.iterdir() if each.is_dir()] if saves.is_dir() else []
    raise CompileError.at(None, f"there is no save '{name}', here or in '{saves}'{hint(name, names)}")


def world_bytes(path: Path) -> Generator[bytes, None, None]:
    """The content decides whether the file is an archive. Nothing is unpacked to the disk."""
    try:
        if not path.is_file():
            raise unreadable(path, "it is not a file")
        _check_size(path, path.stat().st_size, "it is")
        with path.open("rb") as file, _unpacked(path, file) as world:
            size = 0
            while chunk := world.read(_CHUNK_BYTES):
                size += len(chunk)
                _check_size(path, size, f"its {_WORLD} is")
                yield chunk
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        advice = "if the game was saving just now, try again"
        raise unreadable(path, f"the ZIP archive is damaged or cut short ({error})", advice) from None
    except NotImplementedError as error:
        raise unreadable(path, f"the ZIP archive is of a kind that the game does not write ({error})") from None
    except OSError as error:
        raise unreadable(path, error.strerror or str(error)) from None


@contextlib.contextmanager
def _unpacked(path: Path, file: IO[bytes]) -> Iterator[IO[bytes]]:
    is_archive = file.read(2) == b"PK"
    file.seek(0)
    if not is_archive:
        yield file
        return
    with zipfile.ZipFile(file) as archive:
        worlds = [each for each in archive.infolist() if PureWindowsPath(each.filename).name == _WORLD]
        if len(worlds) != 1:
            raise unreadable(path, f"the ZIP archive holds {'more than one' if worlds else 'no'} {_WORLD}")
        if worlds[0].flag_bits & 1:
            raise unreadable(path, "the ZIP archive has a password")
        if worlds[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError("it is not deflated")  # The other methods unpack a chunk without a bound.
        _check_size(path, worlds[0].file_size, f"its {_WORLD} is")
        with archive.open(worlds[0]) as world:
            yield world


def _check_size(path: Path, size: int, subject: str) -> None:
    if size > quotas.SAVE_BYTES:
        raise unreadable(path, f"{subject} larger than the limit of {quotas.SAVE_BYTES:,} bytes")
