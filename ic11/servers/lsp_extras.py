"""The requests that ic11 adds to the protocol, for an editor that shows the IC10 and hands it to the game."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from ic11.language.answers import count_errors
from ic11.language.c_view import CView
from ic11.project.location import find_project
from ic11.servers.documents import Document
from ic11_emulator.game.editor import measure


class Program(TypedDict):
    text: str
    loaders: Sequence[str]
    sourceLines: list[int | None]
    """For each line of IC10, the line of this file that it comes from, counted from 0."""
    lines: int
    maxLines: int
    bytes: int
    maxBytes: int
    isUsable: bool
    """It has no error, and the game's editor takes it whole."""
    title: str
    """The one that `ic11 build --library` gives a chip."""


async def program_of(document: Document) -> Program | None:
    """Of the text as it is now. A header has none, nor has C that does not compile."""
    await document.settle()
    view, build = document.inspection.view, document.inspection.build
    compilation = document.costs and document.costs.compilation
    if view is None or build is None or (isinstance(view, CView) and compilation is None):
        return None
    text = compilation.text if compilation else view.source.text
    spans = [span for span, _ in compilation.origins] if compilation else []
    size, project = measure(text), find_project(document.path.parent)
    is_whole = all(each.name != "editor-limit" for each in document.diagnostics)
    return Program(
        text=text,
        loaders=compilation.loaders if compilation else (),
        sourceLines=[span.line - 1 if span and Path(span.source.name) == document.path else None for span in spans],
        lines=size.lines if text.strip() else 0,
        maxLines=build.options.max_lines,
        bytes=size.bytes,
        maxBytes=build.options.max_bytes,
        isUsable=is_whole and not count_errors(document.diagnostics),
        title=f"{project.resolve().parent.name} - {build.chip or document.path.stem}"
        if project
        else document.path.stem,
    )
