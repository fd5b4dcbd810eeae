"""IC10 text together with what its author, or its compiler, knows about it."""

import re
from collections.abc import Mapping, Sequence

import attrs

from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.tables import HostKind
from ic11_emulator.program.probes import Probe

LOADER_HEADING = "# ic11 loader"
"""How each loader that the compiler writes begins."""

_STRING = re.compile(r'"([^"\n]+)"')


@attrs.frozen
class Origin:
    """The line of source code from which a line of IC10 was compiled."""

    file: str
    line: int
    function: str | None = None
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@attrs.frozen
class Pin:
    """What a program calls one of its pins, and the prefab that it expects there."""

    name: str | None = None
    prefab: str | None = None


@attrs.frozen
class Setting:
    """The variable from which a `define` was compiled."""

    name: str
    is_whole: bool
    limits: tuple[float, float]


@attrs.frozen
class Batch:
    """The devices of a prefab, or those of them with one name."""

    prefab: str
    name_hash: int | None = None
    name: str | None = None
    """The text behind that hash, if it is known."""


@attrs.frozen
class Batches:
    """The batches that a compiler has seen a program use."""

    known: tuple[Batch, ...] = ()
    is_complete: bool = False
    """It can use no others."""


@attrs.frozen
class Script:
    """In the game only `text` and `loaders` count. The rest serves to infer devices, word reports and debug."""

    text: str
    file: str | None = None
    """The IC10 file, if the text is one."""
    loaders: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    """Programs that are written to the chip and run to their ends, in turn, before the text."""
    origins: Sequence[Origin | None] = ()
    pins: Mapping[int, Pin] = attrs.field(factory=dict)
    host: HostKind = "housing"
    host_prefab: str | None = None
    probes: Mapping[int, Probe] = attrs.field(factory=dict)
    strings: tuple[str, ...] = ()
    """Texts whose hashes the program may hold."""
    settings: Mapping[int, Setting] = attrs.field(factory=dict)
    """By line number."""
    batches: Batches = attrs.field(factory=Batches, kw_only=True)
    stand_in: "StandIn | None" = attrs.field(default=None, kw_only=True)
    lines: tuple[str, ...] = attrs.field(init=False, repr=False)

    @lines.default
    def _split(self) -> tuple[str, ...]:
        return tuple(line.strip() for line in self.text.split("\n"))

    @property
    def real(self) -> "Script":
        """The one that it stands in for, or else itself."""
        return self.stand_in.real if self.stand_in else self

    def texts(self) -> dict[int, str]:
        """The text behind each hash that the program may hold, as far as it is known."""
        names = (text for batch in self.batches.known for text in (batch.prefab, batch.name) if text)
        return {game_hash(text): text for text in (*self.strings, *quoted_strings(self.text), *names)}

    def origin(self, line: int) -> Origin | None:
        """The source of an IC10 line. An IC10 file is its own source, with lines counted from 1."""
        if self.file is not None and line < len(self.lines):
            return Origin(self.file, line + 1, text=self.lines[line])
        return self.origins[line] if line < len(self.origins) else None

    def describe(self, line: int) -> list[str]:
        """A line and its source, as lines of a report."""
        if line >= len(self.lines):
            return []
        origin = self.origin(line)
        if self.file is not None:
            return [f"IC10 line {line}, {origin}: {self.lines[line]}"]
        if origin and self.stand_in:  # No user has its IC10.
            return [f"{origin}: {origin.text}"]
        return [f"IC10 line {line}: {self.lines[line]}", *([f"{origin}: {origin.text}"] if origin else [])]


@attrs.frozen
class StandIn:
    """What is needed by code that was built to be watched, and that no chip of the game could run."""

    real: Script
    """The code that it stands for."""
    lines_per_tick: int
    stack_size: int


def quoted_strings(source: str) -> tuple[str, ...]:
    """Everything between double quotes in C or IC10 text."""
    return tuple(dict.fromkeys(_STRING.findall(source)))
