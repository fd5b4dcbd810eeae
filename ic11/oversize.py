"""Explains a program that does not fit: where its lines go, and which options would help, by trying them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import attrs

from ic11.compilation import Compilation, DoesNotFit
from ic11.compiler import compile_sources, draft_sources
from ic11.diagnostics import CompileError, Note, Source
from ic11.options import Options
from ic11.reports.alignment import plural
from ic11.reports.attribution import lines_by_function, lines_by_source
from ic11.search import Progress
from ic11_emulator.game.editor import Size

TrialProgress = Callable[[str, float, int], None]
"""Is told which flags are being tried, which fraction of that is done, and the lines so far."""

_HOPELESS = 2
"""No option halves an optimised program, so beyond this many times the limit none is tried."""
_DOUBTFUL_LINES = 2
"""By so much the search may beat even the estimate for a small change."""
_FUNCTIONS_SHOWN = 6
_LINES_SHOWN = 3


def explain(refusal: DoesNotFit, sources: Sequence[Source], options: Options, progress: TrialProgress) -> CompileError:
    """The refusal, with notes on its last error."""
    if _excess(refusal.compilation.size, options) <= 1:  # Only a line is too wide, and the error points at it.
        return refusal
    *others, last = refusal.diagnostics
    remedies = _remedies(refusal.compilation, sources, options, progress)
    notes = (*last.notes, *_largest_parts(refusal.compilation), *remedies)
    return CompileError([*others, last._replace(notes=notes)])


def _excess(size: Size, options: Options) -> float:
    return max(size.lines / options.max_lines, size.bytes / options.max_bytes)


def _largest_parts(compilation: Compilation) -> Iterator[Note]:
    functions = lines_by_function(compilation)
    listed = [f"{name} {count}" for name, count in functions[:_FUNCTIONS_SHOWN]]
    if rest := functions[_FUNCTIONS_SHOWN:]:
        listed.append(f"{len(rest)} others {sum(count for _, count in rest)}")
    yield Note(f"lines by function: {', '.join(listed)}; --report has the details")
    for line, count in lines_by_source(compilation)[:_LINES_SHOWN]:
        if count > 1:
            yield Note(f"{line} takes {plural(count, 'line')}: {line.excerpt}")


class _Trial(NamedTuple):
    """What some options give. `size` is an estimate where the search was left out."""

    options: Options
    draft: Compilation
    size: Size
    fits: bool = False


def _remedies(
    compilation: Compilation, sources: Sequence[Source], options: Options, progress: TrialProgress
) -> Iterator[Note]:
    """`--loader` is always tried, since tables can be most of a program. The other flags then build on it."""
    base, has_found_one, prefix = _Trial(options, draft_sources(sources, options), compilation.size), False, ""
    if not options.loader:
        trial, note = _try("--loader", sources, attrs.evolve(options, loader=True), base, progress)
        has_found_one = trial is not None and trial.fits
        yield note
        if trial and trial.draft.loaders and not has_found_one:
            base, prefix = trial, "--loader "
    if options.level != "0" and _excess(base.size, options) > _HOPELESS:
        if not has_found_one:
            yield Note("at over twice the limit, -Oz and --fast-math were not tried; split the work between chips")
        return
    for flags, changed in _candidates(base.options):
        if has_found_one and len(flags) > 1:
            return
        trial, note = _try(prefix + " ".join(flags), sources, changed, base, progress)
        if trial:
            has_found_one |= trial.fits
            yield note
    if not has_found_one:
        yield Note("shorten the parts above, or split the work between chips")


def _try(
    flags: str, sources: Sequence[Source], options: Options, base: _Trial, progress: TrialProgress
) -> tuple[_Trial | None, Note]:
    """What came out, and how to say so. A search is dear, so it runs only if a draft shows that it may succeed."""
    try:
        result = draft = draft_sources(sources, options)
        size, fits, about = _estimate(draft, base), False, "about "
        if _may_fit(draft, base):
            result, fits = _search(sources, options, partial(progress, flags))
            size, about = result.size, ""
    except CompileError as error:  # Such as for more of the stack than there is.
        return None, Note(f"with {flags} {error.diagnostics[-1].message}")
    needs = f"{about}{plural(size.lines, 'line')}, {plural(size.bytes, 'byte')}"
    loaders = f", and {plural(len(result.loaders), 'loader')}" if result.loaders else ""
    note = Note(f"with {flags} {'it fits' if fits else 'it still does not fit'}: {needs}{loaders}")
    return _Trial(options, draft, size, fits), note


def _estimate(draft: Compilation, base: _Trial) -> Size:
    """If the search saves as much as it did before."""
    new, old = draft.size, base.draft.size
    return Size(base.size.lines + new.lines - old.lines, base.size.bytes + new.bytes - old.bytes, new.longest)


def _may_fit(draft: Compilation, base: _Trial) -> bool:
    """The more a flag changes, the less the last search says about the next."""
    if draft.text == base.draft.text:
        return False
    before, after = _excess(base.size, base.options), _excess(_estimate(draft, base), base.options)
    doubt = _DOUBTFUL_LINES / base.options.max_lines + abs(before - after) / 4
    return min(after - doubt, _excess(draft.size, base.options)) <= 1


def _search(sources: Sequence[Source], options: Options, progress: Progress) -> tuple[Compilation, bool]:
    try:
        return compile_sources(sources, attrs.evolve(options, verify=False), progress), True
    except DoesNotFit as refusal:
        return refusal.compilation, False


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
