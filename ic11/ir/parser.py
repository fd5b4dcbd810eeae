"""Reads the text form that `printer.py` writes, so that a pass can be tested with files.

Values and blocks may have any names, and `;` starts a comment.
"""

import json
import re
from collections import defaultdict

from ic11.diagnostics import CompileError, Source, Span
from ic11.ir.nodes import (
    BY_ID,
    HOUSING,
    PIN,
    UNDEFINED,
    Assembly,
    Block,
    Edge,
    Function,
    Instruction,
    Literal,
    Loaded,
    Parameter,
    Port,
    Program,
    Setting,
    Storage,
    Value,
    constant,
)
from ic11.ir.operations import Op
from ic11.ir.selectors import NUMBER_OF

_WORD = re.compile(r'"(?:\\.|[^"\\])*"|;.*|[()]|[^\s,()\[\]]+')
_OPS = {op.mnemonic: op for op in Op}
_PORTS = {"pin": PIN, "housing": HOUSING, "id": BY_ID}


def parse_program(text: str, name: str = "<ir>") -> Program:
    """Each instruction gets the span of its line."""
    source = Source(name, text)
    lines = [
        (Span(source, line.start(), line.end()), [word for word in _WORD.findall(line[0]) if word[0] != ";"])
        for line in re.finditer(r"\S.*", text)
    ]
    parser = _Parser()
    for read in (parser.declare, parser.define):  # Names may be used above their declarations.
        for span, words in lines:
            try:
                if words:
                    read(span, words)
            except (KeyError, ValueError, IndexError) as error:
                raise CompileError.at(span, f"malformed IR: {error}") from error
    return parser.program


class _Parser:
    def __init__(self) -> None:
        self.program = Program()
        self.storages: dict[str, Storage] = {}
        self.literals: dict[str, Literal] = {"undefined": UNDEFINED}
        self.functions: dict[str, Function] = {}
        self.function = Function("")
        self.values: dict[tuple[Function, str], Value] = {}
        self.blocks: dict[tuple[Function, str], Block] = defaultdict(Block)
        self.instructions: dict[Span, tuple[Instruction, list[str]]] = {}

    def declare(self, span: Span, words: list[str]) -> None:
        program = self.program
        match words:
            case ["host", "device"]:
                program.host = "device"
            case ["reserve", cells]:
                program.reserved_cells = int(cells)
            case ["pushes_to_memory"]:
                program.pushes_to_memory = True
            case ["loaded", name, start, stride]:
                self.storages[name].loaded = Loaded(int(start), int(stride))
            case ["image", *numbers]:
                program.image = tuple(None if word == "undefined" else float(word) for word in numbers)
            case ["fast_math"]:
                program.fast_math = True
            case ["pin", "db", prefab]:
                program.host_prefab = json.loads(prefab)
            case ["pin", pin, prefab]:
                program.pin_prefabs[int(pin)] = json.loads(prefab)
            case ["setting" | "setting.int" as keyword, name, "=", default]:
                self.literals[name] = setting = Setting(name[1:], float(default), keyword != "setting", span)
                program.settings.append(setting)
            case ["global" | "local" as keyword, name, size, *_]:
                self.storages[name] = storage = Storage(name[1:], int(size), span=span)
                (program.globals if keyword == "global" else self.function.locals).append(storage)
            case ["function", name, "->", result_count]:
                self.function = self.functions[name] = Function(name[1:], int(result_count), span)
                self.literals[name] = self.function.address
                program.functions.append(self.function)
            case ["tasks", count]:
                self.function.tasks = int(count)
            case [label, *rest] if words[-1].endswith(":"):
                block = self.blocks[self.function, label.removesuffix(":")]
                block.parameters = [self.declare_parameter(name) for name in rest[1:-2]]
                self.function.blocks.append(block)
            case _:
                self.declare_instruction(span, words)

    def declare_parameter(self, name: str) -> Parameter:
        self.values[self.function, name] = parameter = Parameter()
        return parameter

    def declare_instruction(self, span: Span, words: list[str]) -> None:
        results = words[: words.index("=")] if "=" in words else []
        opcode, *operands = words[len(results) + bool(results) :]
        mnemonic, *marks = opcode.split(".")
        instruction = Instruction(_OPS[mnemonic], span=span, integer="int" in marks)
        if instruction.op.takes_device:
            kind, _, connection = marks[-1].partition(":")
            instruction.detail = Port(_PORTS[kind].kind, int(connection) if connection else None)
        texts = [json.loads(word) for word in operands if word[0] == '"']
        if instruction.op is Op.ASM:
            instruction.detail = Assembly(tuple(texts[0].split("\n")), tuple(texts[1].split()), tuple(texts[2].split()))
        elif texts:
            instruction.detail = texts[0]
        if instruction.op.has_result:
            self.values[self.function, results[0]] = instruction
        else:
            instruction.outputs = tuple(map(self.declare_parameter, results))
        self.function.blocks[-1].instructions.append(instruction)
        self.instructions[span] = instruction, operands[len(texts) :]

    def define(self, span: Span, words: list[str]) -> None:
        if words[0] == "function":
            self.function = self.functions[words[1]]
        elif words[0] == "global":
            self.storages[words[1]].initial = [self.literal(word) for word in words[4:]]
        elif span in self.instructions:
            instruction, operands = self.instructions[span]
            kinds = instruction.op.operands
            count = len(kinds) if instruction.op in (Op.JUMP, Op.BRANCH) else len(operands)
            instruction.args = tuple(
                self.value(word, kinds[index] if index < len(kinds) else "value")
                for index, word in enumerate(operands[:count])
            )
            instruction.edges = self.edges(operands[count:])

    def edges(self, words: list[str]) -> tuple[Edge, ...]:
        edges: list[Edge] = []
        for label, args in re.findall(r"([^\s()]+)(?: \(([^)]*)\))?", " ".join(words)):
            edges.append(Edge(self.blocks[self.function, label], tuple(map(self.value, args.split()))))
        return tuple(edges)

    def value(self, word: str, kind: str = "value") -> Value:
        if word in NUMBER_OF.get(kind, ()):
            return constant(NUMBER_OF[kind][word])
        return self.values[self.function, word] if word[0] == "%" else self.literal(word)

    def literal(self, word: str) -> Literal:
        if address := re.fullmatch(r"(@[^+-]+)(.*)", word):
            return self.storages[address[1]].at(int(address[2] or 0))
        return self.literals[word] if word in self.literals else constant(float(word))
