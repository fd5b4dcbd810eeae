"""A debugger for one run of a base: what it shows, where it stops, and the motions between the stops.

A motion is a generator. It yields every few milliseconds, so that its caller can listen to the user, and returns the
`Stop`. To pause, close it.
"""

import contextlib
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from ic11.debugging.breakpoints import Breakpoints
from ic11.debugging.calls import Call
from ic11.debugging.inspection import Inspector, split_assignment
from ic11.debugging.items import BaseItems, Item, Subject
from ic11.debugging.threads import Frame, Thread, all_threads, current_thread, find_thread, frames_of
from ic11.debugging.timeline import Run, Timeline
from ic11.debugging.watchpoints import Watchpoint, make_watchpoint
from ic11.diagnostics import DISK, Files
from ic11_emulator.errors import SetupError
from ic11_emulator.scenarios.scenario import Scenario
from ic11_emulator.world.changes import Author
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.places import find_place

_STEPS_IN_A_SLICE = 2_000
Reason = Literal["start", "step", "tick", "breakpoint", "change", "fault", "failure", "end"]


class Stop(NamedTuple):
    reason: Reason
    thread: int
    text: str = ""
    triggers: tuple[int, ...] = ()
    """The ids of the breakpoints or watchpoints."""


Motion = Generator[None, None, Stop]
_Goal = Callable[[], Stop | None]


class Session:
    """It starts before the first tick. `on_print` gets what `printf` prints, except in a replay.

    Whatever takes an expression or a thread raises `SetupError` for a wrong one.
    """

    def __init__(
        self, scenario: Scenario, files: Files = DISK, on_print: Callable[[str], None] = lambda text: None
    ) -> None:
        self.base = scenario.base
        self.base.on_print.append(lambda host, text: None if self._is_replaying else on_print(text))
        self.run, self.items = Run(scenario), BaseItems(self.base)
        self.stops_on_fault = self.stops_on_failure = True
        self.edits = 0
        self._timeline, self._breakpoints = Timeline(self.run), Breakpoints(self.items, files)
        self.set_breakpoints = self._breakpoints.set
        self._watchpoints: Sequence[Watchpoint] = ()
        self._is_replaying = False

    # Looking

    def threads(self) -> list[Thread]:
        return all_threads(self.run)

    def running_thread(self) -> int:
        """The one whose turn it is, or was last."""
        return current_thread(self.run, self.run.upcoming or self.run.latest)

    def or_running(self, thread: int | None) -> int:
        """The thread, while there is one."""
        return thread if thread and any(each.id == thread for each in self.threads()) else self.running_thread()

    def frames(self, thread: int) -> list[Frame]:
        return frames_of(self.run, find_thread(self.run, thread))

    def scopes(self, frame: Frame) -> list[Item]:
        inspector, items, host = self._inspector(frame), self.items, frame.host
        scopes: dict[str, Callable[[], Iterable[Item]]] = {}
        if inspector.has_variables:
            scopes |= {"Locals": inspector.locals, "Globals": inspector.globals}
        scopes |= {"Devices": items.everything}
        scopes |= {"Registers": partial(items.registers, host), "Stack": partial(items.stack, host)}
        return [Item(name, "", children=children) for name, children in scopes.items()]

    def evaluate(self, text: str, frame: Frame | None = None, *, may_assign: bool = False) -> Item:
        inspector = self._inspector(frame)
        if may_assign and (sides := split_assignment(text)):
            return self.assign(*sides, frame)
        if may_assign and (update := inspector.update_in(text)):
            return self._edited(inspector.item(update))
        return inspector.evaluate(text)

    def assign(self, target: Subject | str, value: str, frame: Frame | None = None) -> Item:
        """Change a variable, a register or a value of the base."""
        inspector, subject = self._inspector(frame), self._subject(target, frame)
        inspector.assign(subject, value)
        return self._edited(inspector.item(subject))

    def lasting_name(self, target: Subject | str, frame: Frame | None = None) -> str | None:
        """The place that it stands for now. A local has none."""
        return self._inspector(frame).lasting_name(self._subject(target, frame))

    def watchpoint(
        self, target: Subject | str, frame: Frame | None = None, condition: str = "", id: int = 0
    ) -> Watchpoint:
        """It has an effect once it is among the `watchpoints`."""
        with contextlib.suppress(SetupError):
            target = self._subject(target, frame)
        return make_watchpoint(target, self.run, self.items, self._or_outermost(frame), condition, id)

    @property
    def watchpoints(self) -> Sequence[Watchpoint]:
        return self._watchpoints

    @watchpoints.setter
    def watchpoints(self, watchpoints: Sequence[Watchpoint]) -> None:
        self._watchpoints = watchpoints
        self._look()

    def _subject(self, target: Subject | str, frame: Frame | None) -> Subject:
        """Outside any frame, the base's names come before the program's, as they do in a scenario."""
        if isinstance(target, str) and frame is None:
            with contextlib.suppress(SetupError):
                if not (place := find_place(self.base, target)).spell:
                    return place
        return self._inspector(frame).resolve(target) if isinstance(target, str) else target

    def _edited(self, result: Item) -> Item:
        self._timeline.note_edit()
        self.edits += 1
        self._look()
        return result

    def _inspector(self, frame: Frame | None) -> Inspector:
        return Inspector.of(self.items, self._or_outermost(frame))

    def _or_outermost(self, frame: Frame | None) -> Frame:
        return frame or Frame(self.base.hosts[0], None, "", None, 0)

    # Motions

    def resume(self) -> Motion:
        return self._forward(lambda: None)

    def start(self) -> Motion:
        """To the first statement."""
        return self._forward(lambda: Stop("start", self.running_thread()) if self.run.arrived else None)

    def step_in(self, thread: int) -> Motion:
        return self._forward(self._arrival(thread, None))

    def step_over(self, thread: int) -> Motion:
        return self._forward(self._arrival(thread, find_thread(self.run, thread).task.calls))

    def step_out(self, thread: int) -> Motion:
        """Out of a thread's first function, it goes to the end of the tick."""
        callers = find_thread(self.run, thread).task.calls[:-1]
        return self._forward(self._arrival(thread, callers)) if callers else self.next_tick(thread)

    def step_instruction(self, thread: int) -> Motion:
        return self._forward(self._instruction(thread))

    def next_tick(self, thread: int | None = None) -> Motion:
        """To the end of this tick or, from there, of the next."""
        return self._forward(lambda: Stop("tick", self.or_running(thread)) if self.run.is_between_ticks else None)

    def step_back(self, thread: int) -> Motion:
        """To the line before, over calls."""
        return self._backward(self._arrival(thread, find_thread(self.run, thread).task.calls))

    def step_back_instruction(self, thread: int) -> Motion:
        return self._backward(self._instruction(thread))

    def reverse(self) -> Motion:
        """To the last stop before now that running would have made, or else to the first statement."""
        return self._backward(lambda: None)

    def _forward(self, goal: _Goal) -> Motion:
        self._look()
        while not self.run.is_over:
            if stop := self._step(goal):
                return stop
            if self.run.clock % _STEPS_IN_A_SLICE == 0:
                yield
        return Stop("end", self.running_thread())

    def _backward(self, goal: _Goal) -> Motion:
        """Replay the stretches between snapshots, the latest first, until one has a stop."""
        run, timeline = self.run, self._timeline
        timeline.remember()
        now = run.clock
        end, last = now - 1, None
        self._is_replaying = True
        try:
            while last is None and end > 0:
                timeline.rewind(end - 1)
                self._look()
                start = run.clock
                while run.clock < end:
                    if stop := self._step(goal):
                        last = run.clock, stop
                    if run.clock % _STEPS_IN_A_SLICE == 0:
                        yield
                end = start
            yield from self._go_to(last[0] if last else 0)
            while last is None and not run.arrived and run.clock < now:
                timeline.step()
            return last[1] if last else Stop("start", self.running_thread(), "this is the start of the run")
        except GeneratorExit:
            for _ in self._go_to(now):
                pass
            raise
        finally:
            self._is_replaying = False

    def _go_to(self, clock: int) -> Generator[None, None, None]:
        self._timeline.rewind(clock)
        while self.run.clock < clock:
            self._timeline.step()
            if self.run.clock % _STEPS_IN_A_SLICE == 0:
                yield

    def _arrival(self, thread: int, calls: Sequence[Call] | None) -> _Goal:
        """A new line of the thread, in one of these calls if there are any. Once it has ended, one of any thread."""
        run, host = self.run, find_thread(self.run, thread).host
        serials, script = {call.serial for call in calls or ()}, host.script

        def goal() -> Stop | None:
            if run.arrived is None:
                return None
            if (running := self.running_thread()) == thread:
                call = run.calls_of(host).current.calls[-1]
                is_there = not serials or call.serial in serials or host.script is not script
            else:
                is_there = not self._is_replaying and all(it.id != thread or it.task.has_ended for it in self.threads())
            return Stop("step", running) if is_there else None

        return goal

    def _instruction(self, thread: int) -> _Goal:
        host = find_thread(self.run, thread).host
        return lambda: Stop("step", self.running_thread()) if self.run.upcoming is host else None

    # Stops

    def _look(self) -> None:
        for each in self._watchpoints:
            each.look()

    def _step(self, goal: _Goal) -> Stop | None:
        run, host = self.run, self.run.upcoming
        spares_memory = bool(self._watchpoints and host and host.chip.changes_only_registers(host.chip.line))
        self._timeline.step()
        changed = self._change(spares_memory, host) if self._watchpoints else None
        return (
            (self._trouble() if run.troubles else None) or changed or (run.arrived and self._hit(run.arrived)) or goal()
        )

    def _trouble(self) -> Stop | None:
        thread = current_thread(self.run, self.run.latest)
        reason: Reason
        for reason, is_wanted in (("fault", self.stops_on_fault), ("failure", self.stops_on_failure)):
            if is_wanted and (texts := [each.text for each in self.run.troubles if each.kind == reason]):
                return Stop(reason, thread, "\n".join(texts))
        return None

    def _change(self, spares_memory: bool, host: Host | None) -> Stop | None:
        """Without statements a chip's frame is at the next line by now, so the stop names the one that did it."""
        exposed = (each for each in self._watchpoints if not (spares_memory and each.is_in_memory))
        changes = [(each.id, text) for each in exposed for text in each.changes()]
        if changes and host and not host.script.stand_in:
            changes = [(id, f"{text}, by {Author(host.script, self.run.latest_line)}") for id, text in changes]
        return self._stop("change", self.run.latest, changes)

    def _hit(self, host: Host) -> Stop | None:
        hits = self._breakpoints.hits(host, self.run.calls_of(host).current.calls[-1])
        return self._stop("breakpoint", host, [*hits])

    def _stop(self, reason: Reason, host: Host, triggers: list[tuple[int, str]]) -> Stop | None:
        if not triggers:
            return None
        text = "\n".join(text for _, text in triggers if text)
        return Stop(reason, current_thread(self.run, host), text, tuple(dict(triggers)))
