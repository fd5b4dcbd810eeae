"""A run in the debugger, moved on a slice at a time, so that the page can pause it by asking no further."""

import time
from collections import deque
from contextlib import closing

import attrs

from ic11.debugging.breakpoints import Breakpoint
from ic11.debugging.builds import NO_LIMIT, debug_script
from ic11.debugging.session import Motion, Session, Stop
from ic11.playground.bases import ScriptLoader
from ic11.playground.cards import device_cards, line_of, variable_groups
from ic11.playground.json_forms import Json, plotted
from ic11.playground.mentions import mentioned_properties
from ic11.playground.workspace import Workspace
from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.units import own_unit
from ic11_emulator.errors import SetupError
from ic11_emulator.scenarios.scenario import lone_chip, read_scenario
from ic11_emulator.world.notices import notices
from ic11_emulator.world.places import find_place

_SLICE_SECONDS = 0.1
_MOST_PRINTED = 100


class Running:
    def __init__(self) -> None:
        self._current: tuple[object, _Run] | None = None

    def run(self, workspace: Workspace, setup: Json, view: Json, action: Json) -> Json:
        """Does the action, and gives the view. Another workspace or setup than the last starts a new run."""
        is_new = self._current is None or self._current[0] != (workspace, setup)
        if self._current is None or is_new:
            self._current = (workspace, setup), _Run(workspace, setup["file"], setup["scenario"])
        return {"isNew": is_new, **self._current[1].answer(action, **view)}


@attrs.define
class _Plot:
    """The values since the last answer."""

    place: Place
    ticks: list[int] = attrs.Factory(list)
    values: list[float | None] = attrs.Factory(list)


class _Run:
    def __init__(self, workspace: Workspace, file: str, scenario_file: str | None) -> None:
        load = ScriptLoader(workspace, debug_script)
        if scenario_file is None:
            scenario = lone_chip(load.load(*workspace.build(file)[:2]), workspace.path(file))
        else:  # The base is there to be played with, for as long as the user likes.
            scenario = attrs.evolve(read_scenario(workspace.path(scenario_file), load), ticks=NO_LIMIT, expectations=[])
        self._workspace = workspace
        self._printed: deque[str] = deque(maxlen=_MOST_PRINTED)
        self._session = Session(scenario, on_print=self._print)
        self._mentioned = mentioned_properties(self._session.base)
        self._stop: Stop | None = None
        self._breakpoints: dict[str, list[int]] = {}
        self._plots: dict[str, _Plot | str] = {}
        """Or why the text names no place."""
        self._ticks_done = 0

    def answer(
        self, action: Json, breakpoints: dict[str, list[int]], plots: list[str], opened: list[str], thread: int | None
    ) -> Json:
        session = self._session
        self._set_breakpoints(breakpoints)
        self._plots = {text: self._plots.get(text) or self._plot(text) for text in plots}
        thread = session.or_running(thread or (self._stop and self._stop.thread))
        refusal = self._act(action, thread)
        has_moved = action["kind"] in ("ticks", "line")
        thread = self._stop.thread if self._stop and has_moved else session.or_running(thread)
        return {
            "tick": session.base.ticks,
            "ticksDone": self._ticks_done,
            "isOver": session.run.is_over,
            "stop": self._stop and self._describe(self._stop),
            "refusal": refusal,
            "thread": thread,
            "threads": [{"id": each.id, "name": each.name} for each in session.threads()],
            "variables": [*variable_groups(session, thread, opened)],
            "cards": device_cards(session, self._mentioned, opened),
            "plots": [self._hand_over(text, plot) for text, plot in self._plots.items()],
            "printed": [*self._printed],
            "notices": [self._workspace.plain(each) for each in notices(session.base)],
        }

    def _act(self, action: Json, thread: int) -> str | None:
        """Gives the reason why a value cannot be set."""
        session, deadline = self._session, time.monotonic() + _SLICE_SECONDS
        match action:
            case {"kind": "ticks", "count": count}:
                goal = self._ticks_done + count
                self._move(session.next_tick(), deadline)
                while self._ticks_done < goal and self._stop is None and time.monotonic() < deadline:
                    self._move(session.next_tick(), deadline)
            case {"kind": "line"}:
                self._move(session.step_in(thread), deadline + 10 * _SLICE_SECONDS)
            case {"kind": "assign", "target": target, "value": value, "frame": depth}:
                frames = session.frames(thread)
                try:
                    session.assign(target, value, None if depth is None else frames[min(depth, len(frames) - 1)])
                except SetupError as error:
                    return self._workspace.plain(str(error))
        return None

    def _move(self, motion: Motion, deadline: float) -> None:
        """To the motion's stop or, if that takes too long, to wherever it has come."""
        session, self._stop = self._session, None
        with closing(motion):
            try:
                next(motion)
                while time.monotonic() < deadline:
                    next(motion)
            except StopIteration as end:
                self._stop = None if end.value.reason == "tick" else end.value
        self._ticks_done = session.base.ticks - (not session.run.is_between_ticks)
        if session.run.is_between_ticks:
            for plot in self._plots.values():
                if isinstance(plot, _Plot):
                    plot.ticks.append(self._ticks_done)
                    plot.values.append(plotted(plot.place.read()))

    def _print(self, text: str) -> None:
        self._printed.append(f"{self._session.base.ticks}: {text.rstrip()}")

    def _set_breakpoints(self, breakpoints: dict[str, list[int]]) -> None:
        for file in self._workspace.files if breakpoints != self._breakpoints else ():
            self._session.set_breakpoints(
                str(self._workspace.path(file)), [*map(Breakpoint, breakpoints.get(file, ()))]
            )
        self._breakpoints = breakpoints

    def _plot(self, text: str) -> _Plot | str:
        try:
            return _Plot(find_place(self._session.base, text))
        except SetupError as error:
            return self._workspace.plain(str(error))

    def _hand_over(self, text: str, plot: _Plot | str) -> Json:
        if isinstance(plot, str):
            return {"place": text, "unit": "", "ticks": [], "values": [], "failure": plot}
        self._plots[text] = _Plot(plot.place)
        now = self._session.items.names.at(plot.place, plot.place.read(), exact=False)
        unit = own_unit(plot.place.dimension).strip()
        return {"place": text, "unit": unit, "ticks": plot.ticks, "values": plot.values, "now": now}

    def _describe(self, stop: Stop) -> Json:
        frame = self._session.frames(self._session.or_running(stop.thread))[0]
        place = None if stop.reason == "end" else line_of(frame)
        return {"reason": stop.reason, "text": self._workspace.plain(stop.text), "place": place}
