"""The running account of `ic11 run`: writes, changes, printed text and faults by tick, and the trace."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ic11.cli.terminal.progress import TickProgress
from ic11.cli.terminal.streams import printable
from ic11_emulator.chip.operands import REGISTER_NAMES
from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.values import same_value
from ic11_emulator.program.script import Origin
from ic11_emulator.world.base import Base, Write
from ic11_emulator.world.changes import Change, Changes
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.value_names import ValueNames

_LABEL_WIDTH = 12
_CHANGE_WIDTH = 40


class Trace(NamedTuple):
    """Which lines to show. None is no limit."""

    ticks: range | None
    function: str | None

    def covers(self, tick: int, origin: Origin | None) -> bool:
        if self.ticks is not None and tick not in self.ticks:
            return False
        return self.function in (None, origin and origin.function)


class Journal:
    """Prints what the chips do. Ticks in a row in which they do the same share one entry."""

    def __init__(
        self, base: Base, progress: TickProgress, shown: Sequence[Place], trace: Trace | None, *, quiet: bool
    ) -> None:
        self._base, self._names = base, ValueNames(base)
        self._progress = progress
        self._events: list[str] = []
        self._held = [f"{place.name} = {self._names.at(place, place.read(), exact=False)}" for place in shown]
        self._held_span = (0, 0)
        self._unfinished: dict[Host, str] = {}
        self._faults: dict[Host, tuple[str, int] | None] = dict.fromkeys(base.hosts)
        self._registers: dict[Host, list[float]] = {}
        self._traced = 0
        self._changes = Changes(base, shown, self._change)
        if not quiet:
            base.on_write.append(self._write)
        base.on_print.append(self._print)
        if trace:
            base.before_turns.append(self._note_registers)
            for host in base.hosts:
                host.chip.observers.append(partial(self._trace, trace, host))

    def end_tick(self) -> None:
        """Call this after every tick."""
        self._changes.end_tick()
        for host, before in self._faults.items():
            fault = host.chip.fault
            now = self._faults[host] = (fault.name, host.chip.line) if fault else None
            if now != before:
                self._add(host, f"fault on line {now[1]}: {fault}" if now else "the fault has cleared")
        tick = self._base.ticks
        if self._events == self._held and tick > 1:
            self._held_span = (self._held_span[0], tick)
        else:
            self._flush()
            self._held, self._held_span = self._events, (tick, tick)
        self._events, self._traced = [], 0

    def close(self) -> None:
        """Print what is still held back."""
        self._flush()
        self._held, self._held_span = [], (self._base.ticks, self._base.ticks)
        for host, text in self._unfinished.items():
            if text:
                self._add(host, text)
        self._held = self._events
        self._flush()

    def _flush(self) -> None:
        if not self._held:
            return
        first, last = self._held_span
        label = f"ticks {first}-{last}" if first != last else f"tick {first}" if first else "start"
        label = f"{label:<{_LABEL_WIDTH}}  "
        self._progress.hide()
        sys.stdout.write(printable(label + f"\n{' ' * len(label)}".join(self._held) + "\n"))

    def _tag(self, host: Host) -> str:
        return f"{host.key}: " if len(self._base.hosts) > 1 else ""

    def _add(self, host: Host, text: str) -> None:
        self._events.append(self._tag(host) + text)

    def _write(self, write: Write) -> None:
        self._add(write.host, f"{write.place} = {self._names.of(write.place, write.value)}")

    def _change(self, change: Change) -> None:
        _, place, old, new, author = change
        before, after = (self._names.at(place, value, exact=False) for value in (old, new))
        if before != after:  # Rounding stirs the last digits of a gas.
            self._events.append(f"{f'{place.name}: {before} -> {after}':<{_CHANGE_WIDTH}}  {author or ''}".rstrip())

    def _print(self, host: Host, text: str) -> None:
        *lines, self._unfinished[host] = (self._unfinished.get(host, "") + text).split("\n")
        for line in lines:
            self._add(host, line)

    def _note_registers(self) -> None:
        self._registers = {host: list(host.chip.registers) for host in self._base.hosts}

    def _trace(self, trace: Trace, host: Host, line: int) -> None:
        """Put a line's row before the events that it caused."""
        before, after = self._registers[host], host.chip.registers
        origin = host.script.origin(line) if host.script.file is None else None
        if not trace.covers(self._base.ticks, origin):
            before[:], self._traced = after, len(self._events)
            return
        changes = ", ".join(
            f"{name} = {self._names.anywhere(new, exact=False)}"
            for name, old, new in zip(REGISTER_NAMES, before, after, strict=True)
            if not same_value(old, new)
        )
        before[:] = after
        source = f"{origin}: {origin.text}" if origin else ""
        row = f"{self._tag(host)}{line:>3}  {host.script.lines[line]:<30}  {changes:<16}  {source}".rstrip()
        self._events[self._traced :] = [row, *(f"       -> {event}" for event in self._events[self._traced :])]
        self._traced = len(self._events)
