"""Lists the game's enums and their members, as C spells them."""

from collections.abc import Iterable

from ic11.reports.alignment import plural, shorten, table
from ic11_emulator.game.catalogue import words_of
from ic11_emulator.game.tables import ENUMS

_MEMBERS_WIDTH = 64


def find_enums(query: str) -> list[str]:
    """The one of that name, in any letter case, or else those whose names hold every word."""
    words = words_of(query)
    exact = [enum for enum in ENUMS if enum.lower() == "".join(words)]
    return exact or sorted(enum for enum in ENUMS if all(word in enum.lower() for word in words))


def list_enums(enums: Iterable[str]) -> list[str]:
    rows = (
        (enum, plural(len(ENUMS[enum]), "member"), shorten(", ".join(ENUMS[enum]), _MEMBERS_WIDTH)) for enum in enums
    )
    return table(rows, numeric={1})


def list_members(enum: str) -> list[str]:
    return table(((f"{enum}.{name}", str(value)) for name, value in ENUMS[enum].items()), numeric={1})
