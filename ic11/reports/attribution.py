"""Which C the lines of a program come from."""

import re
from collections import Counter
from pathlib import PurePath
from typing import NamedTuple

from ic11.compilation import Compilation
from ic11.diagnostics import Span
from ic11.reports.alignment import shorten

_EXCERPT_WIDTH = 72
_TRAILING_COMMENT = re.compile(r'\s*//[^"]*$')


class SourceLine(NamedTuple):
    file: str
    number: int
    code: str
    """Without its indentation and its trailing comment."""

    @classmethod
    def of(cls, span: Span) -> "SourceLine":
        text = " ".join(span.source.line_text(span.line).split())
        return cls(span.source.name, span.line, _TRAILING_COMMENT.sub("", text))

    def __str__(self) -> str:
        return f"{PurePath(self.file).name}:{self.number}"

    @property
    def excerpt(self) -> str:
        return shorten(self.code, _EXCERPT_WIDTH)


def source_lines(compilation: Compilation) -> list[SourceLine | None]:
    """One for each line of IC10."""
    return [span and SourceLine.of(span) for span, _ in compilation.origins]


def lines_by_source(compilation: Compilation) -> list[tuple[SourceLine, int]]:
    """The most costly first."""
    counts = Counter(line for line in source_lines(compilation) if line)
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))


def lines_by_function(compilation: Compilation) -> list[tuple[str, int]]:
    """The most costly first. The counts add up to the program's length."""
    return Counter(
        function or ("(aliases)" if line.startswith("alias ") else "(globals)" if span else "(other)")
        for line, (span, function) in zip(compilation.text.splitlines(), compilation.origins, strict=True)
    ).most_common()
