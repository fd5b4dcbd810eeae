"""The ways in which the game moves gas and heat from one volume to another. None makes or destroys any."""

from ic11_emulator.game.limits import TICK_SECONDS
from ic11_emulator.gases.mixtures import Volume
from ic11_emulator.gases.substances import GAS_CONSTANT

_WALL_COEFFICIENT = 100.0


def pool(first: Volume, second: Volume, first_litres: float, second_litres: float) -> None:
    """Put that many litres of each together, and share them out again by size."""
    swapped = first_litres * second_litres / (first_litres + second_litres)
    from_first, from_second = first.take(swapped / first.litres), second.take(swapped / second.litres)
    first.add(from_second)
    second.add(from_first)


def pump(source: Volume, target: Volume, litres: float) -> None:
    """The pressure in the target plays no part."""
    target.add(source.take(litres / source.litres))


def moles_to_close(gap: float, source: Volume, target: Volume) -> float:
    """The moles of the source whose move would narrow the difference in pressure by `gap`."""
    temperature = source.temperature
    if not (gap > 0 and temperature > 0):
        return 0.0
    return gap / (GAS_CONSTANT * temperature * (1 / source.gas_litres + 1 / target.gas_litres))


def level(source: Volume, target: Volume, step: float) -> None:
    """Let gas run downhill, by at most `step` kPa of difference."""
    target.add(source.take_gas(moles_to_close(min(step, source.pressure - target.pressure), source, target)))


def level_liquids(source: Volume, target: Volume) -> None:
    """Let liquid run until it fills the same share of both."""
    if source.liquid_litres:
        share = (source.liquid_litres + target.liquid_litres) / (source.litres + target.litres)
        target.add(source.take_liquid(share * target.litres - target.liquid_litres))


def convect(inside: Volume, outside: Volume, factor: float) -> None:
    """Pass a tick's heat through a wall. `factor` is its area times its convection factor."""
    if factor:
        _pass_heat(inside, outside, _WALL_COEFFICIENT * factor * inside.contact * outside.contact * TICK_SECONDS)


def even_temperatures(first: Volume, second: Volume) -> None:
    _pass_heat(first, second, first.capacity + second.capacity)


def _pass_heat(first: Volume, second: Volume, joules_per_kelvin: float) -> None:
    if first.capacity and second.capacity:
        to_even = 1 / (1 / first.capacity + 1 / second.capacity)
        second.heat(-first.heat(min(joules_per_kelvin, to_even) * (second.temperature - first.temperature)))
