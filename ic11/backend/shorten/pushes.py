"""Lets `push`, `pop` and `peek` do the stepping of an address that is in `sp`.

    poke sp v; add t sp 1; mod sp t 20        becomes        push v; mod sp sp 20
    add sp sp -1; get v db sp                                pop v

After a `push`, `sp` is one too high until it is next written. So all that read it till then must be sums, which add
one less. They are exact, since an address is whole and small.
"""

import attrs

from ic11.backend.machine.code import SP, Code, Device, Label, Line, Register
from ic11.backend.machine.liveness import Liveness
from ic11.backend.shorten.array_operands import forward_move
from ic11.ir.passes import PassContext, Switch, define_pass


@define_pass(Switch.JUMPS)
def fuse_stack_steps(code: Code, context: PassContext) -> bool:
    labels = [label for label in code.labels if any(map(_is_sum, label.lines))]
    if not any(line.mnemonic in ("poke", "get") for label in labels for line in label.lines):
        return False
    liveness, changed = Liveness(code), False
    for label in labels:
        index = 0
        while index < len(label.lines):
            changed |= _fuse_push(label, index, liveness) or _fuse_pop(label, index, liveness)
            index += 1
    return changed


def _is_sum(line: Line) -> bool:
    match line:
        case Line("add", (Register(), base, float(step))):
            return base == SP and step.is_integer() and abs(step) < 2**32
    return False


def _fuse_push(label: Label, index: int, liveness: Liveness) -> bool:
    poke = label.lines[index]
    if poke.mnemonic != "poke" or poke.operands[0] != SP:
        return False
    trial, copies = attrs.evolve(label, lines=[*label.lines]), []
    trial.lines[index] = Line("push", poke.operands[1:], poke.span)
    live = liveness.by_line(label)
    for position, line in enumerate(label.lines[index + 1 :], start=index + 1):
        match line.operands:
            case (Register() as total, _, float(step)) if _is_sum(line):
                trial.lines[position] = attrs.evolve(line, operands=(total, SP, step - 1))
                copies += [(position, total)] * (step == 1)
            case _:
                if line.reads & SP.bit:  # Guard: it needs the old address.
                    return False
        if line.writes & SP.bit:
            break
    else:
        if live[-1] & SP.bit:  # Guard: so does the branch, or a later block.
            return False
    for position, total in reversed(copies):
        trial.lines[position] = Line("move", (total, SP), trial.lines[position].span)
        if total == SP:
            del trial.lines[position]
        else:
            forward_move(trial, position, total, SP, liveness)
    if len(trial.lines) == len(label.lines):
        return False
    label.lines, label.condition = trial.lines, trial.condition
    return True


def _fuse_pop(label: Label, index: int, liveness: Liveness) -> bool:
    match label.lines[index : index + 2]:
        case [Line("add", (address, _, -1.0)) as step, Line("get", (Register() as target, Device(None), cell)) as load]:
            if not (_is_sum(step) and cell == address):  # Guard: it must read just below `sp`.
                return False
            assert isinstance(address, Register)
            if address not in (SP, target) and liveness.by_line(label)[index + 2] & address.bit:  # Guard: it is needed.
                return False
            label.lines[index : index + 2] = [Line("pop" if address == SP else "peek", (target,), load.span)]
            return True
    return False
