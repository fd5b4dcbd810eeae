"""The one JSON object of `ic11 run --json`."""

import json
import math
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

from ic11_emulator.chip.operands import REGISTER_NAMES
from ic11_emulator.equipment.part import Place
from ic11_emulator.game.limits import INTEGER_LIMIT, STACK_SIZE
from ic11_emulator.program.script import Origin
from ic11_emulator.world.base import Base, Write
from ic11_emulator.world.changes import Change, Changes
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.profile import Profile

_SPOOL_BYTES = 1_000_000


def json_number(value: float) -> float | str:
    """JSON has no NaN or infinity, and many readers lose the sign of zero, so those are strings."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if value == 0 and math.copysign(1.0, value) < 0:
        return "-0"
    return int(value) if value == int(value) and abs(value) <= INTEGER_LIMIT else value


class _Spool:
    """A JSON array that moves to disk when it grows, so that a long run's memory stays flat."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_SPOOL_BYTES, "w+", encoding="ascii")  # noqa: SIM115
        self._separator = ""

    def append(self, element: object) -> None:
        self._file.write(self._separator + json.dumps(element))
        self._separator = ", "

    def print_as(self, key: str) -> None:
        with self._file:
            self._file.seek(0)
            sys.stdout.write(f', "{key}": [')
            shutil.copyfileobj(self._file, sys.stdout)
            sys.stdout.write("]")


class Record:
    """Collects a run, and prints it only once it is complete."""

    def __init__(self, base: Base, shown: Sequence[Place], *, quiet: bool) -> None:
        self._base = base
        self._writes, self._prints, self._changes = _Spool(), _Spool(), _Spool()
        self.end_tick = Changes(base, shown, self._change).end_tick
        for place in shown:
            self._change(Change(0, place, math.nan, place.read(), None))
        if not quiet:
            base.on_write.append(self._write)
        base.on_print.append(self._print)

    def print(self, profiles: Sequence[Profile]) -> None:
        base = self._base
        chips = {host.key: _chip(host) for host in base.hosts}
        for profile in profiles:
            chips[profile.host.key]["profile"] = _profile(profile)
        devices = {
            key: {
                "prefab": device.prefab_name,
                "name": device.name,
                "id": device.id,
                "values": _numbers(device.values),
            }
            for key, device in base.devices.items()
        }
        parts = base.parts | {key: device.rules for key, device in base.devices.items()}
        summary = {
            "ticks": base.ticks,
            **chips[base.hosts[0].key],
            "chips": chips,
            "devices": devices,
            "parts": {key: _numbers(values) for key, part in parts.items() if (values := part.reported())},
            "bursts": list(base.site.bursts),
        }
        sys.stdout.write(json.dumps(summary).removesuffix("}"))
        self._writes.print_as("writes")
        self._prints.print_as("prints")
        self._changes.print_as("changes")
        sys.stdout.write("}\n")

    def _change(self, change: Change) -> None:
        tick, place, _, value, author = change
        source = _origin(author and author.script.origin(author.line))
        self._changes.append({"tick": tick, "place": place.name, "value": json_number(value), "source": source})

    def _write(self, write: Write) -> None:
        tick, host, line, place, value = write
        self._writes.append({"tick": tick, "chip": host.key, "line": line, "place": place, "value": json_number(value)})

    def _print(self, host: Host, text: str) -> None:
        self._prints.append({"tick": self._base.ticks, "chip": host.key, "text": text})


def _numbers(values: Mapping[str, float]) -> dict[str, float | str]:
    return {name: json_number(value) for name, value in values.items()}


def _origin(origin: Origin | None) -> dict[str, Any] | None:
    return {"file": origin.file, "line": origin.line, "function": origin.function} if origin else None


def _chip(host: Host) -> dict[str, Any]:
    chip, cells = host.chip, host.chip.stack[:STACK_SIZE]
    return {
        "state": chip.state,
        "line": chip.line,
        "source": _origin(host.script.origin(chip.line)),
        "fault": chip.fault.name if chip.fault else None,
        "cycles": chip.cycles,
        "exhausted_ticks": chip.exhausted_ticks,
        "registers": dict(zip(REGISTER_NAMES, map(json_number, chip.registers), strict=True)),
        "stack": {str(address): cell for address, cell in enumerate(map(json_number, cells)) if cell != 0},
    }


def _profile(profile: Profile) -> dict[str, Any]:
    return {
        "lines": [{"source": _origin(origin), "cycles": cycles} for origin, cycles in profile.by_line()],
        "functions": dict(profile.by_function()),
        "busiest_tick_cycles": profile.busiest,
    }
