"""The IR's text form. `parser.py` reads it back.

    pin 0 "StructureGasSensor"
    setting $limit = 5
    global @table[2] = 10, &twice

    function &twice -> 1
      local @scratch[3]
    b0(%0):
      %1 = add.int %0, @scratch+1
      %2 = l.pin 0, Temperature
      branch %2, b1(%1), b1(undefined)
    b1(%3):
      return %3

Values and blocks are numbered afresh, so two programs of the same shape have the same text.
"""

import itertools
import json
import re
from collections.abc import Iterator

from ic11.ir.nodes import (
    UNDEFINED,
    Address,
    Assembly,
    Block,
    Constant,
    Edge,
    Function,
    FunctionAddress,
    Instruction,
    Port,
    Program,
    Setting,
    Storage,
    Value,
)
from ic11.ir.selectors import name_of


def format_program(program: Program) -> str:
    return "\n".join(_Printer(program).lines()).lstrip("\n") + "\n"


class _Printer:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.names: dict[Function | Storage | Setting, str] = {}
        self.taken: set[str] = set()
        self.numbers: dict[Value | Block, int] = {}

    def lines(self) -> Iterator[str]:
        program = self.program
        if program.host != "housing":
            yield f"host {program.host}"
        if program.reserved_cells:
            yield f"reserve {program.reserved_cells}"
        if program.pushes_to_memory:
            yield "pushes_to_memory"
        if program.fast_math:
            yield "fast_math"
        if program.host_prefab:
            yield f"pin db {json.dumps(program.host_prefab)}"
        for pin, prefab in program.pin_prefabs.items():
            yield f"pin {pin} {json.dumps(prefab)}"
        for setting in program.settings:
            yield f"setting{'.int' * setting.integer} {self.value(setting)} = {format_number(setting.default)}"
        for storage in program.globals:
            cells = ", ".join(map(self.value, storage.initial))
            yield f"global {self.name('@', storage)}[{storage.size}] = {cells}"
            if storage.loaded:
                yield f"loaded {self.name('@', storage)}, {storage.loaded.start}, {storage.loaded.stride}"
        if program.image:
            yield "image " + ", ".join("undefined" if each is None else format_number(each) for each in program.image)
        for function in program.functions:
            yield ""
            yield from self.function(function)

    def function(self, function: Function) -> Iterator[str]:
        self.numbers = {block: number for number, block in enumerate(function.blocks)}
        counter = itertools.count()
        for block in function.blocks:
            self.numbers.update(zip(block.parameters, counter, strict=False))
            for instruction in block.instructions:
                self.numbers.update(zip(instruction.results(), counter, strict=False))
        yield f"function {self.name('&', function)} -> {function.result_count}"
        if function.tasks:
            yield f"  tasks {function.tasks}"
        for storage in function.locals:
            yield f"  local {self.name('@', storage)}[{storage.size}]"
        for block in function.blocks:
            yield self.edge(Edge(block, tuple(block.parameters))) + ":"
            for instruction in block.instructions:
                yield "  " + self.instruction(instruction)

    def instruction(self, instruction: Instruction) -> str:
        opcode = instruction.op.mnemonic + ".int" * instruction.integer
        kinds = itertools.chain(instruction.op.operands, itertools.repeat("value"))
        operands = [self.value(arg, kind) for arg, kind in zip(instruction.args, kinds, strict=False)]
        operands += map(self.edge, instruction.edges)
        match instruction.detail:
            case Port(kind, connection):
                opcode += f".{kind}" if connection is None else f".{kind}:{connection}"
            case Assembly(lines, constraints, clobbers):
                texts = ("\n".join(lines), " ".join(constraints), " ".join(clobbers))
                operands[:0] = map(json.dumps, texts)
            case str(text):
                operands.insert(0, json.dumps(text))
        results = ", ".join(map(self.value, instruction.results()))
        return f"{results}{' = ' * bool(results)}{opcode} {', '.join(operands)}".rstrip()

    def edge(self, edge: Edge) -> str:
        name = f"b{self.numbers.get(edge.block, '?')}"
        return f"{name}({', '.join(map(self.value, edge.args))})" if edge.args else name

    def value(self, value: Value, kind: str = "value") -> str:
        match value:
            case Constant(number):
                return name_of(kind, number) or format_number(number)
            case Address(storage, offset):
                return self.name("@", storage) + (f"{offset:+}" if offset else "")
            case FunctionAddress(function):
                return self.name("&", function)
            case Setting():
                return self.name("$", value)
        return "undefined" if value is UNDEFINED else f"%{self.numbers.get(value, '?')}"

    def name(self, sigil: str, owner: Function | Storage | Setting) -> str:
        if owner not in self.names:
            stem = sigil + (re.sub(r"[^\w.]", "_", owner.name) or "_")
            candidates = itertools.chain([stem], (f"{stem}.{n}" for n in itertools.count(2)))
            self.names[owner] = next(name for name in candidates if name not in self.taken)
            self.taken.add(self.names[owner])
        return self.names[owner]


def format_number(value: float) -> str:
    return repr(value).removesuffix(".0")
