"""`--copy`."""

import contextlib
import os
import platform
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pyperclip

from ic11.diagnostics import Diagnostic, Note

_LOOKS = 5
_SECONDS_BETWEEN_LOOKS = 0.1


def copy(text: str) -> list[Diagnostic]:
    """Put text on the clipboard. Gives the error, if that fails."""
    with contextlib.suppress(Exception), _detached_children():  # Under WSL pyperclip raises no narrower kind.
        pyperclip.copy(text)
        if _holds(text):
            return []
    if sys.platform in ("win32", "darwin"):
        remedy = "another program may be holding the clipboard; try again"
    elif "microsoft" in platform.release().lower():
        remedy = "under WSL, clip.exe and powershell.exe must be on the PATH, and run without a complaint"
    else:
        remedy = "on a Linux desktop, install wl-clipboard (for Wayland) or xclip (for X11)"
    notes = (Note(remedy), Note("or write a file with '-o program.ic10', open it and copy all of it"))
    return [Diagnostic("error", "cannot copy to the clipboard", notes=notes)]


def _holds(text: str) -> bool:
    """The programs behind pyperclip can fail unnoticed, and then the player would paste something older."""
    for _ in range(_LOOKS):
        if pyperclip.paste().strip().splitlines() == text.strip().splitlines():
            return True
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return False


@contextlib.contextmanager
def _detached_children() -> Iterator[None]:
    """On Linux a child stays behind to serve the text. It must not hold our pipes open, nor die of our Ctrl+C."""
    sys.stdout.flush()
    sys.stderr.flush()
    with contextlib.ExitStack() as undo, Path(os.devnull).open("wb") as nowhere:
        undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        for descriptor in (1, 2):
            saved = os.dup(descriptor)
            undo.callback(os.close, saved)
            undo.callback(os.dup2, saved, descriptor)
            os.dup2(nowhere.fileno(), descriptor)
        yield
