"""What the tokens before a cursor in C say, without a parse, which half-written text would fail."""

import re
from typing import NamedTuple

from ic11.diagnostics import CompileError, Source
from ic11.preprocess.lexer import Token, lex_lines

_LINES_OF_CONTEXT = 12
_CLOSERS = {")": "(", "]": "["}
_COMMENT_OR_QUOTE = re.compile(r"""//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?""")
_WHOLE_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


class OpenCall(NamedTuple):
    name: str
    arguments: list[list[Token]]
    """The last is the one that the cursor is in."""


class Cursor:
    def __init__(self, text: str, offset: int) -> None:
        passages = list(_COMMENT_OR_QUOTE.finditer(text, 0, offset))
        last = passages[-1][0] if passages and passages[-1].end() == offset else ""
        self.is_in_string = last.startswith('"') and not _WHOLE_STRING.fullmatch(last)
        self.is_in_comment = last.startswith("//") or (last.startswith("/*") and not last[2:].endswith("*/"))
        word = re.search(r"\w*\Z", text[text.rfind("\n", 0, offset) + 1 : offset])
        assert word
        self.start = offset - (len(last) - 1 if self.is_in_string else len(word[0]))
        """That of the word, or the string's content, that is being typed."""
        first = offset - len("\n".join(text[:offset].split("\n")[-_LINES_OF_CONTEXT:]))
        first = next((each.start() for each in passages if each.start() < first < each.end()), first)
        self.tokens = [] if self.is_in_comment else tokens_of(text[first : self.start - self.is_in_string])
        """Those before it."""

    @property
    def follows_point(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].type in (".", "->") and not self.is_in_string

    @property
    def follows_literal(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].type in ("number", "string", "character", "other")

    def open_call(self) -> OpenCall | None:
        """The innermost whose parenthesis is still open."""
        tokens, position, ends = self.tokens, len(self.tokens) - 1, [len(self.tokens)]
        while position > 0 and tokens[position].type not in (";", "{", "}"):
            if tokens[position].type in _CLOSERS:
                position = opening_of(tokens, position)
            elif tokens[position].type == ",":
                ends.insert(0, position)
            elif tokens[position].type == "(" and tokens[position - 1].type == "identifier":
                arguments = [tokens[start + 1 : end] for start, end in zip([position, *ends], ends, strict=False)]
                return OpenCall(tokens[position - 1].text, arguments)
            elif tokens[position].type in ("(", "["):
                ends = [len(tokens)]
            position -= 1
        return None


def tokens_of(text: str) -> list[Token]:
    try:
        return [token for line in lex_lines(Source("", text)) for token in line]
    except CompileError:  # A comment is left open.
        return []


def opening_of(tokens: list[Token], closer: int) -> int:
    """The position of the bracket that matches, or -1."""
    depth, closing = 0, tokens[closer].type
    for position in range(closer, -1, -1):
        depth += (tokens[position].type == closing) - (tokens[position].type == _CLOSERS[closing])
        if not depth:
            return position
    return -1
