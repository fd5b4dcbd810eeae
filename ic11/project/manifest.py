"""Reads `ic11.toml`, which names the chips of a base and says how to compile each.

A chip's table is read only when that chip is asked for, so a mistake in one does not hide the errors of the others.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, get_args

import attrs

from ic11.diagnostics import DISK, WARNINGS, CompileError, Source, Span, quotas, read_source
from ic11.options import MACRO_HEAD, Host, Level, Options
from ic11.project.file_names import folded, is_reserved_by_windows
from ic11.project.location import find_project
from ic11_emulator.errors import SetupError
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.project_file import PROJECT_FILE
from ic11_emulator.scenarios.document import DocumentError, Table, parse_document, read_defines
from ic11_emulator.scenarios.purposes import is_scenario
from ic11_emulator.suggestions import hint, suggest

FORMAT = 1

_OUTPUT = "build"
_SWITCHES = ("fast-math", "loader", "warnings-are-errors", "verify", "emit-labels", "device-aliases", "compute-hashes")
_NUMBERS = {"reserve": (0, STACK_SIZE), "max-lines": (1, 10**9), "max-bytes": (1, 10**9)}
_CHOICES = {"level": get_args(Level), "host": get_args(Host)}
_OPTIONS = ("defines", "include", "warnings", *_SWITCHES, *_NUMBERS, *_CHOICES)


class Chip(NamedTuple):
    name: str
    files: tuple[Path, ...]
    options: Options
    table: Table

    def check_files(self) -> None:
        """Refuse a source that is missing or no C, at its place in the project file."""
        with _with_places():
            for path in self.files:
                if path.suffix.lower() == ".ic10":
                    raise self.table.error(f"'{path}' is IC10 already, and the sources of a chip are C", "sources")
                if not DISK.exists(path):
                    beside = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
                    raise self.table.error(f"there is no file '{path}'{suggest(path.name, beside)}", "sources")


class Project(NamedTuple):
    path: Path
    output: Path
    defaults: Options
    chips: Table

    @property
    def names(self) -> Sequence[str]:
        return list(self.chips.entries)

    def chip(self, name: str) -> Chip:
        """One of its `names`. Raises `CompileError`."""
        with _with_places():
            table = self.chips.table(name)
            if "program" in table:
                raise table.error("a project says 'sources' where a scenario says 'program'", "program")
            table.allow(("sources", *_OPTIONS))
            files = _paths(table, "sources")
            if not files:
                raise table.error(f"the chip '{name}' needs its C files, as in sources = [\"{name}.c\"]", "sources")
            return Chip(name, files, _options(table, self.defaults), table)


def find_chip(name: str, project: Path | None, folder: Path) -> Chip:
    """What a scenario in `folder` asks for. A wrong name is a `SetupError`, to which it adds its own place."""
    path = project or find_project(folder)
    if path is None:
        raise SetupError(f"'program' must name a .c or .ic10 file, or an {PROJECT_FILE} must have the chip '{name}'")
    if not path.exists():
        raise SetupError(f"there is no project '{path}'")
    found = read_project(path)
    if name not in found.names:
        raise SetupError(f"'{found.path}' has no chip '{name}'{hint(name, found.names)}")
    return found.chip(name)


def read_project(path: Path) -> Project:
    """`path` is the file or its folder. Raises `CompileError`."""
    path = path / PROJECT_FILE if path.is_dir() else path
    with _with_places():
        document = parse_document(path, read_source(path).text)
        if "expect" in document and is_scenario(document):
            raise document.error("this is a scenario, not a project; 'ic11 test' checks it")
        version = document.get("format", int)
        if version is None:
            raise document.error(f"a project file starts with the line: format = {FORMAT}")
        if version != FORMAT:
            raise document.error(f"this ic11 reads format {FORMAT}, not {version}", "format")
        for key in document.entries:
            if key in (*_OPTIONS, "sources"):
                places = "[chips.NAME]" if key == "sources" else "[defaults] or [chips.NAME]"
                raise document.error(f"'{key}' belongs under {places}", key)
        document.allow(("format", "output", "defaults", "chips"))
        defaults, chips = document.table("defaults"), document.table("chips")
        defaults.allow(_OPTIONS)
        _check_names(chips)
        output = _path(document, "output", document.get("output", str) or _OUTPUT)
        return Project(path, output, _options(defaults, Options()), chips)


@contextmanager
def _with_places() -> Iterator[None]:
    """Turn a mistake into a diagnostic, which shows its line and which editors can read."""
    try:
        yield
    except DocumentError as error:
        if error.place is None:
            raise CompileError.at(None, str(error)) from None
        table, line = error.place
        lines = table.text.split("\n")
        end = len("\n".join(lines[:line]))
        span = Span(Source(str(table.file), table.text), end - len(lines[line - 1].lstrip()), end)
        raise CompileError.at(span, error.reason) from None


def _check_names(chips: Table) -> None:
    """Each becomes the name of a file, which must be safe on every system."""
    if not chips.entries:
        raise chips.error('there is no chip; add a table such as [chips.main], with sources = ["main.c"]')
    if len(chips.entries) > quotas.CHIPS:
        raise chips.error(f"the project has {len(chips.entries)} chips, more than the limit of {quotas.CHIPS}")
    seen: dict[str, str] = {}
    for name in chips.entries:
        if not re.fullmatch(r"\w[\w-]*", name):
            raise chips.error(f"'{name}' will name a file, so it may have only letters, digits, '_' and '-'", name)
        if len(name) > quotas.CHIP_NAME or len(name.encode()) > 3 * quotas.CHIP_NAME:
            raise chips.error(f"this name is longer than the limit of {quotas.CHIP_NAME} characters", name)
        if is_reserved_by_windows(name):
            raise chips.error(f"'{name}' cannot name a chip, because Windows keeps that file name for a device", name)
        other = seen.setdefault(folded(name), name)
        if other != name:
            raise chips.error(f"'{other}' and '{name}' would be one file on Windows, which ignores letter case", name)


def _options(table: Table, defaults: Options) -> Options:
    """Defines, include folders and warnings add to the defaults, and any other option replaces its default."""
    given: dict[str, Any] = {key: table.get(key, bool) for key in _SWITCHES}
    given |= {key: _number(table, key) for key in _NUMBERS} | {key: _choice(table, key) for key in _CHOICES}
    defines, warnings = read_defines(table), table.table("warnings")
    for name in defines:
        if not MACRO_HEAD.fullmatch(name):
            raise table.table("defines").error(f"'{name}' cannot be the name of a macro", name)
    for name in warnings.entries:
        if name not in WARNINGS:
            raise warnings.error(f"there is no warning '{name}'{suggest(name, WARNINGS)}", name)
    disabled = {name for name in warnings.entries if not warnings.require(name, bool)}
    folders = _paths(table, "include")
    for folder in folders:
        if not folder.is_dir():
            raise table.error(f"there is no folder '{folder}'", "include")
    return attrs.evolve(
        defaults,
        defines={**defaults.defines, **defines},
        include_paths=(*folders, *defaults.include_paths),
        disabled_warnings=defaults.disabled_warnings.difference(warnings.entries) | disabled,
        **{key.replace("-", "_"): value for key, value in given.items() if value is not None},
    )


def _number(table: Table, key: str) -> int | None:
    number, (least, most) = table.get(key, int), _NUMBERS[key]
    if number is not None and not least <= number <= most:
        raise table.error(f"'{key}' must be from {least} to {most:,}", key)
    return number


def _choice(table: Table, key: str) -> str | None:
    """`level = 2` needs no quotes."""
    word = str(table.entries[key]) if key in table else None
    if word is not None and word not in _CHOICES[key]:
        raise table.error(f"'{key}' cannot be '{word}'{hint(word, _CHOICES[key])}", key)
    return word


def _paths(table: Table, key: str) -> tuple[Path, ...]:
    names = table.strings(key)
    if len(names) > quotas.CHIP_FILES:
        raise table.error(f"'{key}' has {len(names)} entries, more than the limit of {quotas.CHIP_FILES}", key)
    return tuple(dict.fromkeys(_path(table, key, name) for name in names))


def _path(table: Table, key: str, name: str) -> Path:
    if not name.isprintable():
        raise table.error(f"'{key}' has a control character; between double quotes, write '/' for each '\\'", key)
    if len(name) > quotas.PATH_CHARACTERS:
        raise table.error(f"'{key}' has a path of more than the limit of {quotas.PATH_CHARACTERS} characters", key)
    return table.file.parent / name.replace("\\", "/")
