"""Finds the name that was probably meant."""

from collections.abc import Collection, Iterable

_LONGEST_NAME = 80
_MOST_LISTED = 12


def nearest(name: str, candidates: Iterable[str], most_edits: int = _LONGEST_NAME) -> str | None:
    """The closest candidate, if it is at most one edit in three away. Letter case costs nothing."""
    if len(name) > _LONGEST_NAME:
        return None
    wanted = name.lower()
    letters = set(wanted)
    best, limit = None, min(len(name) // 3, most_edits)
    for candidate in candidates:
        other = candidate.lower()
        if candidate == name or abs(len(other) - len(wanted)) > limit or len(letters.difference(other)) > limit:
            continue
        distance = _edit_distance(wanted, other, limit)
        if distance <= limit:
            best, limit = candidate, distance - 1
    return best


def propose(meant: object | None) -> str:
    """The end of a message: "; did you mean 'x'?", or nothing."""
    return "" if meant is None else f"; did you mean '{meant}'?"


def suggest(name: str, candidates: Iterable[str]) -> str:
    return propose(nearest(name, candidates))


def hint(name: str, candidates: Collection[str]) -> str:
    """Suggest the nearest candidate, or else list them all if they are few."""
    listed = f"; choose from {', '.join(sorted(candidates))}" if 0 < len(candidates) <= _MOST_LISTED else ""
    return suggest(name, sorted(candidates)) or listed


def _edit_distance(first: str, second: str, limit: int) -> int:
    """Insertions, deletions, replacements and swaps of neighbours. Gives up beyond the limit."""
    older: list[int] = []
    previous = list(range(len(second) + 1))
    for i, letter in enumerate(first, 1):
        row = [i]
        for j, other in enumerate(second, 1):
            cost = min(previous[j] + 1, row[-1] + 1, previous[j - 1] + (letter != other))
            if i > 1 and j > 1 and letter == second[j - 2] and other == first[i - 2]:
                cost = min(cost, older[j - 2] + 1)
            row.append(cost)
        if min(row) > limit:
            return limit + 1
        older, previous = previous, row
    return previous[-1]
