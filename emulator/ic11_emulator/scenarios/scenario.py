"""Read a scenario file. Every name in it is resolved here, before any tick runs."""

import contextlib
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import attrs

from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.site import BURST
from ic11_emulator.equipment.values import as_number
from ic11_emulator.game.tables import FAULTS
from ic11_emulator.program.script import Script
from ic11_emulator.scenarios.conditions import Condition, FaultCondition, check_tolerance, value_condition
from ic11_emulator.scenarios.construction import (
    PROGRAM_KEYS,
    Loader,
    ProgramFiles,
    build_base,
    host_prefab,
    project_chip,
    read_program,
)
from ic11_emulator.scenarios.document import DocumentError, Table, read_defines, read_document, read_text
from ic11_emulator.scenarios.placement import LAYOUT
from ic11_emulator.scenarios.purposes import is_project
from ic11_emulator.suggestions import hint
from ic11_emulator.world.base import Base
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.inference import infer_devices
from ic11_emulator.world.places import find_place

FORMAT = 2
"""In format 1, devices follow none of the game's rules."""

_KEYS = ("format", "ticks", "seed", "project", *PROGRAM_KEYS, "chips", "devices", "models", "change", "expect", *LAYOUT)
_FAULTS = (*FAULTS, BURST)
_TIMINGS = ("at", "within", "always", "never")


@attrs.frozen(eq=False)
class Expectation:
    """Conditions that must hold together at the end of every tick of a span, of some tick, or of none."""

    table: Table
    conditions: Sequence[Condition]
    quantifier: Literal["every", "some", "no"]
    first: int
    last: int | None
    """None is the scenario's last tick."""

    def places(self) -> list[Place]:
        """All that it reads."""
        return [place for condition in self.conditions for place in condition.places()]

    @property
    def needs_variables(self) -> bool:
        """Whether only a build that keeps them can meet it."""
        return any(place.variables for place in self.places())

    def without_variables(self) -> "Expectation | None":
        """What must hold of the other places if it is to be met. Of a `never`, nothing must."""
        others = [each for each in self.conditions if not any(place.variables for place in each.places())]
        if len(others) == len(self.conditions):
            return self
        return attrs.evolve(self, conditions=others) if others and self.quantifier != "no" else None


@attrs.frozen
class Scenario:
    """A base, ready to run, with what is to happen to it."""

    path: Path
    base: Base
    ticks: int | None
    """None if the file neither gives a length nor mentions a tick at which it expects something."""
    changes: Mapping[int, Sequence[Callable[[], None]]]
    expectations: Sequence[Expectation]

    def step(self) -> None:
        """Make the changes that are due, and run one tick."""
        self.make_changes()
        self.base.run()

    def make_changes(self) -> None:
        """Those that are due before the next tick."""
        for change in self.changes.get(self.base.ticks + 1, ()):
            change()


def lone_chip(script: Script, path: Path, seed: int | None = None) -> Scenario:
    """One chip among the devices that its program mentions."""
    base = Base(seed or 0)
    infer_devices(base, base.add_chip(script, prefab=host_prefab(script)))
    return Scenario(path, base, None, {}, [])


def named_programs(path: Path) -> list[ProgramFiles]:
    """The programs that a file asks for. If it has a mistake, any of its strings may be meant as one."""
    with contextlib.suppress(DocumentError):
        document = read_document(path)
        document.allow(_KEYS)
        return list(_programs(document))
    try:
        text = read_text(path)
    except DocumentError:
        return []
    return [ProgramFiles(tuple(path.parent / name for name in re.findall(r"""(?=["']([^"'\n]+)["'])""", text)))]


def _programs(document: Table) -> Iterator[ProgramFiles]:
    chips = document.table("chips")
    places = [(table, "program") for table in (document, *map(chips.table, chips.entries))]
    places += [
        (table.table("flash"), key) for table in document.tables("change") for key in table.table("flash").entries
    ]
    for table, key in places:
        chip = project_chip(document, table) if key == "program" else None
        paths = tuple(table.file.parent / name for name in table.strings(key))
        yield ProgramFiles(paths, read_defines(table), chip=chip)


def read_scenario(path: Path, load: Loader, *, seed: int | None = None, program: tuple[str, ...] = ()) -> Scenario:
    """Read a file and build its base. `seed`, and the files of `program` for the first chip, outrank it."""
    document = read_document(path)
    version = document.get("format", int)
    if version is not None and not 1 <= version <= FORMAT:
        raise document.error(f"this ic11 reads formats 1 to {FORMAT}, not {version}", "format")
    if is_project(document) and not program:
        raise document.error("this is a project file, not a scenario; 'ic11 build' compiles it")
    document.allow(_KEYS)
    if version is None:
        raise document.error(f"a scenario starts with the line: format = {FORMAT}")
    own_seed = document.get("seed", int) or 0
    if version == 1 and (heading := next((each for each in LAYOUT if each in document), None)):
        raise document.error(f"'{heading}' needs format = 2", heading)
    base = Base(own_seed if seed is None else seed, rules=version > 1)
    build_base(document, load, base, program)

    expectations = [_expectation(table, base) for table in document.tables("expect")]
    changes: dict[int, list[Callable[[], None]]] = {}
    for table in document.tables("change"):
        changes.setdefault(table.count("at") or 1, []).extend(_changes(table, base, load))

    ticks = document.count("ticks") or max((each.last for each in expectations if each.last), default=None)
    starts = [table.count("at") or 1 for table in document.tables("change")]
    ends = [each.last or each.first for each in expectations]
    for table, tick in zip([*document.tables("change"), *document.tables("expect")], [*starts, *ends], strict=True):
        if ticks is not None and tick > ticks:
            raise table.error(f"this needs tick {tick}, but the scenario ends at tick {ticks}; set 'ticks'")
    return Scenario(path, base, ticks, changes, expectations)


def _host(table: Table, base: Base, name: str, key: str) -> Host:
    hosts = {host.key: host for host in base.hosts}
    if name not in hosts:
        raise table.error(f"there is no chip '{name}'{hint(name, hosts)}", key)
    return hosts[name]


def _changes(table: Table, base: Base, load: Loader) -> list[Callable[[], None]]:
    table.allow(("at", "set", "flash"))
    values, programs = table.table("set"), table.table("flash")
    changes: list[Callable[[], None]] = []
    for text, value in values.leaves():
        with values.blame(text):
            place = find_place(base, text, to_set=True)
            number = as_number(value, place.dimension)
            place.check(number)
        changes.append(partial(place.assign, number))
    for name in programs.entries:
        host = _host(programs, base, name, name)
        changes.append(partial(host.flash, read_program(programs, name, load, host.kind)))
    if not changes:
        raise table.error("this changes nothing; add 'set' or 'flash'")
    return changes


def _expectation(table: Table, base: Base) -> Expectation:
    table.allow((*_TIMINGS, "from", "until", "that", "tolerance", "fault", "chip"))
    conditions = _conditions(table, base)
    timings = [key for key in _TIMINGS if key in table]
    if not timings and table.entries.get("fault") is False and "that" not in table:
        timings = ["always"]
    if len(timings) != 1:
        raise table.error("say when, with exactly one of: at = TICK, within = TICKS, always = true, never = true")
    timing, first, last = timings[0], table.count("from") or 1, table.count("until")
    for key in {"at": ("from", "until"), "within": ("until",)}.get(timing, ()):
        if key in table:
            raise table.error(f"'{key}' does not go with '{timing}'", key)
    if timing in ("at", "within"):
        number = table.count(timing) or 1
        first, last = (number, number) if timing == "at" else (first, first + number - 1)
    elif table.get(timing, bool) is False:
        raise table.error(f"'{timing}' can only be true", timing)
    if last is not None and last < first:
        raise table.error("'until' is before 'from'", "until")
    quantifier: Literal["every", "some", "no"] = (
        "some" if timing == "within" else "no" if timing == "never" else "every"
    )
    return Expectation(table, conditions, quantifier, first, last)


def _conditions(table: Table, base: Base) -> list[Condition]:
    margin, values = table.entries.get("tolerance"), table.table("that")
    with table.blame("tolerance"):
        tolerance = as_number(margin, is_difference=True) if isinstance(margin, str) else table.get("tolerance", float)
    tolerance = tolerance or 0.0
    if not 0 <= tolerance < math.inf:
        raise table.error("'tolerance' must be a finite number, at least 0", "tolerance")
    conditions: list[Condition] = []
    measured = None
    for text, wanted in values.leaves():
        with values.blame(text):
            place = find_place(base, text)
            conditions.append(value_condition(base, place, wanted, tolerance))
        if tolerance and base.has_rules:
            with table.blame("tolerance"):
                as_number(margin, place.dimension, is_difference=True)
                check_tolerance(base, place, wanted, tolerance, measured)
                measured = place if place.dimension else measured
    fault, chip = table.entries.get("fault"), table.get("chip", str)
    if fault is not None:
        if fault is not False and not isinstance(fault, str):
            raise table.error("'fault' must be false or the name of a fault", "fault")
        if fault is not False and fault not in _FAULTS:
            raise table.error(f"there is no fault '{fault}'{hint(fault, _FAULTS)}", "fault")
        if chip is None:
            conditions.append(FaultCondition(base.hosts, base.site.bursts, fault or None))
        else:
            conditions.append(FaultCondition([_host(table, base, chip, "chip")], {}, fault or None))
    elif chip is not None:
        raise table.error("'chip' says whose 'fault' is meant, and there is no 'fault'", "chip")
    if not conditions:
        raise table.error("this expects nothing; add 'that' or 'fault'")
    return conditions
