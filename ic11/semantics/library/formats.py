"""Decides what each conversion in the format of a `printf` takes.

Only numbers exist at run time, so the format must be a literal, and is reduced here to numeric conversions. Knowing it
lets each argument be converted to what its conversion wants, where C would print rubbish.
"""

import re

from ic11.diagnostics import CompileError
from ic11.ir.operations import Op
from ic11.semantics import typed
from ic11.semantics.context import Context
from ic11.semantics.library.strings import require_string
from ic11.semantics.types import INT, LONG, NUM, TYPES, VOID
from ic11.semantics.values.conversions import change_type, convert
from ic11.semantics.values.recipes import printed_unsigned
from ic11.syntax import nodes

_PIECE = re.compile(r"(?s)%([-+ #0]*+[0-9]{0,3}(?:\.[0-9]{0,3})?)(hh|h|ll|l|L|j|z|t|)(.?)|[^%]+")
_ARGUMENT_TYPES = {**dict.fromkeys("diuoxXc", LONG), **dict.fromkeys("fFeEgG", NUM)}
_NARROWED = {"hh": TYPES["uint8_t"], "h": TYPES["uint16_t"]}


def check_printf(context: Context, node: nodes.Call) -> typed.Expression:
    """A `%s` takes a literal, whose text goes straight into the format."""
    if not node.arguments:
        raise CompileError.at(node.span, "'printf' needs a format")
    format_node, *arguments = node.arguments
    text = require_string(context, format_node, "the format of 'printf'")
    remaining = iter(arguments)
    pieces: list[str] = []
    operands: list[typed.Expression] = []
    for match in _PIECE.finditer(text):
        options, length, letter = match.groups()
        if letter is None or match[0] == "%%":
            pieces.append(match[0])
            continue
        if letter != "s" and letter not in _ARGUMENT_TYPES:
            note = "it knows %d, %i, %u, %o, %x, %c, %f, %e, %g, %s and %%, with flags, width and precision"
            raise CompileError.at(format_node.span, f"'printf' does not support '{match[0]}'", note)
        argument = next(remaining, None)
        if argument is None:
            raise CompileError.at(node.span, f"'printf' has no argument for '{match[0]}'")
        if letter == "s":
            note = "a 'const char *' holds only the hash of its text; print 'hash(...)' of it with '%d'"
            string = require_string(context, argument, "the argument for '%s'", note)
            pieces.append((f"%{options}s" % string).replace("%", "%%"))
        else:
            pieces.append(f"%{options}{letter}")
            value = context.value(argument)
            if value.type.is_integer and length not in ("l", "ll", "j"):
                value = _as_shown(value, length, letter)
            operands.append(convert(value, _ARGUMENT_TYPES[letter], f"for '{match[0]}'", context.log))
    if (extra := next(remaining, None)) is not None:
        raise CompileError.at(extra.span, "the format of 'printf' has no conversion for this argument")
    return typed.Probe(node.span, VOID, Op.PRINT, operands, "".join(pieces))


def _as_shown(value: typed.Expression, length: str, letter: str) -> typed.Expression:
    """It is the conversion, not the argument's type, that says whether the top bit is a sign."""
    if letter in "di":
        return change_type(value, INT)
    if letter not in "uoxX" or (value.type.is_unsigned and length not in _NARROWED):
        return value
    if length in _NARROWED:
        return change_type(value, _NARROWED[length])
    return typed.Operation(value.span, LONG, printed_unsigned, [value])
