"""Finds the folder that holds the game's `scripts` and `saves`."""

import contextlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import platformdirs

from ic11.diagnostics import CompileError, read_source
from ic11.scripts.saved import xml_root

SCRIPTS, SAVES = "scripts", "saves"

_IN_DOCUMENTS = Path("My Games", "Stationeers")
_SETTINGS = "setting.xml"
_PROTON_PREFIX = Path("steamapps", "compatdata", "544550", "pfx")
_STEAM_IN_HOME = (".steam/steam", ".local/share/Steam", ".var/app/com.valvesoftware.Steam/.local/share/Steam")
_ADVICE = f"name the folder that holds '{SCRIPTS}' and '{SAVES}' with --game-folder DIR"


def find_game_folder(given: Path | None = None) -> Path:
    """A folder that is `given` is taken as it is. Raises `CompileError` if there is none."""
    if given is not None:
        if not given.is_dir():
            raise CompileError.at(None, f"--game-folder: there is no folder '{given}'")
        if given.name in (SCRIPTS, SAVES) and (given.parent / _SETTINGS).is_file():
            raise CompileError.at(None, f"'{given}' is inside the game's folder, which is '{given.parent}'", _ADVICE)
        return given
    documents = platformdirs.user_documents_path()
    places: dict[Path, Path | None] = {
        prefix / "drive_c/users/steamuser/Documents" / _IN_DOCUMENTS: prefix for prefix in _proton_prefixes()
    }
    places[documents / _IN_DOCUMENTS] = None
    for folder, prefix in places.items():
        if folder.is_dir():
            return _as_moved(folder, prefix)
    proton = "" if sys.platform == "win32" else ", nor in Steam's Proton prefix"
    raise CompileError.at(None, f"the game's folder is not at '{documents / _IN_DOCUMENTS}'{proton}", _ADVICE)


def _proton_prefixes() -> Iterator[Path]:
    """A prefix lies in the Steam library that holds the game, which may be on another disk."""
    for steam in (Path.home() / each for each in _STEAM_IN_HOME):
        yield steam / _PROTON_PREFIX
        with contextlib.suppress(CompileError):
            libraries = read_source(steam / "steamapps" / "libraryfolders.vdf").text
            yield from (Path(each) / _PROTON_PREFIX for each in re.findall(r'"path"\s+"([^"\0]+)"', libraries))


def _as_moved(folder: Path, prefix: Path | None) -> Path:
    """The settings stay in the usual folder, and may send everything else to another."""
    settings = folder / _SETTINGS
    if not settings.is_file():
        return folder
    try:
        text = (xml_root(read_source(settings)).findtext("SavePath") or "").strip()
    except CompileError as error:
        raise CompileError.at(None, error.diagnostics[0].message, _ADVICE) from None
    if not text:
        return folder
    moved = Path(text) if prefix is None else _outside_wine(PureWindowsPath(text), prefix)
    if not (moved.is_absolute() and moved.is_dir()):
        raise CompileError.at(None, f"the SavePath in '{settings}' is '{text}', and there is no such folder", _ADVICE)
    return moved


def _outside_wine(path: PureWindowsPath, prefix: Path) -> Path:
    drive = path.drive.lower()
    root = prefix / "drive_c" if drive == "c:" else prefix / "dosdevices" / drive if drive else Path(path.root and "/")
    return root.joinpath(*path.parts[bool(path.anchor) :])
