"""Things whose numbers a user can read and set."""

import math
from collections.abc import Callable, Collection, Hashable, Mapping
from functools import partial
from typing import Any, ClassVar, TypeVar, dataclass_transform

import attrs

from ic11_emulator.equipment.units import Dimension, own_unit
from ic11_emulator.errors import SetupError
from ic11_emulator.suggestions import hint

T = TypeVar("T")


@attrs.frozen
class Place:
    """A value in a base."""

    name: str
    """The spelling under which writes to it are announced."""
    read: Callable[[], float]
    assign: Callable[[float], None]
    is_announced: bool = True
    """False if a chip can change it without telling the base, as it does a register or its stack."""
    is_modelled: bool = False
    check: Callable[[float], None] = lambda value: None
    """Raises what `assign` would, and changes nothing."""
    dimension: Dimension | None = None
    variables: frozenset[Hashable] = frozenset()
    """Those of a chip's source that it reads. It has a value only under a build that keeps them."""
    names: Mapping[str, float] = attrs.field(factory=dict, eq=False)
    """What its type calls its values."""
    spell: Callable[[float], str | None] | None = None
    """Only a variable has it: what its type makes of a value."""


def check_bounds(
    name: str, value: float, least: float = 0.0, most: float = math.inf, dimension: Dimension | None = None
) -> None:
    if not (least <= value <= most and math.isfinite(value)):
        bounds = f"at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        unit = own_unit(dimension)
        raise SetupError(f"'{name}' must be a finite number {bounds}{unit}, not {value:g}{unit}")


def quantity(default: Any, least: float = 0.0, most: float = math.inf, dimension: Dimension | None = None) -> Any:
    """A field that holds a finite number within bounds, or None if that is its default."""

    def check(_: Any, field: "attrs.Attribute[Any]", value: float | None) -> None:
        if value is not None:
            check_bounds(field.name.rstrip("_"), value, least, most, dimension)

    return attrs.field(default=default, validator=check, metadata={"dimension": dimension})


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(attrs.field,))
def part(cls: type[T]) -> type[T]:
    """Declares a subclass of `Part`. It has no slots, so that a machine can be of several kinds at once."""
    return attrs.define(cls, kw_only=True, eq=False, repr=False, slots=False, on_setattr=attrs.setters.NO_OP)


@attrs.define(kw_only=True, eq=False, slots=False)
class Part:
    """An attrs class whose fields are what a scenario may give it, and whose number fields are places."""

    STATE: ClassVar[tuple[str, ...]] = ()
    """The quantities that change as it runs, which reports show."""

    def quantities(self) -> Collection[str]:
        """The names of its places."""
        names = (field.name for field in attrs.fields(type(self)))
        return [name for name in names if not name.startswith("_") and isinstance(getattr(self, name), int | float)]

    def check(self, name: str, value: float) -> None:
        """Refuse a value that a quantity cannot take."""
        field = attrs.fields_dict(type(self))[name]
        if field.validator is not None:
            field.validator(self, field, value)

    def assign(self, name: str, value: float) -> None:
        """Set a quantity from outside."""
        self.check(name, value)
        setattr(self, name, value)

    def place_of(self, key: str, name: str) -> Place:
        """One of its quantities. `key` is what the base calls the part."""
        if name not in self.quantities():
            raise SetupError(f"{key} has no value '{name}'{hint(name, self.quantities())}")
        return Place(
            f"{key}.{name}",
            lambda: float(getattr(self, name)),
            partial(self.assign, name),
            is_modelled=True,
            check=partial(self.check, name),
            dimension=attrs.fields_dict(type(self))[name].metadata.get("dimension"),
        )

    def reported(self) -> dict[str, float]:
        """What reports show of it."""
        return {name: self.place_of("", name).read() for name in self.STATE}


def computed_place(name: str, read: Callable[[], float], dimension: Dimension | None = None) -> Place:
    """A place that follows from others, and so cannot be set."""

    def refuse(value: float) -> None:
        raise SetupError(f"{name} follows from other values, so it cannot be set")

    return Place(name, read, refuse, is_modelled=True, check=refuse, dimension=dimension)
