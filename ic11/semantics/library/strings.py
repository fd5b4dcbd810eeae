"""Decides what a string stands for.

The chip has no text. The game knows each name by its hash, so that is what a string becomes. The text is kept beside
the program, for warnings about prefabs and so that the output can show `HASH("...")`.
"""

from ic11.diagnostics import CompileError, Span
from ic11.semantics.context import Context
from ic11.semantics.typed import Expression
from ic11.semantics.values.conversions import integer
from ic11.syntax import nodes
from ic11_emulator.game.arithmetic import game_hash


def string_of(context: Context, node: nodes.Expression) -> str | None:
    """The text of a string literal, or of `__func__`."""
    node = nodes.unwrap(node)
    if isinstance(node, nodes.Name) and node.text == "__func__" and context.function is not None:
        return context.function.name
    return node.text if isinstance(node, nodes.String) else None


def require_string(context: Context, node: nodes.Expression, what: str) -> str:
    text = string_of(context, node)
    if text is None:
        raise CompileError.at(node.span, f"{what} must be a string in double quotes")
    return text


def hash_of(context: Context, text: str, span: Span) -> Expression:
    number = game_hash(text)
    context.program.hash_texts.setdefault(number, text)
    context.program.hash_spans.setdefault(number, span)
    return integer(span, number)
