"""A value over time, drawn with characters."""

import math

from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.values import format_value
from ic11_emulator.world.value_names import ValueNames

_HEIGHT = 10
_AXIS_WIDTH = 16


class Plot:
    """Keeps only the range of values in each column, so that its memory does not grow with the run."""

    def __init__(self, place: Place, ticks: int, width: int, names: ValueNames) -> None:
        self._place, self._names = place, names
        self._ticks = max(ticks, 1)
        self._width = max(width - _AXIS_WIDTH, 10)
        self._ranges: dict[int, tuple[float, float]] = {}
        self._not_finite = 0
        self._labels: dict[float, str] | None = {}
        """Its values, as long as they are few and each has a name. Then each gets a row, however far apart they are."""

    def sample(self, tick: int) -> None:
        """Read the place at the end of a tick."""
        value = self._place.read()
        if not math.isfinite(value):
            self._not_finite += 1
            return
        if self._labels is not None and value not in self._labels:
            self._labels[value] = self._names.at(self._place, value, exact=False)
            is_number = value != 0 and self._labels[value] == format_value(value)
            self._labels = None if is_number or len(self._labels) > _HEIGHT else self._labels
        first = (tick - 1) * self._width // self._ticks
        for column in range(first, max(tick * self._width // self._ticks, first + 1)):
            low, high = self._ranges.get(column, (value, value))
            self._ranges[column] = min(low, value), max(high, value)

    def lines(self, encoding: str) -> list[str]:
        """The drawing, in plain ASCII unless `encoding` has something better."""
        mark, wall, corner, floor = "•│└─" if encoding.lower().startswith("utf") else "*|+-"
        gaps = f" (NaN or infinite in {self._not_finite} ticks, not drawn)" if self._not_finite else ""
        lines = [self._place.name + gaps]
        if not self._ranges:
            return lines
        bottom = min(low for low, _ in self._ranges.values())
        top = max(high for _, high in self._ranges.values())
        span = top / 2 - bottom / 2  # Halved, since the whole could overflow.
        ranks = {value: rank for rank, value in enumerate(sorted(self._labels or ()))}
        last_row = len(ranks) - 1 if ranks else _HEIGHT - 1 if span else 0

        def row_of(value: float) -> int:
            if ranks:
                return ranks[value]
            return round((value / 2 - bottom / 2) / span * last_row) if span else 0

        labels = {row_of(value): text for value, text in (self._labels or {}).items()}
        labels = labels or {0: format_value(bottom), last_row: format_value(top)}
        margin = max(map(len, labels.values()))
        rows = {column: range(row_of(low), row_of(high) + 1) for column, (low, high) in self._ranges.items()}
        for row in range(last_row, -1, -1):
            cells = "".join(mark if row in rows.get(column, ()) else " " for column in range(self._width))
            lines.append(f"{labels.get(row, ''):>{margin}} {wall}{cells}".rstrip())
        lines.append(f"{'':>{margin}} {corner}{floor * self._width}")
        lines.append(f"{'':>{margin}}  tick 1{self._ticks:>{self._width - len('tick 1')}}")
        return lines
