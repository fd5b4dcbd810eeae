"""What an operand means: from a token, in a position of some kind, to a function that reads it.

A token is resolved against the aliases of the moment, and the chip resolves it again when one of them changes. A
token that means nothing becomes a function that faults, because the game objects only when it reads the operand.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

import attrs

from ic11_emulator.chip.bus import HOUSING, DeviceReference
from ic11_emulator.game.arithmetic import rounded_integer, truncated_integer
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import PIN_COUNT, REGISTER_COUNT
from ic11_emulator.game.tables import ENUMS, SELECTOR_NOUNS, HostKind
from ic11_emulator.program import literals
from ic11_emulator.program.loader import Program
from ic11_emulator.suggestions import suggest

T = TypeVar("T")
U = TypeVar("U")

REGISTER_NAMES = (*(f"r{number}" for number in range(REGISTER_COUNT)), "sp", "ra")
SP, RA = REGISTER_NAMES.index("sp"), REGISTER_NAMES.index("ra")
PIN_NAMES = (*(f"d{number}" for number in range(PIN_COUNT)), "db")

Binding = int | DeviceReference
"""What an alias stands for: the number of a register, or a pin."""
PREDEFINED_ALIASES: Mapping[str, Binding] = {"sp": SP, "ra": RA, "db": HOUSING}

_REGISTER = re.compile(r"(?P<steps>r+)\+?0*(?P<number>[0-9]{1,9})")
_PIN = re.compile(r"d(?P<steps>r*)(?P<number>[0-9]{1,9})")
_CONNECTION = re.compile(r"(?P<device>[^:]+):(?P<number>[0-9]{1,9})")

# For each kind of operand that takes a bare member: its enum, and the bits that the game keeps.
_SELECTORS = {
    "logic": ("LogicType", 0xFFFF),
    "slotlogic": ("LogicSlotType", 0xFF),
    "batchmode": ("LogicBatchMethod", -1),
    "reagentmode": ("LogicReagentMode", -1),
}


@attrs.frozen
class Operand(Generic[T]):
    """`read()` gives the value. So does `cells[index]`, faster, where the operand is a constant or a plain register."""

    read: Callable[[], T]
    cells: list[T] | None = None
    index: int = 0
    is_constant: bool = False

    def map(self, convert: Callable[[T], U]) -> "Operand[U]":
        """This operand passed through `convert`, which may fault. A constant is converted once."""
        read = self.read
        if not self.is_constant:
            return Operand(lambda: convert(read()))
        try:
            return fixed(convert(read()))
        except Fault as fault:
            return _faulting(fault.name, fault.cause)


def fixed(value: T) -> Operand[T]:
    """An operand that always reads as `value`."""
    return Operand(lambda: value, [value], is_constant=True)


def _faulting(name: str, cause: str) -> Operand[Any]:
    def read() -> Any:
        raise Fault(name, cause)

    return Operand(read)


def _register_number(value: float) -> int:
    number = rounded_integer(value)
    if not 0 <= number <= RA:
        raise Fault("OutOfRegisterBounds")
    return number


@attrs.frozen
class Resolver:
    """The names that the operands of one chip can use."""

    program: Program
    registers: list[float]
    aliases: Mapping[str, Binding]
    host: HostKind
    pin_count: int

    def resolve(self, kind: str, token: str, line: int) -> Operand[Any]:
        """The meaning of `token` in a position of this `kind`, as the instruction table names them."""
        match kind:
            case "dest" | "inout":
                return self.destination(token)
            case "value" | "bits" | "ubits" | "count":
                return self.value(token)
            case "int":
                return self._integer(token)
            case "target" | "offset":
                return self._target(token)
            case "device":
                return self._device(token, line)
            case "pin":
                return self._pin(token)
            case "regpin":
                return self._binding(token)
            case "name" | "constant":
                return fixed(token)
        return self._selector(token, *_SELECTORS[kind])

    def destination(self, token: str) -> Operand[int]:
        """The number of the register to write."""
        if isinstance(number := self.aliases.get(token), int):
            return fixed(number)
        if match := _REGISTER.fullmatch(token):
            return self._indirect(match, "OutOfRegisterBounds")
        return self._unresolved("IncorrectVariable", token, "a register")

    def value(self, token: str) -> Operand[float]:
        """A double. Only here does a define outrank an alias."""
        if token in self.program.defines:
            return fixed(self.program.defines[token].value)
        if operand := self._named(token) or self._register(token):
            return operand
        number = literals.number(token)
        return (
            self._unresolved("IncorrectVariable", token, "a value", is_number=True) if number is None else fixed(number)
        )

    def _cell(self, number: int) -> Operand[float]:
        registers = self.registers
        return Operand(lambda: registers[number], registers, number)

    def _indirect(self, match: re.Match[str], fault: str) -> Operand[int]:
        """The number of the register that `r3`, `rr3` and so on arrive at."""
        if int(match["number"]) > RA:
            return _faulting(fault, f"there is no register r{match['number']}")
        number = fixed(int(match["number"]))
        for _ in match["steps"][1:]:
            number = self._contents(number).map(_register_number)
        return number

    def _contents(self, number: Operand[int]) -> Operand[float]:
        return self._cell(number.read()) if number.is_constant else number.map(self.registers.__getitem__)

    def _register(self, token: str) -> Operand[float] | None:
        match = _REGISTER.fullmatch(token)
        return self._contents(self._indirect(match, "Unknown")) if match else None

    def _named(self, token: str) -> Operand[float] | None:
        if isinstance(number := self.aliases.get(token), int):
            return self._cell(number)
        if token in self.program.defines:
            return fixed(self.program.defines[token].value)
        return fixed(float(self.program.labels[token])) if token in self.program.labels else None

    def _whole(self, token: str) -> Operand[int] | None:
        if named := self._named(token):
            return named.map(truncated_integer)
        if register := self._register(token):
            return register.map(rounded_integer)
        number = literals.integer(token)
        return None if number is None else fixed(number)

    def _integer(self, token: str) -> Operand[int]:
        if operand := self._whole(token):
            return operand
        member = literals.enum_member(token)
        if member is None:
            return self._unresolved("InvalidInteger", token, "a signed 32-bit integer", is_number=True)
        return fixed(member)

    def _target(self, token: str) -> Operand[int]:
        return self._whole(token) or self._unresolved("IncorrectVariable", token, "a label or a line")

    def _selector(self, token: str, enum: str, mask: int) -> Operand[int]:
        operand = self._named(token) or self._register(token)
        if operand is None:
            spellings = (ENUMS[enum].get(token), literals.integer(token), literals.constant(token))
            number = next((number for number in spellings if number is not None), None)
            if number is None:
                from ic11_emulator.chip.misspellings import meant_selector  # Only a mistake pays for it.

                advice = meant_selector(token, enum, self._names())
                return _faulting("IncorrectVariable", f"'{token}' is not the name of a {SELECTOR_NOUNS[enum]}{advice}")
            operand = fixed(float(number))
        return operand.map(lambda value: truncated_integer(value) & mask)

    def _pin_number(self, token: str) -> Operand[int] | None:
        match = _PIN.fullmatch(token)
        if match is None:
            return None
        register = self._register(token[1:])
        return register.map(rounded_integer) if register else fixed(int(match["number"]))

    def _present(self, number: int) -> DeviceReference:
        """A suit or a tablet takes a pin that it lacks for an absent device; the other hosts fault."""
        if not 0 <= number < self.pin_count and self.host in ("housing", "device"):
            raise Fault("Unknown", f"the host has no pin {number}")
        return DeviceReference("pin", number)

    def _device(self, token: str, line: int) -> Operand[DeviceReference]:
        match = _CONNECTION.fullmatch(token)
        name, connection = (match["device"], int(match["number"])) if match else (token, None)
        binding, define = self.aliases.get(name), self.program.defines.get(token)
        pin_connection = None if self.host == "device" else connection
        if isinstance(binding, DeviceReference):
            return fixed(binding._replace(connection=pin_connection))
        if define and define.line < line and binding is None:
            number = fixed(truncated_integer(define.value))
        elif binding is not None:
            number = self._cell(binding).map(truncated_integer)
        elif pin := self._pin_number(name):
            return pin.map(lambda number: self._present(number)._replace(connection=pin_connection))
        elif register := self._register(name):
            number = register.map(rounded_integer)
        elif token[0] in "0123456789":
            number = self._integer(token)
        else:
            return self._unresolved("IncorrectVariable", token, "a device")
        return number.map(lambda number: DeviceReference("id", number, connection))

    def _pin(self, token: str) -> Operand[DeviceReference]:
        if isinstance(binding := self.aliases.get(token), DeviceReference):
            return fixed(binding)
        number = self._pin_number(token)
        if number is None:
            return self._unresolved("Unknown", token, "a pin")
        indirect = not number.is_constant

        def pin(number: int) -> DeviceReference:
            if indirect and not 0 <= number <= RA:
                raise Fault("OutOfDeviceBounds")
            return self._present(number)

        return number.map(pin)

    def _binding(self, token: str) -> Operand[int] | Operand[DeviceReference]:
        """The target of an alias. Its first letter says whether it is a register or a pin."""
        if token.startswith("r"):
            return self.destination(token)
        if not token.startswith("d"):
            return _faulting("Unknown", f"the target of an alias must start with r or d, and '{token}' does not")
        token = token.partition(":")[0]
        if isinstance(binding := self.aliases.get(token), DeviceReference):
            return fixed(binding)

        def pin(number: int) -> DeviceReference:
            if not 0 <= number < self.pin_count:
                raise Fault("IndexOutOfRange", f"the host has no pin {number}")
            return DeviceReference("pin", number)

        number = self._pin_number(token)
        return number.map(pin) if number else self._unresolved("IncorrectVariable", token, "a pin")

    def _names(self) -> list[str]:
        return sorted({*self.aliases, *self.program.labels, *self.program.defines})

    def _unresolved(self, fault: str, token: str, expected: str, *, is_number: bool = False) -> Operand[Any]:
        from ic11_emulator.chip.misspellings import meant_number  # Only a mistake pays for it.

        advise = meant_number if is_number else suggest
        advice = self._standing(token) or advise(token, self._names())
        return _faulting(fault, f"'{token}' is not {expected}{advice}")

    def _standing(self, token: str) -> str:
        """What a name is, if it is spelt right and stands in the wrong place."""
        binding = self.aliases.get(token)
        if isinstance(binding, DeviceReference) or _PIN.fullmatch(token):
            return "; it is a device"
        if binding is not None:
            return "; it is a register"
        if define := self.program.defines.get(token):
            return f"; it is the define of IC10 line {define.line}"
        return "; it is a label" if token in self.program.labels else ""
