"""Hints for mistyped names, worded as the end of an error message."""

from collections.abc import Collection

_MOST_LISTED = 12


def nearest(word: str, candidates: Collection[str]) -> str:
    """Suggest the candidate that `word` resembles, if there is one."""
    import difflib  # Only errors need it, and every run would pay for the import.

    by_folded = {candidate.casefold(): candidate for candidate in candidates}
    matches = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    return f"; did you mean '{by_folded[matches[0]]}'?" if matches else ""


def hint(word: str, candidates: Collection[str]) -> str:
    """Suggest the nearest candidate, or else list them all if they are few."""
    listed = f"; choose from {', '.join(sorted(candidates))}" if 0 < len(candidates) <= _MOST_LISTED else ""
    return nearest(word, candidates) or listed
