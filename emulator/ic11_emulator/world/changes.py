"""Follows places, and tells of each change and of the line that made it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.values import same_value
from ic11_emulator.program.script import Script
from ic11_emulator.world.base import Base, Write
from ic11_emulator.world.hosts import Host


class Author(NamedTuple):
    """A line that a chip has run."""

    script: Script
    line: int

    def __str__(self) -> str:
        origin = self.script.origin(self.line)
        return f"{origin}: {origin.text}" if origin else f"IC10 line {self.line}: {self.script.lines[self.line]}"


class Change(NamedTuple):
    tick: int
    place: Place
    old: float
    new: float
    author: Author | None
    """None if the base or the scenario did it."""


class Changes:
    """Calls `report` for each from now on. `end_tick` must follow every tick."""

    def __init__(self, base: Base, places: Iterable[Place], report: Callable[[Change], None]) -> None:
        self._base, self._report = base, report
        self._places = {place.name: place for place in places}
        self._values = {name: place.read() for name, place in self._places.items()}
        self._silent = [place for place in self._places.values() if not place.is_announced]
        self._writers: dict[str, Author] = {}
        base.before_turns.append(self.end_tick)
        base.on_write.append(self._note_write)
        for host in base.hosts if self._silent else ():  # Watching every line is slow.
            host.chip.observers.append(partial(self._after_line, host))

    def end_tick(self) -> None:
        """Chips see a device's value only between their writes, so its changes count once a tick."""
        for name, place in self._places.items():
            self._compare(place, self._writers.get(name))
        self._writers.clear()

    def _note_write(self, write: Write) -> None:
        if write.place in self._places:
            self._writers[write.place] = Author(write.host.script, write.line)

    def _after_line(self, host: Host, line: int) -> None:
        spares_variables = host.chip.changes_only_registers(line)
        for place in self._silent:
            if not (spares_variables and place.variables) and not same_value(place.read(), self._values[place.name]):
                self._compare(place, Author(host.script, line))

    def _compare(self, place: Place, author: Author | None) -> None:
        old, new = self._values[place.name], place.read()
        if not same_value(old, new):
            self._values[place.name] = new
            self._report(Change(self._base.ticks, place, old, new, author))
