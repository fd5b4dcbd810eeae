"""How a plant fares in its air, water and light."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ic11_emulator.game.limits import TICK_SECONDS
from ic11_emulator.gases.mixtures import Mixture, Volume
from ic11_emulator.gases.substances import ZERO_CELSIUS
from ic11_emulator.machines.items.species import Species

_TICKS_AN_HOUR = 3600 / TICK_SECONDS
_THINNEST_BREATH = 0.001
"""The share of the air below which it gets none of a gas."""
_ENOUGH = 0.5
"""Of its breath and of its water."""
_LEAST_LIGHT = 0.01
_FULL_HEALTH = 100.0
_DAMAGE = 0.25
_RECOVERY = 5
"""How many times faster a hardship is forgotten than it builds up."""
_STRAIN = 0.2
"""The share of its tolerance beyond which it suffers, and does not heal."""
_SWITCH_STRESS = 0.01
_FRUIT_LOSS = 0.2
_SPENDING = ((-5, 0), (0, 1), (1, 1), (10, 5))
_SAVING = ((-5, 5), (-0.01, 2), (0, 1), (1, 1), (5, 0))
"""How fast a store of light or of darkness empties and fills, by how full it is."""
_TOLERANCE_OF = {
    "cold": "temperature",
    "heat": "temperature",
    "low pressure": "pressure",
    "high pressure": "pressure",
}


class Climate(NamedTuple):
    """What a tray offers in a tick."""

    air: Volume
    water: Volume | None
    light: float
    """1 is the sun on Earth."""
    day_ticks: float
    full_breath: float
    toxic_pressure: float


def _eased(points: Sequence[tuple[float, float]], x: float) -> float:
    """A curve that is level at each point, and beyond the ends."""
    for (left, start), (right, end) in pairwise(points):
        if x < right:
            share = max(x - left, 0.0) / (right - left)
            return start + (end - start) * share * share * (3 - 2 * share)
    return points[-1][1]


def _comfort(limits: Sequence[float], value: float) -> float:
    return 1.0 if limits[1] <= value <= limits[2] else _eased(list(zip(limits, (0, 1, 1, 0), strict=True)), value)


class Plant:
    def __init__(self, species: Species) -> None:
        self.species = species
        self.efficiency = 1.0
        """The ticks by which it grew in the last tick."""
        self.is_suffering = False
        self._damage = 0.0
        self._strain: dict[str, float] = {}
        """The hardships that it remembers, each as a share of what it stands."""
        self._suffered = 0.0
        """The same for its whole life, summed."""
        self._stores = {"light": 0.5, "darkness": 0.5}
        self._light_stress = 0.0
        self._was_lit = False
        self._hardships: Sequence[str] = ()

    @property
    def health(self) -> float:
        return max(1 - self._damage / _FULL_HEALTH, 0.0)

    def troubles(self) -> list[str]:
        """The hardships of the last tick. Light and darkness count only once it has had too much of one."""
        lacks = {"light": self._stores["darkness"] < 0, "darkness": self._stores["light"] < 0}
        return [
            f"too much {name}" if name in lacks else name
            for name in self._hardships
            if lacks.get(name, True) or self._strain.get(name, 0.0) > _STRAIN
        ]

    def bears(self, most: float) -> int:
        """How many fruit its life so far leaves of that many."""
        return max(round(most - _FRUIT_LOSS * (self._suffered + self._light_stress)), 1)

    def live(self, climate: Climate) -> None:
        species, air, water = self.species, climate.air, climate.water
        celsius, kpa, is_lit = air.temperature - ZERO_CELSIUS, air.pressure, climate.light > _LEAST_LIGHT
        warmths = (celsius, water.temperature - ZERO_CELSIUS) if water else (celsius,)
        breath, drink = self._breathe(air, climate.full_breath), self._drink(water)
        doses = (kpa * air.ratio(gas) for gas in species.toxins if gas in air.moles)
        poison = sum(dose for dose in doses if dose > climate.toxic_pressure)
        hardships = {
            "drought": drink < _ENOUGH,
            "cold": min(warmths) < species.celsius[0],
            "heat": max(warmths) > species.celsius[-1],
            "suffocation": breath < _ENOUGH,
            "low pressure": kpa < species.kpa[0],
            "high pressure": kpa > species.kpa[-1],
            "toxins": poison > 0,
            "light": is_lit,
            "darkness": not is_lit,
        }
        self._hardships = [name for name, is_there in hardships.items() if is_there]
        self._endure(self._hardships)
        comfort = _comfort(species.celsius, celsius) * _comfort(species.kpa, kpa)
        self.efficiency = breath * drink * comfort * self._bask(climate, is_lit=is_lit)

        scales = {"drought": 1 - drink, "toxins": poison}
        self._damage += _DAMAGE * sum(scales.get(name, 1.0) for name, strain in self._strain.items() if strain > 1)
        is_strained = max(self._strain.values(), default=0.0) > _STRAIN
        if not is_strained:
            self._damage = max(self._damage - _DAMAGE * self.efficiency, 0.0)
        self.is_suffering = is_strained or hardships["drought"] or hardships["toxins"]

    def _breathe(self, air: Volume, full_breath: float) -> float:
        """Tells which share of its need it got."""
        species, wanted = self.species, {}
        for gas, moles in species.inhales.items():
            share = (air.ratio(gas) - _THINNEST_BREATH) / (full_breath - _THINNEST_BREATH)
            wanted[gas] = moles / _TICKS_AN_HOUR * min(max(share, 0.0), 1.0)
        temperature = air.temperature
        breath = air.extract(wanted).total / (sum(species.inhales.values()) / _TICKS_AN_HOUR)
        air.add(Mixture({gas: moles / _TICKS_AN_HOUR * breath for gas, moles in species.exhales.items()}, temperature))
        return breath

    def _drink(self, water: Volume | None) -> float:
        thirst = self.species.water / _TICKS_AN_HOUR
        return water.extract({"Water": thirst}).total / thirst if water else 0.0

    def _endure(self, hardships: Sequence[str]) -> None:
        for name in dict.fromkeys([*self._strain, *hardships]):
            seconds = getattr(self.species.stands, _TOLERANCE_OF.get(name, name))
            step, strain = TICK_SECONDS / seconds if seconds else 0.0, self._strain.pop(name, 0.0)
            strain += step if name in hardships else -_RECOVERY * step
            if strain > 0:
                self._strain[name] = strain
            if name in hardships and name not in self._stores:
                self._suffered += step

    def _bask(self, climate: Climate, *, is_lit: bool) -> float:
        """Tells how well its light and darkness let it grow. Plenty of both gives more than 1."""
        species, stores, day = self.species, self._stores, climate.day_ticks
        self._light_stress += _SWITCH_STRESS * (is_lit != self._was_lit)
        self._was_lit = is_lit
        for name, needed, offered in (
            ("light", species.light, climate.light * is_lit),
            ("darkness", species.darkness, float(not is_lit)),
        ):
            store = stores[name]
            if needed and offered:
                store += TICK_SECONDS / needed * offered * _eased(_SAVING, store)
            stores[name] = store - _eased(_SPENDING, store) / day if needed else 1.0
        if min(stores.values()) < 0:
            self._light_stress += 2 / day
        else:
            self._light_stress *= 1 - min(min(max(self._light_stress, 0.5), 5.0) / day, 1.0)
        plenty = min(max((stores["light"] - 1) / 3, 0.0), 1.0) if stores["darkness"] > 0 else 0.0
        return (1 + plenty) / (1 + self._light_stress)
