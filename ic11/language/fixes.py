"""Turns the suggestions in diagnostics into edits."""

import re
from collections.abc import Iterator

from ic11.diagnostics import Diagnostic, Span
from ic11.language.answers import Edit, Fix

_SUGGESTION = re.compile(r"(?:did you mean|has renamed '\w+' to) '([^']+)'")
_QUOTED = re.compile(r"(?<!\w)'#?([^']+)'")
_MISSING = re.compile(r"expected '([;)\]])'")
_INCLUDE = re.compile(r"add '(#include <[^>]+>)'")
_OPENING_COMMENT = re.compile(r"(?:(?://.*)?\n)*")
_REWRITES = (
    (r"C writes '(.+)' as '(.+)'", r"\1", r"\2"),
    (r"C writes decimals with a point: (\S+), not (\S+)", r"\2", r"\1"),
    (r"typographic dash (.)", r"\1", "-"),
    (r"write '==' to compare", "=", "=="),
    (r"write 'yield\(\);'", "yield", "yield()"),
    (r"; use '->'", ".", "->"),
    (r"; use '\.'", "->", "."),
)
"""What a diagnostic says, the text that is then wrong, and what is right."""


def fix_of(diagnostic: Diagnostic) -> Fix | None:
    span, advice = diagnostic.span, "\n".join([diagnostic.message, *(note.message for note in diagnostic.notes)])
    if span is None:
        return None
    if include := _INCLUDE.search(advice):
        comment = _OPENING_COMMENT.match(span.source.text)
        assert comment
        return Fix(f"Add '{include[1]}'", Edit(Span(span.source, comment.end(), comment.end()), f"{include[1]}\n"))
    if (missing := _MISSING.match(advice)) and not span.expansion:
        end = len(span.source.text[: span.start].rstrip(" \t"))
        return Fix(f"Add '{missing[1]}'", Edit(Span(span.source, end, end), missing[1]))
    in_macro = span.expansion and span.expansion.spelling
    places = [span, in_macro] if in_macro and in_macro.source is span.source else [span]
    for wrong, right in _rewrites(advice, span):
        if found := next(filter(None, (_find(wrong, place) for place in places)), None):
            return Fix(f"Change '{wrong}' to '{right}'", Edit(found, right))
    return None


def _rewrites(advice: str, span: Span) -> Iterator[tuple[str, str]]:
    if suggestion := _SUGGESTION.search(advice):
        quoted = _QUOTED.findall(advice[: suggestion.start(1) - 1])
        yield from ((wrong, suggestion[1]) for wrong in reversed(quoted or [span.text]))
    for pattern, wrong, right in _REWRITES:
        if found := re.search(pattern, advice):
            yield found.expand(wrong), found.expand(right)


def _find(wrong: str, span: Span) -> Span | None:
    """Its last place that lies in the span, overlaps it, or stands just before it. A part of a word is none."""
    text, start = span.source.text, span.source.line_start(span.line)
    pattern = re.compile(rf"(?!(?<=\w)\w){re.escape(wrong)}(?!(?<=\w)\w)")
    near = [
        each
        for each in pattern.finditer(text, start)
        if each.start() < span.end and not text[each.end() : span.start].strip()
    ]
    return Span(span.source, *near[-1].span()) if near else None
