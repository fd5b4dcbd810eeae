"""In a property's or a mode's place, the game's name means it whatever the program declares."""

import pytest

from frontend.support import diagnose, effects

USES = [
    ("Open", "load(d0, {})"),
    ("Open", "store(d0, ({}), 1)"),
    ("Open", "d1.On = can_load(d0, {})"),
    ("Open", "d1.On = can_store(d0, {})"),
    ("Open", 'store_named("StructureGlassDoor", "Hall", {}, 1)'),
    ("Quantity", "load_slot(d0, 0, {})"),
    ("Open", "store_slot(d0, 0, {}, 1)"),
    ("Maximum", 'load_batch("StructureGlassDoor", On, {})'),
    ("Recipe", 'load_reagent(d0, {}, "Iron")'),
    ("Open", "GET({})"),
]
AFTER_A_POINT = [
    ("Open", "d0.{0} = !d1.{0}"),
    ("Open", "(&(Device){{d0}})->{}++"),
    ("Quantity", "d1.On = d0.slot[0].{}"),
    ("Red", "d0.Color = Color.{}"),
    ("RatioVolatiles", "d1.On = d0.{}"),
    ("Open", "GET(LogicType.{})"),
    ("Open", "d1.On = OF(d0, {})"),
]
SILENT = [
    "enum {{ Closed, {} }};",
    "typedef enum {{ A, B }} {};",
    "typedef struct {{ int a; }} {};",
    "int {}(void) {{ return 1; }}",
    "num {} = 1;",
    "bool {} = true;",
    "int {}[2];",
    "Device {} = d1;",
    "#define {} 1",
    "#define {} true",
    "#define {} (1 << 0)",
    "#define {} (-1)",
    "#define {} d1.Setting",
    "#define ONE (1)\n#define {} ONE",
]
WARNED = ["int {} = 1;", "const int {} = 1;", "unsigned {};", "enum E {{ A, B }} {} = B;"]


def program(declarations, statement):
    macros = "#define GET(p) load(d0, (p))\n#define OF(d, p) d.p"
    return f"{macros}\n{declarations}\nvoid main(void) {{ {statement}; }}"


@pytest.mark.parametrize("declaration", SILENT + WARNED)
@pytest.mark.parametrize(("name", "use"), USES)
def test_the_games_name_wins(name, use, declaration):
    text = program(declaration.format(name), use.format(name))
    assert effects(text) == effects(program("", use.format(f'"{name}"')))
    assert [each.name for each in diagnose(text)] == ["hidden-variable"] * (declaration in WARNED)


@pytest.mark.parametrize("macro", [each for each in SILENT if each.startswith("#define")])
@pytest.mark.parametrize(("name", "use"), AFTER_A_POINT)
def test_the_games_name_wins_over_a_macro_after_a_point(name, use, macro):
    assert effects(program(macro.format(name), use.format(name))) == effects(program("", use.format(name)))


def test_a_macro_that_is_named_slot():
    assert effects(program("#define slot 2", "d0.slot[slot].Open")) == effects(program("", "d0.slot[2].Open"))


@pytest.mark.parametrize("use", ["d0.Pressure", "load(d0, Pressure)"])
def test_a_misspelt_replacement_is_not_ignored(use):
    (error,) = diagnose(program("#define Pressure PresureOutput", use))
    assert "'PresureOutput'" in error.message


@pytest.mark.parametrize("ending", ["d0.Open", "d0.Open Open; }"])
def test_only_the_macros_own_text_is_undone(ending):
    assert "expected ';'" in diagnose(f"#define Open 1\nvoid main(void) {{ {ending}")[0].message


def test_a_macro_is_still_replaced_in_a_string():
    macros = "#define Open 1\n#define QUOTE(x) #x\n#define TEXT(x) QUOTE(x)"
    assert effects(program(macros, "d0.On = hash(TEXT(a.Open))")) == effects(program("", 'd0.On = hash("a.1")'))


@pytest.mark.parametrize(
    ("declarations", "statement", "expected"),
    [
        ("#define On 1", "d0.On = On", "store d0 On 1"),
        ("enum { NO, YES };\n#define On YES", "d0.On = On", "store d0 On 1"),
        ("#define Open d0.On\n#define On 1", "Open", "load d0 On"),
        ("#define Open 1\n#define DOOR d0.Open\n#define WHICH Open", "DOOR; d1.WHICH", "load d0 Open; load d1 Open"),
        ("#define Open On\n#define On 1", "d0.Open", "load d0 On"),
        ("#define Pressure PressureOutput", "d0.Pressure", "load d0 PressureOutput"),
        ("#define Pressure d1.Pressure", "d0.Pressure; Pressure", "load d0 Pressure; load d1 Pressure"),
        ("#define On lamp.On\nstruct Room { struct { int a; }; Device lamp; } r = {0, d2};", "r.On", "load d2 On"),
        ("#define On lamp.On\nunion { Device lamp; } r = {d2};", "r.On", "load d2 On"),
        ("enum { Closed, Open };", "d1.On = load(d0, Open) ? Open : Closed", "load d0 Open; store d1 On 1"),
        ("#define On 1", "store(d0, On, On)", "store d0 On 1"),
        ("#define Open 1\n#define DOOR load(d0, Open)", "DOOR", "load d0 Open"),
        ("#define Open 1\n#define WHICH Open", "load(d0, WHICH)", "load d0 Open"),
        ("", "int Mode = load(d0, Mode); d1.Mode = Mode", "load d0 Mode; store d1 Mode 1"),
        ("const int Open = LogicType.Open;", "load(d0, Open)", "load d0 Open"),
        ("int Open = 1;", "load(d0, LogicType.Open); load(d0, +Open)", "load d0 Open; load d0 Power"),
        ("int which = LogicType.Open;", "load(d0, which)", "load d0 Open"),
        ("int Average = LogicType.Open;", "load(d0, Average)", "load d0 Open"),
        ("#define Pressure PressureOutput", "load(d0, Pressure)", "load d0 PressureOutput"),
        ('#define Pressure "PressureOutput"', "load(d0, Pressure)", "load d0 PressureOutput"),
        ("#define Pressure LogicType.PressureOutput", "load(d0, Pressure)", "load d0 PressureOutput"),
        ("#define Open load(d0, 1)", "Open", "load d0 Power"),
        ("#define Open 1", "load(d0, Open + 2)", "load d0 Mode"),
    ],
)
def test_what_is_selected_without_a_warning(declarations, statement, expected):
    text = program(declarations, statement)
    assert (effects(text), diagnose(text)) == (expected, [])


def test_a_former_name_wins_too():
    assert effects(program("enum { RatioVolatiles = 1 };", "load(d0, RatioVolatiles)")) == "load d0 RatioMethane"


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        ('store_batch(d2, "On", 0)', "store(device, On, 1)"),
        ('store_named(db, "Hall", On, 0)', "store(device, On, 1)"),
        ("load_batch(d2, On, Sum)", "load(device, On)"),
        ('store_batch(all("StructureWallLight"), On, 0)', "group.On = 1"),
        ('load_batch(all("StructureWallLight"), On, Sum)', "average(group.On)"),
        ("all(d2)", "wants a prefab"),
        ("device(d0, d2)", "wants a prefab"),
        ('named("StructureWallLight", d2)', "wants a name"),
    ],
)
def test_a_device_in_the_place_of_a_name(call, hint):
    (error,) = diagnose(program("", call))
    assert hint in error.notes[-1].message
