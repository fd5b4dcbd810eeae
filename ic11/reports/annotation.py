"""`--annotate`: the C as comments in the IC10.

Comments go only at the ends of lines. A line of their own would move every jump target, and cost a cycle.
"""

import re
import unicodedata

from ic11.compilation import Compilation
from ic11.options import Options
from ic11.reports.alignment import shorten
from ic11.reports.attribution import source_lines
from ic11_emulator.game.limits import MAX_COLUMNS

_MARK = " # "
_NARROWEST = 16


def annotate(compilation: Compilation, options: Options) -> str:
    """Where bytes are short, all comments are cut to one width, and then the last are left out."""
    lines, comments = compilation.text.splitlines(), _comments(compilation)
    spare = options.max_bytes - compilation.size.bytes
    for width in range(MAX_COLUMNS, _NARROWEST - 1, -1):
        endings = [_ending(line, comment, width) for line, comment in zip(lines, comments, strict=True)]
        if sum(map(len, endings)) <= spare:
            break
    for number, ending in enumerate(endings):
        if len(ending) <= spare:
            lines[number] += ending
            spare -= len(ending)
    return "".join(f"{line}\n" for line in lines)


def _comments(compilation: Compilation) -> list[str]:
    """A C line is quoted where a run of its IC10 starts."""
    sources = source_lines(compilation)
    return [
        _harmless(source.code) if source and source != previous else ""
        for source, previous in zip(sources, [None, *sources], strict=False)
    ]


def _harmless(code: str) -> str:
    """Printable ASCII, which the game's editor keeps as it is, and in which nothing can end the line."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", code) if not unicodedata.combining(each))
    return re.sub(r"[^ -~]", "?", letters).strip()


def _ending(line: str, comment: str, width: int) -> str:
    room = min(width, MAX_COLUMNS - len(line) - len(_MARK))
    return _MARK + shorten(comment, room) if comment and room >= _NARROWEST else ""
