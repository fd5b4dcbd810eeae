"""Shows diagnostics: as clang does for people, and as JSON for editors."""

import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TextIO

from ic11.diagnostics.diagnostic import Diagnostic, Note
from ic11.diagnostics.source import Span

if TYPE_CHECKING:
    from rich.console import Console

_STYLES = {"error": "bold red", "warning": "bold magenta", "note": "bold cyan"}
_EXCERPT_WIDTH = 160
_TRAIL_STEPS = 6

Piece = tuple[str, str]
"""Some text, and its style on a colour terminal."""


def report(diagnostics: Iterable[Diagnostic], stream: TextIO) -> None:
    """Write diagnostics, in colour only on a terminal and without `NO_COLOR`."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    pieces = [
        (text.encode(encoding, "replace").decode(encoding), style)
        for diagnostic in diagnostics
        for text, style in _pieces(diagnostic)
    ]
    if pieces and stream.isatty() and not os.environ.get("NO_COLOR"):
        from rich.text import Text  # Slow to import, and most compiles have nothing to say.

        console_on(stream).print(Text.assemble(*pieces), end="", soft_wrap=True)
    else:
        stream.write("".join(text for text, _ in pieces))


def console_on(terminal: TextIO) -> "Console":
    """Left to itself, rich on Windows would colour standard output in its place, even where that is a file."""
    from rich.console import Console

    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()
    return Console(file=terminal, legacy_windows=False)


def render(diagnostic: Diagnostic) -> str:
    """One diagnostic as plain lines."""
    return "".join(text for text, _ in _pieces(diagnostic))


def report_json(diagnostics: Iterable[Diagnostic], stream: TextIO) -> None:
    """Write one JSON array. Lines and columns count from 1, and an end is just past the last character."""
    import json

    records = [
        {
            "severity": diagnostic.severity,
            "name": diagnostic.name,
            "message": diagnostic.message,
            **_place(diagnostic.span),
            "notes": [{"message": note.message, **_place(note.span)} for note in _notes(diagnostic)],
        }
        for diagnostic in diagnostics
    ]
    stream.write(json.dumps(records) + "\n")


def _place(span: Span | None) -> dict[str, object]:
    keys = ("file", "line", "column", "end_line", "end_column")
    if span is None:
        return dict.fromkeys(keys)
    return dict(zip(keys, (span.source.name, span.line, span.column, *span.source.locate(span.end)), strict=True))


def _notes(diagnostic: Diagnostic) -> list[Note]:
    trail = [Note(*step) for step in diagnostic.span.trail()] if diagnostic.span else []
    if len(trail) > _TRAIL_STEPS + 1:
        half = _TRAIL_STEPS // 2
        trail[half:-half] = [Note(f"{len(trail) - _TRAIL_STEPS} more steps are not shown")]
    return [*trail, *diagnostic.notes]


def _pieces(diagnostic: Diagnostic) -> Iterator[Piece]:
    suffix = f" [-W{diagnostic.name}]" if diagnostic.name else ""
    yield from _entry(diagnostic.severity, diagnostic.message + suffix, diagnostic.span)
    for note in _notes(diagnostic):
        yield from _entry("note", note.message, note.span)


def _entry(severity: str, message: str, span: Span | None) -> Iterator[Piece]:
    if span is not None:
        yield f"{_printable(str(span))}: ", "bold"
    else:
        yield ("  " if severity == "note" else "ic11: "), "bold"
    yield f"{severity}: ", _STYLES[severity]
    yield _printable(message), "" if severity == "note" else "bold"
    yield "\n", ""
    if span is not None:
        yield from _excerpt(span)


def _excerpt(span: Span) -> Iterator[Piece]:
    """The span's first line, cut to a readable width, over a caret."""
    number, column = span.source.locate(span.start)
    line, start = span.source.line_text(number), column - 1
    if start > _EXCERPT_WIDTH - 20:
        line, start = "..." + line[start - 40 :], 43
    if len(line) > _EXCERPT_WIDTH:
        line = line[:_EXCERPT_WIDTH] + "..."
    indent = _width(_printable(line[:start]))
    length = _width(_printable(line[start : start + span.end - span.start]))
    gutter = f"{number:5} | "
    yield gutter, "dim"
    yield _printable(line).rstrip() + "\n", ""
    yield " " * (len(gutter) - 2) + "| ", "dim"
    yield " " * indent + "^" + "~" * (length - 1), "bold green"
    yield "\n", ""


def _printable(text: str) -> str:
    """Source text must stay text: a control character could move the cursor or fake a line."""
    if text.isprintable():
        return text
    blanks = {"\t": "    ", "\N{NO-BREAK SPACE}": " "}
    return "".join(each if each.isprintable() else blanks.get(each, f"<U+{ord(each):04X}>") for each in text)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)
