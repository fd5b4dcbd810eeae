"""Splits text into preprocessing tokens.

Lexing never refuses a character: what is no token of C gets the type "other", because it may lie in a skipped
`#if` or be turned into a string. The parser explains those that reach it.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator

from ic11.diagnostics import CompileError, Source, Span, quotas

_TOKEN = re.compile(
    r"""
    (?P<newline> \n\s* )
  | (?P<space> (?:[^\S\n]|[\ufeff\u200b\u2060\x1a])+ | //[^\n]* | /\*(?s:.*?)\*/ )
  | (?P<open_comment> /\* )
  | (?P<string> (?:u8|[uUL])? "(?:[^"\\\n]++|\\.)*+" )
  | (?P<character> (?:u8|[uUL])? '(?:[^'\\\n]++|\\.)*+' )
  | (?P<identifier> [^\W\d]\w* )
  | (?P<number> \.?[0-9](?:[eEpP][+-]|'\w|[\w.])*+ )
  | (?P<punctuator> \.\.\. | <<= | >>= | -> | \+\+ | -- | << | >> | && | \|\| | \#\# | %:%: | <: | :> | <% | %> | %:
        | [-+*/%&|^<>=!]=? | [][(){}.,;:?~\#] )
  | (?P<other> ["'][^\n]* | . )
    """,
    re.VERBOSE,
)
_SPLICE = re.compile(r"\\[ \t]*\n")
_DIGRAPHS = {"<:": "[", ":>": "]", "<%": "{", "%>": "}", "%:": "#", "%:%:": "##"}


class Token:
    """`type` is "identifier", "number", "character", "string", "other", "end", or the punctuator itself."""

    __slots__ = ("hidden", "spaced", "span", "text", "type")

    def __init__(
        self, type: str, text: str, span: Span, spaced: bool = False, hidden: frozenset[str] = frozenset()
    ) -> None:
        self.type = type
        self.text = text
        self.span = span
        self.spaced = spaced  # White space comes before it, which `#` keeps.
        self.hidden = hidden  # The macros that produced it, and that it may therefore not call.

    def __repr__(self) -> str:
        return f"Token({self.text!r})"


def lex_lines(source: Source) -> Iterator[list[Token]]:
    """The tokens of each logical line that has any."""
    text, original = _splice(source.text)
    line: list[Token] = []
    spaced = True
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or "other"
        if kind in ("space", "newline"):
            spaced = True
            if kind == "newline" and line:
                yield line
                line = []
            continue
        start, end = match.span()
        span = Span(source, original(start), original(end - 1) + 1) if original else Span(source, start, end)
        if kind == "open_comment":
            raise CompileError.at(span, "this comment has no closing '*/'")
        word = match[0]
        line.append(Token(_DIGRAPHS.get(word, word) if kind == "punctuator" else kind, word, span, spaced))
        spaced = False
        if len(line) > quotas.TOKENS:  # Enough for the reader to refuse it.
            break
    if line:
        yield line


def type_of_single_token(text: str) -> str | None:
    """The type of the token that is spelt so, or None if the text is not exactly one."""
    match = _TOKEN.match(text)
    if match is None or match.end() != len(text) or match.lastgroup in ("space", "newline", "open_comment"):
        return None
    return _DIGRAPHS.get(text, text) if match.lastgroup == "punctuator" else match.lastgroup


def spell(tokens: list[Token]) -> str:
    """Tokens as text, with one space wherever the source had any."""
    return "".join(" " * token.spaced + token.text for token in tokens).lstrip()


def _splice(text: str) -> tuple[str, Callable[[int], int] | None]:
    """Join the lines that end in a backslash, and give the map from new offsets back to old ones."""
    places: list[int] = []
    removed = [0]
    for match in _SPLICE.finditer(text):
        places.append(match.start() - removed[-1])
        removed.append(removed[-1] + len(match[0]))
    if not places:
        return text, None
    return _SPLICE.sub("", text), lambda offset: offset + removed[bisect_right(places, offset)]
