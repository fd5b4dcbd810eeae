"""A battery between generators and a load."""

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import quantity
from ic11_emulator.world.model import Model, having


@attrs.define(kw_only=True, eq=False)
class Battery(Model):
    """A store of energy without losses. Rates are joules a tick, and generators need no fuel."""

    STATE = ("ratio",)

    device: Device = attrs.field(validator=having("Charge"))
    generators: list[Device] = attrs.field(factory=list, validator=having("On"))
    consumers: list[Device] = attrs.field(factory=list, validator=having("On"))
    """They lose `Power` while the battery cannot meet the demand."""

    capacity: float = quantity(3_600_000.0, least=1.0)
    ratio: float = quantity(1.0, most=1.0)
    """How full it is."""
    load: float = quantity(0.0)
    """What the rest of the base draws."""
    draw: float = quantity(1000.0)
    """What each consumer draws while it is on."""
    generation: float = quantity(20_000.0)
    """What each generator gives while it is on."""
    _is_flat: bool = attrs.field(default=False, init=False)

    def advance(self) -> None:
        supply = self.generation * sum(generator.is_working for generator in self.generators)
        charge = self.ratio * self.capacity + supply - self._demand()
        self._is_flat = charge < 0
        self.ratio = min(max(charge / self.capacity, 0.0), 1.0)

    def show(self) -> None:
        charge = self.ratio * self.capacity
        self.device.drive("Charge", charge)
        self.device.drive("Maximum", self.capacity)
        self.device.drive("Ratio", self.ratio)
        self.device.drive("PowerPotential", charge)
        self.device.drive("PowerActual", 0.0 if self._is_flat else self._demand())
        for generator in self.generators:
            generator.drive("PowerGeneration", self.generation if generator.is_working else 0.0)
        for consumer in self.consumers:
            consumer.drive("Power", float(not self._is_flat))

    def _demand(self) -> float:
        return self.load + self.draw * sum(consumer.read("On") != 0 for consumer in self.consumers)
