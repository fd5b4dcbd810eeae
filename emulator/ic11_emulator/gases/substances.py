"""The game's substances, and the figures that all its gas formulas share."""

from collections.abc import Mapping

GAS_CONSTANT = 8.3144
ATMOSPHERE = 101.325
ZERO_CELSIUS = 273.15
ROOM_TEMPERATURE = 293.15
ARMSTRONG_LIMIT = 6.3
"""The pressure below which heaters and coolers stop."""
GAS_RATING = 60_795.0
LIQUID_RATING = 6_079.5
"""What a pipe or a tank stands, above or below the pressure around it."""
CELL_LITRES = 8000.0
SEGMENT_LITRES = 10.0
"""A piece of gas pipe, in which many devices measure their portions."""

_STATES: tuple[tuple[str | None, str | None, float, float], ...] = (
    # The gas, its liquid, their specific heat, and the litres of a mole of the liquid.
    ("Oxygen", "LiquidOxygen", 21.1, 0.03),
    ("Nitrogen", "LiquidNitrogen", 20.6, 0.0348),
    ("CarbonDioxide", "LiquidCarbonDioxide", 28.2, 0.04),
    ("Methane", "LiquidMethane", 20.4, 0.04),
    ("Pollutant", "LiquidPollutant", 24.8, 0.04),
    ("NitrousOxide", "LiquidNitrousOxide", 37.2, 0.026),
    ("Steam", "Water", 72.0, 0.018),
    (None, "PollutedWater", 72.0, 0.018),
    ("Hydrogen", "LiquidHydrogen", 20.4, 0.028),
    ("Helium", None, 20.8, 0.0),
    ("Ozone", "LiquidOzone", 38.6, 0.026),
    ("Hydrazine", "LiquidHydrazine", 48.4, 0.03),
    ("HydrochloricAcid", "LiquidHydrochloricAcid", 37.0, 0.028),
    ("Silanol", "LiquidSilanol", 101.0, 0.16),
    (None, "LiquidAlcohol", 33.0, 0.058),
    (None, "LiquidSodiumChloride", 130.0, 0.04),
)

SPECIFIC_HEAT: Mapping[str, float] = {name: heat for *names, heat, _ in _STATES for name in names if name}
"""Every substance is here."""
LIQUID_LITRES: Mapping[str, float] = {liquid: litres for _, liquid, _, litres in _STATES if liquid}
LIQUID_OF: Mapping[str, str] = {gas: liquid for gas, liquid, _, _ in _STATES if gas and liquid}

PRESETS: Mapping[str, Mapping[str, float]] = {
    "air": {"Oxygen": 21, "Nitrogen": 79},
    "fuel": {"Methane": 2, "Oxygen": 1},
    "vacuum": {},
}
"""Parts by moles."""


def moles_at(pressure: float, litres: float, temperature: float) -> float:
    """The gas law. Where there is no temperature there is no gas to measure out."""
    return pressure * litres / (GAS_CONSTANT * temperature) if temperature > 0 else 0.0
