"""How pasting into the game's editor would change the meaning of a script."""

from collections.abc import Iterator
from typing import NamedTuple

from ic11.diagnostics import Source, Span
from ic11.options import Options
from ic11.scripts.saved import line_span
from ic11_emulator.game.editor import measure, pasted_lines
from ic11_emulator.game.limits import MAX_COLUMNS


class Damage(NamedTuple):
    span: Span
    predicate: str
    """A sentence, but for its subject, which is the script."""


def find_damage(saved: Source, options: Options) -> Iterator[Damage]:
    size = measure(saved.text)
    if size.lines > options.max_lines:
        predicate = f"has {size.lines} lines, and the game's editor takes {options.max_lines}"
        yield Damage(line_span(saved, options.max_lines), predicate)
    if size.bytes > options.max_bytes:
        predicate = f"has {size.bytes} bytes, and the game's editor takes {options.max_bytes}"
        yield Damage(line_span(saved, size.lines - 1), predicate)
    for number, (line, kept) in enumerate(zip(saved.text.split("\n"), pasted_lines(saved.text), strict=False), 1):
        start = saved.line_start(number)
        if (width := len(kept.partition("#")[0].rstrip())) > MAX_COLUMNS:
            predicate = f"has code past column {MAX_COLUMNS} on line {number}, which the game's editor cuts off"
            yield Damage(Span(saved, start + MAX_COLUMNS, start + width), predicate)
        if (column := _first_loss(line.partition("#")[0])) is not None:
            predicate = f"has a character on line {number} that is not ASCII, which the game's editor deletes"
            yield Damage(Span(saved, start + column, start + column + 1), predicate)


def _first_loss(code: str) -> int | None:
    """Unseen marks do no harm. An odd space does if it alone parts two words."""
    for column, each in enumerate(code if not code.isascii() else ""):
        is_gap = each.isspace() and column > 0 and not code[column - 1].isspace() and code[column + 1 :][:1].strip()
        if not each.isascii() and (each.isprintable() or is_gap):
            return column
    return None
