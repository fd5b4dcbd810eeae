"""`--listing`: the C beside the IC10."""

from ic11.compilation import Compilation
from ic11.reports.alignment import table
from ic11.reports.attribution import source_lines


def listing(compilation: Compilation) -> list[str]:
    """Lines are numbered from 0, as in the game. A C line is spelt out where a run of its IC10 starts."""
    rows = [("Line", "IC10", "From", "C")]
    previous = None
    for number, (line, source) in enumerate(zip(compilation.text.splitlines(), source_lines(compilation), strict=True)):
        rows.append((str(number), line, str(source or ""), source.excerpt if source and source != previous else ""))
        previous = source
    return table(rows, numeric={0})
