"""What every model is."""

import math
from collections.abc import Callable
from typing import Any, ClassVar

import attrs

from ic11_emulator.errors import SetupError
from ic11_emulator.world.equipment import Device

Validator = Callable[[Any, "attrs.Attribute[Any]", Any], None]


@attrs.define(kw_only=True, eq=False)
class Model:
    """Something in the world that responds to devices, or that they sense.

    A model is an attrs class. Its fields are what a scenario may give it, and its number fields are places.
    """

    STATE: ClassVar[tuple[str, ...]] = ()
    """The quantities that change as it runs, which reports show."""

    def advance(self) -> None:
        """Let one tick pass. It runs before the chips do."""

    def show(self) -> None:
        """Put the present state on the sensors, with `Device.drive`. It runs after all models have advanced."""

    def quantities(self) -> list[str]:
        """The names of the fields that are places."""
        names = (field.name for field in attrs.fields(type(self)))
        return [name for name in names if not name.startswith("_") and isinstance(getattr(self, name), int | float)]

    def check(self, name: str, value: float) -> None:
        """Refuse a value that a quantity cannot take."""
        field = attrs.fields_dict(type(self))[name]
        if field.validator is not None:
            field.validator(self, field, value)

    def assign(self, name: str, value: float) -> None:
        """Set a quantity from outside."""
        setattr(self, name, value)
        self.show()


def quantity(default: float, least: float = 0.0, most: float = math.inf) -> Any:
    """A field that holds a finite number within bounds."""

    def check(_: Any, field: "attrs.Attribute[Any]", value: float) -> None:
        if not (least <= value <= most and math.isfinite(value)):
            bounds = f"at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
            raise SetupError(f"'{field.name}' must be a finite number {bounds}, not {value:g}")

    return attrs.field(default=default, validator=check)


def having(name: str) -> Validator:
    """A validator for a field that holds a device, or a list of them, with a certain property."""

    def check(_: Any, field: "attrs.Attribute[Any]", value: Device | list[Device]) -> None:
        for device in [value] if isinstance(value, Device) else value:
            if name not in device.readable:
                raise SetupError(f"'{field.name}' needs {name}, which {device.key} ({device.prefab_name}) lacks")

    return check
