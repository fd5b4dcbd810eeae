"""How the places that a scenario looks at came by their values, for the report of a failure."""

from collections import deque
from collections.abc import Iterator

from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.values import format_value
from ic11_emulator.scenarios.causes import likely_causes
from ic11_emulator.world.base import Base, Write
from ic11_emulator.world.changes import Author, Change, Changes
from ic11_emulator.world.value_names import ValueNames

_CHANGES_SHOWN = 3


class History:
    def __init__(self, base: Base, places: list[Place]) -> None:
        self._base = base
        self._changes: dict[str, deque[Change]] = {place.name: deque(maxlen=_CHANGES_SHOWN) for place in places}
        self._writes: dict[str, tuple[Write, Author]] = {}
        self.end_tick = Changes(base, places, self._note_change).end_tick
        base.on_write.append(self._note_write)

    def explain(self, places: list[Place]) -> Iterator[str]:
        places = list({place.name: place for place in places}.values())
        for place in places:
            yield from self._describe(place)
        unwritten = (place for place in places if place.is_announced and place.name not in self._writes)
        yield from likely_causes(self._base.site, unwritten)

    def _describe(self, place: Place) -> Iterator[str]:
        changes, spell = self._changes[place.name], ValueNames(self._base).at
        if changes:
            yield f"{place.name} last changed"
        for tick, _, old, new, author in changes:
            values = f"from {spell(place, old, exact=False)} to {spell(place, new, exact=False)}"
            yield f"  at tick {tick}, {values}" + (f", by {author}" if author else "")
        write, writer = self._writes.get(place.name, (None, None))
        if write and write.tick > (changes[-1].tick if changes else 0):
            yield f"{place.name} was last given {spell(place, write.value)}, which changed nothing,"
            yield f"  at tick {write.tick}, by {writer}"
        elif not write and place.is_modelled:
            yield f"{place.name} comes from {'the emulated base' if self._base.has_rules else 'a model'}"
        elif not write and not any(change.author for change in changes):
            yield f"no chip has {'written to' if place.is_announced else 'changed'} {place.name}"

    def _note_change(self, change: Change) -> None:
        if change.author or format_value(change.old) != format_value(change.new):  # Rounding stirs a gas's last digits.
            self._changes[change.place.name].append(change)

    def _note_write(self, write: Write) -> None:
        if write.place in self._changes:
            self._writes[write.place] = write, Author(write.host.script, write.line)
