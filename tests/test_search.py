"""When the long search runs, and that its result is the same every time."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ic11 import CompileError, Options, compile_files, search
from ic11.compiler import compile_sources, dump_ir
from ic11.diagnostics import Source, read_source
from ic11.frontend import translate
from ic11.optimize import pipeline
from ic11.optimize.context import Context

ROOT = Path(__file__).parent.parent
ALARM = ROOT / "samples" / "air_alarm.c"
AIRLOCK = ROOT / "tests" / "sizes" / "airlock_with_a_shared_cycle.c"


def compile_alarm(reports, **options):
    options = Options(device_aliases=False, **options)
    return compile_sources([read_source(ALARM)], options, lambda *report: reports.append(report))


def test_the_default_searches_at_length_only_when_the_program_does_not_fit(monkeypatch):
    monkeypatch.setattr(search, "_QUICK_BUDGET", 0)
    monkeypatch.setattr(search, "_FEWEST_ATTEMPTS", 0)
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


def test_two_calls_are_merged_before_their_function_is_copied(monkeypatch):
    monkeypatch.setattr(search._Search, "climb", lambda *_: None)
    assert compile_files([AIRLOCK], Options(device_aliases=False)).size.lines <= 13


def test_a_long_program_still_gets_two_attempts_and_they_go_to_the_optimiser(monkeypatch):
    monkeypatch.setattr(search, "_QUICK_BUDGET", 1)
    asked = []

    def consider(self, question, settled):
        asked.append(question in self.best.optimized.choices.doubts)

    monkeypatch.setattr(search._Search, "consider", consider)
    compile_alarm([])
    assert asked == [True, True]


@pytest.mark.parametrize("sample", ["air_alarm", "furnace", "stock_keeper"])
def test_an_attempt_that_reuses_earlier_work_is_the_one_that_starts_afresh(monkeypatch, sample):
    def finish(optimized, options, overruled):
        attempts.append((overruled, reusing(optimized, options, overruled)))
        return attempts[-1][1]

    attempts, reusing, options = [], search._finish, Options(level="z")
    context = Context(translate([read_source(ROOT / "samples" / f"{sample}.c")], options)[0], options=options)
    pipeline.prepare(context)
    with monkeypatch.context() as patch:
        patch.setattr(search, "_finish", finish)
        search.find_shortest(context.program, options)
    assert len(attempts) > 5
    for overruled, attempt in attempts:
        afresh = search.attempt(context.program, options, overruled)
        assert (attempt.output.text, attempt.choices.doubts) == (afresh.output.text, afresh.choices.doubts)


def test_the_ir_that_is_printed_is_that_of_the_attempt_that_won(monkeypatch):
    sources = [read_source(ALARM)]
    winner = dump_ir(sources, Options(level="z"))
    monkeypatch.setattr(search._Search, "climb", lambda *_: None)
    assert winner != dump_ir(sources, Options(level="z"))


def test_the_ir_of_a_program_that_the_back_end_refuses_is_still_printed():
    source = Source("big.c", "int cells[600]; void main(void) { d0.Setting = ++cells[d0.On > 0]; }")
    assert "global @cells[600]" in dump_ir([source], Options())
