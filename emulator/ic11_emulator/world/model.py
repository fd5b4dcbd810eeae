"""What every model is."""

from collections.abc import Callable, Iterator
from typing import Any

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import Part
from ic11_emulator.errors import SetupError

Validator = Callable[[Any, "attrs.Attribute[Any]", Any], None]


@attrs.define(kw_only=True, eq=False)
class Model(Part):
    """Something in the world that responds to devices, or that they sense. They follow it, and not the game's rules.

    A model is an attrs class. Its fields are what a scenario may give it, and its number fields are places.
    """

    def advance(self) -> None:
        """Let one tick pass. It runs before the chips do."""

    def show(self) -> None:
        """Put the present state on the sensors, with `Device.drive`. It runs after all models have advanced."""

    def assign(self, name: str, value: float) -> None:
        setattr(self, name, value)
        self.show()


def devices_of(model: Model) -> Iterator[Device]:
    for value in attrs.astuple(model, recurse=False):
        members = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
        yield from (each for each in members if isinstance(each, Device))


def having(name: str) -> Validator:
    """A validator for a field that holds a device, or a list of them, with a certain property."""

    def check(_: Any, field: "attrs.Attribute[Any]", value: Device | list[Device]) -> None:
        for device in [value] if isinstance(value, Device) else value:
            if name not in device.readable:
                raise SetupError(f"'{field.name}' needs {name}, which {device.key} ({device.prefab_name}) lacks")

    return check
