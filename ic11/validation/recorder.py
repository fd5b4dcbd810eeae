"""A made-up base that answers every read and records every effect.

A reading depends only on the seed, the place and the number of effects so far. Two runs with the same effects
therefore meet the same readings, however they order or merge their reads, while a read that has moved past an
effect gets another value. Readings keep exactly the promises that the language makes about them.
"""

import math
import zlib
from typing import NamedTuple

from ic11.analysis.lattice import ANYTHING, FINITE, FLAG, INTEGER, Fact
from ic11.analysis.readings import declared_prefab, of_batch, of_property
from ic11.ir.nodes import Program
from ic11.ir.selectors import name_of
from ic11.validation.thresholds import Thresholds
from ic11_emulator.chip.bus import DeviceReference, PauseKind
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import Prefab, prefab_with_hash

_SMALL = (0.0, 0.0, 1.0, 1.0, 2.0)
_ORDINARY = (0.0, 1.0, 3.0, 0.25, 0.8, 7.0, 21.5, 101.325, 293.15, 640.0, 45000.0)
_AWKWARD = (*_ORDINARY, -1.0, -12.75)
_CLIMATES = (_SMALL, _ORDINARY, _AWKWARD, (*_SMALL, *_AWKWARD))
"""Worlds take turns. The mild ones let a program run for long before it indexes out of range or converts NaN."""
_LONGEST_SLEEP = 1e6


class Effect(NamedTuple):
    """Numbers are kept as text, in which NaN equals itself and the two zeros are one."""

    place: str
    value: str = ""
    memory: str = ""
    """The content of `db.memory` at that moment."""

    def __str__(self) -> str:
        return f"{self.place} = {self.value}" if self.value else self.place


class Presence(NamedTuple):
    """A device between two pauses, during which it cannot be taken away."""

    device: str
    pauses: int


class Enough(Exception):
    """The run has had as many effects as were asked for, or sleeps for good."""


class World:
    def __init__(self, program: Program, thresholds: Thresholds, seed: int, most_effects: int) -> None:
        self.program, self.thresholds, self.seed, self.most_effects = program, thresholds, seed, most_effects
        self.stack = [-7000.25 - cell for cell in range(STACK_SIZE)]
        self.effects: list[Effect] = []
        self.readings: dict[tuple[int, str], float] = {}
        """By the number of effects before the read, and its place."""
        self.listed: dict[tuple[int, str], Presence | None] = {}
        """The readings of a property that the game's tables list. They can fault only if their one device is gone."""
        self.answers: dict[Presence, int] = {}
        """The number of effects by which a device had first answered in a tick."""
        self._pauses = 0
        self._choices: dict[str, list[float]] = {}
        self._draws = 0

    def record(self, place: str, value: float | None = None) -> None:
        memory = " ".join(map(_spell, self.stack[: self.program.reserved_cells]))
        self.effects.append(Effect(place, "" if value is None else _spell(value), memory))
        if len(self.effects) >= self.most_effects:
            raise Enough

    def _moment(self, place: str) -> int:
        """The number of effects after which a reading last changed."""
        return len(self.effects)

    def _era(self, place: str) -> int:
        """Readings of one era are equal."""
        return self._moment(place)

    def _noise(self, key: str) -> int:
        mixed = zlib.crc32(f"{self.seed} {self._era(key)} {key}".encode()) * 0x9E3779B97F4A7C15
        return mixed >> 29 & 0xFFFFFFFF

    def _read(self, place: str, fact: Fact, name: str | None = None) -> float:
        if place not in self._choices:
            self._choices[place] = self._list_choices(fact.meet(FINITE) if self.program.fast_math else fact, name)
        choices = self._choices[place]
        value = self.readings[self._moment(place), place] = choices[self._noise(place) % len(choices)]
        return value

    def _list_choices(self, fact: Fact, name: str | None) -> list[float]:
        """As many of the program's own thresholds as other numbers, and in harsh worlds a quarter NaN."""
        rigour = self.seed % len(_CLIMATES)
        usual = _SMALL if fact.whole and rigour < 2 else _CLIMATES[rigour]
        telling = self.thresholds.get(name) or (self.thresholds.get(None, []) if usual is not _SMALL else [])
        offered = [*usual, *telling * math.ceil(len(usual) / max(len(telling), 1))]
        if rigour == 3 or (rigour == 2 and name != "Setting"):
            offered += [math.nan, math.nan, -math.inf] * (len(offered) // 6)
        return [value for value in offered if fact.admits(value)]

    def _read_property(
        self,
        owner: str,
        name: str,
        prefab: Prefab | None,
        mode: int | None = None,
        in_slot: bool = False,
    ) -> float:
        fact, place = of_property(name, prefab, in_slot=in_slot), f"{owner}.{name}"
        if mode is not None:
            fact, place = of_batch(fact, name_of("batchmode", mode)), f"{name_of('batchmode', mode)} of {place}"
        presence = None if mode is not None else self._answer(owner)
        if prefab and name in prefab.readable:
            self.listed[len(self.effects), place] = presence
        return self._read(place, fact, name)

    def _answer(self, device: str) -> Presence:
        presence = Presence(device, self._pauses)
        self.answers.setdefault(presence, len(self.effects))
        return presence

    def connected(self, device: DeviceReference) -> bool:
        place = f"connected({device})"
        is_there = self._read(place, FLAG) == 1 or self._noise(str(device)) % 2 == 0
        self.readings[self._moment(place), place] = float(is_there)
        return is_there

    def can_load(self, device: DeviceReference, logic: int) -> bool:
        return self._read(f"can_load({device}, {_logic(logic)})", FLAG) == 1

    def can_store(self, device: DeviceReference, logic: int) -> bool:
        return self._read(f"can_store({device}, {_logic(logic)})", FLAG) == 1

    def load(self, device: DeviceReference, logic: int) -> float:
        return self._read_property(str(device), _logic(logic), declared_prefab(device, self.program))

    def load_slot(self, device: DeviceReference, slot: int, logic: int) -> float:
        return self._read_property(f"{device}.slot[{slot}]", _logic(logic, "slotlogic"), None, in_slot=True)

    def load_batch(self, prefab: int, name: int | None, logic: int, mode: int) -> float:
        return self._read_property(_group(prefab, name), _logic(logic), prefab_with_hash(prefab), mode)

    def load_batch_slot(self, prefab: int, name: int | None, slot: int, logic: int, mode: int) -> float:
        return self._read_property(
            f"{_group(prefab, name)}.slot[{slot}]", _logic(logic, "slotlogic"), None, mode, in_slot=True
        )

    def load_memory(self, device: DeviceReference, address: int) -> float:
        return self._read(f"{device}.memory[{address}]", ANYTHING)

    def load_reagent(self, device: DeviceReference, mode: int, reagent: int) -> float:
        return self._read(f"load_reagent({device}, {_logic(mode, 'reagentmode')}, {reagent})", FINITE)

    def reagent_item(self, device: DeviceReference, reagent: int) -> float:
        return self._read(f"reagent_item({device}, {reagent})", INTEGER)

    def rand(self) -> float:
        self._draws += 1
        return self._noise(f"draw {self._draws}") / 2**32

    def store(self, device: DeviceReference, logic: int, value: float) -> None:
        self.record(f"{device}.{_logic(logic)}", value)
        self._answer(str(device))

    def store_slot(self, device: DeviceReference, slot: int, logic: int, value: float) -> None:
        self.record(f"{device}.slot[{slot}].{_logic(logic, 'slotlogic')}", value)

    def store_batch(self, prefab: int, name: int | None, logic: int, value: float) -> None:
        self.record(f"{_group(prefab, name)}.{_logic(logic)}", value)

    def store_batch_slot(self, prefab: int, slot: int, logic: int, value: float) -> None:
        self.record(f"{_group(prefab, None)}.slot[{slot}].{_logic(logic, 'slotlogic')}", value)

    def store_memory(self, device: DeviceReference, address: int, value: float) -> None:
        self.record(f"{device}.memory[{address}]", value)

    def clear(self, device: DeviceReference) -> None:
        self.record(f"clear({device})")

    def pause(self, kind: PauseKind, seconds: float) -> None:
        self.record(f"sleep({_spell(seconds)})" if kind == "sleep" else "yield()")
        self._pauses += 1
        if not seconds < _LONGEST_SLEEP:
            raise Enough


def _spell(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def _logic(number: int, kind: str = "logic") -> str:
    return name_of(kind, number) or str(number)


def _group(prefab: int, name: int | None) -> str:
    return f"all({prefab})" if name is None else f"named({prefab}, {name})"
