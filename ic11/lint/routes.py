"""The ways that a run can take through a program, and the devices that it meets on them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import attrs

from ic11.ir.nodes import Constant, Instruction, Port
from ic11.ir.operations import Op
from ic11.ir.selectors import name_of
from ic11.lint.knowledge import Datum, Knowledge
from ic11_emulator.game.tables import prefab_with_hash

Declarations = Mapping[tuple[str, float], str]
"""The prefabs that the program declares, by the kind and number of the device."""

BATCHES = frozenset({Op.LB, Op.LBN, Op.LBS, Op.LBNS, Op.SB, Op.SBN, Op.SBS})
NAMED_BATCHES = frozenset({Op.LBN, Op.LBNS, Op.SBN})


class Target(NamedTuple):
    """One device, or a batch. Two that are equal are the same."""

    kind: str
    """`batch`, `network`, or the kind of a `Port`."""
    number: Datum
    """The pin, the id or the prefab's hash."""
    name: Datum | None = None

    def prefab(self, declarations: Declarations) -> str | None:
        """It is empty for a hash that the tables lack."""
        if not isinstance(self.number, Constant) or not self.number.value.is_integer():
            return None
        if self.kind != "batch":
            return declarations.get((self.kind, self.number.value))
        prefab = prefab_with_hash(int(self.number.value))
        return prefab.name if prefab else ""

    def includes(self, other: "Target", declarations: Declarations) -> bool:
        """Whether a write to this is sure to reach the other."""
        if self == other:
            return True
        if self.kind != "batch" or self.name is not None:
            return False
        if other.kind == "batch":
            return self.number == other.number
        return bool(prefab := self.prefab(declarations)) and prefab == other.prefab(declarations)


class Use(NamedTuple):
    """An access to a property, or any access to a batch."""

    instruction: Instruction
    target: Target
    logic: str | None
    """None for a property that is chosen at run time, and empty for that of a slot."""
    written: Datum | None


def use_of(instruction: Instruction, known: Knowledge) -> Use | None:
    op, port = instruction.op, instruction.detail
    if op not in BATCHES and op not in (Op.L, Op.S):
        return None
    args = [known[arg] for arg in instruction.args]
    if isinstance(port, Port):
        target = Target(port.kind if port.connection is None else "network", args[0])
    else:
        target = Target("batch", args[0], args[1] if op in NAMED_BATCHES else None)
    logic: str | None = ""
    if "logic" in op.operands:
        selector = args[op.operands.index("logic")]
        logic = name_of("logic", selector.value) or "" if isinstance(selector, Constant) else None
    return Use(instruction, target, logic, None if op.has_result else args[-1])


class Check(NamedTuple):
    """A branch has found that a reading is, or is not, equal to something."""

    read: Use
    value: Datum
    is_equal: bool


class Link(NamedTuple):
    stretch: "Stretch"
    check: Check | None = None
    ends_wait: bool = False
    """It leaves a loop that may pause."""


@attrs.define(eq=False, repr=False)
class Stretch:
    """Instructions that run in a row, in one call of their function and with one set of known values."""

    uses: list[Use] = attrs.Factory(list)
    links: list[Link] = attrs.Factory(list)
    renewed: set[Datum] = attrs.Factory(set)
    """The unknowns that get new values here."""
    last: Instruction | None = None
    """What ends it, if that is a pause, the return that ends a task or `main`, or code that cannot be followed."""
    seconds: Datum | None = None
    """Of a last `sleep`."""
    spawned: "Stretch | None" = None


@attrs.frozen
class Routes:
    start: Stretch

    def stretches(self) -> Iterator[Stretch]:
        found, seen = [self.start], {self.start}
        for stretch in found:
            yield stretch
            onward = [link.stretch for link in stretch.links] + ([stretch.spawned] if stretch.spawned else [])
            found += [each for each in onward if each not in seen]
            seen.update(onward)

    def uses(self) -> list[Use]:
        return list(dict.fromkeys(use for stretch in self.stretches() for use in stretch.uses))

    def threads(self) -> list[Stretch]:
        """Where `main` and each task start."""
        return list(dict.fromkeys([self.start, *(each.spawned for each in self.stretches() if each.spawned)]))

    def unfollowed(self) -> list[Instruction]:
        """Each `asm`, and each call that recurs or lies too deep."""
        lasts = (stretch.last for stretch in self.stretches())
        return [last for last in lasts if last is not None and last.op in (Op.ASM, Op.CALL)]
