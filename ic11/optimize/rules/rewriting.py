"""What a simplification rule may ask and do."""

from collections.abc import Callable

from ic11.analysis.facts import Facts
from ic11.analysis.lattice import Fact
from ic11.analysis.solver import Place
from ic11.analysis.uses import Users
from ic11.ir.nodes import Instruction, Value, as_values
from ic11.ir.operations import Op


class Site:
    """The place of the instruction that is being simplified. New instructions go just before it."""

    def __init__(self, facts: Facts, users: Users, place: Place, fast_math: bool) -> None:
        self.facts, self.users, self.place, self.fast_math = facts, users, place, fast_math
        self.created: list[Instruction] = []

    def __getitem__(self, value: Value) -> Fact:
        return self.facts.at(value, self.place)

    def is_private(self, value: Value) -> bool:
        """Whether one use is all that keeps the value. This guides what pays, never what is sound."""
        return len(self.users[value]) <= 1

    def emit(self, op: Op, *operands: Value | float) -> Instruction:
        instruction = Instruction(op, as_values(operands))
        self.facts.learn(instruction, self.place)
        self.created.append(instruction)
        return instruction


Rule = Callable[[Instruction, Site], Value | None]
"""Gives a value that equals the instruction's and is cheaper or more canonical, if it knows one."""
