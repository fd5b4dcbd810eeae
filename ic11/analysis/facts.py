"""What passes may ask about the values of a program."""

from ic11.analysis.implications import Known
from ic11.analysis.lattice import ANYTHING, NOTHING, Fact
from ic11.analysis.solver import Place, Solver
from ic11.analysis.transfer import result_of
from ic11.ir.nodes import Edge, Instruction, Program, Value


class Facts:
    """A fact stays true while its instruction stays where it is. Values made later are unknown until `learn`."""

    def __init__(self, program: Program) -> None:
        self._solver = Solver(program)
        self._solver.solve()

    def __getitem__(self, value: Value) -> Fact:
        """What holds wherever the value is used."""
        fact = self._solver.raw(value)
        return ANYTHING if fact == NOTHING else fact

    def at(self, value: Value, place: Place) -> Fact:
        return self._given(value, self._solver.known.get(place))

    def along(self, value: Value, edge: Edge) -> Fact:
        return self._given(value, self._solver.known_along.get(edge))

    def learn(self, instruction: Instruction, place: Place) -> None:
        """Find the fact of a pure instruction that is new, or that has moved to this place."""
        fact = result_of(instruction.op, tuple([self.at(arg, place) for arg in instruction.args]))
        self._solver.facts[instruction] = self._solver.constrain(instruction, fact)

    def _given(self, value: Value, known: Known | None) -> Fact:
        fact = known.get(value) if known else None
        return self[value] if fact is None or fact == NOTHING else fact
