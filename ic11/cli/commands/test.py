"""`ic11 test`."""

import argparse
import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ic11.cli.arguments import compiler_options
from ic11.cli.programs import ProgramLoader
from ic11.cli.results.junit import Outcome, junit_report
from ic11.cli.terminal.inputs import scenario_files
from ic11.cli.terminal.outputs import Output, Outputs
from ic11.cli.terminal.progress import TickProgress
from ic11.cli.terminal.streams import Status, UsageError, complain, printable
from ic11.debugging.stand_ins import check_twice
from ic11.diagnostics import CompileError, render
from ic11.reports.alignment import plural
from ic11_emulator.errors import SetupError
from ic11_emulator.scenarios.checking import Failure, check
from ic11_emulator.scenarios.purposes import looks_like_scenario
from ic11_emulator.scenarios.scenario import Expectation, Scenario, read_scenario
from ic11_emulator.world.notices import notices

_LABELS = {"passed": "PASS ", "failed": "FAIL ", "broken": "ERROR"}


def main(arguments: argparse.Namespace) -> Status:
    paths = _find_scenarios(arguments.paths or [Path()])
    if arguments.junit and arguments.junit.suffix.lower() == ".toml":
        raise UsageError(f"--junit names the report to write, and '{arguments.junit}' looks like a scenario")
    options = compiler_options(arguments)
    outputs = Outputs(
        [Output("--junit", arguments.junit)] if arguments.junit else [],
        lambda: (file for path in paths for file in scenario_files(path, options.include_paths, options.defines)),
    )
    loader = ProgramLoader(options, exact=True, with_flags=partial(compiler_options, arguments))
    outcomes = []
    for path in paths:
        outcome = _test(path, loader, arguments.seed, arguments.asserts)
        outcomes.append(outcome)
        details = "".join(f"\n      {line}" for line in outcome.report.splitlines())
        print(printable(f"{_LABELS[outcome.verdict]} {path}{details}"), flush=True)
    counts = Counter(outcome.verdict for outcome in outcomes)
    print(f"\n{plural(len(outcomes), 'scenario')}: {', '.join(f'{count} {word}' for word, count in counts.items())}")
    outputs.write({"--junit": junit_report(outcomes)})
    return Status.SUCCESS if counts["passed"] == len(outcomes) else Status.FAILURE


def _find_scenarios(paths: Sequence[Path]) -> list[Path]:
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise UsageError(f"there is no file or folder '{path}'")
        if path.is_dir():
            scenarios = [each for each in _toml_files(path) if looks_like_scenario(each)]
            if not scenarios:
                raise UsageError(f"there is no scenario (a .toml file) in '{path}'")
            found += scenarios
        elif path.suffix.lower() != ".toml":
            raise UsageError(f"'{path}' is not a scenario, which is a .toml file that names its programs")
        else:
            found.append(path)
    return list(dict.fromkeys(found))


def _toml_files(folder: Path) -> Iterator[Path]:
    """In a fixed order, and outside hidden folders."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(files) if name.lower().endswith(".toml"))


def _check(scenario: Scenario, only: Sequence[Expectation]) -> list[Failure]:
    with TickProgress(scenario.ticks or 0) as progress:
        return check(scenario, progress.advance, only)


def _test(path: Path, loader: ProgramLoader, seed: int | None, asserts: bool) -> Outcome:
    start = time.perf_counter()
    try:
        scenario = read_scenario(path, loader, seed=seed)
        if any(each.needs_variables for each in scenario.expectations):
            complain("note", f"{path}: C variables are checked in a second run, of other code than 'compile' prints")
        failures, warnings = check_twice(scenario, loader, _check, seed=seed, asserts=asserts)
        for warning in (*notices(scenario.base), *warnings):
            complain("warning", f"{path}: {warning}")
    except SetupError as error:
        return Outcome(path, "broken", str(error), time.perf_counter() - start)
    except CompileError as error:
        return Outcome(path, "broken", "".join(map(render, error.diagnostics)), time.perf_counter() - start)
    return Outcome(path, "failed" if failures else "passed", "\n".join(map(str, failures)), time.perf_counter() - start)
