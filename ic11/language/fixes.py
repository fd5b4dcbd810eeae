"""Turns the suggestions in diagnostics into edits."""

import re

from ic11.diagnostics import Diagnostic
from ic11.language.answers import Edit, Fix

_SUGGESTION = re.compile(r"(?:did you mean|has renamed '\w+' to) '([^']+)'")
_MISSING = re.compile(r"expected '([;)\]])'")


def fix_of(diagnostic: Diagnostic) -> Fix | None:
    span, message = diagnostic.span, diagnostic.message
    if span is None or span.expansion:  # The text to mend would be in a macro.
        return None
    if span.start == span.end and (missing := _MISSING.match(message)):
        return Fix(f"Add '{missing[1]}'", Edit(span, missing[1]))
    suggestion = _SUGGESTION.search(message)
    if suggestion is None:
        return None
    for wrong in reversed(re.findall(r"(?<!\w)'([^']+)'", message[: suggestion.start(1) - 1])):
        if found := list(re.finditer(rf"(?<!\w){re.escape(wrong)}(?!\w)", span.text)):
            place = span._replace(start=span.start + found[-1].start(), end=span.start + found[-1].end())
            return Fix(f"Change '{wrong}' to '{suggestion[1]}'", Edit(place, suggestion[1]))
    return None
