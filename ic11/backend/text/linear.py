"""Writes ordered blocks as one list of lines, with the jumps and branches that the order needs."""

from typing import NamedTuple

from ic11.backend.machine.code import RA, Condition, Label, Line, Operand, Return, Target
from ic11.backend.text.layout import callee_at_end


class Listing(NamedTuple):
    lines: list[Line]
    positions: dict[Label, int]
    pausing: set[int]
    """The lines whose jump is written with a negative target, which also ends the tick."""
    asm_names: frozenset[str] = frozenset()
    """The labels, defines and aliases that the program's own `asm` gives."""


def linearize(order: list[Label]) -> Listing:
    listing = Listing([], {}, set())
    lines = listing.lines
    for label, follower in zip(order, [*order[1:], None], strict=True):
        listing.positions[label] = len(lines)
        lines += label.lines
        target = label.next
        if label.condition and label.taken:
            condition, taken = label.condition, label.taken
            if taken is follower and condition.opposite and target:
                condition, taken, target = condition.reversed(), target, taken
            lines.append(_branch(condition, taken, label))
        if target is not follower and follower and follower is callee_at_end(label) and isinstance(target, Label):
            lines[-1] = Line("move", (RA, target), lines[-1].span)
        elif target and (target is not follower or _would_share_line(label, follower, listing)):
            lines.append(Line("j", (_operand(target),), label.span))
    return listing


def _would_share_line(label: Label, follower: Label | None, listing: Listing) -> bool:
    """A function pointer must be neither 0 nor the line of another function."""
    is_empty = listing.positions[label] == len(listing.lines)
    return (label.is_pinned and is_empty) or (follower is not None and follower.is_pinned and not listing.lines)


def _branch(condition: Condition, target: Target, label: Label) -> Line:
    return Line(f"b{condition.name}", (*condition.operands, _operand(target)), label.span)


def _operand(target: Target) -> Operand:
    return target.link if isinstance(target, Return) else target
