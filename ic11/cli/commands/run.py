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
from ic11.cli.results.journal import Journal
from ic11.cli.results.plot import Plot
from ic11.cli.results.record import Record
from ic11.cli.terminal.progress import TickProgress
from ic11.cli.terminal.streams import Status, UsageError, complain, printable
from ic11_emulator.equipment.units import read_ticks
from ic11_emulator.equipment.values import parse_value
from ic11_emulator.errors import SetupError
from ic11_emulator.scenarios.construction import host_prefab
from ic11_emulator.scenarios.purposes import looks_like_project
from ic11_emulator.scenarios.scenario import Scenario, read_scenario
from ic11_emulator.world.base import Base
from ic11_emulator.world.hosts import ASSERTION_FAILED, Host
from ic11_emulator.world.inference import infer_devices
from ic11_emulator.world.notices import notices
from ic11_emulator.world.places import find_place
from ic11_emulator.world.profile import Profile

_TIME = r"[0-9]{1,9}(?:\.[0-9]{1,9})? ?[a-z]+"
_SETTING = re.compile(rf"(?P<place>[^=]+)=(?P<value>.+?)(?:@(?P<tick>[0-9]{{1,18}})|@(?P<time>{_TIME}))?")


def main(arguments: argparse.Namespace) -> Status:
    if arguments.json and (arguments.trace or arguments.plot):
        raise UsageError("--json prints one object and nothing else, so it cannot go with --trace or --plot")
    try:
        scenario = _scenario(arguments)
    except SetupError as error:
        complain("error", str(error))
        return Status.FAILURE
    ticks = (scenario.ticks or DEFAULT_TICKS) if arguments.ticks is None else arguments.ticks
    scenario, base = _with_settings(scenario, arguments.set, ticks), scenario.base
    plots = [_plot(base, text, ticks) for text in arguments.plot]
    profiles = [Profile(host) for host in base.hosts] if arguments.profile else []

    if arguments.json:
        record = Record(base)
        with TickProgress(ticks) as progress:
            _run(scenario, ticks, profiles, plots, progress.advance)
        record.print(profiles)
    else:
        with TickProgress(ticks) as progress:
            journal = Journal(base, progress, trace=arguments.trace)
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
        raise UsageError("name a program to run, a scenario, or a project's chip with --chip NAME")
    if path is not None:
        return read_scenario(path, loader, seed=arguments.seed, program=tuple(files))
    script, base = loader.load(files, options), Base(arguments.seed or 0)
    infer_devices(base, base.add_chip(script, prefab=host_prefab(script)))
    return Scenario(Path(files[0]), base, None, {}, [])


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


def _plot(base: Base, text: str, ticks: int) -> Plot:
    with _blaming(f"--plot {text}"):
        return Plot(find_place(base, text), ticks, min(shutil.get_terminal_size().columns, 120))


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
