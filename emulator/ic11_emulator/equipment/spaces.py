"""Rooms and pipe networks, and what they share with the chambers of tanks and furnaces."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import Any, ClassVar

import attrs

from ic11_emulator.equipment.part import Place, check_bounds, computed_place, part, quantity
from ic11_emulator.equipment.site import Burst, Fixture, Phase, Step
from ic11_emulator.equipment.units import Dimension, dimension_of
from ic11_emulator.equipment.values import as_number
from ic11_emulator.errors import SetupError
from ic11_emulator.game.tables import current_name
from ic11_emulator.gases.combustion import burn
from ic11_emulator.gases.flows import convect
from ic11_emulator.gases.gauging import READINGS
from ic11_emulator.gases.mixtures import Reservoir, Volume
from ic11_emulator.gases.substances import (
    ATMOSPHERE,
    CELL_LITRES,
    GAS_RATING,
    LIQUID_LITRES,
    LIQUID_RATING,
    PRESETS,
    ROOM_TEMPERATURE,
    SPECIFIC_HEAT,
    moles_at,
)
from ic11_emulator.suggestions import hint, suggest

LARGEST = 1e12
"""The most of any quantity, which keeps every product of a few of them finite."""
_LEAST_KELVIN = 1.0
_LEAST_IN_A_PIPE = 0.001
_LEAST_ROOM_IN_A_CELL = 10.0
_MOST_LIQUID_IN_A_GAS_PIPE = 0.02
_SETTABLE: Mapping[str, tuple[str, Dimension | None]] = {
    "pressure": ("Pressure", "pressure"),
    "temperature": ("Temperature", "temperature"),
    "moles": ("TotalMoles", "amount"),
    "burning": ("Combustion", None),
}


def _substance(name: str) -> str:
    known = (current_name("LogicType", f"Ratio{name}") or "").removeprefix("Ratio")
    if known not in SPECIFIC_HEAT:
        advice = suggest(name, [*PRESETS, *SPECIFIC_HEAT]) or f"; choose from {', '.join([*PRESETS, *SPECIFIC_HEAT])}"
        raise SetupError(f"there is no gas '{name}'{advice}")
    return known


def _shares(gas: Any) -> Mapping[str, float]:
    """What `gas` may be: a preset, a substance, or a table of parts of either."""
    parts = {gas: 1} if isinstance(gas, str) else gas
    if not isinstance(parts, dict) or not all(type(each) in (int, float) for each in parts.values()):
        raise SetupError("'gas' must be a name, or parts by moles such as { Oxygen = 1, Nitrogen = 3 }")
    moles: dict[str, float] = {}
    for name, amount in parts.items():
        check_bounds(name, as_number(amount), most=LARGEST)
        mixture = PRESETS[name] if name in PRESETS else {_substance(name): 1}
        for substance, share in mixture.items():
            moles[substance] = moles.get(substance, 0.0) + amount * share / sum(mixture.values())
    return {name: amount / sum(moles.values()) for name, amount in moles.items() if amount}


@part
class Space(Fixture):
    """Something that holds gas. `gas`, `pressure`, `temperature` and `moles` say what is in it at the start."""

    STATE = ("pressure", "temperature", "moles")
    DEFAULT_GAS: ClassVar[str] = "vacuum"

    gas: Any = attrs.field(default=None, metadata={"reader": _shares})
    pressure: float | None = quantity(None, most=LARGEST, dimension="pressure")
    temperature: float = quantity(ROOM_TEMPERATURE, _LEAST_KELVIN, LARGEST, "temperature")
    moles: float | None = quantity(None, most=LARGEST, dimension="amount")
    convection: float = quantity(0.0, most=LARGEST)
    """The area of its wall times the game's convection factor."""
    volume: Volume = attrs.field(init=False)

    def new_volume(self) -> Volume:
        raise NotImplementedError

    @property
    def surroundings(self) -> "Room | None":
        raise NotImplementedError

    def set_up(self) -> None:
        super().set_up()
        self.volume = self.new_volume()
        if self.pressure is not None and self.moles is not None:
            raise SetupError("give 'pressure' or 'moles', not both")
        if self.gas is None:
            self.gas = _shares("air" if self.pressure or self.moles else self.DEFAULT_GAS)
        if not self.gas and (self.pressure or self.moles):
            raise SetupError("a vacuum has no pressure and no moles")
        if self.moles is not None:
            self._set("moles", self.moles)
            if self.volume.liquid_litres > self.volume.litres:
                liquid, size = (READINGS[name](self.volume) for name in ("VolumeOfLiquid", "Volume"))
                raise SetupError(f"that is {liquid:,.6g} L of liquid, and {self.key} holds only {size:,.6g} L")
        elif not LIQUID_LITRES.keys().isdisjoint(self.gas):
            raise SetupError("a liquid has no pressure of its own; say how much there is, with 'moles'")
        elif self.gas:
            self._set("pressure", ATMOSPHERE if self.pressure is None else self.pressure)

    def steps(self) -> Iterator[Step]:
        yield from super().steps()
        yield Phase.REACTIONS, partial(burn, self.volume)
        if (outside := self.surroundings) is not None:
            yield Phase.REACTIONS, lambda: convect(self.volume, outside.volume, self.convection)

    def quantities(self) -> Collection[str]:
        return list(dict.fromkeys([*_SETTABLE, *super().quantities(), "energy", *SPECIFIC_HEAT, *READINGS]))

    def place_of(self, key: str, name: str) -> Place:
        spelling, volume, scale = f"{key}.{name}", self.volume, self.volume.SCALE
        name = next((word for word, (reading, _) in _SETTABLE.items() if reading == name), name)
        if name in _SETTABLE or name in SPECIFIC_HEAT:
            reading, dimension = _SETTABLE.get(name, ("", "amount"))
            read = partial(READINGS[reading], volume) if reading else lambda: volume.moles.get(name, 0.0) / scale
            least = _LEAST_KELVIN if name == "temperature" else 0.0
            check = partial(check_bounds, name, least=least, most=LARGEST, dimension=dimension)
            return Place(spelling, read, partial(self._set, name), is_modelled=True, check=check, dimension=dimension)
        if name in READINGS:
            return computed_place(spelling, partial(READINGS[name], volume), dimension_of(name))
        if name == "energy":
            return computed_place(spelling, lambda: volume.energy / scale, "energy")
        if name not in self.quantities():
            common = [each for each in self.quantities() if each.islower()]
            raise SetupError(f"{key} has no value '{name}'{suggest(name, self.quantities()) or hint(name, common)}")
        return super().place_of(key, name)

    def _set(self, name: str, value: float) -> None:
        """An empty space is filled with what it held at the start, or else with air."""
        volume = self.volume
        moles, temperature = volume.moles, volume.temperature or self.temperature
        refill = self.gas or _shares("air")
        if name == "burning":
            volume.is_sparked = value != 0
        elif name == "temperature":
            self.temperature = temperature = value
        elif name == "moles":
            moles = _scaled(moles or refill, value * volume.SCALE)
        elif name == "pressure":
            gases = _gases(moles) or _gases(refill) or PRESETS["air"]
            moles = moles | _scaled(gases, moles_at(value, volume.gas_litres, temperature))
        else:
            moles = moles | {name: value * volume.SCALE}
        volume.replace(moles, temperature)

    def check_rating(self, rating: float) -> None:
        """Where its surroundings are not given, they count as a vacuum."""
        inside, outside = self.volume.pressure, self.surroundings
        difference = abs(inside - outside.volume.pressure) if outside else inside
        if difference > rating:
            why = ", because it is full of liquid" * self.volume.is_full
            self.burst(f"it stands a difference of {rating:,g} kPa, and has {difference:,.0f} kPa{why}")

    def burst(self, cause: str) -> None:
        self.site.bursts.setdefault(self.key, Burst(self.key, cause))


def _gases(moles: Mapping[str, float]) -> dict[str, float]:
    return {name: amount for name, amount in moles.items() if name not in LIQUID_LITRES}


def _scaled(moles: Mapping[str, float], total: float) -> dict[str, float]:
    return {name: amount / sum(moles.values()) * total for name, amount in moles.items()}


@part
class Room(Space):
    """Cells of the world that share their air. The game mixes them a cell a tick; here they are one volume."""

    DEFAULT_GAS = "air"

    cells: float = quantity(1.0, 1.0, LARGEST / CELL_LITRES)
    endless: bool = False
    outside: "Room | None" = None

    def new_volume(self) -> Volume:
        kind = Reservoir if self.endless else Volume
        return kind(self.cells * CELL_LITRES, self.cells * _LEAST_ROOM_IN_A_CELL, is_vessel=False)

    @property
    def surroundings(self) -> "Room | None":
        return self.outside

    def quantities(self) -> Collection[str]:
        return [name for name in super().quantities() if name not in ("cells", "endless")]

    def warnings(self) -> Iterator[str]:
        if self.convection and self.outside is None:
            yield f"{self.key} names no 'outside', so its 'convection' does nothing"


@part
class Pipe(Space):
    """A pipe network."""

    litres: float = quantity(100.0, 1.0, LARGEST, "volume")
    endless: bool = False
    liquid: bool = False
    room: Room | None = None

    def new_volume(self) -> Volume:
        return (Reservoir if self.endless else Volume)(self.litres)

    @property
    def surroundings(self) -> Room | None:
        return self.room

    def quantities(self) -> Collection[str]:
        return [name for name in super().quantities() if name not in ("litres", "endless", "liquid")]

    def steps(self) -> Iterator[Step]:
        yield from super().steps()
        yield Phase.PIPES, self._settle

    def warnings(self) -> Iterator[str]:
        if self.convection and self.room is None:
            yield f"{self.key} names no 'room', so its 'convection' does nothing"

    def _settle(self) -> None:
        volume = self.volume
        if 0 < volume.total < _LEAST_IN_A_PIPE:
            volume.take(1.0)
        if volume.liquid_litres > _MOST_LIQUID_IN_A_GAS_PIPE * volume.litres and not self.liquid:
            share = volume.liquid_litres / volume.litres
            self.burst(f"a gas pipe stands {_MOST_LIQUID_IN_A_GAS_PIPE:.0%} of liquid, and it has {share:.2%}")
        self.check_rating(LIQUID_RATING if self.liquid else GAS_RATING)
