"""From C to IC10: the front end, the optimiser and the back end, and the check that the result fits."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike

import attrs

import ic11.frontend as frontend
from ic11.backend.machine.printer import format_code
from ic11.compilation import Compilation, DoesNotFit, Origin
from ic11.diagnostics import DISK, CompileError, Diagnostic, Files, Log, Source, read_source
from ic11.ir.cloning import clone_program
from ic11.ir.nodes import Program
from ic11.ir.passes import blaming
from ic11.ir.printer import format_program
from ic11.ir.verifier import verify
from ic11.optimize.context import Context
from ic11.optimize.pipeline import prepare
from ic11.options import Options
from ic11.search import Outcome, Progress, find_shortest, first_attempt, optimized_copy
from ic11.validation.check import QUICK, THOROUGH, Effort, Subject, Verdict, validate
from ic11.validation.thresholds import find_thresholds
from ic11_emulator.game.limits import MAX_COLUMNS
from ic11_emulator.program.script import Batches, Pin, Setting


def compile_files(paths: Iterable[str | PathLike[str]], options: Options | None = None) -> Compilation:
    """Compile and link C files. Raises `CompileError` if the program is refused or does not fit."""
    return compile_sources([read_source(str(path)) for path in paths], options)


def compile_source(text: str, options: Options | None = None, name: str = "<source>") -> Compilation:
    """Compile C text. Raises `CompileError` if the program is refused or does not fit."""
    return compile_sources([Source(name, text)], options)


def compile_sources(
    sources: Sequence[Source], options: Options | None = None, progress: Progress | None = None, files: Files = DISK
) -> Compilation:
    """`files` has the headers."""
    options = options or Options()
    compilation, subject = _build_shortest(sources, options, progress, files)
    log = Log(options.disabled_warnings, options.warnings_are_errors)
    for warning in compilation.warnings:
        log.add(warning)
    if compilation.schedule:
        from ic11.reports.long_rounds import warn_of_long_round  # Other compiles are spared the import.

        with _stage("the count of a round's lines", compilation.warnings):
            warn_of_long_round(compilation, compilation.schedule, log)
    if options.verify:
        with _stage("validation", compilation.warnings):
            verdict = validate(subject, compilation.text, compilation.loaders, QUICK)
        warned = {(warning.name, warning.span and warning.span.line) for warning in compilation.warnings}
        for trouble in verdict.troubles:
            if trouble.name and (trouble.name, trouble.span and trouble.span.line) not in warned:
                log.warn(trouble.name, trouble.span, trouble.message, *trouble.notes)
    return attrs.evolve(compilation, warnings=tuple(log.finish()))


def verify_sources(
    sources: Sequence[Source], options: Options, effort: Effort = THOROUGH, progress: Progress | None = None
) -> tuple[Compilation, Verdict]:
    """Compile, and validate at length. A difference is an `InternalError`."""
    compilation, subject = _build_shortest(sources, options, None)
    with _stage("validation", compilation.warnings):
        return compilation, validate(subject, compilation.text, compilation.loaders, effort, progress)


def draft_sources(sources: Sequence[Source], options: Options, files: Files = DISK) -> Compilation:
    """The first attempt alone, neither validated nor held to the limits. It is there to be measured."""
    return _build(sources, options, lambda prepared: Outcome(first_attempt(prepared, options, frozenset())), files)[0]


def build_watched(analysis: frontend.Analysis, watch: frontend.Watch) -> Compilation:
    """Code in which the emulator can follow variables. It is neither validated nor held to the limits."""
    options = analysis.options
    with _stage("the front end", []):
        program, _ = frontend.lower(analysis, watch=watch)
        verify(program)
    return _generate(program, [], options, lambda prepared: find_shortest(prepared, options))[0]


def _build_shortest(
    sources: Sequence[Source], options: Options, progress: Progress | None, files: Files = DISK
) -> tuple[Compilation, Subject]:
    compilation, subject = _build(sources, options, lambda prepared: find_shortest(prepared, options, progress), files)
    _check_size(compilation, options)
    return compilation, subject


def _build(
    sources: Sequence[Source], options: Options, search: Callable[[Program], Outcome], files: Files = DISK
) -> tuple[Compilation, Subject]:
    return _generate(*_translate(sources, options, files), options, search)


def _generate(
    program: Program, warnings: list[Diagnostic], options: Options, search: Callable[[Program], Outcome]
) -> tuple[Compilation, Subject]:
    names = {function: function.source_name or function.name for function in program.functions}
    functions = {each.span: name for function, name in names.items() for each in function.instructions()}
    functions |= {function.span: name for function, name in names.items() if function.source_name}
    prepared = _prepare(program, options, warnings)
    with _stage("the back end", warnings):
        best, is_cut_short, lost_ticks, may_overrun = search(prepared)
    optimized, choices, output = best.optimized, best.choices, best.output
    if lost_ticks and "long-round" not in options.disabled_warnings:
        from ic11.reports.long_rounds import warning_of_lost_tick

        warnings += map(warning_of_lost_tick, lost_ticks)
    compilation = Compilation(
        text="".join(f"{line}\n" for line in output.text.lines),
        loaders=output.loaders,
        origins=tuple(Origin(span, functions.get(span) if span else None) for span in output.text.spans),
        host=program.host,
        host_prefab=program.host_prefab,
        pins={
            pin: Pin(program.pin_names.get(pin), program.pin_prefabs.get(pin))
            for pin in sorted({*program.pin_names, *program.pin_prefabs})
        },
        probes=output.text.probes,
        registers=output.registers,
        stack_cells=output.stack_cells,
        memory_cells=program.reserved_cells,
        warnings=tuple(warnings),
        settings={
            line: Setting(each.name, each.integer, each.limits) for line, each in enumerate(optimized.program.settings)
        },
        schedule=output.schedule,
        task_count=sum(function.tasks for function in program.functions),
        is_search_cut_short=is_cut_short,
        may_overrun=may_overrun,
        find_batches=lambda: _find_batches(program),
    )
    return compilation, Subject(program, find_thresholds(prepared), options, choices.overruled)


def _find_batches(program: Program) -> Batches:
    with _stage("the search for batches", []):
        return frontend.find_batches(program)


def dump_ast(sources: Sequence[Source], options: Options) -> str:
    with _stage("the front end", []):
        return frontend.dump_ast(sources, options)


def dump_ir(sources: Sequence[Source], options: Options) -> str:
    """The IR from which the output is made. If the back end refuses the program, that of the first attempt."""
    program, warnings = _translate(sources, options)
    prepared = _prepare(program, options, warnings)
    with _stage("the optimiser", warnings):
        try:
            optimized = find_shortest(prepared, options).best.optimized
        except CompileError:
            optimized = optimized_copy(prepared, options, frozenset())
        verify(optimized.program)
    return format_program(optimized.program)


def dump_machine_code(sources: Sequence[Source], options: Options) -> str:
    """The blocks of lines from which the output is laid out."""
    program, warnings = _translate(sources, options)
    prepared = _prepare(program, options, warnings)
    with _stage("the back end", warnings):
        return format_code(find_shortest(prepared, options).best.output.code)


def _translate(sources: Sequence[Source], options: Options, files: Files = DISK) -> tuple[Program, list[Diagnostic]]:
    with _stage("the front end", []):
        program, warnings = frontend.translate(sources, options, files)
        verify(program)
    program.fast_math = options.fast_math
    return program, warnings


def _prepare(program: Program, options: Options, warnings: Sequence[Diagnostic]) -> Program:
    """A copy, from which every attempt starts. The original is validation's reference."""
    with _stage("the optimiser", warnings):
        context = Context(clone_program(program), options=options)
        prepare(context)
    return context.program


@contextlib.contextmanager
def _stage(name: str, warnings: Sequence[Diagnostic]) -> Iterator[None]:
    """A refusal comes with the warnings so far."""
    try:
        with blaming(name):
            yield
    except CompileError as error:
        raise CompileError([*warnings, *error.diagnostics]) from None


def _check_size(compilation: Compilation, options: Options) -> None:
    """The game cuts an oversized paste without a word, so such a program must never be printed."""
    size = compilation.size
    errors = [
        Diagnostic("error", f"the program needs {needed} {unit}, {needed - limit} more than the limit of {limit}")
        for needed, limit, unit in ((size.lines, options.max_lines, "lines"), (size.bytes, options.max_bytes, "bytes"))
        if needed > limit
    ]
    errors += [
        Diagnostic("error", f"this becomes a line of {len(line)} columns, over the limit of {MAX_COLUMNS}", origin.span)
        for line, origin in zip(compilation.text.splitlines(), compilation.origins, strict=True)
        if len(line) > MAX_COLUMNS
    ]
    if errors:
        raise DoesNotFit(compilation, errors)
