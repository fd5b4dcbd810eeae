"""The calls that are under way on one chip, by task, and where their variables are."""

from collections.abc import Sequence

from ic11.debugging.snapshots import Rewindable
from ic11.lower.marks import Mark
from ic11.semantics import typed
from ic11_emulator.chip.operands import RA
from ic11_emulator.world.hosts import Host

_DEEPEST = 64
"""A script may leave its subroutines by a jump, so the calls that seem to be under way could grow without end."""


class Call(Rewindable):
    def __init__(self, function: str, serial: int, line: int) -> None:
        self.function = function
        self.serial = serial
        """No other call on the chip has it, and a replay gives the same."""
        self.line = line
        """The IC10 line of the statement that it is running."""
        self.passed: set[int] = set()
        """The lines at which it has begun a statement: of C, only those on the present source line."""
        self.addresses: dict[typed.Variable, int] = {}
        """In the order in which they were last declared."""


class Task(Rewindable):
    def __init__(self, number: int) -> None:
        self.number = number
        """From 1 in the order of spawning. `main` has 0."""
        self.calls: list[Call] = []
        self.has_ended = False
        self.last_values: dict[typed.Variable, list[float]] = {}
        """What locals held when their calls returned."""


class Calls(Rewindable):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.current = Task(0)
        self.tasks = [self.current]
        self.has_arrived = False
        """The running call has just come to a source line, or to the same one again. Whoever asks resets it."""
        self._serial = 0

    def _enter(self, function: str) -> None:
        self._serial += 1
        self.current.calls.append(Call(function, self._serial, self.host.chip.line))


class MarkedCalls(Calls):
    """Those of a watched build. `frame_register` tells its tasks apart while they pause."""

    def __init__(self, host: Host, variables: Sequence[typed.Variable], frame_register: str | None) -> None:
        super().__init__(host)
        self.statics: dict[typed.Variable, int] = {}
        self._variables, self._frame_register = variables, frame_register
        self.first_tasks: dict[str, int] = {}
        """The number of the task that first ran each function."""
        self._paused: dict[float, Task] = {}

    def note(self, mark: str, values: list[float]) -> None:
        chip, task = self.host.chip, self.current
        match mark.split():
            case [Mark.STATEMENT]:
                self._begin_statement(task.calls[-1], chip.line)
            case [Mark.VARIABLE, _, number]:
                variable = self._variables[int(number)]
                addresses = self.statics if variable.is_static else task.calls[-1].addresses
                addresses.pop(variable, None)
                addresses[variable] = int(values[0])
            case [Mark.ENTER, function]:
                self._enter(function)
                self.first_tasks.setdefault(function, task.number)
            case [Mark.LEAVE]:
                for variable, address in task.calls.pop().addresses.items():
                    task.last_values.pop(variable, None)
                    task.last_values[variable] = chip.stack[address : address + variable.type.size]
                task.has_ended = not task.calls
            case [Mark.TASK]:
                self.current = Task(len(self.tasks))
                self.tasks.append(self.current)
            case [Mark.PAUSE] if self._frame_register:
                self._paused[chip.read(self._frame_register)] = task
            case [Mark.RESUME] if self._frame_register:
                self.current = self._paused[chip.read(self._frame_register)]

    def _begin_statement(self, call: Call, line: int) -> None:
        origins = self.host.script.origins
        if line in call.passed or not call.passed or origins[line] != origins[call.line]:
            self.has_arrived = True
            call.passed.clear()
        call.passed.add(line)
        call.line = line


class LinkedCalls(Calls):
    """Those of code without marks, as its linking jumps suggest them."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.script = host.script
        self._enter(self._name_at(host.chip.line, host.key))
        self.has_arrived = self.script.origin(host.chip.line) is not None

    def follow(self, ran: int) -> None:
        """Call this after each line."""
        chip, calls = self.host.chip, self.current.calls
        line = chip.line
        calls[-1].passed.add(ran)
        if line != ran + 1 and line != ran:
            if chip.program.statements[ran].signature.link and chip.registers[RA] == ran + 1:
                self._enter(self._name_at(line, f"line {line}"))
                del calls[1:-_DEEPEST]
            elif returns := [depth for depth, call in enumerate(calls[:-1]) if call.line + 1 == line]:
                del calls[returns[-1] + 1 :]
            elif line in calls[0].passed:
                del calls[1:]
        calls[-1].line = line
        origin, is_held = self.script.origin(line), chip.is_asleep or chip.fault
        self.has_arrived = origin is not None and not is_held and (line <= ran or origin != self.script.origin(ran))

    def _name_at(self, line: int, otherwise: str) -> str:
        origin = self.script.origin(line)
        labels = (name for name, target in self.host.chip.program.labels.items() if target == line)
        return (origin and origin.function) or next(labels, otherwise)
