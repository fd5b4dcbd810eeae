"""The errors of a script: lines that do not load, and lines that fault whenever they run."""

from collections.abc import Iterator

from ic11.checking.scrutiny import Scrutiny, Word
from ic11.diagnostics import Diagnostic, Note, Source, Span, quotas
from ic11.ir.nodes import HOUSING
from ic11.scripts.meanings import Broken, Socket
from ic11.scripts.saved import load_error
from ic11_emulator.chip.state import cell_address, read_cell, require_own_stack
from ic11_emulator.game.editor import measure
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import HostKind


def find_errors(saved: Source, host: HostKind | None) -> list[Diagnostic]:
    """None of a script that is too long to check."""
    return [] if is_too_long(saved) else list(errors_of(Scrutiny(saved, host)))


def is_too_long(saved: Source) -> bool:
    return measure(saved.text).lines > quotas.SCRIPT_LINES


def errors_of(script: Scrutiny) -> Iterator[Diagnostic]:
    for line, words in enumerate(script.words):
        if line in script.load_errors:
            yield load_error(script.source, line, script.load_errors[line])
        for word in words:
            if isinstance(word.meaning, Broken):
                yield _broken_operand(script, word, word.meaning)
        try:
            _try_own_stack(script, line)
        except Fault as fault:
            yield _fault(fault, script.span(line))


def _fault(fault: Fault, span: Span, *notes: Note) -> Diagnostic:
    return Diagnostic("error", f"the chip would fault here: {fault}", span, notes)


def _broken_operand(script: Scrutiny, word: Word, broken: Broken) -> Diagnostic:
    if word.late_alias is None:
        notes = [Note("a '#' starts a comment even between quotes")] * (word.token.count('"') == 1)
        return _fault(Fault(broken.fault, broken.cause), word.span, *notes)
    note = Note("an alias counts only once its line has run", script.span(word.late_alias))
    return _fault(Fault(broken.fault, f"'{word.token}' is not an alias yet"), word.span, note)


def _try_own_stack(script: Scrutiny, line: int) -> None:
    mnemonic, words = script.program.statements[line].mnemonic, script.words[line]
    is_own = any(isinstance(word.meaning, Socket) and word.meaning.port == HOUSING for word in words)
    if is_own and mnemonic in ("get", "put", "clr"):
        require_own_stack(script.host, "MemoryNotWriteable" if mnemonic == "put" else "MemoryNotReadable")
    elif mnemonic != "poke":
        return
    address = int(next((word.number or 0 for word in words if word.kind == "int"), 0))
    if mnemonic == "get":
        read_cell(range(STACK_SIZE), address)
    else:
        cell_address(address, STACK_SIZE)
