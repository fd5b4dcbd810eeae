"""Steps a counter at the top of a loop that tests it there, so that the body can branch straight back.

    move i 0                                  move i -1
    L: bge i n E; ...; beq x key F            L: add i i 1; bge i n E; ...; bne x key L
    add i i 1; j L

The start is a small whole number, so stepping back from it is exact.
"""

import attrs

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.natural_loops import find_loops, find_steppers
from ic11.ir.nodes import Function, Parameter, replaced_at
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context


@define_function_pass(Switch.JUMPS)
def step_early(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    for loop in find_loops(flow):
        (latch, back), header = loop.latches[0], loop.header
        if latch is header or latch.terminator.op is not Op.JUMP:
            continue
        if all(source.terminator.op is Op.JUMP for source in flow.predecessors(latch)):
            continue
        for stepper in find_steppers(loop):
            before, at = stepper.in_round(-1), header.parameters.index(stepper.parameter)
            if not (before and latch.instructions[:-1] == [stepper.next] and back.args.count(stepper.next) == 1):
                continue
            if context.choices.pays("step early", stepper.next.span, 0.5, hastens=True):
                header.parameters[at] = last = Parameter()
                counter = attrs.evolve(stepper.next, args=(last, stepper.next.args[1]))
                header.instructions.insert(0, counter)
                for edge, arg in ((loop.entries[0][1], before), (back, counter)):
                    edge.args = replaced_at(edge.args, at, arg)
                function.replace_uses({stepper.parameter: counter})
                return True
    return False
