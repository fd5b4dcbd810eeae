"""The files that a command line names."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from ic11.cli.terminal.streams import UsageError
from ic11.diagnostics import CompileError, Source, decode_source, quotas, read_source

STANDARD_INPUT = "-"


def is_assembly(name: str | Path) -> bool:
    """Whether a file holds IC10. Any other is taken for C."""
    return Path(name).suffix.lower() in (".ic10", ".ic", ".mips")


def holds_assembly(name: str | Path, source: Source) -> bool:
    """Standard input has no suffix, so there the text decides."""
    if name != STANDARD_INPUT:
        return is_assembly(name)
    from ic11.syntax.mistakes import recognise_ic10  # An IC10 file has no other use for the front end.

    return recognise_ic10(source) is not None


def refuse_scenarios(names: Iterable[str]) -> None:
    for name in names:
        if Path(name).suffix.lower() == ".toml":
            raise UsageError(f"'{name}' is not C; 'ic11 test' checks a scenario, and 'ic11 build' compiles a project")


def read_sources(names: Iterable[str | Path]) -> list[Source]:
    return [_standard_input() if name == STANDARD_INPUT else _file(name) for name in names]


def expand_wildcards(names: Iterable[str]) -> list[str]:
    """Windows' shells leave `*.c` to the program. A pattern that matches nothing stays, to be reported as missing."""
    return [match for name in names for match in _matches(name) or [name]]


def _matches(name: str) -> list[str]:
    if "*" not in name or os.path.lexists(name):
        return []
    return sorted(map(str, Path(name).parent.glob(re.sub(r"\*+", "*", Path(name).name))))


def _file(name: str | Path) -> Source:
    if not os.path.lexists(name) and os.path.lexists(f"{name}.txt"):
        note = "Notepad adds '.txt', and Explorer hides it; save again with the type 'All files'"
        raise CompileError.at(None, f"there is no '{name}', but there is '{name}.txt'", note)
    return read_source(name)


def _standard_input() -> Source:
    if sys.stdin is None:
        raise UsageError("standard input is closed")
    return decode_source(sys.stdin.buffer.read(quotas.FILE_BYTES + 1), "<stdin>")
