"""`--report`: what a program takes of the chip, and what it must be wired to."""

from collections.abc import Iterator, Sequence

from ic11.compilation import Compilation
from ic11.diagnostics import Source, quotas
from ic11.options import Options
from ic11.reports.alignment import plural, table
from ic11.reports.attribution import lines_by_function, lines_by_source, source_lines
from ic11.reports.connections import find_connections
from ic11.timing.rounds import Round, longest_round
from ic11.timing.ticks import Bounded, Meter, Stretch, Unbounded, Unknown, longest_paths
from ic11_emulator.game.editor import measure
from ic11_emulator.game.limits import LINES_PER_TICK, REGISTER_COUNT, STACK_SIZE
from ic11_emulator.program.loader import Program, load
from ic11_emulator.program.script import quoted_strings


def cost_report(compilation: Compilation, sources: Sequence[Source], options: Options) -> list[str]:
    program = load(compilation.text.removesuffix("\n"))
    functions = [(str(count), name) for name, count in lines_by_function(compilation)]
    lines = [(str(count), str(line), line.excerpt) for line, count in lines_by_source(compilation)]
    report = table([*_totals(compilation, options), *_ticks(compilation, program)])
    for header, rows, numeric in (
        (("Wiring", "Name", "Prefab", "Use"), _wiring(compilation, program, sources), ()),
        (("Lines", "Function"), functions, (0,)),
        (("Lines", "From", "C"), lines, (0,)),
    ):
        if rows:
            report += ["", *table([header, *rows], numeric)]
    return report


def _totals(compilation: Compilation, options: Options) -> Iterator[tuple[str, str]]:
    for label, used, limit in (
        ("Lines", len(compilation.origins), options.max_lines),
        ("Bytes", compilation.size.bytes, options.max_bytes),
        ("Registers", compilation.registers, REGISTER_COUNT),
        ("Stack cells", compilation.stack_cells, STACK_SIZE),
    ):
        yield label, f"{used} of {limit}" + (f", {used - limit} too many" if used > limit else "")
    if compilation.loaders:
        sizes = [str(measure(text).lines) for text in compilation.loaders]
        yield "Loaders", f"{len(sizes)}, of {', '.join(sizes)} lines"
    host = "an IC housing" if compilation.host == "housing" else "the chip slot of a machine"
    yield "Host", host + (f" ({compilation.host_prefab})" if compilation.host_prefab else "")


def _ticks(compilation: Compilation, program: Program) -> Iterator[tuple[str, str]]:
    if not compilation.text:
        return
    sources = source_lines(compilation)

    def name(line: int) -> str:
        return f"line {line}" + (f" ({sources[line]})" if sources[line] else "")

    def verdict(lines: int) -> str:
        ticks = -(-lines // LINES_PER_TICK)
        return "fits in a tick" if ticks == 1 else f"may take {ticks} ticks"

    def ends(stretch: Stretch) -> str:
        return f"from {name(stretch.start)} to {name(stretch.end)}"

    def describe(stretch: Stretch) -> str:
        return f"at most {plural(stretch.lines, 'line')}, {ends(stretch)}: {verdict(stretch.lines)}"

    schedule, meter = compilation.schedule, Meter(quotas.REPORT_STEPS)
    if schedule:
        yield "Tasks", ", ".join(f"{kind.number} in {kind.name}" for kind in schedule.kinds if kind.start)
    match longest_round(program, schedule, meter=meter) if schedule else longest_paths(program, meter=meter):
        case Round(turns, switching) as longest:
            yield "A round", f"at most {plural(longest.lines, 'line')}: {verdict(longest.lines)}"
            for kind, turn in turns:
                yield f"  {kind.name}", f"{kind.number} x {plural(turn.lines, 'line')}, {ends(turn)}"
            yield "  switching", plural(switching, "line")
        case Bounded(first, later):
            yield "First tick", describe(first)
            if later:
                yield "Between pauses", describe(later)
        case Unbounded(line):
            yield "Between pauses", f"no limit found: the loop that ends at {name(line)} may go round without a pause"
        case Unknown(line):
            yield "Between pauses", f"not known past {name(line)}; 'ic11 run --profile' measures it"


def _wiring(compilation: Compilation, program: Program, sources: Sequence[Source]) -> list[tuple[str, ...]]:
    files = {*sources, *(span.source for span, _ in compilation.origins if span)}
    rows: list[tuple[str, ...]] = []
    for each in find_connections(compilation, program, quoted_strings("\n".join(file.text for file in files))):
        uses = (("reads", each.reads), ("writes", each.writes))
        use = "; ".join(f"{verb} {', '.join(sorted(names))}" for verb, names in uses if names)
        rows.append((each.place, each.name, each.prefab, use))
    return rows
