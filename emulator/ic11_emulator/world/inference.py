"""Furnish a base with the devices that a program seems to expect.

Each pin that it mentions gets a device, each literal reference id too, and each batch gets one match. Where a batch
takes a hash from a register, the compiler says which it may be. Without its word, any constant of the program that is
the hash of a known prefab or name may be meant.
An id that reaches a register looks like any other constant, so its device appears only when the chip asks for it.
"""

import re
from collections.abc import Iterator

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.game.arithmetic import game_hash, truncated_integer
from ic11_emulator.game.tables import ENUMS, prefab_with_hash
from ic11_emulator.program import literals
from ic11_emulator.program.accesses import Access, access_of
from ic11_emulator.program.loader import load
from ic11_emulator.program.script import Batches, Pin, Script
from ic11_emulator.world.base import Base
from ic11_emulator.world.hosts import Host

_PIN = re.compile(r"d(?P<indirect>r*)(?P<number>[0-9]{1,2})(?::[0-9]+)?")


def infer_devices(base: Base, host: Host, *, by_text_alone: bool = False) -> None:
    """Add what the program of `host` uses and the base lacks. Scenarios of format 1 infer `by_text_alone`."""
    script = host.script.real
    inference = _Inference(base, host, attrs.evolve(script, batches=Batches()) if by_text_alone else script)
    inference.add_pins()
    if host.network is not None:
        inference.add_ids()
        inference.add_batches()


class _Inference:
    def __init__(self, base: Base, host: Host, script: Script) -> None:
        self._base = base
        self._listed = script.batches
        self._host = host
        self._program = load(script.text)
        self._pins = script.pins
        self._texts = script.texts()
        self._accesses = [access for access in map(access_of, self._program.statements) if access]
        programs = [self._program, *map(load, script.loaders)]
        tokens = (token for program in programs for statement in program.statements for token in statement.operands)
        self._constants = [number for number in dict.fromkeys(map(self._constant, tokens)) if number is not None]

    def add_pins(self) -> None:
        host, pins = self._host, dict(self._pins)
        for statement in self._program.statements:
            match = _PIN.fullmatch(statement.operand("device", "pin", "regpin") or "")
            if match and match["indirect"]:
                pins = dict.fromkeys(range(host.chip.pin_count), Pin()) | pins
            elif match:
                pin = pins.get(int(match["number"]), Pin())
                pins[int(match["number"])] = Pin(pin.name or statement.operand("name"), pin.prefab)
        for number, pin in sorted(pins.items()):
            if number < host.chip.pin_count and host.on_pin(number) is None:
                host.wire(number, self._add(pin.name or pin.prefab or f"pin{number}", pin.prefab))

    def add_ids(self) -> None:
        for access in self._accesses:
            if access.route in ("device", "id") and (number := self._constant(access.target)) is not None:
                self._add_id(number)
        self._host.supply_id = self._add_id

    def _add_id(self, number: int) -> Device | None:
        if number in self._constants and self._base.is_free_id(number):
            return self._add(f"id{number}", None, id=number)
        return None

    def add_batches(self) -> None:
        assert self._host.network is not None
        listed = dict.fromkeys((batch.prefab, batch.name_hash) for batch in self._listed.known)
        batches = [
            batch
            for access in self._accesses
            if access.route == "batch"
            for batch in self._batches(access)
            if not self._listed.is_complete or batch in listed or self._is_literal(access)
        ]
        batches += listed
        # A named device also matches the plain batch of its prefab, so those come first.
        for prefab, name in sorted(batches, key=lambda batch: batch[1] is None):
            if any(name in (None, device.name_hash) for device in self._host.network.batch(game_hash(prefab))):
                continue
            label = None if name is None else self._texts.get(name)
            device = self._add(label or prefab, prefab, name=label)
            if name is not None:  # The text of the name may be lost, and only its hash matters.
                device.name_hash = name
                device.defaults["NameHash"] = float(name)

    def _is_literal(self, access: Access) -> bool:
        return all(self._constant(token) is not None for token in (access.target, access.name) if token is not None)

    def _batches(self, access: Access) -> Iterator[tuple[str, int | None]]:
        """The prefabs and name hashes that a batch may select."""
        names: list[int | None] = [None]
        if access.name is not None:
            name = self._constant(access.name)
            known = (number for number in self._constants if number in self._texts and not prefab_with_hash(number))
            names = [*known] if name is None else [name]
        for prefab in self._prefabs(access.target, access.logic if access.part == "property" else None):
            yield from ((prefab, name) for name in names)

    def _prefabs(self, token: str, logic: str | None) -> list[str]:
        if (number := self._constant(token)) is not None:
            prefab = prefab_with_hash(number)
            return [prefab.name] if prefab else [self._texts[number]] if number in self._texts else []
        return [
            prefab.name
            for prefab in map(prefab_with_hash, self._constants)
            if prefab and not prefab.item
            if logic not in ENUMS["LogicType"] or logic in prefab.readable | prefab.writable
        ]

    def _constant(self, token: str) -> int | None:
        define = self._program.defines.get(token)
        return truncated_integer(define.value) if define else literals.integer(token)

    def _add(self, wish: str, prefab: str | None, *, name: str | None = None, id: int | None = None) -> Device:
        stem = re.sub(r"[^\w-]", "_", wish)
        stem = f"_{stem}" if not re.match(r"[^\W\d]", stem) else stem
        key, copies = stem, 1
        while not self._base.is_free(key):
            copies += 1
            key = f"{stem}_{copies}"
        network = self._host.network
        return self._base.add_device(key, prefab, name=name, id=id, network=network.key if network else None)
