"""What an expectation can ask of a base at the end of a tick."""

import re
from collections.abc import Callable, Sequence

import attrs

from ic11_emulator.errors import SetupError
from ic11_emulator.scenarios.document import as_number
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.places import Place
from ic11_emulator.world.values import format_value, parse_value, same_value

_COMPARISON = re.compile(r"\s*(?P<sign><=|>=|!=|==|<|>)(?P<bound>.+)")
_RANGE = re.compile(r"""(?P<least>[^"']+?)\.\.(?P<most>[^"']+)""")


@attrs.frozen
class ValueCondition:
    """A place holds a value that passes a test."""

    place: Place
    test: Callable[[float], bool]
    wording: str

    def holds(self) -> bool:
        return self.test(self.place.read())

    def expected(self) -> str:
        return f"{self.place.name} {self.wording}"

    def actual(self) -> str:
        return f"{self.place.name} = {format_value(self.place.read(), exact=True)}"


@attrs.frozen
class FaultCondition:
    """One of the chips has the named fault or, without a name, none has any."""

    hosts: Sequence[Host]
    name: str | None

    def holds(self) -> bool:
        names = [host.chip.fault.name for host in self.hosts if host.chip.fault]
        return self.name in names if self.name else not names

    def expected(self) -> str:
        return f"the fault {self.name}" if self.name else "no fault"

    def actual(self) -> str:
        return ", ".join(f"{host.key} has {host.chip.fault}" for host in self.hosts if host.chip.fault) or "no fault"


Condition = ValueCondition | FaultCondition


def value_condition(place: Place, wanted: object, tolerance: float) -> ValueCondition:
    """Read `wanted`: a value, a comparison such as "< 5", or a range such as "290..296"."""
    margin = f" (tolerance {format_value(tolerance)})" if tolerance else ""
    if isinstance(wanted, str) and (match := _RANGE.fullmatch(wanted)):
        least, most = parse_value(match["least"]), parse_value(match["most"])
        if not least <= most:
            raise SetupError(f"no value is in the range '{wanted}'")
        wording = f"in {wanted.strip()}{margin}"
        return ValueCondition(place, lambda value: least - tolerance <= value <= most + tolerance, wording)

    match = _COMPARISON.fullmatch(wanted) if isinstance(wanted, str) else None
    sign, bound = (match["sign"], parse_value(match["bound"])) if match else ("==", as_number(wanted))

    def equal(value: float) -> bool:
        return same_value(value, bound) or abs(value - bound) <= tolerance

    tests: dict[str, Callable[[float], bool]] = {
        "==": equal,
        "!=": lambda value: not equal(value),
        "<": lambda value: value < bound + tolerance,
        "<=": lambda value: value <= bound + tolerance,
        ">": lambda value: value > bound - tolerance,
        ">=": lambda value: value >= bound - tolerance,
    }
    return ValueCondition(place, tests[sign], f"{sign.replace('==', '=')} {format_value(bound, exact=True)}{margin}")
