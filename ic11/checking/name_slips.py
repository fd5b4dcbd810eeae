"""Warns of names that are legal where they stand, and do not mean what they seem to."""

import math
import re

from ic11.checking.scrutiny import Scrutiny
from ic11.diagnostics import Log, Note
from ic11.ir.selectors import NUMBER_OF
from ic11.scripts.meanings import Broken, Number
from ic11_emulator.chip.misspellings import meant_number
from ic11_emulator.game.tables import INSTRUCTIONS
from ic11_emulator.program import literals


def warn_of_name_slips(script: Scrutiny, log: Log) -> None:
    _warn_of_relative_labels(script, log)
    _warn_of_nan_defines(script, log)
    _warn_of_hidden_properties(script, log)
    _warn_of_decimal_commas(script, log)
    _warn_of_stray_jumps(script, log)


def _warn_of_relative_labels(script: Scrutiny, log: Log) -> None:
    for word in script.all_words("offset"):
        label = script.program.labels.get(word.token)
        if label is None or word.number != label or not word.line:  # From line 0 it does arrive.
            continue
        mnemonic = script.program.statements[word.line].mnemonic
        absolute = mnemonic[0] + mnemonic[2:]
        message = f"'{mnemonic}' counts from its own line, so it goes to IC10 line {word.line + label}, not {label}"
        notes = [f"write '{absolute}' to go to '{word.token}'"] if absolute in INSTRUCTIONS else []
        log.warn("relative-label", word.span, message, *notes)


def _warn_of_decimal_commas(script: Scrutiny, log: Log) -> None:
    """With three digits after it, it is likely to be meant for thousands."""
    for word in script.all_words():
        if re.fullmatch(r"-?\d+,(\d\d?|\d{4,})|-?0,\d+", word.token) and (number := literals.decimal(word.token)):
            log.warn(
                "decimal-comma",
                word.span,
                f"the chip reads this as {number:.0f}; did you mean '{word.token.replace(',', '.')}'?",
            )


def _warn_of_stray_jumps(script: Scrutiny, log: Log) -> None:
    """The line just past the last is a usual way to stop."""
    for word in script.all_words("offset"):
        is_label = word.token in script.program.labels
        if word.number is not None and not is_label and not 0 <= word.line + word.number <= len(script.words):
            message = f"this goes to IC10 line {word.line + word.number:.0f}, which the script does not have"
            log.warn("stray-jump", word.span, message)


def _warn_of_nan_defines(script: Scrutiny, log: Log) -> None:
    program = script.program
    used = {word.token for word in script.all_words() if word.kind != "name"}
    for name, define in program.defines.items():
        value = script.words[define.line][1]
        if not math.isnan(define.value) or value.token.lower() == "nan" or name not in used:
            continue
        if value.token in program.defines or value.token in program.labels:
            advice = "; a define cannot stand for another name"
        else:
            advice = meant_number(value.token, ())
        log.warn("nan-define", value.span, f"'{name}' becomes NaN, since '{value.token}' is not a number{advice}")


def _warn_of_hidden_properties(script: Scrutiny, log: Log) -> None:
    """Once for each name."""
    seen = set()
    for word in script.all_words(*NUMBER_OF):
        number = NUMBER_OF[word.kind].get(word.token)
        is_meant = any(isinstance(each, Number) and each.value == number for each in word.meanings)
        if number is None or is_meant or isinstance(word.meaning, Broken) or word.token in seen:
            continue
        seen.add(word.token)
        lines = [each.line for each in script.all_words("name") if each.token == word.token]
        giver = lines[0] if lines else script.program.labels[word.token]
        message = f"this is the script's own '{word.token}', which hides the game's"
        log.warn("hidden-property", word.span, message, Note("give this another name", script.span(giver)))
