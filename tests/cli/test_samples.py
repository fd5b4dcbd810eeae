"""The samples pass their scenarios, which notice a broken program; and the examples in the manual work."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("level", ["-O0", "-O2", "-Oz"])
def test_the_samples_pass(ic11, level):
    status, out, err = ic11(["test", level, ROOT / "samples"])
    assert (status, err) == (0, ""), out


@pytest.mark.parametrize(
    ("scenario", "program", "right", "wrong"),
    [
        ("thermostat", "thermostat", "heater.On = false", "heater.On = true"),
        ("thermostat", "thermostat", "target - margin", "target - 3 * margin"),
        ("airlock", "airlock", "door.Open = false;", ""),
        ("airlock", "airlock", "while (sensor.Pressure > empty) yield();", ""),
        ("airlock", "airlock", "while (sensor.Pressure < full) yield();", ""),
        ("airlock", "airlock", "yield(); // A switch", "// A switch"),
        ("backup_power", "battery_monitor", "Channel0", "Channel1"),
        ("backup_power", "backup_generator", "charge > high", "charge > 2 * high"),
    ],
)
def test_a_broken_sample_fails(ic11, scenario, program, right, wrong):
    shutil.copytree(ROOT / "samples", "samples")
    source = Path(f"samples/{program}.c").read_text(encoding="utf-8")
    assert right in source
    status, out, _ = ic11(f"test samples/{scenario}.toml", {f"samples/{program}.c": source.replace(right, wrong)})
    assert (status, out.split()[0]) == (1, "FAIL")


def test_the_first_scenario_of_the_manual(ic11):
    shutil.copy(ROOT / "samples" / "thermostat.c", ".")
    first = examples("scenarios.md", "toml")[0]
    assert len(first.splitlines()) <= 10
    assert ic11("test", {"first.toml": first}).status == 0


def test_the_pytest_examples_of_the_manual(tmp_path):
    code = "\n".join(examples("python.md", "python"))
    (tmp_path / "test_manual.py").write_text(code, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout
    assert f"{code.count('def test_')} passed" in result.stdout
