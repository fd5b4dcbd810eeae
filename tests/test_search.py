"""When the long search runs, and that its result is the same every time."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ic11 import CompileError, Options, search
from ic11.compiler import compile_sources
from ic11.diagnostics import read_source

ROOT = Path(__file__).parent.parent
ALARM = ROOT / "samples" / "air_alarm.c"


def compile_alarm(reports, **options):
    options = Options(device_aliases=False, **options)
    return compile_sources([read_source(ALARM)], options, lambda *report: reports.append(report))


def test_the_default_searches_at_length_only_when_the_program_does_not_fit(monkeypatch):
    monkeypatch.setattr(search, "_QUICK_BUDGET", 0)
    reports = []
    lines = compile_alarm(reports).size.lines
    assert reports == []
    assert compile_alarm(reports, max_lines=lines - 1).size.lines < lines
    assert reports


def test_a_program_that_is_far_too_long_is_refused_without_a_search():
    reports = []
    with pytest.raises(CompileError, match="more than the limit of 10"):
        compile_alarm(reports, max_lines=10, level="z")
    assert reports == []


def test_each_run_gives_the_same_bytes():
    script = (
        "import sys, ic11\nfor path in sys.argv[1:]: print(ic11.compile_files([path], ic11.Options(level='z')).text)"
    )
    paths = [ALARM, *sorted((ROOT / "tests" / "traps").glob("*.c"))[::3]]
    outputs = {
        subprocess.run(
            [sys.executable, "-c", script, *paths],
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        ).stdout
        for seed in ("1", "2", "3")
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("level", [0, 2, "3", "O2", None])
def test_a_level_that_does_not_exist_is_refused(level):
    with pytest.raises(ValueError, match="'level' must be in"):
        Options(level=level)
