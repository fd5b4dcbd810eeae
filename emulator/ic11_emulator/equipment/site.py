"""All that moves in a base by the game's rules, and the order in which it moves."""

import enum
from collections.abc import Callable, Iterator
from typing import NamedTuple

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import Part, part

BURST = "Burst"
"""What scenarios call the fault of a pipe, tank or furnace that is past its rating."""


class Phase(enum.IntEnum):
    """The steps of a tick before the chips run, in the game's order."""

    SKY = enum.auto()
    CELLS = enum.auto()
    REACTIONS = enum.auto()
    DEVICES = enum.auto()
    LIFE = enum.auto()
    PIPES = enum.auto()
    ELECTRICITY = enum.auto()
    ITEMS = enum.auto()


Step = tuple[Phase, Callable[[], None]]


class Burst(NamedTuple):
    key: str
    cause: str

    def __str__(self) -> str:
        return f"{self.key} has burst: {self.cause}"


class Site:
    """The fixtures of a base, and their clock. Those of one phase move in the order in which they were added."""

    def __init__(self, new_id: Callable[[], int]) -> None:
        self.new_id = new_id
        self.ticks = 0
        """The number of the tick that is running or ran last."""
        self.fixtures: dict[str, Fixture] = {}
        self.bursts: dict[str, Burst] = {}
        self._steps: list[Callable[[], None]] | None = None

    def add(self, fixture: "Fixture") -> None:
        """It takes the place of one with the same key."""
        self.fixtures[fixture.key] = fixture
        self._steps = None

    def remove(self, key: str) -> None:
        self.fixtures.pop(key, None)
        self._steps = None

    def advance(self) -> None:
        if self._steps is None:
            steps = [step for fixture in self.fixtures.values() for step in fixture.steps()]
            self._steps = [action for _, action in sorted(steps, key=lambda step: step[0])]
        self.ticks += 1
        for action in self._steps:
            action()


@part
class Fixture(Part):
    """A part that takes steps. A subclass extends `set_up` and `steps`, and calls those of its parents."""

    key: str
    site: Site

    def __attrs_post_init__(self) -> None:
        self.set_up()

    def set_up(self) -> None:
        """Runs once its fields are set."""

    def steps(self) -> Iterator[Step]:
        """What it does in every tick. It is asked before the first, when all its neighbours exist."""
        return iter(())

    def warnings(self) -> Iterator[str]:
        """What its builder probably did not mean."""
        return iter(())

    def obstacles(self) -> Iterator[str]:
        """What keeps it from its work now. That may well be meant, so only a failed expectation tells of it."""
        return self.warnings()

    def neighbours(self) -> Iterator[str]:
        """The keys of the rooms, pipes, chutes, grids and devices that it names."""
        for field in attrs.fields(type(self)):
            value = getattr(self, field.name) if field.init and field.name != "device" else None
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, Fixture | Device):
                    yield each.key
