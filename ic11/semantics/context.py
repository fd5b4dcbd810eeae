"""Decides what a name means at one point of a file.

Scopes nest as in C, and the builtins lie outside them all, so that whatever a program declares hides them. A name
whose declaration was refused stays bound as faulty: its uses then fail in silence, and one mistake gets one error.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import NamedTuple

from ic11.diagnostics import CompileError, Log, Note, Span, quotas
from ic11.preprocess import Preprocessed
from ic11.semantics import typed
from ic11.semantics.linking import Linker
from ic11.semantics.types import Tag, Type
from ic11.semantics.values.views import decay
from ic11.syntax import nodes


class Meaning(Enum):
    SYMBOL = auto()
    TYPEDEF = auto()
    ENUMERATOR = auto()
    BUILTIN = auto()
    FAULTY = auto()
    """The name's declaration was refused."""


class Binding(NamedTuple):
    """What a name means in one scope. `type` is the type as this scope's declarations gave it."""

    meaning: Meaning
    span: Span
    type: Type
    symbol: typed.Variable | typed.Function | typed.SharedVariable | None = None
    value: int = 0


class Scope:
    """`span` is the text that it covers. That of a file also covers its headers."""

    def __init__(self, span: Span, parent: Scope | None = None) -> None:
        self.span = span
        self.parent = parent
        self.names: dict[str, Binding] = {}
        self.tags: dict[str, Tag] = {}

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def find(self, name: str) -> Binding | None:
        for scope in self.chain():
            if name in scope.names:
                return scope.names[name]
        return None

    def find_tag(self, name: str) -> Tag | None:
        return next((scope.tags[name] for scope in self.chain() if name in scope.tags), None)

    def bind(self, name: str, binding: Binding) -> None:
        """Declare a name that may be declared only once in a scope."""
        self.check_free(name, binding.span)
        self.names[name] = binding

    def check_free(self, name: str, span: Span) -> None:
        earlier = self.names.get(name)
        if earlier is not None and earlier.meaning is not Meaning.FAULTY:
            note = Note("the earlier declaration is here", earlier.span)
            raise CompileError.at(span, f"'{name}' is already declared in this scope", note)


class Index:
    """Where each name was used and what it meant there, for tools that answer questions about the text."""

    def __init__(self) -> None:
        self.uses: dict[nodes.Name, Binding] = {}
        self.scopes: list[Scope] = []  # Each comes after those that enclose it.
        self.tags: dict[Tag, list[Span]] = {}  # Every struct, union and enum, with the places of its name.

    def open_scope(self, span: Span, parent: Scope | None = None) -> Scope:
        self.scopes.append(Scope(span, parent))
        return self.scopes[-1]


def already_reported() -> CompileError:
    """Abandons a construct in silence, because it uses something that has had its error."""
    return CompileError([])


class Context:
    """`unit` is the file's number. `declare_ahead` declares one of its `defined_functions` before its turn.

    Expressions occur inside types, initialisers and calls of builtins, and those inside expressions. So that their
    modules need not import each other, all of them reach `check_expression` through here.
    """

    def __init__(
        self,
        unit: int,
        file: Preprocessed,
        linker: Linker,
        index: Index,
        log: Log,
        defined_functions: Collection[str],
        declare_ahead: Callable[[str], Binding | None],
        check_expression: Callable[[Context, nodes.Expression], typed.Expression],
    ) -> None:
        self.unit = unit
        self.file = file
        self.linker = linker
        self.program = linker.program
        self.log = log
        self.defined_functions = defined_functions
        self.declare_ahead = declare_ahead
        self._check_expression = check_expression
        self._index = index
        self.scope = self.file_scope = index.open_scope(Span(file.source, 0, len(file.source.text)))
        self.function: typed.Function | None = None
        self.is_evaluated = True
        self.depth = 0
        self.failures = 0

    def check(self, node: nodes.Expression) -> typed.Expression:
        """An expression as it stands: it may be an array, a function, or something to assign to."""
        return self._check_expression(self, node)

    def value(self, node: nodes.Expression) -> typed.Expression:
        """An expression that is used for its value."""
        result = decay(self.check(node))
        if result.type.kind == "struct":
            self.spend_copy(result.type.size, node.span)
        return result

    @contextmanager
    def entering(self, place: Scope | Span) -> Iterator[Scope]:
        """Work in the given scope, or in a new one for this text inside the current."""
        outer = self.scope
        self.scope = place if isinstance(place, Scope) else self._index.open_scope(place, outer)
        try:
            yield self.scope
        finally:
            self.scope = outer

    @contextmanager
    def unevaluated(self) -> Iterator[None]:
        outer, self.is_evaluated = self.is_evaluated, False
        try:
            yield
        finally:
            self.is_evaluated = outer

    @contextmanager
    def recovering(self) -> Iterator[None]:
        """Report an error in one construct, and go on after it."""
        depth = self.depth
        try:
            yield
        except CompileError as error:
            self.depth = depth
            self.failures += 1
            self.log.absorb(error)

    def find(self, name: nodes.Name) -> Binding | None:
        """The program's own meaning for a name. None leaves it to the builtins."""
        binding = self._record(name, self.scope.find(name.text) or self.declare_ahead(name.text))
        if binding is None or binding.meaning is Meaning.BUILTIN:
            return None
        return None if isinstance(binding.symbol, typed.Function) and binding.symbol.is_builtin else binding

    def find_declared(self, name: nodes.Name) -> Binding | None:
        """The meaning that the text above has given to a name."""
        return self._record(name, self.scope.find(name.text))

    def note_tag(self, tag: Tag, name: nodes.Name | None) -> Tag:
        self._index.tags.setdefault(tag, []).extend([name.span] if name else [])
        return tag

    def _record(self, name: nodes.Name, binding: Binding | None) -> Binding | None:
        if binding is not None:
            if binding.meaning is Meaning.FAULTY:
                raise already_reported()
            self._index.uses[name] = binding
        return binding

    def spend_cells(self, count: int, span: Span) -> None:
        """Count the cells of a variable, each of which costs the later stages time."""
        self.linker.cells += count
        if count > 1 and self.linker.cells > quotas.PROGRAM_CELLS:
            self.linker.cells = 0
            raise CompileError.at(span, f"the program's variables exceed the limit of {quotas.PROGRAM_CELLS:,} cells")

    def spend_copy(self, count: int, span: Span) -> None:
        """Count cells that are moved one by one."""
        self.linker.copied_cells += count
        if count > 1 and self.linker.copied_cells > quotas.COPIED_CELLS:
            self.linker.copied_cells = 0
            message = f"the program's copies of structs exceed the limit of {quotas.COPIED_CELLS:,} cells"
            raise CompileError.at(span, message, "pass a pointer instead")
