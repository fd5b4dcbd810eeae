"""What stops a run of itself: breakpoints on lines, and watchpoints on values."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ic11.diagnostics import Files
from ic11.lower.marks import Mark
from ic11_emulator.program.script import Script


class Breakpoint(NamedTuple):
    line: int
    """Of the source, from 1."""
    condition: str = ""
    id: int = 0


class Watchpoint(NamedTuple):
    name: str
    read: Callable[[], Mapping[str, float]]
    """The value of each of its parts. A local has none while its call is not under way."""
    spell: Callable[[str, float], str]
    holds: Callable[[], bool] = lambda: True
    id: int = 0
    is_in_memory: bool = False
    """Then most lines cannot change it."""


class Breakpoints:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._by_file: dict[Hashable, Sequence[Breakpoint]] = {}
        self._placed: dict[int, tuple[Script, dict[int, list[Breakpoint]]]] = {}

    def set(self, file: str, breakpoints: Sequence[Breakpoint]) -> None:
        self._by_file[self._files.identity(Path(file))] = breakpoints
        self._placed.clear()

    def at(self, script: Script, line: int) -> Sequence[Breakpoint]:
        """Those on the source line of an IC10 line."""
        if id(script) not in self._placed:
            placed: dict[int, list[Breakpoint]] = {}
            for file, breakpoints in self._by_file.items():
                for each in breakpoints:
                    for stop in self._stops(script, file, each.line):
                        placed.setdefault(stop, []).append(each)
            self._placed[id(script)] = script, placed
        return self._placed[id(script)][1].get(line, ())

    def stops(self, script: Script, file: str, line: int) -> list[int]:
        """The IC10 lines for a breakpoint: those of the first source line from there on that has code."""
        return self._stops(script, self._files.identity(Path(file)), line)

    def _stops(self, script: Script, file: Hashable, line: int) -> list[int]:
        statements = [
            at for at, probe in script.probes.items() if probe.kind == "mark" and probe.text == Mark.STATEMENT
        ]
        origins = {at: origin for at in statements or range(len(script.lines)) if (origin := script.origin(at))}
        names = {name for name in {each.file for each in origins.values()} if self._files.identity(Path(name)) == file}
        later = {at: origin.line for at, origin in origins.items() if origin.file in names and origin.line >= line}
        first = min(later.values(), default=None)
        return [at for at, each in later.items() if each == first]
