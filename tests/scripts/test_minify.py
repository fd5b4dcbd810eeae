"""What `minify` gives, judged by running it."""

import math

import pytest

from ic11.diagnostics import CompileError, Source
from ic11.minify import minifier
from ic11.minify.minifier import minify
from ic11.minify.tidying import tidy
from ic11.options import Options
from ic11.scripts.examination import Examination
from ic11.scripts.lifting import lift
from ic11.scripts.tracing import trace_script
from ic11_emulator.chip.chip import Chip
from random_scripts import troubles


def source_of(text):
    return Source("old.ic10", text.replace("; ", "\n"))


def shortened(text, host="housing"):
    result = minify(source_of(text), host, Options())
    assert result.warnings == []
    return result.text.splitlines()


def trace_of(text):
    return trace_script(source_of(text), "housing", is_new_chip=False)


def test_it_folds_and_keeps_the_screws_labels():
    script = """alias sensor d0; alias heater d1; alias t r3; define ZERO 273.15
        top:; yield; move r1 20; add r1 r1 ZERO; l t sensor Temperature  # in kelvin
        blt t r1 cold; s heater On 0; j top; cold:; s heater On 1; j top"""
    assert shortened(script) == [
        "alias sensor d0",
        "alias heater d1",
        "yield",
        "l r0 d0 Temperature",
        "slt r0 r0 293.15",
        "s d1 On r0",
        "j 2",
    ]


def test_a_screw_that_is_relabelled_is_relabelled_at_the_same_moment():
    lines = shortened("alias idle d0; yield; move r0 1; s d0 On r0; alias busy d0; yield")
    assert lines == ["alias idle d0", "yield", "s d0 On 1", "alias busy d0", "yield"]


def test_an_unused_read_stays_since_the_script_waits_there_for_its_device():
    assert "l r0 d3 Pressure" in shortened("move r1 1; l r5 d3 Pressure; s d0 On r1")


def test_the_stack_keeps_what_nothing_here_reads():
    chip = Chip("\n".join(shortened("move r0 4; push r0; add r0 r0 1; push r0; pop r1; poke 300 r1")), None)
    chip.tick()
    assert (chip.stack[:3], chip.stack[300]) == ([4, 5, 0], 5)


def test_a_register_that_the_last_program_left_is_read_where_it_was_left():
    lines = shortened("move r0 2; move r1 3; mul r0 r0 r1; add r9 r9 r0; poke 0 r9")
    chip = Chip("\n".join(lines), None)
    chip.registers = range(100, 118)
    chip.tick()
    assert chip.stack[0] == 115
    assert len(lines) == 2


def test_a_script_that_could_sit_in_a_machine_still_can():
    script = "move r0 1; move sp r0; pop r1; s d1 Setting r1"
    assert not any("db" in line for line in shortened(script))
    assert "get r0 db 0" in shortened(script.replace("d1", "d2"))


def test_an_alias_does_not_capture_a_word_of_the_optimiser():
    assert "s dr1 On 1" in shortened("alias d1 d0; move r1 1; s dr1 On 1")


def test_the_sign_of_a_zero_survives():
    chip = Chip("\n".join(shortened("move r0 0; mul r0 r0 -1; div r1 1 r0; poke 0 r1")), None)
    chip.tick()
    assert chip.stack[0] == -math.inf


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        ("move r0 1; mul r0 r0 2; s db Setting r0; j 1", {1}),
        ("move r0 1; add r0 r0 r0; s db Setting r0; j 1", {1}),
        ("move r0 1; add r0 r0 1; s db Setting r0; j 1", set()),
        ("move r0 1; l r1 d0 Pressure; mul r0 r0 0.9; add r0 r0 r1; s db Setting r0; j 1", set()),
        ("l r0 d0 Pressure; exp r1 200; mul r0 r0 r1; s db Setting r0", {1, 2}),
        ("l r0 d0 Setting; and r1 r0 1", {1}),
        ("l r0 d0 On; and r1 r0 1", set()),
        ("l r0 d0 Pressure; sub r0 0 r0; div r0 1 r0; s db Setting r0", {1}),
        ("l r0 d0 Pressure; sub r0 0 r0; div r0 r0 2; s db Setting r0", set()),
    ],
)
def test_lines_for_which_c_promises_more_than_a_script(script, lines):
    assert Examination(lift(trace_of(script)).program).hazards() == lines


@pytest.mark.parametrize(
    ("script", "line", "cause"),
    [
        ("l r0 d0 Setting; j r0", 2, "could be anything"),
        ("yield; l r0 db LineNumber", 2, "its own line number"),
        ("move r1 LogicType.LineNumber; l r0 db r1", 2, "its own line number"),
        ("yield; s db LineNumber 0", 2, "its own line number"),
        ("jal 2; j 0; push ra; clr db; pop ra; j ra", 4, "may hold a return address"),
        ("jal 4; move sp 1; pop r1; j 9; push ra; pop ra; j ra", 3, "may hold a return address"),
        ("l r0 d0 Setting; move rr0 1", 2, "not sure to be one of r0 to r15"),
        ("yield; j ra", 2, "which no call has set"),
        ("jal 1; push ra; yield; j 0", 2, "faster than it pops"),
        ("jal 2; j 9; push ra; get r0 db 0; pop ra; j ra", 4, "may hold a return address"),
    ],
)
def test_what_cannot_be_followed_is_left_alone(script, line, cause):
    text, (warning,) = minify(source_of(f"{script}  # why"), "housing", Options())
    assert text == script.replace("; ", "\n") + "\n"
    assert (warning.span.line, cause in warning.message) == (line, True)


def test_a_computed_jump_with_few_targets_is_followed():
    lines = shortened("yield; l r0 d0 On; mul r0 r0 2; add r0 r0 1; jr r0; s d1 Setting 7; j 0; s d1 Setting 9; j 0")
    assert lines == ["yield", "l r0 d0 On", "select r0 r0 9 7", "s d1 Setting r0", "j 0"]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (
            "define N 3; alias x r4; top:; ; add x x N; brgtz x 3; # no; yield; j top",
            "add r4 r4 3; brgtz r4 2; yield; j 0",
        ),
        ("top:; sleep 1; j top", "#; sleep 1; j 1"),
        ("alias x r4; lb r0 x On Sum", "alias x r4; lb r0 x On Sum"),
        ("define N 1.5; ls r0 d0 N Quantity", "define N 1.5; ls r0 d0 N Quantity"),
        ("; here:; s db Setting here", "s db Setting 1"),
        ("; jal 2; s db Setting ra", None),
        ("; yield; j -1", None),
        ("alias pump d0; pump:; s pump On 1", None),
    ],
)
def test_tidying(script, expected):
    assert tidy(trace_of(script)) == (expected and expected.split("; "))


def test_a_wrong_result_is_dropped_and_reported(monkeypatch):
    monkeypatch.setattr(minifier, "_optimize", lambda *_: ["s d0 On 0"])
    text, (warning,) = minify(source_of("move r0 1; s d0 On r0"), "housing", Options())
    assert text == "move r0 1\ns d0 On r0\n"
    assert "does d0.On = 0 where this does d0.On = 1" in warning.message


def test_a_result_that_the_game_would_cut_is_refused():
    with pytest.raises(CompileError, match="needs 3 lines"):
        minify(source_of("s d0 On 1; s d1 Open 0; yield"), "housing", Options(max_lines=2))


@pytest.mark.parametrize("seed", [14, 15, 16])
def test_random_scripts_are_minified_and_decompiled(seed):
    assert troubles(seed) == []
