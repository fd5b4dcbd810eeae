"""Run a scenario and hold it to its expectations."""

from collections.abc import Callable, Iterator
from functools import partial

import attrs

from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.site import BURST
from ic11_emulator.equipment.values import format_value, same_value
from ic11_emulator.program.script import Script
from ic11_emulator.scenarios.causes import likely_causes
from ic11_emulator.scenarios.conditions import FaultCondition, ValueCondition
from ic11_emulator.scenarios.document import DocumentError
from ic11_emulator.scenarios.scenario import Expectation, Scenario
from ic11_emulator.world.base import Base, Write
from ic11_emulator.world.hosts import Host


@attrs.frozen
class Failure:
    """An expectation that was not met, or a fault that none foresaw."""

    where: str
    tick: int
    expected: str
    actual: str
    details: tuple[str, ...]

    def __str__(self) -> str:
        lines = (f"expected: {self.expected}", f"actual:   {self.actual}", *self.details)
        return "\n  ".join((f"{self.where}: at tick {self.tick}", *lines))


def check(scenario: Scenario, progress: Callable[[], None] = lambda: None) -> list[Failure]:
    """Run to the last tick, or to the first unforeseen fault. An expectation fails at most once."""
    if not scenario.expectations:
        raise DocumentError(f"{scenario.path}: the scenario expects nothing; add an [[expect]] table")
    if scenario.ticks is None:
        raise DocumentError(f"{scenario.path}: nothing says how long to run; add ticks = NUMBER at the top")
    base, pending = scenario.base, list(scenario.expectations)
    conditions = [condition for expectation in pending for condition in expectation.conditions]
    history = _History(base, [each.place for each in conditions if isinstance(each, ValueCondition)])
    foreseen = {
        (host.key, condition.name)
        for expectation in pending
        if expectation.quantifier != "no"
        for condition in expectation.conditions
        if isinstance(condition, FaultCondition)
        for host in condition.hosts
    }
    may_burst = any(name == BURST for _, name in foreseen)
    failures: list[Failure] = []
    for tick in range(1, scenario.ticks + 1):
        scenario.step()
        progress()
        for host in base.hosts:
            if (fault := host.chip.fault) and (host.key, fault.name) not in foreseen:
                details = tuple(host.script.describe(host.chip.line))
                return [*failures, Failure(str(scenario.path), tick, "no fault", f"{host.key} has {fault}", details)]
        if base.site.bursts and not may_burst:
            burst = next(iter(base.site.bursts.values()))
            return [*failures, Failure(str(scenario.path), tick, "no fault", str(burst), ())]
        for expectation in list(pending):
            verdict = _verdict(expectation, tick, scenario.ticks)
            if verdict is not None:
                pending.remove(expectation)
            if verdict is False:
                failures.append(_failure(expectation, tick, history))
    return failures


def _verdict(expectation: Expectation, tick: int, end: int) -> bool | None:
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


def _failure(expectation: Expectation, tick: int, history: "_History") -> Failure:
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
    details = history.explain([each.place for each in conditions if isinstance(each, ValueCondition)])
    return Failure(expectation.table.where(), tick, expected, actual, tuple(details))


class _History:
    """The last write to each place that a scenario looks at."""

    def __init__(self, base: Base, places: list[Place]) -> None:
        self._base = base
        self._names = {place.name for place in places}
        self._last: dict[str, tuple[Write, Script]] = {}
        self._silent = {place.name: place for place in places if not place.is_announced}
        self._values: dict[str, float] = {}
        base.on_write.append(self._record)
        if self._silent:  # Watching every line is slow, so it is done only for registers and memory.
            base.before_turns.append(self._remember)
            for host in base.hosts:
                host.chip.observers.append(partial(self._compare, host))

    def explain(self, places: list[Place]) -> Iterator[str]:
        for place in places:
            yield from self._describe(place)
        unwritten = (place for place in places if place.is_announced and place.name not in self._last)
        yield from likely_causes(self._base.site, unwritten)

    def _describe(self, place: Place) -> Iterator[str]:
        if place.name in self._last:
            write, script = self._last[place.name]
            value = format_value(write.value, exact=True)
            yield f"{write.host.key} last wrote {value} to {place.name} at tick {write.tick}, by"
            yield from (f"  {line}" for line in script.describe(write.line))
        elif place.is_modelled:
            yield f"{place.name} comes from {'the emulated base' if self._base.has_rules else 'a model'}"
        else:
            yield f"no chip has {'written to' if place.is_announced else 'changed'} {place.name}"

    def _record(self, write: Write) -> None:
        if write.place in self._names:
            self._last[write.place] = write, write.host.script

    def _remember(self) -> None:
        self._values = {name: place.read() for name, place in self._silent.items()}

    def _compare(self, host: Host, line: int) -> None:
        for name, place in self._silent.items():
            if not same_value(value := place.read(), self._values[name]):
                self._values[name] = value
                self._record(Write(self._base.ticks, host, line, name, value))
