"""IC10 before it has an order: lines with real registers, in blocks that name each other.

Sets of registers are bit masks. What a line reads and writes comes from the game's own instruction table.
"""

from collections.abc import Sequence
from functools import cached_property

import attrs

from ic11.analysis.lattice import ANYTHING, Fact
from ic11.diagnostics import Span
from ic11.ir.nodes import Setting
from ic11_emulator.chip.operands import REGISTER_NAMES
from ic11_emulator.game.limits import REGISTER_COUNT
from ic11_emulator.game.tables import INSTRUCTIONS, Signature


@attrs.frozen
class Register:
    index: int

    @property
    def bit(self) -> int:
        return 1 << self.index

    def __str__(self) -> str:
        return REGISTER_NAMES[self.index]


REGISTER_NAMED = {name: Register(index) for index, name in enumerate(REGISTER_NAMES)}
GENERAL = tuple(map(Register, range(REGISTER_COUNT)))
SP, RA = REGISTER_NAMED["sp"], REGISTER_NAMED["ra"]


@attrs.frozen
class Cell:
    """A value that was spilled to the stack. `spills.py` replaces these before any later step sees them."""

    address: int


@attrs.frozen
class Device:
    """A pin number or a register that holds one, a register that holds an id, or None for the housing."""

    selector: "Operand | None"
    is_id: bool = False
    connection: int | None = None


@attrs.frozen
class Indirect:
    """`rr3`: the register whose number is in `r3`. It is one of `candidates`."""

    pointer: Register
    candidates: int

    def __str__(self) -> str:
        return f"rr{self.pointer.index}"


@attrs.frozen
class Packed:
    """A literal that holds the line numbers of some blocks, `width` bits each, the first lowest."""

    labels: tuple["Label", ...]
    width: int


@attrs.frozen(slots=False, cache_hash=True)
class Line:
    """An instruction. Two lines are equal when they do the same."""

    mnemonic: str
    operands: tuple["Operand", ...] = ()
    span: Span | None = attrs.field(default=None, eq=False)
    also_reads: int = 0
    also_writes: int = 0
    """The registers in which a call passes its arguments and receives its results, or that an `asm` may touch."""
    text: str | None = None
    """The template of an `asm`, or the text of a probe. Their mnemonics are `asm`, `print`, `assert` and `mark`."""

    @property
    def block(self) -> list[str]:
        """The lines of an `asm`. They are one `Line` until the layout is final, so that no pass can part them."""
        return self.text.split("\n") if self.mnemonic == "asm" and self.text else []

    @property
    def signature(self) -> Signature:
        return INSTRUCTIONS[self.mnemonic] if self.text is None else Signature(("value",) * len(self.operands))

    @property
    def kinds(self) -> tuple[str, ...]:
        return self.signature.operands

    @cached_property
    def reads(self) -> int:
        mask = self.also_reads | SP.bit * self.signature.reads_sp
        for kind, operand in zip(self.kinds, self.operands, strict=True):
            if kind != "dest" or type(operand) is Indirect:
                mask |= mask_of(operand)
        return mask

    @cached_property
    def writes(self) -> int:
        mask = self.also_writes | SP.bit * self.signature.writes_sp | RA.bit * self.signature.link
        if self.kinds[:1] not in (("dest",), ("inout",)):
            return mask
        return mask | (target.candidates if type(target := self.operands[0]) is Indirect else mask_of(target))


@attrs.frozen
class Condition:
    """The test of a branch: `lt` with two operands is written `blt`."""

    name: str
    operands: tuple["Operand", ...]
    opposite: str | None = attrs.field(default=None, eq=False)
    """The name of the test that is true exactly when this one is false, if there is one."""
    tested: Fact = attrs.field(default=ANYTHING, eq=False)
    """What is known about the first operand."""

    @property
    def reads(self) -> int:
        return mask_of(*self.operands)

    def reversed(self) -> "Condition":
        assert self.opposite
        return Condition(self.opposite, self.operands, self.name, self.tested)


@attrs.define(eq=False, repr=False)
class Label:
    """A block of lines. It then goes to `taken` if there is a condition and it holds, and otherwise to `next`."""

    name: str = ""
    lines: list[Line] = attrs.Factory(list)
    next: "Target | None" = None
    """None only for the end of the program."""
    condition: Condition | None = None
    taken: "Target | None" = None
    span: Span | None = None
    depth: int = 0
    """How many loops it is in."""
    is_pinned: bool = False
    """Its line number is a function pointer, and so must differ from 0 and from every other."""

    @property
    def size(self) -> int:
        """How many lines of text it takes, without the jump to `next`."""
        return sum(len(line.block) or 1 for line in self.lines) + bool(self.condition)

    @property
    def targets(self) -> list["Target"]:
        return [target for target in (self.taken, self.next) if target is not None]

    @property
    def successors(self) -> list["Label"]:
        return [target for target in (self.taken, self.next) if type(target) is Label]


@attrs.frozen
class Return:
    """A jump to the line number in a register. `results` are the registers that are needed there."""

    link: Register
    results: int = attrs.field(default=0, eq=lambda mask: mask & RA.bit)  # After merging, only `ra` is asked about.


Target = Label | Return
Operand = Register | Indirect | Cell | Device | Label | Packed | Setting | float


@attrs.define(eq=False, repr=False)
class Code:
    """A whole program. Running off the last line stops the chip, so `stop` is an empty block that goes last."""

    entry: Label
    stop: Label
    labels: list[Label]
    """In source order, without `stop`."""
    array_registers: int = 0
    header_lines: int = 0
    """The most that can come before the code: a line for each setting and alias, and a comment."""
    first_own_cell: int = 0
    """The cells below it belong to `db.memory` or to the loaders."""

    def unused_register(self) -> Register | None:
        used = self.array_registers
        for label in self.labels:
            for line in label.lines:
                used |= line.reads | line.writes
        return next((register for register in GENERAL if not used & register.bit), None)

    def predecessors(self) -> dict[Label, list[Label]]:
        """The blocks that jump to each block, once for each way. One that is also called lists itself."""
        found: dict[Label, list[Label]] = {label: [] for label in (*self.labels, self.stop)}
        found[self.entry].append(self.entry)
        for label in self.labels:
            for successor in label.successors:
                found[successor].append(label)
            for mentioned in mentions(label):
                found[mentioned].append(mentioned)
        return found

    def drop_unreachable(self) -> None:
        reached, pending = {self.entry}, [self.entry]
        while pending:
            label = pending.pop()
            for other in (*label.successors, *mentions(label)):
                if other not in reached:
                    reached.add(other)
                    pending.append(other)
        self.labels = [label for label in self.labels if label in reached]


def mentions(label: Label) -> list[Label]:
    """The blocks that a block calls, or whose line numbers it uses as values."""
    named: list[Label] = []
    packed: list[Label] = []
    lines: Sequence[Line | Condition] = [*label.lines, label.condition] if label.condition else label.lines
    for line in lines:
        for operand in line.operands:
            if type(operand) is Label:
                named.append(operand)
            elif type(operand) is Packed:
                packed += operand.labels
    return named + packed


def mask_of(*operands: Operand | None) -> int:
    mask = 0
    for operand in operands:
        register = operand.selector if type(operand) is Device else operand
        if type(register) is Register:
            mask |= register.bit
        elif type(register) is Indirect:
            mask |= register.pointer.bit | register.candidates
    return mask
