"""Replaces a chain of tests of one register, as a `switch` makes, with a single jump.

Only the program's entry function is rewritten: elsewhere, a jump through a register must mean a return.
"""

from collections.abc import Iterator
from typing import NamedTuple

import attrs

from ic11.analysis.lattice import Fact
from ic11.backend.machine.code import Code, Label, Line, Operand, Packed, Register, Return
from ic11.backend.machine.liveness import Liveness
from ic11.backend.shorten.jumps import body_of
from ic11.ir.passes import PassContext, Switch, define_pass
from ic11_emulator.game.limits import WORD_BITS


class _Chain(NamedTuple):
    tests: list[Label]
    register: Register
    fact: Fact
    cases: dict[float, Label]
    default: Label

    def target(self, value: float) -> Label:
        return self.cases.get(value, self.default)

    def replace(self, code: Code, through: Register) -> None:
        liveness, head = Liveness(code), self.tests[0]
        needed = liveness.at(self.default)
        for target in self.cases.values():
            needed |= liveness.at(target)
        head.condition, head.taken, head.next = None, None, Return(through, needed)


def _find_chains(code: Code) -> Iterator[_Chain]:
    predecessors = code.predecessors()
    seen: set[Label] = set()
    body = set(body_of(code.entry))
    for head in [label for label in code.labels if label in body]:
        tests: list[Label] = []
        cases: dict[float, Label] = {}
        label, first = head, head.condition
        while label not in seen and (test := label.condition) and first and test.name in ("eq", "ne"):
            equal, other = (label.taken, label.next) if test.name == "eq" else (label.next, label.taken)
            value, continues = test.operands[1], label is head or (not label.lines and len(predecessors[label]) == 1)
            if not (continues and test.operands[0] == first.operands[0] and isinstance(value, float)):
                break
            assert isinstance(equal, Label) and isinstance(other, Label)
            tests.append(label)
            seen.add(label)
            cases.setdefault(value, equal)
            label = other
        if len(tests) > 1 and first and isinstance(register := first.operands[0], Register):
            yield _Chain(tests, register, first.tested, cases, label)


@define_pass(Switch.JUMPS)
def jump_by_state(code: Code, context: PassContext) -> None:
    """A variable that is only ever set to numbers, for one chain to test, can hold the line to go to instead."""
    for chain in _find_chains(code):
        setters = _find_setters(code, chain)
        if setters and context.choices.pays("state as line", chain.tests[0].span, len(chain.tests) - 1.5):
            for label, index in setters:
                line = label.lines[index]
                kept = 2 if line.mnemonic == "select" else 1
                values = [chain.target(each) if isinstance(each, float) else each for each in line.operands[kept:]]
                label.lines[index] = attrs.evolve(line, operands=(*line.operands[:kept], *values))
            chain.replace(code, chain.register)
            code.drop_unreachable()
            return  # Its jump hides from this analysis where the next chain's register may go.


def _find_setters(code: Code, chain: _Chain) -> list[tuple[Label, int]] | None:
    """The lines whose values reach the chain, if they give only numbers and nothing else reads those."""
    register, predecessors = chain.register, code.predecessors()
    if register.bit & code.array_registers:
        return None
    setters: dict[tuple[Label, int], None] = {}
    carrying: set[tuple[Label, int]] = set()
    pending = [(chain.tests[0], len(chain.tests[0].lines))]
    while pending:  # Backwards from the chain.
        label, index = place = pending.pop()
        if place in carrying:
            continue
        carrying.add(place)
        if index == 0:
            if label is code.entry:
                return None
            pending += [(source, len(source.lines)) for source in predecessors[label]]
            continue
        line = label.lines[index - 1]
        if line.writes & register.bit:
            if not _sets_state(line, register):
                return None
            setters[label, index - 1] = None
        if not line.writes & register.bit or line.reads & register.bit:
            pending.append((label, index - 1))
    return list(setters) if _only_chain_reads(list(setters), chain) else None


def _sets_state(line: Line, register: Register) -> bool:
    match line:
        case Line("move", (_, float())):
            return True
        case Line("select", (_, test, *values)) if test != register:
            return all(isinstance(value, float) or value == register for value in values)
    return False


def _only_chain_reads(setters: list[tuple[Label, int]], chain: _Chain) -> bool:
    bit = chain.register.bit
    seen: set[tuple[Label, int]] = set()
    pending = [(label, index + 1) for label, index in setters]
    while pending:  # Forwards from the setters.
        label, index = place = pending.pop()
        if place in seen or place in setters:
            continue
        seen.add(place)
        if index < len(label.lines):
            if label.lines[index].reads & bit:
                return False
            pending += [] if label.lines[index].writes & bit else [(label, index + 1)]
        elif label.condition and label.condition.reads & bit and label not in chain.tests:
            return False
        else:
            pending += [(successor, 0) for successor in label.successors]
    return True


@define_pass(Switch.JUMPS)
def jump_by_table(code: Code, context: PassContext) -> None:
    """Look the target up in a literal that holds one line number for each value: `mul`, `ext`, `j`."""
    if context.options.emit_labels:  # Each label would take a line, and shift the numbers.
        return
    most_lines = code.header_lines + sum(label.size + 1 for label in code.labels)
    for chain in list(_find_chains(code)):
        fact, spare = chain.fact, code.unused_register()
        if not (spare and fact.whole and not fact.nan and all(value % 1 == 0 for value in chain.cases)):
            continue
        low, high = max(fact.low, min(chain.cases) - 1), min(fact.high, max(chain.cases) + 1)
        width = WORD_BITS // max(int(high - low) + 1, 2)
        steps: list[tuple[str, tuple[Operand, ...]]] = [("clamp", (low, high))] * ((low, high) != fact[:2])
        steps += [("add", (-low,))] * (low != 0) + [("mul", (float(width),))]
        if (
            most_lines < 1 << width
            and high > low
            and context.choices.pays("jump table", chain.tests[0].span, len(chain.tests) - len(steps) - 2)
        ):
            head, source = chain.tests[0], chain.register
            for mnemonic, operands in steps:
                head.lines.append(Line(mnemonic, (spare, source, *operands), head.span))
                source = spare
            table = Packed(tuple(chain.target(value) for value in range(int(low), int(high) + 1)), width)
            head.lines.append(Line("ext", (spare, table, spare, float(width)), head.span))
            chain.replace(code, spare)
    code.drop_unreachable()
