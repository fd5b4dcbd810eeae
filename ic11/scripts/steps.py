"""A script as procedures of steps, in which every jump has a known target and every operand a known meaning."""

import enum
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import attrs

from ic11.ir.nodes import Port
from ic11.scripts.meanings import Broken, Indirect, Meaning, Number, Register, Socket
from ic11_emulator.chip.operands import SP
from ic11_emulator.game.tables import INSTRUCTIONS

STACK_MNEMONICS = ("push", "pop", "peek")


class Kind(enum.Enum):
    PASS = enum.auto()
    """A line that does nothing, or only what the graph already shows, such as a jump."""
    ACT = enum.auto()
    TEST = enum.auto()
    """Its mnemonic is a condition, such as `ltz`. It goes to its first successor if that holds."""
    AIM = enum.auto()
    """A computed jump looks at its operand. The tests after it find the line."""
    SAVE = enum.auto()
    RESTORE = enum.auto()
    """These two push and pop a return address, of which only the change of `sp` is left."""
    CALL = enum.auto()
    RETURN = enum.auto()
    STOP = enum.auto()
    """The script ends, or hangs on a fault."""


class DeviceAlias(NamedTuple):
    name: str
    device: str


@attrs.frozen
class Step:
    line: int
    kind: Kind
    mnemonic: str = ""
    operands: tuple[Meaning, ...] = ()
    callee: "Procedure | None" = None

    @property
    def target(self) -> Meaning | None:
        """The operand that it writes."""
        kinds = INSTRUCTIONS[self.mnemonic].operands if self.kind is Kind.ACT else ()
        return self.operands[0] if kinds[:1] in (("dest",), ("inout",)) else None

    @property
    def sources(self) -> tuple[Meaning, ...]:
        """The operands that it reads."""
        return self.operands[self.target is not None and self.mnemonic != "ins" :]

    @property
    def alias(self) -> DeviceAlias | None:
        match self.kind, self.operands:
            case Kind.PASS, (Socket(Port(kind), Number(pin, name)),):
                return DeviceAlias(name, f"d{pin:.0f}" if kind == "pin" else "db")
        return None

    @property
    def is_broken(self) -> bool:
        return any(isinstance(operand, Broken) for operand in self.operands)

    @property
    def moves_sp(self) -> bool:
        return self.kind in (Kind.SAVE, Kind.RESTORE) or (self.kind is Kind.ACT and self.mnemonic in ("push", "pop"))

    def indirections(self) -> Iterator[Indirect]:
        for operand in map(selector_of, self.operands):
            if isinstance(operand, Indirect):
                yield operand

    def reads(self) -> set[int]:
        """The registers that it names, without those that it reaches through them."""
        found = {each.number for each in map(selector_of, self.sources) if isinstance(each, Register)}
        uses_sp = self.moves_sp or (self.kind is Kind.ACT and self.mnemonic in STACK_MNEMONICS)
        return found | {each.number for each in self.indirections()} | ({SP} if uses_sp else set())

    def writes(self) -> set[int]:
        found = {self.target.number} if isinstance(self.target, Register) else set()
        return found | {SP} if self.moves_sp else found


def selector_of(operand: Meaning) -> Meaning:
    return operand.selector if isinstance(operand, Socket) else operand


@attrs.define(eq=False, repr=False)
class Node:
    step: Step
    successors: list["Node"] = attrs.Factory(list)


@attrs.define(eq=False, repr=False, slots=False)
class Procedure:
    """Lines that `jal` enters and that return by `ra`, or the script itself. A line may be in several, or twice."""

    nodes: list[Node]
    """The entry is the first."""

    @property
    def line(self) -> int:
        return self.nodes[0].step.line

    @cached_property
    def below(self) -> list["Procedure"]:
        """Itself and all that it calls, however indirectly."""
        callees = (each for node in self.nodes if node.step.callee for each in node.step.callee.below)
        return list(dict.fromkeys([self, *callees]))

    @cached_property
    def steps(self) -> list[Step]:
        """Those of its callees too."""
        return [node.step for procedure in self.below for node in procedure.nodes]

    @cached_property
    def writes(self) -> set[int]:
        return {number for step in self.steps for number in step.writes()}

    @cached_property
    def mentions(self) -> set[int]:
        return self.writes | {number for step in self.steps for number in step.reads()}

    @cached_property
    def uses_stack(self) -> bool:
        """For anything but return addresses."""
        return any(
            step.kind not in (Kind.SAVE, Kind.RESTORE) and SP in step.reads() | step.writes() for step in self.steps
        )


Shape = tuple[tuple[Step, tuple[int, ...]], ...]
"""A procedure's steps, each with the positions of its successors."""


def smallest_shape(steps: Sequence[Step], successors: Sequence[Sequence[int]]) -> Shape:
    """Nodes that do the same and go on alike become one, as in the minimising of an automaton."""
    classes = _numbered(steps)
    while True:
        finer = _numbered(
            [(own, *map(classes.__getitem__, ways)) for own, ways in zip(classes, successors, strict=True)]
        )
        if finer == classes:
            break
        classes = finer
    member: Mapping[int, int] = {own: index for index, own in enumerate(classes)}
    order = {classes[0]: 0}
    found = [classes[0]]
    for own in found:  # The list grows.
        for way in successors[member[own]]:
            if order.setdefault(classes[way], len(order)) == len(found):
                found.append(classes[way])
    return tuple((steps[member[own]], tuple(order[classes[way]] for way in successors[member[own]])) for own in found)


def procedure_of(shape: Shape) -> Procedure:
    nodes = [Node(step) for step, _ in shape]
    for node, (_, ways) in zip(nodes, shape, strict=True):
        node.successors = [nodes[way] for way in ways]
    return Procedure(nodes)


def _numbered(keys: Sequence[object]) -> list[int]:
    numbers: dict[object, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]
