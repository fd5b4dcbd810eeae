"""`printf`, `assert` and a debugger's marks under the emulator: comment lines at which it reads some operands."""

import math
import re
from collections.abc import Sequence
from typing import Literal

import attrs

ProbeKind = Literal["print", "assert", "mark"]

_CONVERSION = re.compile(
    r"%(?P<flags>[-+ #0]*)(?P<width>\*|\d+)?(?:\.(?P<precision>\*|\d*))?(?:hh|h|ll|l|L|j|z|t)?"
    r"(?P<letter>[diuoxXfFeEgGaAcp%])"
)


@attrs.frozen
class Probe:
    """What to do when a line runs."""

    kind: ProbeKind
    text: str
    """A C `printf` format without `%s`, the source text of the asserted condition, or what the mark says."""
    operands: tuple[str, ...]
    """IC10 value operands: the arguments of the format, the one condition, or those of the mark."""


def format_values(template: str, values: Sequence[float]) -> str:
    """What C's `printf` prints. Every argument is a double, which an integer conversion truncates."""
    arguments = iter(values)

    def whole_argument() -> int:
        value = next(arguments, 0.0)
        return int(value) if math.isfinite(value) else 0

    def convert(match: re.Match[str]) -> str:
        if match["letter"] == "%":
            return "%"
        width = whole_argument() if match["width"] == "*" else int(match["width"] or 0)
        precision = whole_argument() if match["precision"] == "*" else _precision(match["precision"])
        flags = match["flags"] + ("-" if width < 0 else "")
        return _format(next(arguments, math.nan), match["letter"], flags, abs(width), precision)

    return _CONVERSION.sub(convert, template)


def _precision(digits: str | None) -> int:
    return -1 if digits is None else int(digits or 0)


def _format(value: float, letter: str, flags: str, width: int, precision: int) -> str:
    def render(flags: str, ending: str, argument: float | str) -> str:
        return f"%{flags}{width or ''}{ending}" % argument

    digits = f".{precision}" if precision >= 0 else ""
    if not math.isfinite(value):
        return render(flags.replace("0", ""), "F" if letter.isupper() else "f", value)
    if letter in "fFeEgG":
        return render(flags, digits + letter, value)
    if letter in "aA":
        text = re.sub(r"\.?0*p", "p", value.hex())
        return render(flags, "s", text.upper() if letter == "A" else text)
    number = int(value)
    if letter == "c":
        return render(flags, "s", chr(number % 256))
    if letter in "uoxX":
        number %= 2**64
    if digits:
        flags = flags.replace("0", "")
    if letter == "o" and "#" in flags and number:
        digits = f".{max(precision, len(f'{number:o}') + 1)}"
    if letter == "o" or number == 0:  # Python's alternative forms, 0o17 and 0x0, are not C's.
        flags = flags.replace("#", "")
    if number == 0 and precision == 0:
        return render(flags, "s", "")
    return render(flags, digits + (letter if letter in "oxX" else "d"), number)
