"""`ic11 dap`. Standard input and output belong to the editor."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path

import attrs

from ic11.cli.arguments import compiler_options
from ic11.cli.programs import ProgramLoader
from ic11.cli.projects import Job, chip_job, chips_with_source, locate_project
from ic11.cli.terminal.streams import Status, UsageError
from ic11.debugging.builds import debug_script
from ic11.language.buffers import builds_around
from ic11.servers.dap_launch import Launch
from ic11.servers.dap_wire import Wire, WireError
from ic11.servers.debug_adapter import Adapter
from ic11_emulator.errors import SetupError
from ic11_emulator.scenarios.purposes import looks_like_project
from ic11_emulator.scenarios.scenario import Scenario, lone_chip, read_scenario


def main(arguments: argparse.Namespace) -> Status:
    # Python cannot end while a thread waits on `sys.stdin` itself.
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    try:
        Adapter(Wire(requests, sys.stdout.buffer), partial(_launch, arguments)).serve()
    except WireError as error:
        raise UsageError(str(error)) from None
    return Status.SUCCESS


def _launch(arguments: argparse.Namespace, launch: Launch) -> Scenario:
    try:
        scenario = _scenario(arguments, launch)
    except UsageError as error:
        raise SetupError(str(error)) from None
    return attrs.evolve(scenario, ticks=launch.ticks or scenario.ticks)


def _scenario(arguments: argparse.Namespace, launch: Launch) -> Scenario:
    """`optimize` asks for the code that `compile` prints."""
    with_flags = partial(compiler_options, arguments)
    loader = ProgramLoader(with_flags(), launch.optimize, with_flags, None if launch.optimize else debug_script)
    files, path = launch.program, Path(launch.scenario) if launch.scenario else None
    if path is None and len(files) == 1 and _is_toml(files[0]) and not looks_like_project(Path(files[0])):
        files, path = [], Path(files[0])
    if path is not None:
        return read_scenario(path, loader, seed=launch.seed, program=tuple(files))
    if not files:
        raise SetupError("the launch configuration needs a 'program' or a 'scenario'")
    job = _job(arguments, files, launch.chip)
    return lone_chip(loader.load(*job), Path(job.files[0]), launch.seed)


def _job(arguments: argparse.Namespace, files: list[str], chip: str | None) -> Job:
    """One source of a project's chip stands for that chip, with its options and its other sources."""
    first = Path(files[0])
    if _is_toml(files[0]) or first.is_dir():
        return chip_job(locate_project(first), chip, arguments)
    chips = chips_with_source(first) if len(files) == 1 else []
    if chips:
        return chip_job(chips[0].table.file, chip or chips[0].name, arguments)
    defaults = builds_around(first.resolve())[0].options  # As the editor checks it.
    return Job(files, compiler_options(arguments, defaults))


def _is_toml(name: str) -> bool:
    return Path(name).suffix.lower() == ".toml"
