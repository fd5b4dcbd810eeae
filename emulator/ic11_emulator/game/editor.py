"""The in-game editor: what it does to pasted text, and how it measures it."""

import attrs

from ic11_emulator.game.limits import MAX_BYTES, MAX_COLUMNS, MAX_LINES

_LINE_BREAK_BYTES = 2


@attrs.frozen
class Size:
    """A program as the editor counts it."""

    lines: int
    bytes: int
    longest: int

    @property
    def fits(self) -> bool:
        """Whether the unmodded game takes the program whole."""
        return self.lines <= MAX_LINES and self.bytes <= MAX_BYTES and self.longest <= MAX_COLUMNS


def pasted_lines(text: str) -> list[str]:
    """The lines that the editor makes of a paste, before it cuts anything off."""
    lines = (line.rstrip().replace("\t", " ") for line in text.rstrip().split("\n"))
    return [line.encode("ascii", "ignore").decode("ascii") for line in lines]


def measure(text: str) -> Size:
    """The size of `text` once pasted."""
    lengths = [len(line) for line in pasted_lines(text)]
    return Size(len(lengths), sum(lengths) + _LINE_BREAK_BYTES * (len(lengths) - 1), max(lengths))
