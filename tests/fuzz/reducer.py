"""Shrinks a program for as long as it keeps a property. Statements go first, then parts of expressions."""

import itertools
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .listing import FAST_MATH
from .tokens import ASSIGNMENTS, Node, parse

_OPERATORS = {*"+-*/%&|^<>?:", "<<", ">>", "&&", "||", "<=", ">=", "==", "!="}
_HEADS = ("if", "for", "while", "switch")


class _Edit(NamedTuple):
    start: int
    end: int
    replacement: str = ""


def reduce(source: str, is_interesting: Callable[[str], bool], seconds: float) -> str:
    """The smallest interesting program found in the time. Candidates need not be valid C."""
    end, tried = time.monotonic() + seconds, {source}

    def sweep(source: str, propose: Callable[[str, list[Node]], Iterator[_Edit]]) -> str:
        """From the end to the start, since uses must go before declarations."""
        edits, position = [], len(source)
        while time.monotonic() < end:
            edits = edits or sorted(propose(source, parse(source)), key=_order)
            edits = [edit for edit in edits if edit.end <= position]
            if not edits:
                break
            edit = edits.pop()
            candidate = source[: edit.start] + edit.replacement + source[edit.end :]
            if len(candidate) < len(source) and candidate not in tried:
                tried.add(candidate)
                if is_interesting(candidate):
                    source, position, edits = candidate, edit.start + len(edit.replacement), []
                    continue
            if not edits:
                break
        return source

    size = None
    while size != (size := len(source)):
        for propose in (_statement_edits, _statement_edits, _expression_edits):
            source = sweep(source, propose)
    return _tidy(source)


def _order(edit: _Edit) -> tuple[int, int]:
    return edit.end, edit.end - edit.start - len(edit.replacement)


def _statements(nodes: list[Node]) -> Iterator[list[Node]]:
    statement: list[Node] = []
    for node in nodes:
        is_directive = bool(statement) and statement[0].text == "#"
        if node.text != "\n":
            statement.append(node)
        if statement and (node.text == ";" or (node.text == "\n" and (is_directive or statement[-1].text == "{"))):
            yield statement
            statement = []
    if statement:
        yield statement


def _statement_edits(source: str, nodes: list[Node]) -> Iterator[_Edit]:
    statements = list(_statements(nodes))
    for at, statement in enumerate(statements):
        start, end = statement[0].start, statement[-1].end
        for first in (at, at - 1, at - 3):
            if first >= 0:
                yield _Edit(statements[first][0].start, end)
        if statement[0].text in _HEADS and len(statement) > 2:
            yield _Edit(start, statement[1].end)
        for node in statement:
            if node.text == "else":
                yield _Edit(node.start, end)
            if node.text == "{" and node.children and ";" in source[node.start : node.end]:
                yield _Edit(start, end, source[node.start + 1 : node.end - 1])
                yield from _statement_edits(source, node.children)


def _split(nodes: list[Node], separators: set[str]) -> Iterator[list[Node]]:
    piece: list[Node] = []
    for node in nodes:
        if node.text not in separators or (not piece and node.text in _OPERATORS):
            piece.append(node)
        elif piece:
            yield piece
            piece = []
    if piece:
        yield piece


def _expression_edits(source: str, nodes: list[Node]) -> Iterator[_Edit]:
    def text(piece: list[Node]) -> str:
        return source[piece[0].start : piece[-1].end]

    for expression in _split(nodes, {";", ",", "\n", "return", *ASSIGNMENTS}):
        if expression[0].text in (*_HEADS, "else", "case", "#") or expression[-1].text == "{":
            continue
        operands = list(_split(expression, _OPERATORS))
        for piece in (expression, *operands):
            start, end, last = piece[0].start, piece[-1].end, piece[-1]
            reading = "(int)d0.Error" if FAST_MATH in source else "d0.Setting"  # Or the arithmetic may be regrouped.
            yield from (_Edit(start, end, simpler) for simpler in ("0", "1", reading))
            if last.text == "(" and last.children:
                yield from (_Edit(start, end, text(argument)) for argument in _split(last.children, {","}))
        for before, after in itertools.pairwise(operands):
            yield _Edit(before[-1].end, after[-1].end)
            yield _Edit(before[0].start, after[0].start)
        yield from (_Edit(expression[0].start, expression[-1].end, text(operand)) for operand in operands)
    for at, node in enumerate(nodes):
        if node.text in ("static", "const"):
            yield _Edit(node.start, node.end + 1)
        elif node.text == ",":
            following = next((each for each in nodes[at + 1 :] if each.text in (",", ";")), None)
            yield _Edit(node.start, following.start if following else nodes[-1].end)
        elif node.children:
            yield from _expression_edits(source, node.children)


def _tidy(source: str) -> str:
    lines, depth = [], 0
    for line in filter(None, (line.strip() if '"' in line else " ".join(line.split()) for line in source.splitlines())):
        lines.append("    " * (depth - line.startswith("}")) + line + "\n")
        depth += line.count("{") - line.count("}")
    return "".join(lines)
