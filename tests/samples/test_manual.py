"""The examples of the pages on scenarios and on Python work."""

import re
import subprocess
import sys
from pathlib import Path

from ic11.cli import main
from ic11_emulator.scenarios.placement import all_machine_keys

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_first_scenario_of_the_manual(samples):
    first = examples("scenarios.md", "toml")[0]
    assert len(first.splitlines()) <= 10
    (samples / "first.toml").write_text(first, encoding="utf-8")
    assert main(["test", str(samples / "first.toml")]) == 0


def test_the_manual_has_every_key_of_a_machine():
    page = (DOCS / "physics.md").read_text(encoding="utf-8")
    assert sorted(key for key in all_machine_keys() if f"`{key}`" not in page) == []


def test_the_pytest_examples_of_the_manual(tmp_path):
    code = "\n".join(examples("python.md", "python"))
    (tmp_path / "test_manual.py").write_text(code, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout
    assert f"{code.count('def test_')} passed" in result.stdout
