"""Breakpoints on source lines, and their conditions."""

from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ic11.debugging.calls import Call
from ic11.debugging.inspection import Inspector
from ic11.debugging.items import BaseItems
from ic11.debugging.objects import Checked
from ic11.diagnostics import Files
from ic11.lower.marks import Mark
from ic11_emulator.errors import SetupError
from ic11_emulator.program.script import Script
from ic11_emulator.world.hosts import Host


class Breakpoint(NamedTuple):
    line: int
    """Of the source, from 1."""
    condition: str = ""
    id: int = 0


class _Placed(NamedTuple):
    """The breakpoints in one chip's script, by IC10 line."""

    script: Script
    breakpoints: dict[int, list[Breakpoint]]
    conditions: dict[tuple[int, str], Checked]


class Breakpoints:
    def __init__(self, items: BaseItems, files: Files) -> None:
        self._items, self._files = items, files
        self._by_file: dict[Hashable, Sequence[Breakpoint]] = {}
        self._placed: dict[Host, _Placed] = {}

    def set(self, file: str, breakpoints: Sequence[Breakpoint]) -> list[int | str]:
        """Replace those of a file. Gives for each the line that it has moved to, or why it cannot stop the run."""
        identity = self._files.identity(Path(file))
        self._by_file[identity] = breakpoints
        self._placed.clear()
        return [self._verify(identity, each) for each in breakpoints]

    def hits(self, host: Host, call: Call) -> Iterator[tuple[int, str]]:
        """The id of each that stops a call which has come to a new line, with any trouble that its condition had."""
        placed = self._place(host)
        for _, condition, id in placed.breakpoints.get(call.line, ()):
            try:
                if not condition or self._holds(condition, host, call):
                    yield id, ""
            except SetupError as error:
                yield id, f"the condition '{condition}' has no value: {error}"

    def _holds(self, condition: str, host: Host, call: Call) -> bool:
        inspector, conditions = Inspector(self._items, host, call, call.line), self._placed[host].conditions
        if (call.line, condition) not in conditions:
            conditions[call.line, condition] = inspector.check(condition)
        return any(inspector.cells(conditions[call.line, condition]))

    def _place(self, host: Host) -> _Placed:
        if host not in self._placed or self._placed[host].script is not host.script:
            placed = self._placed[host] = _Placed(host.script, {}, {})
            for file, breakpoints in self._by_file.items():
                for each in breakpoints:
                    for line in self._lines(host.script, file, each.line):
                        placed.breakpoints.setdefault(line, []).append(each)
        return self._placed[host]

    def _verify(self, file: Hashable, breakpoint: Breakpoint) -> int | str:
        for host in self._items.base.hosts:
            lines = self._lines(host.script, file, breakpoint.line)
            if not lines:
                continue
            try:
                if breakpoint.condition and host.variables:  # The aliases of IC10 are not known until they run.
                    Inspector(self._items, host, None, lines[-1]).check(breakpoint.condition)
            except SetupError as error:
                return str(error)
            return origin.line if (origin := host.script.origin(lines[0])) else breakpoint.line
        return "no chip has code from this line on"

    def _lines(self, script: Script, file: Hashable, source_line: int) -> list[int]:
        """Those of IC10 for the first source line from there on that has code."""
        marked = [line for line, probe in script.probes.items() if (probe.kind, probe.text) == ("mark", Mark.STATEMENT)]
        origins = {line: origin for line in marked or range(len(script.lines)) if (origin := script.origin(line))}
        names = {name for name in {each.file for each in origins.values()} if self._files.identity(Path(name)) == file}
        later = {line: each.line for line, each in origins.items() if each.file in names and each.line >= source_line}
        first = min(later.values(), default=None)
        return [line for line, each in later.items() if each == first]
