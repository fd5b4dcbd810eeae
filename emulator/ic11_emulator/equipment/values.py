"""Numbers as users write and read them, outside programs."""

import math
import re

from ic11_emulator.equipment.units import Dimension, read_quantity
from ic11_emulator.errors import SetupError
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import INTEGER_LIMIT, PACKED_CHARACTERS
from ic11_emulator.game.tables import DOTTED_ENUMS, ENUMS, prefab_named
from ic11_emulator.program import literals
from ic11_emulator.suggestions import suggest

_TRUTH = {"true": 1.0, "false": 0.0}
_TEXT = re.compile(r'"[^"]+"')
_CALL = re.compile(r"""(?P<function>hash|str)\((?P<quote>["']?)(?P<text>.+)(?P=quote)\)""", re.IGNORECASE)


def as_number(value: object, dimension: Dimension | None = None, *, is_difference: bool = False) -> float:
    """A TOML value that stands for a number."""
    if not isinstance(value, str | int | float):
        raise SetupError('expected a number, true, false or a string such as "Color.Red"')
    return parse_value(str(value), dimension, is_difference=is_difference)


def parse_value(text: str, dimension: Dimension | None = None, *, is_difference: bool = False) -> float:
    """A number, `true`, `false`, `nan`, `inf`, an IC10 constant or enum member, a prefab, `HASH(..)` or `STR(..)`.

    A number may have a unit, which must measure the `dimension` if one is given.
    """
    word = text.strip()
    if word.lower() in _TRUTH:
        return _TRUTH[word.lower()]
    if _TEXT.fullmatch(word):  # As packed text is shown.
        word = f"STR({word})"
    if call := _CALL.fullmatch(word):  # A shell strips the quotes, so they are optional.
        word = f'{call["function"].upper()}("{call["text"]}")'
    try:
        word = literals.expand(word)
        return float(word)
    except Fault as fault:
        raise SetupError(f"'{text}' is not a value: {fault.cause}") from None
    except ValueError:
        # The chip would take 1,5 for 15, which nobody means.
        if "," not in word and (number := literals.number(word)) is not None:
            return number
    if (number := read_quantity(text.strip(), dimension, is_difference=is_difference)) is not None:
        return number
    if prefab := prefab_named(word):
        return float(prefab.hash)
    members = [f"{enum}.{member}" for enum in DOTTED_ENUMS for member in ENUMS[enum]]
    as_text = (
        f'; for a text, write STR("{word}")'
        if word.isupper() and word.isalnum() and len(word) <= PACKED_CHARACTERS
        else ""
    )
    raise SetupError(f"'{text}' is not a value{suggest(word, [*_TRUTH, *members]) or as_text or _as_truth(word)}")


def _as_truth(word: str) -> str:
    return "; write true or false" if word.lower() in ("on", "off", "yes", "no", "open", "closed") else ""


def format_value(value: float, *, exact: bool = False) -> str:
    """A whole number in full, and any other to 7 significant digits unless it must be `exact`."""
    if math.isfinite(value) and value == int(value) and abs(value) <= INTEGER_LIMIT:
        return str(int(value))
    return repr(value) if exact else f"{value:.7g}"


def same_value(a: float, b: float) -> bool:
    """Equality under which NaN equals itself."""
    return a == b or (a != a and b != b)
