"""What the requests of a debugger share: the session, its motion, and the numbers by which the editor names things."""

import itertools
import re
from collections.abc import Callable
from typing import TypeVar

from ic11.debugging.items import Item, Subject
from ic11.debugging.session import Motion, Session, Stop
from ic11.debugging.threads import Frame
from ic11.servers.dap_wire import Json
from ic11.servers.disassembly import Disassembly
from ic11_emulator.errors import SetupError

_REASONS = {"start": "entry", "tick": "step", "change": "data breakpoint", "fault": "exception", "failure": "exception"}
_Thing = TypeVar("_Thing")
_Handler = Callable[["Debuggee", Json], Json | None]


class Requests(dict[str, _Handler]):
    """Each is answered by the function of its name."""

    def add(self, handler: _Handler) -> _Handler:
        self[re.sub(r"_(\w?)", lambda match: match[1].upper(), handler.__name__)] = handler
        return handler


class _Numbered(dict[int, _Thing]):
    """It holds until the run moves."""

    def __missing__(self, number: int) -> _Thing:
        raise SetupError("the run has moved since this was shown")


class Debuggee:
    def __init__(self) -> None:
        self.loaded: Session | None = None
        self.motion: Motion | None = None
        self.stop: Stop | None = None
        self.events: list[tuple[str, Json]] = []
        """They follow the answer to the request that caused them."""
        self.ids = itertools.count(1)
        self.frames = _Numbered[Frame]()
        self.parents = _Numbered[tuple[Item, Frame | None]]()
        self.watched: dict[str, tuple[Subject | str, Frame | None]] = {}
        """What no text names, by the id of its watchpoint."""
        self.disassembly = Disassembly()
        self.line_shift = self.column_shift = 0
        self.stops_on_entry = False
        self._failures_told: set[str] = set()

    @property
    def session(self) -> Session:
        if self.loaded is None:
            raise SetupError("nothing has been launched")
        return self.loaded

    def announce(self, event: str, **body: object) -> None:
        self.events.append((event, body))

    def print(self, text: str, category: str = "stdout") -> None:
        """Texts in a row share an event, since a running program can print faster than an editor takes those."""
        event, body = self.events[-1] if self.events else ("", {})
        if event == "output" and body["category"] == category:
            body["output"] += text
        else:
            self.announce("output", category=category, output=text)

    def begin(self, motion: Motion) -> None:
        self.halt()
        self.motion = motion

    def halt(self) -> None:
        if self.motion:
            self.motion.close()
        self.motion = self.stop = None
        self.frames.clear()
        self.parents.clear()

    def move(self, motion: Motion) -> None:
        try:
            next(motion)
        except StopIteration as end:
            self.halt()
            self._arrive(end.value)
        except Exception as error:  # A condition that meets a bug should not end the session.
            self.halt()
            self._arrive(Stop("step", self.session.running_thread(), f"{error!r}; this is a bug in ic11"))

    def announce_stop(self, reason: str, stop: Stop) -> None:
        run = self.session.run
        self.stop = stop
        self.announce(
            "stopped",
            reason=reason,
            description=f"Paused {'after' if run.is_between_ticks else 'in'} tick {run.base.ticks}",
            text=stop.text,
            threadId=stop.thread,
            allThreadsStopped=True,
            hitBreakpointIds=list(stop.triggers),
        )

    def _arrive(self, stop: Stop) -> None:
        run = self.session.run
        for failure in map(str, run.failures):
            if failure not in self._failures_told:
                self._failures_told.add(failure)
                self.print(f"{failure}\n", "stderr")
        if stop.reason == "end":
            self._announce_end()
            return
        if stop.text and stop.reason != "failure":
            self.print(f"tick {run.base.ticks}: {stop.text}\n", "console")
        self.announce_stop(_REASONS.get(stop.reason, stop.reason), stop)

    def _announce_end(self) -> None:
        run = self.session.run
        is_test = bool(run.scenario.expectations)
        has_failed = bool(run.failures) if is_test else any(host.chip.fault for host in run.base.hosts)
        unchecked = f", and {run.open_expectations} went unchecked" if run.open_expectations else ""
        outcome = "FAIL" if has_failed else f"no expectation failed{unchecked}; only 'ic11 test' gives a PASS"
        verdict = f": {outcome}" if is_test else ""
        self.print(f"The run ended after tick {run.base.ticks}{verdict}\n", "console")
        self.announce("exited", exitCode=int(has_failed))
        self.announce("terminated")

    def frame_of(self, arguments: Json) -> Frame | None:
        return self.frames[number] if (number := arguments.get("frameId")) else None

    def named(self, arguments: Json) -> tuple[Subject | str, Frame | None]:
        """A child of a variable, or the expression that stands in for its name."""
        if not arguments.get("variablesReference"):
            return arguments["name"], self.frame_of(arguments)
        parent, frame = self.parents[arguments["variablesReference"]]
        for child in parent.children() if parent.children else ():
            if child.name == arguments["name"] and child.subject:
                return child.subject, frame
        raise SetupError(f"'{arguments['name']}' is no single value; choose one inside it")

    def reference(self, item: Item, frame: Frame | None) -> int:
        if item.children is None:
            return 0
        self.parents[id := next(self.ids)] = item, frame
        return id
