"""The lifted IR regrouped as C has it: expressions as trees, in statements that know their lines of the script."""

import enum
from collections import Counter
from collections.abc import Iterator

import attrs

from ic11.analysis.control_flow import Graph
from ic11.analysis.lattice import ANYTHING, Fact
from ic11.ir.nodes import Address, Assembly, Block, Edge, Function, Instruction, Port, Storage, Value, constant
from ic11.ir.operations import Op
from ic11.scripts.examination import Examination
from ic11.scripts.lifting import Lifted


class Connective(enum.Enum):
    NOT = "!"
    BOTH = "&&"
    EITHER = "||"


class Stepping(enum.Enum):
    """Of a variable, in the expression that uses it."""

    THEN_UP = "++"
    DOWN_FIRST = "--"


Operator = Op | Connective | Stepping


@attrs.frozen(eq=False)
class Term:
    """An operation on other terms. A `load` is an element of the bank of registers, and has its index."""

    op: Operator
    args: tuple["Tree", ...]
    line: int = -1
    detail: "Port | Assembly | Routine | None" = None
    fact: Fact = ANYTHING
    is_ordered: bool = False
    """A comparison that is false just when its opposite is true: it meets no NaN."""


Tree = Term | Storage | Value
"""A storage is a variable, and a value is a `Constant` or a `Setting`."""


def parts(tree: Tree | None) -> Iterator[Tree]:
    if tree is not None:
        yield tree
    for arg in tree.args if isinstance(tree, Term) else ():
        yield from parts(arg)


def variables_in(*trees: Tree | None) -> list[Storage]:
    return [each for tree in trees for each in parts(tree) if isinstance(each, Storage)]


@attrs.define(eq=False)
class Action:
    """An assignment, or without a target an effect. As the end of a stretch, a condition or a result."""

    target: Tree | None
    value: Tree | None
    lines: set[int]

    @property
    def reads(self) -> list[Storage]:
        return variables_in(self.target if isinstance(self.target, Term) else None, self.value)

    @property
    def callee(self) -> "Routine | None":
        return self.value.detail if isinstance(self.value, Term) and isinstance(self.value.detail, Routine) else None


@attrs.define(eq=False)
class Stretch:
    """The content of a block. With two ways it takes the first if its end holds, and with none it returns."""

    actions: list[Action]
    end: Action
    ways: list[Block]
    line: int

    @property
    def everything(self) -> list[Action]:
        return [*self.actions, self.end]


@attrs.define(eq=False, repr=False)
class Routine:
    name: str
    line: int
    entry: Block
    stretches: dict[Block, Stretch] = attrs.Factory(dict)
    parameters: list[Storage] = attrs.Factory(list)
    result: Storage | None = None
    """The variable whose type it returns."""

    def graph(self) -> Graph:
        links = [(block, Edge(way), way) for block, stretch in self.stretches.items() for way in stretch.ways]
        return Graph(self.entry, tuple(links))

    def actions(self) -> Iterator[Action]:
        return (action for stretch in self.stretches.values() for action in stretch.everything)

    def entrances(self) -> Counter[Block]:
        return Counter([self.entry, *(way for stretch in self.stretches.values() for way in stretch.ways)])


def regroup(lifted: Lifted, examination: Examination) -> list[Routine]:
    """The first is `main`."""
    routines = {
        function: Routine(function.name, function.span.line - 1 if function.span else 0, function.entry)
        for function in lifted.program.functions
    }
    for function, routine in routines.items():
        routine.stretches = {block: _stretch(block, lifted, routines, examination) for block in function.blocks}
    return list(routines.values())


def _stretch(block: Block, lifted: Lifted, routines: dict[Function, Routine], examination: Examination) -> Stretch:
    trees: dict[Value, Tree] = {}
    actions: list[Action] = []

    def place(address: Value) -> Tree:
        if isinstance(address, Instruction):  # It adds an index to the bank.
            return Term(Op.LOAD, (tree(address.args[0]),))
        assert isinstance(address, Address)
        return address.storage if address.storage in lifted.variables else Term(Op.LOAD, (constant(address.offset),))

    def tree(value: Value) -> Tree:
        return trees.get(value, value)

    for each in block.instructions:
        line = each.span.line - 1 if each.span else -1
        if each.op is Op.LOAD:
            trees[each] = place(each.args[0])
        elif each.op is Op.STORE:
            actions.append(
                Action(place(each.args[0]), tree(each.args[1]), {line} if block in lifted.first_lines else set())
            )
        elif each.callee:
            actions.append(Action(None, Term(Op.CALL, (), line, routines[each.callee]), {line}))
        elif each is not block.terminator:
            assert not isinstance(each.detail, str)
            facts = [examination.operand(each, position) for position in range(len(each.args))]
            is_ordered = all(fact.is_finite if each.op is Op.SNA else not fact.nan for fact in facts)
            term = Term(each.op, tuple(map(tree, each.args)), line, each.detail, examination.result(each), is_ordered)
            trees.update(dict.fromkeys(each.results(), term))
            actions += [] if each.results() else [Action(None, term, {line})]
    end = block.terminator
    lines = {end.span.line - 1} if end.span and end.args else set()
    ways, first_line = [edge.block for edge in end.edges], lifted.first_lines.get(block, -1)
    return Stretch(actions, Action(None, tree(end.args[0]) if end.args else None, lines), ways, first_line)
