"""Writes the lines that reach the stack: for arrays, for spilled values, and for copies among locations."""

import attrs

from ic11.backend.machine.code import SP, Cell, Device, Line, Operand, Register
from ic11.backend.registers.allocation import Allocation, Location
from ic11.backend.text.numerals import compute_number, spell_number
from ic11.diagnostics import Span


class LineWriter:
    """Appends to `lines`. Operands may be cells: they pass through the scratch registers."""

    def __init__(self, allocation: Allocation, in_machine: bool) -> None:
        self.allocation, self.in_machine = allocation, in_machine
        self.lines: list[Line] = []
        self.span: Span | None = None
        self.end = allocation.end
        """The first stack cell that no line so far has used."""

    def write(self, mnemonic: str, *operands: Operand) -> None:
        self.add(Line(mnemonic, operands, self.span))

    def add(self, line: Line) -> None:
        kinds, operands = line.kinds, line.operands
        is_written = kinds[:1] == ("dest",)
        loaded = self.fetch(*operands[is_written:])
        if isinstance(target := operands[0] if operands else None, Cell) and kinds[0] in ("dest", "inout"):
            holder = self.allocation.scratch[0] if is_written else loaded[0]
            self.lines.append(attrs.evolve(line, operands=(holder, *loaded[not is_written :])))
            self.move(target, holder)
        else:
            operands = (*operands[:is_written], *loaded)
            self.lines.append(line if operands == line.operands else attrs.evolve(line, operands=operands))

    def fetch(self, *operands: Operand) -> tuple[Operand, ...]:
        """The operands, with each cell loaded into a scratch register."""
        holders: dict[Cell, Register] = {}

        def fetched(operand: Operand) -> Operand:
            if isinstance(operand, Device) and isinstance(operand.selector, Cell):
                return attrs.evolve(operand, selector=fetched(operand.selector))
            if isinstance(operand, Cell):
                if operand not in holders:
                    holders[operand] = self.allocation.scratch[len(holders)]
                    self.move(holders[operand], operand)
                return holders[operand]
            return operand

        return tuple(map(fetched, operands))

    def load(self, target: Location, address: Operand) -> None:
        if not self.in_machine:
            self.write("get", target, Device(None), address)
            return
        (address,) = self.fetch(address)
        holder = target if isinstance(target, Register) else self.allocation.scratch[0]
        offset = 1.0
        match self.lines[-1:]:
            case [Line("add", (total, Register() as base, float(step)))] if total == address == holder:
                address, offset = base, step + 1  # The `peek` overwrites the sum, so nothing else needs it.
                self.lines.pop()
        if keeper := self.allocation.sp_keeper:
            self.write("move", keeper, SP)
        if isinstance(address, float):
            self.write("move", SP, address + 1)
        else:
            self.write("add", SP, address, offset)
        self.write("peek", holder)
        if keeper:
            self.write("move", SP, keeper)
        self.move(target, holder)

    def move(self, target: Location, source: Operand) -> None:
        if isinstance(source, float) and spell_number(source) is None:
            for step in compute_number(target, source):
                self.write(*step)
        elif target == source:
            pass
        elif isinstance(target, Cell):
            self.end = max(self.end, target.address + 1)
            self.write("poke", float(target.address), source)
        elif isinstance(source, Cell):
            self.load(target, float(source.address))
        else:
            self.write("move", target, source)

    def move_all(self, moves: dict[Location, Operand]) -> None:
        """Copy in parallel: each target gets the value that its source had before any of them changed."""
        pending = {target: source for target, source in moves.items() if target != source}
        while pending:
            sources = set(pending.values())
            ready = [target for target in pending if target not in sources]
            for target in ready:
                self.move(target, pending.pop(target))
            if not ready:  # Only cycles are left.
                parked, spare = next(iter(pending)), self.allocation.spare
                self.move(spare, parked)
                pending = {target: spare if source == parked else source for target, source in pending.items()}
