"""A saved base as a scenario, with the scripts of its chips as files beside it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ic11.diagnostics import CompileError
from ic11.game_files.base_header import HEADER
from ic11.game_files.identifiers import key_namer, stem_of
from ic11.game_files.quoting import toml_string
from ic11.game_files.saves import Save, SavedChip, SavedDevice
from ic11_emulator.game.arithmetic import INT32_MAX, game_hash
from ic11_emulator.game.limits import MACHINE_PIN_COUNT
from ic11_emulator.game.tables import prefab_named
from ic11_emulator.program.script import quoted_strings
from ic11_emulator.scenarios.document import MOST_BYTES
from ic11_emulator.scenarios.scenario import FORMAT

SCENARIO, PROGRAM, CHIPS = "base.toml", "main.c", "chips"
PROGRAM_TEXT = f"""\
// A new chip for this base. 'ic11 run {SCENARIO}' runs it beside the others.
#include "{HEADER}"

void main(void) {{
    while (true) {{
        yield();
    }}
}}
"""

_NEW_CHIP = "chip"
_OPENING = f"""\
# Written by 'ic11 import'. A save does not say which network a device is on, so all are on one.
# There are no rooms, pipes or grids: a sensor reads 0 until you set it, or give it its place.
format = {FORMAT}
ticks = 20

[[expect]]
fault = false

[chips.{_NEW_CHIP}]
program = "{PROGRAM}"
"""


class BaseScenario(NamedTuple):
    text: str
    scripts: Mapping[str, str]
    """By their paths, which start at the scenario's folder."""
    devices: int
    chips: int
    """Those of the save that run in it."""


def base_scenario(save: Save, *, is_whole: bool) -> BaseScenario:
    """Unless it `is_whole`, an unlabelled device is in it only if a chip can be seen to use it."""
    seated = {chip.holder: chip for chip in reversed(save.chips) if _can_host(save.devices.get(chip.holder))}
    used = _numbers_in(seated) | {pin for holder in seated for pin in save.devices[holder].pins} | seated.keys()
    devices = [
        each
        for each in save.devices.values()
        if is_whole or each.label or not used.isdisjoint((each.id, game_hash(each.prefab)))
    ]
    namer = key_namer(_NEW_CHIP)
    keys = {each.id: namer.claim(stem_of(each)) for each in sorted(devices, key=lambda each: not each.label)}
    scripts = {}
    for chip in save.chips:
        is_seated = seated.get(chip.holder) is chip
        key = keys[chip.holder] if is_seated else namer.claim(stem_of(SavedDevice(chip.id, "LooseChip", chip.label)))
        scripts[_script_path(key)] = chip.script.replace("\r\n", "\n").removesuffix("\n") + "\n"
    devices.sort(key=lambda each: (each.id not in seated, keys[each.id]))
    tables = ("".join(f"{line}\n" for line in _table(each, seated.get(each.id), keys)) for each in devices)
    # With no device listed, the scenario would invent whatever a program asks for.
    stand_in = [] if len(devices) > len(seated) else ["# It keeps devices from being inferred.\n[devices.spare_]\n"]
    text = "\n".join([_OPENING, *tables, *stand_in])
    if len(text.encode()) > MOST_BYTES:
        message = f"the scenario of these {len(devices):,} devices would pass the limit of {MOST_BYTES:,} bytes"
        raise CompileError.at(None, message, *["leave out --all"] * is_whole)
    return BaseScenario(text, scripts, len(devices), len(seated))


def _can_host(device: SavedDevice | None) -> bool:
    """A locker holds chips too."""
    if device is None:
        return False
    known = prefab_named(device.prefab)
    return known.host is not None if known else bool(device.pins)


def _numbers_in(seated: Mapping[int, SavedChip]) -> set[int]:
    """Whatever in the scripts could be an id or the hash of a prefab."""
    text = "\n".join(chip.script for chip in seated.values())
    numbers = {*map(game_hash, quoted_strings(text)), *map(int, re.findall(r"(?<![\w.$])-?[0-9]{1,10}\b", text))}
    numbers.update(int(digits, 16) for digits in re.findall(r"\$([0-9A-Fa-f]{1,8})\b", text))
    return numbers | {int(cell) for chip in seated.values() for cell in chip.stack.values() if cell.is_integer()}


def _script_path(key: str) -> str:
    return f"{CHIPS}/{key}.ic10"


def _table(device: SavedDevice, chip: SavedChip | None, keys: Mapping[int, str]) -> Iterator[str]:
    known, values = prefab_named(device.prefab), list(device.values)
    yield f"[{'chips' if chip else 'devices'}.{keys[device.id]}]"
    yield f"prefab = {toml_string(device.prefab)}"
    if not known:
        yield "modded = true"
    if device.name:
        yield f"name = {toml_string(device.name)}"
    if 0 < device.id <= INT32_MAX:  # No chip can name another.
        yield f"id = {device.id}"
    if chip:
        yield f'program = "{_script_path(keys[device.id])}"'
        is_machine = known is not None and known.host == "device"
        pins = device.pins[:MACHINE_PIN_COUNT] if is_machine else device.pins
        if wired := [f'd{pin} = "{keys[number]}"' for pin, number in enumerate(pins) if number in keys]:
            yield f"pins = {{ {', '.join(wired)} }}"
        if not is_machine:  # A scenario has no place for the stack of a chip in a machine.
            values += [(f"memory.{cell}", value) for cell, value in chip.stack.items()]
    if values:
        yield f"set = {{ {', '.join(f'{name} = {_toml_number(value)}' for name, value in values)} }}"


def _toml_number(value: float) -> str:
    return repr(value).removesuffix(".0")
