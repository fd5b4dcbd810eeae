"""Removes moves that change nothing, and lifts others above a branch where that saves a jump."""

import attrs

from ic11.backend.liveness import Liveness
from ic11.backend.machine import SP, Code, Label, Line, Operand, Register, Target, mask_of, mentions

_MOST_MOVES = 4
_Copies = frozenset[tuple[Register, Operand]]
"""Registers that are known to equal a literal or another register."""


def drop_redundant_moves(code: Code) -> None:
    """Nothing is known after a call, or where a call or a computed jump lands. At first, `sp` is 0."""
    predecessors = code.predecessors()
    known: dict[Label, _Copies] = {other: frozenset() for label in code.labels for other in mentions(label)}
    known[code.entry] = frozenset()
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
    liveness = Liveness(code)
    for label in reversed(code.labels):
        if label.condition is None:
            continue
        for arm, other in ((label.taken, label.next), (label.next, label.taken)):
            if not isinstance(arm, Label) or arm.condition or len(predecessors[arm]) != 1 or arm.depth < label.depth:
                continue
            is_conditional_call = _is_call_before(arm, other) and (arm is label.taken or label.condition.opposite)
            moves = arm.lines[:-1] if is_conditional_call else arm.lines
            written = mask_of(*(line.operands[0] for line in moves if line.mnemonic == "move"))
            in_use = label.condition.reads | liveness.at(other)
            if (
                0 < len(moves) <= _MOST_MOVES
                and all(line.mnemonic == "move" for line in moves)
                and not written & in_use
            ):
                label.lines += moves
                arm.lines = arm.lines[len(moves) :]
                liveness.at_start[arm] |= written
                break


def _is_call_before(arm: Label, target: Target | None) -> bool:
    return arm.next == target and bool(arm.lines) and arm.lines[-1].mnemonic == "jal"


def fuse_array_moves(code: Code) -> None:
    """An array in registers needs no load or store: `move t rr1; add t t 1; move rr1 t` is `add rr1 rr1 1`."""
    liveness = Liveness(code)
    for label in code.labels:
        index = 0
        while index < len(label.lines):
            live = liveness.by_line(label)
            match label.lines[index]:
                case Line("move", (Register() as holder, cell)) if _is_in_array(cell, code) and not _is_in_array(
                    holder, code
                ):
                    index += not _use_directly(label, index, holder, cell, live, liveness)
                case Line("move", (cell, Register() as holder)) if _is_in_array(cell, code) and index:
                    producer = label.lines[index - 1]
                    if (
                        producer.kinds[:1] == ("dest",)
                        and producer.operands[0] == holder
                        and not live[index + 1] & holder.bit
                    ):
                        label.lines[index - 1 : index + 1] = [
                            attrs.evolve(producer, operands=(cell, *producer.operands[1:]))
                        ]
                    else:
                        index += 1
                case _:
                    index += 1


def _is_in_array(operand: Operand, code: Code) -> bool:
    return bool(mask_of(operand) & code.array_registers)


def _use_directly(
    label: Label, index: int, holder: Register, cell: Operand, live: list[int], liveness: Liveness
) -> bool:
    """Drop the load at `index`, if all that read its holder come before the cell or its pointer can change."""
    lines, condition = label.lines[index + 1 :], label.condition
    for position, line in enumerate(lines):
        if line.reads & holder.bit:
            operands = [
                cell if operand == holder and kind not in ("dest", "inout") else operand
                for operand, kind in zip(line.operands, line.kinds, strict=True)
            ]
            hidden = attrs.evolve(line, operands=tuple(0.0 if operand is cell else operand for operand in operands))
            if hidden.reads & holder.bit or line.text is not None:
                return False
            lines[position] = attrs.evolve(line, operands=tuple(operands))
        if line.writes & holder.bit or not live[index + position + 2] & holder.bit:
            break
        if line.writes & mask_of(cell) or line.mnemonic in ("jal", "asm"):
            return False
    else:
        if (liveness.at(label.taken) | liveness.at(label.next)) & holder.bit:
            return False
        if condition:
            if any(operand != holder and mask_of(operand) & holder.bit for operand in condition.operands):
                return False
            condition = attrs.evolve(
                condition, operands=tuple(cell if each == holder else each for each in condition.operands)
            )
    label.lines[index:], label.condition = lines, condition
    return True
