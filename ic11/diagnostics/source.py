"""Source texts, and ranges in them."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


class Source:
    """The text of one file, with every line break as LF. A header is a new source each time it is included."""

    def __init__(self, name: str, text: str, included_from: "Span | None" = None) -> None:
        self.name = name
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.included_from = included_from

    def __repr__(self) -> str:
        return f"Source({self.name!r})"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and the column of a character, both counted from 1."""
        line = bisect_right(self._line_starts, min(offset, len(self.text)))
        return line, offset - self._line_starts[line - 1] + 1

    def line_start(self, line: int) -> int:
        return self._line_starts[line - 1]

    def line_text(self, line: int) -> str:
        return self.text[self._line_starts[line - 1] : self._line_starts[line] - 1]


class Expansion:
    """One step of a macro trail: the place in a macro's body that text came from, and the step that called it."""

    __slots__ = ("macro", "outer", "spelling")

    def __init__(self, macro: str, spelling: "Span", outer: "Expansion | None") -> None:
        self.macro = macro
        self.spelling = spelling
        self.outer = outer


class Span(NamedTuple):
    """A range of characters. Text that a macro produced has the range of the macro's use, and an `expansion`."""

    source: Source
    start: int
    end: int
    expansion: Expansion | None = None

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    @property
    def line(self) -> int:
        return self.source.locate(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.locate(self.start)[1]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def to(self, last: "Span") -> "Span":
        """The range from here to the end of another span."""
        if last.source is not self.source or last.end <= self.end:
            return self
        return Span(self.source, self.start, last.end, self.expansion)

    def after(self) -> "Span":
        """The empty range at the end, where something missing belongs."""
        return Span(self.source, self.end, self.end, self.expansion)

    def trail(self) -> list[tuple[str, "Span"]]:
        """How the text got here: its macros from the outermost inward, then the chain of `#include` lines."""
        steps: list[tuple[str, Span]] = []
        expansion = self.expansion
        while expansion is not None:
            steps.append((f"expanded from macro '{expansion.macro}'", expansion.spelling))
            expansion = expansion.outer
        steps.reverse()
        includer = self.source.included_from
        while includer is not None:
            steps.append(("included from here", includer))
            includer = includer.source.included_from
        return steps
