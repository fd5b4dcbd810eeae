"""Blocks of `asm` that go wrong if they are split, copied carelessly, or not given the registers that they name."""

import re

from ... import readings
from .. import model, statements
from ..draft import Draft
from ..expressions import constant_of, find_part, number, spell, test

_LABELS = ("again", "end", "main", "loop", "skip", "work1", "else1")
"""Some are names that the compiler might give to labels of its own."""
_TEXTS = ("a  b", " Tank   2 ", "end: 1", "Hall:", "r0 ra push")
_RELATIONS = ("lt", "le", "gt", "ge", "eq", "ne")
_OPPOSITES = {"add %": "sub %", "sub %": "add %", "min %": "max %", "s d0": "s d1"}
_OPPOSITES |= {f"br{name} %": f"br{_RELATIONS[at - 2]} %" for at, name in enumerate(_RELATIONS)}


class _Block:
    """The text of one statement. Its output, `%0`, has a value before any of these lines runs."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.labels = draft.random.sample(_LABELS, len(_LABELS))
        self.inputs = [self._input() for _ in range(draft.between(0, 2))]
        self.clobbers = ["memory"] * draft.chance(0.2)
        self.lines = [line for _ in range(draft.pick(1, 1, 2)) for line in draft.one_of(_STRUCTURES, self)]
        self.lines += self.step() * draft.chance(0.3)

    def _input(self) -> str:
        constraint = self.draft.pick("r", "r", "g", "i")
        value = constant_of(self.draft, model.SMALL) if constraint == "i" else number(self.draft, 0)
        return f'"{constraint}"({value})'

    def operand(self) -> str:
        return self.draft.pick(*(f"%{at + 1}" for at in range(len(self.inputs))), str(self.draft.pick(1, 2, 10, -0.5)))

    def condition(self) -> str:
        return f"{self.draft.pick(*_RELATIONS)} %0 {self.operand()}"

    def step(self) -> list[str]:
        """One line that neither jumps nor needs a register."""
        draft, hashed = self.draft, f'HASH(\\"{self.draft.pick(*_TEXTS)}\\")'
        lines = [f"{name} %0 %0 {self.operand()}" for name in ("add", "add", "sub", "min", "max")]
        lines += [f"move %0 {self.operand()}", f"move %0 {hashed}"]
        lines += [] if draft.signature.is_pure else ["s d0 Setting %0", f"s d0 Setting {hashed}"]
        lines += [] if draft.signature.is_pure or draft.has_tasks else ["yield"]
        return [draft.pick(*lines) + draft.pick(*[""] * 9, " # skip: j end")]

    def steps(self) -> list[str]:
        return [line for _ in range(self.draft.pick(1, 1, 2)) for line in self.step()]

    def clobber(self, *registers: str) -> str:
        self.clobbers.append(self.draft.pick(*registers))
        return self.clobbers[-1]

    def statement(self, target: str) -> str:
        """`target` has a value already. The output is written before the inputs are read, hence the `&`."""
        draft, lines, inputs = self.draft, self.lines, self.inputs
        early = "&" * (bool(inputs) or draft.chance(0.3))
        output = f'"={early}r"({target})'
        if draft.chance(0.5):
            output = f'"+{early}r"({target})'
        elif draft.chance(0.5):
            inputs = [*inputs, f'"0"({draft.pick(target, number(draft, 0))})']
        else:
            lines = [f"move %0 {self.operand()}", *lines]
        text = "\\n".join(lines)
        if draft.chance(0.15):
            text, output = text.replace("%0", "%[out]"), f"[out] {output}"
        clobbers = ", ".join(f'"{name}"' for name in dict.fromkeys(self.clobbers))
        return f'asm("{text}" : {output} : {", ".join(inputs)} : {clobbers}'.rstrip(": ") + ");"


def _straight_lines(draft: Draft, block: _Block) -> list[str]:
    return block.steps()


def _relative_branch(draft: Draft, block: _Block) -> list[str]:
    """A label is a line too, and counts."""
    skipped = block.steps() if draft.chance(0.8) else _branch_to_label(draft, block)
    return [f"br{block.condition()} {len(skipped) + 1}", *skipped]


def _branch_to_label(draft: Draft, block: _Block) -> list[str]:
    label, pin = block.labels.pop(), f"d{readings.LOOSE_PIN}"
    if draft.chance(0.2):
        return [f"bdns {pin} {label}", f"l %0 {pin} Pressure", f"{label}:"]
    return [f"b{block.condition()} {label}", *block.steps(), f"{label}:"]


def _inner_loop(draft: Draft, block: _Block) -> list[str]:
    counter, label, rounds = block.clobber("r0", "r1", "r15"), block.labels.pop(), draft.between(1, 3)
    body = [*block.step(), f"add {counter} {counter} 1"]
    if draft.chance(0.3):
        return [f"move {counter} 0", *body, f"brlt {counter} {rounds} -{len(body)}"]
    return [f"move {counter} 0", f"{label}:", *body, f"blt {counter} {rounds} {label}"]


def _push_and_pop(draft: Draft, block: _Block) -> list[str]:
    if draft.chance(0.7):
        return [f"push {block.operand()}", *block.step() * draft.chance(0.5), "pop %0"]
    scratch = block.clobber("r0", "r1", "r15")
    return ["push %0", f"push {block.operand()}", "peek %0", f"pop {scratch}", f"pop {scratch}", f"sub %0 %0 {scratch}"]


def _scratch_register(draft: Draft, block: _Block) -> list[str]:
    scratch = block.clobber("ra", "ra", "ra", "r0", "r1", "r15")
    return [f"move {scratch} {block.operand()}", f"add %0 %0 {scratch}"]


def _inner_call(draft: Draft, block: _Block) -> list[str]:
    routine, end, back = block.labels.pop(), block.labels.pop(), block.clobber("ra")
    calls = [draft.pick(f"jal {routine}", f"bltal %0 {block.operand()} {routine}") for _ in range(draft.pick(1, 2))]
    return [*calls, f"j {end}", f"{routine}:", *block.step(), f"j {back}", f"{end}:"]


_STRUCTURES = {
    _straight_lines: 1,
    _relative_branch: 3,
    _branch_to_label: 2,
    _inner_loop: 1,
    _push_and_pop: 2,
    _scratch_register: 1.5,
    _inner_call: 1,
}


def assembly(draft: Draft) -> None:
    draft.one_of(_USES)


def block_on(draft: Draft, target: str) -> str:
    return _Block(draft).statement(target)


def _new_variable(draft: Draft) -> model.Variable:
    name = draft.name("made")
    draft.write(f"num {name} = {number(draft, 0)};")
    return draft.add(name, model.REAL)


def _on_any_cell(draft: Draft) -> None:
    part = find_part(draft, lambda type_: type_ == model.REAL, to_write=True)
    draft.write(block_on(draft, spell(draft, part)))
    statements.show(draft, part.variable)


def _in_short_loop(draft: Draft) -> None:
    variable, counter = _new_variable(draft), draft.name("i")
    head = f"for (int {counter} = 0; {counter} < {draft.between(1, 3)}; {counter}++)"
    draft.write(f"{head} {block_on(draft, variable.name)}")
    statements.show(draft, variable)


def _in_twin_arms(draft: Draft) -> None:
    """The two blocks differ in one line, or not at all."""
    variable = _new_variable(draft)
    first = second = block_on(draft, variable.name)
    if matches := list(re.finditer("|".join(_OPPOSITES), first)):
        match = draft.pick(matches[0], *matches)
        second = first[: match.start()] + _OPPOSITES[match[0]] + first[match.end() :]
    draft.write(f"if ({test(draft)}) {first}")
    draft.write(f"else {second}")
    statements.show(draft, variable)


def _single_line(draft: Draft) -> None:
    """Without `&`, the output may share a register with an input."""
    name, first, second = draft.name("made"), number(draft, 0), number(draft, 0)
    draft.write(f'num {name}; asm("sub %0 %1 %2" : "=r"({name}) : "r"({first}), "r"({second}));')
    draft.add(name, model.REAL)


def _two_outputs(draft: Draft) -> None:
    """They change places."""
    first, second = _new_variable(draft), _new_variable(draft)
    outputs = f'"=r"({first.name}), "=r"({second.name})'
    draft.write(f'asm("add %0 %0 1" : {outputs} : "0"({second.name}), "1"({first.name}));')
    statements.show(draft, first)


_USES = {_on_any_cell: 3, _in_short_loop: 1.5, _in_twin_arms: 2, _single_line: 0.7, _two_outputs: 0.4}
