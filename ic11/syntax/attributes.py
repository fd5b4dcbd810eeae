"""Drops C23's attributes, which no program needs for its meaning.

In C17 nothing starts with `[[`, so they can go before the parse, wherever they stand.
"""

from collections.abc import Iterator

from ic11.diagnostics import CompileError
from ic11.preprocess import Token

_DEPTH = {"[": 1, "(": 1, "{": 1, "]": -1, ")": -1, "}": -1}


def without_attributes(tokens: list[Token]) -> Iterator[Token]:
    position = 0
    while position < len(tokens):
        if tokens[position].type == "[" and _opens_attribute(tokens[position + 1 : position + 3]):
            position = _end_of_attribute(tokens, position)
        else:
            yield tokens[position]
            position += 1


def _opens_attribute(following: list[Token]) -> bool:
    """Leaves `[[1, 2], [3, 4]]` for the parser to explain."""
    return following[0].type == "[" and following[1].type in ("identifier", "]", ",")


def _end_of_attribute(tokens: list[Token], start: int) -> int:
    depth = 0
    for position in range(start + 1, len(tokens) - 1):
        depth += _DEPTH.get(tokens[position].type, 0)
        if depth == 0:
            if tokens[position].type == tokens[position + 1].type == "]":
                return position + 2
            break
    raise CompileError.at(tokens[start].span, "'[[' starts an attribute, but no ']]' ends it")
