"""The requests that say where a run is to stop."""

import re

from ic11.debugging.breakpoints import Breakpoint
from ic11.debugging.watchpoints import Watchpoint
from ic11.servers.dap_wire import Json
from ic11.servers.debuggee import Debuggee, Requests
from ic11_emulator.errors import SetupError

FILTERS = {"fault": "Faults and failed asserts", "expectation": "Failed expectations"}
_IN_A_CALL = re.compile(r"@(?P<frame>[0-9]+) (?P<text>.*)")
"""The id of a watchpoint on a local. Any other is a place, and holds from one launch to the next."""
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
        text, frame = debuggee.named(arguments)
        name = debuggee.session.lasting_name(text, frame)
        debuggee.session.watchpoint(text, frame)
    except SetupError as error:
        return {"dataId": None, "description": str(error)}
    if name is None and frame is not None:
        debuggee.watched_frames[number := next(debuggee.ids)] = frame
        return {
            "dataId": f"@{number} {text}",
            "description": f"{text} in {frame.function}",
            "accessTypes": ["write"],
        }
    return {"dataId": name or text, "description": name or text, "accessTypes": ["write"], "canPersist": True}


@requests.add
def set_data_breakpoints(debuggee: Debuggee, arguments: Json) -> Json:
    watchpoints: list[Watchpoint] = []
    answers: list[Json] = []
    for each in arguments["breakpoints"]:
        local, id = _IN_A_CALL.fullmatch(each["dataId"]), next(debuggee.ids)
        text, frame = (
            (local["text"], debuggee.watched_frames.get(int(local["frame"]))) if local else (each["dataId"], None)
        )
        try:
            watchpoints.append(debuggee.session.watchpoint(text, frame, each.get("condition") or "", id))
            answers.append({"id": id, "verified": True})
        except SetupError as error:
            answers.append(_breakpoint(debuggee, id, str(error)))
    debuggee.session.watchpoints = watchpoints
    return {"breakpoints": answers}
