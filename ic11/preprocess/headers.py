"""Which headers exist, and where."""

import re
from collections.abc import Hashable, Sequence
from pathlib import Path

from ic11.diagnostics import DISK, CompileError, Files, Source, Span, read_source, suggest
from ic11.preprocess.standard import STANDARD_HEADERS, macro_name

BUNDLED_HEADERS = Path(__file__).parents[1] / "include"
_LEFT_OUT_HEADERS = {
    "stdarg.h": "variadic functions are not supported; pass an array and its length",
    "malloc.h": "the chip has no heap; use a global or local array",
}


class Library:
    """The headers that a compile can reach. The bundled ones are part of ic11, whatever holds the user's files."""

    def __init__(self, files: Files, include_paths: Sequence[Path]) -> None:
        self._files = files
        self._folders = (*include_paths, BUNDLED_HEADERS)

    def find(self, name: str, first_folders: Sequence[Path]) -> Path | None:
        relative = name.replace("\\", "/")  # A program written on Windows compiles everywhere.
        paths = (folder / relative for folder in (*first_folders, *self._folders))
        return next((path for path in paths if self._holder(path).exists(path)), None)

    def read(self, path: Path, included_from: Span) -> Source:
        return read_source(path, self._holder(path), included_from)

    def identity(self, path: Path) -> Hashable:
        return self._holder(path).identity(path)

    def _holder(self, path: Path) -> Files:
        return DISK if path.is_relative_to(BUNDLED_HEADERS) else self._files


def missing_header(name: str, span: Span) -> CompileError:
    if name in _LEFT_OUT_HEADERS:
        return CompileError.at(span, f"'{name}' is not available", _LEFT_OUT_HEADERS[name])
    known = [*STANDARD_HEADERS, *bundled_headers()]
    note = f"ic11 comes with {', '.join(known)}; -I adds a folder to search"
    return CompileError.at(span, f"cannot find '{name}'{suggest(name, known)}", note)


def advise_include(name: str) -> list[str]:
    """A note on the header that defines a macro, a function or a struct of this name, or nothing."""
    definition = re.compile(rf"^(?:#define|static inline [\w ]+|\}}) {re.escape(name)}\b", re.MULTILINE)
    standard = [header for header, macros in STANDARD_HEADERS.items() if name in map(macro_name, macros)]
    bundled = [
        header
        for header in bundled_headers()
        if definition.search((BUNDLED_HEADERS / header).read_text(encoding="utf-8"))
    ]
    return [f"add '#include <{header}>' to use it" for header in standard[:1] + bundled]


def bundled_headers() -> list[str]:
    return sorted(path.relative_to(BUNDLED_HEADERS).as_posix() for path in BUNDLED_HEADERS.rglob("*.h"))
