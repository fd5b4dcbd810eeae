"""The forms of the language service's answers, and what a view of one file must give."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from ic11.diagnostics import CompileError, Diagnostic, Source, Span

Kind = Literal["function", "variable", "constant", "type", "member", "property", "macro", "keyword", "label", "text"]
Labels = Mapping[str, Sequence[str]]
"""The names that the player has given to devices, by prefab."""


class Proposal(NamedTuple):
    text: str
    kind: Kind
    detail: str = ""
    title: str | None = None
    """What the list shows, if not the text. Either may be typed to find it."""


class Completion(NamedTuple):
    start: int
    """The offset from which a proposal replaces the text, up to the cursor."""
    proposals: list[Proposal]


class Description(NamedTuple):
    span: Span
    code: str
    remark: str = ""


class CallHelp(NamedTuple):
    label: str
    parameters: Sequence[str]
    active: int
    remark: str = ""


class Entity(NamedTuple):
    """Something that has a name, and every place where that is written."""

    name: str
    kind: Kind
    code: str
    """How it is declared."""
    definition: Span
    mentions: list[Span]
    """The definition is among them."""
    is_top_level: bool = False
    extent: Span | None = None
    """Of a function, from its name to its end."""


class Edit(NamedTuple):
    span: Span
    text: str


class Fix(NamedTuple):
    title: str
    edit: Edit


class Refusal(Exception):
    """The request cannot be met, for a reason that the user should see."""

    @classmethod
    def of(cls, error: CompileError) -> "Refusal":
        first = error.diagnostics[0]
        reason = "; ".join([first.message, *(note.message for note in first.notes)])
        return cls(f"{first.span}: {reason}" if first.span else reason)


class View(Protocol):
    """One file as it was when it was analysed. Methods that take a text answer for a later version of it."""

    @property
    def source(self) -> Source: ...

    @property
    def diagnostics(self) -> list[Diagnostic]: ...

    @property
    def entities(self) -> list[Entity]: ...

    def complete(self, text: str, offset: int, labels: Labels) -> Completion: ...

    def help_with_call(self, text: str, offset: int) -> CallHelp | None: ...

    def describe(self, offset: int) -> Description | None:
        """Of a word that is no entity."""

    def is_valid_name(self, name: str) -> bool: ...


def count_errors(diagnostics: Iterable[Diagnostic]) -> int:
    return sum(each.severity == "error" for each in diagnostics)


def place_of(span: Span) -> tuple[str, int]:
    """Equal for one place in two readings of a file."""
    return span.source.name, span.start
