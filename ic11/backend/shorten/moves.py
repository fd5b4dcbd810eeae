"""Removes moves that change nothing, and lifts short arms above their branch where that saves a jump."""

import functools
import operator
from collections import defaultdict

from ic11.backend.machine.code import (
    RA,
    SP,
    Code,
    Indirect,
    Label,
    Line,
    Operand,
    Register,
    Return,
    Target,
    mask_of,
    mentions,
)
from ic11.backend.machine.liveness import Liveness
from ic11.ir.operations import Op
from ic11.ir.passes import PassContext, Switch, define_pass

_MOST_MOVES = 4
_CALCULATIONS = frozenset(op.mnemonic for op in Op if op.is_pure and not op.is_bitwise)
"""These cannot fault."""
_Copies = frozenset[tuple[Register, Operand]]
"""Registers that are known to equal a literal or another register."""


@define_pass(Switch.JUMPS)
def drop_redundant_moves(code: Code, context: PassContext) -> None:
    """Nothing is known where a call or a computed jump lands. At first `sp` is 0. A call keeps what it can."""
    predecessors, kept_by = code.predecessors(), _find_kept_registers(code)
    known: dict[Label, _Copies] = {other: frozenset() for label in code.labels for other in mentions(label)}
    known[code.entry] = frozenset()
    if predecessors[code.entry] == [code.entry]:
        known[code.entry] = frozenset({(SP, 0.0)})
    pending = [label for label in reversed(code.labels) if label in known]
    while pending:
        label = pending.pop()
        copies = known[label]
        for line in label.lines:
            copies = _after(line, copies, kept_by)
        for target, is_taken in ((label.taken, True), (label.next, False)):
            if isinstance(target, Label):
                arriving = copies | _implied(label, is_taken)
                if target not in known or not known[target] <= arriving:
                    known[target] = known.get(target, arriving) & arriving
                    pending.append(target)
    for label in code.labels:
        copies, kept = known.get(label, frozenset()), []
        for line in label.lines:
            if not _is_redundant(line, copies):
                kept.append(line)
            copies = _after(line, copies, kept_by)
        label.lines = kept


def _is_redundant(line: Line, copies: _Copies) -> bool:
    return line.mnemonic == "move" and (line.operands in copies or line.operands[::-1] in copies)


def _find_kept_registers(code: Code) -> dict[Operand, int]:
    """For each callee, those that it leaves alone. One that may go anywhere keeps `sp` if all that it can reach do."""
    callees = [*dict.fromkeys(other for label in code.labels for other in mentions(label))]
    by_all = SP.bit & ~_written_in(_reached_from(callees))
    kept: dict[Operand, int] = defaultdict(lambda: by_all)
    for callee in callees:
        body = _reached_from([callee])
        written = _written_in(body)
        if (
            not written & RA.bit  # Guard: it may call, or return to another task.
            # Guard: it may jump to code that writes others.
            and all(each.link == RA for label in body for each in label.targets if isinstance(each, Return))
            and not any(line.mnemonic == "asm" for label in body for line in label.lines)
        ):
            kept[callee] = ~written
    return kept


def _reached_from(starts: list[Label]) -> list[Label]:
    reached, seen = [*starts], set(starts)
    for label in reached:
        reached += [each for each in label.successors if each not in seen]
        seen.update(label.successors)
    return reached


def _written_in(labels: list[Label]) -> int:
    return functools.reduce(operator.or_, (line.writes for label in labels for line in label.lines), 0)


def _after(line: Line, copies: _Copies, kept_by: dict[Operand, int]) -> _Copies:
    if line.mnemonic == "jal":
        # Guard: a callee writes registers that its call does not list.
        copies = frozenset([copy for copy in copies if not mask_of(*copy) & ~kept_by[line.operands[0]]])
    if line.mnemonic == "asm":
        return frozenset()
    if _is_redundant(line, copies):
        return copies
    if copies and line.writes:
        copies = frozenset([copy for copy in copies if not mask_of(*copy) & line.writes])
    if _is_plain_move(line) and isinstance(target := line.operands[0], Register):
        return copies | {(target, line.operands[1])}
    return copies


def _implied(label: Label, is_taken: bool) -> _Copies:
    """Equal numbers differ at most in the sign of a zero."""
    condition = label.condition
    if condition and condition.name == ("eq" if is_taken else "ne") and isinstance(condition.operands[0], Register):
        return frozenset({(condition.operands[0], condition.operands[1])})
    return frozenset()


@define_pass(Switch.JUMPS)
def hoist_moves(code: Code, context: PassContext) -> None:
    """`beq a b L; ...; L: move r 5; j M` becomes `move r 5; beq a b M`, if the other way never reads that `r`."""
    predecessors = code.predecessors()
    liveness = Liveness(code)
    for label in reversed(code.labels):
        if label.condition is None:
            continue
        for arm, other in ((label.taken, label.next), (label.next, label.taken)):
            if not isinstance(arm, Label) or arm.condition or len(predecessors[arm]) != 1 or arm.depth < label.depth:
                continue
            is_conditional_call = _is_call_before(arm, other) and (arm is label.taken or label.condition.opposite)
            moves = arm.lines[:-1] if is_conditional_call else arm.lines
            written = mask_of(*(line.operands[0] for line in moves if _is_harmless(line)))
            in_use = label.condition.reads | liveness.at(other)
            if not 0 < len(moves) <= _MOST_MOVES:
                continue
            if written & in_use or not all(map(_is_harmless, moves)):  # Guard: the other way must not notice.
                continue
            if not context.choices.pays("hoist moves", None, 0.5):  # Asked only here, to spare the search an attempt.
                return
            calculates = not all(map(_is_plain_move, moves))
            if not calculates or context.choices.pays("hoist arm", moves[0].span, 0.25, slows=True):
                label.lines += moves
                arm.lines = arm.lines[len(moves) :]
                liveness.at_start[arm] |= written
                break


def _is_plain_move(line: Line) -> bool:
    return line.mnemonic == "move" and _is_harmless(line)


def _is_harmless(line: Line) -> bool:
    """Through `rr`, even a move may fault on the path that the branch kept it from."""
    return line.mnemonic in _CALCULATIONS and not any(isinstance(operand, Indirect) for operand in line.operands)


def _is_call_before(arm: Label, target: Target | None) -> bool:
    return arm.next == target and bool(arm.lines) and arm.lines[-1].mnemonic == "jal"
