"""Uses the cells of an array in registers as operands: `move t rr1; add t t 1; move rr1 t` is `add rr1 rr1 1`."""

import attrs

from ic11.backend.machine.code import Code, Indirect, Label, Line, Operand, Register, mask_of
from ic11.backend.machine.liveness import Liveness
from ic11.ir.passes import PassContext, Switch, define_pass


@define_pass(Switch.JUMPS)
def fuse_array_moves(code: Code, context: PassContext) -> None:
    def is_cell(operand: Operand) -> bool:
        return isinstance(operand, Indirect) or bool(mask_of(operand) & code.array_registers)

    moves = [line for label in code.labels for line in label.lines if line.mnemonic == "move"]
    if not any(is_cell(operand) for line in moves for operand in line.operands):
        return
    liveness = Liveness(code)
    for label in code.labels:
        index = 0
        while index < len(label.lines):
            match label.lines[index]:
                case Line("move", (Register() as holder, cell)) if is_cell(cell) and not is_cell(holder):
                    is_gone = forward_move(label, index, holder, cell, liveness)
                case Line("move", (cell, Register() as holder)) if is_cell(cell) and index > 0:
                    is_gone = _fuse_store(label, index, holder, cell, liveness)
                case _:
                    is_gone = False
            index = max(index - 1, 0) if is_gone else index + 1  # It may have stood in the way of the line before.


def _fuse_store(label: Label, index: int, holder: Register, cell: Operand, liveness: Liveness) -> bool:
    """Let the line before write the cell, unless its result is needed again, as in `a[i + 1] = i + 1`."""
    producer = label.lines[index - 1]
    needed = liveness.by_line(label)[index + 1] | mask_of(cell)
    if producer.kinds[:1] != ("dest",) or producer.operands[0] != holder or needed & holder.bit:
        return False
    label.lines[index - 1 : index + 1] = [attrs.evolve(producer, operands=(cell, *producer.operands[1:]))]
    return True


def forward_move(label: Label, index: int, holder: Register, cell: Operand, liveness: Liveness) -> bool:
    """Let all that read the holder read the cell, if they come before the cell or its pointer can change."""
    lines, condition = label.lines[index + 1 :], label.condition
    for position, live in enumerate(liveness.by_line(label)[index + 2 :]):
        line = lines[position]
        if line.reads & holder.bit:
            if line.text is not None or _reading(line, holder, 0.0).reads & holder.bit:
                return False  # It is also a pin, a pointer or an argument.
            lines[position] = _reading(line, holder, cell)
        if line.writes & holder.bit or not live & holder.bit:
            break
        if line.writes & mask_of(cell) or line.mnemonic in ("jal", "asm"):
            return False
    else:
        others = [operand for operand in condition.operands if operand != holder] if condition else []
        if (liveness.at(label.taken) | liveness.at(label.next) | mask_of(*others)) & holder.bit:
            return False
        if condition:
            operands = tuple(cell if operand == holder else operand for operand in condition.operands)
            condition = attrs.evolve(condition, operands=operands)
    label.lines[index:], label.condition = lines, condition
    return True


def _reading(line: Line, holder: Register, source: Operand) -> Line:
    pairs = zip(line.operands, line.kinds, strict=True)
    operands = [source if operand == holder and kind not in ("dest", "inout") else operand for operand, kind in pairs]
    return attrs.evolve(line, operands=tuple(operands))
