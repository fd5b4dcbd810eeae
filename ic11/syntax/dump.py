"""Prints a syntax tree, a node a line."""

from collections.abc import Sequence
from enum import Enum

from ic11.diagnostics import Span
from ic11.syntax.nodes import Node

_DEEPEST_INDENT = 64


def dump(declarations: Sequence[Node]) -> str:
    """Each line has the field that holds the node, its class, its plain fields, and its line and column."""
    lines = []
    pending: list[tuple[int, str, object]] = [(0, "", declaration) for declaration in reversed(declarations)]
    while pending:
        depth, field, value = pending.pop()
        if isinstance(value, list | tuple):
            pending += [(depth, field, item) for item in reversed(value)]
        elif isinstance(value, Node):
            fields = {name: item for name, item in vars(value).items() if item is not None and item is not False}
            plain = [_show(name, item) for name, item in fields.items() if _is_plain(item)]
            words = [field + type(value).__name__, *plain, f"<{value.span.line}:{value.span.column}>"]
            lines.append("  " * min(depth, _DEEPEST_INDENT) + " ".join(words))
            nested = [name for name, item in fields.items() if not isinstance(item, Span)]
            pending += [(depth + 1, f"{name}: ", fields[name]) for name in reversed(nested)]
    return "".join(line + "\n" for line in lines)


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int | float | Enum)


def _show(field: str, value: object) -> str:
    return field if value is True else repr(value.value if isinstance(value, Enum) else value)
