"""Finds prefabs from a few words, and describes them in C's terms."""

import difflib
import itertools
import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from ic11.reports.alignment import plural, table
from ic11_emulator.game.catalogue import Entry, entry_of, prefabs_titled, words_of
from ic11_emulator.game.tables import (
    DOTTED_ENUMS,
    ENUMS,
    Prefab,
    prefab_named,
    prefab_names,
    prefab_with_hash,
    stack_limit,
)
from ic11_emulator.machines.items.species import GROWS_INTO, SPECIES, Species
from ic11_emulator.program.literals import integer

_WIDTH = 100
_LABEL_WIDTH = 15
_MOST_GUESSES = 10
_LIKENESS = 0.81
_HOSTS = {
    "housing": "a housing: pins d0 to d5",
    "device": "seated in the machine: pins d0 and d1, and db is the machine",
    "suit": "seated in the suit",
    "portable": "seated in the item",
}


class Matches(NamedTuple):
    best: Prefab | None
    """The one that is plainly meant, if there is one."""
    others: list[Prefab]
    is_guess: bool = False


def find_prefabs(query: str) -> Matches:
    """Those with every word in their name or name on screen, structures first. Failing that, the nearest."""
    if (number := integer(query)) is not None and (prefab := prefab_with_hash(number)):
        return Matches(prefab, [])
    words = words_of(query)
    prefabs = sorted(filter(None, map(prefab_named, prefab_names())), key=lambda each: (_rank(each), each.name))
    found = [prefab for prefab in prefabs if all(word in f"{prefab.name} {_title(prefab)}".lower() for word in words)]
    if not found:
        scores = {prefab: sum(len(word) for word in words if _resembles(word, prefab)) for prefab in prefabs}
        nearest = sorted(filter(scores.get, prefabs), key=lambda each: (-scores[each], _rank(each), len(each.name)))
        return Matches(None, nearest[:_MOST_GUESSES], is_guess=True)
    best = _plainly_meant(query, found)
    titled = set(prefabs_titled(query, or_longer=True))
    found.sort(key=lambda each: (_rank(each), each.name not in titled))
    return Matches(best, [prefab for prefab in found if prefab is not best])


def _plainly_meant(query: str, found: list[Prefab]) -> Prefab | None:
    words = words_of(query)
    by_name, joined = {prefab.name.lower(): prefab for prefab in found}, "".join(words)
    for name in (f"structure{joined}", joined, *map(str.lower, prefabs_titled(query)), f"item{joined}"):
        if name in by_name:
            return by_name[name]
    named = [prefab for name, prefab in by_name.items() if all(word in name for word in words)] or found
    return named[0] if len(named) == 1 else None


def _rank(prefab: Prefab) -> bool:
    return not prefab.name.startswith("Structure")


def _title(prefab: Prefab) -> str:
    return entry_of(prefab.name).title or ""


def _resembles(word: str, prefab: Prefab) -> bool:
    parts = [part.lower() for part in re.findall(r"[A-Z][a-z]*|\d+", prefab.name)] + words_of(_title(prefab))
    return bool(difflib.get_close_matches(word, parts, n=1, cutoff=_LIKENESS))


def list_prefabs(prefabs: Iterable[Prefab]) -> list[str]:
    def brief(entry: Entry) -> str:
        return ", ".join(filter(None, (_figure(entry.watts, "W"), _figure(entry.litres, "L"))))

    return table(((each.name, str(each.hash), _title(each), brief(entry_of(each.name))) for each in prefabs), {1})


def describe_prefab(prefab: Prefab, width: int = _WIDTH) -> list[str]:
    lines = [prefab.name]
    for label, text in _facts(prefab):
        indent = f"  {label}".ljust(_LABEL_WIDTH)
        lines += textwrap.wrap(text, width, initial_indent=indent, subsequent_indent=" " * _LABEL_WIDTH)
    return lines


def _facts(prefab: Prefab) -> Iterator[tuple[str, str]]:
    """A fact with no text is left out."""
    yield "Hash", str(prefab.hash)
    yield "On screen", _title(prefab)
    yield "Read, write", _listed(prefab.readable & prefab.writable)
    yield "Read", _listed(prefab.readable - prefab.writable)
    yield "Write", _listed(prefab.writable - prefab.readable)
    yield "Properties", "" if prefab.readable or prefab.writable or prefab.proxy or prefab.item else "none"
    yield "Unconfirmed", _listed(prefab.unsure | prefab.disputed)
    yield "Modes", _modes(prefab)
    numbers = sorted(prefab.slots)
    for (slot, _), run in itertools.groupby(numbers, lambda each: (prefab.slots[each], each - numbers.index(each))):
        first, *rest = run
        kind = "any item" if slot.kind == "None" else slot.kind
        writable = f"; write {_listed(slot.writable)}" if slot.writable else ""
        label = f"Slots {first}-{rest[-1]}" if rest else f"Slot {first}"
        yield label, f"{kind}; read {_listed(slot.readable) or 'nothing'}{writable}"
    if prefab.memory:
        yield "Memory", plural(prefab.memory.size, "cell") + ("" if prefab.memory.writable else ", read only")
    if prefab.host:
        yield "Holds a chip", _HOSTS[prefab.host]
    if prefab.proxy:
        yield "Mirrors", "it also shows the properties of the device that it is set to"
    if item := prefab.item:
        yield "Item", f"SlotClass.{item.kind}, SortingClass.{item.sorting}, at most {stack_limit(prefab):g} in a slot"
        yield "Reagents", ", ".join(f"{name} {amount:g}" for name, amount in item.reagents.items())
    if plant := GROWS_INTO.get(prefab.name):
        yield "Grows into", "" if plant == prefab.name else plant
        yield from _needs(SPECIES[plant])
    yield from _figures(entry_of(prefab.name))


def _needs(species: Species) -> Iterator[tuple[str, str]]:
    def hourly(moles: Mapping[str, float]) -> str:
        return ", ".join(f"{name} {amount:g}" for name, amount in moles.items()) + " mol an hour" if moles else ""

    yield "Warmth", "{1:g} to {2:g} C; it grows from {0:g} to {3:g}".format(*species.celsius)
    yield "Pressure", "{1:g} to {2:g} kPa; it grows from {0:g} to {3:g}".format(*species.kpa)
    yield "Each day", f"{species.light:g} s of light, {species.darkness:g} s of darkness"
    yield "Takes", hourly({**species.inhales, "Water": species.water})
    yield "Gives", hourly(species.exhales)
    yield "Poisoned by", ", ".join(species.toxins)


def _figures(entry: Entry) -> Iterator[tuple[str, str]]:
    yield "Draws", _figure(entry.watts, "W")
    yield "Generates", _figure(entry.generates_watts, "W")
    yield "Stores", _figure(entry.stores_joules, "J")
    yield "Volume", _figure(entry.litres, "L")
    yield "Rated for", _figure(entry.max_kpa, "kPa")
    yield "Melts at", _figure(entry.melts_kelvin, "K")
    yield "Grows in", _figure(entry.grows_seconds, "s")
    for kit in prefabs_titled(f"Kit ({entry.title})")[:1] if entry.title and not entry.made_by else ():
        yield "Kit", kit
        entry = entry_of(kit)
    for printer, cost in entry.made_by.items():
        yield "Made by", f"{printer}: " + ", ".join(f"{name} {amount:.10g}" for name, amount in cost.items())


def _figure(number: float | None, unit: str) -> str:
    return f"{number:,.10g} {unit}" if number else ""


def _listed(names: Collection[str]) -> str:
    return ", ".join(sorted(names))


def _modes(prefab: Prefab) -> str:
    """With the name of the enum, if one has exactly these members."""
    members = {name: value for value, name in enumerate(prefab.modes)}
    prefix = next((f"{enum}." for enum in DOTTED_ENUMS if ENUMS[enum] == members), "")
    return ", ".join(f"{value} = {prefix}{name}" for value, name in enumerate(prefab.modes))
