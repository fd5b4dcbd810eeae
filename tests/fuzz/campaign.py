"""Runs generated programs through both compilers, and reduces those on which they differ."""

import contextlib
import gc
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from ic11.compilation import Compilation

from . import line_coverage, oracle
from .census import features_of, proven_by
from .comparison import Finding, build, check, judge
from .configurations import Configuration, choose_configurations
from .generator import generate
from .reducer import reduce
from .world import Trace

BATCH = 20


def collect_seldom() -> None:
    """At its usual pace the garbage collector takes an eighth of a run."""
    gc.freeze()
    gc.set_threshold(200_000, 5, 5)


class Failure(NamedTuple):
    seed: int
    source: str
    configuration: Configuration | None
    """None if gcc finds fault with the program, which is then the generator's fault."""
    finding: Finding

    @property
    def headline(self) -> str:
        return f"seed {self.seed}, {self.configuration or 'gcc'}: {self.finding}"


@attrs.define
class Tally:
    programs: int = 0
    compiles: int = 0
    effects: int = 0
    """Summed over worlds and compiles."""
    fired: Counter[str] = attrs.Factory(Counter)
    """For each pass, how many programs it changed."""
    features: Counter[str] = attrs.Factory(Counter)
    """For each feature, how many programs had it."""
    proven: Counter[str] = attrs.Factory(Counter)
    """How many programs agreed with gcc while they really had tasks, loaders and so on."""
    refusals: int = 0
    """Compiles that were refused with good reason, and so compared nothing."""
    reached: line_coverage.Lines = attrs.Factory(set)
    failures: list[Failure] = attrs.Factory(list)

    def add(self, other: "Tally") -> None:
        self.programs += other.programs
        self.compiles += other.compiles
        self.effects += other.effects
        self.fired += other.fired
        self.features += other.features
        self.proven += other.proven
        self.refusals += other.refusals
        self.reached |= other.reached
        self.failures += other.failures


def run_batch(
    seeds: Sequence[int],
    *,
    exhaustive: bool = False,
    coverage: bool = False,
    strict: bool = False,
    tasks_or_loaders: bool = False,
) -> Tally:
    tally, sources = Tally(len(seeds)), [generate(seed, tasks_or_loaders) for seed in seeds]
    for seed, source, references in zip(seeds, sources, _ask_gcc(sources, strict), strict=True):
        if isinstance(references, Finding):
            tally.failures.append(Failure(seed, source, None, references))
            continue
        fired: Counter[str] = Counter()
        proven: set[str] = set()
        for configuration in choose_configurations(source, seed, exhaustive):
            with line_coverage.record() if coverage else contextlib.nullcontext():
                built = build(source, configuration, fired)
            tally.compiles += 1
            if finding := judge(source, references, built):
                proven.clear()
                tally.failures.append(Failure(seed, source, configuration, finding))
                break
            if built is None:
                tally.refusals += 1
                continue
            tally.effects += sum(len(reference.effects) for reference in references)
            proven |= proven_by(references, built.loaders)
        tally.proven.update(proven)
        tally.fired.update(fired.keys())
        tally.features.update(features_of(source))
    tally.reached = line_coverage.reached()
    return tally


def _ask_gcc(sources: list[str], strict: bool) -> list[list[Trace] | Finding]:
    try:
        return [*oracle.run_programs(sources, strict=strict)]
    except oracle.Undefined as error:
        if len(sources) == 1:
            return [Finding("undefined program", str(error))]
    half = len(sources) // 2
    return _ask_gcc(sources[:half], strict) + _ask_gcc(sources[half:], strict)


def reduce_failure(failure: Failure, seconds: float) -> Failure:
    """The same kind of failure, in a smaller program that gcc's sanitizers still pass."""
    configuration, kind = failure.configuration, failure.finding.kind
    if configuration is None or kind == "hang":
        return failure
    is_difference = kind in ("wrong effect", "extra read", "broken loader", "unchecked loader")

    def still_fails(source: str) -> bool:
        """The cheapest question comes first."""
        built = build(source, configuration, Counter())
        if not (isinstance(built, Compilation) if is_difference else isinstance(built, Finding) and built.kind == kind):
            return False
        try:
            if is_difference:
                finding = judge(source, oracle.run_programs([source])[0], built)
                if finding is None or finding.kind != kind:
                    return False
            oracle.run_programs([source], strict=True)
        except oracle.Undefined:
            return False
        return True

    source = reduce(failure.source, still_fails, seconds)
    finding = check(source, oracle.run_programs([source])[0], configuration, Counter())
    return failure._replace(source=source, finding=finding) if finding else failure
