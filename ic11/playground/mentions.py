"""Which properties the programs of a base read or write on each device, as far as their texts tell."""

from collections import defaultdict
from collections.abc import Iterator

from ic11_emulator.equipment.device import Device, Network
from ic11_emulator.game.arithmetic import truncated_integer
from ic11_emulator.game.tables import prefab_with_hash
from ic11_emulator.program import literals
from ic11_emulator.program.accesses import access_of
from ic11_emulator.program.loader import load
from ic11_emulator.world.base import Base
from ic11_emulator.world.hosts import Host


def mentioned_properties(base: Base) -> dict[str, set[str]]:
    """By the key of the device or network. One that is chosen at run time may be any."""
    found: dict[str, set[str]] = defaultdict(set)
    for host in base.hosts:
        for device, name in _accesses(base, host):
            found[device.key].add(name)
    return found


def pins_of(host: Host) -> dict[str, Device | None]:
    return {f"d{number}": host.on_pin(number) for number in range(host.chip.pin_count)} | {"db": host}


def _accesses(base: Base, host: Host) -> Iterator[tuple[Device | Network, str]]:
    program = load(host.script.real.text)
    pins, aliases = pins_of(host), defaultdict(set)
    for statement in program.statements:
        if statement.mnemonic == "alias":
            aliases[statement.operands[0]].add(statement.operands[1])
    for access in map(access_of, program.statements):
        if access is None or access.part != "property" or not access.logic:
            continue
        targets = aliases.get(access.target, {access.target})
        devices: list[Device | Network] = [*base.devices.values(), *base.networks.values()]
        if access.route == "batch":
            define = program.defines.get(access.target)
            number = truncated_integer(define.value) if define else literals.integer(access.target)
            prefab = None if number is None else prefab_with_hash(number)
            devices = [each for each in base.devices.values() if prefab is None or each.prefab_name == prefab.name]
        elif targets <= pins.keys():
            devices = [device for pin in targets if (device := pins[pin])]
        yield from ((device, access.logic) for device in devices)
