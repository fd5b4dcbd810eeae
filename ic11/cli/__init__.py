"""The `ic11` command. Each subcommand is a module with a `main`, which is imported only when it is chosen."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ic11.cli.arguments import parse_arguments
from ic11.cli.streams import Status, UsageError, complain, prepare_streams
from ic11.diagnostics import CompileError, InternalError, report


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and give its exit status. No error leaves here as a traceback."""
    prepare_streams()
    try:
        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    except SystemExit as request:  # argparse has printed the help, or what is wrong.
        return Status.USAGE if request.code else Status.SUCCESS
    try:
        status: Status = import_module(f"ic11.cli.{arguments.command}").main(arguments)
        sys.stdout.flush()
        return status
    except CompileError as error:
        report(error.diagnostics, sys.stderr)
        return Status.FAILURE
    except UsageError as error:
        complain("error", str(error))
        return Status.USAGE
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.FAILURE
    except OSError as error:
        complain("error", f"{error.filename or 'input or output failed'}: {error.strerror or error}")
        return Status.FAILURE
    except Exception as error:
        if os.environ.get("IC11_TRACEBACK"):
            raise
        if not isinstance(error, InternalError):
            error = InternalError(f"ic11 {arguments.command}", f"{type(error).__name__}: {error}")
        print(f"ic11: {error}", file=sys.stderr)
        complain("note", "this is a bug in ic11, not in your program; set IC11_TRACEBACK=1 to see where")
        return Status.INTERNAL_ERROR
