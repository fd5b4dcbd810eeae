"""A run that can stop between any two lines, and go back to any moment that it has passed."""

import bisect
from array import array
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ic11.debugging.calls import Calls, LinkedCalls
from ic11.debugging.snapshots import Rewindable, Snapshot
from ic11.debugging.variable_places import ChipVariables
from ic11_emulator.game.limits import LINES_PER_TICK
from ic11_emulator.scenarios.checking import Failure, Judge
from ic11_emulator.scenarios.scenario import Scenario
from ic11_emulator.world.hosts import ASSERTION_FAILED, Host

_STEPS_BETWEEN_SNAPSHOTS = 10_000
_MOST_SNAPSHOTS = 100


class Trouble(NamedTuple):
    kind: Literal["fault", "failure"]
    """A burst is a fault, and a failure is that of an expectation."""
    text: str


class Run(Rewindable):
    """A step is one line of one chip, or what the base does before or after the turns of a tick."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.base = scenario, scenario.base
        self.clock = 0
        """How many steps there have been."""
        self.is_over = False
        self.failures: list[Failure] = []
        self.upcoming: Host | None = None
        """The chip that will begin a line in the next step."""
        self.arrived: Host | None = None
        """The chip that the last step brought to the start of a source line."""
        self.latest = self.base.hosts[0]
        """The chip that ran a line last."""
        self.latest_line = 0
        self.troubles: Sequence[Trouble] = ()
        """Those that the last step brought."""
        is_optimised = not any(host.script.stand_in for host in self.base.hosts)
        known = [each for each in scenario.expectations if not (is_optimised and each.needs_variables)]
        self._judge = Judge(scenario, known) if scenario.expectations else None
        self._turn: int | None = None
        self._linked: dict[Host, LinkedCalls] = {}
        self._calls = self.calls_of(self.base.hosts[0])
        """Those of the chip whose turn it is."""
        self._lap: tuple[int, bytes] | None = None
        self._written: dict[str, float] = {}
        self.base.on_write.append(lambda write: self._written.update({write.place: write.value}))

    @property
    def is_between_ticks(self) -> bool:
        return self._turn is None

    @property
    def open_expectations(self) -> int:
        """How many have no verdict: they are yet to come, or need variables that the code does not keep."""
        return self._judge.open_expectations if self._judge else 0

    def calls_of(self, host: Host) -> Calls:
        if isinstance(host.variables, ChipVariables) and host.variables.build.watch.statements:
            return host.variables.calls
        if host not in self._linked or self._linked[host].script is not host.script:
            self._linked[host] = LinkedCalls(host)
        return self._linked[host]

    def step(self) -> None:
        self.clock += 1
        self.arrived, self.troubles = None, ()
        if self._turn is None:
            self.scenario.make_changes()
            known = len(self.base.site.bursts)
            self.base.start_tick()
            self.troubles = [Trouble("fault", str(burst)) for burst in [*self.base.site.bursts.values()][known:]]
            self._turn = 0
            self._look_ahead()
        elif self._turn == len(self.base.hosts):
            self._finish_tick()
        else:
            self._run_line(self.base.hosts[self._turn])
        if self.upcoming and self._calls.has_arrived:
            self.arrived, self._calls.has_arrived = self.upcoming, False

    def note_edit(self) -> None:
        if self._judge:
            self._judge.note_edit()
        self._look_ahead()

    def _look_ahead(self) -> None:
        """Call this when the turn passes to another chip."""
        self.upcoming = None
        if self._turn is not None and self._turn < len(self.base.hosts):
            host = self.base.hosts[self._turn]
            chip, self._calls = host.chip, self.calls_of(host)
            if chip.lines_used or (chip.state == "running" and not chip.is_asleep and not host.hindrance()):
                self.upcoming = host

    def _run_line(self, host: Host) -> None:
        chip = host.chip
        line, fault, cycles = chip.line, chip.fault, chip.cycles
        host.take_turn(only_one_line=True)
        if chip.fault and (fault is None or chip.line != line or chip.ticks == 1):
            self.troubles = [Trouble("fault", str(chip.fault))]
        if chip.cycles > cycles or chip.fault:
            self.latest, self.latest_line = host, line
        if type(self._calls) is LinkedCalls and chip.cycles > cycles:
            self._calls.follow(line)
        if chip.lines_used >= LINES_PER_TICK and self._is_spinning(host):
            chip.lines_used = 0
        if chip.lines_used:
            self.upcoming = host
        else:
            self._turn = self.base.hosts.index(host) + 1
            self._look_ahead()

    def _is_spinning(self, host: Host) -> bool:
        """Whether a chip with no limit of lines has come back to a state of this turn. Then it is waiting for the base,
        which moves only between ticks. The state is noted at 128 lines, at 256 and so on, so any lap is found."""
        chip, used = host.chip, host.chip.lines_used
        is_noted = used & (used - 1) == 0
        if not (is_noted or (self._lap and self._lap[0] == chip.line)):
            return False
        state = chip.line, array("d", [*chip.registers, *chip.stack, *self._written.values()]).tobytes()
        if is_noted:
            self._lap = state
        return not is_noted and state == self._lap

    def _finish_tick(self) -> None:
        base, judge = self.base, self._judge
        base.finish_tick()
        self._turn = None
        failures = judge.end_tick() if judge else []
        self.failures += failures
        self.troubles = [Trouble("failure", str(each)) for each in failures if not each.is_fault]
        faults = [host.chip.fault.name for host in base.hosts if host.chip.fault]
        is_cut_short = judge.has_stopped if judge else bool(base.site.bursts) or ASSERTION_FAILED in faults
        is_idle = not self.scenario.ticks and all(host.chip.state in ("ended", "load_error") for host in base.hosts)
        self.is_over = is_cut_short or is_idle or base.ticks == self.scenario.ticks


class _Moment(NamedTuple):
    clock: int
    snapshot: Snapshot
    is_edit: bool
    """No replay would lead to it."""


class Timeline:
    """Runs are deterministic, so any moment is a snapshot and a replay from there."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._moments = [_Moment(run.clock, Snapshot(run), is_edit=True)]
        self._edits: dict[int, Snapshot] = {}

    def step(self) -> None:
        """An edit stays part of the run, so it is made again each time that its moment is passed."""
        run = self.run
        run.step()
        if run.clock in self._edits:
            self._edits[run.clock].restore()
        elif run.clock % _STEPS_BETWEEN_SNAPSHOTS == 0:
            self.remember()

    def remember(self) -> None:
        """Make it quick to come back here."""
        moments, clock = self._moments, self.run.clock
        position = bisect.bisect_right(moments, clock, key=lambda each: each.clock)
        if moments[position - 1].clock != clock:
            moments.insert(position, _Moment(clock, Snapshot(self.run), is_edit=False))
        spare = [at for at in range(1, len(moments) - 1) if not moments[at].is_edit]
        if len(spare) > _MOST_SNAPSHOTS:  # They thin out with their distance from now.

            def loss(at: int) -> float:
                return (moments[at + 1].clock - moments[at - 1].clock) / (abs(clock - moments[at].clock) + 1)

            del moments[min(spare, key=loss)]

    def note_edit(self) -> None:
        """What was known of the future no longer holds."""
        self.run.note_edit()
        clock, snapshot = self.run.clock, Snapshot(self.run)
        self._moments = [
            *(each for each in self._moments if each.clock < clock),
            _Moment(clock, snapshot, is_edit=True),
        ]
        self._edits = {each.clock: each.snapshot for each in self._moments if each.is_edit}

    def rewind(self, clock: int) -> None:
        """Go to the last snapshot that is no later."""
        position = bisect.bisect_right(self._moments, clock, key=lambda each: each.clock)
        self._moments[max(position - 1, 0)].snapshot.restore()
