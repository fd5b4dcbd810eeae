"""Answers an editor's debugger from a `Session`. Each request is the method of its name."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from ic11.debugging.breakpoints import Breakpoint
from ic11.debugging.items import Item
from ic11.debugging.session import Motion, Session, Stop
from ic11.debugging.threads import Frame
from ic11.debugging.watchpoints import Watchpoint
from ic11.diagnostics import CompileError, render
from ic11.servers.dap_wire import Json, Wire
from ic11.servers.disassembly import Disassembly
from ic11_emulator.errors import SetupError
from ic11_emulator.scenarios.scenario import Scenario

_FILTERS = {"fault": "Faults and failed asserts", "expectation": "Failed expectations"}
_CAPABILITIES = {
    **dict.fromkeys(
        (
            "supportsConfigurationDoneRequest",
            "supportsConditionalBreakpoints",
            "supportsDataBreakpoints",
            "supportsDisassembleRequest",
            "supportsEvaluateForHovers",
            "supportsExceptionInfoRequest",
            "supportsSetExpression",
            "supportsSetVariable",
            "supportsStepBack",
            "supportsSteppingGranularity",
        ),
        True,
    ),
    "exceptionBreakpointFilters": [{"filter": name, "label": text, "default": True} for name, text in _FILTERS.items()],
}
_REASONS = {"start": "entry", "tick": "step", "change": "data breakpoint", "fault": "exception", "failure": "exception"}
_IN_A_CALL = re.compile(r"@(?P<frame>[0-9]+) (?P<text>.*)")
"""The id of a watchpoint on a local. Any other is a place, and holds from one launch to the next."""
_Given = TypeVar("_Given")
_REQUESTS: dict[str, Callable[["Adapter", Json], Json | None]] = {}


class Launch(NamedTuple):
    """What the editor asks to debug."""

    program: list[str]
    scenario: str | None
    chip: str | None
    optimize: bool
    ticks: int | None
    seed: int | None


def _request(method: Callable[["Adapter", Json], Json | None]) -> Callable[["Adapter", Json], Json | None]:
    _REQUESTS[re.sub(r"_(\w?)", lambda match: match[1].upper(), method.__name__)] = method
    return method


class Adapter:
    def __init__(self, wire: Wire, load: Callable[[Launch], Scenario]) -> None:
        self._wire, self._load = wire, load
        self._loaded: Session | None = None
        self._motion: Motion | None = None
        self._stop: Stop | None = None
        self._events: list[tuple[str, Json]] = []
        """They follow the answer to the request that caused them."""
        self._ids = itertools.count(1)
        self._frames: dict[int, Frame] = {}
        self._parents: dict[int, tuple[Item, Frame | None]] = {}
        self._watched_frames: dict[int, Frame] = {}
        self._disassembly = Disassembly()
        self._line_shift = self._column_shift = 0
        self._stops_on_entry = self._is_done = False
        self._failures_told = 0

    def serve(self) -> None:
        while not self._is_done:
            if self._motion and not self._wire.has_request:
                self._move(self._motion)
            elif request := self._wire.receive():
                self._handle(request)
            else:
                return
            for event, body in self._events:
                self._wire.announce(event, **body)
            self._events.clear()

    def _handle(self, request: Json) -> None:
        command = str(request.get("command"))
        try:
            if command not in _REQUESTS:
                raise SetupError(f"ic11 does not know the request '{command}'")
            self._wire.answer(request, _REQUESTS[command](self, request.get("arguments") or {}))
        except CompileError as error:
            self._print("".join(map(render, error.diagnostics)), "stderr")
            first = next(each for each in error.diagnostics if each.severity == "error")
            self._wire.refuse(request, f"{first.span}: {first.message}" if first.span else first.message, is_shown=True)
        except SetupError as error:
            self._wire.refuse(request, str(error), is_shown=command == "launch")
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            self._wire.refuse(request, f"cannot use the arguments of '{command}': {error!r}", is_shown=False)

    @property
    def _session(self) -> Session:
        if self._loaded is None:
            raise SetupError("nothing has been launched")
        return self._loaded

    # Starting and ending

    @_request
    def initialize(self, arguments: Json) -> Json:
        self._line_shift = not arguments.get("linesStartAt1", True)
        self._column_shift = not arguments.get("columnsStartAt1", True)
        return _CAPABILITIES

    @_request
    def launch(self, arguments: Json) -> None:
        """Breakpoints can be placed only in a program, so the editor is asked for them after this."""
        self._loaded = Session(self._load(_read_launch(arguments)), on_print=self._print)
        self._stops_on_entry = bool(arguments.get("stopOnEntry"))
        if arguments.get("noDebug"):
            self._stops_on_entry = self._loaded.stops_on_fault = self._loaded.stops_on_failure = False
        self._events.append(("initialized", {}))

    @_request
    def configuration_done(self, arguments: Json) -> None:
        self._begin(self._session.start() if self._stops_on_entry else self._session.resume())

    @_request
    def disconnect(self, arguments: Json) -> None:
        self._is_done = True

    # Breakpoints

    @_request
    def set_breakpoints(self, arguments: Json) -> Json:
        wanted = [
            Breakpoint(int(each["line"]) + self._line_shift, each.get("condition") or "", next(self._ids))
            for each in arguments.get("breakpoints") or ()
        ]
        placed = self._session.set_breakpoints(arguments["source"]["path"], wanted)
        return {"breakpoints": [self._breakpoint(each.id, line) for each, line in zip(wanted, placed, strict=True)]}

    def _breakpoint(self, id: int, placed: int | str) -> Json:
        if isinstance(placed, str):
            return {"id": id, "verified": False, "message": placed}
        return {"id": id, "verified": True, "line": placed - self._line_shift}

    @_request
    def set_exception_breakpoints(self, arguments: Json) -> None:
        self._session.stops_on_fault, self._session.stops_on_failure = (
            name in arguments["filters"] for name in _FILTERS
        )

    @_request
    def data_breakpoint_info(self, arguments: Json) -> Json:
        try:
            text, frame = self._named(arguments)
            name = self._session.lasting_name(text, frame)
            self._session.watchpoint(text, frame)
        except SetupError as error:
            return {"dataId": None, "description": str(error)}
        if name is None and frame is not None:
            self._watched_frames[number := next(self._ids)] = frame
            return {
                "dataId": f"@{number} {text}",
                "description": f"{text} in {frame.function}",
                "accessTypes": ["write"],
            }
        return {"dataId": name or text, "description": name or text, "accessTypes": ["write"], "canPersist": True}

    @_request
    def set_data_breakpoints(self, arguments: Json) -> Json:
        watchpoints: list[Watchpoint] = []
        answers: list[Json] = []
        for each in arguments["breakpoints"]:
            local, id = _IN_A_CALL.fullmatch(each["dataId"]), next(self._ids)
            text, frame = (
                (local["text"], self._watched_frames.get(int(local["frame"]))) if local else (each["dataId"], None)
            )
            try:
                watchpoints.append(self._session.watchpoint(text, frame, each.get("condition") or "", id))
                answers.append({"id": id, "verified": True})
            except SetupError as error:
                answers.append(self._breakpoint(id, str(error)))
        self._session.watchpoints = watchpoints
        return {"breakpoints": answers}

    # Moving

    @_request
    def continue_(self, arguments: Json) -> Json:
        self._begin(self._session.resume())
        return {"allThreadsContinued": True}

    @_request
    def next(self, arguments: Json) -> None:
        self._step(arguments, self._session.step_over, self._session.step_instruction)

    @_request
    def step_in(self, arguments: Json) -> None:
        self._step(arguments, self._session.step_in, self._session.step_instruction)

    @_request
    def step_out(self, arguments: Json) -> None:
        self._begin(self._session.step_out(arguments["threadId"]))

    @_request
    def step_back(self, arguments: Json) -> None:
        self._step(arguments, self._session.step_back, self._session.step_back_instruction)

    @_request
    def reverse_continue(self, arguments: Json) -> None:
        self._begin(self._session.reverse())

    @_request
    def next_tick(self, arguments: Json) -> None:
        """It is no request of the protocol's, so the editor must be told that the program moves."""
        self._begin(self._session.next_tick(arguments.get("threadId")))
        self._events.append(("continued", {"threadId": self._session.running_thread(), "allThreadsContinued": True}))

    @_request
    def pause(self, arguments: Json) -> None:
        self._halt()
        thread = self._session.or_running(arguments.get("threadId"))
        self._events.append(("stopped", self._stopped("pause", Stop("step", thread))))

    def _step(self, arguments: Json, by_line: Callable[[int], Motion], by_instruction: Callable[[int], Motion]) -> None:
        self._begin(
            (by_instruction if arguments.get("granularity") == "instruction" else by_line)(arguments["threadId"])
        )

    def _begin(self, motion: Motion) -> None:
        self._halt()
        self._motion = motion

    def _halt(self) -> None:
        if self._motion:
            self._motion.close()
        self._motion = self._stop = None
        self._frames.clear()
        self._parents.clear()

    def _move(self, motion: Motion) -> None:
        try:
            next(motion)
        except StopIteration as end:
            self._halt()
            self._arrive(end.value)

    def _arrive(self, stop: Stop) -> None:
        run = self._session.run
        for failure in run.failures[self._failures_told :]:
            self._print(f"{failure}\n", "stderr")
        self._failures_told = max(self._failures_told, len(run.failures))
        if stop.reason != "end":
            self._stop = stop
            if stop.text and stop.reason != "failure":
                self._print(f"tick {run.base.ticks}: {stop.text}\n", "console")
            self._events.append(("stopped", self._stopped(_REASONS.get(stop.reason, stop.reason), stop)))
            return
        has_failed = (
            bool(run.failures) if run.scenario.expectations else any(host.chip.fault for host in run.base.hosts)
        )
        verdict = "" if not run.scenario.expectations else ": FAIL" if has_failed else ": PASS"
        self._print(f"The run ended after tick {run.base.ticks}{verdict}\n", "console")
        self._events += [("exited", {"exitCode": int(has_failed)}), ("terminated", {})]

    def _stopped(self, reason: str, stop: Stop) -> Json:
        run = self._session.run
        moment = f"{'after' if run.is_between_ticks else 'in'} tick {run.base.ticks}"
        return {
            "reason": reason,
            "description": f"Paused {moment}",
            "text": stop.text,
            "threadId": stop.thread,
            "allThreadsStopped": True,
            "hitBreakpointIds": list(stop.triggers),
        }

    def _print(self, text: str, category: str = "stdout") -> None:
        self._events.append(("output", {"category": category, "output": text}))

    # Looking

    @_request
    def threads(self, arguments: Json) -> Json:
        return {
            "threads": [{"id": each.id, "name": each.name} for each in (self._loaded.threads() if self._loaded else ())]
        }

    @_request
    def stack_trace(self, arguments: Json) -> Json:
        frames = self._session.frames(arguments["threadId"])
        wanted = frames[arguments.get("startFrame") or 0 :][: arguments.get("levels") or None]
        return {"stackFrames": [*map(self._frame, wanted)], "totalFrames": len(frames)}

    def _frame(self, frame: Frame) -> Json:
        self._frames[id := next(self._ids)] = frame
        address = self._disassembly.address(frame.host.script, frame.line)
        found: Json = {"id": id, "name": frame.function, "line": 0, "column": 0, "instructionPointerReference": address}
        if origin := frame.origin:
            found |= {
                "source": _source(origin.file),
                "line": origin.line - self._line_shift,
                "column": 1 - self._column_shift,
            }
        return found

    @_request
    def scopes(self, arguments: Json) -> Json:
        frame = self._frames[arguments["frameId"]]
        hints = {"Locals": {"presentationHint": "locals"}, "Registers": {"presentationHint": "registers"}}
        return {
            "scopes": [
                {"name": each.name, "variablesReference": self._reference(each, frame), "expensive": False}
                | hints.get(each.name, {})
                for each in self._session.scopes(frame)
            ]
        }

    @_request
    def variables(self, arguments: Json) -> Json:
        parent, frame = self._parents[arguments["variablesReference"]]
        return {
            "variables": [
                {"name": each.name, "value": each.value, "evaluateName": each.expression, **self._about(each, frame)}
                for each in (parent.children() if parent.children else ())
            ]
        }

    @_request
    def evaluate(self, arguments: Json) -> Json:
        frame, edits = self._frames.get(arguments.get("frameId", 0)), self._session.edits
        item = self._session.evaluate(arguments["expression"], frame, may_assign=arguments.get("context") == "repl")
        if self._session.edits != edits:
            self._events.append(("invalidated", {"areas": ["variables"]}))
        return {"result": item.value, **self._about(item, frame)}

    @_request
    def set_variable(self, arguments: Json) -> Json:
        return self._assign(*self._named(arguments), arguments["value"])

    @_request
    def set_expression(self, arguments: Json) -> Json:
        return self._assign(arguments["expression"], self._frames.get(arguments.get("frameId", 0)), arguments["value"])

    @_request
    def exception_info(self, arguments: Json) -> Json:
        if self._stop is None or self._stop.reason not in ("fault", "failure"):
            raise SetupError("the run has not stopped at a fault or a failed expectation")
        name = "Fault" if self._stop.reason == "fault" else "Failed expectation"
        return {"exceptionId": name, "description": self._stop.text, "breakMode": "always"}

    @_request
    def disassemble(self, arguments: Json) -> Json:
        offset = (arguments.get("offset") or 0) + (arguments.get("instructionOffset") or 0)
        instructions = []
        for address, text, origin in self._disassembly.lines(
            arguments["memoryReference"], offset, arguments["instructionCount"]
        ):
            found: Json = {
                "address": address,
                "instruction": text or "",
                "presentationHint": "invalid" if text is None else "normal",
            }
            instructions.append(
                found | ({"location": _source(origin.file), "line": origin.line - self._line_shift} if origin else {})
            )
        return {"instructions": instructions}

    def _assign(self, target: str, frame: Frame | None, value: str) -> Json:
        item = self._session.assign(target, value, frame)
        self._events.append(("invalidated", {"areas": ["variables"]}))
        return {"value": item.value, **self._about(item, frame)}

    def _named(self, arguments: Json) -> tuple[str, Frame | None]:
        """The expression for a child of a variable, or the one that stands in for its name."""
        if not arguments.get("variablesReference"):
            return arguments["name"], self._frames.get(arguments.get("frameId", 0))
        parent, frame = self._parents[arguments["variablesReference"]]
        for child in parent.children() if parent.children else ():
            if child.name == arguments["name"] and child.expression:
                return child.expression, frame
        raise SetupError(f"'{arguments['name']}' is no single value; choose one inside it")

    def _about(self, item: Item, frame: Frame | None) -> Json:
        return {"type": item.type, "variablesReference": self._reference(item, frame)}

    def _reference(self, item: Item, frame: Frame | None) -> int:
        if item.children is None:
            return 0
        self._parents[id := next(self._ids)] = item, frame
        return id


def _read_launch(arguments: Json) -> Launch:
    def given(key: str, kind: type[_Given], wording: str) -> _Given | None:
        value = arguments.get(key)
        if value is not None and (type(value) is not kind or (isinstance(value, int) and value < 0)):
            raise SetupError(f"'{key}' of the launch configuration must be {wording}")
        return value

    program = arguments.get("program") or []
    files = program if isinstance(program, list) else [program]
    if not all(isinstance(name, str) for name in files):
        raise SetupError("'program' of the launch configuration must be a path, or a list of them")
    return Launch(
        files,
        given("scenario", str, "a path"),
        given("chip", str, "a name"),
        bool(given("optimize", bool, "true or false")),
        given("ticks", int, "a whole number"),
        given("seed", int, "a whole number"),
    )


def _source(file: str) -> Json:
    return {"name": Path(file).name, "path": str(Path(file).absolute())}
