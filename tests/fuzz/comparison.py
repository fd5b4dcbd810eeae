"""Holds the compiler's output to what gcc's run of the same program did."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ic11.compilation import Compilation
from ic11.diagnostics import CompileError, InternalError
from ic11_emulator.game.tables import prefab_named, prefab_with_hash

from . import readings
from .configurations import Configuration, compile_program
from .listing import TABLES, edit_output
from .watchdog import Hang, deadline
from .world import Effect, Kind, Place, Trace, dirty_stack, run_chip, run_loaders

_SECONDS = 120
_FAIR_REFUSAL = "clear(db) would wipe"
"""Whether this is an error depends on what the optimiser leaves on the stack."""
_FULL_STACK = r"needs \d+ cells of the stack"


class Finding(NamedTuple):
    kind: str
    """What the reducer must keep, and what tells one fault from another."""
    detail: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


def build(source: str, configuration: Configuration, fired: Counter[str]) -> Compilation | Finding | None:
    """The result, or what is wrong, or None for a refusal that the language allows."""
    try:
        with deadline(_SECONDS):
            return compile_program(source, configuration, fired)
    except CompileError as error:
        first = next(each for each in error.diagnostics if each.severity == "error")
        is_too_big = (TABLES in source or "spawn(" in source) and re.search(_FULL_STACK, first.message)
        is_fair = is_too_big or first.message.startswith(_FAIR_REFUSAL)
        return None if is_fair else Finding(f"refused ({gist(first.message)})", str(first))
    except InternalError as error:
        return Finding(f"internal error in {error.stage} ({gist(error.message)})", error.message.partition("\n")[0])
    except Hang:
        return Finding("hang", f"no result in {_SECONDS} s")
    except Exception as error:
        return Finding(f"traceback ({type(error).__name__})", str(error))


def gist(message: str) -> str:
    """The start of a message without its names and numbers."""
    return " ".join(re.sub(r"'[^']*'|\S*\d\S*", "", message.partition("\n")[0]).split()[:4])


def check(source: str, references: list[Trace], configuration: Configuration, fired: Counter[str]) -> Finding | None:
    return judge(source, references, build(source, configuration, fired))


def judge(source: str, references: list[Trace], built: Compilation | Finding | None) -> Finding | None:
    if not isinstance(built, Compilation):
        return built
    return compare(source, references, built.text, built.host, built.loaders)


def compare(source: str, references: list[Trace], text: str, host: str, loaders: Sequence[str] = ()) -> Finding | None:
    text = edit_output(text, source)
    for reference in references:
        if reference.effects and (finding := _compare_in_world(source, reference, text, host, loaders)):
            return finding._replace(detail=f"in world {reference.seed}, {finding.detail}")
    return None


def _compare_in_world(source: str, reference: Trace, text: str, host: str, loaders: Sequence[str]) -> Finding | None:
    """A program with loaders must refuse to run without the last, and must not need them again when it restarts."""
    stack, lacking = dirty_stack(reference.seed, source), dirty_stack(reference.seed, source)
    if problem := run_loaders(loaders, host, stack):
        return Finding("broken loader", problem)
    for occasion in ("", "after a restart, ") if loaders else ("",):
        actual = run_chip(text, host, reference, source, stack)
        if finding := _wrong_effect(reference, actual) or _wrong_read(source, reference, actual):
            return finding._replace(detail=occasion + finding.detail)
    if loaders:
        run_loaders(loaders[:-1], host, lacking)
        actual = run_chip(text, host, reference, source, lacking)
        if actual.effects or not actual.ending.startswith("faults"):
            return Finding("unchecked loader", "the program runs without its last loader")
    return None


def _wrong_effect(reference: Trace, actual: Trace) -> Finding | None:
    for number, (wanted, got) in enumerate(itertools.zip_longest(reference.effects, actual.effects), start=1):
        if wanted != got and not _is_close(wanted, got):
            outcome = actual.ending if got is None else f"gives {got}"
            return Finding("wrong effect", f"effect {number} should be {wanted}, but the chip {outcome}")
    return None


def _is_close(wanted: Effect, got: Effect | None) -> bool:
    if got is None or got.place != wanted.place or wanted.place.property != readings.APPROXIMATE:
        return False
    return math.isclose(float(wanted.value), float(got.value), rel_tol=1e-12, abs_tol=1e-7)


def _wrong_read(source: str, reference: Trace, actual: Trace) -> Finding | None:
    """A read is never repeated, and one that could fault runs only where the source runs it."""
    for (effects, place), count in actual.reads.items():
        allowed = reference.reads[effects, place]
        if count > allowed and not _is_safe(source, place, effects, reference):
            detail = f"after effect {effects} the chip reads {place} {count} times, and the source {allowed}"
            return Finding("extra read", detail)
    return None


def _is_safe(source: str, place: Place, effects: int, reference: Trace) -> bool:
    if place.kind == Kind.BATCH:
        prefab = prefab_with_hash(place.owner)
        return prefab is not None and place.property in prefab.readable
    declared = re.search(rf'device\(d{place.owner}, "(\w+)"', source)
    if not declared or place.kind != Kind.PROPERTY:
        return False
    earlier = [effect.place for effect in reference.effects[:effects]]
    tick = max((at + 1 for at, each in enumerate(earlier) if each.kind in (Kind.YIELD, Kind.SLEEP)), default=0)
    accessed = [*earlier[tick:], *(each for at, each in reference.reads if tick <= at <= effects)]
    return place.property in prefab_named(declared[1]).readable and any(each[:2] == place[:2] for each in accessed)
