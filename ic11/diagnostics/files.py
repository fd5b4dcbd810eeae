"""Where source texts come from: the disk, unless an editor or a web page holds them."""

from collections.abc import Hashable
from pathlib import Path
from typing import Protocol

from ic11.diagnostics import quotas
from ic11.diagnostics.diagnostic import CompileError
from ic11.diagnostics.source import Source, Span


class Files(Protocol):
    def read(self, path: Path, most: int) -> bytes:
        """The file's bytes, of which only the first `most` are needed. Raises `OSError` with the reason."""

    def exists(self, path: Path) -> bool:
        """Whether there is a file, as opposed to nothing or a folder."""

    def identity(self, path: Path) -> Hashable:
        """A value that is equal for two paths of one file."""


class Disk:
    def read(self, path: Path, most: int) -> bytes:
        if Path(path).is_dir():  # Windows would say that permission is denied.
            raise IsADirectoryError("it is a folder")
        with path.open("rb") as file:
            return file.read(most)

    def exists(self, path: Path) -> bool:
        return Path(path).is_file()

    def identity(self, path: Path) -> Hashable:
        return path.resolve()


DISK: Files = Disk()


def read_source(path: Path | str, files: Files = DISK, included_from: Span | None = None) -> Source:
    try:
        data = files.read(Path(path), quotas.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise CompileError.at(included_from, f"cannot read '{path}': {reason}") from None
    return decode_source(data, str(path), included_from)


def decode_source(data: bytes, name: str, included_from: Span | None = None) -> Source:
    """A file in whichever encoding a player's editor saved it."""
    from ic11_emulator.decoding import decode

    if len(data) > quotas.FILE_BYTES:
        raise CompileError.at(included_from, f"'{name}' is larger than the limit of {quotas.FILE_BYTES:,} bytes")
    return Source(name, decode(data), included_from)
