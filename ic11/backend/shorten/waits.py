"""Lets a task that waits in a loop branch straight to the switch.

A task goes on with `ra` at the line where it goes on. While nothing writes `ra`, it need not be set again:

    T: l r0 d0 On; bnez r0 E; jal switch; j T; E:        move ra T; T: l r0 d0 On; beqz r0 switch
    L: jal switch; l r0 d0 On; beqz r0 L                 jal switch; l r0 d0 On; beqz r0 switch

`ra` is free for that, since the loop's pause overwrote it anyway. Most tasks wait in most ticks, so these steps count.
"""

import attrs

from ic11.backend.machine.code import RA, Code, Label, Line
from ic11.backend.machine.switching import SWITCH
from ic11.ir.passes import PassContext, Switch, define_pass


@define_pass(Switch.JUMPS)
def shorten_waits(code: Code, context: PassContext) -> None:
    for label in [label for label in code.labels if label.condition]:
        for way in label.successors:
            if way is label and (switch := _switch_called(label.lines[:1])) and _spares_ra(label.lines[1:]):
                _redirect(label, way, switch)
            elif (
                way.next is label
                and way.condition is None
                and (switch := _switch_called(way.lines))
                and _spares_ra(label.lines)
            ):
                test = attrs.evolve(label, name="", is_pinned=False)
                _redirect(test, way, switch)
                label.lines, label.next = [Line("move", (RA, test), way.lines[0].span)], test
                label.condition = label.taken = None
                code.labels.insert(code.labels.index(label) + 1, test)
                break
    code.drop_unreachable()


def _switch_called(lines: list[Line]) -> Label | None:
    match lines:
        case [Line("jal", (Label() as callee,))] if callee.name == SWITCH:
            return callee
    return None


def _spares_ra(lines: list[Line]) -> bool:
    return not any((line.reads | line.writes) & RA.bit for line in lines)


def _redirect(label: Label, old: Label, new: Label) -> None:
    label.taken, label.next = (new if target is old else target for target in (label.taken, label.next))
