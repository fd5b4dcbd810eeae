"""Measure the compiler's output for the samples: python tests/benchmarks/output_size.py [SCENARIO...]

Lines and bytes are counted as the game's editor counts them, aliases included. Steps are the lines that the chip runs
during the sample's scenario, which must pass. Compile time is of the processor, includes the compiler's check of its
output, and is the best of several runs. A level that refuses a program, as too long, has no figures for it.
"""

import argparse
import platform
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ic11 import CompileError, Options
from ic11.cli.programs import ProgramLoader
from ic11_emulator.game.editor import measure
from ic11_emulator.scenarios.checking import check
from ic11_emulator.scenarios.scenario import read_scenario

SAMPLES = Path(__file__).parents[2] / "samples"
LEVELS = ("0", "2", "z")


class Figures(NamedTuple):
    lines: int
    bytes: int
    steps: int
    milliseconds: int


REFUSED = ("-",) * len(Figures._fields)


def measure_scenario(path, level, repeats):
    """The name and the figures of each program in a scenario."""
    compiled = []

    def load(files):
        times = []
        for _ in range(repeats):
            start = time.process_time()
            script = ProgramLoader(Options(level=level), exact=True)(files)  # One that is reused compiles only once.
            times.append(time.process_time() - start)
        compiled.append((Path(files.paths[0]), script, min(times)))
        return script

    try:
        scenario = read_scenario(path, load)
    except CompileError as error:
        print(f"{path.name} at -O{level}: {error}", file=sys.stderr)
        return
    if failures := check(scenario):
        sys.exit(f"-O{level} fails: {failures[0]}")
    for source, script, seconds in compiled:
        steps = sum(host.chip.cycles for host in scenario.base.hosts if host.script is script)
        size = measure(script.text)
        yield source.stem, Figures(size.lines, size.bytes, steps, round(1000 * seconds))


def print_table(results):
    """In Markdown, with a figure for each level in each cell. The total is of the programs that fit at every level."""
    complete = [levels for levels in results.values() if REFUSED not in levels]
    totals = [Figures(*map(sum, zip(*level, strict=True))) for level in zip(*complete, strict=True)]
    rows = [["Sample", "Lines", "Bytes", "Steps", "Compile time, ms"]]
    for name, levels in sorted(results.items()) + [("Total", totals)] * bool(complete):
        rows.append([name, *(" / ".join(map(str, column)) for column in zip(*levels, strict=True))])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        print("|", " | ".join(map(str.ljust, row, widths)), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", type=Path, metavar="SCENARIO", help="by default those of the samples")
    parser.add_argument("--repeats", type=int, default=3, help="how often to time each compile (default 3)")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")

    results = defaultdict(dict)
    for path in arguments.scenarios or sorted(SAMPLES.glob("*.toml")):
        for level in LEVELS:
            for name, figures in measure_scenario(path, level, arguments.repeats):
                results[name][level] = figures
    print(f"{platform.python_implementation()} {platform.python_version()} on {platform.machine()}")
    print(f"Each cell is {' / '.join(f'-O{level}' for level in LEVELS)}.\n")
    print_table({name: [levels.get(level, REFUSED) for level in LEVELS] for name, levels in results.items()})


if __name__ == "__main__":
    main()
