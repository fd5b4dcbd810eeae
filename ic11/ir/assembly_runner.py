"""Runs an `asm` for the interpreter, on a real chip, for as long as the source alone decides what it does.

It stops at whatever depends on the compiler's choices: a line number, a register that nothing has set, or a cell of
the stack outside `db.memory`. Such values may still be moved, pushed and popped, so saving a register is followed.
"""

from ic11.diagnostics import Span
from ic11.ir import assembly
from ic11.ir.behavior import Datum, Poison, Unpredictable
from ic11.ir.nodes import Assembly, Instruction, Program
from ic11_emulator.chip.bus import Bus
from ic11_emulator.chip.chip import Chip
from ic11_emulator.chip.operands import RA, SP
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import PIN_COUNT

_UNKNOWN = -7654.3210123
_MARK_OF_A_RETURN = 1.23e-7
"""Added to a return address so that it is known wherever it is copied. A jump ignores the fraction."""
_MOST_LINES = 20_000
_TICKS_OF_A_SLEEP = 10**7


class AssemblyRunner:
    """The registers that the program's blocks name, and what they push, last from one block to the next."""

    def __init__(self, program: Program, bus: Bus, stack: list[float]) -> None:
        self._program = program
        self._free = sorted({*range(SP)} - assembly.claimed_registers(program))
        self._chip = Chip("", bus, program.host, pin_count=PIN_COUNT, stack=stack)
        self._chip.registers = [_UNKNOWN] * SP + [program.reserved_cells, _UNKNOWN]
        stack[program.reserved_cells :] = [_UNKNOWN] * (len(stack) - program.reserved_cells)
        self._defined = {statement.definition for _, statement in assembly.find_statements(program)}
        self._returns: set[float] = set()
        self._span: Span | None = None

    def run(self, instruction: Instruction, args: list[float]) -> tuple[list[Datum], int]:
        """Its outputs, and how many lines ran."""
        block, chip, self._span = instruction.detail, self._chip, instruction.span
        assert isinstance(block, Assembly)
        holders = self._place_operands(block, len(instruction.outputs), args)
        names = {name: f"@{name}" for name in assembly.definitions(block.lines)}
        lines = [assembly.fill(assembly.rename(line, names), lambda n: f"r{holders[n]}") for line in block.lines]
        lines.insert(0, "")  # Line 0 is no ordinary line.
        pointer, first_cycle = chip.registers[SP], chip.cycles
        chip.flash("\n".join(lines))
        chip.registers[SP] = pointer
        try:
            while chip.state == "running":
                self._step(assembly.parse_line(lines[chip.line]))
                self._require(chip.cycles - first_cycle < _MOST_LINES, "it runs for too long")
        except Fault as fault:
            chip.fault = fault
        self._require(chip.fault is None, str(chip.fault))
        self._forget_returns()
        unset = Poison("unspecified", "an output of an 'asm' holds nothing that the source decides")
        outputs = [chip.registers[holder] for holder in holders[: len(instruction.outputs)]]
        return [unset if value == _UNKNOWN else value for value in outputs], chip.cycles - first_cycle

    def _place_operands(self, block: Assembly, output_count: int, args: list[float]) -> list[int]:
        """Give each operand a register, and each input its value."""
        registers, free = self._chip.registers, [*self._free]
        for number in (*free, RA):
            registers[number] = _UNKNOWN
        untied = sum(not constraint.isdigit() for constraint in block.constraints)
        self._require(output_count + untied <= len(free), "it has too many operands")
        holders = [free.pop() for _ in range(output_count)]
        for constraint, value in zip(block.constraints, args, strict=True):
            holders.append(holders[int(constraint)] if constraint.isdigit() else free.pop())
            registers[holders[-1]] = value
        return holders

    def _step(self, statement: assembly.Statement) -> None:
        chip, signature = self._chip, statement.signature
        for kind, word in statement.pairs:
            self._require(self._is_decided(statement, kind, word), f"the source does not decide what '{word}' means")
        self._require(not (signature.reads_sp and self._program.pushes_to_memory), "it pushes to db.memory")
        if address := statement.stack_address:
            is_inside = 0 <= chip.read(address) <= self._program.reserved_cells - 1
            self._require(is_inside, "it reaches a cell outside db.memory")
        if signature.is_relative:
            target = chip.line + chip.read(statement.operands[-1])
            self._require(1 <= target <= len(chip.program.statements), "it jumps out of its block")
        return_address = chip.line + 1
        chip.step()
        chip.ticks += _TICKS_OF_A_SLEEP
        if signature.link and chip.registers[RA] == return_address:
            chip.registers[RA] += _MARK_OF_A_RETURN
            self._returns.add(chip.registers[RA])

    def _is_decided(self, statement: assembly.Statement, kind: str, word: str) -> bool:
        number, is_label = self._register_of(word), word in self._chip.program.labels
        if number == SP or (word.startswith(("rr", "drr")) and number is not None):
            return False
        if number is None:
            is_foreign = word in self._defined and assembly.may_be_name(kind, word)  # A block's own are renamed.
            return is_label == (kind == "target") and not is_foreign
        value = self._chip.registers[number]
        if kind == "target":
            return value in self._returns
        is_copied = statement.mnemonic in ("move", "push")
        is_known = value != _UNKNOWN and value not in self._returns
        return kind != "constant" and (kind in ("dest", "name", "regpin") or is_copied or is_known)

    def _register_of(self, word: str) -> int | None:
        binding = self._chip.aliases.get(word)
        return binding if isinstance(binding, int) else assembly.register_in(word)

    def _forget_returns(self) -> None:
        """A return address means nothing in another block."""
        if self._returns:
            for cells in (self._chip.registers, self._chip.stack):
                cells[:] = [_UNKNOWN if value in self._returns else value for value in cells]
            self._returns.clear()

    def _require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise Unpredictable("unspecified", f"nothing after this 'asm' is checked: {otherwise}", self._span)
