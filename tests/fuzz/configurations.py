"""The ways to compile a program, and a compile that reports which passes changed it."""

import contextlib
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from random import Random
from unittest import mock

import attrs

from ic11 import compiler, frontend, search
from ic11.backend import context as backend
from ic11.backend import generate
from ic11.compilation import Compilation
from ic11.diagnostics import read_source
from ic11.frontend import translate
from ic11.ir.choices import Question
from ic11.optimize import pipeline
from ic11.optimize.context import Context
from ic11.options import Options
from ic11_emulator.game.limits import MAX_BYTES, MAX_LINES

from .listing import FAST_MATH, TABLES, files_of

_SWITCHES = {
    "--no-expr-opt": {"fold_expressions": False},
    "--no-jump-opt": {"optimize_jumps": False},
    "--no-var-opt": {"propagate_variables": False},
    "--emit-labels": {"emit_labels": True},
    "--no-verify": {"verify": False},
}
_LOADERS = {
    "--loader": {"loader": True, "max_lines": MAX_LINES, "max_bytes": MAX_BYTES},
    "--short-loaders": {"loader": True, "max_lines": 30, "max_bytes": MAX_BYTES},
}
"""These limits bind only the loaders. The lower one makes several parts of a small table."""
_NO_LIMITS = {"max_lines": 9999, "max_bytes": 999999}
_LATE = (
    generate.pair_tables,
    generate.hash_chains,
    generate.roll_stores,
    generate.fuse_stack_steps,
    generate.clear_registers,
    generate.fill_stack,
)
"""Passes of the back end that say whether they changed anything, and that few programs reach."""
PASSES = tuple(
    dict.fromkeys(
        rewrite.name
        for stage in (pipeline.PREPARE, pipeline.TIDY, *pipeline.STAGES, *pipeline.FINISH, pipeline.LAST, _LATE)
        for rewrite in stage
    )
)


@attrs.frozen
class Configuration:
    level: str
    host: str
    switches: tuple[str, ...] = ()
    overruling: int | None = None
    """If given, the seed of one attempt with arbitrary answers, which takes the place of the search."""

    def __str__(self) -> str:
        overruling = () if self.overruling is None else (f"--overrule={self.overruling}",)
        return " ".join((f"-O{self.level}", f"--host={self.host}", *self.switches, *overruling))

    @classmethod
    def parse(cls, text: str) -> "Configuration | None":
        """The first configuration that the text spells."""
        match = re.search(r"-O([02z]) --host=(\w+)((?: --[a-z-]+\b(?!=))*)(?: --overrule=(\d+))?", text)
        return match and cls(match[1], match[2], tuple(match[3].split()), match[4] and int(match[4]))

    @property
    def options(self) -> Options:
        changes = {name: value for switch in self.switches for name, value in (_SWITCHES | _LOADERS)[switch].items()}
        return Options(level=self.level, host=self.host, **_NO_LIMITS | changes)


def hosts_of(source: str) -> tuple[str, ...]:
    """A machine has no connections to choose among."""
    return ("housing",) if "network(" in source else ("housing", "device")


def every_level_and_host(source: str) -> list[Configuration]:
    switches = [(), *[("--loader",)] * (TABLES in source)]
    return [Configuration(level, host, each) for level in "02z" for host in hosts_of(source) for each in switches]


def choose_configurations(source: str, seed: int, exhaustive: bool = False) -> list[Configuration]:
    """A seeded sample. The search of -Oz is dear, and arbitrary answers cover what it could choose."""
    random = Random(f"configurations {seed}")
    host = random.choice(hosts_of(source))

    def vary(level: str, overruling: int | None = None) -> Configuration:
        switches = [switch for switch in _SWITCHES if random.random() < (0.9 if switch == "--no-verify" else 0.06)]
        if TABLES in source or ("clear(db)" not in source and random.random() < 0.06):
            switches.append(random.choice(list(_LOADERS)))
        return Configuration(level, host, tuple(switches), overruling)

    if exhaustive:
        return [*every_level_and_host(source), *(vary("z", seed + step) for step in range(4))]
    shares = ((vary("z", seed), 0.8), (vary("2"), 0.5), (vary("0"), 0.2), (vary("z"), 0.01))
    return [configuration for configuration, share in shares if random.random() < share] or [vary("2")]


def compile_program(source: str, configuration: Configuration, fired: Counter[str]) -> Compilation:
    """Each pass that changes the program is counted in `fired`."""
    options = attrs.evolve(configuration.options, fast_math=FAST_MATH in source)
    check_size = compiler._check_size
    with (
        mock.patch.object(frontend, "translate", lambda *_: _translate_once(source, options.host, options.fast_math)),
        mock.patch.object(compiler, "_check_size", lambda result, _: check_size(result, Options(**_NO_LIMITS))),
        _observed(fired),
        _overruled(configuration.overruling),
    ):
        return compiler.compile_sources([], options)


@lru_cache(maxsize=2)
def _translate_once(source: str, host: str, fast_math: bool) -> tuple:
    """The front end takes a third of a compile, and no level or switch changes its result."""
    files = files_of(source)
    with tempfile.TemporaryDirectory(prefix="ic11-fuzz-") as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        sources = [read_source(Path(folder, name)) for name in sorted(files) if name.endswith(".c")]
        return translate(sources, Options(host=host, fast_math=fast_math))


@contextlib.contextmanager
def _observed(fired: Counter[str]) -> Iterator[None]:
    def observe(name: str, program: object) -> None:
        fired[name] += 1

    observed = partial(Context, observer=observe)
    with (
        mock.patch.object(compiler, "Context", observed),
        mock.patch.object(search, "Context", observed),
        mock.patch.object(backend.Context, "note_change", lambda _, name: name in PASSES and observe(name, None)),
    ):
        yield


def _overruled(seed: int | None) -> contextlib.AbstractContextManager[object]:
    if seed is None:
        return mock.patch.object(search, "_USUAL_BUDGET", 1)  # Arbitrary answers cover what more could choose.
    return mock.patch.object(
        compiler,
        "find_shortest",
        lambda prepared, options, _: search.Outcome(search.first_attempt(prepared, options, _Whims(seed))),
    )


class _Whims(frozenset):
    """A set of questions that decides what it holds as it is asked.

    A topic is overruled always, never or by chance. The first two survive the reducer, which moves every span.
    """

    def __new__(cls, seed: int) -> "_Whims":
        whims = super().__new__(cls)
        whims.seed, whims.answers = seed, {}
        return whims

    def __contains__(self, question: Question) -> bool:
        if question not in self.answers:
            share = Random(f"{self.seed} {question.topic}").choice((0, 0, 0.3, 0.5, 1))
            self.answers[question] = Random(f"{self.seed} {len(self.answers)}").random() < share
        return self.answers[question]
