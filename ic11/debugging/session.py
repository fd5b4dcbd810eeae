"""A debugger for one run of a base: its threads, its stops, and the motions between them.

A motion is a generator. It yields every few milliseconds, so that its caller can listen to the user, and returns the
`Stop`. To pause, close it.
"""

import contextlib
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from ic11.debugging.calls import Call, Task
from ic11.debugging.inspection import Checked, Inspector, split_assignment
from ic11.debugging.items import BaseItems, Item
from ic11.debugging.timeline import Run, Timeline
from ic11.debugging.triggers import Breakpoint, Breakpoints, Watchpoint
from ic11.diagnostics import DISK, Files
from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.values import same_value
from ic11_emulator.errors import SetupError
from ic11_emulator.program.script import Origin, Script
from ic11_emulator.scenarios.scenario import Scenario
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.places import find_places

_STEPS_IN_A_SLICE = 2_000
_THREADS_OF_A_CHIP = 1_000
Reason = Literal["start", "step", "tick", "breakpoint", "change", "fault", "failure", "end"]


class Stop(NamedTuple):
    reason: Reason
    thread: int
    text: str = ""
    triggers: tuple[int, ...] = ()
    """The ids of the breakpoints or watchpoints."""


Motion = Generator[None, None, Stop]
_Goal = Callable[[], Stop | None]


class Thread(NamedTuple):
    """A chip, or one of its tasks."""

    id: int
    name: str
    host: Host
    task: Task


class Frame(NamedTuple):
    host: Host
    call: Call | None
    """None before `main` has begun and after it has returned."""
    function: str
    origin: Origin | None
    line: int
    """The line of IC10."""


def finish(motion: Motion) -> Stop:
    """For a caller that has nothing else to do."""
    while True:
        try:
            next(motion)
        except StopIteration as end:
            stop: Stop = end.value
            return stop


class Session:
    """It starts before the first tick. `on_print` gets what `printf` prints, except in a replay."""

    def __init__(
        self, scenario: Scenario, files: Files = DISK, on_print: Callable[[str], None] = lambda text: None
    ) -> None:
        self.base = scenario.base
        self.base.on_print.append(lambda host, text: None if self._is_replaying else on_print(text))
        self.run, self.items = Run(scenario), BaseItems(self.base)
        self.watchpoints: Sequence[Watchpoint] = ()
        self.edits = 0
        self.stops_on_fault = self.stops_on_failure = True
        self._timeline, self._breakpoints = Timeline(self.run), Breakpoints(files)
        self._conditions: dict[tuple[Host, int, str], tuple[Script, Checked]] = {}
        self._seen: tuple[Sequence[Watchpoint], list[Mapping[str, float]]] = (), []
        self._is_replaying = False
        self._last_host = self.base.hosts[0]

    # Looking

    def threads(self) -> list[Thread]:
        found = []
        for host in self.base.hosts:
            tasks = self.run.calls_of(host).tasks
            for task in [each for each in tasks if not each.has_ended] or tasks[:1]:
                function = task.calls[0].function if task.calls else ""
                name = f"{host.key}: {function}[{task.number - 1}]" if task.number else host.key
                found.append(Thread(self._id_of(host, task), name, host, task))
        return found

    def thread(self, id: int) -> Thread:
        found = next((each for each in self.threads() if each.id == id), None)
        if found is None:
            raise SetupError(f"there is no thread {id} now")
        return found

    def running_thread(self) -> int:
        """The one whose turn it is, or was last."""
        host = self.run.upcoming or self._last_host
        return self._current_of(host)

    def or_running(self, thread: int | None) -> int:
        """The thread, while there is one."""
        return thread if thread and any(each.id == thread for each in self.threads()) else self.running_thread()

    def frames(self, thread: int) -> list[Frame]:
        """The innermost comes first."""
        _, _, host, task = self.thread(thread)
        script, chip = host.script, host.chip
        frames = [
            Frame(host, call, call.function, script.origin(call.line), call.line) for call in reversed(task.calls)
        ]
        if not frames:
            return [
                Frame(
                    host,
                    None,
                    f"({chip.state})" if task.has_ended else "(starting)",
                    script.origin(chip.line),
                    chip.line,
                )
            ]
        if task is self.run.calls_of(host).current and chip.state != "ended":
            origin = script.origin(chip.line) if chip.fault else None
            frames[0] = frames[0]._replace(line=chip.line, origin=origin or frames[0].origin)
        return frames

    def scopes(self, frame: Frame) -> list[Item]:
        inspector, items, host = self._inspector(frame), self.items, frame.host
        scopes: dict[str, Callable[[], Iterable[Item]]] = {}
        if inspector.has_variables:
            scopes |= {"Locals": inspector.locals, "Globals": inspector.globals}
        scopes |= {
            "Devices": items.everything,
            "Registers": partial(items.registers, host),
            "Stack": partial(items.stack, host),
        }
        return [Item(name, "", children=children) for name, children in scopes.items()]

    def evaluate(self, text: str, frame: Frame | None = None, *, may_assign: bool = False) -> Item:
        """Raises `SetupError`, as all do that take an expression."""
        if may_assign and (sides := split_assignment(text)):
            return self.assign(*sides, frame)
        return self._inspector(frame).evaluate(text)

    def assign(self, target: str, value: str, frame: Frame | None = None) -> Item:
        """Change a variable, a register or a value of the base."""
        self._inspector(frame).assign(target, value)
        self._timeline.note_edit()
        self.edits += 1
        self._seen = (), []
        return self._inspector(frame).evaluate(target)

    # Triggers

    def set_breakpoints(self, file: str, breakpoints: Sequence[Breakpoint]) -> list[int | str]:
        """Replace those of a file. Gives for each the line that it has moved to, or why it cannot stop the run."""
        self._breakpoints.set(file, breakpoints)
        return [self._verify(file, each) for each in breakpoints]

    def lasting_name(self, text: str, frame: Frame | None = None) -> str | None:
        """The place that an expression stands for now, unless it is a local."""
        return self._inspector(frame).lasting_name(text)

    def watchpoint(self, text: str, frame: Frame | None = None, condition: str = "", id: int = 0) -> Watchpoint:
        """For `watchpoints`. A local is watched in this call alone."""
        inspector = self._inspector(frame)
        host, call = (frame.host, frame.call) if frame else (self.base.hosts[0], None)
        test = inspector.check(condition) if condition else None
        with contextlib.suppress(SetupError):
            text = inspector.lasting_name(text) or text
        try:
            places = {place.name: place for place in find_places(self.base, text)}
        except SetupError:
            if call is None:
                raise
            places = {}

        def looking() -> Inspector | None:
            """A replay makes the call anew, so it is known by its serial."""
            calls = (each for task in self.run.calls_of(host).tasks for each in task.calls)
            live = next((each for each in calls if call and each.serial == call.serial), None)
            return Inspector(self.base, self.items, host, live, -1) if live or places else None

        def holds() -> bool:
            return test is None or (now := looking()) is None or any(now.cells(test))

        if places:
            spell, is_in_memory = self.items.names.at, all(place.variables for place in places.values())
            read = partial(self._read, places)
            return Watchpoint(text, read, lambda name, value: spell(places[name], value), holds, id, is_in_memory)
        checked = inspector.check(text)
        parts = {part.text: checked._replace(object=part) for part in checked.object.scalars()}

        def read_local() -> Mapping[str, float]:
            with contextlib.suppress(SetupError):
                if now := looking():
                    return {name: now.cells(part)[0] for name, part in parts.items()}
            return {}

        return Watchpoint(text, read_local, lambda name, value: inspector.spell(parts[name], value), holds, id)

    # Motions

    def resume(self) -> Motion:
        return self._forward(lambda: None)

    def start(self) -> Motion:
        """To the first statement."""
        return self._forward(lambda: Stop("start", self._current_of(self.run.arrived)) if self.run.arrived else None)

    def step_in(self, thread: int) -> Motion:
        return self._forward(self._arrival_in(thread, None))

    def step_over(self, thread: int) -> Motion:
        return self._forward(self._arrival_in(thread, self.thread(thread).task.calls or None))

    def step_out(self, thread: int) -> Motion:
        """Out of a thread's first function, it goes to the end of the tick."""
        callers = self.thread(thread).task.calls[:-1]
        return self._forward(self._arrival_in(thread, callers)) if callers else self.next_tick(thread)

    def step_instruction(self, thread: int) -> Motion:
        return self._forward(self._line_of(thread))

    def next_tick(self, thread: int | None = None) -> Motion:
        """To the end of this tick or, from there, of the next."""
        return self._forward(lambda: Stop("tick", self.or_running(thread)) if self.run.is_between_ticks else None)

    def step_back(self, thread: int) -> Motion:
        """To the line before, over calls."""
        return self._backward(self._arrival_in(thread, self.thread(thread).task.calls or None))

    def step_back_instruction(self, thread: int) -> Motion:
        return self._backward(self._line_of(thread))

    def reverse(self) -> Motion:
        """To the last stop before now that a trigger would have made, or else to the first statement."""
        return self._backward(lambda: None)

    def _forward(self, goal: _Goal) -> Motion:
        self._seen = (), []
        while not self.run.is_over:
            for _ in range(_STEPS_IN_A_SLICE):
                if stop := self._step(goal):
                    return stop
                if self.run.is_over:
                    break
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
                start, self._seen = run.clock, ((), [])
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

    def _step(self, goal: _Goal) -> Stop | None:
        run, base = self.run, self.base
        if self._seen[0] is not self.watchpoints:
            self._seen = self.watchpoints, [each.read() for each in self.watchpoints]
        failures, bursts, host = len(run.failures), len(base.site.bursts), run.upcoming
        self._last_host = host or self._last_host
        spares_memory = bool(self.watchpoints and host and host.chip.changes_only_registers(host.chip.line))
        self._timeline.step()
        changed = self._change(host, spares_memory) if self.watchpoints else None
        if run.faulted and self.stops_on_fault:
            return Stop("fault", self._current_of(run.faulted), str(run.faulted.chip.fault))
        if len(base.site.bursts) > bursts and self.stops_on_fault:
            return Stop("fault", self.running_thread(), str([*base.site.bursts.values()][-1]))
        if len(run.failures) > failures and self.stops_on_failure and (new := self._unmet(failures)):
            return Stop("failure", self.running_thread(), new)
        return changed or (run.arrived and self._breakpoint(run.arrived)) or goal()

    def _unmet(self, known: int) -> str:
        """A fault has had its own stop."""
        return "\n".join(str(each) for each in self.run.failures[known:] if not (each.is_fault and self.stops_on_fault))

    def _change(self, host: Host | None, spares_memory: bool) -> Stop | None:
        watchpoints, seen = self._seen
        texts, triggers = [], []
        for index, each in enumerate(watchpoints):
            if spares_memory and each.is_in_memory:
                continue
            before, after = seen[index], each.read()
            seen[index] = after
            changed = [name for name in after if name in before and not same_value(before[name], after[name])]
            if changed and _passes(each.holds):
                texts += [
                    f"{name}: {each.spell(name, before[name])} -> {each.spell(name, after[name])}" for name in changed
                ]
                triggers.append(each.id)
        return (
            Stop("change", self._current_of(host or self._last_host), "\n".join(texts), tuple(triggers))
            if texts
            else None
        )

    def _breakpoint(self, host: Host) -> Stop | None:
        call = self.run.calls_of(host).current.calls[-1]
        hit, problems = [], []
        for each in self._breakpoints.at(host.script, call.line):
            try:
                if not each.condition or self._holds(each.condition, host, call):
                    hit.append(each.id)
            except SetupError as error:
                hit.append(each.id)
                problems.append(f"the condition '{each.condition}' has no value: {error}")
        return Stop("breakpoint", self._current_of(host), "\n".join(problems), tuple(hit)) if hit else None

    def _holds(self, condition: str, host: Host, call: Call) -> bool:
        inspector, key = Inspector(self.base, self.items, host, call, call.line), (host, call.line, condition)
        if key not in self._conditions or self._conditions[key][0] is not host.script:
            self._conditions[key] = host.script, inspector.check(condition)
        return any(inspector.cells(self._conditions[key][1]))

    def _verify(self, file: str, breakpoint: Breakpoint) -> int | str:
        for host in self.base.hosts:
            for line in self._breakpoints.stops(host.script, file, breakpoint.line)[:1]:
                try:
                    if breakpoint.condition and host.variables:  # The aliases of IC10 are not known until they run.
                        Inspector(self.base, self.items, host, None, line).check(breakpoint.condition)
                except SetupError as error:
                    return str(error)
                return origin.line if (origin := host.script.origin(line)) else breakpoint.line
        return "no chip has code from this line on"

    def _read(self, places: Mapping[str, Place]) -> Mapping[str, float]:
        """A write that lands after the tick counts at once, so that the run stops at its line."""
        pending = {name: self.base.deferred_to(name) for name, place in places.items() if place.is_announced}
        return {name: place.read() if (value := pending.get(name)) is None else value for name, place in places.items()}

    def _arrival_in(self, thread: int, calls: Sequence[Call] | None) -> _Goal:
        """A new line in one of these calls. Once the thread has ended, any line will do."""
        _, _, host, task = self.thread(thread)
        serials = None if calls is None else {call.serial for call in calls}
        script = host.script

        def goal() -> Stop | None:
            arrived = self.run.arrived
            if arrived is None:
                return None
            current = self.run.calls_of(arrived).current
            if arrived is host and current.number == task.number:
                is_there = serials is None or current.calls[-1].serial in serials or host.script is not script
            else:
                is_there = not self._is_replaying and all(
                    each.id != thread or each.task.has_ended for each in self.threads()
                )
            return Stop("step", self._current_of(arrived)) if is_there else None

        return goal

    def _line_of(self, thread: int) -> _Goal:
        host = self.thread(thread).host
        return lambda: Stop("step", self._current_of(host)) if self.run.upcoming is host else None

    def _inspector(self, frame: Frame | None) -> Inspector:
        host, call = (frame.host, frame.call) if frame else (self.base.hosts[0], None)
        return Inspector(self.base, self.items, host, call, call.line if call else -1)

    def _id_of(self, host: Host, task: Task) -> int:
        return self.base.hosts.index(host) * _THREADS_OF_A_CHIP + task.number + 1

    def _current_of(self, host: Host) -> int:
        calls = self.run.calls_of(host)
        live = [each for each in (calls.current, *calls.tasks) if not each.has_ended]
        return self._id_of(host, live[0] if live else calls.tasks[0])


def _passes(test: Callable[[], bool]) -> bool:
    """A condition that has no value stops the run, so that the user finds out."""
    try:
        return test()
    except SetupError:
        return True
