"""Errors and warnings, and the exceptions that carry them."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ic11.diagnostics.source import Span


class Note(NamedTuple):
    """More about a diagnostic: what to write instead, or a second place that matters."""

    message: str
    span: Span | None = None


class Diagnostic(NamedTuple):
    severity: Literal["error", "warning"]
    message: str
    span: Span | None = None
    notes: tuple[Note, ...] = ()
    name: str | None = None
    """The name of the warning, as `-Wno-NAME` takes it. An error has one only through `-Werror`."""

    def __str__(self) -> str:
        return f"{self.span or 'ic11'}: {self.severity}: {self.message}"


class CompileError(Exception):
    """The program is refused. `diagnostics` holds at least one error, and any warnings found beside it."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))

    @classmethod
    def at(cls, span: Span | None, message: str, *notes: Note | str) -> "CompileError":
        return cls([Diagnostic("error", message, span, as_notes(notes))])


class InternalError(Exception):
    """The compiler is at fault, not the program."""

    def __init__(self, stage: str, message: str) -> None:
        super().__init__(stage, message)
        self.stage = stage
        self.message = message

    def __str__(self) -> str:
        return f"internal error in {self.stage}: {self.message}"


def as_notes(notes: Iterable[Note | str]) -> tuple[Note, ...]:
    return tuple(Note(note) if isinstance(note, str) else note for note in notes)
