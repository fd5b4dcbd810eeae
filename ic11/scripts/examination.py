"""What the compiler's analyses say of a lifted script, and where they would assume what only C promises."""

from collections import defaultdict
from collections.abc import Iterator

from ic11.analysis.lattice import ANYTHING, Fact
from ic11.ir.cloning import Cloner, clone_program
from ic11.ir.nodes import Address, Constant, Instruction, Program, Value, constant
from ic11.ir.operations import TESTS, Op
from ic11.optimize.context import Context
from ic11.optimize.memory.promote import promote_locals

_SUMS = (Op.ADD, Op.SUB, Op.LERP)
_SEES_SIGN_OF_ZERO = {Op.DIV: (1,), Op.ATAN2: (0, 1), Op.POW: (0,)}
_FOLDS_INEXACTLY = {Op.EXP, Op.LOG, Op.POW, Op.SIN, Op.COS, Op.TAN, Op.ASIN, Op.ACOS, Op.ATAN, Op.ATAN2}
_HUGE = 1e50
"""No reading comes near this, and the product of a few numbers below it is finite."""


class Examination:
    """It works on a copy, `promoted`, whose variables are values. Instructions are given as they were lifted."""

    def __init__(self, program: Program) -> None:
        self._cloner = Cloner()
        self._cloner.values.update((each, constant(each.default)) for each in program.settings)
        self.promoted = clone_program(program, self._cloner)
        context = Context(self.promoted)
        context.run([promote_locals])
        self._facts = context.facts
        self._homes = {
            each: block
            for function in self.promoted.functions
            for block in function.blocks
            for each in block.instructions
        }
        self._sources = _find_sources(self.promoted)

    def operand(self, instruction: Instruction, position: int) -> Fact:
        copy = self._cloner.values[instruction]
        if not isinstance(copy, Instruction) or copy not in self._homes:
            return ANYTHING
        return self._facts.at(copy.args[position], self._homes[copy])

    def result(self, instruction: Instruction) -> Fact:
        return self._facts[self._cloner.values[instruction]]

    def overflows(self) -> set[int]:
        """Those of the hazards that a test is least likely to meet, since they may take hours to build up."""
        return {each.span.line - 1 for each in self._homes if each.span and self._may_overflow(each)}

    def hazards(self) -> set[int]:
        """The lines, from 0, that the optimiser must take as they are."""
        return {each.span.line - 1 for one in self._homes for each in self._hazards_of(one) if each.span}

    def _hazards_of(self, instruction: Instruction) -> Iterator[Instruction]:
        op, facts = instruction.op, [self._facts.at(arg, self._homes[instruction]) for arg in instruction.args]
        is_folded = op in _FOLDS_INEXACTLY and all(fact.constant is not None for fact in facts)
        may_fault = op.is_bitwise and not all(fact.is_bounded for fact in facts)
        if is_folded or may_fault or self._may_overflow(instruction):
            yield instruction
        for position in _SEES_SIGN_OF_ZERO.get(op, ()):
            if facts[position].admits(0):
                behind = self._behind(instruction.args[position])
                yield from (each for each in behind if isinstance(each, Instruction) and self._may_be_minus_zero(each))

    def _may_be_minus_zero(self, instruction: Instruction) -> bool:
        op = instruction.op
        return op.is_pure and op not in TESTS and not op.is_bitwise and self._facts[instruction].admits(0)

    def _may_overflow(self, instruction: Instruction) -> bool:
        """It takes a huge number, or a value that multiplies itself round a loop."""
        if instruction.op not in (Op.MUL, *_SUMS):
            return False
        behind = [self._behind(arg) for arg in instruction.args]
        if any(self._is_huge(each) for part in behind for each in part):
            return True
        feeds_itself = [instruction in part for part in behind]
        if instruction.op is Op.MUL:
            return any(feeds_itself) and not any(self._facts[arg].is_within(-1, 1) for arg in instruction.args)
        return sum(feeds_itself) > 1

    def _is_huge(self, value: Value) -> bool:
        fact = self._facts[value]
        may_be = isinstance(value, Constant) or (isinstance(value, Instruction) and value.op in (Op.EXP, Op.POW))
        return may_be and fact.is_bounded and max(fact.high, -fact.low) > _HUGE

    def _behind(self, value: Value) -> set[Value]:
        """The value, and all that it is calculated from."""
        found, waiting = {value}, [value]
        while waiting:
            fresh = [each for each in self._sources.get(waiting.pop(), ()) if each not in found]
            found.update(fresh)
            waiting += fresh
        return found


def _find_sources(program: Program) -> dict[Value, list[Value]]:
    """What each value is made of. A load may give whatever is stored anywhere that it may read."""
    sources: dict[Value, list[Value]] = defaultdict(list)
    for instruction in program.instructions():
        if instruction.op is Op.STORE:
            sources[_first_cell(instruction.args[0])].append(instruction.args[1])
        elif instruction.op is Op.LOAD:
            sources[instruction].append(_first_cell(instruction.args[0]))
        elif instruction.op.is_pure and instruction.op not in TESTS:
            sources[instruction] += instruction.args[instruction.op is Op.SELECT :]
        for edge in instruction.edges:
            for parameter, arg in zip(edge.block.parameters, edge.args, strict=True):
                sources[parameter].append(arg)
    return sources


def _first_cell(address: Value) -> Value:
    base = address.args[1] if isinstance(address, Instruction) else address  # An index is added to the bank.
    assert isinstance(base, Address)
    return base.storage.at()
