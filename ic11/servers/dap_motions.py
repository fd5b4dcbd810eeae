"""The requests that move a run, forwards or backwards."""

from collections.abc import Callable

from ic11.debugging.session import Motion, Stop
from ic11.servers.dap_wire import Json
from ic11.servers.debuggee import Debuggee, Requests

requests = Requests()


@requests.add
def continue_(debuggee: Debuggee, arguments: Json) -> Json:
    debuggee.begin(debuggee.session.resume())
    return {"allThreadsContinued": True}


@requests.add
def next_(debuggee: Debuggee, arguments: Json) -> None:
    _step(debuggee, arguments, debuggee.session.step_over, debuggee.session.step_instruction)


@requests.add
def step_in(debuggee: Debuggee, arguments: Json) -> None:
    _step(debuggee, arguments, debuggee.session.step_in, debuggee.session.step_instruction)


@requests.add
def step_out(debuggee: Debuggee, arguments: Json) -> None:
    debuggee.begin(debuggee.session.step_out(arguments["threadId"]))


@requests.add
def step_back(debuggee: Debuggee, arguments: Json) -> None:
    _step(debuggee, arguments, debuggee.session.step_back, debuggee.session.step_back_instruction)


@requests.add
def reverse_continue(debuggee: Debuggee, arguments: Json) -> None:
    debuggee.begin(debuggee.session.reverse())


@requests.add
def pause(debuggee: Debuggee, arguments: Json) -> None:
    debuggee.halt()
    thread = debuggee.session.or_running(arguments.get("threadId"))
    debuggee.announce_stop("pause", Stop("step", thread))


def _step(
    debuggee: Debuggee, arguments: Json, by_line: Callable[[int], Motion], by_instruction: Callable[[int], Motion]
) -> None:
    step = by_instruction if arguments.get("granularity") == "instruction" else by_line
    debuggee.begin(step(arguments["threadId"]))
