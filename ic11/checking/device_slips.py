"""The compiler's warnings about devices, for what the operands of one line say by themselves."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ic11.checking.scrutiny import Scrutiny, Word
from ic11.diagnostics import Log, Span, nearest, quotas
from ic11.ir.nodes import HOUSING
from ic11.ir.selectors import NUMBER_OF, name_of
from ic11.lint.pins import warn_of_missing_pin
from ic11.lint.references import BatchUse, Hashed, IdUse
from ic11.scripts.meanings import Number, Socket
from ic11.semantics.devices import survey
from ic11.semantics.devices.access import lack_of_prefab
from ic11_emulator.game import tables
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.limits import HOUSING_PREFAB, MACHINE_PIN_COUNT
from ic11_emulator.program.accesses import Access, access_of

_HASH = re.compile(r'HASH\("([^"]+)"\)')


class DeviceSurvey:
    """What the constants of a script select."""

    def __init__(self, script: Scrutiny, log: Log) -> None:
        self._script, self._log = script, log
        self.hash_texts: dict[int, str] = {}
        self.hash_spans: dict[int, Span] = {}
        self.hash_uses: dict[float, set[str]] = defaultdict(set)
        self.vetted_prefabs: set[int] = set()
        self.references: list[BatchUse | IdUse] = []
        self._reported: set[object] = set()
        for word in script.all_words():
            for text in _HASH.findall(word.span.text):
                self.hash_texts.setdefault(game_hash(text), text)
                self.hash_spans.setdefault(game_hash(text), word.span)
        for line, statement in enumerate(script.program.statements):
            if access := access_of(statement):
                self._look_at(access, line, [word for word in script.words[line] if word.kind != "dest"])

    def _look_at(self, access: Access, line: int, words: list[Word]) -> None:
        target, span = words[0], self._script.span(line)
        if access.part == "reagents" and words[-1].number is not None:
            self.hash_uses[words[-1].number].add("reagent")
        if access.route == "batch":
            self._look_at_batch(access, span, words)
        elif access.route == "id" and target.number:
            self.references.append(IdUse(span, int(target.number)))
        elif isinstance(target.meaning, Socket):
            self._look_at_device(access, span, words, target.meaning)

    def _look_at_batch(self, access: Access, span: Span, words: list[Word]) -> None:
        prefab, name = self._hashed(words[0]), self._hashed(words[1]) if access.name else None
        if prefab or name:
            self.references.append(BatchUse(span, prefab, name))
        if name:
            self.hash_uses[name.number].add("name")
        if access.name and _selected(words[-1]) == "Count":
            note = "the 'Sum' of 'PrefabHash', divided by the prefab, counts only those with the name"
            self._log.warn("named-count", words[-1].span, survey.NAME_IS_IGNORED, note)
        if prefab and (known := tables.prefab_with_hash(prefab.number)):
            self._warn_of_lack([known], access, words)
        elif prefab and prefab.number not in self.vetted_prefabs and len(self.vetted_prefabs) < quotas.JUDGED_NAMES:
            self.vetted_prefabs.add(prefab.number)
            if message := lack_of_prefab(prefab.text) if prefab.text else _mistyped_hash(prefab.number):
                self._log.warn("unknown-prefab", prefab.span or words[0].span, message)

    def _look_at_device(self, access: Access, span: Span, words: list[Word], socket: Socket) -> None:
        port, host = socket.port, self._script.host
        number = int(socket.selector.value) if isinstance(socket.selector, Number) else 0
        if port.kind == "id" and number > 0:
            self.references.append(IdUse(span, number))
        if host == "device" and port.kind == "pin" and number >= MACHINE_PIN_COUNT and self._is_new(number):
            warn_of_missing_pin(number, MACHINE_PIN_COUNT, words[0].span, self._log)
        if port.connection is None:
            self._warn_of_lack(_hosts(host) if port == HOUSING else [], access, words)
        elif host == "device" and port.kind != "id":
            if self._is_new("connection"):
                message = f"a chip in a machine ignores ':{port.connection}', and uses the device itself"
                self._log.warn("ignored-connection", words[0].span, message, survey.CHANNELS_NEED_HOUSING)
        elif access.part == "property" and (name := _selected(words[1])) and (lack := survey.lack_in_network(name)):
            self._log.warn("missing-property", words[1].span, lack)

    def _is_new(self, key: object) -> bool:
        is_new = key not in self._reported
        self._reported.add(key)
        return is_new

    def _hashed(self, word: Word) -> Hashed | None:
        if not word.number:
            return None
        number = int(word.number)
        return Hashed(number, self.hash_texts.get(number), self.hash_spans.get(number))

    def _warn_of_lack(self, prefabs: list[tables.Prefab], access: Access, words: list[Word]) -> None:
        """The device is one of the `prefabs`, or any if there are none. `bdnvl` only asks."""
        if access.part not in ("property", "slot") or words[-1].kind == "target":
            return
        position = next(index for index, word in enumerate(words) if word.kind in ("logic", "slotlogic"))
        logic, name = words[position], _selected(words[position])
        found = list(_lacks(prefabs, access, words[position - 1].number, name))
        if len(found) == len(prefabs) == 1:
            self._log.warn("missing-property", logic.span, found[0])
        elif prefabs and len(found) == len(prefabs):
            message = f"no host of a chip can {'write' if access.writes else 'read'} this through 'db'"
            self._log.warn("missing-property", logic.span, message, f"for example, {found[0]}")
        elif not prefabs and access.part == "property" and access.writes and name in _read_only():
            self._log.warn("missing-property", logic.span, f"'{name}' cannot be written on any prefab")


def _selected(word: Word) -> str | None:
    """None too for a name that the script has hidden, which has a warning of its own."""
    is_hidden = NUMBER_OF.get(word.kind, {}).get(word.token, word.number) != word.number
    return None if word.number is None or is_hidden else name_of(word.kind, word.number)


def _lacks(prefabs: list[tables.Prefab], access: Access, slot: float | None, name: str | None) -> Iterator[str]:
    """Up to the first prefab that has it."""
    for prefab in prefabs:
        if access.part == "slot":
            lack = survey.lack_in_slot(prefab, slot, name, is_write=access.writes)
        else:
            lack = survey.lack_of_property(prefab, name, is_write=access.writes)
        if prefab.proxy or lack is None:
            return
        yield lack


def _mistyped_hash(number: int) -> str | None:
    """Any number may be a mod's prefab, so only one that is a digit or a sign away from a known one is suspect."""
    names = {str(game_hash(name)): name for name in tables.prefab_names()}
    meant = nearest(str(number), names, most_edits=1)
    return meant and f"the game's tables have no prefab with the hash {number}; that of '{names[meant]}' is {meant}"


@cache
def _prefabs() -> list[tables.Prefab]:
    return [prefab for prefab in map(tables.prefab_named, tables.prefab_names()) if prefab]


def _hosts(host: tables.HostKind) -> list[tables.Prefab]:
    """Which machine or suit it is, is not known."""
    if host == "housing":
        return [each for each in _prefabs() if each.name == HOUSING_PREFAB]
    return [each for each in _prefabs() if each.host]


@cache
def _read_only() -> frozenset[str]:
    readable = frozenset().union(*(each.readable for each in _prefabs()))
    return readable.difference(*(each.writable | each.disputed for each in _prefabs()))
