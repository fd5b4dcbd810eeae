"""The `ic11` command. Each subcommand is a module with a `main`, which is imported only when it is chosen."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ic11.cli.arguments import parse_arguments
from ic11.cli.terminal.streams import Status, UsageError, complain, confess, prepare_streams, show_diagnostics
from ic11.diagnostics import CompileError, InternalError

_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and give its exit status. No error leaves here as a traceback."""
    _calm_the_collector()
    prepare_streams()
    try:
        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    except SystemExit as request:  # argparse has printed the help, or what is wrong.
        return Status.USAGE if request.code else Status.SUCCESS
    style = getattr(arguments, "diagnostics", "text")
    try:
        status: Status = import_module(f"ic11.cli.commands.{arguments.command}").main(arguments)
        sys.stdout.flush()
        return status
    except CompileError as error:
        show_diagnostics(error.diagnostics, style)
        return Status.FAILURE
    except UsageError as error:
        complain("error", str(error))
        return Status.USAGE
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except OSError as error:
        if error.errno in _CLOSED_PIPE and error.filename is None:
            # The reader, such as `head`, has seen enough. Python would complain when it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            complain("error", f"{error.filename or 'input or output failed'}: {error.strerror or error}")
        return Status.FAILURE
    except Exception as error:
        if os.environ.get("IC11_TRACEBACK"):
            raise
        if not isinstance(error, InternalError):
            error = InternalError(f"ic11 {arguments.command}", f"{type(error).__name__}: {error}")
        confess(error, style)
        return Status.INTERNAL_ERROR


def _calm_the_collector() -> None:
    """By default Python searches the modules and the IR for cycles again and again, and once more on exit."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.unregister(gc.freeze)  # From an earlier call in this process.
    atexit.register(gc.freeze)
