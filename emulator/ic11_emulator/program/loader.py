"""Split IC10 text into statements, as the chip does when a program is written to it.

Almost nothing is checked here. An operand gets its meaning, or faults, only when its line runs.
"""

import math
from collections.abc import Iterator, Mapping

import attrs

from ic11_emulator.game.faults import Fault
from ic11_emulator.game.tables import INSTRUCTIONS, Signature
from ic11_emulator.program import literals
from ic11_emulator.suggestions import hint


@attrs.frozen
class Statement:
    """One line. A blank line, a comment and a label have an empty mnemonic."""

    mnemonic: str = ""
    operands: tuple[str, ...] = ()

    @property
    def signature(self) -> Signature:
        return INSTRUCTIONS[self.mnemonic] if self.mnemonic else Signature(())

    def operand(self, *kinds: str) -> str | None:
        """The first operand of one of these kinds, as the instruction table names them."""
        pairs = zip(self.signature.operands, self.operands, strict=True)
        return next((token for kind, token in pairs if kind in kinds), None)


@attrs.frozen
class Define:
    """A name's value, and the line that gives it."""

    value: float
    line: int


@attrs.frozen
class Program:
    """A loaded text. With an `error`, `statements` ends just before the line that has it, and nothing may run."""

    statements: tuple[Statement, ...]
    labels: Mapping[str, int]
    defines: Mapping[str, Define]
    error: Fault | None = None


def load(text: str) -> Program:
    """Load `text` as it is. Only LF ends a line, and the editor's limits do not apply."""
    statements: list[Statement] = []
    labels: dict[str, int] = {}
    defines: dict[str, Define] = {}
    for result in _load_lines(text, labels, defines):
        if isinstance(result, Fault):
            return Program(tuple(statements), labels, defines, result)
        statements.append(result)
    return Program(tuple(statements), labels, defines)


def load_past_errors(text: str) -> tuple[Program, dict[int, Fault]]:
    """Unlike the chip, take a line that does not load for a blank one. Gives the error of each such line."""
    labels: dict[str, int] = {}
    defines: dict[str, Define] = {}
    results = list(_load_lines(text, labels, defines))
    statements = tuple(Statement() if isinstance(each, Fault) else each for each in results)
    errors = {line: each for line, each in enumerate(results) if isinstance(each, Fault)}
    return Program(statements, labels, defines), errors


def _load_lines(text: str, labels: dict[str, int], defines: dict[str, Define]) -> Iterator[Statement | Fault]:
    for line, source in enumerate(text.split("\n")):
        try:
            yield _load_line(source, line, labels, defines)
        except Fault as error:
            yield error


def _load_line(source: str, line: int, labels: dict[str, int], defines: dict[str, Define]) -> Statement:
    match literals.expand(source.partition("#")[0]).split():
        case [word] if len(word) > 1 and word.endswith(":"):
            if labels.setdefault(word[:-1], line) != line:
                raise Fault("JumpTagDuplicate")
        case ["define", name, spelling]:
            if name in defines:
                raise Fault("ExtraDefine")
            value = literals.number(spelling)
            defines[name] = Define(math.nan if value is None else value, line)
            return Statement("define", (name, spelling))
        case [mnemonic, *operands]:
            _check(mnemonic, operands)
            return Statement(mnemonic, tuple(operands))
    return Statement()


def _check(mnemonic: str, operands: list[str]) -> None:
    signature = INSTRUCTIONS.get(mnemonic)
    if signature is None and len(mnemonic) > 1 and mnemonic.endswith(":"):
        raise Fault("UnrecognisedInstruction", f"the label '{mnemonic}' must have a line to itself")
    if signature is None:
        raise Fault("UnrecognisedInstruction", f"there is no instruction '{mnemonic}'{hint(mnemonic, INSTRUCTIONS)}")
    if signature.broken:
        name = "Unknown" if len(operands) == 2 else "IncorrectArgumentCount"
        raise Fault(name, f"the game cannot load '{mnemonic}'; use '{mnemonic.replace('z', '')}' with a literal 0")
    if len(operands) != len(signature.operands):
        raise Fault("IncorrectArgumentCount", f"'{mnemonic}' takes {len(signature.operands)}, not {len(operands)}")
    for kind, operand in zip(signature.operands, operands, strict=True):
        if kind != "name" and not operand.strip("r"):
            raise Fault("Unknown", f"the game takes '{operand}' for a register without a number")
