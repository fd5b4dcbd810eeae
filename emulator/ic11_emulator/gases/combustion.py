"""Fire."""

from collections.abc import Mapping
from typing import NamedTuple

from ic11_emulator.gases.mixtures import Mixture, Volume
from ic11_emulator.gases.substances import ZERO_CELSIUS


class Reaction(NamedTuple):
    """In moles."""

    fuel: float
    oxidiser: float
    products: Mapping[str, float]
    heat: float
    """For each mole of fuel."""


REACTIONS: Mapping[tuple[str, str], Reaction] = {
    ("Methane", "Oxygen"): Reaction(2, 1, {"CarbonDioxide": 6, "Pollutant": 3}, 286_000),
    ("Methane", "NitrousOxide"): Reaction(1, 1, {"CarbonDioxide": 2, "Nitrogen": 2}, 572_000),
    ("Methane", "Ozone"): Reaction(3, 2, {"CarbonDioxide": 6, "Pollutant": 3, "Steam": 1}, 572_000),
    ("Hydrogen", "Oxygen"): Reaction(2, 1, {"Steam": 3}, 306_000),
    ("Hydrogen", "NitrousOxide"): Reaction(1, 1, {"Steam": 1, "Nitrogen": 1}, 612_000),
    ("Hydrogen", "Ozone"): Reaction(3, 1, {"Steam": 4}, 612_000),
}

_FUELS = frozenset(fuel for fuel, _ in REACTIONS)
_OXIDISERS = frozenset(oxidiser for _, oxidiser in REACTIONS)
_IGNITION = 573.15
_IGNITION_LOWERED_BY = {"NitrousOxide": 250.0, "Ozone": 150.0}
_TO_IGNITE = 1.0
_TO_BURN = 0.00001
_BURNS_AT_ONCE = 0.0003
"""These three are moles."""


def burn(volume: Volume) -> None:
    """A tick of fire, if a spark or its own heat has lit the volume. Otherwise a spark goes out."""
    if _FUELS.isdisjoint(volume.moles):
        volume.is_sparked = False
        return
    fuels = {name: amount for name, amount in volume.moles.items() if name in _FUELS}
    oxidisers = {name: amount for name, amount in volume.moles.items() if name in _OXIDISERS}
    fuel, oxidiser = sum(fuels.values()), sum(oxidisers.values())
    is_lit = volume.is_sparked or (fuel > _TO_IGNITE and volume.temperature > _ignition_point(oxidisers))
    volume.is_sparked = is_lit and min(fuel, oxidiser) >= _TO_BURN
    if not volume.is_sparked:
        return
    rate = 1.0 if min(fuel, oxidiser) < _BURNS_AT_ONCE else _rate(volume.temperature, oxidisers)
    for (fuel_name, oxidiser_name), reaction in REACTIONS.items():
        # Each fuel meets each oxidiser in proportion to the amounts of both.
        meeting = fuels.get(fuel_name, 0.0) * oxidisers.get(oxidiser_name, 0.0)
        if times := rate * min(meeting / oxidiser / reaction.fuel, meeting / fuel / reaction.oxidiser):
            spent = volume.extract({fuel_name: times * reaction.fuel, oxidiser_name: times * reaction.oxidiser})
            made = Mixture({name: times * amount for name, amount in reaction.products.items()})
            made.heat(spent.energy + times * reaction.fuel * reaction.heat)
            volume.add(made)


def _ignition_point(oxidisers: Mapping[str, float]) -> float:
    present = (name for name, amount in oxidisers.items() if amount > _TO_IGNITE)
    return _IGNITION - max((_IGNITION_LOWERED_BY.get(name, 0.0) for name in present), default=0.0)


def _rate(temperature: float, oxidisers: Mapping[str, float]) -> float:
    """The share that burns in a tick. The game adds 273.15 to what is already in kelvin."""
    tenth = sum(oxidisers.values()) / 10
    is_fast = any(oxidisers.get(name, 0.0) > tenth for name in _IGNITION_LOWERED_BY)
    scale, power = (0.0025, -1.01) if is_fast else (0.002, -1.6)
    return min(1.0, 0.05 + float((scale * (temperature + ZERO_CELSIUS)) ** power)) / 5
