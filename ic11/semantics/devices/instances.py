"""Decides which copies of each function are compiled: one for each different use of the kinds that reach it.

The chip has different instructions for a pin, an id and a batch, so one body cannot serve them all without a test.
`kinds` analyses a function once for each set of arguments. Lines are scarce, so those that need the same code merge.
"""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from ic11.semantics import typed
from ic11.semantics.devices.kinds import Inference, Instance, Origin
from ic11.semantics.typed import Shape

PIN, ZERO = Shape("pin"), Shape("zero")


class Copy:
    """A function, with all that its code depends on.

    `shapes` lists what the first operand of each access or `network` can be. `callees` has the one copy for a
    direct call. For a call through a pointer it has those that differ from the copy whose address the pointer holds.
    """

    def __init__(self, function: typed.Function, number: int) -> None:
        self.function = function
        self.name = f"{function.name}_{number + 1}" if number else function.name
        self.shapes: dict[typed.Access | typed.Construction, tuple[Shape, ...]] = {}
        self.callees: dict[typed.Call, list[Copy]] = {}


class Copies(NamedTuple):
    entry: Copy
    addressed: Mapping[typed.Function, Copy]
    ambiguous: frozenset[Shape]
    """The shapes that reach some use together with another, and so must be told apart at run time."""


def merge_instances(inference: Inference) -> Copies:
    """Start from the coarsest grouping, and split a group while its members call different groups."""
    shapes = {
        instance: {node: _shapes(node, origins) for node, origins in instance.origins.items()}
        for instance in inference.live
    }
    groups = _number({instance: (instance.function, frozenset(shapes[instance].items())) for instance in shapes})

    def callees(instance: Instance, call: typed.Call) -> list[Instance]:
        """Leaves out those that a plain call through the pointer reaches."""
        return [
            callee
            for callee in instance.callees[call]
            if call.function or groups[callee] != groups[inference.addressed[callee.function]]
        ]

    def calls(instance: Instance) -> Hashable:
        return frozenset((call, groups[callee]) for call in instance.callees for callee in callees(instance, call))

    while (finer := _number({instance: (groups[instance], calls(instance)) for instance in groups})) != groups:
        groups = finer

    copies: dict[int, Copy] = {}
    counts: dict[typed.Function, int] = {}
    for instance, group in groups.items():
        if group not in copies:
            counts[instance.function] = counts.get(instance.function, -1) + 1
            copies[group] = Copy(instance.function, counts[instance.function])
    for instance, group in groups.items():
        copy = copies[group]
        copy.shapes = shapes[instance]
        copy.callees = {call: [copies[groups[each]] for each in callees(instance, call)] for call in instance.callees}
    addressed = {function: copies[groups[instance]] for function, instance in inference.addressed.items()}
    return Copies(copies[groups[inference.entry]], addressed, _ambiguous(shapes))


def _number(keys: Mapping[Instance, Hashable]) -> dict[Instance, int]:
    numbers: dict[Hashable, int] = {}
    return {instance: numbers.setdefault(key, len(numbers)) for instance, key in keys.items()}


def _shapes(node: typed.Access | typed.Construction, origins: list[Origin]) -> tuple[Shape, ...]:
    """A handle that nothing sets is never used by a defined program, so any shape will do for it."""
    shapes = {origin.shape for origin in origins}
    if shapes <= {PIN, ZERO}:
        return (Shape("all") if node.operands[0].type.kind == "Group" else PIN,)
    return tuple(sorted(shapes, key=lambda shape: (shape != ZERO, shape.base, shape.connection or 0)))


def _ambiguous(
    shapes: Mapping[Instance, Mapping[typed.Access | typed.Construction, tuple[Shape, ...]]],
) -> frozenset[Shape]:
    found = {shape for sites in shapes.values() for possible in sites.values() if possible[1:] for shape in possible}
    return frozenset(found - {ZERO})
