"""What only a whole compile can tell an editor: the program's size, each function's share, and late errors."""

from typing import NamedTuple

from ic11.compilation import Compilation, DoesNotFit
from ic11.compiler import compile_sources
from ic11.diagnostics import CompileError, Diagnostic, InternalError
from ic11.language.buffers import Buffers, Build
from ic11.reports.alignment import plural
from ic11.reports.attribution import lines_by_function


class Costs(NamedTuple):
    hints: dict[str, str]
    """By function."""
    diagnostics: list[Diagnostic]
    compilation: Compilation | None = None
    """It may be one that does not fit, which the diagnostics then say."""


def find_costs(build: Build, buffers: Buffers) -> Costs:
    """It may take seconds."""
    try:
        compilation = compile_sources([buffers.source(file) for file in build.files], build.options, files=buffers)
        diagnostics = list(compilation.warnings)
    except DoesNotFit as refusal:
        compilation, diagnostics = refusal.compilation, refusal.diagnostics
    except CompileError as error:
        return Costs({}, error.diagnostics)
    except InternalError as error:
        return Costs({}, [confession(error)])
    hints = {function: plural(count, "line") for function, count in lines_by_function(compilation)}
    hints["main"] = f"{hints.get('main', '0 lines')}; {compilation.size.lines} of {build.options.max_lines} in all"
    return Costs(hints, diagnostics, compilation)


def confession(error: InternalError) -> Diagnostic:
    return Diagnostic("error", f"{error}; this is a bug in ic11")
