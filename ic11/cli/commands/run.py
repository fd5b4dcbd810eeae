"""`ic11 run`."""

import argparse
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import attrs

from ic11.cli.arguments import DEFAULT_TICKS, compiler_options
from ic11.cli.programs import ProgramLoader
from ic11.cli.projects import chip_job, job_of
from ic11.cli.results.journal import Journal, Trace
from ic11.cli.results.plot import Plot
from ic11.cli.results.record import Record
from ic11.cli.terminal.progress import TickProgress
from ic11.cli.terminal.streams import Status, UsageError, complain, printable
from ic11.debugging.stand_ins import StandIns
from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.units import read_ticks
from ic11_emulator.equipment.values import parse_value
from ic11_emulator.errors import SetupError
from ic11_emulator.program.script import Script
from ic11_emulator.scenarios.purposes import looks_like_project
from ic11_emulator.scenarios.scenario import Scenario, lone_chip, read_scenario
from ic11_emulator.suggestions import hint
from ic11_emulator.world.base import Base
from ic11_emulator.world.hosts import ASSERTION_FAILED, Host
from ic11_emulator.world.notices import notices
from ic11_emulator.world.places import find_place, find_places
from ic11_emulator.world.profile import Profile
from ic11_emulator.world.value_names import ValueNames

_TIME = r"[0-9]{1,9}(?:\.[0-9]{1,9})? ?[a-z]+"
_SETTING = re.compile(rf"(?P<place>[^=]+)=(?P<value>.+?)(?:@(?P<tick>[0-9]{{1,18}})|@(?P<time>{_TIME}))?")


def main(arguments: argparse.Namespace) -> Status:
    is_traced = arguments.trace or arguments.trace_ticks or arguments.trace_function
    if arguments.json and (is_traced or arguments.plot):
        raise UsageError("--json prints one object and nothing else, so it cannot go with --trace or --plot")
    try:
        scenario = _scenario(arguments)
    except SetupError as error:
        complain("error", str(error))
        return Status.FAILURE
    ticks = (scenario.ticks or DEFAULT_TICKS) if arguments.ticks is None else arguments.ticks
    scenario, base = _with_settings(scenario, arguments.set, ticks), scenario.base
    shown, plotted = _places(base, arguments)
    plots = [Plot(place, ticks, min(shutil.get_terminal_size().columns, 120), ValueNames(base)) for place in plotted]
    profiles = [Profile(host) for host in base.hosts] if arguments.profile else []

    if arguments.json:
        record = Record(base, shown, quiet=arguments.quiet)
        with TickProgress(ticks) as progress:
            _run(scenario, ticks, profiles, plots, record.end_tick, progress.advance)
        record.print(profiles)
    else:
        trace = Trace(arguments.trace_ticks, _traced_function(base, arguments.trace_function)) if is_traced else None
        with TickProgress(ticks) as progress:
            journal = Journal(base, progress, shown, trace, quiet=arguments.quiet)
            _run(scenario, ticks, profiles, plots, journal.end_tick, progress.advance)
            journal.close()
        _summarize(base, profiles, plots)
    for notice in notices(base):
        complain("warning", notice)
    for burst in base.site.bursts.values():
        complain("error", f"at tick {base.ticks}, {burst}")
    faulted = [host for host in base.hosts if host.chip.fault]
    for host in faulted:
        verb = "cannot load its program" if host.chip.state == "load_error" else "has a fault"
        complain("error", f"{host.key} {verb}: " + "\n  ".join(host.describe_fault()))
    return Status.FAILURE if faulted or base.site.bursts else Status.SUCCESS


def _scenario(arguments: argparse.Namespace) -> Scenario:
    """The scenario that was asked for, or else one chip among the devices that its program mentions."""
    files, path = arguments.files, arguments.scenario
    options = compiler_options(arguments)
    loader = ProgramLoader(options, exact=False, with_flags=partial(compiler_options, arguments))
    if arguments.chip is not None:
        if path is not None:
            raise UsageError('--chip runs one chip by itself; a scenario names a project\'s chips with chip = "NAME"')
        files, options = job_of(arguments)
    elif path is None and len(files) == 1 and Path(files[0]).suffix.lower() == ".toml":
        files, path = [], Path(files[0])
        if looks_like_project(path):
            (files, options), path = chip_job(path, None, arguments), None
    if not files and path is None:
        files, options = job_of(arguments)

    def read(finish: Callable[[Script], Script]) -> Scenario:
        if path is not None:
            return read_scenario(path, lambda asked: finish(loader(asked)), seed=arguments.seed, program=tuple(files))
        return lone_chip(finish(loader.load(files, options)), Path(files[0]), arguments.seed)

    scenario = read(lambda script: script)
    kept = [place for places in _places(scenario.base, arguments) for place in places if place.variables]
    if kept:
        complain(
            "note", "to keep C variables that the optimiser may remove, this runs other code than 'compile' prints"
        )
    return read(StandIns(kept, probes=True)) if kept else scenario


def _places(base: Base, arguments: argparse.Namespace) -> tuple[list[Place], list[Place]]:
    """Those to show and those to plot."""
    shown, plotted = [], []
    for text in arguments.show:
        with _blaming(f"--show {text}"):
            shown += find_places(base, text)
    for text in arguments.plot:
        with _blaming(f"--plot {text}"):
            plotted.append(find_place(base, text))
    return shown, plotted


def _traced_function(base: Base, name: str | None) -> str | None:
    known = {origin.function for host in base.hosts for origin in host.script.origins if origin and origin.function}
    if name is not None and name not in known:
        raise UsageError(f"--trace-function: no line comes from a C function '{name}'{hint(name, known)}")
    return name


@contextmanager
def _blaming(option: str) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        raise UsageError(f"{option}: {error}") from None


def _with_settings(scenario: Scenario, settings: Sequence[str], ticks: int) -> Scenario:
    """Add each `--set` after the scenario's own changes, so that it wins."""
    changes = {tick: list(actions) for tick, actions in scenario.changes.items()}
    for setting in settings:
        with _blaming(f"--set {setting}"):
            match = _SETTING.fullmatch(setting)
            if match is None:
                raise SetupError("expected PLACE=VALUE, such as d0.Temperature=280")
            place = find_place(scenario.base, match["place"], to_set=True)
            value = parse_value(match["value"], place.dimension)
            place.check(value)
            tick = max(int(match["tick"] or read_ticks(match["time"] or "") or 1), 1)
            if (match["tick"] or match["time"]) and tick > ticks:
                raise SetupError(f"the run ends at tick {ticks}; raise --ticks")
        changes.setdefault(tick, []).append(partial(place.assign, value))
    return attrs.evolve(scenario, changes=changes)


def _run(
    scenario: Scenario,
    ticks: int,
    profiles: Sequence[Profile],
    plots: Sequence[Plot],
    *after_tick: Callable[[], None],
) -> None:
    for tick in range(1, ticks + 1):
        scenario.step()
        for profile in profiles:
            profile.end_tick(tick)
        for plot in plots:
            plot.sample(tick)
        for callback in after_tick:
            callback()
        if scenario.base.site.bursts or any(map(_has_failed_assertion, scenario.base.hosts)):
            break


def _has_failed_assertion(host: Host) -> bool:
    return host.chip.fault is not None and host.chip.fault.name == ASSERTION_FAILED


def _summarize(base: Base, profiles: Sequence[Profile], plots: Sequence[Plot]) -> None:
    from ic11.cli.results import summary  # It imports rich, which --json has no use for.

    for plot in plots:
        print(printable("\n".join(["", *plot.lines(sys.stdout.encoding or "ascii")])))
    for profile in profiles:
        summary.print_profile(profile)
    summary.print_devices(base)
    summary.print_states(base)
