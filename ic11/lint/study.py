"""What the checks may ask about a program."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ic11.analysis.facts import Facts
from ic11.analysis.lattice import Fact
from ic11.diagnostics import quotas
from ic11.ir.cloning import clone_program
from ic11.ir.nodes import Block, Constant, Instruction, Program, Value
from ic11.lint.origins import Sources
from ic11.optimize.context import Context
from ic11.optimize.memory.promote import promote_locals

if TYPE_CHECKING:
    from ic11.lint.routes import Routes


class Study:
    """A copy of the program with its variables in SSA form, and nothing else changed."""

    def __init__(self, original: Program) -> None:
        self.original = original

    @cached_property
    def _context(self) -> Context:
        context = Context(clone_program(self.original))
        context.run([promote_locals])
        return context

    @property
    def program(self) -> Program:
        return self._context.program

    @property
    def facts(self) -> Facts:
        return self._context.facts

    @cached_property
    def _blocks(self) -> dict[Instruction, Block]:
        if sum(1 for _ in self.original.instructions()) > quotas.STUDIED_INSTRUCTIONS:
            return {}
        blocks = [block for function in self._context.program.functions for block in function.blocks]
        return {each: block for block in blocks if self.facts.reaches(block) for each in block.instructions}

    @cached_property
    def sources(self) -> Sources:
        return Sources(self._context.program, self._blocks, self.facts)

    @cached_property
    def routes(self) -> "Routes | None":
        """None if the program is too large to follow."""
        return self._unfold(finely=False)

    @cached_property
    def fine_routes(self) -> "Routes | None":
        """They cost more to find, and have fewer ways that no run can take."""
        return self._unfold(finely=True) or self.routes

    def _unfold(self, finely: bool) -> "Routes | None":
        from ic11.lint.unfolding import unfold  # Few programs need it.

        return unfold(self.program, self.facts, self.sources, finely=finely) if self._blocks else None

    def instructions(self) -> Iterator[Instruction]:
        """Those that may run."""
        return iter(self._blocks)

    def fact(self, user: Instruction, value: Value) -> Fact:
        return self.facts.at(value, self._blocks[user])

    def constants(self, user: Instruction, value: Value) -> list[float]:
        """The numbers written in the program that reach an operand unchanged, past the tests that guard it."""
        fact = self.fact(user, value)
        return sorted(each.value for each in self.sources[value] if type(each) is Constant and fact.admits(each.value))
