"""When the long search runs, and that its result is the same every time."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ic11 import CompileError, Options, compile_files, compile_source, search
from ic11.cli import main
from ic11.compiler import compile_sources, dump_ir
from ic11.diagnostics import Source, read_source
from ic11.frontend import translate
from ic11.optimize import pipeline
from ic11.optimize.context import Context
from ic11.timing import ticks
from ic11.timing.ticks import Meter, Unknown, late_pauses, longest_paths
from ic11_emulator import Base
from ic11_emulator.program.loader import load

ROOT = Path(__file__).parent.parent
ALARM = ROOT / "samples" / "air_alarm.c"
MISJUDGED = ROOT / "tests" / "techniques" / "reversed_difference" / "magnitude.c"
"""The usual answers are not the best for it."""
AIRLOCK = ROOT / "tests" / "sizes" / "airlock_with_a_shared_cycle.c"


def compile_sample(path, reports, **options):
    options = Options(device_aliases=False, **options)
    return compile_sources([read_source(path)], options, lambda *report: reports.append(report))


def test_the_default_searches_at_length_only_when_the_program_does_not_fit(monkeypatch):
    monkeypatch.setattr(search, "_USUAL_BUDGET", 0)
    reports = []
    hasty = compile_sample(MISJUDGED, reports)
    assert (reports, hasty.is_search_cut_short) == ([], True)
    assert compile_sample(MISJUDGED, reports, max_lines=hasty.size.lines - 1).size.lines < hasty.size.lines
    assert reports


@pytest.mark.parametrize("sample", ["air_alarm", "airlock", "furnace", "stock_keeper"])
def test_the_default_finds_what_the_long_search_finds(monkeypatch, sample):
    usual = compile_files([ROOT / "samples" / f"{sample}.c"])
    monkeypatch.setattr(search, "_USUAL_BUDGET", search._LONG_BUDGET)
    assert usual.text == compile_files([ROOT / "samples" / f"{sample}.c"]).text
    assert not usual.is_search_cut_short


def test_the_size_line_tells_of_room_that_it_does_not_count(monkeypatch, capsys):
    def summary(*options):
        assert main(["compile", str(ALARM), *options]) == 0
        return capsys.readouterr().err.splitlines()[1:]

    assert summary() == []
    assert summary("--max-lines", "48") == ["4 of those lines are aliases, which give way when room is needed"]
    monkeypatch.setattr(search, "_USUAL_BUDGET", 0)
    assert summary("--no-device-aliases") == [
        "There may be more room: the search stopped early, and goes on at -Oz or when the program does not fit"
    ]


def tight_round(slots):
    return f"""void main(void) {{
        while (true) {{
            yield();
            for (int i = 0; i < {slots}; i++) d0.memory[i] = d1.Setting;
            for (int i = 0; i < 4; i++) {{ d2.Setting = pin(i).Pressure; d3.Setting = pin(i).Temperature; }}
        }}
    }}"""


def end_of_second_tick(compilation):
    base = Base()
    pins = {pin: base.add_device(f"device{pin}") for pin in range(4)}
    chip = base.add_chip(compilation.text, pins).chip
    base.run(2)
    return compilation.text.splitlines()[chip.line - 1]


def test_a_tick_is_not_traded_for_a_line():
    roomy, tight = (compile_source(tight_round(slots)) for slots in (24, 26))
    assert roomy.size.lines < tight.size.lines
    for each in (roomy, tight):
        assert (end_of_second_tick(each), each.warnings) == ("yield", ())


def test_a_round_that_overruns_anyway_is_written_shortest():
    roomy, hopeless = (compile_source(tight_round(slots)) for slots in (24, 40))
    assert (hopeless.size.lines, hopeless.warnings) == (roomy.size.lines, ())


def test_a_tick_is_lost_with_a_warning_when_nothing_else_fits():
    limit = compile_source(tight_round(24)).size.lines
    squeezed = compile_source(tight_round(26), Options(max_lines=limit))
    assert end_of_second_tick(squeezed) != "yield"
    assert [(each.name, each.span.line) for each in squeezed.warnings] == [("long-round", 3)]
    quiet = Options(max_lines=limit, disabled_warnings=frozenset({"long-round"}))
    assert compile_source(tight_round(26), quiet).warnings == ()


def test_a_round_that_overruns_anyway_does_not_excuse_another():
    def with_long_round(slots):
        return tight_round(slots).replace("yield();", "sleep(1); while (d4.On) d5.On = 1; yield();")

    assert compile_source(with_long_round(24)).size.lines < compile_source(with_long_round(26)).size.lines


def test_several_answers_are_changed_at_once_to_keep_a_tick():
    loops = "".join(
        f"for (int i = 0; i < 3; i++) {{ d{pin}.Setting = pin(i).{name}; d{pin}.Mode = pin(i).On * {pin}; }}"
        for pin, name in enumerate(["Pressure", "Temperature", "Charge"], start=2)
    )
    source = (
        f"void main(void) {{ for (;;) {{ yield(); for (int i = 0; i < 19; i++) d0.memory[i] = d1.Mode; {loops} }} }}"
    )
    assert longest_paths(load(compile_source(source).text)).later.lines <= 128


def table_and_first_round(slots):
    numbers = ", ".join(f"{n * n}.5" for n in range(26))
    return f"""num levels[] = {{{numbers}}};
        void main(void) {{
            for (;;) {{
                for (int i = 0; i < {slots}; i++) d0.memory[i] = d1.Mode;
                d1.Setting = levels[(int)d1.Color]++;
                yield();
            }}
        }}"""


def test_loops_at_the_start_give_way_to_the_first_tick():
    roomy, tight, hopeless = (compile_source(table_and_first_round(slots)) for slots in (3, 12, 40))
    for each in (roomy, tight):
        assert longest_paths(load(each.text)).first.lines <= 128
    assert "push" in tight.text
    assert hopeless.size.lines == roomy.size.lines < tight.size.lines


def test_the_first_tick_is_lost_when_nothing_else_fits():
    limit = compile_source(table_and_first_round(3)).size.lines
    assert compile_source(table_and_first_round(12), Options(max_lines=limit)).size.lines == limit


def test_a_program_that_is_far_too_long_is_refused_without_a_search():
    reports = []
    with pytest.raises(CompileError, match="more than the limit of 10"):
        compile_sample(ALARM, reports, max_lines=10, level="z")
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
    monkeypatch.setattr(search._Search, "climb", lambda _, first, is_better: first)
    assert compile_files([AIRLOCK], Options(device_aliases=False)).size.lines <= 13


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
    monkeypatch.setattr(search._Search, "climb", lambda _, first, is_better: first)
    assert winner != dump_ir(sources, Options(level="z"))


def test_the_ir_of_a_program_that_the_back_end_refuses_is_still_printed():
    source = Source("big.c", "int cells[600]; void main(void) { d0.Setting = ++cells[d0.On > 0]; }")
    assert "global @cells[600]" in dump_ir([source], Options())


LEVELS = [1.37, 2200.5, -7.125, 1e9, 0.333, 88.8, 3.14159, 12.5, 17.77, -5e7, 6.1, 9.9e5, 1.1, 1.234, 77.7, 4.321]


@pytest.mark.parametrize(
    "rival",
    [
        "clear(db);",
        'asm("clr db");',
        "static num big[505]; big[(int)d0.Setting] = 1; d0.On = big[(int)d0.Setting + 1];",
    ],
)
def test_a_table_that_the_optimiser_adds_gives_way_to_the_program(rival, results):
    cases = " ".join(f"case {key}: return {level};" for key, level in enumerate(LEVELS))
    source = f"""num level(int key) {{ switch (key) {{ {cases} }} return 0; }}
        void main(void) {{ asm("move r9 0"); {rival} d1.Setting = level(d0.Setting); }}"""
    assert results(source, 5) == [88.8]


def average_of(count):
    return f"""num ring[{count}];
        int head;
        void main(void) {{
            while (true) {{
                ring[head] = d0.Pressure;
                head = (head + 1) % {count};
                num total = 0;
                for (int i = 0; i < {count}; i++) total += ring[i];
                d1.Setting = total;
                yield();
            }}
        }}"""


@pytest.mark.parametrize(("count", "overruns"), [(10, False), (70, True)])
def test_the_size_line_tells_of_a_round_that_no_code_fits_in_a_tick(tmp_path, capsys, count, overruns):
    (tmp_path / "a.c").write_text(average_of(count), encoding="utf-8")
    assert main(["compile", str(tmp_path / "a.c"), "-Werror"]) == 0
    assert ("may run over the 128 lines of a tick" in capsys.readouterr().err) == overruns


def test_a_loop_is_counted_beside_a_counter_with_many_values():
    assert longest_paths(load(compile_source(average_of(40)).text)).later.lines > 40 * 3


def test_a_long_start_does_not_blur_the_rounds_after_it():
    text = """move r0 0
        add r0 r0 1
        blt r0 70 1
        move sp 0
        move r0 -1
        add r0 r0 1
        blt r0 sp 5
        l r1 d0 On
        beqz r1 11
        bge sp 8 11
        push r1
        yield
        j 4"""
    assert late_pauses(load(text)) == {}


def test_a_recursion_is_not_followed_until_memory_runs_out():
    text = """jal f
        hcf
        f:
        push ra
        l r0 d0 On
        beqz r0 out
        jal f
        jal f
        out:
        pop ra
        j ra"""
    meter = Meter()
    assert isinstance(longest_paths(load(text), meter=meter), Unknown)
    assert meter.steps < ticks._MOST_STEPS / 2
