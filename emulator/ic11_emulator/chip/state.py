"""What a decoded line may touch."""

from collections.abc import Callable, Sequence

import attrs

from ic11_emulator.chip.bus import Bus
from ic11_emulator.chip.operands import Binding
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.tables import HostKind


@attrs.define(eq=False)
class State:
    """Decoded lines hold on to both lists, so these only ever change in place."""

    registers: list[float]
    stack: list[float]
    bus: Bus
    host: HostKind
    bind: Callable[[str, Binding], None]
    """Runs `alias`."""
    sleep: Callable[[int, Callable[[], float]], int]
    """Runs the `sleep` on a line, given the reader of its seconds, and returns as a step does."""
    line: int = 0


def require_own_stack(host: HostKind, fault: str) -> None:
    """For `get`, `put` and `clr` on `db`."""
    if host in ("device", "portable"):
        raise Fault(fault, "a chip in this host cannot reach its stack through db")


def cell_address(address: int, size: int) -> int:
    """`address`, if a memory of this size has it."""
    if not 0 <= address < size:
        raise Fault("StackUnderFlow" if address < 0 else "StackOverFlow", f"there is no address {address}")
    return address


def read_cell(memory: Sequence[float], address: int) -> float:
    """What `get` reads. Unlike the other memory instructions, it has no fault of its own for a bad address."""
    if not 0 <= address < len(memory):
        raise Fault("Unknown", f"there is no address {address}")
    return memory[address]
