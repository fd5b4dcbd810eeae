"""Watchpoints: values whose change stops the run."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Mapping

from ic11.debugging.inspection import Inspector
from ic11.debugging.items import BaseItems, Subject
from ic11.debugging.objects import Checked
from ic11.debugging.threads import Frame
from ic11.debugging.timeline import Run
from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.values import same_value
from ic11_emulator.errors import SetupError
from ic11_emulator.world.places import find_places


class Watchpoint(ABC):
    is_in_memory = False
    """Then most lines cannot change it."""

    def __init__(self, run: Run, items: BaseItems, frame: Frame, condition: str, id: int) -> None:
        self.id = id
        self._run, self._items, self._frame = run, items, frame
        self._inspector = Inspector.of(items, frame)
        self._condition = self._inspector.check(condition) if condition else None
        self._seen: Mapping[str, float] = {}

    def look(self) -> None:
        """Changes count from now."""
        self._seen = self._read()

    def changes(self) -> list[str]:
        """Those since it last looked, if its condition holds."""
        before = self._seen
        self.look()
        changed = [name for name, new in self._seen.items() if not same_value(before.get(name, new), new)]
        if not (changed and self._holds()):
            return []
        return [
            f"{name}: {self._spell(name, before[name])} -> {self._spell(name, self._seen[name])}" for name in changed
        ]

    @abstractmethod
    def _read(self) -> Mapping[str, float]:
        """The value of each of its parts."""

    @abstractmethod
    def _spell(self, name: str, value: float) -> str: ...

    def _holds(self) -> bool:
        """A condition that has no value stops the run, so that the user finds out."""
        inspector = self._in_call() or Inspector(self._items, self._frame.host, None, -1)
        try:
            return self._condition is None or any(inspector.cells(self._condition))
        except SetupError:
            return True

    def _in_call(self) -> Inspector | None:
        """A replay makes the call anew, so it is known by its serial."""
        host, call = self._frame.host, self._frame.call
        calls = (each for task in self._run.calls_of(host).tasks for each in task.calls)
        live = next((each for each in calls if call and each.serial == call.serial), None)
        return Inspector(self._items, host, live, -1) if live else None


class _OnPlaces(Watchpoint):
    def __init__(self, places: list[Place], run: Run, items: BaseItems, frame: Frame, condition: str, id: int) -> None:
        super().__init__(run, items, frame, condition, id)
        self._places = {place.name: place for place in places}
        self.is_in_memory = all(place.variables for place in places)

    def _read(self) -> Mapping[str, float]:
        return {name: self._coming_value(place) for name, place in self._places.items()}

    def _coming_value(self, place: Place) -> float:
        """A write that lands after the tick counts at once, so that the run stops at its line."""
        deferred = self._run.base.deferred_to(place.name) if place.is_announced else None
        return place.read() if deferred is None else deferred

    def _spell(self, name: str, value: float) -> str:
        return self._items.names.at(self._places[name], value, exact=False)


class _OnObject(Watchpoint):
    """A local has no value while its call is not under way."""

    def __init__(self, whole: Checked, run: Run, items: BaseItems, frame: Frame, condition: str, id: int) -> None:
        super().__init__(run, items, frame, condition, id)
        static = self._inspector.static_behind(whole)
        whole, self.is_in_memory = static or whole, static is not None
        self._is_local = static is None and frame.call is not None
        self._parts = {part.text: whole._replace(object=part) for part in whole.object.scalars()}

    def _read(self) -> Mapping[str, float]:
        with contextlib.suppress(SetupError):
            if inspector := self._in_call() if self._is_local else Inspector(self._items, self._frame.host, None, -1):
                return {name: inspector.cells(part)[0] for name, part in self._parts.items()}
        return {}

    def _spell(self, name: str, value: float) -> str:
        return self._inspector.spell(self._parts[name], value)


def make_watchpoint(
    target: Subject | str, run: Run, items: BaseItems, frame: Frame, condition: str, id: int
) -> Watchpoint:
    """A local is watched in this call alone. Anything else is watched as what the target stands for now."""
    inspector = Inspector.of(items, frame)
    if isinstance(target, str):  # It is no single value of this frame, but may be a struct of another chip or function.
        try:
            return _OnPlaces(find_places(run.base, target), run, items, frame, condition, id)
        except SetupError:
            target = inspector.resolve(target)
    if isinstance(target, Place):
        return _OnPlaces([target], run, items, frame, condition, id)
    if name := inspector.lasting_name(target):  # It then outlasts the program too.
        return _OnPlaces(find_places(run.base, name), run, items, frame, condition, id)
    return _OnObject(target, run, items, frame, condition, id)
