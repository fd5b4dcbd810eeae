"""What every pass is given besides the program."""

from collections.abc import Callable

from ic11.analysis.facts import Facts
from ic11.ir.choices import Choices
from ic11.ir.nodes import Function, Program
from ic11.options import Options


class Context:
    def __init__(self, program: Program, options: Options | None = None, choices: Choices | None = None) -> None:
        self.program = program
        self.options = options or Options()
        self.choices = choices or Choices()
        self._facts: Facts | None = None

    @property
    def facts(self) -> Facts:
        """Facts that are true, but perhaps not the sharpest: passes keep them true by `Facts.learn`."""
        return self.keep_facts()

    def keep_facts(self) -> Facts:
        """Find the facts now, if they are not known, while the program still shows why they hold."""
        if self._facts is None:
            self._facts = Facts(self.program)
        return self._facts

    def forget_facts(self) -> None:
        self._facts = None


Pass = Callable[[Program, Context], bool]
"""Rewrites the program, and says whether it changed anything."""


def for_each_function(rewrite: Callable[[Function, Context], bool]) -> Pass:
    def run(program: Program, context: Context) -> bool:
        changes = [rewrite(function, context) for function in program.functions]
        return any(changes)

    run.__name__, run.__doc__ = rewrite.__name__, rewrite.__doc__
    return run
