"""Diagnostics and places as the page takes them. JavaScript counts a text in UTF-16 units, and Python in characters."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ic11.diagnostics import Diagnostic, Span
from ic11.language.fixes import fix_of
from ic11.playground.workspace import Workspace

Json = dict[str, Any]
Report = Callable[[float, str], None]
"""Is told which fraction of some long work is done, and what that work is."""


def searching(report: Report) -> Callable[[float, int], None]:
    return lambda fraction, lines: report(fraction, f"Searching for fewer lines: {lines} so far")


def units_before(text: str, offset: int) -> int:
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2


def offset_after(text: str, units: int) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * units].decode("utf-16-le", "surrogatepass"))


def extent(span: Span) -> Json:
    return {"from": units_before(span.source.text, span.start), "to": units_before(span.source.text, span.end)}


def location(span: Span | None) -> Json | None:
    return span and {"file": Path(span.source.name).name, "line": span.line, **extent(span)}


def plotted(value: float) -> float | None:
    """JSON has no NaN and no infinity, and a plot has a gap there."""
    return value if math.isfinite(value) else None


def problems(diagnostics: Iterable[Diagnostic], workspace: Workspace) -> list[Json]:
    return [_problem(each, workspace) for each in diagnostics]


def _problem(diagnostic: Diagnostic, workspace: Workspace) -> Json:
    fix = fix_of(diagnostic)
    return {
        "severity": diagnostic.severity,
        "message": workspace.plain(diagnostic.message),
        "name": diagnostic.name,
        "location": location(diagnostic.span),
        "notes": [
            {"message": workspace.plain(note.message), "location": location(note.span)} for note in diagnostic.notes
        ],
        "fix": fix and {"title": fix.title, "text": fix.edit.text, **extent(fix.edit.span)},
    }
