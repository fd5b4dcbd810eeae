"""Removes moves that change nothing, and lifts short arms above their branch where that saves a jump."""

from ic11.backend.machine.code import SP, Code, Indirect, Label, Line, Operand, Register, Target, mask_of, mentions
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
    """Nothing is known where a call or a computed jump lands. At first `sp` is 0, and few calls change that."""
    predecessors, calls_keep_sp = code.predecessors(), _calls_keep_sp(code)
    known: dict[Label, _Copies] = {other: frozenset() for label in code.labels for other in mentions(label)}
    known[code.entry] = frozenset()
    if predecessors[code.entry] == [code.entry]:
        known[code.entry] = frozenset({(SP, 0.0)})
    pending = [label for label in reversed(code.labels) if label in known]
    while pending:
        label = pending.pop()
        copies = known[label]
        for line in label.lines:
            copies = _after(line, copies, calls_keep_sp)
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
            copies = _after(line, copies, calls_keep_sp)
        label.lines = kept


def _is_redundant(line: Line, copies: _Copies) -> bool:
    return line.mnemonic == "move" and (line.operands in copies or line.operands[::-1] in copies)


def _calls_keep_sp(code: Code) -> bool:
    """Whether nothing that a call or a computed jump can reach writes `sp`."""
    reached = [other for label in code.labels for other in mentions(label)]
    seen = set(reached)
    for label in reached:
        reached += [each for each in label.successors if each not in seen]
        seen.update(label.successors)
    return not any(line.writes & SP.bit for label in seen for line in label.lines)


def _after(line: Line, copies: _Copies, calls_keep_sp: bool) -> _Copies:
    if line.mnemonic == "jal" and calls_keep_sp:  # Guard: a callee writes registers that its call does not list.
        return copies & {(SP, 0.0)}
    if line.mnemonic in ("jal", "asm"):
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
    if not context.choices.pays("hoist moves", None, 0.5):
        return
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
