"""Power networks."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import attrs

from ic11_emulator.equipment.part import Place, computed_place, part, quantity
from ic11_emulator.equipment.site import Fixture, Phase, Step
from ic11_emulator.equipment.spaces import LARGEST


class Terminal(NamedTuple):
    """A device's end of a cable."""

    joules: Callable[[], float]
    """What it offers, or wants, in this tick."""
    passed: Callable[[float], None] | None = None
    """Told how many it really gave or got."""


@part
class Grid(Fixture):
    """Unless it is offered more than it is asked for, all that draws on it is without power.

    The power is used up even then, in shares. A battery asks for all that it lacks.
    """

    STATE = ("potential", "required")

    load: float = quantity(0.0, most=LARGEST, dimension="power")
    supply: float = quantity(0.0, most=LARGEST, dimension="power")
    """These two stand for devices that the scenario leaves out."""
    potential: float = attrs.field(default=0.0, init=False)
    required: float = attrs.field(default=0.0, init=False)
    sources: list[Terminal] = attrs.field(factory=list, init=False)
    sinks: list[Terminal] = attrs.field(factory=list, init=False)
    _is_met: bool = attrs.field(default=True, init=False)

    @property
    def is_met(self) -> bool:
        return self._is_met

    @property
    def actual(self) -> float:
        return min(self.potential, self.required)

    def place_of(self, key: str, name: str) -> Place:
        place = super().place_of(key, name)
        return computed_place(place.name, place.read, "power") if name in self.STATE else place

    def steps(self) -> Iterator[Step]:
        yield Phase.ELECTRICITY, self._balance

    def _balance(self) -> None:
        offers, wishes = _ask(self.sources), _ask(self.sinks)
        self.potential = self.supply + sum(joules for joules, _ in offers)
        self.required = self.load + sum(joules for joules, _ in wishes)
        self._is_met = self.potential > self.required
        share = self.actual / self.required if self.required else 0.0
        for joules, passed in wishes:
            if passed:
                passed(joules * share)
        left = max(self.actual - self.supply, 0.0)
        for joules, passed in offers:
            given = min(joules, left)
            left -= given
            if passed:
                passed(given)


def _ask(terminals: list[Terminal]) -> list[tuple[float, Callable[[float], None] | None]]:
    """A pump whose `Setting` is NaN asks for that."""
    return [(min(joules, LARGEST), passed) for ask, passed in terminals if (joules := ask()) > 0]
