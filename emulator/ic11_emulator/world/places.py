"""Places: the one notation by which `--set`, `--plot`, scenarios and Python name a value in a base.

    heater.On    d0.On    second.d0.On    d0.connected    d0:1.Channel0    main.Channel0
    sorter.slot[0].Quantity    sorter.memory[3]    furnace.Contents.Iron    hall.temperature    r0    second.sp
    target    second.target    locks[1].state    cycle.door    second.count

`[0]` may be written `.0`, which TOML accepts in a key without quotes.
"""

import math
import re
from collections.abc import MutableMapping
from functools import partial
from typing import Any, Protocol

import attrs

from ic11_emulator.chip.operands import REGISTER_NAMES
from ic11_emulator.equipment.device import Device, Network
from ic11_emulator.equipment.part import Part, Place
from ic11_emulator.equipment.units import dimension_of
from ic11_emulator.errors import SetupError
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.properties import CHANNELS
from ic11_emulator.game.tables import ENUMS, REAGENTS
from ic11_emulator.suggestions import hint
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.settings import check_setting, edit_setting, read_setting, settings_of

_PIN = re.compile(r"d(?:b|(?P<number>[0-9]{1,2}))")
_INDEX = re.compile(r"\[\s*(-?[0-9]+)\s*\]")
_DOTTED_INDEX = re.compile(r"\.([0-9]+)\b")
_WORD = re.compile(r"[^\W\d]\w*")
_NUMBER = re.compile(r"[0-9]{1,9}")


class Directory(Protocol):
    """What finding a place needs of the base."""

    devices: dict[str, Device]
    hosts: list[Host]
    parts: dict[str, Part]
    networks: dict[str, Network]

    def add_item(self, holder: Device, slot: int) -> Device: ...


def is_reserved(key: str) -> bool:
    """Whether a place that starts with this word means a pin or a register of the first chip."""
    return key in REGISTER_NAMES or _PIN.fullmatch(key) is not None


def is_lone_place(base: Directory, text: str) -> bool:
    """Whether a text without a point is a whole place: a register, a setting or a variable."""
    return text in REGISTER_NAMES or any(
        text in settings_of(host) or _aliased_register(host, text) or _has_variable(host, text) for host in base.hosts
    )


def find_place(base: Directory, text: str, *, to_set: bool = False) -> Place:
    """The place that `text` names. If it is `to_set`, one that a model would overwrite is refused."""
    first, *others = find_places(base, text, to_set=to_set)
    if others:
        raise SetupError(f"'{text}' holds several values; name one, such as '{first.name}'")
    return first


def find_places(base: Directory, text: str, *, to_set: bool = False) -> list[Place]:
    """A struct or an array has many. Where a variable has the name of something else, that comes first."""
    try:
        return [_find_in_base(base, text, to_set)]
    except SetupError:
        if places := _find_variables(base, text.strip()):
            if to_set:
                places[0].check(math.nan)  # It says why no value will do.
            return places
        raise


def _has_variable(host: Host, text: str) -> bool:
    word = _WORD.search(text)
    return host.variables is not None and word is not None and word[0] in host.variables.names()


def _find_variables(base: Directory, text: str) -> list[Place]:
    """Those of the chip that the text names first, or of the first chip, or else of the only one that has them."""
    key, _, rest = text.partition(".")
    is_local = not rest.startswith("Channel") and any(
        key in host.variables.functions() for host in base.hosts if host.variables
    )
    if _owners(base, key) and not is_local:  # A mistaken property must not pass for a read through a variable.
        hosts = [(host, rest) for host in base.hosts if host.key == key and _has_variable(host, rest)]
    else:
        hosts = [(host, text) for host in base.hosts if _has_variable(host, text)]
    if len(hosts) > 1 and hosts[0][0] is not base.hosts[0]:
        raise SetupError(f"'{text}' could be {' or '.join(f'{host.key}.{text}' for host, _ in hosts)}")
    if not hosts or (variables := hosts[0][0].variables) is None:
        return []
    host, path = hosts[0]
    prefix = f"{host.key}." * (len(base.hosts) > 1)
    return [attrs.evolve(each, name=prefix + each.name) for each in variables.find(_DOTTED_INDEX.sub(r"[\1]", path))]


def _find_in_base(base: Directory, text: str, to_set: bool) -> Place:
    words = _INDEX.sub(r".\1", text.strip()).split(".")
    if len(words) == 1 and base.hosts and not _host_with_setting(base, words[0]):
        words = [_aliased_register(base.hosts[0], words[0]) or words[0]]
    if is_reserved(words[0].partition(":")[0]):
        if not base.hosts:
            raise SetupError(f"'{words[0]}' belongs to the first chip, and there is none")
        words.insert(0, base.hosts[0].key)
    elif len(words) == 1 and (host := _host_with_setting(base, words[0])):
        return _setting(host, words[0])
    key, colon, connection = words.pop(0).partition(":")
    owner = _owner(base, key, is_alone=not words)
    if isinstance(owner, Host) and words and not colon and _PIN.fullmatch(words[0].partition(":")[0]):
        pin, colon, connection = words.pop(0).partition(":")
        owner = _on_pin(owner, pin)
    if colon:
        owner = _connection(owner, connection, text)
    if not words:
        raise SetupError(f"'{text}' names no value; add a property, as in '{text}.{_example(owner)}'")
    if isinstance(owner, Device):
        return _in_device(base, owner, words, to_set)
    member = ".".join(words)
    if isinstance(owner, Part):
        return owner.place_of(key, member)
    if member not in CHANNELS:
        raise SetupError(f"the network {owner.key} has no '{member}'{hint(member, CHANNELS)}")
    return _cell(f"{owner.key}.{member}", owner.channels, member)


def _host_with_setting(base: Directory, name: str) -> Host | None:
    """The first chip, or else the only one that has it."""
    hosts = [host for host in base.hosts if name in settings_of(host)]
    if len(hosts) > 1 and hosts[0] is not base.hosts[0]:
        raise SetupError(f"'{name}' could be {' or '.join(f'{host.key}.{name}' for host in hosts)}")
    return hosts[0] if hosts else None


def _aliased_register(host: Host, name: str) -> str | None:
    """The one that every `alias` of this name in the chip's program stands for."""
    aliases = (each.operands for each in host.chip.program.statements if each.mnemonic == "alias")
    match [*{target for alias, target in aliases if alias == name}]:
        case [register] if register in REGISTER_NAMES:
            return register
    return None


def _setting(host: Host, name: str) -> Place:
    define = settings_of(host)[name]
    read, edit = partial(read_setting, host, define), partial(edit_setting, host, define)
    return Place(f"{host.key}.{name}", read, edit, is_announced=False, check=partial(check_setting, host, define))


def _owners(base: Directory, word: str) -> dict[str, Device | Part | Network]:
    """By their keys: the one with this key, or else the devices with this name or prefab."""
    if owner := base.devices.get(word) or base.parts.get(word) or base.networks.get(word):
        return {word: owner}
    return {key: device for key, device in base.devices.items() if word in (device.name, device.prefab_name)}


def _owner(base: Directory, key: str, *, is_alone: bool) -> Device | Part | Network:
    matches = _owners(base, key)
    if len(matches) > 1:
        raise SetupError(f"'{key}' could be {' or '.join(matches)}")
    if not matches:
        known = [*base.devices, *base.parts, *base.networks]
        for host in base.hosts:
            known += [*(settings_of(host) if is_alone else ()), *(host.variables.names() if host.variables else ())]
        raise SetupError(f"nothing is called '{key}'{hint(key, dict.fromkeys(known))}")
    return next(iter(matches.values()))


def _on_pin(host: Host, pin: str) -> Device:
    device = host if pin == "db" else host.on_pin(int(pin[1:]))
    if device is None:
        wired = [f"d{number}" for number in range(host.chip.pin_count) if host.on_pin(number)]
        raise SetupError(f"no device is on {pin} of {host.key}; choose from {', '.join([*wired, 'db'])}")
    return device


def _connection(owner: Device | Part | Network, number: str, text: str) -> Network:
    if isinstance(owner, Device) and _NUMBER.fullmatch(number):
        network = owner.connections.get(int(number), owner.network)
        if network is not None:
            return network
    raise SetupError(f"'{text}' names no connection that has a cable")


def _example(owner: Device | Part | Network) -> str:
    if isinstance(owner, Part):
        return next(iter(owner.quantities()), "value")
    if isinstance(owner, Network):
        return CHANNELS[0]
    return "On" if "On" in owner.readable else min(owner.readable, default="connected")


def _cell(name: str, cells: MutableMapping[Any, float] | list[float], index: Any, *, announced: bool = True) -> Place:
    return Place(name, partial(cells.__getitem__, index), partial(cells.__setitem__, index), announced)


def _in_device(base: Directory, device: Device, words: list[str], to_set: bool) -> Place:
    match words:
        case ["connected"]:
            return Place(
                f"{device.key}.connected",
                lambda: float(device.connected),
                lambda value: setattr(device, "connected", value != 0),
            )
        case [register] if isinstance(device, Host) and register in REGISTER_NAMES:
            index = REGISTER_NAMES.index(register)
            return _cell(f"{device.key}.{register}", device.chip.registers, index, announced=False)
        case ["memory", address] if _NUMBER.fullmatch(address):
            memory = device.chip.stack if isinstance(device, Host) else device.memory
            if int(address) >= len(memory):
                size = f"the addresses 0 to {len(memory) - 1}, and no {address}" if memory else "no memory"
                raise SetupError(f"{device.key} has {size}")
            return _cell(f"{device.key}.memory[{int(address)}]", memory, int(address), announced=False)
        case ["slot", slot, name] if _NUMBER.fullmatch(slot):
            return _in_slot(base, device, int(slot), name)
        case [mode, reagent] if mode in device.reagents:
            if reagent not in REAGENTS:
                raise SetupError(f"there is no reagent '{reagent}'{hint(reagent, REAGENTS)}")
            cell = _cell(f"{device.key}.{mode}.{reagent}", device.reagents[mode], game_hash(reagent))
            return Place(cell.name, partial(device.read_reagent, mode, game_hash(reagent)), cell.assign)
        case [name] if isinstance(device, Host) and name in settings_of(device) and name not in ENUMS["LogicType"]:
            return _setting(device, name)
        case [name] if (
            isinstance(device, Host) and name not in ENUMS["LogicType"] and (aliased := _aliased_register(device, name))
        ):
            return _in_device(base, device, [aliased], to_set)
        case [name] if name not in ENUMS["LogicType"] and name in device.rules.quantities():
            return device.rules.place_of(device.key, name)
        case [name]:
            device.check(name, to_set=to_set)
            device = device.presenter(name)
            read, assign = partial(device.read, name), partial(device.assign, name)
            is_modelled = name in device.driven or (name in device.rules.readings and name not in device.writable)
            return Place(f"{device.key}.{name}", read, assign, is_modelled=is_modelled, dimension=dimension_of(name))
    raise SetupError(
        f"{device.key} has no '{'.'.join(words)}'; write a property, "
        "or one of the forms slot[0].Quantity, memory[0], Contents.Iron and connected"
    )


def _in_slot(base: Directory, device: Device, index: int, name: str) -> Place:
    properties = device.slot_properties(index)
    if name not in properties:
        raise SetupError(f"slot {index} of {device.key} has no property '{name}'{hint(name, properties)}")

    def assign(value: float) -> None:
        if name == "Occupied" and value == 0:
            device.occupants.pop(index, None)
        else:
            item = device.occupants.get(index) or base.add_item(device, index)
            item.assign("PrefabHash" if name == "OccupantHash" else name, value)

    return Place(f"{device.key}.slot[{index}].{name}", partial(device.read_slot, index, name), assign)
