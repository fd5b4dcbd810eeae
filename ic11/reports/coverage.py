"""What `ic11 verify` compared, and which lines its runs reached."""

from ic11.reports.alignment import plural, table
from ic11.reports.attribution import SourceLine
from ic11.validation.check import Verdict


def coverage_report(verdict: Verdict) -> list[str]:
    """Undefined behaviour is only counted here, since each case is a diagnostic."""
    pieces: dict[SourceLine, set[bool]] = {}
    for span, is_reached in verdict.reached.items():
        if span.text != "}":  # The return that the compiler adds, even after an endless loop.
            pieces.setdefault(SourceLine.of(span), set()).add(is_reached)
    reached = sorted(line for line, outcomes in pieces.items() if True in outcomes)
    report = [
        _summarize(verdict),
        f"Reached {len(reached)} of {plural(len(pieces), 'line')} with code{': ' * bool(reached)}{_ranges(reached)}.",
    ]
    for title, outcomes in (("Reached only in part:", {True, False}), ("Not reached, so not checked:", {False})):
        if rows := [("", str(line), line.excerpt) for line in sorted(pieces) if pieces[line] == outcomes]:
            report += [title, *table(rows)]
    if verdict.troubles:
        places = plural(len(verdict.troubles), "place")
        return [*report, f"The comparison ended early at {places}, where the language does not say what happens."]
    return [*report, "No run met undefined behaviour."]


def _summarize(verdict: Verdict) -> str:
    compared = f"{plural(verdict.effects, 'effect')} compared in {plural(verdict.worlds, 'world')}"
    if verdict.unknown_instructions:
        return f"Not verified: the emulator cannot load '{verdict.unknown_instructions[0]}'; {compared} without it."
    if not verdict.effects:
        return "Not verified: no run came as far as a write, a yield or a sleep, so nothing was compared."
    return f"The IC10 did what the C does: {compared}."


def _ranges(lines: list[SourceLine]) -> str:
    """Such as `main.c 3-5, 9; pid.h 4`."""
    files: dict[str, list[list[int]]] = {}
    for line in lines:
        runs = files.setdefault(str(line).rpartition(":")[0], [])
        if runs and runs[-1][-1] == line.number - 1:
            runs[-1].append(line.number)
        else:
            runs.append([line.number])
    return "; ".join(
        f"{file} " + ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
        for file, runs in files.items()
    )
