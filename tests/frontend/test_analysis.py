"""The front end in two steps: analysing files, which never raises, and lowering from an entry."""

import pytest

from frontend.support import RecordingBus, sources
from ic11.diagnostics import CompileError, quotas
from ic11.frontend import analyse, lower
from ic11.ir.interpreter import Interpreter
from ic11.options import Options


def analysed(*texts):
    return analyse(sources(texts), Options())


def test_a_header_is_analysed_alone():
    analysis = analysed("static inline num half(num x) { return x / 2; }")
    assert analysis.diagnostics == []
    assert [function.name for function in analysis.program.functions] == ["half"]
    with pytest.raises(CompileError, match=r"a\.c:1:1: error: the program has no function 'main'"):
        lower(analysis)


@pytest.mark.parametrize(
    ("text", "last_message"),
    [
        ("int x = ;", "expected an expression"),
        ("int x = y;", "'y' is not declared"),
        ('#include "nowhere.h"', "cannot find 'nowhere.h'"),
        ("alias sensor d0\nl r0 sensor Temperature\n", "this file is IC10"),
        ("void f(void) {" + "break;" * 2 * quotas.ERRORS + "}", "too many errors"),
    ],
)
def test_errors_are_returned_and_then_stop_lowering(text, last_message):
    analysis = analysed(text)
    assert analysis.diagnostics[-1].message.startswith(last_message)
    with pytest.raises(CompileError) as raised:
        lower(analysis)
    assert raised.value.diagnostics == analysis.diagnostics


def test_one_analysis_serves_several_entries():
    analysis = analysed("void pump(void) { d0.On = 1; } void vent(void) { int x; d1.On = x; } void set(int on) {}")
    assert [warning.name for warning in lower(analysis, "vent")[1]] == ["uninitialized"]
    program, warnings = lower(analysis, "pump")
    interpreter = Interpreter(program, RecordingBus())
    assert interpreter.run(100)
    assert (interpreter.bus.log, warnings) == (["store d0 On 1"], [])
    with pytest.raises(CompileError, match="cannot start in 'set', which has parameters"):
        lower(analysis, "set")


NAMES = """typedef num Level;
enum { LOW };
Level x;
void f(Level x) {
    { int x = LOW; x++; }
    missing = 1;
    d0.Setting = x + later();
}
int later(void) { return x; }"""


def test_each_use_leads_to_its_declaration_despite_an_error():
    uses = analysed(NAMES).names.uses
    assert sorted((name.span.line, name.text, binding.span.line) for name, binding in uses.items()) == [
        (3, "Level", 1),
        (4, "Level", 1),
        (5, "LOW", 2),
        (5, "x", 5),
        (7, "later", 9),
        (7, "x", 4),
        (9, "x", 3),
    ]


@pytest.mark.parametrize(("place", "declared_on"), [("x++", 5), ("d0.Setting", 4), ("return", 3), ("enum", 3)])
def test_the_scope_at_a_place_has_the_names_that_are_visible_there(place, declared_on):
    offset = NAMES.index(place)
    *_, innermost = (scope for scope in analysed(NAMES).names.scopes if scope.span.start <= offset < scope.span.end)
    assert innermost.find("x").span.line == declared_on
