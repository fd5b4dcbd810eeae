"""What `ic11 verify --against` found."""

import re
from collections.abc import Iterator, Mapping

from ic11.diagnostics import Span
from ic11.reports.alignment import plural, table
from ic11.reports.attribution import SourceLine
from ic11.validation.equivalence import Comparison, Difference, Outcome
from ic11_emulator.game.tables import prefab_with_hash

_MOST_EVENTS = 24
_GROUP = re.compile(r"(all|named)\((-?\d+)(?:, (-?\d+))?\)")


def comparison_report(comparison: Comparison, old: str, new: str, texts: Mapping[int, str]) -> list[str]:
    """`old` and `new` are the sides' names, and `texts` has what their hashes stand for."""
    if comparison.difference:
        lines = _describe(comparison.difference, old, new)
        return [_GROUP.sub(lambda group: _name_group(group, texts), line) for line in lines]
    if not comparison.effects:
        return ["Not verified: no run came as far as a write, a yield or a sleep, so nothing was compared."]
    compared = f"{plural(comparison.effects, 'effect')} compared in {plural(comparison.worlds, 'world')}"
    unreached = [line for spans in comparison.unreached for line in _lines(spans)]
    rows = table([("", str(line), line.excerpt) for line in unreached]) if unreached else []
    report = [f"{new} did what {old} does: {compared}."]
    if comparison.faults:
        report += [f"In {len(comparison.faults)} of them the comparison ended early, as in this one:"]
        report += _outcome(old, comparison.faults[0].old)
    return [*report, *["Not reached, so not checked:"] * bool(rows), *rows]


def _lines(spans: list[Span]) -> list[SourceLine]:
    return sorted(set(map(SourceLine.of, spans)))


def _describe(difference: Difference, old: str, new: str) -> Iterator[str]:
    events = list(_events(difference))
    yield f"{new} differs from {old}."
    if events:
        skipped = len(events) - _MOST_EVENTS
        yield f"From the start, and after {plural(skipped, 'earlier step')}:" if skipped > 0 else "From the start:"
        yield from (f"  {event}" for event in events[-_MOST_EVENTS:])
    yield "Then:" if events else "At once:"
    yield from _outcome(old, difference.old)
    yield from _outcome(new, difference.new)


def _events(difference: Difference) -> Iterator[str]:
    for number, effect in enumerate([*difference.history, None]):
        readings = ((place, value) for (count, place), value in difference.readings.items() if count == number)
        yield from (f"{place} reads {value:.12g}" for place, value in readings)
        yield from [f"both do {effect}"] * (effect is not None)


def _outcome(name: str, outcome: Outcome) -> Iterator[str]:
    yield f"  {name} {outcome.deed}"
    if outcome.span:
        line = SourceLine.of(outcome.span)
        yield f"    {line}: {line.excerpt}"


def _name_group(group: re.Match[str], texts: Mapping[int, str]) -> str:
    def spell(number: int) -> str:
        text = prefab.name if (prefab := prefab_with_hash(number)) else texts.get(number)
        return str(number) if text is None else f'"{text}"'

    return f"{group[1]}({', '.join(spell(int(each)) for each in group.groups()[1:] if each)})"
