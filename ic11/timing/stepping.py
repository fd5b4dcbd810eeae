"""Runs a line of IC10 without a world: on the few values that a cell may hold, and down both sides of a branch.

This is enough to count the rounds of a `for` loop, and to follow calls, returns and computed jumps.
"""

import functools
import itertools
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from ic11_emulator.game.arithmetic import CONDITIONS, OPERATIONS
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import REGISTER_COUNT, WORD_BITS
from ic11_emulator.program import literals
from ic11_emulator.program.loader import Program

Values = frozenset[float] | None
"""What an operand may be. None is anything."""
Cell = str | float
"""The name of a register, or an address in the stack."""
Cells = Mapping[Cell, frozenset[float]]
"""A cell that is missing may hold anything."""

_MOST_VALUES = 32
_MOST_CALLS = 6
_LARGEST_KEPT = 1 << 16
"""A larger number in the stack is no count and no line, and tables of hashes would slow every step."""
_REGISTERS = {f"r{number}": f"r{number}" for number in range(REGISTER_COUNT)}
_REGISTERS |= {"sp": "sp", "r16": "sp", "ra": "ra", "r17": "ra"}
_INDIRECT = re.compile(r"r(r+[0-9]+)")


class Place(NamedTuple):
    line: int
    returns: tuple[int, ...] = ()
    """Where the latest calls return to. It keeps apart what is known in two calls of one function."""


class Step(NamedTuple):
    place: Place
    cells: Cells
    pauses: bool = False


@attrs.define
class Usage:
    """What a line has been seen to do."""

    reads: set[Cell] = attrs.Factory(set)
    writes: set[Cell] = attrs.Factory(set)
    targets: dict[Place, None] = attrs.Factory(dict)
    was_decided: bool = False
    """Whether it ever had only one way on."""


class UnknownTarget(Exception):
    """A jump goes to a line that cannot be worked out."""

    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


def merge(first: Cells, second: Cells) -> Cells:
    """What is known if either may be the case."""
    if first == second:
        return first
    merged = {}
    for cell, values in first.items():
        if (others := second.get(cell)) is values:
            merged[cell] = values
        elif others is not None and len(union := values | others) <= _MOST_VALUES:
            merged[cell] = union
    return merged


def successors(program: Program, place: Place, cells: Cells, usage: Usage) -> list[Step]:
    """Everything that may follow from running one line."""
    steps = list(_Line(program, place, cells, usage).run())
    for step in steps:
        usage.targets[step.place] = None
    usage.was_decided |= len(steps) == 1
    return steps


def within(bounds: range) -> Values:
    return _few(map(float, bounds[: _MOST_VALUES + 1]))


def _few(values: Iterable[float]) -> Values:
    result = frozenset(values)
    return result if 0 < len(result) <= _MOST_VALUES and all(map(math.isfinite, result)) else None


@functools.lru_cache(maxsize=1024)
def _literal(token: str) -> Values:
    number = literals.number(token)
    return None if number is None else _few([number])


def _either(choices: Iterable[Values]) -> Values:
    choices = list(choices)
    return None if None in choices else _few(value for choice in choices for value in choice or ())


def _apply(operation: Callable[..., float], operands: Sequence[Values]) -> Values:
    if None in operands:
        return None
    try:
        return _few(itertools.starmap(operation, itertools.product(*(values or () for values in operands))))
    except Fault:
        return None


class _Line:
    def __init__(self, program: Program, place: Place, cells: Cells, usage: Usage) -> None:
        self.program, self.place, self.cells, self.usage = program, place, cells, usage
        statement = program.statements[place.line]
        self.mnemonic, self.operands, self.signature = statement.mnemonic, statement.operands, statement.signature

    def run(self) -> Iterator[Step]:
        if self.signature.is_jump:
            yield from self.branch()
            return
        self.move_stack()
        if self.signature.operands[:1] in (("dest",), ("inout",)):
            self.assign(self.registers(self.operands[0]), self.result(), str)
        if self.mnemonic != "hcf":
            yield Step(Place(self.place.line + 1, self.place.returns), self.cells, self.mnemonic in ("yield", "sleep"))

    def registers(self, token: str) -> list[Cell] | None:
        """Those that a token such as `r3` or `rr3` may name."""
        if token in _REGISTERS:
            return [_REGISTERS[token]]
        numbers = self.read(match[1]) if (match := _INDIRECT.fullmatch(token)) else None
        if numbers is None:
            return None
        return [_REGISTERS.get(name, name) for name in (f"r{number:.0f}" for number in numbers)]

    def read(self, token: str) -> Values:
        if token in _REGISTERS:
            self.usage.reads.add(_REGISTERS[token])
            return self.cells.get(_REGISTERS[token])
        if token in self.program.labels:
            return _few([float(self.program.labels[token])])
        if token in self.program.defines:
            return _few([self.program.defines[token].value])
        return _literal(token) or self.fetch(self.registers(token))

    def fetch(self, cells: Collection[Cell] | None) -> Values:
        self.usage.reads.update(cells or ())
        return None if cells is None else _either(map(self.cells.get, cells))

    def assign(self, targets: Iterable[Cell] | None, values: Values, kind: type[Cell]) -> None:
        """Write one of the targets, or one of the cells of a kind if there is no telling which."""
        if targets is None:  # No array reaches sp or ra.
            kept = (cell for cell in self.cells if not isinstance(cell, kind) or cell in ("sp", "ra"))
            self.cells = {cell: self.cells[cell] for cell in kept}
            return
        if kind is float and values and max(map(abs, values)) > _LARGEST_KEPT:
            values = None
        targets, cells = list(targets), dict(self.cells)
        self.usage.writes.update(targets)
        for target in targets:
            old = cells.pop(target, None)
            if new := values if len(targets) == 1 else _either([old, values]):
                cells[target] = new
        self.cells = cells

    def stack_pointer_plus(self, offset: int) -> Values:
        return _apply(lambda pointer: pointer + offset, [self.read("sp")])

    def move_stack(self) -> None:
        match self.mnemonic, self.operands:
            case "push", [value]:
                self.assign(self.read("sp"), self.read(value), float)
                self.assign(["sp"], self.stack_pointer_plus(1), str)
            case "pop", _:
                self.assign(["sp"], self.stack_pointer_plus(-1), str)
            case ("poke", [address, value]) | ("put", ["db", address, value]):
                self.assign(self.read(address), self.read(value), float)
            case "clr", ["db"]:
                self.assign(None, None, float)

    def result(self) -> Values:
        sources = [self.read(token) for token in self.operands[self.mnemonic != "ins" :]]
        match self.mnemonic, sources:
            case "pop", _:
                return self.fetch(self.read("sp"))
            case "peek", _:
                return self.fetch(self.stack_pointer_plus(-1))
            case "get", [_, addresses] if self.operands[1] == "db":
                return self.fetch(addresses)
            case "select", [None, chosen, other]:
                return _either([chosen, other])
            case "ext", [table, None, frozenset() as widths] if self.feeds_a_jump():
                offsets = _few(field * width for width in widths for field in range(int(WORD_BITS // max(width, 1))))
                return _apply(OPERATIONS["ext"], [table, offsets, widths])
        values = _apply(OPERATIONS[self.mnemonic], sources) if self.mnemonic in OPERATIONS else None
        return values or (_few([0.0, 1.0]) if self.signature.condition in CONDITIONS else None)

    def feeds_a_jump(self) -> bool:
        """A `switch` takes its target from a table of equal fields in one literal."""
        following = self.program.statements[self.place.line + 1 : self.place.line + 2]
        return any((each.mnemonic, each.operands) == ("j", self.operands[:1]) for each in following)

    def branch(self) -> Iterator[Step]:
        line, before = self.place.line, self.cells
        for is_taken in (True, False):
            self.cells = before
            if not self.assume(is_taken):
                continue
            if is_taken:
                yield from self.jump(line if self.signature.is_relative else 0)
            else:
                yield Step(self.place._replace(line=line + 1), self.cells)

    def assume(self, outcome: bool) -> bool:
        """Keep only the values that give this outcome. Tells whether any do."""
        tokens, condition = self.operands[:-1], self.signature.condition
        if condition is None:
            return outcome
        operands = [self.read(token) for token in tokens]
        if operands == [None] and (condition, outcome) in (("eqz", True), ("nez", False)):
            operands = [_few([0.0])]  # The compiler reuses such a zero, for example to start a counter.
        if condition not in CONDITIONS or None in operands:
            return True
        combinations = itertools.product(*(values or () for values in operands))
        fitting = [each for each in combinations if CONDITIONS[condition](*each) == outcome]
        for token, values in zip(tokens, zip(*fitting, strict=True), strict=False):
            if token in _REGISTERS:
                self.cells = {**self.cells, _REGISTERS[token]: frozenset(values)}
        return bool(fitting)

    def jump(self, base: int) -> Iterator[Step]:
        line, returns = self.place
        token = self.operands[-1]
        targets = self.read(token)
        if targets is None and token == "ra" and returns:  # It was saved in a cell that has since been lost track of.
            targets = _few([float(returns[-1])])
        if targets is None:
            raise UnknownTarget(line)
        is_call = self.signature.link
        if is_call:
            self.assign(["ra"], _few([line + 1.0]), str)
        for target in sorted(base + round(each) for each in targets):
            pending = returns[:-1] if returns[-1:] == (abs(target),) and token in _REGISTERS else returns
            pending = (*pending, line + 1)[-_MOST_CALLS:] if is_call else pending
            yield Step(Place(abs(target), pending), self.cells, pauses=target < 0)
