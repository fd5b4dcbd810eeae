"""Why a base may not have done what a scenario expected."""

from collections import defaultdict
from collections.abc import Iterable

from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.site import Site

_MOST_LISTED = 5


def likely_causes(site: Site, places: Iterable[Place]) -> list[str]:
    """What now keeps machines from their work, starting with those nearest to the places."""
    owners = [key for place in places if (key := place.name.partition(".")[0]) in site.fixtures]
    if not owners:
        return []
    causes = [cause for key in _nearest_first(site, owners) for cause in site.fixtures[key].obstacles()]
    hidden = len(causes) - _MOST_LISTED
    return [f"note: {cause}" for cause in causes[:_MOST_LISTED]] + [f"and {hidden} more"] * (hidden > 0)


def _nearest_first(site: Site, starts: list[str]) -> list[str]:
    """Those that no pipe, chute or cable leads to come last. A missing link may be the very cause."""
    links = defaultdict(list)
    for key, fixture in site.fixtures.items():
        for other in fixture.neighbours():
            links[key].append(other)
            links[other].append(key)
    order = list(dict.fromkeys(starts))
    seen = set(order)
    for key in order:
        for other in links[key]:
            if other not in seen:
                seen.add(other)
                order.append(other)
    return [key for key in dict.fromkeys([*order, *site.fixtures]) if key in site.fixtures]
