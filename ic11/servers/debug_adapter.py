"""Answers an editor's debugger from a `Session`: the loop of requests, and a session's start and end."""

from collections.abc import Callable

from ic11.debugging.session import Session
from ic11.diagnostics import CompileError, render
from ic11.servers import dap_breakpoints, dap_motions, dap_questions
from ic11.servers.dap_launch import Launch, read_launch
from ic11.servers.dap_wire import Json, Wire
from ic11.servers.debuggee import Debuggee
from ic11_emulator.errors import SetupError
from ic11_emulator.scenarios.scenario import Scenario

_FEATURES = (
    *("ConfigurationDoneRequest", "ConditionalBreakpoints", "DataBreakpoints", "DisassembleRequest", "StepBack"),
    *("EvaluateForHovers", "ExceptionInfoRequest", "SetExpression", "SetVariable", "SteppingGranularity"),
)
_REQUESTS = {**dap_breakpoints.requests, **dap_motions.requests, **dap_questions.requests}


class Adapter:
    def __init__(self, wire: Wire, load: Callable[[Launch], Scenario]) -> None:
        self._wire, self._load, self._debuggee = wire, load, Debuggee()

    def serve(self) -> None:
        debuggee = self._debuggee
        while True:
            if debuggee.motion and not self._wire.has_request:
                debuggee.move(debuggee.motion)
            elif (request := self._wire.receive()) is None:
                return
            elif request.get("command") == "disconnect":
                self._wire.answer(request, None)
                return
            else:
                self._handle(request)
            for event, body in debuggee.events:
                self._wire.announce(event, **body)
            debuggee.events.clear()

    def _handle(self, request: Json) -> None:
        command = str(request.get("command"))
        try:
            self._wire.answer(request, self._answer(command, request.get("arguments") or {}))
        except CompileError as error:
            self._debuggee.print("".join(map(render, error.diagnostics)), "stderr")
            first = next(each for each in error.diagnostics if each.severity == "error")
            self._wire.refuse(request, f"{first.span}: {first.message}" if first.span else first.message, is_shown=True)
        except SetupError as error:
            self._wire.refuse(request, str(error), is_shown=command == "launch")
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            self._wire.refuse(request, f"cannot use the arguments of '{command}': {error!r}", is_shown=False)
        except Exception as error:  # A hover that meets a bug should not end the session.
            self._wire.refuse(request, f"'{command}' failed with {error!r}; this is a bug in ic11", is_shown=True)

    def _answer(self, command: str, arguments: Json) -> Json | None:
        debuggee = self._debuggee
        match command:
            case "initialize":
                return self._initialize(arguments)
            case "launch":
                self._launch(arguments)
            case "configurationDone":
                debuggee.begin(debuggee.session.start() if debuggee.stops_on_entry else debuggee.session.resume())
            case "nextTick":
                # It is not the protocol's, so the editor must be told that the program moves. That precedes the answer,
                # because VS Code loses the description of a stop that directly follows this event.
                debuggee.begin(debuggee.session.next_tick(arguments.get("threadId")))
                self._wire.announce("continued", threadId=debuggee.session.running_thread(), allThreadsContinued=True)
            case _ if command in _REQUESTS:
                return _REQUESTS[command](debuggee, arguments)
            case _:
                raise SetupError(f"ic11 does not know the request '{command}'")
        return None

    def _initialize(self, arguments: Json) -> Json:
        self._debuggee.line_shift = not arguments.get("linesStartAt1", True)
        self._debuggee.column_shift = not arguments.get("columnsStartAt1", True)
        filters = [{"filter": name, "label": text, "default": True} for name, text in dap_breakpoints.FILTERS.items()]
        return {**{f"supports{name}": True for name in _FEATURES}, "exceptionBreakpointFilters": filters}

    def _launch(self, arguments: Json) -> None:
        """Breakpoints can be placed only in a program, so the editor is asked for them after this."""
        debuggee = self._debuggee
        debuggee.loaded = session = Session(self._load(read_launch(arguments)), on_print=debuggee.print)
        debuggee.stops_on_entry = bool(arguments.get("stopOnEntry"))
        if arguments.get("noDebug"):
            debuggee.stops_on_entry = session.stops_on_fault = session.stops_on_failure = False
        debuggee.announce("initialized")
