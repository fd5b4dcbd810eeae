"""Explains a program that does not fit: where its lines go, and which options would help, by trying them."""

from collections.abc import Iterator, Sequence

import attrs

from ic11.cli.terminal.progress import SearchProgress
from ic11.compilation import Compilation, DoesNotFit
from ic11.compiler import compile_sources
from ic11.diagnostics import CompileError, Note, Source
from ic11.options import Options
from ic11.reports.alignment import plural
from ic11.reports.attribution import lines_by_function, lines_by_source

_HOPELESS = 2
"""No option halves an optimised program, so beyond this many times the limit none is tried."""
_FUNCTIONS_SHOWN = 6
_LINES_SHOWN = 3


def explain(refusal: DoesNotFit, sources: Sequence[Source], options: Options) -> CompileError:
    """The refusal, with notes on its last error."""
    if _excess(refusal.compilation, options) <= 1:  # Only a line is too wide, and the error points at it.
        return refusal
    *others, last = refusal.diagnostics
    notes = (*last.notes, *_largest_parts(refusal.compilation), *_remedies(refusal.compilation, sources, options))
    return CompileError([*others, last._replace(notes=notes)])


def _excess(compilation: Compilation, options: Options) -> float:
    return max(compilation.size.lines / options.max_lines, compilation.size.bytes / options.max_bytes)


def _largest_parts(compilation: Compilation) -> Iterator[Note]:
    functions = lines_by_function(compilation)
    listed = [f"{name} {count}" for name, count in functions[:_FUNCTIONS_SHOWN]]
    if rest := functions[_FUNCTIONS_SHOWN:]:
        listed.append(f"{len(rest)} others {sum(count for _, count in rest)}")
    yield Note(f"lines by function: {', '.join(listed)}; --report has the details")
    for line, count in lines_by_source(compilation)[:_LINES_SHOWN]:
        if count > 1:
            yield Note(f"{line} takes {plural(count, 'line')}: {line.excerpt}")


def _remedies(compilation: Compilation, sources: Sequence[Source], options: Options) -> Iterator[Note]:
    """`--loader` is always tried, since tables can be most of a program. The other flags then build on it."""
    has_found_one, base = False, ""
    if not options.loader:
        with_loader = attrs.evolve(options, loader=True)
        has_found_one, trial, note = _try("--loader", sources, with_loader)
        yield note
        if trial and trial.loaders and not has_found_one:
            compilation, options, base = trial, with_loader, "--loader "
    if options.level != "0" and _excess(compilation, options) > _HOPELESS:
        if not has_found_one:
            yield Note("at over twice the limit, -Oz and --fast-math were not tried; split the work between chips")
        return
    for flags, changed in _candidates(options):
        if has_found_one and len(flags) > 1:
            return
        fits, trial, note = _try(base + " ".join(flags), sources, changed)
        has_found_one |= fits
        if trial:
            yield note
    if not has_found_one:
        yield Note("shorten the parts above, or split the work between chips")


def _try(flags: str, sources: Sequence[Source], options: Options) -> tuple[bool, Compilation | None, Note]:
    """Whether it fits, what came out, and how to say so."""
    try:
        with SearchProgress(f"it does not fit; trying {flags}") as progress:
            trial, fits = compile_sources(sources, attrs.evolve(options, verify=False), progress.update), True
    except DoesNotFit as refusal:
        trial, fits = refusal.compilation, False
    except CompileError as error:  # Such as for more of the stack than there is.
        return False, None, Note(f"with {flags} {error.diagnostics[-1].message}")
    size = f"{plural(trial.size.lines, 'line')}, {plural(trial.size.bytes, 'byte')}"
    loaders = f", and {plural(len(trial.loaders), 'loader')}" if trial.loaders else ""
    return fits, trial, Note(f"with {flags} {'it fits' if fits else 'it still does not fit'}: {size}{loaders}")


def _candidates(options: Options) -> Iterator[tuple[tuple[str, ...], Options]]:
    """Single flags come first."""
    if options.level == "0":
        yield ("-O2",), attrs.evolve(options, level="2")
        return
    if options.level != "z":
        yield ("-Oz",), attrs.evolve(options, level="z")
    if not options.fast_math:
        yield ("--fast-math",), attrs.evolve(options, fast_math=True)
    if options.level != "z" and not options.fast_math:
        yield ("-Oz", "--fast-math"), attrs.evolve(options, level="z", fast_math=True)
