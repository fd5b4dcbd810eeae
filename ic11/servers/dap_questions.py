"""The requests that look at a stopped run, and those that edit its values."""

from pathlib import Path

from ic11.debugging.items import Item, Subject
from ic11.debugging.threads import Frame
from ic11.servers.dap_wire import Json
from ic11.servers.debuggee import Debuggee, Requests
from ic11_emulator.errors import SetupError

requests = Requests()


@requests.add
def threads(debuggee: Debuggee, arguments: Json) -> Json:
    return {
        "threads": [
            {"id": each.id, "name": each.name} for each in (debuggee.loaded.threads() if debuggee.loaded else ())
        ]
    }


@requests.add
def stack_trace(debuggee: Debuggee, arguments: Json) -> Json:
    frames = debuggee.session.frames(arguments["threadId"])
    wanted = frames[arguments.get("startFrame") or 0 :][: arguments.get("levels") or None]
    return {"stackFrames": [_frame(debuggee, each) for each in wanted], "totalFrames": len(frames)}


def _frame(debuggee: Debuggee, frame: Frame) -> Json:
    debuggee.frames[id := next(debuggee.ids)] = frame
    address = debuggee.disassembly.address(frame.host.script, frame.line)
    found: Json = {"id": id, "name": frame.function, "line": 0, "column": 0, "instructionPointerReference": address}
    if origin := frame.origin:
        found |= {
            "source": _source(origin.file),
            "line": origin.line - debuggee.line_shift,
            "column": 1 - debuggee.column_shift,
        }
    return found


@requests.add
def scopes(debuggee: Debuggee, arguments: Json) -> Json:
    frame = debuggee.frames[arguments["frameId"]]
    hints = {"Locals": {"presentationHint": "locals"}, "Registers": {"presentationHint": "registers"}}
    return {
        "scopes": [
            {"name": each.name, "variablesReference": debuggee.reference(each, frame), "expensive": False}
            | hints.get(each.name, {})
            for each in debuggee.session.scopes(frame)
        ]
    }


@requests.add
def variables(debuggee: Debuggee, arguments: Json) -> Json:
    parent, frame = debuggee.parents[arguments["variablesReference"]]
    return {
        "variables": [
            {"name": each.name, "value": each.value, "evaluateName": each.expression, **_about(debuggee, each, frame)}
            for each in (parent.children() if parent.children else ())
        ]
    }


@requests.add
def evaluate(debuggee: Debuggee, arguments: Json) -> Json:
    frame, edits = debuggee.frame_of(arguments), debuggee.session.edits
    item = debuggee.session.evaluate(arguments["expression"], frame, may_assign=arguments.get("context") == "repl")
    if debuggee.session.edits != edits:
        debuggee.announce("invalidated", areas=["variables"])
    return {"result": item.value, **_about(debuggee, item, frame)}


@requests.add
def set_variable(debuggee: Debuggee, arguments: Json) -> Json:
    return _assign(debuggee, *debuggee.named(arguments), arguments["value"])


@requests.add
def set_expression(debuggee: Debuggee, arguments: Json) -> Json:
    return _assign(debuggee, arguments["expression"], debuggee.frame_of(arguments), arguments["value"])


@requests.add
def exception_info(debuggee: Debuggee, arguments: Json) -> Json:
    if debuggee.stop is None or debuggee.stop.reason not in ("fault", "failure"):
        raise SetupError("the run has not stopped at a fault or a failed expectation")
    name = "Fault" if debuggee.stop.reason == "fault" else "Failed expectation"
    return {"exceptionId": name, "description": debuggee.stop.text, "breakMode": "always"}


@requests.add
def disassemble(debuggee: Debuggee, arguments: Json) -> Json:
    offset = (arguments.get("offset") or 0) + (arguments.get("instructionOffset") or 0)
    instructions = []
    for address, text, origin in debuggee.disassembly.lines(
        arguments["memoryReference"], offset, arguments["instructionCount"]
    ):
        found: Json = {
            "address": address,
            "instruction": text or "",
            "presentationHint": "invalid" if text is None else "normal",
        }
        instructions.append(
            found | ({"location": _source(origin.file), "line": origin.line - debuggee.line_shift} if origin else {})
        )
    return {"instructions": instructions}


def _assign(debuggee: Debuggee, target: Subject | str, frame: Frame | None, value: str) -> Json:
    item = debuggee.session.assign(target, value, frame)
    debuggee.announce("invalidated", areas=["variables"])
    return {"value": item.value, **_about(debuggee, item, frame)}


def _about(debuggee: Debuggee, item: Item, frame: Frame | None) -> Json:
    return {"type": item.type, "variablesReference": debuggee.reference(item, frame)}


def _source(file: str) -> Json:
    return {"name": Path(file).name, "path": str(Path(file).absolute())}
