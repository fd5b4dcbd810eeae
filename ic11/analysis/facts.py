"""What passes may ask about the values of a program."""

import attrs

from ic11.analysis.implications import Known
from ic11.analysis.lattice import ANYTHING, NOTHING, Fact
from ic11.analysis.solver import Place, Solver, fact_of_literal
from ic11.ir.cloning import Cloner
from ic11.ir.nodes import Block, Edge, Program, Value


@attrs.frozen(eq=False, repr=False)
class Facts:
    """What held when the program was examined. Nothing is known of a value that is made later."""

    _everywhere: dict[Value, Fact]
    _at: dict[Place, Known]
    _along: dict[Edge, Known]
    blocks_run: int = 0
    """What it cost to find them, which depends on the loops more than on the size."""

    @classmethod
    def of(cls, program: Program) -> "Facts":
        solver = Solver(program)
        solver.solve()
        return cls(solver.facts, solver.known, solver.known_along, solver.blocks_run)

    def __getitem__(self, value: Value) -> Fact:
        """What holds wherever the value is used."""
        fact = self._everywhere.get(value) or fact_of_literal(value)
        return ANYTHING if fact == NOTHING else fact

    def at(self, value: Value, place: Place) -> Fact:
        return self._given(value, self._at.get(place))

    def learn(self, value: Value, fact: Fact) -> None:
        """For a value that the back end makes."""
        self._everywhere[value] = fact

    def reaches(self, block: Block) -> bool:
        return block in self._at

    def along(self, value: Value, edge: Edge) -> Fact:
        return self._given(value, self._along.get(edge))

    def for_copy(self, cloner: Cloner) -> "Facts":
        """The facts of the values and blocks that the cloner has copied."""
        copies = cloner.values

        def translate(known: Known) -> Known:
            return {copies[value]: fact for value, fact in known.items() if value in copies}

        at: dict[Place, Known] = {copy: translate(self._at.get(block, {})) for block, copy in cloner.blocks.items()}
        return Facts(translate(self._everywhere), at, {})

    def _given(self, value: Value, known: Known | None) -> Fact:
        fact = known.get(value) if known else None
        return self[value] if fact is None or fact == NOTHING else fact
