"""Keeps the views of the open files up to date, without ever making the server wait."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import attrs

from ic11.diagnostics import CompileError, Diagnostic, InternalError
from ic11.ir.passes import blaming
from ic11.language.answers import View
from ic11.language.buffers import Buffers, builds_around
from ic11.language.c_view import CView
from ic11.language.navigation import open_view
from ic11.servers.compile_process import costs_of

_QUIET_SECONDS = 0.4
"""A whole compile starts once the text has stood still for this long."""
_Answer = TypeVar("_Answer")


@attrs.define(eq=False)
class Document:
    uri: str
    path: Path
    text: str
    view: View | None = None
    """The latest, or None if the file could not be read."""
    last_checked: View | None = None
    """The latest that knows the file's names. It serves completion, which must not wait."""
    diagnostics: list[Diagnostic] = attrs.Factory(list)
    hints: dict[str, str] = attrs.Factory(dict)
    is_fresh: asyncio.Event = attrs.Factory(asyncio.Event)


class Documents:
    def __init__(self, on_diagnostics: Callable[[Document], None], on_hints: Callable[[], None]) -> None:
        self.open: dict[str, Document] = {}
        self._on_diagnostics, self._on_hints = on_diagnostics, on_hints
        self._analyst = ThreadPoolExecutor(1)  # The front end sets limits of the whole process while it runs.
        self._refreshing: asyncio.Task[None] | None = None

    @property
    def buffers(self) -> Buffers:
        return Buffers({each.path: each.text for each in self.open.values()})

    async def work_out(self, question: Callable[[], _Answer]) -> _Answer:
        return await asyncio.get_running_loop().run_in_executor(self._analyst, question)

    def refresh(self, first: Document | None = None) -> None:
        """Any file may include the one that changed, so all are analysed again."""
        if self._refreshing:
            self._refreshing.cancel()
        for document in self.open.values():
            document.is_fresh.clear()
        self._refreshing = asyncio.create_task(
            self._refresh(sorted(self.open.values(), key=lambda each: each is not first))
        )

    async def _refresh(self, documents: list[Document]) -> None:
        buffers = self.buffers
        for document in documents:
            document.view, document.diagnostics = await self.work_out(partial(_analyse, document.path, buffers))
            is_checked = document.view and (not isinstance(document.view, CView) or document.view.is_checked)
            document.last_checked = document.view if is_checked else document.last_checked or document.view
            document.is_fresh.set()
            self._on_diagnostics(document)
        await asyncio.sleep(_QUIET_SECONDS)
        for document in documents:
            has_errors = any(each.severity == "error" for each in document.diagnostics)
            if isinstance(document.view, CView) and document.view.is_program and not has_errors:
                document.hints, diagnostics = await costs_of(builds_around(document.path)[0], buffers)
                if list(map(str, diagnostics)) != list(map(str, document.diagnostics)):
                    document.diagnostics = diagnostics
                    self._on_diagnostics(document)
                self._on_hints()


def _analyse(path: Path, buffers: Buffers) -> tuple[View | None, list[Diagnostic]]:
    try:
        with blaming("the analysis of this file"):
            view = open_view(path, buffers)
            return view, view.diagnostics
    except CompileError as error:
        return None, error.diagnostics
    except InternalError as error:
        return None, [Diagnostic("error", f"{error}; this is a bug in ic11")]
