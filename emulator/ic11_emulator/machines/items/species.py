"""What each plant needs, by the game's encyclopedia as NotFastJustLoud92/stationeers-pedia has it."""

from collections.abc import Mapping
from typing import NamedTuple

_CARBON_DIOXIDE, _OXYGEN = {"CarbonDioxide": 8.64}, {"Oxygen": 8.64}


class Tolerances(NamedTuple):
    """The seconds for which it stands each hardship unharmed. With 0 it stands it for ever."""

    toxins: float = 300
    drought: float = 1800
    temperature: float = 300
    suffocation: float = 3600
    pressure: float = 600
    light: float = 3600
    darkness: float = 3600


class Species(NamedTuple):
    seed: str | None = None
    inhales: Mapping[str, float] = _CARBON_DIOXIDE
    exhales: Mapping[str, float] = _OXYGEN
    water: float = 0.432
    """All three are in moles an hour."""
    toxins: tuple[str, ...] = ("Pollutant", "Methane", "Silanol", "HydrochloricAcid", "Hydrazine")
    celsius: tuple[float, float, float, float] = (0, 20, 30, 50)
    kpa: tuple[float, float, float, float] = (25, 50, 100, 200)
    """It grows between the outer two, and best between the inner two."""
    light: float = 600
    darkness: float = 300
    """Seconds a day."""
    stands: Tolerances = Tolerances()


USUAL = Species()

_TENDER = Tolerances(drought=1200, temperature=120, suffocation=1200, pressure=120)
_HARDY = Species(toxins=("Pollutant", "Methane"), celsius=(-30, 10, 30, 70), kpa=(20, 50, 100, 300))
_FUEL = {"Oxygen": 54, "Methane": 18}

SPECIES: Mapping[str, Species] = {
    "ItemAlienMushroom": USUAL,
    "ItemBlueberry": Species("SeedBag_Blueberry"),
    "ItemCocoaTree": Species("SeedBag_Cocoa", toxins=("Pollutant",), celsius=(20, 30, 40, 50), light=500, darkness=200),
    "ItemCorn": Species("SeedBag_Corn", light=500, darkness=200),
    "ItemFern": Species("SeedBag_Fern", {"CarbonDioxide": 17.3}, {"Oxygen": 17.3}, light=480, stands=_TENDER),
    "ItemFilterFern": Species(
        "SeedBag_DargaFern", {"CarbonDioxide": 61.2}, {"Oxygen": 61.2}, light=480, stands=_TENDER
    ),
    "ItemFlax": _HARDY,
    "ItemGorse": _HARDY,
    "ItemGrass": _HARDY,
    "ItemMushroom": Species(
        "SeedBag_Mushroom",
        _OXYGEN,
        _CARBON_DIOXIDE,
        light=0,
        darkness=1100,
        stands=Tolerances(suffocation=300, light=120, darkness=0),
    ),
    "ItemPeaceLily": USUAL,
    # What these two give off follows from the heat that they take, which is left out.
    "ItemPlantEndothermic_Genepool1": Species("SeedBag_WinterspawnAlpha", {"Nitrogen": 21.6}, {}, 1.44),
    "ItemPlantEndothermic_Genepool2": Species("SeedBag_WinterspawnBeta", {"Nitrogen": 36}, {}, 2.88),
    "ItemPlantSwitchGrass": Species("SeedBag_Switchgrass", celsius=(0, 20, 40, 60)),
    "ItemPlantThermogenic_Genepool1": Species("SeedBag_HadesAlpha", _FUEL, {"Pollutant": 28.8}),
    "ItemPlantThermogenic_Genepool2": Species("SeedBag_HadesBeta", _FUEL, {"Pollutant": 18}),
    "ItemPotato": Species("SeedBag_Potato", light=300, darkness=200),
    "ItemPumpkin": Species("SeedBag_Pumpkin", light=500, darkness=100),
    "ItemRice": Species("SeedBag_Rice", water=0.864, stands=Tolerances(drought=300)),
    "ItemSoybean": Species("SeedBag_Soybean", _CARBON_DIOXIDE | {"Nitrogen": 8.64}),
    "ItemStrawberry": Species("SeedBag_Strawberry"),
    "ItemSugarCane": Species("SeedBag_SugarCane", toxins=("Pollutant",), light=500, darkness=200),
    "ItemTomato": Species("SeedBag_Tomato", light=480, stands=_TENDER),
    "ItemTropicalPlant": USUAL,
    "ItemWatermelon": Species("SeedBag_Watermelon"),
    "ItemWheat": Species("SeedBag_Wheet"),
}

GROWS_INTO: Mapping[str, str] = {
    planted: name for name, species in SPECIES.items() for planted in (name, species.seed) if planted
}
"""A fruit can be planted as well as a seed."""
