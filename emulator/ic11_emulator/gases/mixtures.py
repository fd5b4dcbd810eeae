"""An amount of mixed substances, and a volume that holds one."""

import math
from collections.abc import Mapping
from typing import ClassVar

from ic11_emulator.gases.substances import ATMOSPHERE, GAS_CONSTANT, LIQUID_LITRES, SPECIFIC_HEAT

_LIQUID_FOR_FULL_CONTACT = 0.001
_SQUEEZE_KPA = 10.0
_OVERFULL_KPA = 1_013_250.0


class Mixture:
    """Moles of each substance, and their heat. The sums are kept, since devices read them far more than they change."""

    __slots__ = ("capacity", "energy", "liquid_litres", "liquid_moles", "moles", "total")

    def __init__(self, moles: Mapping[str, float] | None = None, temperature: float = 0.0) -> None:
        self.replace(moles or {}, temperature)

    def replace(self, moles: Mapping[str, float], temperature: float) -> None:
        self.moles = {name: amount for name, amount in moles.items() if amount > 0}
        self.total = self.capacity = self.liquid_moles = self.liquid_litres = 0.0
        for name, amount in self.moles.items():
            self.total += amount
            self.capacity += amount * SPECIFIC_HEAT[name]
            if name in LIQUID_LITRES:
                self.liquid_moles += amount
                self.liquid_litres += amount * LIQUID_LITRES[name]
        self.energy = self.capacity * temperature

    @property
    def temperature(self) -> float:
        return self.energy / self.capacity if self.capacity else 0.0

    def ratio(self, substance: str) -> float:
        return self.moles.get(substance, 0.0) / self.total if self.total else 0.0

    def scaled(self, factor: float) -> "Mixture":
        part = Mixture.__new__(Mixture)
        part._become(self, factor)
        return part

    def take(self, fraction: float) -> "Mixture":
        """Remove a share of every substance and of the heat. A share that is NaN is none."""
        if not fraction > 0:
            return Mixture()
        fraction = min(fraction, 1.0)
        part = self.scaled(fraction)
        self._keep(1 - fraction)
        return part

    def take_moles(self, moles: float) -> "Mixture":
        return self.take(moles / self.total) if self.total else Mixture()

    def take_gas(self, moles: float) -> "Mixture":
        """Leave the liquids behind."""
        if not self.liquid_moles:
            return self.take_moles(moles)
        gases = {name: amount for name, amount in self.moles.items() if name not in LIQUID_LITRES}
        share = moles / math.fsum(gases.values()) if gases else 0.0
        return self.extract({name: amount * share for name, amount in gases.items()})

    def take_liquid(self, litres: float) -> "Mixture":
        share = litres / self.liquid_litres if self.liquid_litres else 0.0
        return self.extract({name: amount * share for name, amount in self.moles.items() if name in LIQUID_LITRES})

    def extract(self, wanted: Mapping[str, float]) -> "Mixture":
        """Remove up to these moles of these substances, with their heat."""
        present, temperature = self.moles, self.temperature
        part = Mixture({name: min(amount, present.get(name, 0.0)) for name, amount in wanted.items()}, temperature)
        if part.moles:
            self._keep_only({name: amount - part.moles.get(name, 0.0) for name, amount in present.items()})
        return part

    def add(self, other: "Mixture") -> None:
        moles = self.moles
        for name, amount in other.moles.items():
            moles[name] = moles.get(name, 0.0) + amount
        self.total += other.total
        self.capacity += other.capacity
        self.liquid_moles += other.liquid_moles
        self.liquid_litres += other.liquid_litres
        self.energy += other.energy

    def heat(self, joules: float) -> float:
        """Add heat, or remove it down to none. Tells how much it really gained."""
        gain = max(joules, -self.energy) if self.capacity else 0.0
        self.energy += gain
        return gain

    def _keep(self, fraction: float) -> None:
        self._become(self, fraction)

    def _keep_only(self, moles: Mapping[str, float]) -> None:
        self.replace(moles, self.temperature)

    def _become(self, model: "Mixture", factor: float) -> None:
        if model.total * factor < 1e-200:  # A remainder that only ever shrinks would lose its temperature to rounding.
            self.replace({}, 0.0)
            return
        self.moles = {name: amount * factor for name, amount in model.moles.items()}
        self.total = model.total * factor
        self.capacity = model.capacity * factor
        self.liquid_moles = model.liquid_moles * factor
        self.liquid_litres = model.liquid_litres * factor
        self.energy = model.energy * factor


class Volume(Mixture):
    """A room, a pipe network or a chamber, the same throughout."""

    __slots__ = ("_is_vessel", "_least_room", "is_sparked", "litres")

    SCALE: ClassVar[float] = 1.0
    """How many times larger it is than its readings say."""

    def __init__(self, litres: float, least_room: float = 0.1, *, is_vessel: bool = True) -> None:
        """Liquids never squeeze the gas into less than `least_room`. In a vessel they then press on the wall."""
        super().__init__()
        self.litres = litres * self.SCALE
        self._is_vessel = is_vessel
        self.is_sparked = False
        """It burns, or will in the next tick if it can."""
        self._least_room = least_room * self.SCALE

    @property
    def gas_litres(self) -> float:
        return max(self.litres - self.liquid_litres, self._least_room) if self.liquid_litres else self.litres

    @property
    def gas_moles(self) -> float:
        return max(self.total - self.liquid_moles, 0.0)

    @property
    def pressure(self) -> float:
        if self.liquid_moles or not self.capacity:
            of_gas = self.gas_moles * GAS_CONSTANT * self.temperature / self.gas_litres
            return max(of_gas, self._liquid_pressure()) if self.is_full else of_gas
        return self.total * GAS_CONSTANT * self.energy / (self.capacity * self.litres)

    @property
    def is_full(self) -> bool:
        """Of liquid."""
        return self._is_vessel and self.liquid_litres > self.litres - self._least_room

    def _liquid_pressure(self) -> float:
        empty = 1 - self.liquid_litres / self.litres
        return _SQUEEZE_KPA / empty - _SQUEEZE_KPA if empty > 0 else _OVERFULL_KPA

    @property
    def contact(self) -> float:
        """How well it passes heat to a wall, from 0 in a vacuum to 1."""
        return min(1.0, max(self.pressure / ATMOSPHERE, self.liquid_litres / self.litres / _LIQUID_FOR_FULL_CONTACT))


class Reservoir(Volume):
    """A volume that gives and takes any amount and stays as it is, such as a planet's air.

    It is vast, so that no formula that weighs a size or an amount finds a limit in it.
    """

    __slots__ = ()

    SCALE = 2.0**50

    def add(self, other: Mixture) -> None:
        pass

    def heat(self, joules: float) -> float:
        return joules if self.capacity else 0.0

    def _keep(self, fraction: float) -> None:
        pass

    def _keep_only(self, moles: Mapping[str, float]) -> None:
        pass
