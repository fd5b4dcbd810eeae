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
    if options.level != "0" and _excess(compilation, options) > _HOPELESS:
        yield Note("at over twice the limit, -Oz and --fast-math were not tried; split the work between chips")
        return
    has_found_one = False
    for flags, changed in _candidates(options):
        if has_found_one and len(flags) > 1:
            return
        spelling = " ".join(flags)
        try:
            with SearchProgress(f"it does not fit; trying {spelling}") as progress:
                size = compile_sources(sources, attrs.evolve(changed, verify=False), progress.update).size
            verdict, has_found_one = "it fits", True
        except DoesNotFit as refusal:
            size, verdict = refusal.compilation.size, "it still does not fit"
        except CompileError:
            continue  # These options need more of the stack than there is.
        yield Note(f"with {spelling} {verdict}: {plural(size.lines, 'line')}, {plural(size.bytes, 'byte')}")
    if not has_found_one:
        yield Note("shorten the parts above, or split the work between chips")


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
