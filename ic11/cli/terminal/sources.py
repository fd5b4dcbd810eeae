"""The files that a command line names."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from ic11.cli.terminal.streams import UsageError
from ic11.diagnostics import CompileError, Source, decode_source, quotas, read_source
from ic11.scripts.saved import ASSEMBLY_SUFFIXES, C_SUFFIXES, LIBRARY_FILE, script_in

STANDARD_INPUT = "-"


def is_assembly(name: str | Path) -> bool:
    """Whether a file's suffix says that it holds IC10."""
    return Path(name).suffix.lower() in ASSEMBLY_SUFFIXES


def read_script(name: str | Path) -> Source:
    """The IC10 in a file, as it was saved."""
    (source,) = read_sources([name])
    if (script := script_in(source)) is None:
        is_c = Path(name).suffix.lower() in C_SUFFIXES
        advice = "'ic11 compile' takes C" if is_c else "if it is, give it the suffix .ic10"
        raise UsageError(f"'{name}' is not IC10; {advice}")
    return script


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
    entry = Path(name, LIBRARY_FILE)
    return read_source(entry if os.path.lexists(entry) else name)


def _standard_input() -> Source:
    if sys.stdin is None:
        raise UsageError("standard input is closed")
    return decode_source(sys.stdin.buffer.read(quotas.FILE_BYTES + 1), "<stdin>")
