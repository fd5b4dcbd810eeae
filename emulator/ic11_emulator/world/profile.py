"""Where a chip spends its cycles."""

from collections import Counter
from typing import NamedTuple

from ic11_emulator.program.script import Origin, Script
from ic11_emulator.world.hosts import Host

_LISTED_TICKS = 20


class Cost(NamedTuple):
    """The cycles of one source line, or of all the lines that have no source."""

    origin: Origin | None
    cycles: int


class Profile:
    """Counts the lines that a host's chip runs from now on."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.exhausted: list[int] = []
        """The first few ticks that ran out of lines. The chip counts them all."""
        self.busiest = 0
        """The most lines in one tick."""
        self._counts: list[tuple[Script, Counter[int]]] = []
        self._cycles = host.chip.cycles
        self._exhausted_ticks = host.chip.exhausted_ticks
        host.chip.observers.append(self._count)

    def end_tick(self, tick: int) -> None:
        """Call this after every tick."""
        chip = self.host.chip
        self.busiest = max(self.busiest, chip.cycles - self._cycles)
        if chip.exhausted_ticks > self._exhausted_ticks and len(self.exhausted) < _LISTED_TICKS:
            self.exhausted.append(tick)
        self._cycles, self._exhausted_ticks = chip.cycles, chip.exhausted_ticks

    def by_line(self) -> list[Cost]:
        """Cycles by source line, most first."""
        totals: Counter[Origin | None] = Counter()
        for script, counts in self._counts:
            for line, cycles in counts.items():
                totals[script.origin(line)] += cycles
        return [Cost(*entry) for entry in totals.most_common()]

    def by_function(self) -> list[tuple[str, int]]:
        """Cycles by source function, most first."""
        totals: Counter[str] = Counter()
        for origin, cycles in self.by_line():
            if origin and origin.function:
                totals[origin.function] += cycles
        return totals.most_common()

    def _count(self, line: int) -> None:
        if not self._counts or self._counts[-1][0] is not self.host.script:
            self._counts.append((self.host.script, Counter()))
        self._counts[-1][1][line] += 1
