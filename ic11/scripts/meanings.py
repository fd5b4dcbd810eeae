"""What an operand of a script stands for, found by trying it on the emulator's resolver."""

import re
from collections.abc import Mapping
from typing import Any, Literal, SupportsIndex

import attrs

from ic11.ir.nodes import Port
from ic11_emulator.chip.bus import DeviceReference
from ic11_emulator.chip.operands import REGISTER_NAMES, Binding, Resolver
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import MACHINE_PIN_COUNT, PIN_COUNT
from ic11_emulator.game.tables import HostKind
from ic11_emulator.program.loader import Program

Rounding = Literal["round", "trunc"] | None
"""How the chip makes an integer of a register in this place."""

_PROBE = 0.75
_ROUNDINGS: Mapping[float, Rounding] = {_PROBE: None, 1: "round", 0: "trunc"}
WORD = re.compile(r'(?:(?:HASH|STR)\("[^"]+"\)|\S)+')


class Lost(Exception):
    """The script does something here that cannot be followed. `line` counts from 0."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line, self.reason = line, reason


@attrs.frozen
class Number:
    value: float = attrs.field(eq=repr)  # So that NaN equals itself.
    word: str = ""
    """As the script spells it, before `HASH` and the like are replaced."""


@attrs.frozen
class Register:
    number: int
    rounding: Rounding = None
    word: str = ""


@attrs.frozen
class Indirect:
    """The register whose number is in register `number`."""

    number: int
    rounding: Rounding = None


@attrs.frozen
class Socket:
    """A device operand: a pin number or a reference id, and how to take it."""

    port: Port
    selector: Number | Register | Indirect


@attrs.frozen
class Broken:
    """An operand that faults whenever it is read."""

    word: str
    fault: str
    cause: str


Meaning = Number | Register | Indirect | Socket | Broken


def words_of(line: str) -> list[str]:
    """The mnemonic and the operands, as they are written."""
    return WORD.findall(line.partition("#")[0])


def places_of_words(line: str) -> list[tuple[int, int]]:
    """Where each of `words_of` starts and ends."""
    return [match.span() for match in WORD.finditer(line.partition("#")[0])]


class _Spy(list[float]):
    """Registers that note which of them are read."""

    def __init__(self) -> None:
        super().__init__([_PROBE] * len(REGISTER_NAMES))
        self.reads: list[int] = []

    def __getitem__(self, index: Any) -> Any:
        assert isinstance(index, SupportsIndex)
        self.reads.append(index.__index__())
        return _PROBE


class Operands:
    """The operands of one script under one set of aliases."""

    def __init__(self, program: Program, host: HostKind, aliases: Mapping[str, Binding]) -> None:
        self._registers = _Spy()
        pins = MACHINE_PIN_COUNT if host == "device" else PIN_COUNT
        self._resolver = Resolver(program, self._registers, aliases, host, pins)

    def meaning(self, kind: str, token: str, word: str, line: int) -> Meaning:
        try:
            result, reads = self._try(kind, token, line)
        except Fault as fault:
            return Broken(word, fault.name, fault.cause)
        if kind in ("dest", "inout"):
            if len(reads) > 1:
                raise Lost(line, f"'{word}' goes through more than one register")
            return Indirect(reads[0]) if reads else Register(result, None, word)
        if isinstance(result, DeviceReference):
            return Socket(Port(result.kind, result.connection), _source(result.number, reads, word, line))
        return _source(result, reads, word, line)

    def binding(self, token: str, line: int) -> Binding | Broken:
        """What an `alias` of this target stands for."""
        try:
            result, reads = self._try("regpin", token, line)
        except Fault as fault:
            return Broken(token, fault.name, fault.cause)
        if reads:
            raise Lost(line, f"what this alias stands for depends on a register, through '{token}'")
        assert isinstance(result, int | DeviceReference)
        return result

    def _try(self, kind: str, token: str, line: int) -> tuple[Any, list[int]]:
        self._registers.reads = []
        return self._resolver.resolve(kind, token, line).read(), self._registers.reads


def _source(result: float, reads: list[int], word: str, line: int) -> Number | Register | Indirect:
    match reads:
        case []:
            return Number(float(result), word)
        case [number]:
            return Register(number, _ROUNDINGS[result], word)
        case [number, _]:
            return Indirect(number, _ROUNDINGS[result])
    raise Lost(line, f"'{word}' goes through more than one register")
