"""The hydroponics device, and the stages of the plant in it."""

from collections.abc import Iterator

import attrs

from ic11_emulator.equipment.chutes import new_item, prefab_of
from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.equipment.spaces import LARGEST, Pipe, Room
from ic11_emulator.errors import SetupError
from ic11_emulator.game.arithmetic import single
from ic11_emulator.game.catalogue import entry_of
from ic11_emulator.game.limits import TICK_SECONDS
from ic11_emulator.machines.items.plants import Climate, Plant
from ic11_emulator.machines.items.species import GROWS_INTO, SPECIES, USUAL
from ic11_emulator.machines.machine import Machine, port

BED = 0

_OF_A_PLANT = frozenset({"Growth", "Health", "Efficiency", "Mature", "Seeding", "MaturityRatio", "SeedingRatio"})
_GROW_LIGHT = "StructureGrowLight"
_LAMP_LIGHT = 0.8
_LEAST_LIQUID = 1.0
_SPROUTING_TICKS = 1 / TICK_SECONDS
"""Stage 0. Every time in the catalogue is a round number and one second."""


@attrs.define
class Crop:
    """The plant that an item in the tray is."""

    item: Device
    name: str | None
    """None if the user has given only its readings."""
    plant: Plant
    stage: int = 0
    grown: float = 0.0
    """Ticks, in this stage."""
    fruit: int | None = None
    seeds: int = 1

    @property
    def is_dead(self) -> bool:
        return not self.item.values.get("Health", self.plant.health) > 0


def plant_from(item: Device) -> str | None:
    """What a seed or a fruit grows into."""
    prefab = prefab_of(item)
    return GROWS_INTO.get(prefab.name) if prefab else None


@part
class Tray(Machine):
    """Its plant goes through `stages` stages to maturity, then one to seed. One that dies mature stays, in the next."""

    PREFABS = ("StructureHydroponicsTrayData",)

    room: Room | None = port()
    pipe: Pipe | None = port(liquid=True)
    light: Device | None = port(needed=False)
    sunlight: float = quantity(0.0, most=100.0, dimension="share")
    """Of the sun on Earth."""
    day: float = quantity(2400.0, 1.0, LARGEST, "time")
    litres: float = quantity(20.0, 1.0, LARGEST, "volume")
    grow_ticks: float | None = quantity(None, 1.0, LARGEST, "time")
    """From planting to maturity when all is well, in place of the catalogue's time."""
    stages: float = quantity(4.0, 2.0, 100.0)
    fruit: float = quantity(2.0, 1.0, 1000.0)
    perennial: bool = False
    full_breath: float = quantity(0.01, 0.002, 1.0, "share")
    """How much of the air a gas must be for the plant to get all that it needs."""
    toxic_pressure: float = quantity(1.0, most=LARGEST, dimension="pressure")
    _crop: Crop | None = attrs.field(default=None, init=False)
    _death: str = attrs.field(default="", init=False)

    def set_up(self) -> None:
        super().set_up()
        if self.light and self.light.prefab_name != _GROW_LIGHT:
            raise SetupError(f"'light' must name a {_GROW_LIGHT}, and {self.light.key} is none")
        self.show(self.pipe)
        if pipe := self.pipe:
            self.readings["TotalMoles"] = lambda: pipe.volume.total * self.litres / pipe.volume.litres

    @property
    def crop(self) -> Crop | None:
        """Found anew each time, since a user can empty the slot, fill it, or change its hash."""
        item, crop = self.device.occupants.get(BED), self._crop
        name = plant_from(item) if item else None
        if item is None or (name is None and prefab_of(item)):
            self._crop = None
        elif crop is None or crop.item is not item or crop.name != name:
            self._crop = Crop(item, name, Plant(SPECIES[name] if name else USUAL))
        return self._crop

    def receive(self, index: int, item: Device) -> None:
        super().receive(index, item)
        if index == BED and (name := plant_from(item)) and name != item.prefab_name:
            self.device.hold(BED, new_item(self.site, name))

    def read_slot(self, index: int, name: str) -> float:
        item = self.device.occupants.get(index)
        if index != BED or name not in _OF_A_PLANT or (item and name in item.values):
            return super().read_slot(index, name)
        crop = self.crop
        return self._reading(crop, name) if crop else -1.0

    def work(self) -> Iterator[Step]:
        yield Phase.LIFE, self._tend

    def reported(self) -> dict[str, float]:
        names = ("Growth", "Health", "Efficiency") if self.is_placed and self.crop else ()
        return {f"slot[{BED}].{name}": self.read_slot(BED, name) for name in names}

    def remarks(self) -> Iterator[str]:
        if self._death:
            yield self._death
        if (crop := self.crop) and not crop.is_dead and (troubles := crop.plant.troubles()):
            yield f"its plant suffers from {' and '.join(troubles)}"

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        yield from (f"{self.key}: {remark}" for remark in self.remarks())

    def pick(self) -> Device | None:
        """A seed, or else a fruit. A plant that is not mature is destroyed."""
        crop = self.crop
        if crop is None:
            return None
        has_seed = self.read_slot(BED, "Seeding") > 0
        if crop.name is None or not (has_seed or self.read_slot(BED, "Mature") > 0):
            del self.device.occupants[BED]
            return None
        seed = crop.plant.species.seed if has_seed else None
        fruit = crop.plant.bears(self.fruit) if crop.fruit is None else crop.fruit
        crop.fruit, crop.seeds = (fruit, 0) if seed else (fruit - 1, crop.seeds)
        if not crop.fruit and self.perennial:
            crop.stage, crop.grown, crop.fruit, crop.seeds = int(self.stages) - 1, 0.0, None, 1
        elif not crop.fruit:
            del self.device.occupants[BED]
        return new_item(self.site, seed or crop.name)

    def _reading(self, crop: Crop, name: str) -> float:
        """They follow from a `Growth` that the user has set."""
        ripe = int(self.stages)
        stage = crop.item.values.get("Growth", float(crop.stage))
        match name:
            case "Growth":
                return stage
            case "Health":
                return single(crop.plant.health)
            case "Efficiency":
                return single(crop.plant.efficiency)
            case "Mature":
                return float(ripe <= stage <= ripe + 1)
            case "Seeding":
                return float(crop.seeds) if stage == ripe + 1 else -1.0
        return single(min(max(stage / (ripe + (name == "SeedingRatio")), 0.0), 1.0))

    def _tend(self) -> None:
        crop, ripe = self.crop, int(self.stages)
        if crop is None or crop.stage > ripe + 1:
            return
        assert self.room and self.pipe
        water = self.pipe.volume
        is_wet = water.liquid_moles * self.litres / water.litres >= _LEAST_LIQUID
        light = self.sunlight + _LAMP_LIGHT * bool(self.light and self.light.is_working)
        crop.plant.live(
            Climate(self.room.volume, water if is_wet else None, light, self.day, self.full_breath, self.toxic_pressure)
        )
        if not crop.is_dead:
            self._grow(crop, ripe)
            return
        causes = " and ".join(crop.plant.troubles())
        self._death = f"a plant died in tick {self.site.ticks}" + (f" of {causes}" if causes else "")
        if self.read_slot(BED, "Mature") > 0:
            crop.stage, crop.plant.efficiency = ripe + 2, 0.0
        else:
            del self.device.occupants[BED]

    def _grow(self, crop: Crop, ripe: int) -> None:
        ticks = self.grow_ticks or (entry_of(crop.name).grows_seconds or 0.0) / TICK_SECONDS
        if not ticks or crop.stage >= ripe + (crop.plant.species.seed is not None):
            return
        crop.grown += crop.item.values.get("Efficiency", crop.plant.efficiency)
        if crop.grown >= ((ticks - _SPROUTING_TICKS) / (ripe - 1) if crop.stage else _SPROUTING_TICKS):
            crop.stage, crop.grown = crop.stage + 1, 0.0
            if crop.stage == ripe:
                crop.fruit = crop.plant.bears(self.fruit)
