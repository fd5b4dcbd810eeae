"""What a simplification rule may ask and do."""

from collections.abc import Callable

from ic11.analysis.facts import Facts
from ic11.analysis.lattice import ANYTHING, NOTHING, Fact
from ic11.analysis.solver import Place, as_promised
from ic11.analysis.transfer import result_of
from ic11.analysis.uses import Users
from ic11.ir.nodes import INEXACT, Instruction, Value, as_values
from ic11.ir.operations import ARITHMETIC, MIRRORED, Op


class Site:
    """The place of the instruction that is being simplified. New instructions go just before it.

    A rule changes nothing but through `emit`, which finds the fact of each instruction that it makes.
    """

    def __init__(self, facts: Facts, users: Users, place: Place, fast_math: bool) -> None:
        self.users, self.place, self._fast_math = users, place, fast_math
        self.may_regroup = False
        self.created: list[Instruction] = []
        self._facts = facts
        self._facts_of_created: dict[Value, Fact] = {}

    def __getitem__(self, value: Value) -> Fact:
        return self._facts_of_created.get(value) or self._facts.at(value, self.place)

    def turn_to(self, instruction: Instruction) -> None:
        """A rule changes only this instruction's value, so only its permission counts, or that of what it compares."""
        subject = instruction.args[0] if instruction.op in MIRRORED else instruction
        self.may_regroup = isinstance(subject, Instruction) and subject.detail == INEXACT

    def is_private(self, value: Value) -> bool:
        """Whether one use is all that keeps the value. This guides what pays, never what is sound."""
        return len(self.users[value]) <= 1

    def emit(self, op: Op, *operands: Value | float) -> Instruction:
        instruction = Instruction(
            op, as_values(operands), detail=INEXACT if self.may_regroup and op in ARITHMETIC else None
        )
        self._deduce(instruction)
        self.created.append(instruction)
        return instruction

    def succeed(self, old: Instruction, new: Instruction) -> None:
        """Give a new instruction the promise and the users of the one whose value it computes."""
        new.integer = old.integer
        self._deduce(new)
        self.users[new] += self.users[old]
        self.users[old] = []

    def _deduce(self, instruction: Instruction) -> None:
        fact = result_of(instruction.op, tuple([self[arg] for arg in instruction.args]))
        fact = as_promised(instruction, fact, self._fast_math)
        self._facts_of_created[instruction] = ANYTHING if fact == NOTHING else fact


Rule = Callable[[Instruction, Site], Value | None]
"""Gives a value that equals the instruction's and is cheaper or more canonical, if it knows one."""
