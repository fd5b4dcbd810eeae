"""Finds again the variables that SSA has taken apart: parameters of blocks that pass their values to each other."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.ir.nodes import Block, Constant, Edge, Instruction, Parameter, Value, replaced_at
from ic11.ir.operations import Op


class Assignment(NamedTuple):
    """One argument of an edge."""

    source: Block
    edge: Edge
    position: int

    @property
    def parameter(self) -> Parameter:
        return self.edge.block.parameters[self.position]

    @property
    def value(self) -> Value:
        return self.edge.args[self.position]

    def change(self, value: Value) -> None:
        self.edge.args = replaced_at(self.edge.args, self.position, value)


Variable = dict[Parameter, list[Assignment]]


def without_steps(value: Value) -> tuple[Value, int]:
    """`x + 1 + 2` as `x` and 3."""
    match value:
        case Instruction(Op.ADD, (base, Constant(step))) if step.is_integer():
            root, distance = without_steps(base)
            return root, distance + int(step)
    return value, 0


def assignments_to(parameter: Parameter, flow: ControlFlow) -> list[Assignment]:
    block = flow.home[parameter]
    return [Assignment(source, edge, block.parameters.index(parameter)) for source, edge in flow.incoming[block]]


def find_variables(flow: ControlFlow) -> Iterator[Variable]:
    """A value that is stepped on its way still belongs to its variable."""
    assignments = {each: assignments_to(each, flow) for block in flow.order[1:] for each in block.parameters}
    neighbours: dict[Parameter, list[Parameter]] = defaultdict(list)
    for parameter, its_assignments in assignments.items():
        for assignment in its_assignments:
            source = without_steps(assignment.value)[0]
            if isinstance(source, Parameter) and source in assignments:
                neighbours[parameter].append(source)
                neighbours[source].append(parameter)
    while assignments:
        variable, pending = {}, [next(iter(assignments))]
        for parameter in pending:
            if parameter in assignments:
                variable[parameter] = assignments.pop(parameter)
                pending += neighbours[parameter]
        yield variable
