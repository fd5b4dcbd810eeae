"""Warns of a round of a script that may not fit in a tick."""

import math

import attrs

from ic11.checking.scrutiny import Scrutiny, Word
from ic11.diagnostics import Log, quotas
from ic11.scripts.meanings import Broken, Register
from ic11.timing.ticks import Bounded, Meter, late_pauses, longest_paths
from ic11_emulator.chip.operands import REGISTER_NAMES
from ic11_emulator.game.limits import LINES_PER_TICK
from ic11_emulator.program.loader import Statement


def warn_of_long_rounds(script: Scrutiny, log: Log) -> None:
    """Only of the longest, and not of a loop whose rounds cannot be counted: most such are waits."""
    if any(isinstance(word.meaning, Broken) for word in script.all_words("target", "offset")):
        return
    pairs = zip(script.program.statements, script.words, strict=True)
    statements = tuple(Statement(statement.mnemonic, tuple(map(_without_alias, words))) for statement, words in pairs)
    program = attrs.evolve(script.program, statements=statements)
    paths = longest_paths(program, meter=Meter(quotas.ROUND_STEPS))
    if isinstance(paths, Bounded):
        rounds = [(paths.later.lines, paths.later.start)] if paths.later else []
    else:
        late = late_pauses(program, Meter(quotas.ROUND_STEPS))
        rounds = [(int(lines), pause + 1) for pause, lines in late.items() if math.isfinite(lines)]
    lines, start = max(rounds, default=(0, 0))
    if lines > LINES_PER_TICK:
        is_after_pause = start > 0 and statements[start - 1].mnemonic in ("yield", "sleep")
        log.warn(
            "long-round",
            script.span(start - is_after_pause),
            f"the round that starts here may take {lines} lines, and a tick runs {LINES_PER_TICK}",
            "labels, comments and blank lines count; such a round goes on in the next tick",
        )


def _without_alias(word: Word) -> str:
    return REGISTER_NAMES[word.meaning.number] if isinstance(word.meaning, Register) else word.token
