"""What is known of the values and cells of a program on one route through it."""

from collections.abc import Iterable

import attrs

from ic11.ir.nodes import ONE, ZERO, Address, Constant, FunctionAddress, Instruction, Literal, Value, constant
from ic11.ir.operations import MIRRORED, TESTS, Op
from ic11.lint.origins import Content
from ic11_emulator.game.faults import Fault

Datum = Value | Content
"""A number or an address, or else the name of an unknown: the value or the cell in which it first stood."""


def is_known(datum: Datum | None) -> bool:
    return isinstance(datum, Constant | Address | FunctionAddress)


def truth_of(datum: Datum) -> bool | None:
    return datum is not ZERO if is_known(datum) else None


@attrs.define
class Knowledge:
    values: dict[Value, Datum] = attrs.Factory(dict)
    """A value that is missing stands for itself."""
    cells: dict[Address, Literal | None] = attrs.Factory(dict)
    """Those that differ from their initial values. None is an unknown."""

    def copy(self) -> "Knowledge":
        return Knowledge(dict(self.values), dict(self.cells))

    def __getitem__(self, value: Value) -> Datum:
        return self.values.get(value, value)

    def load(self, cell: Address) -> Datum:
        return self._content(cell) or Content(cell)

    def store(self, cell: Address, datum: Datum | None) -> None:
        old = Content(cell)
        if old in self.values.values():
            self.values = {value: each for value, each in self.values.items() if each != old}
        self.set_cell(cell, datum if isinstance(datum, Literal) else None)

    def set_cell(self, cell: Address, content: Literal | None) -> None:
        if content is _initial(cell):
            self.cells.pop(cell, None)
        else:
            self.cells[cell] = content

    def _content(self, cell: Address) -> Literal | None:
        return self.cells[cell] if cell in self.cells else _initial(cell)

    def forget(self, values: Iterable[Value]) -> None:
        for value in values:
            self.values.pop(value, None)

    def common_with(self, other: "Knowledge") -> "Knowledge":
        common = Knowledge({value: datum for value, datum in self.values.items() if other[value] == datum})
        for cell in self.cells | other.cells:
            content = self._content(cell)
            common.set_cell(cell, content if content is other._content(cell) else None)
        return common

    def learn(self, datum: Datum, truth: bool) -> None:
        """A branch on an unknown has gone one way."""
        if isinstance(datum, Instruction) and datum.op in (Op.SEQ, Op.SNE):
            left, right = (self[arg] for arg in datum.args)
            unknown, other = (right, left) if is_known(left) else (left, right)
            if other is ZERO and not is_known(unknown):
                self.learn(unknown, truth != (datum.op is Op.SEQ))
            elif isinstance(other, Constant) and not is_known(unknown) and truth == (datum.op is Op.SEQ):
                self.assume(unknown, other)
        if not truth or (isinstance(datum, Instruction) and datum.op in TESTS):
            self.assume(datum, ONE if truth else ZERO)

    def assume(self, unknown: Datum, number: Constant) -> None:
        self.values.update({value: number for value, datum in self.values.items() if datum == unknown})
        if isinstance(unknown, Content):
            self.set_cell(unknown.address, number)
        elif not isinstance(unknown, Literal):
            self.values[unknown] = number

    def compute(self, instruction: Instruction) -> Datum:
        """The result of a pure operation."""
        op, args = instruction.op, [self[arg] for arg in instruction.args]
        if op is Op.MOVE:
            return args[0]
        if op is Op.SELECT and (truth := truth_of(args[0])) is not None:
            return args[1 if truth else 2]
        match args:
            case [Address(storage, offset), Constant(step)] if op in (Op.ADD, Op.SUB) and step.is_integer():
                return storage.at(offset + int(step if op is Op.ADD else -step))
            case [Address() as left, Address() as right] if left.storage is right.storage:
                if op in MIRRORED or op is Op.SUB:
                    args = [constant(left.offset), constant(right.offset)]
            case [left, right] if op in (Op.SEQ, Op.SNE) and is_known(left) and is_known(right) and ZERO in args:
                return ONE if (left is right) == (op is Op.SEQ) else ZERO
        numbers = [arg.value for arg in args if isinstance(arg, Constant)]
        try:
            return constant(op.evaluate(*numbers)) if len(numbers) == len(args) else instruction
        except Fault:
            return instruction


def _initial(cell: Address) -> Literal | None:
    initial = cell.storage.initial
    return initial[cell.offset] if 0 <= cell.offset < len(initial) else None
