"""Decides what a string stands for.

The chip has no text. The game knows each name by its hash, so that is what a string becomes. The text is kept beside
the program, for warnings about prefabs and so that the output can show `HASH("...")`.

A `char *` can carry such a hash to where a name is wanted. It is still a pointer to the checker, and may as well hold
an address; `devices/kinds.py` follows the values, and refuses to let one be used as the other.
"""

from ic11.diagnostics import CompileError, Span
from ic11.semantics.context import Context
from ic11.semantics.typed import Constant, Expression, HashOf, String
from ic11.semantics.types import CHAR, INT, Pointer
from ic11.semantics.values.conversions import integer
from ic11.syntax import nodes
from ic11_emulator.game.arithmetic import game_hash


def string_of(context: Context, node: nodes.Expression) -> str | None:
    """The text of a string literal, or of `__func__`."""
    node = nodes.unwrap(node)
    if isinstance(node, nodes.Name) and node.text == "__func__" and context.function is not None:
        return context.function.name
    return node.text if isinstance(node, nodes.String) else None


def require_string(context: Context, node: nodes.Expression, what: str, *notes: str) -> str:
    text = string_of(context, node)
    if text is None:
        raise CompileError.at(node.span, f"{what} must be a string in double quotes", *notes)
    return text


def hash_of(context: Context, text: str, span: Span) -> Constant:
    number = game_hash(text)
    context.program.hash_texts.setdefault(number, text)
    context.program.hash_spans.setdefault(number, span)
    return integer(span, number)


def literal(context: Context, node: nodes.String) -> Expression:
    """A string as a value."""
    number = hash_of(context, node.text, node.span).value
    if not number:
        message = "the hash of this string is 0, so a pointer that carried it would be null"
        raise CompileError.at(node.span, message, "write NULL for no name")
    context.program.has_names_in_pointers = True
    return String(node.span, Pointer(CHAR), number)


def carried_hash(context: Context, pointer: Expression) -> Expression:
    """The name in a `char *`."""
    context.program.has_names_in_pointers = True
    return HashOf(pointer.span, INT, pointer)


def hash_argument(context: Context, node: nodes.Expression, what: str, call: Span) -> Expression:
    if string_of(context, node) is None and (pointer := context.value(node)).type.can_carry_name:
        return carried_hash(context, pointer)
    return hash_of(context, require_string(context, node, what), call)
