"""What an expectation can ask of a base at the end of a tick."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

import attrs

from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.site import BURST, Burst
from ic11_emulator.equipment.units import with_unit_of
from ic11_emulator.equipment.values import as_number, format_value, same_value
from ic11_emulator.errors import SetupError
from ic11_emulator.game.properties import SWITCHES
from ic11_emulator.game.tables import DOTTED_ENUMS
from ic11_emulator.suggestions import hint
from ic11_emulator.world.base import Base
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.places import find_place, is_lone_place
from ic11_emulator.world.value_names import ValueNames

_COMPARISON = re.compile(r"\s*(?P<sign><=|>=|!=|==|<|>)\s*(?P<bound>.+)")
_RANGE = re.compile(r"""(?P<least>[^"']+?)\.\.(?P<most>[^"']+)""")
_OTHER_PLACE = re.compile(r"\s*(?P<place>[^\W\d][^\s(]*)(?:\s+(?P<sign>[-+])\s+(?P<offset>.+))?\s*")


@attrs.frozen
class Bound:
    """What a place is compared with: a number, or another place plus a number."""

    number: float
    place: Place | None = None
    spelling: str = ""

    def read(self) -> float:
        return self.place.read() + self.number if self.place else self.number

    def __str__(self) -> str:
        if self.place is None:
            return self.spelling
        offset = f" {'-' if self.number < 0 else '+'} {format_value(abs(self.number))}" if self.number else ""
        return self.place.name + offset


@attrs.frozen
class ValueCondition:
    """A place holds a value that passes a test."""

    place: Place
    test: Callable[[float], bool]
    wording: str
    bounds: Sequence[Bound]
    spell: Callable[[Place, float], str]

    def places(self) -> list[Place]:
        return [self.place, *(bound.place for bound in self.bounds if bound.place)]

    def holds(self) -> bool:
        return self.test(self.place.read())

    def expected(self) -> str:
        return f"{self.place.name} {self.wording}"

    def actual(self) -> str:
        return ", ".join(f"{place.name} = {self.spell(place, place.read())}" for place in self.places())


@attrs.frozen
class FaultCondition:
    """One of the chips, or the base, has the named fault or, without a name, none has any."""

    hosts: Sequence[Host]
    bursts: Mapping[str, Burst]
    name: str | None

    def places(self) -> list[Place]:
        return []

    def holds(self) -> bool:
        names = [host.chip.fault.name for host in self.hosts if host.chip.fault] + [BURST] * len(self.bursts)
        return self.name in names if self.name else not names

    def expected(self) -> str:
        return f"the fault {self.name}" if self.name else "no fault"

    def actual(self) -> str:
        faults = (f"{host.key} has {host.chip.fault}" for host in self.hosts if host.chip.fault)
        return ", ".join((*faults, *map(str, self.bursts.values()))) or "no fault"


Condition = ValueCondition | FaultCondition


def value_condition(base: Base, place: Place, wanted: object, tolerance: float) -> ValueCondition:
    """Read `wanted`: a value, a comparison such as "< 5", or a range such as "290..296"."""
    margin = f" (tolerance {format_value(tolerance)})" if tolerance else ""
    spell = ValueNames(base).at
    if isinstance(wanted, str) and (match := _RANGE.fullmatch(wanted)):
        least, most = _range(base, place, match["least"], match["most"])
        if not (least.place or most.place or least.number <= most.number):
            raise SetupError(f"no value is in the range '{wanted}'")

        def is_inside(value: float) -> bool:
            return least.read() - tolerance <= value <= most.read() + tolerance

        return ValueCondition(place, is_inside, f"in {least}..{most}{margin}", (least, most), spell)

    match = _COMPARISON.fullmatch(wanted) if isinstance(wanted, str) else None
    sign, bound = (match["sign"], _bound(base, place, match["bound"])) if match else ("==", _bound(base, place, wanted))

    def equal(value: float) -> bool:
        return same_value(value, bound.read()) or abs(value - bound.read()) <= tolerance

    tests: dict[str, Callable[[float], bool]] = {
        "==": equal,
        "!=": lambda value: not equal(value),
        "<": lambda value: value < bound.read() + tolerance,
        "<=": lambda value: value <= bound.read() + tolerance,
        ">": lambda value: value > bound.read() - tolerance,
        ">=": lambda value: value >= bound.read() - tolerance,
    }
    return ValueCondition(place, tests[sign], f"{sign.replace('==', '=')} {bound}{margin}", (bound,), spell)


def check_tolerance(base: Base, place: Place, wanted: object, tolerance: float, other: Place | None) -> None:
    """Refuse one that is meant for the unit of the `other` place, or that leaves nothing to test."""
    if other and place.dimension not in (None, other.dimension):
        both = f"{other.name} ({other.dimension}) and {place.name} ({place.dimension})"
        raise SetupError(f"one 'tolerance' cannot suit both {both}; write ranges, or an [[expect]] for each")
    ends = _span(place)
    widened, exact = (value_condition(base, place, wanted, margin) for margin in (tolerance, 0.0))
    if ends is None or any(bound.place for bound in exact.bounds):
        is_void = ends is not None and tolerance >= ends[1] - ends[0]
    else:
        # What passes is one stretch of numbers, or for `!=` all but one, so the ends of the span decide.
        inside = not exact.wording.startswith("!=")
        is_void = all(widened.test(end) == inside for end in ends) and any(exact.test(end) != inside for end in ends)
    if is_void:
        raise SetupError(f"with a tolerance of {tolerance:g}, '{exact.expected()}' is the same for every value")


def _span(place: Place) -> tuple[float, float] | None:
    """The least and the most that it can be, where its name tells."""
    name = place.name.rpartition(".")[2]
    if name in SWITCHES or "Ratio" in name or name == "ratio":
        return 0.0, 1.0
    return (0.0, math.inf) if place.dimension in ("pressure", "temperature", "amount", "volume") else None


def _range(base: Base, place: Place, least: str, most: str) -> tuple[Bound, Bound]:
    """In "18..22 °C" the unit goes for both ends."""
    return _bound(base, place, with_unit_of(least.strip(), most.strip())), _bound(base, place, most)


def _without_noise(number: float, wanted: object) -> float:
    """The conversion of "18.2 °C" gives 291.34999999999997."""
    return float(f"{number:.15g}") if isinstance(wanted, str) and number % 1 else number


def _bound(base: Base, place: Place, wanted: object) -> Bound:
    """Where a text could be either, it is a value."""
    try:
        is_named = isinstance(wanted, str) and wanted.strip() in place.names
        number = place.names[str(wanted).strip()] if is_named else as_number(wanted, place.dimension)
        return Bound(number, spelling=ValueNames(base).at(place, _without_noise(number, wanted)))
    except SetupError:
        match = _OTHER_PLACE.fullmatch(wanted) if isinstance(wanted, str) else None
        if match is None or match["place"].partition(".")[0] in DOTTED_ENUMS:
            raise
        if "." not in match["place"] and not is_lone_place(base, match["place"]):
            if len(place.names) > 1:
                raise SetupError(
                    f"'{wanted}' is not a value of {place.name}{hint(match['place'], place.names)}"
                ) from None
            raise
    offset = as_number(match["offset"] or 0, place.dimension, is_difference=True)
    return Bound(-offset if match["sign"] == "-" else offset, find_place(base, match["place"]))
