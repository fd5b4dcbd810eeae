"""Keeps the views and the compiles of the open files up to date, without ever making the server wait."""

import asyncio
import gc
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import attrs

from ic11.diagnostics import Diagnostic, InternalError
from ic11.language import game_words
from ic11.language.answers import View, count_errors
from ic11.language.buffers import Buffers, Build
from ic11.language.c_view import CView
from ic11.language.full_compile import Costs, confession, find_costs
from ic11.servers.inspections import Inspection, inspect
from ic11.servers.side_process import call_aside
from ic11_emulator.program.script import Batches

_HEAD_START_SECONDS = 0.015
"""A request for completion follows an edit at once, and is answered before the analysis competes with it."""
_QUIET_SECONDS = 0.4
"""All but the analysis of an edited file waits until the texts have stood still for this long."""
_COMPILES_AT_ONCE = 2
_TURN_SECONDS = 0.000_5
"""How long the analyst may keep the server's thread waiting, which it does after each read and write."""
_Answer = TypeVar("_Answer")


@attrs.define(eq=False)
class Document:
    uri: str
    path: Path
    text: str
    version: int
    is_script: bool
    """The editor takes it for IC10, whatever its name."""
    inspection: Inspection = attrs.Factory(lambda: Inspection([]))
    inspected_version: int | None = None
    last_checked: View | None = None
    """The latest view that knows the file's names. It serves completion, which must not wait."""
    costs: Costs | None = None
    """Those of the inspected text, once it is compiled."""
    hints: dict[str, str] = attrs.Factory(dict)
    """They outlast an edit, so as not to flicker."""
    compiling: asyncio.Task[None] | None = None
    is_fresh: asyncio.Event = attrs.Factory(asyncio.Event)
    is_settled: asyncio.Event = attrs.Factory(asyncio.Event)
    """It is compiled, or cannot be."""

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return (self.costs or self.inspection).diagnostics

    async def settle(self) -> None:
        """Until the costs are those of the present text."""
        while not (self.is_fresh.is_set() and self.is_settled.is_set()):
            await self.is_fresh.wait()
            await self.is_settled.wait()

    def drop_compile(self) -> None:
        if self.compiling:
            self.compiling.cancel()
        self.compiling = self.costs = None


class Documents:
    def __init__(self, on_diagnostics: Callable[[Document], None], on_hints: Callable[[], None]) -> None:
        self.open: dict[str, Document] = {}
        self._on_diagnostics, self._on_hints = on_diagnostics, on_hints
        self._analyst = ThreadPoolExecutor(1)  # The front end sets limits of the whole process while it runs.
        self._compilers = asyncio.Semaphore(_COMPILES_AT_ONCE)
        self._refreshing: asyncio.Task[None] | None = None
        self._analyst.submit(_prepare_process)

    @property
    def buffers(self) -> Buffers:
        return Buffers({each.path: each.text for each in self.open.values()})

    async def work_out(self, question: Callable[[], _Answer]) -> _Answer:
        return await asyncio.get_running_loop().run_in_executor(self._analyst, question)

    def close(self, uri: str) -> None:
        if document := self.open.pop(uri, None):
            document.drop_compile()
            document.is_fresh.set()
            document.is_settled.set()
            self.refresh()

    def refresh(self) -> None:
        """Something has changed, which any file may include."""
        if self._refreshing:
            self._refreshing.cancel()
        for document in self.open.values():
            document.is_fresh.clear()
        self._refreshing = asyncio.create_task(self._refresh(list(self.open.values()), self.buffers))

    async def _refresh(self, documents: list[Document], buffers: Buffers) -> None:
        await asyncio.sleep(_HEAD_START_SECONDS)
        for document in documents:
            if document.version != document.inspected_version:
                await self._inspect(document, buffers)
        await asyncio.sleep(_QUIET_SECONDS)
        for document in documents:
            if not document.is_fresh.is_set():
                await self._inspect(document, buffers)
            if not (document.is_settled.is_set() or document.compiling):
                document.compiling = asyncio.create_task(self._compile(document, buffers))

    async def _inspect(self, document: Document, buffers: Buffers) -> None:
        earlier = document.inspection
        found = await self.work_out(partial(inspect, document.path, buffers, earlier, is_script=document.is_script))
        document.inspection, document.inspected_version, view = found, document.version, found.view
        if found is not earlier:
            is_checked = view and (not isinstance(view, CView) or view.is_checked)
            document.last_checked = view if is_checked else document.last_checked or view
            document.drop_compile()
            document.is_settled.clear()
            if not (isinstance(view, CView) and view.is_program) or count_errors(found.diagnostics):
                document.is_settled.set()
            self._on_diagnostics(document)
            self._analyst.submit(gc.collect)  # Left to pile up, dead trees stop both threads for 0.1 s or more.
        document.is_fresh.set()

    async def _compile(self, document: Document, buffers: Buffers) -> None:
        assert document.inspection.build
        try:
            async with self._compilers:
                costs = await call_aside(partial(_portable_costs, document.inspection.build, buffers))
        except InternalError as error:
            costs = Costs({}, [*document.diagnostics, confession(error)])
        await document.is_fresh.wait()  # An edit that is being analysed may yet cancel this.
        is_news = list(map(str, costs.diagnostics)) != list(map(str, document.diagnostics))
        document.costs, document.hints = costs, costs.hints
        document.is_settled.set()
        if is_news:
            self._on_diagnostics(document)
        self._on_hints()


def _portable_costs(build: Build, buffers: Buffers) -> Costs:
    """Without the closure, which only the emulator needs and which cannot leave its process."""
    costs = find_costs(build, buffers)
    return costs._replace(compilation=costs.compilation and attrs.evolve(costs.compilation, find_batches=Batches))


def _prepare_process() -> None:
    """Load the tables before they are wanted, and spare every later collection the search through them."""
    sys.setswitchinterval(_TURN_SECONDS)
    game_words.prefabs(with_items=False)
    game_words.prefabs(with_items=True)
    gc.freeze()
