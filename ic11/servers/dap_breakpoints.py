"""The requests that say where a run is to stop."""

from ic11.debugging.breakpoints import Breakpoint
from ic11.debugging.objects import Checked
from ic11.debugging.watchpoints import Watchpoint
from ic11.servers.dap_wire import Json
from ic11.servers.debuggee import Debuggee, Requests
from ic11_emulator.errors import SetupError

FILTERS = {"fault": "Faults and failed asserts", "expectation": "Failed expectations"}
requests = Requests()


@requests.add
def set_breakpoints(debuggee: Debuggee, arguments: Json) -> Json:
    wanted = [
        Breakpoint(int(each["line"]) + debuggee.line_shift, each.get("condition") or "", next(debuggee.ids))
        for each in arguments.get("breakpoints") or ()
    ]
    placed = debuggee.session.set_breakpoints(arguments["source"]["path"], wanted)
    return {"breakpoints": [_breakpoint(debuggee, each.id, line) for each, line in zip(wanted, placed, strict=True)]}


def _breakpoint(debuggee: Debuggee, id: int, placed: int | str) -> Json:
    if isinstance(placed, str):
        return {"id": id, "verified": False, "message": placed}
    return {"id": id, "verified": True, "line": placed - debuggee.line_shift}


@requests.add
def set_exception_breakpoints(debuggee: Debuggee, arguments: Json) -> None:
    debuggee.session.stops_on_fault, debuggee.session.stops_on_failure = (
        name in arguments["filters"] for name in FILTERS
    )


@requests.add
def data_breakpoint_info(debuggee: Debuggee, arguments: Json) -> Json:
    try:
        target, frame = debuggee.named(arguments)
        name = debuggee.session.lasting_name(target, frame)
        debuggee.session.watchpoint(target, frame)
    except SetupError as error:
        return {"dataId": None, "description": str(error)}
    if name is not None:
        return {"dataId": name, "description": name, "accessTypes": ["write"], "canPersist": True}
    debuggee.watched[id := f"@{next(debuggee.ids)}"] = target, frame
    text = target.object.text if isinstance(target, Checked) else arguments["name"]
    return {"dataId": id, "description": f"{text} in {frame.function}" if frame else text, "accessTypes": ["write"]}


@requests.add
def set_data_breakpoints(debuggee: Debuggee, arguments: Json) -> Json:
    watchpoints: list[Watchpoint] = []
    answers: list[Json] = []
    for each in arguments["breakpoints"]:
        (target, frame), id = debuggee.watched.get(each["dataId"], (each["dataId"], None)), next(debuggee.ids)
        try:
            watchpoints.append(debuggee.session.watchpoint(target, frame, each.get("condition") or "", id))
            answers.append({"id": id, "verified": True})
        except SetupError as error:
            answers.append(_breakpoint(debuggee, id, str(error)))
    debuggee.session.watchpoints = watchpoints
    return {"breakpoints": answers}
