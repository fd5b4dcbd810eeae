"""Runs of a scenario in which other code stands in for the real, to show what that cannot."""

from collections.abc import Iterable

from ic11_emulator.equipment.part import Place
from ic11_emulator.program.script import Script
from ic11_emulator.scenarios.construction import Loader
from ic11_emulator.scenarios.scenario import Scenario, read_scenario


class StandIns:
    """Turns a loader's scripts into ones under which some places have their values. `probes` keeps `assert` too."""

    def __init__(self, places: Iterable[Place], *, probes: bool) -> None:
        self._wanted = {variable for place in places for variable in place.variables}
        self._probes = probes
        self._made: dict[int, Script] = {}

    def __call__(self, script: Script) -> Script:
        from ic11.debugging.builds import keeping_script  # Most runs have no use for it.

        if id(script) not in self._made:  # The loader holds on to it.
            self._made[id(script)] = keeping_script(script, self._wanted, with_probes=self._probes)
        return self._made[id(script)]


def second_run(real: Scenario, load: Loader, *, seed: int | None = None, asserts: bool = False) -> Scenario | None:
    """The real code shows neither its variables nor its asserts, so those alone are left to this, if there are any."""
    places = [place for each in real.expectations for place in each.places() if place.variables]
    if not (places or asserts):
        return None
    stand_in = StandIns(places, probes=asserts)
    return read_scenario(real.path, lambda files: stand_in(load(files)), seed=seed)
