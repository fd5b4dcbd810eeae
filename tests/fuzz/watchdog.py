"""Interrupts Python code that runs too long, without the signals that Windows lacks."""

import contextlib
import ctypes
import threading
from collections.abc import Iterator


class Hang(BaseException):
    """Not an `Exception`, so that the code under test cannot catch it."""


@contextlib.contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raises `Hang` inside the block once the time is up."""
    arguments = (ctypes.c_ulong(threading.get_ident()), ctypes.py_object(Hang))
    timer = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, arguments)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
