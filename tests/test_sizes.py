"""How long the output is, so that a change of the optimiser is reviewed as a diff of `sizes.txt`.

It covers the samples, and in `sizes/` programs that once came out long or that spell one job in several ways.
`--update` rewrites the file.
"""

from pathlib import Path

from ic11 import Options, compile_files

TESTS = Path(__file__).parent
LEVELS = ("0", "2", "z")


def count_lines(path, level):
    loader = "--loader" in path.read_text(encoding="utf-8")
    options = Options(level=level, loader=loader, device_aliases=False, verify=False, max_lines=999, max_bytes=99999)
    return compile_files([path], options).size.lines


def test_sizes(golden):
    paths = [path for folder in (TESTS.parent / "samples", TESTS / "sizes") for path in sorted(folder.glob("*.c"))]
    rows = [("lines without aliases", *(f"-O{level}" for level in LEVELS))]
    rows += [(f"{path.parent.name}/{path.stem}", *(count_lines(path, level) for level in LEVELS)) for path in paths]
    golden(TESTS / "sizes.txt", "".join("{:40}{:>5}{:>5}{:>5}\n".format(*row) for row in rows))
