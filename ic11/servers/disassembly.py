"""Gives the lines of all scripts addresses in one space, as an editor's view of disassembly needs."""

from collections.abc import Iterator
from typing import NamedTuple

from ic11_emulator.program.script import Origin, Script

_LINES_OF_A_SCRIPT = 0x100000
_MOST_LINES = 10_000
"""In one request."""


class Row(NamedTuple):
    address: str
    text: str | None
    """None outside the script."""
    origin: Origin | None


class Disassembly:
    def __init__(self) -> None:
        self._scripts: list[Script] = []

    def address(self, script: Script, line: int) -> str:
        if not any(each is script for each in self._scripts):
            self._scripts.append(script)
        number = next(number for number, each in enumerate(self._scripts, start=1) if each is script)
        return hex(number * _LINES_OF_A_SCRIPT + line)

    def lines(self, address: str, offset: int, count: int) -> Iterator[Row]:
        """Each text starts with its line's number, by which jumps name it."""
        start = int(address, 16) + offset
        for each in range(start, start + min(count, _MOST_LINES)):
            number, line = divmod(each, _LINES_OF_A_SCRIPT)
            script = self._scripts[number - 1] if 0 < number <= len(self._scripts) else None
            if script and line < len(script.lines):
                yield Row(hex(each), f"{line:>4}  {script.lines[line]}", script.origin(line))
            else:
                yield Row(hex(each), None, None)
