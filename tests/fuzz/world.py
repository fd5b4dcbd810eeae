"""The chip's side of a comparison: a base that answers every read and records every effect.

A reading depends only on the seed, the place and the number of effects so far. Two runs with the same effects meet the
same readings however they order their reads, while a read that has moved past an effect gets another value.
Whether a loose device is there depends on the number of pauses instead. `runtime.c` is the same base for gcc's side.
"""

import contextlib
import enum
import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import attrs

from ic11_emulator.chip.bus import HOUSING, DeviceReference
from ic11_emulator.chip.chip import Chip
from ic11_emulator.chip.operands import SP
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import ENUMS, member_names, prefab_with_hash

from . import readings
from .listing import FAST_MATH, TABLES

RESERVED_CELLS = 256
HOUSING_CODE, FIRST_ID_CODE, CONNECTION_STEP = 8, 2**32, 2**40
LOOSE_ID_CODE = FIRST_ID_CODE + readings.LOOSE_ID
NO_NAME = 2**32
MODES = ENUMS["LogicBatchMethod"]
_TICKS_OF_A_SLEEP = 10**7
_TICKS_OF_A_LOADER = 3
_SETTING = ENUMS["LogicType"]["Setting"]

Kind = enum.IntEnum(
    "Kind",
    "PROPERTY SLOT BATCH BATCH_SLOT MEMORY CONNECTED CAN_LOAD CAN_STORE REAGENT REAGENT_ITEM RAND "
    "CLEAR YIELD SLEEP END",
)
_LOOSE = (readings.LOOSE_PIN, LOOSE_ID_CODE)
_NEVER_FAULTING = (Kind.BATCH, Kind.BATCH_SLOT, Kind.CONNECTED, Kind.CAN_LOAD, Kind.CAN_STORE)


class Place(NamedTuple):
    """What is read or written. The owner is a device's code or a prefab, and the index a slot, address or reagent."""

    kind: int
    owner: int = 0
    name: int = NO_NAME
    index: int = 0
    logic: int = 0
    mode: int = 0

    def __str__(self) -> str:
        kind = Kind(self.kind)
        if kind in (Kind.RAND, Kind.YIELD, Kind.SLEEP, Kind.END):
            return kind.name.lower()
        owner = self._group() if kind in (Kind.BATCH, Kind.BATCH_SLOT) else self._device()
        if kind in (Kind.PROPERTY, Kind.BATCH):
            return f"{owner}.{self.property}"
        if kind in (Kind.SLOT, Kind.BATCH_SLOT):
            return f"{owner}.slot[{self.index}].{self.property}"
        if kind is Kind.MEMORY:
            return f"{owner}.memory[{self.index}]"
        return f"{kind.name.lower()}({owner})"

    @property
    def property(self) -> str:
        names = member_names("LogicSlotType" if self.kind in (Kind.SLOT, Kind.BATCH_SLOT) else "LogicType")
        return names.get(self.logic, str(self.logic))

    def _group(self) -> str:
        prefab = prefab_with_hash(self.owner)
        name = prefab.name if prefab else self.owner
        return f"all({name})" if self.name == NO_NAME else f"named({name}, {self.name})"

    def _device(self) -> str:
        connection, code = divmod(self.owner, CONNECTION_STEP)
        device = "db" if code == HOUSING_CODE else f"d{code}" if code < HOUSING_CODE else f"id {code - FIRST_ID_CODE}"
        return f"{device}:{connection - 1}" if connection else device


class Effect(NamedTuple):
    """The value is text, in which NaN equals itself and the two zeros are one."""

    place: Place
    value: str

    def __str__(self) -> str:
        has_value = self.place.kind not in (Kind.CLEAR, Kind.YIELD, Kind.END)
        return f"{self.place} = {self.value}" if has_value else str(self.place)


@attrs.define
class Trace:
    """One run in one world."""

    seed: int
    effects: list[Effect] = attrs.Factory(list)
    reads: Counter[tuple[int, Place]] = attrs.Factory(Counter)
    """By the number of effects before the read."""
    steps: int = 0
    ending: str = ""
    tasks: int = 0
    """How many were spawned. Only gcc's run tells."""

    def add_effect(self, place: Place, value: float) -> None:
        self.effects.append(Effect(place, repr(value + 0.0)))

    def add_read(self, place: Place) -> None:
        self.reads[len(self.effects), place] += 1


def dirty_stack(seed: int, source: str) -> list[float]:
    return [cell if "db.memory" in source else cell - 7000 for cell in _first_cells(seed)]


def run_loaders(loaders: Sequence[str], host: str, stack: list[float]) -> str | None:
    """Flash each in turn onto a chip with this stack. Says what went wrong, if one fails to end and show it."""
    for number, text in enumerate(loaders, start=1):
        display = _Display()
        chip = _dirty_chip(text, display, host, stack)
        while chip.state == "running" and chip.ticks < _TICKS_OF_A_LOADER:
            chip.tick()
        has_shown = (
            display.shown == [(HOUSING, _SETTING, number)] if host == "housing" else f"loaded{number}" in chip.aliases
        )
        if chip.state != "ended" or not has_shown:
            return f"loader {number} is {chip.state} on line {chip.line}, with {chip.fault or display.shown}"
    return None


def _dirty_chip(text: str, bus: object, host: str, stack: list[float]) -> Chip:
    chip = Chip(text, bus, host, pin_count=6, stack=stack)
    chip.registers = [0.0 if index == SP else 9000.5 + index for index in range(len(chip.registers))]
    return chip


def run_chip(text: str, host: str, reference: Trace, source: str, cells: list[float] | None = None) -> Trace:
    """Run the IC10 of `source` from dirty registers, until it has had as many effects as `reference`.

    The stack starts as `cells`, and is left in them for a restart. `db.memory` is not, since gcc starts afresh.
    """
    world = _World(Trace(reference.seed, ending="is stuck"), reference.effects, is_finite=FAST_MATH in source)
    cells = cells or dirty_stack(reference.seed, source)
    stack = _WatchedStack(cells, world) if "db.memory" in source else cells
    chip = _dirty_chip(text, world, host, stack)
    has_long_loops = TABLES in source or "clear(db)" in source  # A machine clears its memory cell by cell.
    patience = (reference.steps + 10) * (2 * text.count("\n") + (2000 if has_long_loops else 100))
    patience += 100 * reference.tasks * len(reference.effects)
    with contextlib.suppress(_Enough):
        while chip.state == "running" and chip.cycles < patience:
            chip.tick()
            chip.ticks += _TICKS_OF_A_SLEEP
        if chip.state == "ended":
            world.write(Place(Kind.END))
    cells[RESERVED_CELLS:] = stack[RESERVED_CELLS:]
    if chip.fault:
        world.trace.ending = f"faults on line {chip.line} with {chip.fault}"
    return world.trace


def _noise(seed: int, moment: int, place: Place) -> int:
    mixed = seed
    for part in (moment, *place):
        mixed = ((mixed ^ mixed >> 29) + part + 1) * 0x9E3779B97F4A7C15 % 2**64
    return mixed >> 33


@cache
def _first_cells(seed: int) -> tuple[float, ...]:
    places = (Place(Kind.MEMORY, HOUSING_CODE, index=cell) for cell in range(STACK_SIZE))
    return tuple(_noise(seed, 0, place) % 64 / 4 - 5.25 for place in places)


class _Enough(Exception):
    """The run has had as many effects as were asked for."""


class _Display:
    """All of a base that a loader may touch."""

    def __init__(self) -> None:
        self.shown: list[tuple[DeviceReference, int, float]] = []

    def store(self, device, logic, value):
        self.shown.append((device, logic, value))


class _WatchedStack(list):
    """Writes to the cells of `db.memory` are effects."""

    def __init__(self, cells: list[float], world: "_World") -> None:
        super().__init__(cells)
        self.world = world
        self.cleared: set[int] = set()

    def __setitem__(self, cell, value) -> None:
        super().__setitem__(cell, value)
        if isinstance(cell, slice):
            self.world.clear(HOUSING)
        elif cell >= RESERVED_CELLS:
            pass
        elif value == 0 and self.world.expected[len(self.world.trace.effects)].place == Place(Kind.CLEAR, HOUSING_CODE):
            self.cleared.add(cell)  # In a machine, `clear(db)` is a loop.
            if len(self.cleared) == RESERVED_CELLS:
                self.cleared.clear()
                self.world.clear(HOUSING)
        else:
            self.world.store_memory(HOUSING, cell, value)


def _code(device: DeviceReference) -> int:
    code = {"pin": device.number, "housing": HOUSING_CODE, "id": FIRST_ID_CODE + device.number}[device.kind]
    return code if device.connection is None else code + (device.connection + 1) * CONNECTION_STEP


def _name(name: int | None) -> int:
    return NO_NAME if name is None else name


def _pool_of(place: Place) -> tuple[float, ...]:
    if place.kind in (Kind.SLOT, Kind.BATCH_SLOT):
        return readings.SLOT_PROPERTIES.get(place.property, readings.FLAG)
    is_declared = place.kind == Kind.BATCH or place.owner in (readings.DECLARED_PIN, readings.LOOSE_PIN)
    if is_declared and place.property == readings.FINITE_IF_DECLARED:
        return readings.SIGNED
    return readings.PROPERTIES.get(place.property, readings.FLAG)


class _World:
    def __init__(self, trace: Trace, expected: list[Effect], is_finite: bool) -> None:
        self.trace, self.expected, self.is_finite, self.pauses = trace, expected, is_finite, 0

    def tamed(self, value: float) -> float:
        return readings.IN_PLACE_OF_NAN if self.is_finite and not math.isfinite(value) else value

    def noise(self, place: Place) -> int:
        return _noise(self.trace.seed, len(self.trace.effects), place)

    def offers(self, owner: int, logic: int) -> bool:
        """Whether a loose device is there in this tick, and has the property. Property 0 asks only the first."""
        asked = (0, logic) if owner == LOOSE_ID_CODE else (0,)
        return all(_noise(self.trace.seed, self.pauses, Place(Kind.CONNECTED, owner, logic=each)) % 3 for each in asked)

    def test(self, place: Place) -> bool:
        is_true = self.read(place, readings.FLAG) == 1
        return self.offers(place.owner, place.logic) if place.owner in _LOOSE else is_true

    def fault_of(self, place: Place) -> Fault | None:
        if place.kind in _NEVER_FAULTING:
            return None
        if place.owner in _LOOSE and not self.offers(place.owner, place.logic if place.kind == Kind.PROPERTY else 0):
            return Fault("DeviceNotFound", f"{place} is missing in this tick")
        size = {Kind.SLOT: readings.SLOT_COUNT, Kind.MEMORY: readings.CELL_COUNT}.get(place.kind)
        return Fault("IndexOutOfRange", f"{place} does not exist") if size and not 0 <= place.index < size else None

    def read(self, place: Place, pool: tuple[float, ...] | None = None) -> float:
        if fault := self.fault_of(place):
            raise fault
        self.trace.add_read(place)
        pool = pool or _pool_of(place)
        return self.tamed(pool[self.noise(place) % len(pool)])

    def read_batch(self, place: Place) -> float:
        value, noise = self.read(place), self.noise(place) >> 12
        if noise % 4 == 0:
            of_nothing = {} if self.is_finite else {MODES["Average"]: math.nan, MODES["Maximum"]: -math.inf}
            return of_nothing.get(place.mode, 0.0)
        size = 1.0 + noise // 4 % 3
        return {MODES["Average"]: value / size, MODES["Sum"]: value * size, MODES["Count"]: size}.get(place.mode, value)

    def write(self, place: Place, value: float = 0.0) -> None:
        """A write that faults in the source is its last effect, so one that faults here is compared like any other."""
        self.trace.add_effect(place, value)
        if len(self.trace.effects) >= len(self.expected):
            raise _Enough

    def connected(self, device):
        return self.test(Place(Kind.CONNECTED, _code(device)))

    def can_load(self, device, logic):
        return self.test(Place(Kind.CAN_LOAD, _code(device), logic=logic))

    def can_store(self, device, logic):
        return self.test(Place(Kind.CAN_STORE, _code(device), logic=logic))

    def load(self, device, logic):
        return self.read(Place(Kind.PROPERTY, _code(device), logic=logic))

    def load_slot(self, device, slot, logic):
        return self.read(Place(Kind.SLOT, _code(device), index=slot, logic=logic))

    def load_batch(self, prefab, name, logic, mode):
        return self.read_batch(Place(Kind.BATCH, prefab, _name(name), 0, logic, mode))

    def load_batch_slot(self, prefab, name, slot, logic, mode):
        return self.read_batch(Place(Kind.BATCH_SLOT, prefab, _name(name), slot, logic, mode))

    def load_memory(self, device, address):
        return self.read(Place(Kind.MEMORY, _code(device), index=address), readings.WILD)

    def load_reagent(self, device, mode, reagent):
        return self.read(Place(Kind.REAGENT, _code(device), index=reagent, mode=mode), readings.POSITIVE)

    def reagent_item(self, device, reagent):
        return self.read(Place(Kind.REAGENT_ITEM, _code(device), index=reagent), readings.HASH)

    def rand(self):
        return self.read(Place(Kind.RAND), readings.FRACTION)

    def store(self, device, logic, value):
        self.write(Place(Kind.PROPERTY, _code(device), logic=logic), value)

    def store_slot(self, device, slot, logic, value):
        self.write(Place(Kind.SLOT, _code(device), index=slot, logic=logic), value)

    def store_batch(self, prefab, name, logic, value):
        self.write(Place(Kind.BATCH, prefab, _name(name), logic=logic), value)

    def store_batch_slot(self, prefab, slot, logic, value):
        self.write(Place(Kind.BATCH_SLOT, prefab, index=slot, logic=logic), value)

    def store_memory(self, device, address, value):
        self.write(Place(Kind.MEMORY, _code(device), index=address), value)

    def clear(self, device):
        self.write(Place(Kind.CLEAR, _code(device)))

    def pause(self, kind, seconds):
        self.pauses += 1
        self.write(Place(Kind.SLEEP if kind == "sleep" else Kind.YIELD), seconds)
