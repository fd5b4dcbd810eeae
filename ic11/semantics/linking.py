"""Decides which declarations name one object or function, within a file and across files.

The whole program is compiled at once, so there is no linker after the checker. That allows more than C promises:
types that disagree between files are an error, and so is a call through `()` that does not fit the definition.
"""

from typing import TypeVar

from ic11.diagnostics import CompileError, Log, Note
from ic11.semantics import typed
from ic11.semantics.advice import LEFT_OUT_NAMES, not_available
from ic11.semantics.types import Array, Type, compatible, composite

_Symbol = TypeVar("_Symbol", typed.Variable, typed.Function)


class Linker:
    """`definitions` holds the name of each function that any file defines without `static`."""

    def __init__(self, definitions: set[str]) -> None:
        self.program = typed.Program()
        self.definitions = definitions
        self.cells = self.copied_cells = 0
        self.unchecked_calls: list[typed.Call] = []  # Made through a `()`, which lists no parameters.
        self.wrappers: dict[str, typed.Function] = {}  # For builtins whose address is taken.
        self._by_unit: dict[tuple[int, str], typed.Variable | typed.Function] = {}

    def link(self, declared: _Symbol, unit: int) -> _Symbol:
        """The symbol that a declaration with linkage refers to: an earlier one, or else the one given."""
        name, span = declared.name, declared.span
        symbol = self._by_unit.get((unit, name))
        if symbol is None and declared.linkage == "external":
            symbol = self.program.externals.get(name)
        if symbol is None:
            self._record(declared)
            symbol = declared
        earlier = Note("the earlier declaration is here", symbol.span)
        if not isinstance(symbol, type(declared)) or not compatible(symbol.type, declared.type):
            message = f"conflicting types for '{name}': '{declared.type}' here, but '{symbol.type}' before"
            raise CompileError.at(span, message, earlier)
        if symbol.linkage != declared.linkage:
            raise CompileError.at(span, f"'{name}' is declared both with and without 'static'", earlier)
        if symbol.defined_in in (None, unit):
            symbol.type = composite(symbol.type, declared.type)
        self._by_unit[unit, name] = symbol
        return symbol

    def _record(self, symbol: typed.Variable | typed.Function) -> None:
        if symbol.linkage == "external":
            self.program.externals[symbol.name] = symbol
        if isinstance(symbol, typed.Variable):
            self.program.variables.append(symbol)
        else:
            self.program.functions.append(symbol)

    def finish_unit(self, unit: int, log: Log) -> None:
        """Complete the tentative definitions of a file."""
        for variable in self.program.variables:
            if variable.linkage and variable.defined_in == unit and variable.cells is None:
                if isinstance(variable.type, Array) and variable.type.length is None:
                    variable.type = Array(variable.type.element, 1)
                if not variable.type.is_complete:
                    log.error(variable.span, f"'{variable.name}' has the incomplete type '{variable.type}'")
                variable.cells = [0.0] * variable.type.size

    def finish(self, log: Log) -> None:
        """Check what needs every file."""
        is_whole = not log.error_count  # Otherwise a definition may be among what was refused.
        for symbol in (*self.program.variables, *self.program.functions):
            if not symbol.linkage or symbol.defined_in is not None or symbol.first_use is None:
                continue
            if symbol.name in LEFT_OUT_NAMES:
                log.absorb(not_available(symbol.name, symbol.first_use))
            elif is_whole:
                declared = Note("it is declared here", symbol.span)
                log.error(symbol.first_use, f"'{symbol.name}' is declared but never defined", declared)
        for call in self.unchecked_calls:
            _check_late(call, log)


def _check_late(call: typed.Call, log: Log) -> None:
    function = call.function
    if function is None or function.defined_in is None:
        return
    wanted = [parameter.type for parameter in function.parameters]
    given = [argument.type for argument in call.arguments]
    if len(given) != len(wanted) or not all(map(_can_pass, given, wanted)):
        message = f"these arguments do not match the definition of '{function.name}', which is '{function.type}'"
        log.error(call.span, message, Note("it is defined here", function.span))


def _can_pass(argument: Type, parameter: Type) -> bool:
    fits = parameter.low <= argument.low and argument.high <= parameter.high
    return argument.kind == parameter.kind and argument.size == parameter.size and fits
