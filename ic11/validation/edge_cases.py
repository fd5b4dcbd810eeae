"""Finds worlds in which a reading puts one of a text's comparisons on its edge, or just to either side.

Random readings seldom tell `t > target + 2` from `t > target + 3`. So a run notes how far each comparison is from
changing its answer, and a second run, with one reading nudged, shows how that distance depends on the reading.
"""

import math
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ic11.validation.side_runs import Reading, Run, Setup
from ic11.validation.sides import Side
from ic11_emulator.game.faults import Fault

_TRIES_OF_A_LINE = 2
_READINGS_OF_A_TRY = 4
_MOST_SURVEYS = 150
_MOST_STEPS, _EFFECTS_TO_FOLLOW = 1500, 40
_NUDGE, _HAIR = 2.0**-6, 1e-5
_ORDERINGS = ("eq", "ne", "lt", "le", "gt", "ge")


class _Gap(NamedTuple):
    line: int
    distance: float
    """0 on the edge."""
    readings: int
    """How many the run had made."""


def edge_cases(side: Side, setups: Iterable[Setup]) -> Iterator[Setup]:
    """Each is searched in its turn, since it may reach comparisons that no other did."""
    waiting = deque(setup._replace(most_effects=_EFFECTS_TO_FOLLOW) for setup in setups)
    tries: Counter[int] = Counter()
    for _ in range(_MOST_SURVEYS):
        if not waiting:
            return
        setup = waiting.popleft()
        run = Run(side, setup)
        gaps = _survey(run)
        tried: set[int] = set()
        for position, gap in enumerate(gaps):
            if tries[gap.line] < _TRIES_OF_A_LINE and gap.line not in tried and math.isfinite(gap.distance):
                tried.add(gap.line)
                tries[gap.line] += 1
                found = list(_edges(run, setup, gaps[: position + 1]))
                waiting.extendleft(found)
                yield from found


def _survey(run: Run, most_gaps: float = math.inf) -> list[_Gap]:
    gaps: list[_Gap] = []
    while not run.is_over and run.chip.cycles < _MOST_STEPS and len(gaps) < most_gaps:
        if (distance := _distance(run)) is not None:
            gaps.append(_Gap(run.chip.line, distance, len(run.world.readings)))
        run.go_on(by_a_line=True)
    return gaps


def _distance(run: Run) -> float | None:
    """Of the comparison on the line that is about to run."""
    chip = run.chip
    statement = chip.program.statements[chip.line] if chip.state == "running" else None
    condition = statement and statement.signature.condition
    if not statement or not condition or condition.removesuffix("z") not in (*_ORDERINGS, "ap", "na"):
        return None
    pairs = zip(statement.signature.operands, statement.operands, strict=True)
    try:
        first, *others = (chip.read(word) for kind, word in pairs if kind == "value")
    except Fault:
        return None
    second, *tolerance = [0.0] * condition.endswith("z") + others
    return abs(first - second) - tolerance[0] * max(abs(first), abs(second)) if tolerance else first - second


def _edges(run: Run, setup: Setup, gaps: list[_Gap]) -> Iterator[Setup]:
    """For the last of the gaps, by way of the latest readings of a few places."""
    latest = {reading[1]: reading for reading in list(run.world.readings)[: gaps[-1].readings]}
    for reading in sorted(latest.values(), key=list(run.world.readings).index)[::-1][:_READINGS_OF_A_TRY]:
        fact, value = run.world.facts[reading[1]], run.world.readings[reading]
        if fact.is_flag or not math.isfinite(value):
            continue
        nudge = 1.0 if fact.whole else _NUDGE
        nudged = _survey(Run(run.side, _with(setup, reading, value + nudge)), len(gaps))
        if [each.line for each in nudged] != [each.line for each in gaps]:
            continue
        slope = (nudged[-1].distance - gaps[-1].distance) / nudge
        if slope and math.isfinite(edge := value - gaps[-1].distance / float(f"{slope:.6g}")):
            edge, hair = (round(edge, 0), 1.0) if fact.whole else (float(f"{edge:.12g}"), _HAIR * max(abs(edge), 1))
            yield from (_with(setup, reading, each) for each in (edge - hair, edge, edge + hair) if fact.admits(each))
            return


def _with(setup: Setup, reading: Reading, value: float) -> Setup:
    most_effects = max(setup.most_effects, reading[0] + _EFFECTS_TO_FOLLOW)
    return setup._replace(fixed={**setup.fixed, reading: value}, most_effects=most_effects)
