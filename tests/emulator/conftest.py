from pathlib import Path

import pytest

from ic11_emulator.program.script import Script
from ic11_emulator.scenarios.scenario import read_scenario


@pytest.fixture
def build(tmp_path):
    """The base of a scenario of format 2 with this text. Its chip, unless it has `[chips]`, runs the IC10 `program`."""

    def read(text, program="yield"):
        (tmp_path / "chip.ic10").write_text(program, encoding="utf-8")
        head = "format = 2\n" if "[chips" in text else 'format = 2\nprogram = "chip.ic10"\n'
        (tmp_path / "base.toml").write_text(head + text, encoding="utf-8")
        return read_scenario(
            tmp_path / "base.toml", lambda files: Script(Path(files.paths[0]).read_text(encoding="utf-8"))
        ).base

    return read
