"""Loops for the lines with which a program begins: those that fill its tables, and those that clear its registers.

There no register holds anything yet, so a loop may use all that no `asm` claims. `sp` is 0, and a program that relies
on that says so with a `move sp 0`, which these passes keep after their loops.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from ic11.backend.machine.code import (
    GENERAL,
    RA,
    SP,
    Code,
    Condition,
    Device,
    Indirect,
    Label,
    Line,
    Operand,
    Register,
    mask_of,
)
from ic11.backend.text.numerals import fits_in_half_a_line
from ic11.ir.passes import PassContext, Switch, define_pass
from ic11_emulator.game.limits import LINES_PER_TICK

_COUNTERS = (*GENERAL, RA)
"""A loop over so many registers counts in the next of these."""
_LINES_TO_COPY = 4
_LINES_TO_CLEAR = 3
_RESET = Line("move", (SP, 0.0))


class _Opening(NamedTuple):
    """The first lines of the program, sorted. None reads anything, so only those that set one place have an order."""

    clearing: list[Line]
    pokes: dict[int, Line]
    moves: list[Line]
    rest: list[Line]


class _Fill(NamedTuple):
    """Each group of `width` lines holds twice as many cells."""

    first: int
    width: int
    groups: int

    @property
    def cells(self) -> range:
        return range(self.first, self.first + 2 * self.width * self.groups)

    @property
    def chooses_by_sp(self) -> bool:
        return self.first == 0 and self.groups == 1

    @property
    def lines(self) -> int:
        return self.groups * (self.width + 1) - 1 + _LINES_TO_COPY + (self.first != 0) + (not self.chooses_by_sp)

    @property
    def steps(self) -> int:
        loading = sum(range(1, self.groups + 1)) * (self.width + 1) - 1
        return (self.first != 0) + 2 * (loading + self.groups * (3 * self.width + 1 + (not self.chooses_by_sp)))


@define_pass(Switch.JUMPS)
def fill_stack(code: Code, context: PassContext) -> bool:
    """A `poke` holds one number, but a `select` holds two, and one loop can copy any number of registers.

        I: select r0 sp B0 A0; select r1 sp B1 A1; ...
        C: mod i sp WIDTH; push rri; bne i LAST C; blt sp END I

    A longer table has further groups of `select`, each behind a test of `sp`. A cell in a gap gets 0: either `clr db`
    has put that there, or nothing reads the cell before it is written.
    """
    opening = _find_opening(code)
    if opening is None or len(opening.pokes) <= 2 * _LINES_TO_COPY:
        return False
    cells = {cell: value for cell, line in opening.pokes.items() if _can_pair(value := line.operands[1])}
    fill = _choose_fill(code, opening, cells, context)
    if fill is None:
        return False
    span = opening.pokes[min(opening.pokes)].span
    left = [line for cell, line in opening.pokes.items() if cell not in cells or cell not in fill.cells]
    seek = [Line("move", (SP, float(fill.first)), span)] * (fill.first != 0)
    loop = _write_fill(fill, cells, opening.pokes)
    _insert_loop(code, opening.clearing + seek, loop, left + opening.moves + opening.rest)
    return True


def _can_pair(value: Operand) -> bool:
    return isinstance(value, float) and fits_in_half_a_line(value)


def _choose_fill(code: Code, opening: _Opening, cells: dict[int, Operand], context: PassContext) -> _Fill | None:
    """The shortest. If the search finds it too slow, then the next that might fit in a tick, and so on."""
    replaced = {
        fill: sum(cell in cells for cell in fill.cells) - (_RESET in opening.moves)
        for fill in _list_fills(sorted(opening.pokes), code)
    }
    most_steps = math.inf
    for fill in sorted(replaced, key=lambda each: (each.lines - replaced[each], each.steps)):
        gain, steps = replaced[fill] - fill.lines, fill.steps - replaced[fill]
        if gain > 0 and steps < most_steps:
            if context.choices.pays_at_start("fill stack", fill, gain, steps):
                return fill
            most_steps = min(steps, LINES_PER_TICK)
    return None


def _list_fills(cells: list[int], code: Code) -> Iterator[_Fill]:
    starts = [cell for before, cell in zip([None, *cells], cells, strict=False) if before != cell - 1]
    widest = _count_free_registers(code) - 1
    for first, width in itertools.product(dict.fromkeys([code.first_own_cell, *starts]), range(2, widest + 1)):
        for groups in range(1, (cells[-1] + 1 - first) // (2 * width) + 1):
            yield _Fill(first, width, groups)


def _write_fill(fill: _Fill, cells: dict[int, Operand], pokes: dict[int, Line]) -> list[Label]:
    """Cell `c` passes through register `c % width`. Adding the width to `sp` always flips the width's lowest bit."""
    first, width, span = fill.first, fill.width, pokes[min(pokes)].span
    counter, bit = _COUNTERS[width], width & -width
    loads = [Label(span=span) for _ in range(fill.groups)]
    copy, again = Label(span=span), Label(span=span)
    if not fill.chooses_by_sp:
        loads[0].lines.append(Line("and", (counter, SP, float(bit)), span))
    for label, start, following in zip(loads, fill.cells[:: 2 * width], [*loads[1:], copy], strict=True):
        for cell in range(start, start + width):
            pair = [cells.get(each, 0.0) for each in ((cell, cell + width) if first & bit else (cell + width, cell))]
            operands = (GENERAL[cell % width], SP if fill.chooses_by_sp else counter, *pair)
            label.lines.append(Line("select", operands, pokes[cell].span if cell in pokes else span))
        label.next = following
        if following is not copy:
            label.condition, label.taken = Condition("lt", (SP, float(start + 2 * width)), "ge"), copy
    copy.lines = [
        Line("mod", (counter, SP, float(width)), span),
        Line("push", (Indirect(counter, mask_of(*GENERAL[:width])),), span),
    ]
    copy.condition, copy.taken, copy.next = Condition("ne", (counter, float((first - 1) % width)), "eq"), copy, again
    again.condition, again.taken = Condition("lt", (SP, float(fill.cells.stop)), "ge"), loads[0]
    return [*loads, copy, again]


@define_pass(Switch.JUMPS)
def clear_registers(code: Code, context: PassContext) -> bool:
    """`Z: move rr16 0; add sp sp 1; blt sp N Z` clears every register below `N`, whether it needs that or not."""
    opening = _find_opening(code)
    if opening is None:
        return False
    lines = opening.moves + opening.rest
    zeroings = _find_zeroings(lines, GENERAL[: _count_free_registers(code)])
    gain = len(zeroings) - _LINES_TO_CLEAR - (_RESET in opening.moves)
    count = 1 + max((register.index for register in zeroings.values()), default=0)
    steps = _LINES_TO_CLEAR * (count - 1) - gain
    if gain <= 0 or not context.choices.pays_at_start("clear registers", None, gain, steps):
        return False
    span = lines[min(zeroings)].span
    clear = Line("move", (Indirect(SP, mask_of(*GENERAL[:count])), 0.0), span)
    loop = Label(lines=[clear, Line("add", (SP, SP, 1.0), span)], span=span)
    loop.condition, loop.taken = Condition("lt", (SP, float(count)), "ge"), loop
    before = [*opening.clearing, *opening.pokes.values(), Line("move", _RESET.operands, span)]
    _insert_loop(code, before, [loop], [line for index, line in enumerate(lines) if index not in zeroings])
    return True


def _find_zeroings(lines: list[Line], registers: tuple[Register, ...]) -> dict[int, Register]:
    """By position, the lines that put 0 into a register that nothing has written before."""
    found, written = {}, 0
    for index, line in enumerate(lines):
        match line:
            case Line("jal"):
                break  # Guard: a callee writes registers that its call does not list.
            case Line("move", (Register() as target, 0.0)) if target in registers:
                if not written & target.bit:  # Guard: the zero would be overwritten.
                    found[index] = target
        written |= line.writes
    return found


def _find_opening(code: Code) -> _Opening | None:
    if code.predecessors()[code.entry] != [code.entry]:  # Guard: the second time round, `sp` is not 0.
        return None
    opening = _Opening([], {}, [], [*code.entry.lines])
    for line in code.entry.lines:
        match line:
            case Line("clr", (device,)) if device == Device(None):
                if opening.pokes:  # Guard: it wipes them.
                    break
                opening.clearing.append(line)
            # Guard: writes to `db.memory` are effects and keep their order, and a register needs its `move` first.
            case Line("poke", (float(cell), value)) if cell >= code.first_own_cell and not mask_of(value):
                opening.pokes[int(cell)] = line
            case Line("move", (Register(), float())):
                opening.moves.append(line)
            case _:
                break
        del opening.rest[0]
    return opening


def _count_free_registers(code: Code) -> int:
    """How many of the counters come before the first that an `asm` claims."""
    claimed = 0
    for line in (line for label in code.labels for line in label.lines if line.mnemonic == "asm"):
        claimed |= line.also_reads  # Guard: the compiler never writes a register that an `asm` names.
    return next((index for index, register in enumerate(_COUNTERS) if register.bit & claimed), len(_COUNTERS))


def _insert_loop(code: Code, before: list[Line], loop: list[Label], after: list[Line]) -> None:
    """Replace the lines of the entry. The last block of the loop falls out of it."""
    entry = code.entry
    rest = Label("", after, entry.next, entry.condition, entry.taken, entry.span, entry.depth)
    entry.lines, entry.condition, entry.taken, entry.next = before, None, None, loop[0]
    loop[-1].next = rest
    position = code.labels.index(entry) + 1
    code.labels[position:position] = [*loop, rest]
