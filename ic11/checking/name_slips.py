"""Warns of names that are legal where they stand, and do not mean what they seem to."""

import math

from ic11.checking.scrutiny import Scrutiny
from ic11.diagnostics import Log, Note
from ic11.ir.selectors import NUMBER_OF
from ic11.scripts.meanings import Broken, Number
from ic11_emulator.chip.misspellings import meant_number
from ic11_emulator.game.tables import INSTRUCTIONS


def warn_of_name_slips(script: Scrutiny, log: Log) -> None:
    _warn_of_relative_labels(script, log)
    _warn_of_nan_defines(script, log)
    _warn_of_hidden_properties(script, log)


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
