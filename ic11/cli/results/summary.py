"""The tables with which `ic11 run` ends."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ic11.cli.terminal.streams import printable
from ic11.reports.alignment import plural
from ic11_emulator.equipment.chutes import prefab_of
from ic11_emulator.equipment.device import Device
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.world.base import Base
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.profile import Profile
from ic11_emulator.world.value_names import ValueNames

_FILE_WIDTH = 120
_LISTED_CELLS = 8
_NUMERIC_COLUMNS = ("Cycles", "Share")


def _print_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    columns = (
        Column(name, justify="right" if name in _NUMERIC_COLUMNS else "left", overflow="fold") for name in headers
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))  # A plain string would be read as markup.
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _FILE_WIDTH
    console.print()
    console.print(table)


def print_devices(base: Base) -> None:
    """Each device, room, pipe, model and used network, with the values that anything has set."""
    names = ValueNames(base)
    rows = [
        (key, _pins(base, device), _kind(device), ", ".join(_values(device, names)))
        for key, device in base.devices.items()
    ]
    for key, part in base.parts.items():
        kind = type(part).__name__.lower() + (" model" if key in base.models else "")
        rows.append((key, "", kind, ", ".join(_equations(key, part.reported(), names))))
    for key, network in base.networks.items():
        if channels := {name: value for name, value in network.channels.items() if value == value}:
            rows.append((key, "", "network", ", ".join(_equations(key, channels, names))))
    _print_table(("Device", "Pin", "Prefab", "Values"), rows)


def _pins(base: Base, device: Device) -> str:
    if len(base.hosts) == 1 and device is base.hosts[0]:
        return "db"
    return ", ".join(
        f"{host.key}.d{pin}" if len(base.hosts) > 1 else f"d{pin}"
        for host in base.hosts
        for pin in range(host.chip.pin_count)
        if host.on_pin(pin) is device
    )


def _kind(device: Device) -> str:
    name = "" if device.name in (device.prefab_name, device.key) else f' "{device.name}"'
    return (device.prefab_name or "(any)") + name


def _equations(owner: str, values: Mapping[str, float], names: ValueNames) -> Iterator[str]:
    return (f"{name} = {names.of(f'{owner}.{name}', value, exact=False)}" for name, value in values.items())


def _values(device: Device, names: ValueNames) -> Iterator[str]:
    if not device.connected:
        yield "not connected"
    reported = device.rules.reported()
    yield from _equations(device.key, device.values | reported, names)
    for index, item in sorted(device.occupants.items()):
        if (prefab := prefab_of(item)) and not (isinstance(device, Host) and item.memory is device.chip.stack):
            yield f"slot[{index}] = {prefab.name}"
        values = {f"slot[{index}].{name}": value for name, value in item.values.items()}
        yield from _equations(
            device.key, {name: value for name, value in values.items() if name not in reported}, names
        )
    yield from device.rules.remarks()
    memory = device.chip.stack[:STACK_SIZE] if isinstance(device, Host) else device.memory
    cells = [*_equations(device.key, {f"memory[{at}]": value for at, value in enumerate(memory) if value != 0}, names)]
    yield from cells[:_LISTED_CELLS]
    if len(cells) > _LISTED_CELLS:
        yield f"and {plural(len(cells) - _LISTED_CELLS, 'more cell')}"


def print_profile(profile: Profile) -> None:
    """Cycles by source line and by function, and the ticks that ran out of lines."""
    host, lines = profile.host, profile.by_line()
    total = sum(cycles for _, cycles in lines)
    rows = (
        (f"{cycles:,}", f"{cycles / total:.1%}", str(origin or "(no source line)"), origin.text if origin else "")
        for origin, cycles in lines
    )
    _print_table(("Cycles", "Share", "Line", "Source"), rows)
    if functions := profile.by_function():
        shares = ((f"{cycles:,}", f"{cycles / total:.1%}", name) for name, cycles in functions)
        _print_table(("Cycles", "Share", "Function"), shares)
    count = host.chip.exhausted_ticks
    if count:
        listed = ", ".join(map(str, profile.exhausted)) + (", ..." if count > len(profile.exhausted) else "")
        print(f"\n{host.key}: {plural(count, 'tick')} ran out of the {host.chip.lines_per_tick} lines: {listed}")
    else:
        print(
            f"\n{host.key}: no tick ran out of its {host.chip.lines_per_tick} lines; the busiest used {profile.busiest}"
        )


def print_states(base: Base) -> None:
    """One line on where each chip stands."""
    print()
    for host in base.hosts:
        chip = host.chip
        state = {
            "running": f"running, at line {chip.line}",
            "ended": "ended",
            "faulted": f"faulted on line {chip.line}",
            "load_error": "not loaded",
        }[chip.state]
        print(f"{host.key}: {state}, after {plural(base.ticks, 'tick')} and {plural(chip.cycles, 'cycle')}")
