"""What the game's properties and slot properties hold, and when a write to one lands."""

import re

from ic11_emulator.game.tables import Prefab

FLAGS = frozenset({"On", "Open", "Lock", "Power", "Occupied"})
"""They read as 0 or 1."""
_COUNTS = frozenset({"Mode", "Color", "Error", "Activate", "ImportCount", "ExportCount", "ReferenceId"})

SWITCHES = frozenset({"On", "Open", "Lock", "Activate"})
"""A write stores 0 or 1."""
CHOICES = frozenset({"Mode", "Color"})
"""A write stores the number of one of the device's modes or of the game's colours."""
DEFERRED = SWITCHES | CHOICES
"""A write lands only after the tick."""

PREFAB_HASHES = frozenset({"PrefabHash", "OccupantHash", "RecipeHash", "RequestHash", "TargetPrefabHash"})
"""They hold the hash of a prefab's name."""

VENT_LIMITS = {"PressureExternal": (101.325, 0.0), "PressureInternal": (0.0, 50662.5)}
"""What a vent's limits become when a change of its `Mode` lands, by that mode. Only vents take a write to them."""

ANALYZERS = ("StructurePipeAnalysizer", "StructureLiquidPipeAnalyzer")

CHANNELS = tuple(f"Channel{number}" for number in range(8))
"""The properties of a network."""

_OF_GAS = re.compile(r"(Pressure|Temperature|TotalMoles|Combustion|Ratio[A-Z][A-Za-z]+)(Input|Output)?2?")
_MEASURED = frozenset(
    {"Charge", "Idle", "PowerGeneration", "PowerPotential", "Reagents", "SolarAngle", "SolarIrradiance", "StackSize"}
    | {"TemperatureExternal", "VolumeOfLiquid"}
)
"""Like those of a gas, they show the simulation's own state, and no prefab takes a write to them."""
_MEASURED_UNLESS_WRITABLE = frozenset(
    {"Horizontal", "Vertical", "Maximum", "PositionX", "PositionY", "PositionZ", "PressureExternal"}
    | {"Quantity", "Volume"}
)
_MEASURED_IN_SLOTS = frozenset(
    {"Charge", "Class", "FilterType", "FreeSlots", "Growth", "LineNumber", "Mature", "MaxQuantity", "Pressure"}
    | {"PressureAir", "PressureWaste", "Quantity", "Seeding", "SortingClass", "Temperature", "TotalSlots", "Volume"}
)


def is_whole(name: str) -> bool:
    """Whether a property always reads as a whole number."""
    return name in FLAGS or name in _COUNTS or name.endswith("Hash")


def analyzer_reading_while_off(name: str) -> float | None:
    """None for a property that does not measure the pipe."""
    if name in ("Combustion", "NetworkFault"):
        return 0.0
    return -1.0 if name in ("Volume", "VolumeOfLiquid") or _OF_GAS.fullmatch(name) else None


def is_finite(name: str, prefab: Prefab | None, *, in_slot: bool = False) -> bool:
    """Whether a property is known never to read as NaN or an infinity. A `prefab` of None is any device.

    Only what is listed counts. The game's clamps let NaN through, so a device keeps one that a chip writes, and
    whatever it works out from that, such as a pump's `Ratio` and `RequiredPower`. Other formulas divide unguarded.
    """
    if is_whole(name):
        return True
    if in_slot:
        return name in _MEASURED_IN_SLOTS
    if name in _MEASURED or _OF_GAS.fullmatch(name):
        return True
    if prefab is None or prefab.proxy:
        return False
    is_only_read = name in prefab.readable and name not in prefab.writable | prefab.disputed
    return name in prefab.finite or (name in _MEASURED_UNLESS_WRITABLE and is_only_read)
