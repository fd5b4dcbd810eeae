"""What one rule of the grammar matched, to be asked for by kind rather than by position."""

from typing import TypeVar

from ic11.diagnostics import Span
from ic11.preprocess import Token
from ic11.syntax.nodes import Name

_Part = TypeVar("_Part")


class Parts:
    """The tokens that a rule matched itself, and the values that were built for the rules inside it."""

    __slots__ = ("_items", "span")

    def __init__(self, span: Span, items: list[object]) -> None:
        self.span = span
        self._items = items

    def all(self, kind: type[_Part]) -> list[_Part]:
        return [item for item in self._items if isinstance(item, kind)]

    def optional(self, kind: type[_Part]) -> _Part | None:
        for item in self._items:
            if isinstance(item, kind):
                return item
        return None

    def one(self, kind: type[_Part]) -> _Part:
        (only,) = self.all(kind)
        return only

    @property
    def opening(self) -> Token:
        """The first token, which tells a rule's alternatives apart."""
        return next(item for item in self._items if isinstance(item, Token))

    def words(self, *token_types: str) -> list[Name]:
        return [Name(token.span, token.text) for token in self.all(Token) if token.type in token_types]

    def word(self, token_type: str) -> Name | None:
        return next(iter(self.words(token_type)), None)

    @property
    def identifier(self) -> Name:
        (only,) = self.words("identifier")
        return only
