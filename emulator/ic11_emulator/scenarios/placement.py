"""What format 2 adds to a base: its rooms, pipes, chutes, grids and sun, and the place of each device among them."""

from collections.abc import Collection, Mapping
from functools import cache

from ic11_emulator.equipment.chutes import Chute
from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.grids import Grid
from ic11_emulator.equipment.site import Fixture
from ic11_emulator.equipment.sky import SUN, Sky
from ic11_emulator.equipment.spaces import Pipe, Room
from ic11_emulator.machines.registry import MACHINES, kind_of
from ic11_emulator.scenarios.document import Table
from ic11_emulator.scenarios.keys import keyed_fields, read_fields
from ic11_emulator.suggestions import suggest
from ic11_emulator.world.base import Base

_TABLES: Mapping[str, type[Fixture]] = {"rooms": Room, "pipes": Pipe, "chutes": Chute, "grids": Grid}
"""Each may name what is in those before it."""
LAYOUT = (*_TABLES, SUN)
"""The top-level keys."""

_SUPPLIED = ("key", "site", "device")


def lay_out(document: Table, base: Base) -> None:
    if SUN in document:
        _build(Sky, SUN, document.table(SUN), base)
    for heading, kind in _TABLES.items():
        tables = document.table(heading)
        for key in _outermost_first(tables):
            _build(kind, key, tables.table(key), base)


def _build(kind: type[Fixture], key: str, table: Table, base: Base) -> None:
    fields = keyed_fields(kind, _SUPPLIED)
    table.allow(fields)
    arguments = read_fields(table, fields, base)
    with table.blame():
        base.add_fixture(kind(key=key, site=base.site, **arguments))


def _outermost_first(tables: Table) -> list[str]:
    """A room can name only an `outside` that exists."""
    order: dict[str, None] = {}
    for start in tables.entries:
        chain: dict[str, None] = {}
        key: str | None = start
        while key in tables.entries and key not in order:
            assert key is not None
            if key in chain:
                raise tables.table(key).error(f"'{key}' cannot be outside itself", "outside")
            chain[key] = None
            key = tables.table(key).get("outside", str)
        order.update(dict.fromkeys(reversed(chain)))
    return list(order)


@cache
def all_machine_keys() -> frozenset[str]:
    return frozenset(key for kind in MACHINES.values() for key in keyed_fields(kind, _SUPPLIED))


def machine_keys(device: Device) -> Collection[str]:
    kind = kind_of(device)
    return keyed_fields(kind, _SUPPLIED) if kind else ()


def refuse_foreign_keys(device: Device, table: Table, common: Collection[str], *, has_rules: bool) -> None:
    """Allow the `common` keys and those of the device's machine. One that suits another says why it does not fit."""
    own = machine_keys(device) if has_rules else ()
    for key in table.entries:
        if key in common or key in own:
            continue
        if key in all_machine_keys():
            if not has_rules:
                raise table.error(f"'{key}' needs format = 2", key)
            if device.prefab_name is None:
                raise table.error(f"'{key}' needs a 'prefab', which says what {device.key} does", key)
            if device.prefab_name not in MACHINES:
                raise table.error(f"what a {device.prefab_name} does is not modelled, so it takes no '{key}'", key)
        elif not own or suggest(key, [*common, *own]):
            break
        raise table.error(f"a {device.prefab_name} has no '{key}'; its own keys are {', '.join(sorted(own))}", key)
    table.allow([*common, *own])


def place_machine(device: Device, table: Table, base: Base) -> bool:
    """Give a device the neighbours and figures in its table. Tells whether there were any."""
    kind = kind_of(device)
    if kind is None or not (arguments := read_fields(table, keyed_fields(kind, _SUPPLIED), base)):
        return False
    with table.blame():
        base.fit(device, **arguments)
    return True
