"""The parser's input, and what it learns on the way."""

from collections.abc import Iterable

from ic11.diagnostics import Log
from ic11.preprocess import Token
from ic11_emulator.game.tables import ENUMS

CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Tokens(list[Token]):
    """What parsimonious calls the text, with the state that the rules share."""

    def __init__(self, tokens: Iterable[Token], type_names: Iterable[str], log: Log) -> None:
        super().__init__(tokens)
        self.log = log
        self.scopes = [dict.fromkeys(type_names, True), {}]  # Whether each name is a type.
        self.parameter_scopes: dict[int, dict[str, bool]] = {}  # By the position of their `(`.
        self.last_name = 0  # The position of the name in the latest declarator.
        self.in_typedef = False
        self.identifier_list_end = 0
        self.last_error = -1

    def is_type(self, position: int) -> bool | None:
        """None for a name that the parser has not seen declared."""
        name = self[position].text
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        return None

    def is_game_enum(self, position: int) -> bool:
        """Such a name is a type, and also starts an expression such as `Color.Red`."""
        name = self[position].text
        return name in ENUMS and not any(name in scope for scope in self.scopes[1:])

    def starts_line(self, position: int) -> bool:
        here, before = self[position].span, self[position - 1].span
        return here.source is not before.source or "\n" in here.source.text[before.end : here.start]
