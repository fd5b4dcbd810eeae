"""Removes jumps: past empty blocks, between straight runs, round calls and after calls in tail position."""

import attrs

from ic11.backend.machine.code import RA, Code, Label, Line, Return, Target, mentions
from ic11.ir.passes import PassContext, Switch, define_pass
from ic11_emulator.game.tables import INSTRUCTIONS


@define_pass(Switch.JUMPS)
def thread_labels(code: Code, context: PassContext) -> None:
    """A jump to a block that only returns becomes a return, so a branch may return in one line."""
    for label in code.labels:
        label.next = label.next and _final_target(label.next)
        label.taken = label.taken and _final_target(label.taken)
        if label.taken == label.next and label.condition and not label.condition.name.startswith("d"):
            label.condition = label.taken = None
    code.drop_unreachable()
    predecessors = code.predecessors()
    for label in code.labels:
        while label.condition is None and isinstance(after := label.next, Label) and after.next is not None:
            if len(predecessors[after]) != 1 or after is label or predecessors[after] == [after]:
                break
            label.lines += after.lines
            label.condition, label.taken, label.next = after.condition, after.taken, after.next
            label.span, label.depth = after.span, after.depth
            after.lines, after.condition, after.taken, after.next = [], None, None, after
    code.drop_unreachable()


def _final_target(target: Target) -> Target:
    passed = set()
    while isinstance(target, Label) and target not in passed:
        if target.lines or target.condition or target.next is None:
            break
        passed.add(target)
        target = target.next
    return target


@define_pass(Switch.JUMPS)
def fuse_conditional_calls(code: Code, context: PassContext) -> None:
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


@define_pass(Switch.JUMPS)
def make_tail_calls(code: Code, context: PassContext) -> None:
    """A function whose calls all come last need not keep `ra`: each callee returns for it."""
    for entry in dict.fromkeys(mentioned for label in code.labels for mentioned in mentions(label)):
        match entry.lines[:1]:
            case [Line("move", (link, source))] if source == RA and entry.name:
                body = body_of(entry)
                calls = [label for label in body if any(map(_overwrites_ra, label.lines))]
                if all(_ends_in_tail_call(label) for label in calls):
                    del entry.lines[0]
                    _return_through_ra(body, link)


def body_of(entry: Label) -> list[Label]:
    """The blocks that a run can reach without a call."""
    body, pending = {entry: None}, [entry]
    while pending:
        for successor in pending.pop().successors:
            if successor not in body and not successor.name:
                body[successor] = None
                pending.append(successor)
    return list(body)


def _overwrites_ra(line: Line) -> bool:
    return line.mnemonic in ("jal", "asm") and bool(line.writes & RA.bit)


def _ends_in_tail_call(label: Label) -> bool:
    *before, last = label.lines
    is_direct = last.mnemonic == "jal" and isinstance(last.operands[0], Label)
    return (
        is_direct
        and label.condition is None
        and isinstance(label.next, Return)
        and not any(map(_overwrites_ra, before))
    )


def _return_through_ra(body: list[Label], link: object) -> None:
    for label in body:
        if (
            label.lines
            and label.lines[-1].mnemonic == "jal"
            and isinstance(callee := label.lines[-1].operands[0], Label)
        ):
            label.lines.pop()
            label.next = callee
        label.taken, label.next = (
            Return(RA, target.results) if isinstance(target, Return) and target.link == link else target
            for target in (label.taken, label.next)
        )
