"""A progress bar for long runs."""

import sys
import time
from types import TracebackType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE_SECONDS = 0.5
_TICKS_BETWEEN_LOOKS = 256


class TickProgress:
    """Appears on a terminal's standard error once a run has taken a moment, and vanishes at its end."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._due = time.monotonic() + _PATIENCE_SECONDS
        self._bar: tuple[Progress, TaskID] | None = None

    def __enter__(self) -> "TickProgress":
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.hide()

    def advance(self) -> None:
        """Count one tick."""
        self._done += 1
        if self._done % _TICKS_BETWEEN_LOOKS or time.monotonic() < self._due or not sys.stderr.isatty():
            return
        bar, task = self._bar = self._bar or self._start()
        bar.update(task, completed=self._done, refresh=True)
        self._due = time.monotonic() + _PATIENCE_SECONDS / 5

    def hide(self) -> None:
        """Make way for other output. The bar returns once that has been quiet for a moment."""
        if self._bar is not None:
            self._bar[0].stop()
            self._bar = None
        self._due = time.monotonic() + _PATIENCE_SECONDS

    def _start(self) -> "tuple[Progress, TaskID]":
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        bar = Progress(
            "ticks",
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        task = bar.add_task("", total=self._total, completed=self._done)
        bar.start()
        return bar, task
