"""One IC10 chip: its registers, its stack, and the loop that runs a tick's worth of lines.

A line is decoded the first time that it runs, into a closure in which its aliases are already resolved. Rebinding an
alias sends the lines that mention it back to be decoded, and each remembers the closures that it has had.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal

from ic11_emulator.chip.bus import Bus
from ic11_emulator.chip.instructions import Decoder, Step
from ic11_emulator.chip.operands import PREDEFINED_ALIASES, REGISTER_NAMES, SP, Binding, Resolver
from ic11_emulator.chip.state import State
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import LINES_PER_TICK, MACHINE_PIN_COUNT, PIN_COUNT, STACK_SIZE, TICK_SECONDS
from ic11_emulator.game.tables import HostKind
from ic11_emulator.program.loader import load

Status = Literal["running", "ended", "faulted", "load_error"]


class Chip:
    """A chip with a program, seated in a host of some kind, that reaches the world through `bus`."""

    def __init__(
        self,
        text: str,
        bus: Bus,
        host: HostKind = "housing",
        *,
        pin_count: int | None = None,
        stack: list[float] | None = None,
    ) -> None:
        """A given `stack` is used, not copied, so a subclass of `list` can watch the writes to it."""
        cells = [0.0] * STACK_SIZE if stack is None else stack
        self._state = State([0.0] * len(REGISTER_NAMES), cells, bus, host, self._bind, self._sleep)
        self.pin_count = (MACHINE_PIN_COUNT if host == "device" else PIN_COUNT) if pin_count is None else pin_count
        self.fault: Fault | None = None
        self.ticks = 0
        self.lines_per_tick = LINES_PER_TICK
        """Code that was built to be watched is allowed more."""
        self.lines_used = 0
        """How many lines have run in a tick that `step` has begun. It is 0 between ticks."""
        self.cycles = 0
        """How many lines have run in all."""
        self.exhausted_ticks = 0
        """How many ticks ended because all their lines were used."""
        self.observers: list[Callable[[int], None]] = []
        """Each is called with the number of every line, just after it has run or faulted."""
        self.flash(text)

    @property
    def line(self) -> int:
        """The next line to run, counted from 0. After an error, the line that has it."""
        return self._state.line

    @line.setter
    def line(self, line: int) -> None:
        self._state.line = line

    @property
    def registers(self) -> list[float]:
        """`r0` to `r15`, `sp` and `ra`."""
        return self._state.registers

    @registers.setter
    def registers(self, values: Iterable[float]) -> None:
        _overwrite(self._state.registers, values)

    @property
    def stack(self) -> list[float]:
        """The 512 cells."""
        return self._state.stack

    @stack.setter
    def stack(self, values: Iterable[float]) -> None:
        _overwrite(self._state.stack, values)

    @property
    def state(self) -> Status:
        """A sleeping chip is `running`. A `faulted` one retries its line on every tick."""
        if self.program.error:
            return "load_error"
        if self.fault:
            return "faulted"
        return "running" if 0 <= self.line < len(self._steps) else "ended"

    @property
    def is_asleep(self) -> bool:
        """Whether its line is a `sleep` that has begun."""
        return self.line in self._wake_ticks

    def flash(self, text: str) -> None:
        """Write a program to the chip. As in the game, the stack and all registers but `sp` keep their values."""
        self.program = load(text)
        self.aliases: dict[str, Binding] = dict(PREDEFINED_ALIASES)
        self._resolver = Resolver(self.program, self._state.registers, self.aliases, self._state.host, self.pin_count)
        self._steps: list[Step] = [partial(self._decode, line) for line in range(len(self.program.statements))]
        self._decoded: dict[tuple[int, tuple[Binding | None, ...]], Step] = {}
        self._mentions: dict[str, list[int]] = {}
        for line in range(len(self._steps)):
            for name in self._names_on(line):
                self._mentions.setdefault(name, []).append(line)
        self.reseat()

    def reseat(self) -> None:
        """Take the chip out of its host and put it back: it starts again, and keeps its aliases too."""
        self.fault = self.program.error
        self.line = len(self._steps) if self.fault else 0
        self._state.registers[SP] = 0.0
        self.lines_used = 0
        self._wake_ticks: dict[int, float] = {}

    def tick(self, *, powered: bool = True) -> None:
        """Run one tick's turn, or the rest of it. Without power the time passes and no line runs."""
        self._run(self.lines_per_tick - self.lines_used, powered)

    def step(self, *, powered: bool = True) -> bool:
        """Run one line, in a new tick if the last is over. Tells whether the tick is now over."""
        self._run(1, powered)
        return not self.lines_used

    def _run(self, most: int, powered: bool) -> None:
        before, self.lines_used = self.lines_used, 0
        self.ticks += not before
        line, used = self._state.line, 0
        if not powered or self.program.error or not 0 <= line < len(self._steps):
            return
        steps = _Observed(self, self._steps) if self.observers else self._steps
        try:
            for used in range(1, most + 1):  # noqa: B007
                line = steps[line]()
                if line < 0:
                    line = -line
                    break
            else:
                if line < len(self._steps):
                    self.lines_used = (before + used) % self.lines_per_tick
                    self.exhausted_ticks += not self.lines_used
            self.fault = None
        except Fault as fault:
            self.fault = fault.with_traceback(None)
        except IndexError:  # Cheaper than asking before every line whether the program has it.
            if line < len(self._steps):
                raise
            self.fault = None
            used -= 1
        self._state.line = line
        self.cycles += used

    def changes_only_registers(self, line: int) -> bool:
        """Whether a line is sure to leave the stack and the world as they are."""
        signature = self.program.statements[line].signature
        return signature.is_jump or signature.operands[:1] == ("dest",)

    def read(self, operand: str) -> float:
        """The present value of a register, an alias, a define or any other value operand."""
        return self._resolver.value(operand).read()

    def watch(self, line: int, operands: Sequence[str], report: Callable[[list[float]], None]) -> None:
        """Call `report` with the values of `operands` whenever `line`, a comment, runs. A flash ends this."""

        def step() -> int:
            report([self.read(operand) for operand in operands])
            return line + 1

        self._steps[line] = step

    def _bind(self, name: str, binding: Binding) -> None:
        """Run `alias`."""
        if self.aliases.get(name) != binding:
            self.aliases[name] = binding
            for line in self._mentions.get(name, ()):
                self._steps[line] = partial(self._decode, line)

    def _sleep(self, line: int, read_seconds: Callable[[], float]) -> int:
        """Run the `sleep` on `line`. It stays there by returning `-line`, which on line 0 fails to end the tick."""
        if line not in self._wake_ticks:
            seconds = read_seconds()
            self._wake_ticks[line] = self.ticks + (0 if line == 0 and seconds < 0 else sleep_ticks(seconds))
            self._state.bus.pause("sleep", seconds)
        elif self.ticks >= self._wake_ticks[line]:
            del self._wake_ticks[line]
            return line + 1
        return -line

    def _names_on(self, line: int) -> list[str]:
        """The aliases that could change the meaning of a line. `name:1` uses `name`."""
        operands = self.program.statements[line].operands
        return [*operands, *(operand.partition(":")[0] for operand in operands if ":" in operand)]

    def _decode(self, line: int) -> int:
        """The step of a line that is not decoded yet: replace itself by the real one, and run that."""
        key = (line, tuple(map(self.aliases.get, self._names_on(line))))
        if key not in self._decoded:
            statement = self.program.statements[line]
            pairs = zip(statement.signature.operands, statement.operands, strict=True)
            operands = [self._resolver.resolve(kind, token, line) for kind, token in pairs]
            self._decoded[key] = Decoder(self._state, line).decode(statement.mnemonic, operands)
        step = self._steps[line] = self._decoded[key]
        return step()


class _Observed:
    """A chip's steps, each followed by a call of its observers."""

    def __init__(self, chip: Chip, steps: list[Step]) -> None:
        self._observers = chip.observers
        self._steps = steps

    def __getitem__(self, line: int) -> Step:
        return partial(self._run, self._steps[line], line)

    def _run(self, step: Step, line: int) -> int:
        try:
            return step()
        finally:
            for observe in self._observers:
                observe(line)


def sleep_ticks(seconds: float) -> float:
    """How many ticks later a `sleep` continues. The game's ticks jitter, so this rule is a convention."""
    ticks = seconds / TICK_SECONDS
    return math.ceil(max(ticks, 1.0)) if ticks < math.inf else math.inf


def _overwrite(cells: list[float], values: Iterable[float]) -> None:
    replacement = [float(value) for value in values]
    if len(replacement) != len(cells):
        raise ValueError(f"expected {len(cells)} values, not {len(replacement)}")
    cells[:] = replacement
