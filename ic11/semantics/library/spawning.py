"""Decides what `spawn(function, arguments...)` is: the call `function(arguments...)`, but for its timing.

Its arguments are therefore converted, and its kinds of device inferred, like those of any call.
"""

from ic11.diagnostics import CompileError
from ic11.semantics import typed
from ic11.semantics.context import Context
from ic11.semantics.types import VOID, Pointer, Signature
from ic11.syntax import nodes

_USAGE = "write the function and then its arguments, as in 'spawn(blink, d0)'"


def check_spawn(context: Context, node: nodes.Call) -> typed.Expression:
    if context.function is None or context.function.name != "main":
        note = "the tasks are counted when compiling; start them all at the top of 'main'"
        raise CompileError.at(node.span, "'spawn' can only be called in 'main'", note)
    if not node.arguments:
        raise CompileError.at(node.span, "'spawn' needs a function to start", _USAGE)
    function, *arguments = node.arguments
    with context.unevaluated():
        kind = context.value(function).type
    if not (isinstance(kind, Pointer) and isinstance(kind.target, Signature)):
        raise CompileError.at(function.span, f"'spawn' needs a function to start, not '{kind}'", _USAGE)
    call = context.check(nodes.Call(node.span, function, arguments))
    if not isinstance(call, typed.Call):
        raise CompileError.at(function.span, "a builtin cannot be a task", "call it from a function of your own")
    call.is_spawn = context.program.has_spawns = True
    return typed.Cast(node.span, VOID, call)
