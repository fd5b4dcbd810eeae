"""The compiler's warnings that follow values through the IR. A script that the tracer loses draws none of them."""

from ic11.checking.device_slips import DeviceSurvey
from ic11.checking.line_graph import START, lines_in
from ic11.checking.scrutiny import Scrutiny
from ic11.diagnostics import Diagnostic, Log
from ic11.ir.nodes import Instruction, Program, Value
from ic11.ir.operations import Op
from ic11.lint.comparisons import warn_of_hash_mismatches
from ic11.lint.idle_analyzers import warn_of_idle_analyzers
from ic11.lint.item_names import uses_of_hashes
from ic11.lint.pins import warn_of_missing_pins
from ic11.lint.references import find_references
from ic11.lint.routes import BATCHES
from ic11.lint.study import Study
from ic11.lint.vent_limits import warn_of_reset_limits
from ic11.lower.warnings import warn_of_endless_loops, warn_of_same_ticks
from ic11.scripts.lifting import lift
from ic11.scripts.meanings import Lost
from ic11.scripts.tracing import trace_script
from ic11_emulator.game.limits import PIN_COUNT


def warn_of_value_slips(script: Scrutiny, survey: DeviceSurvey, log: Log) -> None:
    """The survey gains the hashes that reach their uses through registers."""
    try:
        program = lift(trace_script(script.source, "housing", is_new_chip=True)).program
    except Lost:
        return
    program.hash_texts = survey.hash_texts
    _drop_roundings(program)
    study = Study(program)
    warn_of_same_ticks(program, log)
    warn_of_endless_loops(program, log)
    warn_of_missing_pins(study, PIN_COUNT, log)
    warn_of_hash_mismatches(study, log)
    warn_of_idle_analyzers(study, {}, log)
    resets = Log()
    warn_of_reset_limits(study, {}, resets)
    for reset in resets.diagnostics:
        if not _mends_itself(script, reset):
            log.warn("vent-reset", reset.span, reset.message, *reset.notes)
    for number, uses in uses_of_hashes(study).items():
        survey.hash_uses[number] |= uses
    survey.references += find_references(program, survey.hash_spans)


def _drop_roundings(program: Program) -> None:
    """The chip rounds a hash that it takes from a register. That changes none, but would hide where it came from."""
    for access in program.instructions():
        if access.op in (*BATCHES, Op.LR, Op.RMAP):
            access.args = tuple(map(_unrounded, access.args))


def _unrounded(value: Value) -> Value:
    return value.args[0] if isinstance(value, Instruction) and value.op in (Op.ROUND, Op.TRUNC) else value


def _mends_itself(script: Scrutiny, reset: Diagnostic) -> bool:
    """A vent that only ever gets one `Mode` is reset once in its life, and a limit in a loop is written again."""
    limit, change = reset.span, reset.notes[0].span
    assert limit and change
    vent = [word.meaning for word in script.words[change.line - 1][:-1]]
    modes = {words[-1].number for words in script.words if [word.meaning for word in words[:-1]] == vent}
    return len(modes) == 1 and None not in modes and _is_in_main_loop(script, limit.line - 1)


def _is_in_main_loop(script: Scrutiny, line: int) -> bool:
    """Start-up code may run again too, but a loop that pauses comes after it and can do without it."""
    graph, own = script.graph, 1 << line
    later = lines_in(graph.reached & ~graph.reach(START, own))
    pauses = (each for each in later if script.program.statements[each].mnemonic in ("yield", "sleep"))
    is_start_up = any(graph.reach(graph.after(each), own) >> each & 1 for each in pauses)
    return bool(graph.reach(graph.after(line)) & own) and not is_start_up
