"""Progress bars for long runs and long searches."""

import sys
import time
from types import TracebackType
from typing import TYPE_CHECKING, Self

from ic11.diagnostics.render import console_on

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE_SECONDS = 0.5
_TICKS_BETWEEN_LOOKS = 256


class ProgressBar:
    """Appears on a terminal's standard error once the work has taken a moment, and vanishes at its end."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _PATIENCE_SECONDS
        self._bar: tuple[Progress, TaskID] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.hide()

    def show(self, fraction: float, caption: str) -> None:
        if time.monotonic() < self._due or not sys.stderr.isatty():
            return
        bar, task = self._bar = self._bar or self._start(fraction, caption)
        bar.update(task, completed=fraction, description=caption, refresh=True)
        self._due = time.monotonic() + _PATIENCE_SECONDS / 5

    def hide(self) -> None:
        """Make way for other output. The bar returns once that has been quiet for a moment."""
        if self._bar is not None:
            self._bar[0].stop()
            self._bar = None
        self._due = time.monotonic() + _PATIENCE_SECONDS

    def _start(self, fraction: float, caption: str) -> "tuple[Progress, TaskID]":
        from rich.progress import Progress

        bar = Progress(
            console=console_on(sys.stderr),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        task = bar.add_task(caption, total=1, completed=fraction)  # type: ignore[arg-type]
        bar.start()
        return bar, task


class TickProgress(ProgressBar):
    def __init__(self, total: int) -> None:
        super().__init__()
        self._total = total
        self._done = 0

    def advance(self) -> None:
        """Count one tick."""
        self._done += 1
        if self._done % _TICKS_BETWEEN_LOOKS == 0:
            self.show(self._done / max(self._total, self._done), f"tick {self._done:,} of {self._total:,}")


class SearchProgress(ProgressBar):
    def __init__(self, activity: str = "searching for fewer lines") -> None:
        super().__init__()
        self._activity = activity

    def update(self, fraction: float, lines: int) -> None:
        self.show(fraction, f"{self._activity}: {lines} so far")

    def update_trial(self, flags: str, fraction: float, lines: int) -> None:
        self.show(fraction, f"it does not fit; trying {flags}: {lines} so far")
