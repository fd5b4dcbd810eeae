"""The chips of a run and their tasks as a debugger's threads, each with its stack of frames."""

from typing import NamedTuple

from ic11.debugging.calls import Call, Task
from ic11.debugging.timeline import Run
from ic11_emulator.errors import SetupError
from ic11_emulator.program.script import Origin
from ic11_emulator.world.hosts import Host

_THREADS_OF_A_CHIP = 1_000


class Frame(NamedTuple):
    host: Host
    call: Call | None
    """None before `main` has begun and after it has returned."""
    function: str
    origin: Origin | None
    line: int
    """The line of IC10."""


class Thread(NamedTuple):
    id: int
    name: str
    host: Host
    task: Task


def all_threads(run: Run) -> list[Thread]:
    """A chip whose tasks have all ended keeps one."""
    found = []
    for host in run.base.hosts:
        tasks = run.calls_of(host).tasks
        for task in [each for each in tasks if not each.has_ended] or tasks[:1]:
            function = task.calls[0].function if task.calls else ""
            name = f"{host.key}: {function}[{task.number - 1}]" if task.number else host.key
            found.append(Thread(_id_of(run, host, task), name, host, task))
    return found


def find_thread(run: Run, id: int) -> Thread:
    found = next((each for each in all_threads(run) if each.id == id), None)
    if found is None:
        raise SetupError(f"there is no thread {id} now")
    return found


def current_thread(run: Run, host: Host) -> int:
    """The id of the chip's task that runs, or ran last."""
    calls = run.calls_of(host)
    task = next((each for each in (calls.current, *calls.tasks) if not each.has_ended), calls.tasks[0])
    return _id_of(run, host, task)


def frames_of(run: Run, thread: Thread) -> list[Frame]:
    """The innermost comes first."""
    host, task = thread.host, thread.task
    script, chip = host.script, host.chip
    frames = [Frame(host, call, call.function, script.origin(call.line), call.line) for call in reversed(task.calls)]
    if not frames:
        state = chip.state if task.has_ended else "starting"
        return [Frame(host, None, f"({state})", script.origin(chip.line), chip.line)]
    if task is run.calls_of(host).current and chip.state != "ended":
        at_fault = script.origin(chip.line) if chip.fault else None
        frames[0] = frames[0]._replace(line=chip.line, origin=at_fault or frames[0].origin)
    return frames


def _id_of(run: Run, host: Host, task: Task) -> int:
    return run.base.hosts.index(host) * _THREADS_OF_A_CHIP + task.number + 1
