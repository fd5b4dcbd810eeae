"""What a pass is, and the runner that the optimiser and the back end share."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from typing import Generic, TypeVar

import attrs

from ic11.diagnostics import CompileError, InternalError
from ic11.ir.choices import Choices
from ic11.ir.nodes import Function, Program
from ic11.options import Options


class Switch(Enum):
    """What turns a pass off. `-O0` turns off every pass that has a switch."""

    NONE = "none"
    LEVEL = "level"
    EXPRESSIONS = "--no-expr-opt"
    JUMPS = "--no-jump-opt"
    VARIABLES = "--no-var-opt"

    def is_on(self, options: Options) -> bool:
        match self:
            case Switch.NONE:
                return True
            case _ if options.level == "0":
                return False
            case Switch.EXPRESSIONS:
                return options.fold_expressions
            case Switch.JUMPS:
                return options.optimize_jumps
            case Switch.VARIABLES:
                return options.propagate_variables
        return True


@attrs.define(kw_only=True, eq=False, repr=False)
class PassContext:
    """What every pass is given besides the code."""

    options: Options = attrs.Factory(Options)
    choices: Choices = attrs.Factory(Choices)

    def note_change(self, name: str) -> None:
        """The runner calls this after each pass that may have changed the code."""


_Code = TypeVar("_Code")
_Context = TypeVar("_Context", bound=PassContext)


@attrs.frozen(eq=False, repr=False)
class Pass(Generic[_Code, _Context]):
    name: str
    rewrite: Callable[[_Code, _Context], bool | None]
    """Gives False only if it changed nothing."""
    switch: Switch


def define_pass(switch: Switch) -> Callable[[Callable[[_Code, _Context], bool | None]], Pass[_Code, _Context]]:
    return lambda rewrite: Pass(rewrite.__name__, rewrite, switch)


def define_function_pass(
    switch: Switch,
) -> Callable[[Callable[[Function, _Context], bool | None]], Pass[Program, _Context]]:
    """For a pass that rewrites one function at a time."""

    def define(rewrite: Callable[[Function, _Context], bool | None]) -> Pass[Program, _Context]:
        def rewrite_each(program: Program, context: _Context) -> bool:
            changes = [rewrite(function, context) is not False for function in program.functions]
            return any(changes)

        return Pass(rewrite.__name__, rewrite_each, switch)

    return define


def run_passes(passes: Iterable[Pass[_Code, _Context]], code: _Code, context: _Context) -> bool:
    """Run those that are switched on, and say whether any may have changed the code."""
    changed = False
    for each in passes:
        if each.switch.is_on(context.options):
            with blaming(f"the pass {each.name}"):
                if each.rewrite(code, context) is not False:
                    changed = True
                    context.note_change(each.name)
    return changed


@contextlib.contextmanager
def blaming(stage: str) -> Iterator[None]:
    """Let nothing out but a refusal of the program, or an internal error that names its stage."""
    try:
        yield
    except (CompileError, InternalError):
        raise
    except Exception as error:
        raise InternalError(stage, f"{type(error).__name__}: {error}") from error
