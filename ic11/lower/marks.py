"""The marks by which the emulator follows a program's calls, statements and variables.

A mark becomes a comment line. One that is given a variable's address lets that escape, so every pass leaves the
variable in memory and laid out as C has it. Nothing else about a watched build is special.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from typing import NamedTuple

from ic11.diagnostics import Span
from ic11.ir.builder import Builder
from ic11.ir.nodes import UNDEFINED, Function, Instruction, Storage, Value, constant
from ic11.ir.operations import Effect, Op
from ic11.semantics import typed


class Mark(StrEnum):
    """The first word of a mark's text."""

    TASK = "task"
    """A new task takes its first turn."""
    PAUSE = "pause"
    RESUME = "resume"
    """These two stand round each pause of a program with tasks."""
    ENTER = "enter"
    """The function's name follows."""
    LEAVE = "leave"
    STATEMENT = "statement"
    VARIABLE = "variable"
    """Its name and its number follow, and the operand is its address."""


class Watch(NamedTuple):
    """What a build lets the emulator follow."""

    variables: Mapping[typed.Variable, int]
    """Each with its number."""
    functions: frozenset[str] = frozenset()
    statements: bool = False
    tasks: bool = False


UNWATCHED = Watch({})


def is_stop(statement: typed.Statement) -> bool:
    """Whether a debugger stops before it. In an `if` or a loop it stops before each test instead."""
    if isinstance(statement, typed.Declare):
        return statement.initializer is not None
    return not isinstance(statement, typed.Label | typed.If | typed.Loop)


def mark_statics(entry: Function, statics: Mapping[typed.Variable, Storage], watch: Watch) -> None:
    """They come first, outside every call. One that the program calculates is marked where it does that."""
    entry.entry.instructions[:0] = [
        Instruction(Op.MARK, (storage.at(),), variable.span, _naming(variable, watch))
        for variable, storage in statics.items()
        if variable in watch.variables and not variable.is_calculated
    ]


def _naming(variable: typed.Variable, watch: Watch) -> str:
    return f"{Mark.VARIABLE} {variable.name} {watch.variables[variable]}"


class Marker:
    """Emits the marks of one function, as far as they are wanted."""

    def __init__(self, builder: Builder, watch: Watch, function: typed.Function | None = None) -> None:
        self._builder, self._watch = builder, watch
        self._name = function.name if function and function.name in watch.functions else None

    def start_task(self) -> None:
        if self._watch.tasks:
            self._emit(Mark.TASK)

    def enter(self) -> None:
        if self._name:
            self._emit(f"{Mark.ENTER} {self._name}")

    def leave(self) -> None:
        if self._name:
            self._emit(Mark.LEAVE)

    def statement(self, span: Span) -> None:
        if self._name and self._watch.statements:
            outer, self._builder.span = self._builder.span, span
            self._emit(Mark.STATEMENT)
            self._builder.span = outer

    def declare(self, variable: typed.Variable, storage: Storage) -> None:
        """After its first value is stored, since the cells held something else before."""
        if variable in self._watch.variables:
            self._emit(_naming(variable, self._watch), storage.at())

    def unset_value(self, variable: typed.Variable) -> Value:
        """A watched variable should not show what another left in its cells."""
        return constant(math.nan) if variable in self._watch.variables else UNDEFINED

    @contextmanager
    def around(self, op: Op) -> Iterator[None]:
        switches = self._watch.tasks and op.effect is Effect.PAUSE
        if switches:
            self._emit(Mark.PAUSE)
        yield
        if switches:
            self._emit(Mark.RESUME)

    def _emit(self, text: str, *operands: Value) -> None:
        self._builder.emit(Op.MARK, *operands, detail=str(text))
