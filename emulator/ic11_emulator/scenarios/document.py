"""A TOML file read strictly, so that every mistake is reported with its file and line."""

import itertools
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import attrs

from ic11_emulator.decoding import decode
from ic11_emulator.equipment.units import read_ticks
from ic11_emulator.equipment.values import as_number
from ic11_emulator.errors import SetupError
from ic11_emulator.suggestions import hint

T = TypeVar("T")

MOST_BYTES = 10_000_000

_TYPE_NAMES = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}
_HEADER = re.compile(r"\s*(?P<open>\[\[?)(?P<path>[^\]=]+)\]")


class DocumentError(SetupError):
    """A mistake whose message already starts with its place. `place` is a table and a line, if it has one."""

    def __init__(self, reason: str, place: "tuple[Table, int] | None" = None) -> None:
        super().__init__(f"{place[0].file}:{place[1]}: {reason}" if place else reason)
        self.reason, self.place = reason, place


def read_document(path: Path) -> "Table":
    """The top table of a TOML file."""
    return parse_document(path, read_text(path))


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise DocumentError(f"{path}: cannot read it: {error.strerror or error}") from None
    if len(data) > MOST_BYTES:
        raise DocumentError(
            f"{path}: it is larger than {MOST_BYTES // 10**6} MB, the most that ic11 reads of a TOML file"
        )
    return decode(data)


def parse_document(path: Path, text: str) -> "Table":
    try:
        entries = tomllib.loads(text)
        repr(entries)  # It has the parser's limits on digits and depth, which `0x...` and dotted keys get past.
        return Table(path, text, (), entries)
    except ValueError as error:
        match = re.search(r"line (\d+), column (\d+)\)$", str(error))
        line, column = map(int, match.groups()) if match else (text.rstrip().count("\n") + 1, 1)
        character = text.split("\n")[line - 1][column - 1 : column]
        reason = f"not valid TOML: {error}{_advise(str(error), character)}"
        raise DocumentError(reason, (Table(path, text, (), {}), line)) from None
    except RecursionError:
        raise DocumentError(f"{path}: its values are nested too deeply") from None


def _advise(complaint: str, character: str) -> str:
    if complaint.startswith(("Unescaped", "Invalid hex")):
        return "; between double quotes, write '/' for each '\\' of a path"
    if complaint.startswith("Invalid value") and character.isalpha():
        return "; a word needs quotes, unless it is true or false"
    needs_quotes = (character.isalpha() and not character.isascii()) or (character in ("[", ":") and "'='" in complaint)
    return f"; a name with '{character}' needs quotes" if needs_quotes else ""


@attrs.frozen
class Table:
    """One table of a document, and the keys and list positions that lead to it."""

    file: Path
    text: str
    path: tuple[str | int, ...]
    entries: dict[str, Any]

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def where(self, key: str = "") -> str:
        """The file and the line of this table, or of one of its keys."""
        return f"{self.file}:{_find_line(self.text, self.path, key)}"

    def error(self, message: str, key: str = "") -> DocumentError:
        """An error at this table, or at one of its keys."""
        return DocumentError(message, (self, _find_line(self.text, self.path, key)))

    @contextmanager
    def blame(self, key: str = "") -> Iterator[None]:
        """Give this place to any `SetupError` that has none."""
        try:
            yield
        except DocumentError:
            raise
        except SetupError as error:
            raise self.error(str(error), key) from None

    def allow(self, keys: Collection[str]) -> None:
        """Refuse every other key."""
        for key in self.entries:
            if key not in keys:
                raise self.error(f"unknown key '{key}'{hint(key, keys)}", key)

    def get(self, key: str, kind: type[T]) -> T | None:
        """The value of an optional key."""
        value = self.entries.get(key)
        if kind is float and type(value) is int:
            value = as_number(value)
        if value is not None and type(value) is not kind:
            raise self.error(f"'{key}' must be {_TYPE_NAMES[kind]}", key)
        return value

    def require(self, key: str, kind: type[T]) -> T:
        """The value of a key that must be there."""
        value = self.get(key, kind)
        if value is None:
            raise self.error(f"'{key}' is missing")
        return value

    def count(self, key: str) -> int | None:
        """An optional tick, or number of ticks, which may be a time such as "2 min"."""
        value = self.entries.get(key)
        with self.blame(key):
            ticks = read_ticks(value) if isinstance(value, str) else None
        number = self.get(key, int) if ticks is None else ticks
        if number is not None and number < 1:
            raise self.error(f"'{key}' must be at least 1; the first tick is 1", key)
        return number

    def strings(self, key: str) -> list[str]:
        """A list of strings, of which a single one needs no brackets."""
        value = self.entries.get(key, [])
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str) for each in values):
            raise self.error(f"'{key}' must be a string or a list of strings", key)
        return values

    def table(self, key: str) -> "Table":
        """A table inside this one, empty if absent."""
        return Table(self.file, self.text, (*self.path, key), self.get(key, dict) or {})

    def tables(self, key: str) -> list["Table"]:
        """The tables written `[[key]]`."""
        values = self.entries.get(key, [])
        if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
            raise self.error(f"write each '{key}' as a table headed [[{key}]]", key)
        return [Table(self.file, self.text, (*self.path, key, index), value) for index, value in enumerate(values)]

    def leaves(self) -> Iterator[tuple[str, Any]]:
        """Each value under this table with its dotted key, since TOML reads `heater.On = 1` as a nested table."""
        for key, value in self.entries.items():
            if isinstance(value, dict) and value:
                yield from ((f"{key}.{inner}", leaf) for inner, leaf in self.table(key).leaves())
            else:
                yield key, value


def read_defines(table: Table) -> dict[str, str]:
    """The macros of a chip, as `-D` would give them."""
    defines = table.table("defines")
    for name, value in defines.entries.items():
        if not isinstance(value, str | int | float):
            raise defines.error(f"the define '{name}' must be a number, true, false or a string", name)
    return {name: str(int(value) if isinstance(value, bool) else value) for name, value in defines.entries.items()}


def _find_line(text: str, path: tuple[str | int, ...], key: str) -> int:
    """tomllib keeps no positions. Find the longest header on the way to `path`, then each further key below it."""
    lines = text.split("\n")
    found, depth = 0, 0
    seen: dict[tuple[str | int, ...], int] = {}
    for number, line in enumerate(lines):
        if match := _HEADER.match(line):
            header: tuple[str | int, ...] = tuple(word.strip(" \"'") for word in match["path"].split("."))
            if match["open"] == "[[":
                seen[header] = seen.get(header, -1) + 1
                header = (*header, seen[header])
            if len(header) > depth and header == path[: len(header)]:
                found, depth = number, len(header)
    for word in (*path[depth:], key):
        if isinstance(word, int):  # An inline table of a list, where each begins a line.
            starts = (number for number in range(found, len(lines)) if lines[number].lstrip().startswith("{"))
            found = next(itertools.islice(starts, word, None), found) if lines[found].rstrip().endswith("[") else found
        elif word:
            pattern = re.compile(rf"[^#]*(?<![\w-]){re.escape(word)}[\"']?\s*[=.\]]")
            found = next((number for number in range(found, len(lines)) if pattern.match(lines[number])), found)
    return found + 1
