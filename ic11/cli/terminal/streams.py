"""Exit statuses and messages."""

import io
import sys
from collections.abc import Iterable
from enum import IntEnum

from ic11.diagnostics import Diagnostic, InternalError, Note, report, report_json


class Status(IntEnum):
    SUCCESS = 0
    FAILURE = 1
    USAGE = 2
    INTERNAL_ERROR = 70
    INTERRUPTED = 130


class UsageError(Exception):
    """The command line asks for something that cannot be done."""


def prepare_streams() -> None:
    """Let a character that the console lacks become an escape, not an exception."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """Text from a user's file, without the control characters that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each in "\n\t" else ascii(each)[1:-1] for each in text)


def print_result(text: str) -> None:
    """Write a program to standard output, as the same bytes on every system."""
    sys.stdout.buffer.write(text.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()


def complain(severity: str, message: str) -> None:
    """Say something on standard error that belongs to no place in a C file."""
    sys.stdout.flush()
    print(f"ic11: {severity}: {printable(message)}", file=sys.stderr)


def show_diagnostics(diagnostics: Iterable[Diagnostic], style: str) -> None:
    """Write to standard error in the style that `--diagnostics` names."""
    (report_json if style == "json" else report)(diagnostics, sys.stderr)


def confess(error: InternalError, style: str) -> None:
    """Report a bug in ic11."""
    note = "this is a bug in ic11, not in your program; set IC11_TRACEBACK=1 to see where"
    if style == "json":
        report_json([Diagnostic("error", str(error), notes=(Note(note),))], sys.stderr)
    else:
        print(f"ic11: {printable(str(error))}", file=sys.stderr)
        complain("note", note)
