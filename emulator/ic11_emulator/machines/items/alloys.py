"""What furnaces make, and the gases that ores give off in them."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.gases.mixtures import Mixture, Volume
from ic11_emulator.gases.substances import ARMSTRONG_LIMIT, ROOM_TEMPERATURE

SLAG = "ItemReagentMix"
"""What reagents come out as that make no ingot."""

_ANY = 100_000.0
_SAME_AS = {game_hash("Carbon"): game_hash("Hydrocarbon")}
"""Charcoal serves for coal."""


class Alloy(NamedTuple):
    name: str
    parts: Mapping[str, float]
    kelvin: tuple[float, float]
    kpa: tuple[float, float]
    is_advanced: bool = False

    @property
    def ingot(self) -> str:
        return f"Item{self.name}Ingot"


ALLOYS = (
    Alloy("Iron", {"Iron": 1}, (800, _ANY), (100, _ANY)),
    Alloy("Nickel", {"Nickel": 1}, (800, _ANY), (100, _ANY)),
    Alloy("Copper", {"Copper": 1}, (600, _ANY), (100, _ANY)),
    Alloy("Gold", {"Gold": 1}, (600, _ANY), (100, _ANY)),
    Alloy("Silver", {"Silver": 1}, (600, _ANY), (100, _ANY)),
    Alloy("Lead", {"Lead": 1}, (400, _ANY), (100, _ANY)),
    Alloy("Silicon", {"Silicon": 1}, (900, _ANY), (100, _ANY)),
    Alloy("Steel", {"Iron": 3, "Hydrocarbon": 1}, (900, _ANY), (1000, _ANY)),
    Alloy("Electrum", {"Gold": 1, "Silver": 1}, (600, _ANY), (800, 2400)),
    Alloy("Solder", {"Iron": 1, "Lead": 1}, (350, 550), (1000, _ANY)),
    Alloy("Constantan", {"Copper": 1, "Nickel": 1}, (1000, _ANY), (20_000, _ANY)),
    Alloy("Invar", {"Iron": 1, "Nickel": 1}, (1200, 1500), (18_000, 20_000)),
    Alloy("Astroloy", {"Steel": 2, "Copper": 1, "Cobalt": 1}, (1000, _ANY), (30_000, 40_000), True),
    Alloy("Hastelloy", {"Silver": 2, "Nickel": 1, "Cobalt": 1}, (950, 1000), (25_000, 30_000), True),
    Alloy("Inconel", {"Gold": 2, "Steel": 1, "Nickel": 1}, (600, _ANY), (23_500, 24_000), True),
    Alloy("Stellite", {"Silicon": 2, "Silver": 1, "Cobalt": 1}, (1800, _ANY), (10_000, 20_000), True),
    Alloy("Waspaloy", {"Lead": 2, "Silver": 1, "Nickel": 1}, (400, 800), (50_000, _ANY), True),
)

_FUMES: Mapping[str, Mapping[str, float]] = {
    "ItemIronOre": {"CarbonDioxide": 0.5, "Pollutant": 2},
    "ItemCopperOre": {"Nitrogen": 0.5, "CarbonDioxide": 1, "Pollutant": 1},
    "ItemNickelOre": {"Nitrogen": 0.5, "CarbonDioxide": 1, "Pollutant": 1},
    "ItemGoldOre": {"Oxygen": 0.2, "Nitrogen": 0.5, "CarbonDioxide": 0.2, "Pollutant": 2},
    "ItemSilverOre": {"Nitrogen": 0.4, "NitrousOxide": 1, "Pollutant": 1},
    "ItemLeadOre": {"Nitrogen": 1, "NitrousOxide": 0.4, "CarbonDioxide": 0.4, "Pollutant": 2},
    "ItemSiliconOre": {"Nitrogen": 1, "CarbonDioxide": 1, "Pollutant": 1},
    "ItemCobaltOre": {"Nitrogen": 3, "Methane": 1},
    "ItemCoalOre": {"CarbonDioxide": 10, "Pollutant": 3},
    "ItemCharcoal": {"CarbonDioxide": 3, "Pollutant": 3},
    "ItemOxite": {"Oxygen": 22.5, "Nitrogen": 2.5},
    "ItemNitrice": {"Nitrogen": 22.5, "NitrousOxide": 2.5},
    "ItemVolatiles": {"Methane": 20, "Hydrogen": 2},
    "ItemIce": {"Water": 20, "Nitrogen": 5},
}
"""Moles from one unit."""
_FUME_COOLNESS = 0.6
"""How far a fume's temperature is from that of the gas around it towards its ore's."""

_BY_REAGENTS = {frozenset(map(game_hash, alloy.parts)): alloy for alloy in ALLOYS}


def give_off(ore: str, volume: Volume) -> None:
    """Add the gases of one unit."""
    around = volume.temperature if volume.pressure > ARMSTRONG_LIMIT else ROOM_TEMPERATURE
    volume.add(Mixture(_FUMES.get(ore), around + (ROOM_TEMPERATURE - around) * _FUME_COOLNESS))


def alloy_of(reagents: Mapping[int, float], tolerance: float) -> Alloy | None:
    """The alloy in whose proportions reagents are, each to within that share of the whole."""
    amounts: dict[int, float] = {}
    for reagent, amount in reagents.items():
        if amount > 0:
            key = _SAME_AS.get(reagent, reagent)
            amounts[key] = amounts.get(key, 0.0) + amount
    alloy = _BY_REAGENTS.get(frozenset(amounts))
    if alloy is None:
        return None
    total, parts = sum(amounts.values()), sum(alloy.parts.values())
    shares = ((amounts[game_hash(name)] / total, wanted / parts) for name, wanted in alloy.parts.items())
    return alloy if all(math.isclose(*pair, abs_tol=tolerance) for pair in shares) else None
