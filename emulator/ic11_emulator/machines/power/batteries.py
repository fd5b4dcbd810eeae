"""What stands between two power networks: batteries and transformers."""

import bisect
from collections.abc import Iterator

import attrs

from ic11_emulator.equipment.grids import Grid, Terminal
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.site import Phase, Step
from ic11_emulator.equipment.spaces import Room
from ic11_emulator.errors import SetupError
from ic11_emulator.gases.substances import ARMSTRONG_LIMIT, ZERO_CELSIUS
from ic11_emulator.machines.gas.adjustable import Adjustable, top
from ic11_emulator.machines.machine import Machine, catalogued, port

_LEVELS = (0.1, 0.25, 0.5, 0.75, 0.999)
"""From each of these ratios on, `Mode` is one higher."""
_LOSS, _LOSS_IN_COLD = 10.0, 50.0


@part
class Bridge(Machine):
    """It draws on the grid `input` and feeds the grid `output`, while it is on. One grid on both sides is an error."""

    input: Grid | None = port(needed=False)
    output: Grid | None = port(needed=False)

    def set_up(self) -> None:
        if self.power:
            raise SetupError(f"{self.key} has two sides; name its grids with 'input' and 'output', not 'power'")
        super().set_up()
        if self.input and self.input is self.output:
            self.readings["Error"] = lambda: 1.0
            return
        if self.input:
            self.input.sinks.append(Terminal(lambda: self.wish() if self._is_live else 0.0, self.gain))
        if self.output:
            self.output.sources.append(
                Terminal(lambda: self.offer() if self._is_live else 0.0, lambda j: self.gain(-j))
            )

    def wish(self) -> float:
        raise NotImplementedError

    def offer(self) -> float:
        raise NotImplementedError

    def gain(self, joules: float) -> None:
        raise NotImplementedError

    def warnings(self) -> Iterator[str]:
        yield from super().warnings()
        if self.input and self.input is self.output:
            yield f"{self.key} has one grid on both sides, so it does nothing, and its Error is 1"

    @property
    def _is_live(self) -> bool:
        return self.is_on and self.device.connected and not self.device.read("Error")


@part
class Battery(Bridge):
    """Nothing limits how fast it fills or empties."""

    PREFABS = ("StructureBattery", "StructureBatteryLarge")
    STATE = ("ratio",)

    room: Room | None = port(needed=False)
    capacity: float = catalogued("stores_joules", 3_600_000.0, "energy", least=1.0)
    ratio: float = quantity(0.0, most=1.0, dimension="share")
    _shown_ratio: float | None = attrs.field(default=None, init=False)

    def set_up(self) -> None:
        super().set_up()
        self.readings["Charge"] = self.offer
        self.readings["Maximum"] = lambda: self.capacity
        self.readings["Ratio"] = lambda: self.ratio
        self.readings["Power"] = lambda: float(self.ratio > 0)
        self.readings["Mode"] = self._mode
        self.readings["PowerPotential"] = lambda: self.input.potential if self.input else 0.0
        self.readings["PowerActual"] = lambda: self.output.actual if self.output else 0.0

    def hold(self, name: str, value: float) -> None:
        """The readings that the user leaves alone should agree with the one that is set."""
        super().hold(name, value)
        ratio = {"Ratio": value, "Charge": value / self.capacity}.get(name)
        if ratio is not None and 0 <= ratio <= 1:
            self.ratio = ratio

    def reported(self) -> dict[str, float]:
        return super().reported() if self.is_placed or (self.ratio and "Ratio" not in self.device.values) else {}

    def wish(self) -> float:
        return (1 - self.ratio) * self.capacity

    def offer(self) -> float:
        return self.ratio * self.capacity

    def gain(self, joules: float) -> None:
        is_drained = joules <= -self.offer()  # Rounding must not leave a trace of charge.
        self.ratio = 0.0 if is_drained else min(max(self.ratio + joules / self.capacity, 0.0), 1.0)

    def work(self) -> Iterator[Step]:
        yield Phase.DEVICES, self._leak

    def _mode(self) -> float:
        ratio = self.ratio if self._shown_ratio is None else self._shown_ratio
        return float((ratio > 0) + bisect.bisect(_LEVELS, ratio))

    def _leak(self) -> None:
        self._shown_ratio = self.ratio  # The display is a tick late.
        loss, air = _LOSS, self.room.volume if self.room else None
        if air and air.pressure <= ARMSTRONG_LIMIT:
            loss = _LOSS_IN_COLD
        elif air:
            loss = max(_LOSS, _LOSS_IN_COLD * air.contact * (1 - air.temperature / ZERO_CELSIUS))
            air.heat(min(loss, self.offer()))
        self.gain(-loss)


@part
class Transformer(Bridge, Adjustable):
    """It offers up to `Setting` of what its input has, and then asks its input for what was taken."""

    PREFABS = (
        "StructureTransformer",
        "StructureTransformerMedium",
        "StructureTransformerMedium(Reversed)",
        "StructureTransformerSmall",
        "StructureTransformerSmallReversed",
    )
    FIRST_SETTING = 0.0

    maximum: float = top(10_000.0)
    _owed: float = attrs.field(default=0.0, init=False)

    def set_up(self) -> None:
        super().set_up()
        self.readings["Power"] = lambda: float(self.is_on and (self.input is None or self.input.potential > 0))

    def wish(self) -> float:
        return min(self.setting + self.watts, self._owed)

    def offer(self) -> float:
        return min(self.setting, self.input.potential) if self.input else 0.0

    def gain(self, joules: float) -> None:
        self._owed -= joules
