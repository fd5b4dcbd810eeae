"""Finds prefabs from a few words, and describes them in C's terms."""

import difflib
import itertools
import re
import textwrap
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ic11.reports.alignment import plural, table
from ic11_emulator.game.tables import DOTTED_ENUMS, ENUMS, Prefab, prefab_named, prefab_names, prefab_with_hash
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
    """Those whose names hold every word, structures first. Failing that, those with the most words like them."""
    if (number := integer(query)) is not None and (prefab := prefab_with_hash(number)):
        return Matches(prefab, [])
    words = re.findall(r"\w+", query.lower())
    prefabs = sorted(filter(None, map(prefab_named, prefab_names())), key=lambda each: (_rank(each), each.name))
    found = [prefab for prefab in prefabs if all(word in prefab.name.lower() for word in words)]
    if not found:
        scores = {prefab: sum(len(word) for word in words if _resembles(word, prefab)) for prefab in prefabs}
        nearest = sorted(filter(scores.get, prefabs), key=lambda each: (-scores[each], _rank(each), len(each.name)))
        return Matches(None, nearest[:_MOST_GUESSES], is_guess=True)
    meant = ("".join(words), "structure" + "".join(words), "item" + "".join(words))
    best = found[0] if len(found) == 1 else next((each for each in found if each.name.lower() in meant), None)
    return Matches(best, [prefab for prefab in found if prefab is not best])


def _rank(prefab: Prefab) -> bool:
    return not prefab.name.startswith("Structure")


def _resembles(word: str, prefab: Prefab) -> bool:
    parts = [part.lower() for part in re.findall(r"[A-Z][a-z]*|\d+", prefab.name)]
    return bool(difflib.get_close_matches(word, parts, n=1, cutoff=_LIKENESS))


def list_prefabs(prefabs: Iterable[Prefab]) -> list[str]:
    return table(((prefab.name, str(prefab.hash)) for prefab in prefabs), numeric={1})


def describe_prefab(prefab: Prefab) -> list[str]:
    lines = [prefab.name]
    for label, text in _facts(prefab):
        indent = f"  {label}".ljust(_LABEL_WIDTH)
        lines += textwrap.wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=" " * _LABEL_WIDTH)
    return lines


def _facts(prefab: Prefab) -> Iterator[tuple[str, str]]:
    """A fact with no text is left out."""
    yield "Hash", str(prefab.hash)
    yield "Read, write", _listed(prefab.readable & prefab.writable)
    yield "Read", _listed(prefab.readable - prefab.writable)
    yield "Write", _listed(prefab.writable - prefab.readable)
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
        yield "Item", f"SlotClass.{item.kind}, SortingClass.{item.sorting}, at most {item.max_quantity:g} in a slot"
        yield "Reagents", ", ".join(f"{name} {amount:g}" for name, amount in item.reagents.items())


def _listed(names: Collection[str]) -> str:
    return ", ".join(sorted(names))


def _modes(prefab: Prefab) -> str:
    """With the name of the enum, if one has exactly these members."""
    members = {name: value for value, name in enumerate(prefab.modes)}
    prefix = next((f"{enum}." for enum in DOTTED_ENUMS if ENUMS[enum] == members), "")
    return ", ".join(f"{value} = {prefix}{name}" for value, name in enumerate(prefab.modes))
