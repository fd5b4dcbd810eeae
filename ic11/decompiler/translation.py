"""From IC10 to C that is known to compile, and to do what the script does in every world that was tried."""

from typing import NamedTuple

from ic11.compilation import Compilation, DoesNotFit
from ic11.compiler import compile_sources
from ic11.decompiler.composing import compose
from ic11.decompiler.folding import fold
from ic11.decompiler.lifetimes import mentions, pass_as_arguments
from ic11.decompiler.page import Page
from ic11.decompiler.routines import regroup
from ic11.decompiler.spelling import Inexpressible
from ic11.diagnostics import CompileError, Diagnostic, Source
from ic11.ir.operations import Op
from ic11.ir.passes import blaming
from ic11.options import Options
from ic11.scripts.examination import Examination
from ic11.scripts.lifting import lift
from ic11.scripts.meanings import Lost
from ic11.scripts.saved import line_span
from ic11.scripts.tracing import Trace, trace_script, warn_of_broken_lines
from ic11.search import Progress
from ic11.validation.check import Effort
from ic11.validation.equivalence import compare_sides
from ic11.validation.sides import side_of_compilation, side_of_script
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import HostKind

_EFFORT = Effort(worlds=32, steps=6000, effects=250)


class Decompiled(NamedTuple):
    text: str
    compilation: Compilation
    warnings: list[Diagnostic]


def decompile(source: Source, host: HostKind, progress: Progress | None = None) -> Decompiled:
    """`source` is as it would be pasted, and loads. Raises `CompileError` if no faithful C is found."""
    try:
        trace = trace_script(source, host, is_new_chip=True)
    except Lost as lost:
        raise CompileError.at(
            line_span(source, lost.line), f"this cannot be written in C, because {lost.reason}"
        ) from None
    old = side_of_script(source, host)
    with blaming("lifting"):
        verbatim = Examination(lift(trace).program).overflows()
    while True:
        with blaming("the decompiler"):
            page, compilation = _compilable(trace, verbatim, progress)
        public_cells = compilation.memory_cells if compilation.stack_cells else STACK_SIZE
        new = side_of_compilation(compilation)._replace(host=host, public_cells=public_cells)
        difference = compare_sides(old, new, _EFFORT, reads="no more", leftovers="stack").difference
        if difference is None:
            return Decompiled(page.text, compilation, warn_of_broken_lines(trace))
        if (delicate := _delicate_lines(trace)) <= verbatim:
            message = f"no C was found that does what this line does: it {difference.old.deed}"
            raise CompileError.at(difference.old.span, message, f"the C {difference.new.deed}")
        verbatim |= delicate


def _compilable(trace: Trace, verbatim: set[int], progress: Progress | None) -> tuple[Page, Compilation]:
    """Adds to `verbatim` the lines that C has no form for, or that the compiler refuses in theirs."""
    while True:
        try:
            page = _write(trace, verbatim)
            compilation = compile_sources([Source("<decompiled>", page.text)], Options(), progress)
            if trace.host == "device" and compilation.host != "device":
                page.lines[:0] = [("// For a chip in a machine: compile it with --host device.", set()), ("", set())]
                compilation = compile_sources([Source("<decompiled>", page.text)], Options(host="device"), progress)
            return page, compilation
        except Inexpressible as error:
            lines, cause = {error.line}, "C has no form for it"
        except DoesNotFit as error:
            raise CompileError.at(None, f"as C, {error.diagnostics[-1].message}") from None
        except CompileError as error:
            first = next(each for each in error.diagnostics if each.severity == "error")
            lines, cause = page.lines[first.span.line - 1][1] if first.span else set(), first.message
        if lines <= verbatim:
            span = line_span(trace.source, max(lines)) if lines else None
            raise CompileError.at(span, f"this cannot be written in C: {cause}")
        verbatim.add(max(lines - verbatim))


def _write(trace: Trace, verbatim: set[int]) -> Page:
    lifted = lift(trace, verbatim=verbatim, keeps_words=True)
    routines = regroup(lifted, Examination(lifted.program))
    named = {storage for storage, variable in lifted.variables.items() if variable.alias}
    shared = [storage for storage, variable in lifted.variables.items() if variable.home is None]
    passed = pass_as_arguments(routines, [each for each in shared if each not in named])
    shared = [each for each in shared if each not in passed]
    for routine in routines:
        fold(routine, shared, named, is_main=routine is routines[0])
    used = set().union(*map(mentions, routines))
    return compose(trace, lifted, routines, [each for each in shared if each in used])


def _delicate_lines(trace: Trace) -> set[int]:
    """Those for which C leaves something open that the chip does not."""
    program = lift(trace).program
    examination = Examination(program)
    wide = {
        each.span.line - 1
        for each in program.instructions()
        if each.span and (each.op.is_bitwise or each.op in (Op.EXT, Op.INS)) and not examination.result(each).is_flag
    }
    return wide | examination.hazards()
