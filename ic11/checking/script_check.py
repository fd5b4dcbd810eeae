"""All the checks of one script."""

from typing import NamedTuple

from ic11.checking.certain_faults import errors_of, is_too_long
from ic11.checking.device_slips import DeviceSurvey
from ic11.checking.editor_damage import find_damage
from ic11.checking.name_slips import warn_of_name_slips
from ic11.checking.register_slips import warn_of_lost_returns, warn_of_unset_registers
from ic11.checking.round_lengths import warn_of_long_rounds
from ic11.checking.scrutiny import Scrutiny
from ic11.checking.value_slips import warn_of_value_slips
from ic11.diagnostics import Diagnostic, Log, Note, Source, Span, quotas
from ic11.lint.item_names import judge_names
from ic11.lint.references import BatchUse, IdUse
from ic11.options import Options
from ic11.scripts.saved import line_span

OFF_BY_DEFAULT = frozenset({"analyzer-off"})
"""A script that is in use has had its analyzers switched on by hand."""

_IC10_FOR_C = {"call 'yield();'": "'yield'", "'yield();'": "'yield'", "'all', 'named' or 'by_id'": "a batch or an id"}


class Findings(NamedTuple):
    diagnostics: list[Diagnostic]
    references: list[BatchUse | IdUse]
    """What it expects of a base."""


class _ScriptLog(Log):
    """The compiler's advice is in terms of C."""

    def warn(self, name: str, span: Span | None, message: str, *notes: Note | str) -> None:
        super().warn(name, span, message, *map(_in_ic10, notes))


def _in_ic10(note: Note | str) -> Note:
    advice, span = Note(note) if isinstance(note, str) else note
    for c, ic10 in _IC10_FOR_C.items():
        advice = advice.replace(c, ic10)
    return Note(advice, span)


def check_script(saved: Source, options: Options) -> Findings:
    log = _ScriptLog(options.disabled_warnings, stops_early=False)
    if is_too_long(saved):
        limit = quotas.SCRIPT_LINES
        log.error(line_span(saved, limit), f"this script is too long to check: the limit is {limit:,} lines")
        return Findings(log.diagnostics, [])
    for damage in find_damage(saved, options):
        log.warn("editor-limit", damage.span, f"this script {damage.predicate}")
    script = Scrutiny(saved, options.host)
    for error in errors_of(script):
        log.add(error)
    warn_of_name_slips(script, log)
    survey = DeviceSurvey(script, log)
    if not script.load_errors:  # Any such line might set a register, or jump.
        warn_of_unset_registers(script, log)
        warn_of_lost_returns(script, log)
        warn_of_long_rounds(script, log)
        warn_of_value_slips(script, survey, log)
    texts = [(number, text) for number, text in survey.hash_texts.items() if number not in survey.vetted_prefabs]
    judge_names(dict(texts[: quotas.JUDGED_NAMES]), survey.hash_spans, survey.hash_uses, log)
    return Findings(log.diagnostics, survey.references)
