"""Calls a slow function in a process of its own. A thread would slow every answer, and could not be ended."""

import asyncio
import pickle
import sys
from collections.abc import Callable
from typing import TypeVar

from ic11.diagnostics import CompileError, InternalError

_Result = TypeVar("_Result")


async def call_aside(function: Callable[[], _Result]) -> _Result:
    """Raises the function's `CompileError`, or else an `InternalError`. Cancelling it ends the process."""
    pipe = asyncio.subprocess.PIPE
    # With -P no module of the user's folder is imported in place of ours.
    process = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe)
    try:
        answer, _ = await process.communicate(pickle.dumps(function))
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        raise InternalError("a process of the language server", f"it ended with the status {process.returncode}")
    result: _Result | CompileError = pickle.loads(answer)
    if isinstance(result, CompileError):
        raise result
    return result


if __name__ == "__main__":
    try:
        outcome = pickle.load(sys.stdin.buffer)()
    except CompileError as error:
        outcome = error
    sys.stdout.buffer.write(pickle.dumps(outcome))
