"""What a compile gives back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import attrs

from ic11.diagnostics import CompileError, Diagnostic, Source, Span
from ic11.options import Host
from ic11_emulator.game.editor import Size, measure
from ic11_emulator.program import script
from ic11_emulator.program.probes import Probe
from ic11_emulator.program.script import Batches, Pin, Script, Setting, quoted_strings


class Origin(NamedTuple):
    """Where an IC10 line comes from. Inlined code counts to the function in which it was written."""

    span: Span | None
    function: str | None


class TaskKind(NamedTuple):
    """The tasks that start in one function, at the line `start`."""

    name: str
    number: int
    start: int
    span: Span | None
    arguments: Mapping[str, range]
    """The registers that start with an integer, and its bounds."""


class Schedule(NamedTuple):
    """How the text switches between its tasks."""

    kinds: tuple[TaskKind, ...]
    """With `main`, at line 0, if it has turns after the first."""
    switch: int
    """The line that a pause calls."""
    frame_register: str
    first_frame: int
    shared_registers: frozenset[str]


@attrs.frozen(kw_only=True)
class Compilation:
    """An IC10 program, and what tools need to know about it."""

    text: str
    """Ends with a line break, unless it is empty."""
    loaders: tuple[str, ...] = ()
    """The programs that must run on the chip before it, in order. Empty unless `Options.loader` asked for them."""
    origins: tuple[Origin, ...]
    """One for each line."""
    host: Host
    host_prefab: str | None
    """The prefab declared for `db`."""
    pins: Mapping[int, Pin]
    """The pins that the source names or declares."""
    probes: Mapping[int, Probe]
    """By line number. Empty unless `Options.probes` asked for them."""
    registers: int
    stack_cells: int
    """The cells that the compiler keeps for arrays and spilled values. Recursion takes more as it runs."""
    memory_cells: int = 0
    """The cells below this are `db.memory`. 0 unless the program names it."""
    warnings: tuple[Diagnostic, ...] = ()
    settings: Mapping[int, Setting] = attrs.field(factory=dict)
    """By the line number of their `define`."""
    schedule: Schedule | None = None
    task_count: int = 0
    """How many it spawns."""
    is_search_cut_short: bool = False
    """`-Oz` would try alternatives that this compile had no time for."""
    may_overrun: bool = False
    """The search found no code in which each round is sure to fit in a tick."""
    find_batches: Callable[[], Batches] = attrs.field(default=Batches, eq=False, repr=False)
    """Works out `Script.batches`, which only the emulator needs."""

    @property
    def size(self) -> Size:
        return measure(self.text)


class DoesNotFit(CompileError):
    """The program compiles, but the game would cut it. `compilation` is there to explain why, never to be pasted."""

    def __init__(self, compilation: Compilation, errors: Iterable[Diagnostic]) -> None:
        super().__init__([*compilation.warnings, *errors])
        self.compilation = compilation


def script_of(compilation: Compilation, sources: Sequence[Source]) -> Script:
    """A compilation in the emulator's terms."""
    texts = {source.name: source.text for source in sources}
    origins: list[script.Origin | None] = []
    for span, function in compilation.origins:
        if span is None:
            origins.append(None)
        else:
            texts[span.source.name] = span.source.text
            origins.append(
                script.Origin(span.source.name, span.line, function, span.source.line_text(span.line).strip())
            )
    return Script(
        compilation.text.removesuffix("\n"),
        loaders=compilation.loaders,
        origins=origins,
        pins=compilation.pins,
        host=compilation.host,
        host_prefab=compilation.host_prefab,
        probes=compilation.probes,
        settings=compilation.settings,
        strings=quoted_strings("\n".join(texts.values())),
        batches=compilation.find_batches(),
    )
