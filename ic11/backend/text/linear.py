"""Writes ordered blocks as one list of lines, with the jumps and branches that the order needs."""

from typing import NamedTuple

import attrs

from ic11.backend.machine.code import RA, Code, Condition, Label, Line, Operand, Return, Target
from ic11.backend.text.layout import callee_at_end
from ic11_emulator.game.tables import INSTRUCTIONS


class Listing(NamedTuple):
    lines: list[Line]
    positions: dict[Label, int]
    pausing: set[int]
    """The lines whose jump is written with a negative target, which also ends the tick."""


def fuse_conditional_calls(code: Code) -> None:
    """`bne a b L; jal F; L:` becomes `beqal a b F`."""
    predecessors = code.predecessors()
    for label in code.labels:
        for arm, other in ((label.taken, label.next), (label.next, label.taken)):
            if not (label.condition and isinstance(arm, Label) and len(predecessors[arm]) == 1):
                continue
            if arm.condition or arm.next != other or [line.mnemonic for line in arm.lines] != ["jal"]:
                continue
            if arm is label.taken or label.condition.opposite:
                condition, call = label.condition if arm is label.taken else label.condition.reversed(), arm.lines[0]
                if (mnemonic := f"b{condition.name}al") in INSTRUCTIONS:
                    operands = (*condition.operands, *call.operands)
                    label.lines.append(attrs.evolve(call, mnemonic=mnemonic, operands=operands))
                    label.condition, label.taken, label.next = None, None, other
    code.drop_unreachable()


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
