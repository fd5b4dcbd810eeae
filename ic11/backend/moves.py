"""Removes moves that change nothing, and lifts others above a branch where that saves a jump."""

from ic11.backend.machine import SP, Code, Label, Line, Operand, Register, Return, Target, mask_of

_Copies = frozenset[tuple[Register, Operand]]
"""Registers that are known to equal a literal or another register."""


def drop_redundant_moves(code: Code) -> None:
    """Nothing is known where a function starts or after a call. At first, `sp` is 0."""
    predecessors = code.predecessors()
    known: dict[Label, _Copies] = {label: frozenset() for label, sources in predecessors.items() if label.name}
    if predecessors[code.entry] == [code.entry]:
        known[code.entry] = frozenset({(SP, 0.0)})
    pending = [label for label in reversed(code.labels) if label in known]
    while pending:
        label = pending.pop()
        copies = known[label]
        for line in label.lines:
            copies = _after(line, copies)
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
            copies = _after(line, copies)
        label.lines = kept


def _is_redundant(line: Line, copies: _Copies) -> bool:
    return line.mnemonic == "move" and (line.operands in copies or line.operands[::-1] in copies)


def _after(line: Line, copies: _Copies) -> _Copies:
    if line.mnemonic in ("jal", "asm"):
        return frozenset()
    if _is_redundant(line, copies):
        return copies
    if copies and line.writes:
        copies = frozenset([copy for copy in copies if not mask_of(*copy) & line.writes])
    if line.mnemonic == "move" and isinstance(target := line.operands[0], Register):
        return copies | {(target, line.operands[1])}
    return copies


def _implied(label: Label, is_taken: bool) -> _Copies:
    """Equal numbers differ at most in the sign of a zero."""
    condition = label.condition
    if condition and condition.name == ("eq" if is_taken else "ne") and isinstance(condition.operands[0], Register):
        return frozenset({(condition.operands[0], condition.operands[1])})
    return frozenset()


def hoist_moves(code: Code) -> None:
    """`beq a b L; ...; L: move r 5; j M` becomes `move r 5; beq a b M`, if the other way never reads that `r`."""
    predecessors = code.predecessors()
    live = find_live_registers(code)
    for label in reversed(code.labels):
        if label.condition is None:
            continue
        for arm, other in ((label.taken, label.next), (label.next, label.taken)):
            if not isinstance(arm, Label) or arm.condition or len(predecessors[arm]) != 1 or arm.depth < label.depth:
                continue
            is_conditional_call = _is_call_before(arm, other) and (arm is label.taken or label.condition.opposite)
            moves = arm.lines[:-1] if is_conditional_call else arm.lines
            written = mask_of(*(line.operands[0] for line in moves if line.mnemonic == "move"))
            in_use = label.condition.reads | _live_at(other, live)
            if (
                0 < len(moves) <= _MOST_MOVES
                and all(line.mnemonic == "move" for line in moves)
                and not written & in_use
            ):
                label.lines += moves
                arm.lines = arm.lines[len(moves) :]
                live[arm] |= written
                break


_MOST_MOVES = 4


def _is_call_before(arm: Label, target: Target | None) -> bool:
    return arm.next == target and bool(arm.lines) and arm.lines[-1].mnemonic == "jal"


def find_live_registers(code: Code) -> dict[Label, int]:
    """The registers that may be read before they are written, from the start of each block to its function's end.

    A caller's registers do not show: the allocator keeps a function from writing those at all.
    """
    live = dict.fromkeys((*code.labels, code.stop), 0)
    changed = True
    while changed:
        changed = False
        for label in reversed(code.labels):
            mask = live_after(label, live)
            for line in reversed(label.lines):
                mask = mask & ~line.writes | line.reads
            changed |= mask != live[label]
            live[label] = mask
    return live


def live_after(label: Label, live: dict[Label, int]) -> int:
    """After its last line."""
    return _live_at(label.taken, live) | _live_at(label.next, live) | (label.condition.reads if label.condition else 0)


def _live_at(target: Target | None, live: dict[Label, int]) -> int:
    if isinstance(target, Return):
        return target.results | target.link.bit
    return live[target] if target else 0
