"""A window is a run of registers from `r0` that `select` fills with one of two rows of literals, and that `rr` reads.

    %0 = select %c, B0, A0;  %1 = select %c, B1, A1;  ...
    %x = pick %i, %0, %1, ...

So a line holds two entries of a table. The values are ordinary ones, but for the registers that the allocator must give
them. Two windows therefore cannot be open at once, and `Room` says where one may open.
"""

from collections.abc import Iterable, Sequence

from ic11.analysis.call_graph import CallGraph
from ic11.backend.machine.code import GENERAL
from ic11.backend.prepare.writer import Writer
from ic11.backend.registers.interference import Interference
from ic11.ir.assembly import claimed_registers
from ic11.ir.nodes import Instruction, Literal, Program, Value
from ic11.ir.operations import Op

WIDEST = len(GENERAL) - 3
"""The index, and two values to work on, need registers too."""


def allows_windows(program: Program) -> bool:
    if claimed_registers(program):  # Guard: the compiler never writes a register that an `asm` names.
        return False
    if program.has_tasks:  # Guard: one task would open its window while another pauses in its own.
        return False
    calls = CallGraph(program)
    return not any(map(calls.is_recursive, program.functions))  # Guard: each call would need the window.


class Room:
    """How wide a window can be at each instruction, if nothing is to be spilled."""

    def __init__(self, program: Program) -> None:
        self._calls = calls = CallGraph(program)
        graph = Interference(program, calls)
        operands = max(sum(not isinstance(arg, Literal) for arg in each.args) for each in _lines_of(program))
        self._widest = min(WIDEST, len(GENERAL) - operands - (program.host == "device"))
        """Whatever happens, the allocator must be left the registers that it sets aside."""
        self._free: dict[Instruction, int] = {}
        for function in reversed(calls.bottom_up()):
            inherited = len(GENERAL)
            for _, call in calls.sites[function]:
                inherited = min(inherited, self._free[call])  # Guard: the caller's window may be open.
            for instruction in function.instructions():
                live = graph.live.get(instruction, 0)
                self._free[instruction] = inherited - live.bit_count() - bool(graph.link(function))
                if live & graph.windowed:  # Guard: both windows need `r0`.
                    self._free[instruction] = 0

    def during(self, instructions: Iterable[Instruction]) -> int:
        run = [*instructions]
        for call in [each for each in run if each.op is Op.CALL]:
            for target in self._calls.targets(call):
                # Guard: a callee may open a window.
                run += [each for callee in (target, *self._calls.below[target]) for each in callee.instructions()]
        return min(self._widest, *(self._free[each] for each in run))


def _lines_of(program: Program) -> list[Instruction]:
    return [each for each in program.instructions() if each.op not in (Op.CALL, Op.PICK)]


def open_window(
    out: Writer, choice: Value, if_zero: Sequence[Value | float], otherwise: Sequence[Value | float]
) -> list[Instruction]:
    return [out.emit(Op.SELECT, choice, *pair) for pair in zip(otherwise, if_zero, strict=True)]
