"""Validation catches a compiler that has been broken on purpose, and never blames it for a broken program."""

import attrs
import pytest

from ic11 import CompileError, InternalError, Options, compile_source, search
from ic11.backend import generate
from ic11.backend.machine import selection
from ic11.backend.registers import interference
from ic11.backend.text import asm_blocks
from ic11.ir.operations import OPPOSITE, OPPOSITE_WITHOUT_NAN, Effect, Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize import pipeline
from ic11.optimize.branches import selects
from ic11.optimize.cleanup import value_numbering
from ic11.optimize.rules import logic

PROGRAM = """
int seen[20];
void main(void) {
    while (true) {
        num t = average(all("StructureGasSensor").Temperature);
        if (t < 290) d1.On = 1;
        d2.On = !(t > 300);
        num before = d3.Setting;
        d3.Setting = before + 1;
        d4.Setting = d3.Setting - before;
        d5.Setting = connected(d0) ? d0.Pressure : 7;
        d5.Mode = d0.Volume >= 4711.25;
        d5.Color = ++seen[(int)d1.Mode & 15];
        yield();
    }
}
"""


def failure():
    with pytest.raises(InternalError) as raised:
        compile_source(PROGRAM)
    assert compile_source(PROGRAM, Options(verify=False)).text
    return raised.value


def test_the_unbroken_compiler_passes():
    assert compile_source(PROGRAM).warnings == ()


def test_a_comparison_reversed_despite_nan(monkeypatch):
    monkeypatch.setattr(logic, "OPPOSITE", OPPOSITE | OPPOSITE_WITHOUT_NAN)
    error = failure()
    assert error.stage == "the pass simplify"
    assert "should be d2.On = 1, but the output gives d2.On = 0" in error.message


def test_a_branch_reversed_despite_nan(monkeypatch):
    monkeypatch.setattr(selection, "OPPOSITE", OPPOSITE | OPPOSITE_WITHOUT_NAN)
    error = failure()
    assert error.stage == "the back end"
    assert "gives d1.On = 1" in error.message


def test_a_read_merged_across_a_write(monkeypatch):
    monkeypatch.setattr(
        value_numbering,
        "Effect",
        attrs.make_class("Broken", [], slots=False, class_body={each.name: each for each in Effect} | {"WRITE": None}),
    )
    assert failure().stage == "the pass number_values"


def test_a_read_that_could_fault(monkeypatch):
    monkeypatch.setattr(selects, "_is_safe_read", lambda *_: True)
    monkeypatch.setattr(search, "_USUAL_BUDGET", 0)  # The search would find that the branch was as short.
    error = failure()
    assert error.stage == "the pass form_selects"
    assert "reads d0.Pressure, which could fault" in error.message


def test_a_threshold_that_is_off_only_at_equality(monkeypatch):
    @define_pass(Switch.LEVEL)
    def tighten(program, context):
        tests = [each for each in program.instructions() if each.op is Op.SGE]
        for test in tests:
            test.op = Op.SGT
        return bool(tests)

    monkeypatch.setattr(pipeline, "TIDY", (*pipeline.TIDY, tighten))
    error = failure()
    assert error.stage == "the pass tighten"
    assert "should be d5.Mode = 1" in error.message


def test_a_stack_taken_to_be_zero(monkeypatch):
    monkeypatch.setattr(generate, "PREPARE", [each for each in generate.PREPARE if each.name != "initialize_globals"])
    assert "should be d5.Color = 1" in failure().message


def test_two_values_in_one_register(monkeypatch):
    monkeypatch.setattr(interference.Interference, "_separate", lambda *_: None)
    assert failure().stage == "the back end"


@pytest.mark.parametrize(("module", "passes"), [(pipeline, "TIDY"), (generate, "PREPARE"), (generate, "SHORTEN")])
def test_a_pass_that_crashes_is_named(monkeypatch, module, passes):
    @define_pass(Switch.LEVEL)
    def crash(program, context):
        raise KeyError("oops")

    monkeypatch.setattr(module, passes, (crash,))
    with pytest.raises(InternalError, match="internal error in the pass crash: KeyError"):
        compile_source(PROGRAM)


OUT_OF_RANGE = """num levels[2];
void main(void) {
    while (true) {
        d1.Setting = ++levels[(int)d0.Mode];
        yield();
    }
}
"""


def test_an_index_out_of_range_is_a_warning_with_its_readings():
    (warning,) = compile_source(OUT_OF_RANGE).warnings
    assert (warning.name, warning.span.line) == ("index-range", 4)
    assert warning.message == "cell 2 is outside 'levels', which has 2"
    assert "d0.Mode = 2" in warning.notes[0].message


def test_that_warning_obeys_the_options():
    assert compile_source(OUT_OF_RANGE, Options(disabled_warnings=frozenset({"index-range"}))).warnings == ()
    with pytest.raises(CompileError, match="outside 'levels'"):
        compile_source(OUT_OF_RANGE, Options(warnings_are_errors=True))


def test_a_variable_that_one_path_leaves_unset_is_a_warning():
    source = "void main(void) {\n num level;\n if (d0.Pressure > 5) level = 1;\n d1.Setting = level;\n}"
    assert [(warning.name, warning.span.line) for warning in compile_source(source).warnings] == [("uninitialized", 4)]


@pytest.mark.parametrize(
    "body",
    [
        "d0.On = 1; d1.Setting = (int)d0.Setting / (int)d0.Mode;",
        "int n = 3; while (true) d0.Setting = n *= n;",
        "d0.On = 1; d1.Setting = 1 / (d0.Pressure * -0.0);",
        "d0.On = 1; d1.Setting = d0.Pressure * 1e308 * 1e308 * 0;",
        "num x = d0.Pressure; d1.On = x > 1; assume(x > 1);",
        "int x; d0.On = 1; d1.Setting = (int)&x;",
        "d0.On = 1; d1.Setting = bits(5, (int)d0.Mode + 52, 2);",
        "d0.On = 1; main(); d0.On = 0;",
        "d0.On = 1; while (d0.Pressure < 1e9) {}",
        "d0.On = 1; d1.Setting = load(d0, (int)d0.Mode) + by_id(d0.Color).On;",
        "while (true) { int cells[450] = {0}; cells[d0.On > 0] = 3; d1.Setting = cells[d1.On > 0]; }",
        'd0.On = 1; asm("newop 1"); d0.On = 0;',
        "d0.On = 1; sleep(INFINITY); d0.On = 0;",
    ],
)
def test_what_the_language_leaves_open_is_not_blamed_on_the_compiler(body):
    assert compile_source(f"void main(void) {{ {body} }}").text


def test_a_listed_property_read_after_the_yield_since_which_its_device_has_not_answered(monkeypatch):
    source = """Device sensor = device(d0, "StructureGasSensor");
    void main(void) {
        while (true) { d1.Mode = sensor.Temperature; yield(); d1.Setting = d2.On ? sensor.Pressure : 7; }
    }"""
    monkeypatch.setattr(search, "_USUAL_BUDGET", 0)
    assert "select" in compile_source(source.replace("yield();", "")).text
    monkeypatch.setattr(selects, "_is_safe_read", lambda *_: True)
    with pytest.raises(InternalError, match=r"reads d0\.Pressure, which could fault"):
        compile_source(source)


def test_text_that_does_not_load_fails_even_if_no_run_has_an_effect(monkeypatch):
    monkeypatch.setattr(asm_blocks._Opener, "open", lambda _, line: [line, line])
    with pytest.raises(InternalError, match="does not load: JumpTagDuplicate"):
        compile_source('void main(void) { asm("here:"); while (true) {} }')
