"""Decides what a program says about its surroundings, and whether its use of each device agrees with the game's tables.

The host and the reserve of `db.memory` follow from the uses of `db`, which may pass through variables and calls. So
this waits for `kinds`, which knows every device that can reach an access.
"""

from typing import NamedTuple

from ic11.diagnostics import Log, suggest
from ic11.ir.operations import Op
from ic11.options import Host
from ic11.semantics import typed
from ic11.semantics.devices.access import logic_name
from ic11.semantics.devices.kinds import KIND_NAMES, Inference, Origin
from ic11.semantics.devices.memories import Sharing, check_sharing
from ic11.semantics.values.constants import number_of
from ic11_emulator.game import tables
from ic11_emulator.game.limits import HOUSING_PREFAB, MACHINE_PIN_COUNT, PIN_COUNT
from ic11_emulator.game.properties import CHANNELS

NAME_IS_IGNORED = "the game ignores the name here, and counts the whole prefab"
CHANNELS_NEED_HOUSING = "put the chip in an IC housing to use channels"

_CARRIED = ("suit", "portable")
_IMPOSSIBLE = {
    (Op.RMAP, "id"): "reagent_item",
    (Op.RMAP, "network"): "reagent_item",
    (Op.CLR, "network"): "clear",
}
"""The builtin for each instruction and kind of device that the chip cannot combine."""


class Wiring(NamedTuple):
    host: Host
    host_prefab: str | None
    pin_count: int
    pin_prefabs: dict[int, str]
    pin_names: dict[int, str]
    names_own_memory: bool
    sharing: Sharing


def declared_prefabs(program: typed.Program) -> dict[tuple[str, float], str]:
    """By a device's kind and number. One that was declared with two prefabs is left out."""
    names: dict[tuple[str, float], set[str | None]] = {}
    for handle in program.declared_prefabs:
        names.setdefault((handle.shape.kind, handle.number), set()).add(handle.prefab)
    return {
        key: name for key, found in names.items() if len(found) == 1 and (name := found.pop()) and key[0] != "network"
    }


def survey(program: typed.Program, inference: Inference, host: Host | None, log: Log) -> Wiring:
    """Check every access that the program can reach. `host` overrides what the program implies."""
    prefabs = declared_prefabs(program)
    hosts = [handle.prefab for handle in program.declared_prefabs if handle.shape.kind == "housing"]
    names_own_memory = program.names_own_memory
    beyond_housing: list[typed.Access] = []
    for instance in inference.live:
        for node, origins in instance.origins.items():
            if not isinstance(node, typed.Access):
                continue
            is_write = node in instance.written
            if any(origin.shape.kind == "housing" for origin in origins):
                hosts += [origin.prefab for origin in origins if origin.prefab]
                names_own_memory |= node.op is Op.GET and not isinstance(node, typed.SharedAccess)
                beyond_housing += [node] if _is_beyond_housing(node) else []
                if host == "housing":
                    origins = [Origin(origin.shape, origin.prefab or HOUSING_PREFAB) for origin in origins]
            _check_kinds(node, origins, is_write, log)
            if not isinstance(node, typed.SharedAccess):
                _check_property(node, origins, is_write, log)
    known = [tables.prefab_named(name) for name in hosts if name]
    in_machine = beyond_housing or any(prefab and prefab.host in ("device", "portable") for prefab in known)
    if not known and beyond_housing and host is None:
        is_carried = _could_be_carried(beyond_housing)
    else:
        is_carried = any(prefab and prefab.host in _CARRIED for prefab in known)
    host = host or ("device" if in_machine else "housing")
    if host == "device" and not any(prefab and prefab.host == "portable" for prefab in known):
        _warn_of_ignored_connections(inference, log)
    return Wiring(
        host,
        hosts[0] if len(set(hosts)) == 1 else None,
        MACHINE_PIN_COUNT if host == "device" and not is_carried else PIN_COUNT,
        {int(number): name for (kind, number), name in prefabs.items() if kind == "pin"},
        _pin_names(program),
        names_own_memory,
        check_sharing(program, inference, host == "device", log),
    )


def _could_be_carried(accesses: list[typed.Access]) -> bool:
    """Whether a suit or a portable device has all that the program asks of its host."""
    prefabs = [prefab for prefab in map(tables.prefab_named, tables.prefab_names()) if prefab]
    return any(
        not any(_lack(access, prefab, is_write=False) for access in accesses)
        for prefab in prefabs
        if prefab.host in _CARRIED
    )


def _warn_of_ignored_connections(inference: Inference, log: Log) -> None:
    """Once is enough, since every such access has the same cause and the same cure."""
    for instance in inference.live:
        for node, origins in instance.origins.items():
            is_ignored = any(origin.shape.kind == "network" and origin.shape.base != "id" for origin in origins)
            if is_ignored and not isinstance(node, typed.SharedAccess):
                message = "a chip in a machine ignores the connection of 'network', and uses the device itself"
                log.warn("ignored-connection", node.span, message, CHANNELS_NEED_HOUSING)
                return


def _pin_names(program: typed.Program) -> dict[int, str]:
    names = dict(program.pin_macros)
    for variable in program.variables:
        if variable.pin is not None and not variable.is_assigned:
            names.setdefault(variable.pin, variable.name)
    return dict(sorted(names.items()))


def _is_beyond_housing(access: typed.Access) -> bool:
    if access.op in (Op.LR, Op.RMAP):
        return True
    housing = tables.prefab_named(HOUSING_PREFAB)
    return housing is not None and _lack(access, housing, is_write=False) is not None


def _check_kinds(access: typed.Access, origins: list[Origin], is_write: bool, log: Log) -> None:
    for kind in dict.fromkeys(origin.shape.kind for origin in origins):
        if (access.op, kind) in _IMPOSSIBLE:
            log.error(access.span, f"the chip cannot apply '{_IMPOSSIBLE[access.op, kind]}' to {KIND_NAMES[kind]}")
        elif kind == "named" and is_write and access.op is Op.LBS:
            note = "it has no such instruction; use an 'all' group, or a pin"
            log.error(access.span, "the chip cannot write to the slots of a 'named' group", note)
        elif (
            kind == "named"
            and not is_write
            and number_of(access.operands[-1]) == tables.ENUMS["LogicBatchMethod"]["Count"]
        ):
            note = "'sum(group.PrefabHash) / prefab' counts only those with the name"
            log.warn("named-count", access.span, NAME_IS_IGNORED, note)


def _check_property(access: typed.Access, origins: list[Origin], is_write: bool, log: Log) -> None:
    """Warn only if every device that can get here lacks it, since the program may test which it has."""
    if access.op is Op.L and origins and all(origin.shape.kind == "network" for origin in origins):
        name = logic_name(access.operands[1], in_slot=False)
        if name is not None and (lack := lack_in_network(name)):
            log.warn("missing-property", access.span, lack)
        return
    prefabs = [tables.prefab_named(origin.prefab) if origin.prefab else None for origin in origins]
    found = [_lack(access, prefab, is_write) if prefab and not prefab.proxy else None for prefab in prefabs]
    if found and all(found):
        log.warn("missing-property", access.span, str(found[0]))


def _lack(access: typed.Access, prefab: tables.Prefab, is_write: bool) -> str | None:
    """Why an access would fault on this prefab, if the tables say that it would."""
    if access.op in (Op.GET, Op.CLR):
        return lack_of_memory(prefab)
    if access.op in (Op.L, Op.LB):
        return lack_of_property(prefab, logic_name(access.operands[1], in_slot=False), is_write=is_write)
    if access.op in (Op.LS, Op.LBS):
        name, number = logic_name(access.operands[2], in_slot=True), number_of(access.operands[1])
        return lack_in_slot(prefab, number, name, is_write=is_write)
    return None


def lack_of_memory(prefab: tables.Prefab) -> str | None:
    return f"'{prefab.name}' has no memory" if prefab.memory is None and prefab.host is None else None


def lack_in_network(name: str) -> str | None:
    return None if name in (*CHANNELS, "StackSize") else f"a network has no '{name}', only 'Channel0' to 'Channel7'"


def lack_of_property(prefab: tables.Prefab, name: str | None, *, is_write: bool) -> str | None:
    """A `name` of None is known only at run time."""
    return _lack_among(prefab, f"'{prefab.name}'", name, prefab.readable | prefab.unsure, prefab.writable, is_write)


def lack_in_slot(prefab: tables.Prefab, number: float | None, name: str | None, *, is_write: bool) -> str | None:
    owner = f"'{prefab.name}'"
    slots = [slot for index, slot in prefab.slots.items() if number in (None, index)]
    if not slots:
        return f"{owner} has no slots" if number is None or not prefab.slots else f"{owner} has no slot {number:.0f}"
    readable = frozenset().union(*(slot.readable for slot in slots))
    writable = frozenset().union(*(slot.writable for slot in slots))
    return _lack_among(prefab, f"this slot of {owner}", name, readable, writable, is_write)


def _lack_among(
    prefab: tables.Prefab,
    owner: str,
    name: str | None,
    readable: frozenset[str],
    writable: frozenset[str],
    is_write: bool,
) -> str | None:
    if name is None or name in (writable if is_write else readable) or name in prefab.disputed:
        return None
    if name in readable | writable:
        return f"'{name}' of {owner} cannot be {'written' if is_write else 'read'}"
    return f"{owner} has no property '{name}'{suggest(name, sorted(readable | writable))}"
