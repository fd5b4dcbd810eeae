"""The running account of `ic11 run`: writes, printed text and faults by tick, and the trace."""

import sys
from functools import partial

from ic11.cli.terminal.progress import TickProgress
from ic11.cli.terminal.streams import printable
from ic11_emulator.chip.operands import REGISTER_NAMES
from ic11_emulator.equipment.values import format_value, same_value
from ic11_emulator.world.base import Base, Write
from ic11_emulator.world.hosts import Host

_LABEL_WIDTH = 12


class Journal:
    """Prints what the chips do. Ticks in a row in which they do the same share one entry."""

    def __init__(self, base: Base, progress: TickProgress, *, trace: bool) -> None:
        self._base = base
        self._progress = progress
        self._events: list[str] = []
        self._held: list[str] = []
        self._held_span = (0, 0)
        self._unfinished: dict[Host, str] = {}
        self._faults: dict[Host, tuple[str, int] | None] = dict.fromkeys(base.hosts)
        self._registers: dict[Host, list[float]] = {}
        self._traced = 0
        base.on_write.append(self._write)
        base.on_print.append(self._print)
        if trace:
            base.before_turns.append(self._note_registers)
            for host in base.hosts:
                host.chip.observers.append(partial(self._trace, host))

    def end_tick(self) -> None:
        """Call this after every tick."""
        for host, before in self._faults.items():
            fault = host.chip.fault
            now = self._faults[host] = (fault.name, host.chip.line) if fault else None
            if now != before:
                self._add(host, f"fault on line {now[1]}: {fault}" if now else "the fault has cleared")
        tick = self._base.ticks
        if self._events == self._held:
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
        label = f"tick {first}" if first == last else f"ticks {first}-{last}"
        label = f"{label:<{_LABEL_WIDTH}}  "
        self._progress.hide()
        sys.stdout.write(printable(label + f"\n{' ' * len(label)}".join(self._held) + "\n"))

    def _tag(self, host: Host) -> str:
        return f"{host.key}: " if len(self._base.hosts) > 1 else ""

    def _add(self, host: Host, text: str) -> None:
        self._events.append(self._tag(host) + text)

    def _write(self, write: Write) -> None:
        self._add(write.host, f"{write.place} = {format_value(write.value, exact=True)}")

    def _print(self, host: Host, text: str) -> None:
        *lines, self._unfinished[host] = (self._unfinished.get(host, "") + text).split("\n")
        for line in lines:
            self._add(host, line)

    def _note_registers(self) -> None:
        self._registers = {host: list(host.chip.registers) for host in self._base.hosts}

    def _trace(self, host: Host, line: int) -> None:
        """Put a line's row before the events that it caused."""
        before, after = self._registers[host], host.chip.registers
        changes = ", ".join(
            f"{name} = {format_value(new)}"
            for name, old, new in zip(REGISTER_NAMES, before, after, strict=True)
            if not same_value(old, new)
        )
        before[:] = after
        origin = host.script.origin(line) if host.script.file is None else None
        source = f"{origin}: {origin.text}" if origin else ""
        row = f"{self._tag(host)}{line:>3}  {host.script.lines[line]:<30}  {changes:<16}  {source}".rstrip()
        self._events[self._traced :] = [row, *(f"       -> {event}" for event in self._events[self._traced :])]
        self._traced = len(self._events)
