"""The few values that a register can hold, where there are only a few.

They tell where a computed jump goes, which registers `rr0` reaches, and where on the stack a return address lies.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from ic11.scripts.meanings import Broken, Indirect, Meaning, Number, Register, Socket
from ic11.scripts.steps import Kind, Node, Procedure, Step
from ic11_emulator.chip.operands import REGISTER_NAMES, SP
from ic11_emulator.game.arithmetic import CONDITIONS, OPERATIONS, rounded_integer, truncated_integer
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.properties import FLAGS
from ic11_emulator.game.tables import INSTRUCTIONS

Values = frozenset[float] | None
"""None is any value."""
_Registers = tuple[Values, ...]

_MOST_VALUES = 130
_MOST_COMBINATIONS = 2000
_FLAG: Values = frozenset({0.0, 1.0})
_CONVERSIONS = {"round": rounded_integer, "trunc": truncated_integer}


class Contents:
    """What holds before each node. A procedure's callers are not told apart."""

    def __init__(self, main: Procedure, *, is_new_chip: bool) -> None:
        self._before: dict[Node, _Registers] = {}
        self._at_return: dict[Procedure, _Registers] = {}
        self._home = {node: procedure for procedure in main.below for node in procedure.nodes}
        self._calls: dict[Procedure, list[Node]] = defaultdict(list)
        for node in self._home:
            if node.step.callee:
                self._calls[node.step.callee].append(node)
        start = tuple(frozenset({0.0}) if is_new_chip or each == SP else None for each in range(len(REGISTER_NAMES)))
        self._before[main.nodes[0]] = start
        waiting = {main.nodes[0]: None}
        while waiting:
            node = next(iter(waiting))
            del waiting[node]
            waiting.update(dict.fromkeys(self._visit(node)))

    def of(self, operand: Meaning, node: Node) -> Values:
        """None of them at a node that is never reached."""
        return _values(operand, self._before[node]) if node in self._before else frozenset()

    def _visit(self, node: Node) -> Iterator[Node]:
        """Pass its registers on, and give the nodes that must be visited again."""
        step, registers = node.step, self._before[node]
        if step.kind is Kind.RETURN:
            home = self._home[node]
            old = self._at_return.get(home)
            self._at_return[home] = _joined(old, registers)
            if self._at_return[home] != old:
                yield from (call for call in self._calls[home] if call in self._before)
        elif step.callee:
            yield from self._offer(step.callee.nodes[0], registers)
            if returned := self._at_return.get(step.callee):
                is_indirect = any(isinstance(each.target, Indirect) for each in step.callee.steps)
                written = range(len(registers)) if is_indirect else step.callee.writes
                after = tuple(returned[each] if each in written else registers[each] for each in range(len(registers)))
                yield from self._offer(node.successors[0], after)
        elif step.kind is Kind.TEST:
            for successor, holds in zip(node.successors, (True, False), strict=True):
                if narrowed := _given(step, registers, holds):
                    yield from self._offer(successor, narrowed)
        else:
            for successor in node.successors:
                yield from self._offer(successor, _after(step, registers))

    def _offer(self, node: Node, registers: _Registers) -> Iterator[Node]:
        old = self._before.get(node)
        self._before[node] = _joined(old, registers)
        if self._before[node] != old:
            yield node


def _bounded(values: frozenset[float]) -> Values:
    return None if len(values) > _MOST_VALUES or any(value != value for value in values) else values


def _union(*choices: Values) -> Values:
    known = [each for each in choices if each is not None]
    return _bounded(frozenset().union(*known)) if len(known) == len(choices) else None


def _joined(old: _Registers | None, new: _Registers) -> _Registers:
    return new if old is None else tuple(a if a is b else _union(a, b) for a, b in zip(old, new, strict=True))


def reached_by(number: Values) -> list[int]:
    """The registers that an index with these values can select. Any other value faults."""
    everything = range(len(REGISTER_NAMES))
    return list(everything) if number is None else sorted({*map(rounded_integer, number)}.intersection(everything))


def _values(operand: Meaning, registers: _Registers) -> Values:
    match operand:
        case Number(value):
            return _bounded(frozenset({value}))
        case Socket() | Broken():
            return None
    own = registers[operand.number]
    values = own if isinstance(operand, Register) else _union(*(registers[each] for each in reached_by(own)))
    if values is None or operand.rounding is None:
        return values
    return frozenset(float(_CONVERSIONS[operand.rounding](value)) for value in values)


def _combinations(operands: tuple[Meaning, ...], registers: _Registers) -> list[tuple[float, ...]] | None:
    choices = [_values(operand, registers) for operand in operands]
    known = [each for each in choices if each is not None]
    combinations = list(itertools.islice(itertools.product(*known), _MOST_COMBINATIONS))
    return combinations if len(known) == len(choices) and len(combinations) < _MOST_COMBINATIONS else None


def _result(step: Step, registers: _Registers) -> Values:
    if step.mnemonic == "select":
        return _union(*(_values(each, registers) for each in step.sources[1:]))
    if step.mnemonic in OPERATIONS and (combinations := _combinations(step.sources, registers)) is not None:
        try:
            return _bounded(frozenset(OPERATIONS[step.mnemonic](*each) for each in combinations))
        except Fault:
            return None
    masks = (_values(each, registers) for each in step.sources if step.mnemonic == "and")
    if mask := next((max(each) for each in masks if each and min(each) >= 0), None):
        return _bounded(frozenset(map(float, range(int(min(mask, _MOST_VALUES)) + 1))))
    reads_flag = step.mnemonic == "l" and isinstance(logic := step.operands[2], Number) and logic.word in FLAGS
    return _FLAG if reads_flag or INSTRUCTIONS[step.mnemonic].condition else None


def _after(step: Step, registers: _Registers) -> _Registers:
    after = list(registers)
    if step.moves_sp and (depths := registers[SP]) is not None:
        change = 1 if step.kind is Kind.SAVE or step.mnemonic == "push" else -1
        after[SP] = frozenset(depth + change for depth in depths)
    if isinstance(step.target, Register):
        after[step.target.number] = _result(step, registers)
    elif isinstance(step.target, Indirect):
        for each in reached_by(registers[step.target.number]):
            after[each] = _union(registers[each], _result(step, registers))
    return tuple(after)


def _given(test: Step, registers: _Registers, holds: bool) -> _Registers | None:
    """The registers on one way out of a test, or None if it cannot be taken."""
    combinations = _combinations(test.operands, registers) if test.mnemonic in CONDITIONS else None
    if combinations is None:
        return registers
    fitting = [each for each in combinations if CONDITIONS[test.mnemonic](*each) == holds]
    narrowed = list(registers)
    for position, operand in enumerate(test.operands):
        if isinstance(operand, Register) and operand.rounding is None:
            narrowed[operand.number] = frozenset(each[position] for each in fitting)
    return tuple(narrowed) if fitting else None
