"""The language service, without a protocol. `|` marks the cursor."""

import random
from pathlib import Path

import pytest

from ic11.language import navigation
from ic11.language.answers import Refusal
from ic11.language.buffers import Buffers, builds_around
from ic11.language.fixes import fix_of
from ic11.language.full_compile import find_costs

SAMPLES = Path(__file__).parents[2] / "samples"
LABELS = {"StructureWallLight": ['Hall "A"'], "StructureGasSensor": ["Lab"]}
PRELUDE = """typedef struct { Device vent; int state; union { num low; }; } Lock;
Lock locks[] = {{device(d2, "StructureActiveVent"), 0}}, *first = locks;
Device sensor = device(d0, "StructureGasSensor");
#define light device(d1, "StructureWallLight")
#define probe d0
// Twice as much.
num twice(num value, int times) { return value * 2 * times; }
"""


@pytest.fixture
def at(tmp_path):
    """Gives a view of a text, the offset of its cursor, and the buffers."""

    def look(marked, name="main.c", others=None):
        for other, text in (others or {}).items():
            (tmp_path / other).write_text(text, encoding="utf-8")
        path = (tmp_path / name).resolve()
        buffers = Buffers({path: marked.replace("|", "")})
        return navigation.open_view(path, buffers), marked.find("|"), buffers

    return look


def in_main(body):
    return f"{PRELUDE}void main(void) {{\n    {body}\n}}\n"


def proposed(at, marked, name="main.c"):
    view, offset, _ = at(marked, name)
    return {each.text for each in view.complete(view.source.text, offset, LABELS).proposals}


@pytest.mark.parametrize(
    ("body", "present", "absent"),
    [
        ("sensor.|", "Temperature", "Open"),
        ("probe.Temp|", "Temperature", "Open"),
        ("light.|", "On", "Temperature"),
        ("locks[twice(1, 2) > 0].vent.|", "PressureExternal", "Temperature"),
        ('Device door = device(d3, "StructureGlassDoor");\ndoor.|', "Open", "Temperature"),
        ('sum(named("StructureBattery", "x").|', "Charge", "memory"),
        ("d5.|", "memory", "None"),
        ("d5.slot[0].|", "Occupied", "memory"),
        ("first->|", "low", "On"),
        ("(*first).|", "state", "On"),
        ("d1.Color = Color.|", "Red", "On"),
        ("load(sensor, |", "Pressure", "sensor"),
        ("load_batch(1, On, |", "Average", "On"),
        ('all("|', "StructureWallLight", "ItemIronIngot"),
        ('hash("Iron|")', "ItemIronIngot", "sensor"),
        ('named("StructureWallLight", "|', 'Hall \\"A\\"', "Lab"),
        ('const char *names[] = {"|', "Lab", "sensor"),
        ("#include <|", "ic11/control.h", "sensor"),
        ("int early = 0;\n|;\nint late = 0;", "early", "late"),
        ("{ int inner = 0; }\n|", "twice", "inner"),
        ("|", "average", "value"),
    ],
)
def test_completion_in_c(at, body, present, absent):
    found = proposed(at, in_main(body))
    assert (present in found, absent in found) == (True, False)


@pytest.mark.parametrize("body", ["// sensor.|", "/* sensor.| */", 'printf("sensor.|', "1.|", 'all("a"|', "'|"])
def test_nothing_is_offered_where_nothing_fits(at, body):
    assert proposed(at, in_main(body)) == set()


def test_a_prefab_is_listed_by_its_name_on_screen(at):
    view, offset, _ = at(in_main('all("wall li|'))
    start, proposals = view.complete(view.source.text, offset, {})
    assert view.source.text[start:offset] == "wall li"
    assert next(each.title for each in proposals if each.text == "StructureWallLight") == "Wall Light"


def test_an_earlier_view_answers_for_what_has_been_typed_since(at):
    view, offset, _ = at(in_main('{ Device door = device(d3, "StructureGlassDoor"); |}'))
    typed = "yield();\n" * 50 + "door."
    text = view.source.text[:offset] + typed + view.source.text[offset:]
    assert "Open" in {each.text for each in view.complete(text, offset + len(typed), {}).proposals}


@pytest.mark.parametrize(
    ("script", "present", "absent"),
    [
        ("|", "yield", "r0"),
        ("alias tank d0\nalias n r1\nl r0 |", "tank", "yield"),
        ("alias tank d0\nalias n r1\nl |", "n", "tank"),
        ('define S HASH("StructureGasSensor")\nlb r0 S |', "Pressure", "Open"),
        ("lb r0 1 On A|", "Average", "On"),
        ("top:\ndefine N 1\nj |", "top", "N"),
        ('sb HASH("|', "StructureWallLight", "On"),
        ('sbn HASH("StructureGasSensor") HASH("|', "Lab", "StructureWallLight"),
        ("s d0 Color Color.|", "Red", "On"),
    ],
)
def test_completion_in_ic10(at, script, present, absent):
    found = proposed(at, script, "a.ic10")
    assert (present in found, absent in found) == (True, False)


def messages(view):
    return [(each.span.line, each.message) for each in view.diagnostics if each.severity == "error"]


def test_a_syntax_error_hides_no_other_error_and_causes_none(at):
    view, _, _ = at("void main(void) {\n  int level = 1 +;\n  d0.Setting = level;\n  d0.Onn = 1;\n}")
    assert [line for line, _ in messages(view)] == [2, 4]


@pytest.mark.parametrize(
    ("text", "name", "lines"),
    [
        ("void main(void) {\n  int level = ;\n  sensor.Open = 1;\n}", "main.c", [3, 4]),
        ("void main(void) {\n  sensor.Open = 1;\n  if (d1.On) {\n  d1.Onn = 1;\n}", "main.c", [3, 5, 6]),
        ("void open(void) { sensor.Open = 1; }", "a.h", [2]),
    ],
)
def test_devices_are_checked_in_what_cannot_be_compiled(at, text, name, lines):
    view, _, _ = at(f'Device sensor = device(d0, "StructureGasSensor");\n{text}', name)
    assert sorted(each.span.line for each in view.diagnostics) == lines


def test_a_chip_of_the_project_needs_a_main(at):
    project = {"ic11.toml": 'format = 1\n[chips.a]\nsources = ["main.c"]'}
    assert messages(at("void mian(void) {}", others=project)[0]) == [(1, "the program has no function 'main'")]
    assert messages(at("void mian(void) {}", "other.c")[0]) == []


def test_a_script_takes_the_defaults_of_its_project(at):
    project = {"ic11.toml": 'format = 1\n[defaults]\nmax-lines = 2\n[chips.a]\nsources = ["main.c"]'}
    assert [each.name for each in at("yield\nyield\nj 0", "a.ic10", project)[0].diagnostics] == ["editor-limit"]


def test_a_header_can_be_open_alone(at):
    assert at("num elsewhere(void);\nstatic num f(void) { return elsewhere(); }", "a.h")[0].diagnostics == []


def test_options_and_files_come_from_the_project(at):
    project = 'format = 1\n[chips.a]\nsources = ["main.c", "lib.c"]\ndefines = { LIMIT = 3 }\n'
    others = {"ic11.toml": project, "lib.c": "int f(void) { return 1; }"}
    assert at("int f(void);\nvoid main(void) { d0.Setting = LIMIT + f(); }", others=others)[0].diagnostics == []


@pytest.mark.parametrize(
    ("wrong", "right", "name"),
    [
        (in_main("db.Setting = sensor.Temprature;"), in_main("db.Setting = sensor.Temperature;"), "main.c"),
        (in_main("db.Setting = senser.Pressure;"), in_main("db.Setting = sensor.Pressure;"), "main.c"),
        (in_main('all("StructureWalLight").On = 1;'), in_main('all("StructureWallLight").On = 1;'), "main.c"),
        (in_main("db.Setting = d4.RatioVolatiles;"), in_main("db.Setting = d4.RatioMethane;"), "main.c"),
        (in_main("yield()"), in_main("yield();"), "main.c"),
        (in_main("if (d3.On and d4.On) yield();"), in_main("if (d3.On && d4.On) yield();"), "main.c"),
        (in_main("if (d3.On = 1) yield();"), in_main("if (d3.On == 1) yield();"), "main.c"),
        (in_main("if (d3.On { yield(); }"), in_main("if (d3.On) { yield(); }"), "main.c"),
        (in_main("num x = 21,5;"), in_main("num x = 21.5;"), "main.c"),
        (in_main("d3.On = \u20131;"), in_main("d3.On = -1;"), "main.c"),
        (in_main("yield;"), in_main("yield();"), "main.c"),
        (in_main("first.state = 1;"), in_main("first->state = 1;"), "main.c"),
        (in_main("d3->On = 1;"), in_main("d3.On = 1;"), "main.c"),
        ("#inclde <math.h>", "#include <math.h>", "main.c"),
        ("// A.\n\nint x = INT_MAX;", "// A.\n\n#include <limits.h>\nint x = INT_MAX;", "main.c"),
        ("#define T d0.Onn\nvoid main(void) { T = 1; }", "#define T d0.On\nvoid main(void) { T = 1; }", "main.c"),
        ("s db Setting 1,5", "s db Setting 1.5", "a.ic10"),
        ("l r0 d0 Presure\ns db Setting r0", "l r0 d0 Pressure\ns db Setting r0", "a.ic10"),
    ],
)
def test_a_suggestion_is_a_fix(at, wrong, right, name):
    span, text = fix_of(at(wrong, name)[0].diagnostics[0]).edit
    assert wrong[: span.start] + text + wrong[span.end :] == right


@pytest.mark.parametrize(
    ("body", "code", "remark"),
    [
        ("tw|ice(1, 2);", "num twice(num value, int times)", "Twice as much."),
        ("first->st|ate = 1;", "int state", ""),
        ("li|ght.On = 1;", '#define light device(d1, "StructureWallLight")', ""),
        ("db.Setting = sensor.Pres|sure;", "Pressure", "read"),
        ("yi|eld();", "void yield(void)", "End the tick, which is half a second."),
    ],
)
def test_hover(at, body, code, remark):
    assert navigation.hover(*at(in_main(body))[:2])[1:] == (code, remark)


@pytest.mark.parametrize(
    ("text", "name"), [(in_main('all("Structure|Battery").On = 1;'), "main.c"), ("sb -400|115994 On 1", "a.ic10")]
)
def test_hover_describes_a_prefab(at, text, name):
    assert "Charge" in navigation.hover(*at(text, name)[:2]).code


@pytest.mark.parametrize(
    ("text", "name", "parameter"),
    [
        (in_main("twice(max(1, 2), (3 + |"), "main.c", "int times"),
        (in_main("clamp(1, |"), "main.c", "low"),
        ("ls r0 d0 0 |", "a.ic10", "slotProperty"),
    ],
)
def test_signature_help(at, text, name, parameter):
    view, offset, _ = at(text, name)
    call = view.help_with_call(view.source.text, offset)
    assert call.parameters[call.active] == parameter


def test_outline(at):
    names = [each.name for each in navigation.outline(at(in_main("int local = 0;"))[0])]
    assert names == ["Lock", "locks", "first", "sensor", "light", "probe", "twice", "main"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("int @|; int f(int x) { return x; } void main(void) { @ = f(@); { int x = 1; d0.On = x; } }", "main.c"),
        ("int @(int a); void main(void) { d0.On = @|(1); } int @(int a) { return a; }", "main.c"),
        ("struct a { int @; } s = {.@ = 1}; struct b { int x; } t; void main(void) { s.@| = t.x; }", "main.c"),
        ("struct @ { int x; }; void main(void) { struct @| s = {1}; d0.On = s.x; }", "main.c"),
        ("typedef int @; enum { A }; void main(void) { @| a = (@)A; d0.On = a; }", "main.c"),
        ("#define @ 3\n#define Y (@ + 1)\nvoid main(void) { d0.Setting = @| + Y; }", "main.c"),
        ("int @;\n#define TWICE(a) (a + a + @)\nvoid main(void) { d0.Setting = TWICE(@|); }", "main.c"),
        ("void main(void) { int x = 0; @: yield(); d0.On = x; goto @|; }", "main.c"),
        ("alias @ d0  # x\ntop:\nl r0 @:1 Channel0\ns @| On r0\nj top", "a.ic10"),
    ],
)
def test_rename_changes_what_is_meant_and_nothing_else(at, text, name):
    view, offset, buffers = at(text.replace("@", "x"), name)
    edits = navigation.rename(view, offset, "fresh", buffers)
    assert [each.span.start for each in edits] == [
        index for index, each in enumerate(text.replace("|", "")) if each == "@"
    ]


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("int a; void main(void) { int b| = 1; d0.On = a + b; }", "a", "would mean something else"),
        ("int a|; void main(void) { d0.On = max(a, 1); }", "max", "is taken"),
        ("int a|; void main(void) { d0.On = a; }", "while", "cannot be a name"),
        ("int a|; void main(void) { d0.On = a +; }", "b", "mend the errors"),
        ("void main(void) { yi|eld(); }", "pause", "your own files"),
    ],
)
def test_a_rename_that_would_do_harm_is_refused(at, text, name, reason):
    view, offset, buffers = at(text)
    with pytest.raises(Refusal, match=reason):
        navigation.rename(view, offset, name, buffers)


def test_references_reach_the_other_chips_of_a_project(at):
    program = '#include "base.h"\nvoid main(void) { d0.Setting = LIM|IT; }'
    project = 'format = 1\n[chips.a]\nsources = ["main.c"]\n[chips.b]\nsources = ["b.c"]\n'
    others = {"ic11.toml": project, "base.h": "enum { LIMIT = 3 };", "b.c": program.replace("|", "")}
    spans = navigation.references(*at(program, others=others))
    assert [span.source.name[-3:] for span in spans] == ["b.c", "e.h", "n.c"]


def test_costs_use_headers_that_are_not_saved(tmp_path):
    path = (tmp_path / "main.c").resolve()
    header = "void show(num x) { d0.Setting = x; d1.Setting = x; }"
    buffers = Buffers({path: '#include "a.h"\nvoid main(void) { show(d2.On); }', path.with_name("a.h"): header})
    assert find_costs(builds_around(path)[0], buffers).hints == {"show": "2 lines", "main": "1 line; 3 of 128 in all"}


@pytest.mark.parametrize("seed", range(6))
def test_half_typed_samples_are_answered_everywhere(at, seed):
    """Each loses a stretch of its text. An answer must lie in the file, and no question may raise."""
    chance = random.Random(seed)
    text = chance.choice(sorted(SAMPLES.glob("*.c"))).read_text(encoding="utf-8")
    gap = chance.randrange(len(text))
    text = (text[:gap] + text[gap + chance.choice([1, 3, 20, 9999]) :]).replace("|", "&")
    view, _, _ = at(text, chance.choice(["main.c", "main.c", "main.c", "a.ic10"]))
    assert all(
        fix.edit.span.end <= len(fix.edit.span.source.text) for fix in filter(None, map(fix_of, view.diagnostics))
    )
    assert all(span.text == entity.name for entity in view.entities for span in entity.mentions)
    for offset in [gap, *chance.sample(range(len(text) + 1), min(len(text), 20))]:
        assert 0 <= view.complete(text, offset, LABELS).start <= offset
        call, description = view.help_with_call(text, offset), navigation.hover(view, offset)
        assert call is None or all(each in call.label for each in call.parameters)
        assert description is None or description.span.start <= offset <= description.span.end
