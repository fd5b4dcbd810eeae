"""A value over time, drawn with characters."""

import math

from ic11_emulator.equipment.part import Place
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

    def sample(self, tick: int) -> None:
        """Read the place at the end of a tick."""
        value = self._place.read()
        if not math.isfinite(value):
            self._not_finite += 1
            return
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
        last_row = _HEIGHT - 1 if span else 0

        def row_of(value: float) -> int:
            return round((value / 2 - bottom / 2) / span * last_row) if span else 0

        named = [value for value in self._place.names.values() if bottom <= value <= top]
        labels = {row_of(value): self._names.at(self._place, value, exact=False) for value in (*named, bottom, top)}
        margin = max(map(len, labels.values()))
        rows = {column: range(row_of(low), row_of(high) + 1) for column, (low, high) in self._ranges.items()}
        for row in range(last_row, -1, -1):
            cells = "".join(mark if row in rows.get(column, ()) else " " for column in range(self._width))
            lines.append(f"{labels.get(row, ''):>{margin}} {wall}{cells}".rstrip())
        lines.append(f"{'':>{margin}} {corner}{floor * self._width}")
        lines.append(f"{'':>{margin}}  tick 1{self._ticks:>{self._width - len('tick 1')}}")
        return lines
