"""Picks the things out of a world's XML as it streams past. No tree is built, so a large world takes little memory."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from ic11.diagnostics import quotas
from ic11.game_files.save_files import unreadable

_ROOT = "WorldData"
_LISTS = ("AllThings", "Things")
_LIST_DEPTH, _THING_DEPTH, _FIELD_DEPTH, _STATE_DEPTH = 2, 3, 4, 6
_STATES = "States"
_ENDED_EARLY = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
    )
}


class Record(NamedTuple):
    """One thing of the world."""

    line: int
    kind: str
    """Its class in the save."""
    fields: dict[str, list[str]]
    """The texts of its children, by their tag. `StateName` and `State` are those inside `States`."""


def read_records(path: Path, chunks: Iterable[bytes], tags: Collection[str]) -> Iterator[Record]:
    """Each thing, with the fields that have these `tags`. Raises `CompileError`."""
    reader = _Reader(path, tags)
    for chunk in chunks:
        yield from reader.feed(chunk)
    yield from reader.feed(b"")


class _Reader:
    def __init__(self, path: Path, tags: Collection[str]) -> None:
        self._path, self._tags = path, tags
        self._names: dict[str, str] = {}
        # With an encoding given, a byte order mark outranks a declaration that an editor has left behind.
        self._parser = expat.ParserCreate("utf-8", intern=self._names)
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._bytes = self._depth = self._characters = 0
        self._has_root = self._has_list = self._is_in_list = self._is_in_states = False
        self._record = Record(0, "", {})
        self._pieces: list[str] | None = None
        self._finished: list[Record] = []

    def feed(self, chunk: bytes) -> list[Record]:
        """The things that end in this chunk. An empty one is the last."""
        self._bytes += len(chunk)
        try:
            self._parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            raise unreadable(self._path, self._explain(error)) from None
        # The parser itself holds an unfinished tag, and every name that it has met.
        if self._bytes - self._parser.CurrentByteIndex > quotas.SAVE_THING_CHARACTERS:
            self._fail(f"a tag or a comment is longer than {quotas.SAVE_THING_CHARACTERS:,} bytes")
        if sum(map(len, self._names)) > quotas.SAVE_THING_CHARACTERS:
            self._fail(f"the different names of its tags have more than {quotas.SAVE_THING_CHARACTERS:,} characters")
        if not chunk and not self._has_list:
            raise unreadable(self._path, f"it has no <{_LISTS[0]}>, so it is no save of the game's")
        finished, self._finished = self._finished, []
        return finished

    def _explain(self, error: expat.ExpatError) -> str:
        if not self._has_root:
            return "it is neither a ZIP archive nor a world.xml" if self._bytes else "it is empty"
        if error.code in _ENDED_EARLY:
            return f"it is cut short, at line {error.lineno} of the world"
        return f"line {error.lineno} of the world is not valid XML: {expat.ErrorString(error.code)}"

    def _fail(self, reason: str) -> NoReturn:
        raise unreadable(self._path, f"at line {self._parser.CurrentLineNumber} of the world, {reason}")

    def _refuse_doctype(self, *_: object) -> None:
        """It is the only place where entities can be declared."""
        raise unreadable(self._path, "it has a DOCTYPE, which no save of the game's has")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth = depth = self._depth + 1
        if depth == _FIELD_DEPTH:
            self._is_in_states = tag == _STATES
        elif depth > _FIELD_DEPTH:
            if depth > quotas.NESTING:
                self._fail(f"elements nest more than {quotas.NESTING} deep")
            if depth != _STATE_DEPTH or not self._is_in_states:
                return
        else:
            self._start_outer(tag, attributes)
            return
        if self._is_in_list and tag in self._tags:
            self._pieces = []
            self._parser.CharacterDataHandler = self._take  # Only here, since most text is indentation.

    def _start_outer(self, tag: str, attributes: dict[str, str]) -> None:
        if self._depth == _THING_DEPTH:
            self._record, self._characters = (
                Record(self._parser.CurrentLineNumber, attributes.get("xsi:type", ""), {}),
                0,
            )
        elif self._depth == _LIST_DEPTH:
            self._is_in_list = tag in _LISTS
            self._has_list |= self._is_in_list
        elif tag == _ROOT:
            self._has_root = True
        else:
            raise unreadable(self._path, f"it holds <{tag[:80]}>, where a save's world.xml holds <{_ROOT}>")

    def _take(self, text: str) -> None:
        assert self._pieces is not None
        self._pieces.append(text)
        self._count(len(text))

    def _count(self, characters: int) -> None:
        self._characters += characters
        if self._characters > quotas.SAVE_THING_CHARACTERS:
            self._fail(f"one thing has more than {quotas.SAVE_THING_CHARACTERS:,} characters")

    def _end(self, tag: str) -> None:
        if self._pieces is not None:
            self._record.fields.setdefault(tag, []).append("".join(self._pieces))
            self._pieces = self._parser.CharacterDataHandler = None
            self._count(len(tag))
        elif self._depth == _THING_DEPTH and self._is_in_list:
            self._finished.append(self._record)
        self._depth -= 1
