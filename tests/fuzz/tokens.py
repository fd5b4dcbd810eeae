"""C as a tree of tokens and brackets. It shares nothing with the compiler's front end, which it is used to check."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | \n | "(?:[^"\\\n]|\\.)*" | '[^'\n]+' | \.?\d(?:[eE][-+]|[\w.'])* | \w+
    | <<= | >>= | [-+*/%&|^<>=!]= | << | >> | \+\+ | -- | && | \|\| | -> | \S""",
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")


class Node(NamedTuple):
    """A token, or an opening bracket with what it holds. Its place in the text takes in the closing bracket."""

    text: str
    start: int
    end: int
    children: "list[Node] | None" = None

    @property
    def closer(self) -> str:
        return _CLOSERS[self.text]


def parse(text: str) -> list[Node]:
    """Comments are dropped. Line breaks stay, since they end directives."""
    levels: list[list[Node]] = [[]]
    for match in _TOKEN.finditer(text):
        token = match.group()
        if token in _CLOSERS.values() and len(levels) > 1:
            children = levels.pop()
            levels[-1][-1] = levels[-1][-1]._replace(end=match.end(), children=children)
        elif not token.startswith(("//", "/*")):
            levels[-1].append(Node(token, *match.span()))
            if token in _CLOSERS:
                levels.append([])
    return levels[0]


def split(nodes: list[Node], separator: str) -> list[list[Node]]:
    pieces: list[list[Node]] = [[]]
    for node in nodes:
        if node.text == separator:
            pieces.append([])
        else:
            pieces[-1].append(node)
    return pieces


def rename(text: str, names: dict[str, str]) -> str:
    """Strings and comments stay as they are."""
    return _TOKEN.sub(lambda token: names.get(token[0], token[0]), text)
