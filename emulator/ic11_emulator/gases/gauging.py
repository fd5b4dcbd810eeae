"""The properties under which devices show a volume."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import attrgetter

from ic11_emulator.game.arithmetic import single
from ic11_emulator.gases.mixtures import Volume
from ic11_emulator.gases.substances import SPECIFIC_HEAT


def _ratio(substance: str, volume: Volume) -> float:
    return single(volume.ratio(substance))


READINGS: Mapping[str, Callable[[Volume], float]] = {
    "Pressure": attrgetter("pressure"),
    "Temperature": attrgetter("temperature"),
    "TotalMoles": lambda volume: volume.total / volume.SCALE,
    "Volume": lambda volume: volume.litres / volume.SCALE,
    "VolumeOfLiquid": lambda volume: volume.liquid_litres / volume.SCALE,
    "Combustion": lambda volume: float(volume.is_sparked),
    **{f"Ratio{substance}": partial(_ratio, substance) for substance in SPECIFIC_HEAT},
}
