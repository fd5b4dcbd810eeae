"""Run a scenario and hold it to its expectations."""

from collections.abc import Callable, Sequence

import attrs

from ic11_emulator.equipment.site import BURST
from ic11_emulator.scenarios.conditions import FaultCondition
from ic11_emulator.scenarios.document import DocumentError
from ic11_emulator.scenarios.history import History
from ic11_emulator.scenarios.scenario import Expectation, Scenario


@attrs.frozen
class Failure:
    """An expectation that was not met, or a fault that none foresaw."""

    where: str
    tick: int
    expected: str
    actual: str
    details: tuple[str, ...]
    expectation: Expectation | None = None

    @property
    def is_fault(self) -> bool:
        return self.expectation is None

    def __str__(self) -> str:
        lines = (f"expected: {self.expected}", f"actual:   {self.actual}", *self.details)
        return "\n  ".join((f"{self.where}: at tick {self.tick}", *lines))


def check(
    scenario: Scenario, progress: Callable[[], None] = lambda: None, only: Sequence[Expectation] | None = None
) -> list[Failure]:
    """Run to the last tick, or to the first unforeseen fault. An expectation fails at most once."""
    if not scenario.expectations:
        raise DocumentError(f"{scenario.path}: the scenario expects nothing; add an [[expect]] table")
    if scenario.ticks is None:
        raise DocumentError(f"{scenario.path}: nothing says how long to run; add ticks = NUMBER at the top")
    judge = Judge(scenario, only)
    failures: list[Failure] = []
    while scenario.base.ticks < scenario.ticks and not judge.has_stopped:
        scenario.step()
        progress()
        failures += judge.end_tick()
    return failures


class Judge:
    """Holds a run to the scenario's expectations, or to `only` some of them, a tick at a time."""

    def __init__(self, scenario: Scenario, only: Sequence[Expectation] | None = None) -> None:
        self.has_stopped = False
        """There has been a fault that no expectation foresaw."""
        self._scenario, self._pending = scenario, list(scenario.expectations if only is None else only)
        self._history = History(scenario.base, [place for each in self._pending for place in each.places()])
        self._foreseen = {
            (host.key, condition.name)
            for expectation in scenario.expectations
            if expectation.quantifier != "no"
            for condition in expectation.conditions
            if isinstance(condition, FaultCondition)
            for host in condition.hosts
        }
        self._may_burst = any(name == BURST for _, name in self._foreseen)
        self._left_out = len(scenario.expectations) - len(self._pending)

    @property
    def open_expectations(self) -> int:
        return len(self._pending) + self._left_out

    def note_edit(self) -> None:
        """Someone has changed the base between two lines, and the next must not be blamed for it."""
        self._history.end_tick()

    def end_tick(self) -> list[Failure]:
        """Those of the tick that has just run."""
        tick = self._scenario.base.ticks
        self._history.end_tick()
        if fault := self._unforeseen_fault():
            self.has_stopped = True
            return [Failure(str(self._scenario.path), tick, "no fault", *fault)]
        verdicts = [(each, _verdict(each, tick, self._scenario.ticks)) for each in self._pending]
        self._pending = [each for each, verdict in verdicts if verdict is None]
        return [_failure(each, tick, self._history) for each, verdict in verdicts if verdict is False]

    def _unforeseen_fault(self) -> tuple[str, tuple[str, ...]] | None:
        """What it is, and where."""
        base = self._scenario.base
        for host in base.hosts:
            if (fault := host.chip.fault) and (host.key, fault.name) not in self._foreseen:
                return f"{host.key} has {fault}", tuple(host.script.describe(host.chip.line))
        if base.site.bursts and not self._may_burst:
            return str(next(iter(base.site.bursts.values()))), ()
        return None


def _verdict(expectation: Expectation, tick: int, end: int | None) -> bool | None:
    """Whether the expectation is met, or None while that is open."""
    if tick < expectation.first:
        return None
    holds = all(condition.holds() for condition in expectation.conditions)
    is_last = tick == (expectation.last or end)
    if expectation.quantifier == "some":
        return True if holds else False if is_last else None
    if holds == (expectation.quantifier == "no"):
        return False
    return True if is_last else None


def _failure(expectation: Expectation, tick: int, history: History) -> Failure:
    first, last, conditions = expectation.first, expectation.last, expectation.conditions
    span = f"from tick {first}" + (f" to {last}" if last else "")
    expected = " and ".join(condition.expected() for condition in conditions)
    if expectation.quantifier == "no":
        expected = f"never {expected}, {span}"
    else:
        conditions = [condition for condition in conditions if not condition.holds()]
        if first != last:
            expected += f", {'at some time' if expectation.quantifier == 'some' else 'always'} {span}"
    actual = ", ".join(each.actual() for each in conditions)
    details = history.explain([place for each in conditions for place in each.places()])
    return Failure(expectation.table.where(), tick, expected, actual, tuple(details), expectation)
