"""Gives the game's name back where a macro has replaced it after a point, as in `d0.Open` after `#define Open 1`.

This happens only where the replacement could not name a member, so no valid C changes. It cannot be left to the
preprocessor, which must still replace the name in an argument that `#` will turn into a string. A replacement that is
one name will parse, and is left for the checker, which can tell a declared name from a misspelt property.
"""

from collections.abc import Iterator

from ic11.diagnostics import Expansion, Span
from ic11.preprocess import Token
from ic11_emulator.game import tables


def with_game_names(tokens: list[Token]) -> Iterator[Token]:
    members = set(_words_in_structs(tokens))
    position = 0
    while position < len(tokens):
        token, point, end = tokens[position], tokens[position - 1], position + 1
        if point.type in (".", "->") and token.text not in members and (use := _replacement(token, point)):
            while _comes_from(tokens[end], use, token.span):
                end += 1
            if end > position + 1 or token.type != "identifier":
                token = Token("identifier", use.macro, token.span._replace(expansion=use.outer), token.spaced)
        yield token
        position = end


def _replacement(token: Token, point: Token) -> Expansion | None:
    """The use of a macro with a name of the game's that starts at the token, unless that is such a name itself."""
    macros = token.hidden - point.hidden
    if not macros or _is_game_name(token.text):
        return None
    return next((step for step in _trail(token) if step.macro in macros and _is_game_name(step.macro)), None)


def _comes_from(token: Token, use: Expansion, place: Span) -> bool:
    is_there = token.type != "end" and token.span.start == place.start
    return is_there and any(step.macro == use.macro and step.outer is use.outer for step in _trail(token))


def _is_game_name(text: str) -> bool:
    return text in ("slot", "memory") or any(tables.current_name(enum, text) for enum in tables.ENUMS)


def _trail(token: Token) -> Iterator[Expansion]:
    step = token.span.expansion
    while step:
        yield step
        step = step.outer


def _words_in_structs(tokens: list[Token]) -> Iterator[str]:
    """The names of all members are among them."""
    depth = 0
    for position, token in enumerate(tokens):
        if token.type == "{":
            before = [each.text for each in tokens[max(position - 2, 0) : position]]
            depth += depth > 0 or "struct" in before or "union" in before
        elif token.type == "}":
            depth = max(depth - 1, 0)
        elif depth and token.type == "identifier":
            yield token.text
