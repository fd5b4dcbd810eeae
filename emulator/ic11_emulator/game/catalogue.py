"""What the game's encyclopedia says of each prefab: its name on screen, its figures and its cost."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

import attrs

from ic11_emulator.game.tables import read_table
from ic11_emulator.suggestions import nearest


@attrs.frozen(kw_only=True)
class Entry:
    """A figure is None where the encyclopedia gives none."""

    title: str | None = None
    """The name on screen."""
    watts: float | None = None
    generates_watts: float | None = None
    stores_joules: float | None = None
    litres: float | None = None
    max_kpa: float | None = None
    convection: float | None = None
    radiation: float | None = None
    melts_kelvin: float | None = None
    grows_seconds: float | None = None
    made_by: Mapping[str, Mapping[str, float]] = attrs.field(factory=dict)
    """The reagents and the `Energy` that it costs, by the title and tier of each printer that makes it."""


@cache
def _records() -> Mapping[str, Any]:
    records: Mapping[str, Any] = read_table("catalogue.json")["prefabs"]
    return records


@cache
def entry_of(prefab: str | None) -> Entry:
    """It is empty for a prefab that the encyclopedia lacks."""
    return Entry(**_records().get(prefab or "", {}))


@cache
def recipes_of(maker: str) -> Mapping[str, Mapping[str, float]]:
    """The cost of each prefab that has this key in its `made_by`."""
    return {name: record["made_by"][maker] for name, record in _records().items() if maker in record.get("made_by", ())}


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def prefabs_titled(text: str, *, or_longer: bool = False) -> list[str]:
    """Those whose names on screen have just these words, in any order and case. Structures come first."""
    wanted = sorted(words_of(text))
    titles = {name: sorted(words_of(record.get("title", ""))) for name, record in _records().items()}
    found = [name for name, words in titles.items() if words == wanted or (or_longer and {*wanted} <= {*words})]
    return sorted(found, key=lambda name: (not name.startswith("Structure"), len(titles[name]), name)) if wanted else []


def meant_prefab(text: str, names: Collection[str]) -> str | None:
    """Players often write the name on screen, or leave out the "Structure" or "Item" that most names start with."""
    by_short_name = {name.removeprefix(prefix): name for prefix in ("Item", "Structure") for name in names}
    return (
        next((name for name in prefabs_titled(text) if name in names), None)
        or by_short_name.get(text)
        or next((name for name in prefabs_titled(text, or_longer=" " in text) if name in names), None)
        or nearest(text, names)
        or by_short_name.get(nearest(text, by_short_name) or "")
    )
