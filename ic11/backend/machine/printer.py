"""The text form of machine code. `parser.py` reads it back.

    arrays r0,r1
    header 2
    reserved 256
    setting $limit 5
    b0: name=main
      l r2 d0 Temperature
      jal b2 reads=r2,sp writes=r2
      if lt r2 $limit then b1 else end opposite=ge tested=0..9,whole
    b1: depth=1
      move rr2 1
      goto b0
    b2: name=twice pinned
      add r2 r2 r2
      goto ra(r2,sp)

Lines are IC10's, with these operands besides: a block, `id:r0` for a device by its id, and `packed:8(b1,b2)` for line
numbers of 8 bits each. The first block is the entry, and `end` stops the chip. A jump through a register lists those
that are needed where it lands. What IC10 does not show follows as `key=value`.
"""

import json
from collections.abc import Iterator

from ic11.analysis.bitsets import members
from ic11.analysis.lattice import ANYTHING, Fact
from ic11.backend.machine.code import Code, Device, Label, Line, Operand, Packed, Register, Return, Target
from ic11.ir.nodes import Setting
from ic11.ir.printer import format_number
from ic11.ir.selectors import name_of


def format_code(code: Code) -> str:
    return "".join(f"{line}\n" for line in _Printer(code).lines())


class _Printer:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.labels = sorted(code.labels, key=lambda label: label is not code.entry)
        self.names = {label: f"b{number}" for number, label in enumerate(self.labels)} | {code.stop: "end"}
        self.settings: dict[Setting, str] = {}

    def lines(self) -> Iterator[str]:
        blocks = [line for label in self.labels for line in self.block(label)]
        if self.code.array_registers:
            yield f"arrays {_registers(self.code.array_registers)}"
        if self.code.header_lines:
            yield f"header {self.code.header_lines}"
        if self.code.first_own_cell:
            yield f"reserved {self.code.first_own_cell}"
        for setting, name in self.settings.items():
            yield f"setting {name} {format_number(setting.default)}"
        yield from blocks

    def block(self, label: Label) -> Iterator[str]:
        yield f"{self.names[label]}:{_notes(name=label.name, depth=label.depth)}{' pinned' * label.is_pinned}"
        for line in label.lines:
            yield f"  {self.line(line)}"
        assert label.next
        if (condition := label.condition) and label.taken:
            test = " ".join([condition.name, *map(self.operand, condition.operands)])
            notes = _notes(opposite=condition.opposite, tested=_fact(condition.tested))
            yield f"  if {test} then {self.target(label.taken)} else {self.target(label.next)}{notes}"
        else:
            yield f"  goto {self.target(label.next)}"

    def line(self, line: Line) -> str:
        words = [line.mnemonic, *map(self.operand, line.operands, line.kinds)]
        text = None if line.text is None else json.dumps(line.text)
        reads, writes = _registers(line.also_reads), _registers(line.also_writes)
        return " ".join(words) + _notes(text=text, reads=reads, writes=writes)

    def target(self, target: Target) -> str:
        return f"{target.link}({_registers(target.results)})" if isinstance(target, Return) else self.names[target]

    def operand(self, operand: Operand, kind: str = "value") -> str:
        match operand:
            case float():
                return name_of(kind, operand) or format_number(operand)
            case Label():
                return self.names[operand]
            case Packed(labels, width):
                return f"packed:{width}({','.join(self.names[label] for label in labels)})"
            case Setting(name):
                if operand not in self.settings:  # Two files may each have a static one of this name.
                    is_taken = f"${name}" in self.settings.values()
                    self.settings[operand] = f"${name}.{len(self.settings)}" if is_taken else f"${name}"
                return self.settings[operand]
            case Device(selector, is_id, connection):
                device = "db" if selector is None else ("id:" if is_id else "d") + self.operand(selector)
                return device if connection is None else f"{device}:{connection}"
        return str(operand)


def _notes(**values: object) -> str:
    return "".join(f" {key}={value}" for key, value in values.items() if value)


def _registers(mask: int) -> str:
    return ",".join(str(Register(index)) for index in members(mask))


def _fact(fact: Fact) -> str:
    if fact == ANYTHING:
        return ""
    return f"{format_number(fact.low)}..{format_number(fact.high)}{',whole' * fact.whole}{',nan' * fact.nan}"
