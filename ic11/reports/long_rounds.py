"""The warnings of rounds that may take more than a tick."""

from ic11.compilation import Compilation, Schedule
from ic11.diagnostics import Diagnostic, Log, Note, Span
from ic11.reports.alignment import plural
from ic11.timing.rounds import Round, longest_round
from ic11.timing.ticks import Unbounded
from ic11_emulator.game.limits import LINES_PER_TICK
from ic11_emulator.program.loader import load


def warning_of_lost_tick(pause: Span | None) -> Diagnostic:
    message = f"to fit the chip, the round after this pause was made slower, and may take over {LINES_PER_TICK} lines"
    notes = (
        Note("such a round goes on in the next tick, so a short press of a button can be missed"),
        Note("shorten the program, and the faster code is used again; 'ic11 compile --report' shows the round"),
    )
    return Diagnostic("warning", message, pause, notes, "long-round")


def warn_of_long_round(compilation: Compilation, schedule: Schedule, log: Log) -> None:
    longest = longest_round(load(compilation.text), schedule)
    if isinstance(longest, Round) and longest.lines > LINES_PER_TICK:
        _warn_of_sum(longest, compilation, log)
    elif isinstance(longest, Unbounded) and all(each.name != "starvation" for each in compilation.warnings):
        message = (
            f"no limit was found for this loop, so a round of all tasks may pass the {LINES_PER_TICK} lines of a tick"
        )
        log.warn("long-round", compilation.origins[longest.last_line].span, message, "pause in it, or give it a bound")


def _warn_of_sum(longest: Round, compilation: Compilation, log: Log) -> None:
    turns = sorted(longest.turns, key=lambda each: -each[0].number * each[1].lines)
    notes = [
        Note(
            f"{plural(kind.number, 'task')} in '{kind.name}' may take {plural(turn.lines, 'line')}"
            f"{' each' * (kind.number > 1)} from here to the next pause",
            compilation.origins[turn.start].span,
        )
        for kind, turn in turns[:1]
    ]
    if longest.switching > LINES_PER_TICK / 2:  # One more pause would not shorten that.
        remedy = "the switching is paid even while the tasks wait; keep fewer values, or move tasks to another chip"
    else:
        remedy = "split long turns with 'yield();'"
    log.warn(
        "long-round",
        turns[0][0].span if turns else None,
        f"a round of all tasks can take {longest.lines} lines, and a tick runs {LINES_PER_TICK}",
        *notes,
        f"switching between the tasks takes {longest.switching}; each value that lives across a pause adds to that",
        "such a round goes on in the next tick, so 'sleep' lasts longer and a short press of a button can be missed",
        remedy,
    )
