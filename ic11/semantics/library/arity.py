"""Decides whether a call has as many arguments as it should, in the same words for builtins and for functions."""

from ic11.diagnostics import CompileError, Note
from ic11.syntax import nodes
from ic11.syntax.mistakes import decimal_comma_after


def check_argument_count(node: nodes.Call, title: str, wanted: int, notes: list[Note]) -> None:
    given = len(node.arguments)
    if given > wanted:
        commas = [decimal_comma_after(argument.span) for argument in node.arguments]
        notes = [*(Note(advice) for advice in commas if advice), *notes][-2:]
    if given != wanted:
        span = node.arguments[wanted].span if given > wanted else node.span
        message = f"{title} takes {wanted or 'no'} argument{'s' * (wanted != 1)}, but is given {given}"
        raise CompileError.at(span, message, *notes)
