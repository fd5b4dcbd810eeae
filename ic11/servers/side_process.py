"""Runs a whole compile in a process of its own, which blocks nothing and can be ended when the text changes."""

import asyncio
import pickle
import sys

from ic11.language.buffers import Buffers, Build
from ic11.language.full_compile import Costs, find_costs


async def costs_of(build: Build, buffers: Buffers) -> Costs:
    pipe = asyncio.subprocess.PIPE
    # With -P no module of the user's folder is imported in place of ours.
    process = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe)
    try:
        answer, _ = await process.communicate(pickle.dumps((build, buffers)))
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    return pickle.loads(answer) if answer else Costs({}, [])


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(find_costs(*pickle.load(sys.stdin.buffer))))
