"""Warns of the names, prefabs and ids that a program uses and that a saved base lacks.

A save does not say which network a device is on, so the base counts as one.
"""

import difflib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ic11.diagnostics import Log, Note, nearest, propose
from ic11.game_files.quoting import c_string
from ic11.game_files.saves import Save, SavedDevice
from ic11.lint.references import BatchUse, Hashed, IdUse
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.tables import prefab_named, prefab_with_hash

_MOST_LISTED = 4
_MOST_SLIPS = 2


def warn_of_absences(uses: Iterable[BatchUse | IdUse], save: Save, log: Log) -> None:
    """Once for each missing prefab, each missing pair of a prefab and a name, and each missing id."""
    base = _Inventory(save)
    seen: set[tuple[object, ...]] = set()
    for use in uses:
        if isinstance(use, IdUse):
            if use.id not in save.devices and _is_new(seen, "id", use.id):
                log.warn("absent-id", use.span, base.lack_of_id(use.id))
            continue
        prefab, name = use.prefab, use.name
        if prefab and prefab.number in base.inscrutable:
            continue
        if prefab and prefab.number not in base.by_prefab:
            if _is_new(seen, "prefab", prefab.number):
                log.warn("absent-prefab", use.span, base.lack_of_prefab(prefab, name), *_where(use, prefab))
        elif name and not base.has(prefab, name) and _is_new(seen, "name", prefab and prefab.number, name.number):
            log.warn("absent-name", use.span, base.lack_of_name(prefab, name), *_where(use, name))


def _is_new(seen: set[tuple[object, ...]], *key: object) -> bool:
    is_new = key not in seen
    seen.add(key)
    return is_new


def _where(use: BatchUse, hashed: Hashed) -> list[Note]:
    """A text from a table or a variable is corrected there, and not where it is used."""
    here, there = use.span, hashed.span
    is_elsewhere = there and not (here and here.source is there.source and here.line == there.line)
    return [Note("it is written here", there)] if is_elsewhere else []


class _Inventory:
    def __init__(self, save: Save) -> None:
        self._save = save
        self.by_prefab: dict[int, list[SavedDevice]] = defaultdict(list)
        self._by_name: dict[int, list[SavedDevice]] = defaultdict(list)
        for device in save.devices.values():
            self.by_prefab[game_hash(device.prefab)].append(device)
            self._by_name[game_hash(device.name)].append(device)
        unknown = {game_hash(prefab) for prefab in set(save.others.values()) if not prefab_named(prefab)}
        self.inscrutable = unknown - self.by_prefab.keys()
        """The prefabs that the base has, and that may be a mod's devices for all we know."""

    def has(self, prefab: Hashed | None, name: Hashed) -> bool:
        return any(not prefab or game_hash(each.prefab) == prefab.number for each in self._by_name.get(name.number, ()))

    def lack_of_id(self, number: int) -> str:
        devices = self._save.devices
        lack = f"the base has no device with the id {number}"
        if number in self._save.others:
            lack += f", which is that of a {self._save.others[number]}"
        if not devices:
            return lack
        mistyped = nearest(str(number), map(str, devices))
        meant = devices[int(mistyped) if mistyped else min(devices, key=lambda each: abs(each - number))]
        return f"{lack}; the nearest is {meant.id}, {_describe(meant)}"

    def lack_of_prefab(self, prefab: Hashed, name: Hashed | None) -> str:
        known = prefab_with_hash(prefab.number)
        text = known.name if known else prefab.text
        lack = f"the base has no {text or f'device of the prefab {prefab.number}'}"
        if name and (bearers := self._by_name.get(name.number)):
            return f"{lack}; {c_string(bearers[0].name)} is a {bearers[0].prefab}"
        return lack + propose(text and _nearest_prefab(text, [each[0].prefab for each in self.by_prefab.values()]))

    def lack_of_name(self, prefab: Hashed | None, name: Hashed) -> str:
        kin = self.by_prefab[prefab.number] if prefab else list(self._save.devices.values())
        called = f"named {c_string(name.text)}" if name.text else f"whose name has the hash {name.number}"
        lack = f"the base has no {kin[0].prefab if prefab else 'device'} {called}"
        if bearers := self._by_name.get(name.number):
            return f"{lack}; that is the name of a {bearers[0].prefab}"
        text = name.text or ""
        if meant := _nearest_name(text, kin):
            return f"{lack}; did you mean {c_string(meant.name)}?"
        if meant := _nearest_name(text, self._save.devices.values()):
            return f"{lack}; the nearest is {_describe(meant)}"
        labels = {each.label for each in kin if each.label}
        if not labels:
            return f"{lack}; none has a label"
        listed = ", ".join(map(c_string, difflib.get_close_matches(text, labels, _MOST_LISTED, cutoff=0)))
        return f"{lack}; it has {listed}" + f" and {len(labels) - _MOST_LISTED} more" * (len(labels) > _MOST_LISTED)


def _nearest_name(text: str, devices: Collection[SavedDevice]) -> SavedDevice | None:
    """Spaces cost nothing, since a stray one cannot be seen on a label."""
    by_name = {each.name: each for each in reversed(list(devices)) if each.name}
    squeezed = "".join(text.split()).casefold()
    alike = (name for name in by_name if "".join(name.split()).casefold() == squeezed)
    return by_name.get(next(alike, None) or nearest(text, by_name) or "")


def _nearest_prefab(text: str, prefabs: Sequence[str]) -> str | None:
    """A variant has a longer name. What all names start with must not make two of them seem alike."""
    short = text.removeprefix("Structure")
    by_short = {each.removeprefix("Structure"): each for each in sorted(prefabs, key=len)}
    variants = (each for each in by_short if short in each or each in short)
    meant = nearest(short, by_short, _MOST_SLIPS) or next(variants, None) or nearest(short, by_short)
    return by_short.get(short) or by_short.get(meant or "")


def _describe(device: SavedDevice) -> str:
    return f"the {device.prefab} {c_string(device.label)}" if device.label else f"a {device.prefab} without a label"
