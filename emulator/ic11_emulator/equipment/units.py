"""Quantities with units, such as "20 °C", and their values in the game's own units."""

import math
import re
from typing import Literal

from ic11_emulator.errors import SetupError
from ic11_emulator.game.limits import TICK_SECONDS
from ic11_emulator.gases.substances import ATMOSPHERE, ZERO_CELSIUS
from ic11_emulator.suggestions import suggest

Dimension = Literal["pressure", "temperature", "volume", "amount", "energy", "power", "share", "angle", "time"]

_UNITS: dict[Dimension, dict[str, float]] = {
    "pressure": {"kPa": 1, "Pa": 1e-3, "MPa": 1e3, "atm": ATMOSPHERE},
    "temperature": {"K": 1, "°C": 1, "C": 1},
    "volume": {"L": 1, "kL": 1e3},
    "amount": {"mol": 1, "kmol": 1e3},
    "energy": {"J": 1, "kJ": 1e3, "MJ": 1e6},
    "power": {"W": 1, "kW": 1e3, "MW": 1e6},  # The game's watt is a joule a tick.
    "share": {"%": 0.01},
    "angle": {"°": 1, "deg": 1},
    "time": {"ticks": 1, "s": 1 / TICK_SECONDS, "min": 60 / TICK_SECONDS, "h": 3600 / TICK_SECONDS},
}
_DIMENSIONS = {unit: dimension for dimension, units in _UNITS.items() for unit in units}
_ZEROS = {"°C": ZERO_CELSIUS, "C": ZERO_CELSIUS}
_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_QUANTITY = re.compile(rf"(?P<number>{_NUMBER})\s*(?P<unit>[°%A-Za-z]+)")
_MEASURED_BY: dict[str, Dimension] = {
    "Pressure": "pressure",
    "Temperature": "temperature",
    "TotalMoles": "amount",
    "Volume": "volume",
    "Ratio": "share",
}


def read_quantity(text: str, wanted: Dimension | None, *, is_difference: bool = False) -> float | None:
    """The value of a number with a unit, or None for other text. A difference of 1 °C is 1 K."""
    match = _QUANTITY.fullmatch(text)
    if match is None:
        return None
    unit = match["unit"]
    dimension = _DIMENSIONS.get(unit)
    if dimension is None or wanted not in (None, dimension):
        problem = f"'{text}' is {_article(dimension)}" if dimension else f"'{text}' has no known unit"
        if wanted:
            raise SetupError(f"{problem}; write {_article(wanted)} in {', '.join(_UNITS[wanted])}")
        same_letters = [known for known in _DIMENSIONS if known.lower() == unit.lower()]
        raise SetupError(problem + (suggest(unit, same_letters) or f"; choose from {', '.join(_DIMENSIONS)}"))
    return float(match["number"]) * _UNITS[dimension][unit] + (0.0 if is_difference else _ZEROS.get(unit, 0.0))


def read_ticks(text: str) -> int | None:
    """The whole ticks that a time such as "2 min" takes, or None for other text."""
    ticks = read_quantity(text.strip(), "time")
    if ticks is not None and not math.isfinite(ticks):
        raise SetupError(f"a time must be finite, and '{text}' is not")
    return None if ticks is None else math.ceil(round(ticks, 6))


def own_unit(dimension: Dimension | None) -> str:
    """What follows a bare number in a message: " K" for a temperature."""
    return "" if dimension in (None, "share") else f" {next(iter(_UNITS[dimension]))}"


def with_unit_of(text: str, other: str) -> str:
    """A bare number with the unit of another text, if that has one."""
    match = _QUANTITY.fullmatch(other)
    is_bare = re.fullmatch(_NUMBER, text) is not None
    return f"{text} {match['unit']}" if match and is_bare else text


def dimension_of(name: str) -> Dimension | None:
    """What a property of a device measures, if its name tells."""
    if name.endswith("Efficiency"):
        return "share"
    return next((dimension for start, dimension in _MEASURED_BY.items() if name.startswith(start)), None)


def _article(dimension: Dimension) -> str:
    return f"{'an' if dimension[0] in 'ae' else 'a'} {dimension}"
