"""Holds a scenario to its expectations as `ic11 test` does, and records what they look at."""

import math
from collections.abc import Sequence
from functools import partial

from ic11.compiler import compile_sources
from ic11.debugging.builds import real_script
from ic11.debugging.stand_ins import check_twice
from ic11.diagnostics import Source
from ic11.options import Options
from ic11.playground.bases import ScriptLoader
from ic11.playground.json_forms import Json, Report, plotted, searching
from ic11.playground.workspace import Workspace
from ic11_emulator.equipment.units import own_unit
from ic11_emulator.program.script import Script
from ic11_emulator.scenarios.checking import Failure, check
from ic11_emulator.scenarios.scenario import Expectation, Scenario, read_scenario
from ic11_emulator.world.notices import notices

_MOST_POINTS = 2_000
_MOST_PLOTS = 12
_TICKS_BETWEEN_REPORTS = 50


class Verdicts:
    def __init__(self, report: Report) -> None:
        self._report = report

    def check_scenario(self, workspace: Workspace, file: str) -> Json:
        load = ScriptLoader(workspace, self._build)
        real = read_scenario(workspace.path(file), load)
        plots: list[Json] = []
        failures, warnings = check_twice(real, load, partial(self._run, plots))
        return {
            "ticks": real.base.ticks,
            "expectations": [_verdict(each, real, failures, workspace) for each in real.expectations],
            "faults": [_account(each, workspace) for each in failures if each.is_fault],
            "notices": [workspace.plain(each) for each in (*notices(real.base), *warnings)],
            "plots": list({each["place"]: each for each in plots}.values())[:_MOST_PLOTS],
        }

    def _build(self, sources: Sequence[Source], options: Options) -> Script:
        return real_script(sources, options, compile_sources(sources, options, searching(self._report)))

    def _run(self, all_plots: list[Json], scenario: Scenario, only: Sequence[Expectation]) -> list[Failure]:
        places = [*{place.name: place for each in only for place in each.places()}.values()][:_MOST_PLOTS]
        plots: list[Json] = [
            {"place": place.name, "unit": own_unit(place.dimension).strip(), "ticks": [], "values": []}
            for place in places
        ]
        all_plots += plots
        length = scenario.ticks or 1
        stride = math.ceil(length / _MOST_POINTS)

        def end_tick() -> None:
            tick = scenario.base.ticks
            if tick % _TICKS_BETWEEN_REPORTS == 0:
                self._report(tick / length, f"Tick {tick:,} of {length:,}")
            if tick % stride == 0:
                for place, plot in zip(places, plots, strict=True):
                    plot["ticks"].append(tick)
                    plot["values"].append(plotted(place.read()))

        return check(scenario, end_tick, only)


def _verdict(expectation: Expectation, scenario: Scenario, failures: list[Failure], workspace: Workspace) -> Json:
    """A fault ends the run, and leaves open what was not settled before it."""
    table, last = expectation.table, expectation.last or scenario.ticks or 0
    own = next((each for each in failures if each.expectation and each.expectation.table.path == table.path), None)
    is_open = any(each.is_fault and (each.tick <= last or expectation.needs_variables) for each in failures)
    return {
        "place": {"file": table.file.name, "line": int(table.where().rpartition(":")[2])},
        "when": _timing(expectation, last),
        "what": " and ".join(each.expected() for each in expectation.conditions),
        "outcome": "failed" if own else "open" if is_open else "met",
        "account": own and _account(own, workspace),
    }


def _timing(expectation: Expectation, last: int) -> str:
    how_often = {"every": "Always", "some": "At some time", "no": "Never"}[expectation.quantifier]
    if expectation.first == last and expectation.quantifier != "no":
        return f"At tick {last}"
    return f"{how_often} in ticks {expectation.first} to {last}"


def _account(failure: Failure, workspace: Workspace) -> str:
    return workspace.plain("\n".join([f"At tick {failure.tick}, {failure.actual}", *failure.details]))
