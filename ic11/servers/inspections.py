"""One analysis of an open file, with all that it rests on, so that it is repeated only if some of that changes."""

from pathlib import Path
from typing import NamedTuple

import attrs

from ic11.diagnostics import CompileError, Diagnostic, InternalError, quotas
from ic11.ir.passes import blaming
from ic11.language.answers import View
from ic11.language.buffers import Buffers, Build, builds_around
from ic11.language.full_compile import confession
from ic11.language.navigation import open_view


class Inspection(NamedTuple):
    diagnostics: list[Diagnostic]
    view: View | None = None
    """None, as is the build, if the file or its project could not be read."""
    build: Build | None = None
    contents: tuple[tuple[Path, bytes | None], ...] = ()
    """Of each file that was looked for."""


@attrs.frozen
class _Watched(Buffers):
    contents: dict[Path, bytes | None] = attrs.Factory(dict)

    def read(self, path: Path, most: int) -> bytes:
        self.contents[path] = data = super().read(path, most)
        return data

    def exists(self, path: Path) -> bool:
        self.contents.setdefault(path, None)
        return super().exists(path)


def inspect(path: Path, buffers: Buffers, earlier: Inspection, *, is_script: bool) -> Inspection:
    """Gives `earlier` itself if that still holds."""
    try:
        with blaming("the analysis of this file"):
            build = builds_around(path)[0]
            if build == earlier.build and all(_content(file, buffers) == data for file, data in earlier.contents):
                return earlier
            watched = _Watched(buffers.texts)
            view = open_view(path, watched, is_script=is_script)
            return Inspection(view.diagnostics, view, build, tuple(watched.contents.items()))
    except CompileError as error:
        return Inspection(error.diagnostics)
    except InternalError as error:
        return Inspection([confession(error)])


def _content(path: Path, buffers: Buffers) -> bytes | None:
    try:
        return buffers.read(path, quotas.FILE_BYTES + 1)
    except (OSError, ValueError):
        return None
