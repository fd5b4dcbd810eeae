"""The script library: what to write and remove there, so that no script of the player's is lost.

The game keeps an entry's author and description when the player saves other code over it. So the description ends in a
checksum, and an entry is ic11's only as long as that is right.
"""

import hashlib
import re
import time
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ic11.diagnostics import CompileError, Diagnostic, Note, quotas, read_source
from ic11.game_files.game_folder import SCRIPTS
from ic11.project.file_names import folded, is_reserved_by_windows
from ic11.scripts.saved import LIBRARY_FILE, xml_root
from ic11_emulator.game.editor import pasted_lines
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import GAME_VERSION
from ic11_emulator.program.script import LOADER_HEADING

_AUTHOR = "ic11"
_UNPUBLISHED = "0"
_SECONDS_FROM_1601_TO_1970 = 11_644_473_600
_FOLDER_CHARACTERS = 60
"""As Windows counts them, in UTF-16. They leave room in its paths of 260, and in a name of 255 bytes."""
_DESCRIPTION = re.compile(r"(?s)(.*) \[([0-9a-f]{8})\]")


class Titled(NamedTuple):
    """A program for the library."""

    title: str
    text: str
    loaders: Sequence[str] = ()


class LibraryPlan(NamedTuple):
    files: dict[Path, str]
    """The XML of each entry."""
    spare: list[Path]
    """The files of loaders that are needed no more."""
    warnings: list[Diagnostic]


class _Entry(NamedTuple):
    title: str
    text: str
    handle: str
    """Its number in the Workshop."""
    objection: str | None
    """Why it is the player's."""


def flaw_of_title(title: str) -> str | None:
    """Why a text can be no title."""
    if not title.strip():
        return "it is empty"
    if len(title) > quotas.TITLE_CHARACTERS:
        return f"it has more than {quotas.TITLE_CHARACTERS} characters"
    odd = [each for each in title if unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") or each in "\ufffe\uffff"]
    return f"it has the character U+{ord(odd[0]):04X}, which is not text" if odd else None


def plan_library(game_folder: Path, programs: Sequence[Titled]) -> LibraryPlan:
    """Raises `CompileError` if anything but an entry of ic11's is in the way."""
    library = _Library(game_folder / SCRIPTS)
    plan = LibraryPlan({}, [], [])
    for program in programs:
        for title, remark, text in _parts(program):
            path = library.path_of(title)
            plan.files[path] = _xml(title, remark, text, _handle_to_keep(path, title, text))
        for number in range(len(program.loaders) + 1, STACK_SIZE):  # Each loader fills at least one cell.
            _retire(library, _loader_title(program.title, number), plan)
    return plan


class _Library:
    """Names are matched alike on every system, since players copy these folders between them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names = {each.name for each in folder.iterdir()} if folder.is_dir() else set()
        self._by_folded = {folded(name): name for name in sorted(self._names)}

    def has(self, title: str) -> bool:
        return folded(_folder_name(title)) in self._by_folded

    def path_of(self, title: str) -> Path:
        name = _folder_name(title)
        return self._folder / (name if name in self._names else self._by_folded.get(folded(name), name)) / LIBRARY_FILE


def _folder_name(title: str) -> str:
    """The title, if every system takes it. Otherwise what is left of it, with a checksum to keep it apart."""
    name = re.sub(r'[<>:"/\\|?*]', "_", title)
    name = name.encode("utf-16-le")[: 2 * _FOLDER_CHARACTERS].decode("utf-16-le", "ignore").strip(". ")
    if is_reserved_by_windows(name):
        name = f"_{name}"
    return name if name == title else f"{name} {_checksum(folded(title))}".lstrip()


def _loader_title(title: str, number: int) -> str:
    return f"{title} (loader {number})"


def _parts(program: Titled) -> Iterator[tuple[str, str, str]]:
    """The title, the remark and the text of each entry."""
    count = len(program.loaders)
    first = {0: "", 1: " Run its loader first."}.get(count, f" Run its {count} loaders first, in order.")
    yield program.title, f"Compiled by ic11.{first}", program.text
    for number, text in enumerate(program.loaders, start=1):
        yield _loader_title(program.title, number), f"Compiled by ic11. Loader {number} of {count}.", text


def _handle_to_keep(path: Path, title: str, text: str) -> str:
    """A published entry keeps its number, so that the player can publish the new version over the old."""
    if not (path.exists() or path.is_symlink()):
        return _UNPUBLISHED
    entry = _read_entry(path)
    objection = entry.objection
    if objection is None and entry.title != title:
        objection = f"it has the title '{entry.title}', which shares that folder"
    if objection is None and entry.text.startswith(LOADER_HEADING) != text.startswith(LOADER_HEADING):
        objection = "one is a loader and the other a program"
    if objection is not None:
        message = f"'{title}' would replace '{path}' in the game's library, but {objection}"
        raise CompileError.at(None, message, "choose another title, or delete that entry")
    return entry.handle


def _retire(library: _Library, title: str, plan: LibraryPlan) -> None:
    if not library.has(title) or not (path := library.path_of(title)).is_file():
        return
    entry = _read_entry(path)
    if entry.title != title or not entry.text.startswith(LOADER_HEADING):
        return
    if reason := entry.objection or (entry.handle != _UNPUBLISHED and "it has been published"):
        message = f"'{title}' is needed no more, but stays in the game's library because {reason}"
        plan.warnings.append(Diagnostic("warning", message, notes=(Note("do not run it before this program"),)))
    else:
        plan.spare.append(path)


def _read_entry(path: Path) -> _Entry:
    try:
        root = xml_root(read_source(path))
    except CompileError:
        return _Entry("", "", _UNPUBLISHED, "that file cannot be read as an entry")
    title, text = root.findtext("Title", ""), root.findtext("Instructions", "")
    description = _DESCRIPTION.fullmatch(root.findtext("Description", ""))
    objection = None
    if root.findtext("Author") != _AUTHOR:
        objection = "ic11 did not write that"
    elif not description or description[2] != _seal(title, description[1], text):
        objection = "it has been edited since ic11 wrote it"
    return _Entry(title, text, root.findtext("WorkshopFileHandle", "").strip() or _UNPUBLISHED, objection)


def _seal(title: str, remark: str, text: str) -> str:
    """It survives a trip through the game's editor."""
    return _checksum("\n".join([title, remark, *pasted_lines(text)]))


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _xml(title: str, remark: str, text: str, handle: str) -> str:
    text = _without_controls(text)
    fields = {
        "DateTime": str(time.time_ns() // 100 + _SECONDS_FROM_1601_TO_1970 * 10**7),
        "GameVersion": GAME_VERSION,
        "Title": title,
        "Description": f"{remark} [{_seal(title, remark, text)}]",
        "Author": _AUTHOR,
        "WorkshopFileHandle": handle,
        "Instructions": text.removesuffix("\n"),
    }
    root = ElementTree.Element("InstructionData")
    for tag, value in fields.items():
        ElementTree.SubElement(root, tag).text = value
    ElementTree.indent(root)
    body = ElementTree.tostring(root).decode()  # In ASCII, with references, which no reading of the file can change.
    return f'<?xml version="1.0" encoding="utf-8"?>\n{body}\n'


def _without_controls(text: str) -> str:
    """XML cannot hold them. A comment in an `asm` may."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)
