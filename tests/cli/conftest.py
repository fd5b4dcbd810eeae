from pathlib import Path
from typing import NamedTuple

import platformdirs
import pytest

from ic11.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def ic11(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder, after writing the given files there."""
    monkeypatch.chdir(tmp_path)

    def run(command, files=None):
        for name, text in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        status = main(command.split() if isinstance(command, str) else [str(word) for word in command])
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, so that no test finds the real game."""
    folder = tmp_path / "home"
    monkeypatch.setattr(Path, "home", lambda: folder)
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: folder / "Documents")
    return folder


@pytest.fixture
def game(home):
    """The game's folder, where ic11 looks for it."""
    folder = home / "Documents" / "My Games" / "Stationeers"
    folder.mkdir(parents=True)
    return folder
