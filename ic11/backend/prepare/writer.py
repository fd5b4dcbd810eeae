"""For the passes that add IR once the optimiser is done, when nothing will tidy it or find its facts."""

import attrs

from ic11.analysis.facts import Facts
from ic11.analysis.lattice import Fact
from ic11.analysis.uses import find_users
from ic11.diagnostics import Span
from ic11.ir.nodes import Edge, Function, Instruction, Value, as_values
from ic11.ir.operations import Op


@attrs.define(eq=False, repr=False)
class Writer:
    """Collects new instructions, and keeps what is known of them."""

    facts: Facts
    span: Span | None
    code: list[Instruction] = attrs.Factory(list)

    def emit(self, op: Op, *operands: Value | float, fact: Fact | None = None) -> Instruction:
        self.code.append(instruction := Instruction(op, as_values(operands), self.span))
        if fact:
            self.facts.learn(instruction, fact)
        return instruction

    def jump(self, edge: Edge) -> None:
        self.emit(Op.JUMP).edges = (edge,)

    def branch(self, condition: Value, yes: Edge, no: Edge) -> None:
        self.emit(Op.BRANCH, condition).edges = (yes, no)

    def take(self) -> list[Instruction]:
        code, self.code = self.code, []
        return code


def drop_unused(function: Function) -> None:
    """Remove the calculations that a rewrite has left without a use."""
    while True:
        users = find_users(function)
        unused = {each for each in function.instructions() if each.op.is_pure and not users[each]}
        if not unused:
            return
        for block in function.blocks:
            block.instructions = [each for each in block.instructions if each not in unused]
