"""What the text of an `asm` says: its names, its jumps, and its use of registers and the stack.

A block stays in one piece from the front end to the listing. Each stage that must make room for it asks here.
"""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from ic11.ir.nodes import Assembly, Constant, Instruction, Program
from ic11.ir.selectors import NUMBER_OF
from ic11_emulator.chip.operands import RA, REGISTER_NAMES, SP
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.tables import INSTRUCTIONS, Signature
from ic11_emulator.program import literals

WORD = re.compile(r'(?:"[^"]*"|\S)+')
"""Spaces between quotes are part of a word, since they change a hash."""
_PLACEHOLDER = re.compile(r"%(\d+|%)")
_REGISTER = re.compile(r"d?r+0*(\d{1,2})")
_NUMBER_OF_REGISTER = {name: number for number, name in enumerate(REGISTER_NAMES)}


class Statement(NamedTuple):
    """One line. The mnemonic of a comment is empty, and that of a label ends in a colon."""

    mnemonic: str
    operands: tuple[str, ...]

    @property
    def label(self) -> str | None:
        return self.mnemonic[:-1] if self.mnemonic.endswith(":") and not self.operands else None

    @property
    def is_unknown(self) -> bool:
        """It may be a slip, or an instruction that is newer than the game's tables."""
        return bool(self.mnemonic) and not self.label and self.mnemonic not in INSTRUCTIONS

    @property
    def signature(self) -> Signature:
        return INSTRUCTIONS.get(self.mnemonic, Signature(()))

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Each operand's kind, and its text."""
        kinds = itertools.chain(self.signature.operands, itertools.repeat("value"))
        return list(zip(kinds, self.operands, strict=False))

    @property
    def destination(self) -> str | None:
        return next((word for kind, word in self.pairs if kind in ("dest", "inout")), None)

    @property
    def definition(self) -> str | None:
        """The name of a label or a `define`. The chip refuses a program that gives one twice."""
        return self.operands[0] if self.mnemonic == "define" and self.operands else self.label

    @property
    def stack_address(self) -> str | None:
        """The operand that says which cell of the chip's own stack it reaches, or from which `push` will start."""
        match self.mnemonic, *self.operands:
            case ("poke", cell, _) | ("put", "db", cell, _) | ("get", _, "db", cell) | ("move", "sp", cell):
                return str(cell)
        return None


@functools.lru_cache(maxsize=1 << 12)
def parse_line(line: str) -> Statement:
    mnemonic, *operands = WORD.findall(line.partition("#")[0]) or [""]
    return Statement(mnemonic, tuple(operands))


def find_blocks(program: Program) -> Iterator[tuple[Instruction, Assembly]]:
    for instruction in program.instructions():
        if isinstance(instruction.detail, Assembly):
            yield instruction, instruction.detail


def find_statements(program: Program) -> Iterator[tuple[Instruction, Statement]]:
    for instruction, assembly in find_blocks(program):
        for line in assembly.lines:
            yield instruction, parse_line(line)


def fill(text: str, spell: Callable[[int], str]) -> str:
    """The IC10 for a template, given the spelling of each numbered operand."""
    return _PLACEHOLDER.sub(lambda match: "%" if match[1] == "%" else spell(int(match[1])), text)


def respell(text: str, spell: Callable[[int], str]) -> str:
    """The same, but the result is still a template."""
    return _PLACEHOLDER.sub(lambda match: "%%" if match[1] == "%" else spell(int(match[1])), text)


def constant_operands(instruction: Instruction) -> dict[int, float]:
    """By their numbers in the text."""
    numbered = enumerate(instruction.args, start=len(instruction.outputs))
    return {number: arg.value for number, arg in numbered if isinstance(arg, Constant)}


# Names


def definitions(lines: Iterable[str]) -> list[str]:
    return [name for line in lines if (name := parse_line(line).definition)]


def mentions(lines: Iterable[str]) -> set[str]:
    """Every operand that could be a name of the author's."""
    return {word for line in lines for kind, word in parse_line(line).pairs if may_be_name(kind, word)}


def rename(line: str, names: Mapping[str, str]) -> str:
    statement, (_, *comment) = parse_line(line), line.partition("#")
    mnemonic = f"{names[statement.label]}:" if statement.label and statement.label in names else statement.mnemonic
    operands = [names.get(word, word) if may_be_name(kind, word) else word for kind, word in statement.pairs]
    return " ".join(filter(None, [mnemonic, *operands, "".join(comment)]))


def may_be_name(kind: str, word: str) -> bool:
    """As in C, a logic type's name means that logic type where one is wanted."""
    return word not in NUMBER_OF.get(kind, ())


# Registers and the stack


def register_in(word: str) -> int | None:
    """The register that an operand such as `r3`, `rr3`, `dr3:1` or `sp` reads first."""
    name = word.partition(":")[0]
    if (match := _REGISTER.fullmatch(name)) and int(match[1]) < len(REGISTER_NAMES):
        return int(match[1])
    return _NUMBER_OF_REGISTER.get(name)


def claimed_registers(program: Program) -> set[int]:
    """A register that an `asm` names or implies is the author's throughout the program."""
    claimed = {register_in(name) for _, assembly in find_blocks(program) for name in assembly.clobbers}
    for _, statement in find_statements(program):
        claimed.update(map(register_in, statement.operands))
        claimed.update([SP] * statement.signature.reads_sp + [RA] * statement.signature.link)
    return {number for number in claimed if number is not None}


def fixed_cells(program: Program) -> dict[float, Instruction]:
    """The cells of the stack that an `asm` reaches by a number, however that and `db` are spelt."""
    statements = [statement for _, statement in find_statements(program)]
    pushes = any(statement.mnemonic == "push" for statement in statements)
    everywhere, cells = _synonyms(statements), {}
    for instruction, block in find_blocks(program):
        statements = [parse_line(line) for line in block.lines]
        synonyms = everywhere | _synonyms(statements)
        for mnemonic, operands in statements:
            word = Statement(mnemonic, tuple(synonyms.get(each, each) for each in operands)).stack_address
            if word and (cell := _number_in(word, instruction)) is not None:
                cells[cell - (mnemonic == "move" and not pushes)] = instruction  # `pop` reads below `sp`.
    return cells


def _synonyms(statements: list[Statement]) -> dict[str, str]:
    """What each `define` and `alias` stands for."""
    return {
        operands[0]: operands[1]
        for mnemonic, operands in statements
        if mnemonic in ("define", "alias") and len(operands) == 2 and not operands[1].startswith("%")
    }


def _number_in(word: str, instruction: Instruction) -> float | None:
    constants = constant_operands(instruction)
    try:
        return literals.number(literals.expand(fill(word, lambda n: f"{constants[n]:f}" if n in constants else "r0")))
    except Fault:  # The block will be refused.
        return None
