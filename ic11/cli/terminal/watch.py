"""`--watch`.

The system's notices only say when to look; the files' contents say whether anything changed. So it does not matter
how an editor saves, and a save in the middle of a build is not missed.
"""

import argparse
import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import NoReturn

import watchfiles

from ic11.cli.terminal.inputs import Snapshot
from ic11.cli.terminal.streams import Status, UsageError, complain, confess, show_diagnostics
from ic11.diagnostics import CompileError, InternalError

_MILLISECONDS_BETWEEN_LOOKS = 1000
"""A network drive sends no notices."""


def watch(
    arguments: argparse.Namespace, build: Callable[[argparse.Namespace], Status], look: Callable[[], Snapshot]
) -> NoReturn:
    """Build now and after every change of what `look` sees, until interrupted."""
    while True:
        snapshot = look()
        outcome = "built" if _succeeds(build, arguments) else "FAILED"
        if outcome == "FAILED" and getattr(arguments, "copy", False):
            outcome += "; the clipboard does not hold this version"
        if arguments.diagnostics == "text":
            print(f"[{time.strftime('%H:%M:%S')}] {outcome}. Waiting for a save; Ctrl+C stops.\n", file=sys.stderr)
        sys.stderr.flush()
        for _ in _moments_to_look(snapshot):
            if look() != snapshot:
                break


def _moments_to_look(snapshot: Snapshot) -> Iterator[object]:
    """Folders are watched, not files, since many editors save by renaming a new file over the old."""
    while True:
        with contextlib.suppress(OSError, RuntimeError):  # No folder is left, or the system has no watch to spare.
            yield from watchfiles.watch(
                *{path.parent for path, text in snapshot.items() if text is not None},
                watch_filter=None,
                recursive=False,
                rust_timeout=_MILLISECONDS_BETWEEN_LOOKS,
                yield_on_timeout=True,
            )
        time.sleep(_MILLISECONDS_BETWEEN_LOOKS / 1000)
        yield None


def _succeeds(build: Callable[[argparse.Namespace], Status], arguments: argparse.Namespace) -> bool:
    try:
        return build(arguments) is Status.SUCCESS
    except CompileError as error:
        show_diagnostics(error.diagnostics, arguments.diagnostics)
    except InternalError as error:
        confess(error, arguments.diagnostics)
    except UsageError as error:
        complain("error", str(error))
    return False
