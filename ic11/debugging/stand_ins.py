"""Runs of a scenario in which other code stands in for the real, to show what that cannot."""

from collections.abc import Callable, Iterable, Sequence

from ic11_emulator.equipment.part import Place
from ic11_emulator.program.script import Script
from ic11_emulator.scenarios.checking import Failure
from ic11_emulator.scenarios.construction import Loader
from ic11_emulator.scenarios.scenario import Expectation, Scenario, read_scenario
from ic11_emulator.world.base import Base, Write

Check = Callable[[Scenario, Sequence[Expectation]], list[Failure]]
"""Runs a scenario, and holds it to these."""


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


def check_twice(
    real: Scenario, load: Loader, check: Check, *, seed: int | None = None, asserts: bool = False
) -> tuple[list[Failure], list[str]]:
    """The failures, and warnings. The real code shows neither its variables nor its asserts, so those alone are left to
    a second run."""
    places = [place for each in real.expectations for place in each.places() if place.variables]
    real_writes = _note_writes(real.base) if places or asserts else {}
    failures = check(real, [part for each in real.expectations if (part := each.without_variables())])
    if not (places or asserts) or any(each.is_fault for each in failures):
        return failures, []
    stand_in = StandIns(places, probes=asserts)
    second = read_scenario(real.path, lambda files: stand_in(load(files)), seed=seed)
    writes, failed = _note_writes(second.base), {each.expectation.table.path for each in failures if each.expectation}
    failures += check(
        second, [each for each in second.expectations if each.needs_variables and each.table.path not in failed]
    )
    ticks = range(1, second.base.ticks + 1 - any(each.is_fault for each in failures))
    parting = next((tick for tick in ticks if writes.get(tick) != real_writes.get(tick)), None)
    warning = (
        f"from tick {parting} the second run makes other writes than the real code, "
        "so in the game the variables may have their values at other ticks"
    )
    return sorted(failures, key=lambda each: each.tick), [warning] if parting else []


def _note_writes(base: Base) -> dict[int, int]:
    """A digest of each tick's, from now on."""
    digests: dict[int, int] = {}

    def note(write: Write) -> None:
        digests[write.tick] = hash((digests.get(write.tick), write.place, repr(write.value + 0.0)))

    base.on_write.append(note)
    return digests
