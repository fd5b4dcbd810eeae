"""Reads the text form that `printer.py` writes, so that a pass of the back end can be tested with files.

Blocks may have any names that are no other operand's, and `;` starts a comment.
"""

import json
import re

from ic11.analysis.lattice import ANYTHING, Fact
from ic11.backend.machine.code import (
    REGISTER_NAMED,
    Code,
    Condition,
    Device,
    Indirect,
    Label,
    Line,
    Operand,
    Packed,
    Register,
    Return,
    Target,
    mask_of,
)
from ic11.diagnostics import CompileError, Source, Span
from ic11.ir.nodes import Setting
from ic11.ir.selectors import NUMBER_OF

_WORD = re.compile(r'\w+="(?:\\.|[^"\\])*"|;.*|\S+')
_DEVICE = re.compile(r"(?:db|d(?P<pin>\d+|r\w+|sp)|id:(?P<id>[^:]+))(?::(?P<connection>\d+))?")
_PACKED = re.compile(r"packed:(?P<width>\d+)\((?P<labels>.*)\)")
_RETURN = re.compile(r"(?P<link>\w+)\((?P<results>.*)\)")


def parse_code(text: str, name: str = "<machine code>") -> Code:
    """Each line gets the span of its text."""
    source, parser = Source(name, text), _Parser(re.findall(r"^ *(\w+):(?!\S)", text, re.MULTILINE))
    for line in re.finditer(r"\S.*", text):
        span, words = (
            Span(source, line.start(), line.end()),
            [word for word in _WORD.findall(line[0]) if word[0] != ";"],
        )
        try:
            parser.read(span, [word for word in words if "=" not in word], _notes(words))
        except (KeyError, ValueError, IndexError) as error:
            raise CompileError.at(span, f"malformed machine code: {error}") from error
    if not parser.code.labels:
        raise CompileError.at(Span(source, 0, 0), "malformed machine code: there is no block")
    for label in parser.code.labels:
        if label.next is None:
            raise CompileError.at(label.span, "malformed machine code: the block has no 'goto' or 'if'")
    return parser.code


class _Parser:
    def __init__(self, names: list[str]) -> None:
        self.labels = {name: Label() for name in (*names, "end")}
        self.code = Code(next(iter(self.labels.values())), self.labels["end"], [])
        self.settings: dict[str, Setting] = {}

    def read(self, span: Span, words: list[str], notes: dict[str, str]) -> None:
        code = self.code
        match words:
            case ["arrays", registers]:
                code.array_registers = _mask(registers)
            case ["header", lines]:
                code.header_lines = int(lines)
            case ["reserved", cells]:
                code.first_own_cell = int(cells)
            case ["setting", name, default]:
                self.settings[name] = Setting(name[1:], float(default), span=span)
            case [name] | [name, "pinned"] if name.endswith(":"):
                code.labels.append(label := self.labels[name.removesuffix(":")])
                label.name, label.depth, label.span = notes.get("name", ""), int(notes.get("depth", 0)), span
                label.is_pinned = "pinned" in words
            case ["goto", target]:
                code.labels[-1].next = self.target(target)
            case ["if", test, *operands, "then", taken, "else", other]:
                label, tested = code.labels[-1], _fact(notes["tested"]) if "tested" in notes else ANYTHING
                label.condition = Condition(test, tuple(map(self.operand, operands)), notes.get("opposite"), tested)
                label.taken, label.next = self.target(taken), self.target(other)
            case [mnemonic, *operands]:
                code.labels[-1].lines.append(self.line(span, mnemonic, operands, notes))

    def line(self, span: Span, mnemonic: str, words: list[str], notes: dict[str, str]) -> Line:
        text = json.loads(notes["text"]) if "text" in notes else None
        kinds = Line(mnemonic, (0.0,) * len(words), text=text).kinds
        operands = tuple(self.operand(word, kind) for word, kind in zip(words, kinds, strict=True))
        return Line(mnemonic, operands, span, _mask(notes.get("reads", "")), _mask(notes.get("writes", "")), text)

    def target(self, word: str) -> Target:
        if jump := _RETURN.fullmatch(word):
            return Return(REGISTER_NAMED[jump["link"]], _mask(jump["results"]))
        return self.labels[word]

    def operand(self, word: str, kind: str = "value") -> Operand:
        if word in NUMBER_OF.get(kind, ()):
            return float(NUMBER_OF[kind][word])
        for names in (REGISTER_NAMED, self.labels, self.settings):
            if word in names:
                return names[word]
        if word[0] == "r":
            return Indirect(Register(int(word[2:])), self.code.array_registers)
        if table := _PACKED.fullmatch(word):
            return Packed(tuple(self.labels[name] for name in table["labels"].split(",")), int(table["width"]))
        if device := _DEVICE.fullmatch(word):
            selector, connection = device["pin"] or device["id"], device["connection"]
            return Device(
                self.operand(selector) if selector else None,
                bool(device["id"]),
                int(connection) if connection else None,
            )
        return float(word)


def _notes(words: list[str]) -> dict[str, str]:
    return dict(word.split("=", 1) for word in words if "=" in word)


def _mask(names: str) -> int:
    return mask_of(*(REGISTER_NAMED[name] for name in names.split(",") if name))


def _fact(text: str) -> Fact:
    ends, *marks = text.split(",")
    low, high = ends.split("..")
    return Fact(float(low), float(high), "whole" in marks, "nan" in marks)
