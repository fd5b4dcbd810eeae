"""The warnings that come from a device's own rules: a vent's reset, and an analyzer that is off."""

import pytest

from frontend.support import diagnose, in_main
from ic11 import Options, compile_source
from ic11.diagnostics import quotas
from ic11_emulator.game.properties import ANALYZERS, VENT_LIMITS
from ic11_emulator.game.tables import prefab_named, prefab_names

PRELUDE = """
#define VENT "StructureActiveVent"
#define PIPE "StructurePipeAnalysizer"
#define FOREVER(...) while (true) { __VA_ARGS__; yield(); }
void mode(Device d, int m) { d.Mode = m; }
void limit(Device d, num p) { d.PressureExternal = p; }
void both(Group g, int m) { g.Mode = m; g.PressureExternal = 50; }
void settle(void) { yield(); }
void on(Device d) { d.On = true; }
num pressure(Group g) { return average(g.Pressure); }
"""
GAUGE = "Device gauge = device(d1, PIPE);"
ROWS = 'const int rows[] = {hash("A"), hash("B"), hash("C")};'
ROW = "named(VENT, rows[i])"

LOST = [
    "Device v = device(d0, VENT); v.Mode = Vent.Inward; v.PressureExternal = 50; v.On = true;",
    "d0.PressureExternal = 50; d0.Mode = 1;",
    "d0.Mode = 0; d0.PressureInternal = 500; FOREVER(d0.On = d1.On)",
    'device(d0, "StructurePoweredVent"); mode(d0, 1); limit(d0, 50);',
    'device(d0, "StructureLogicMirror"); mode(d0, 1); limit(d0, 50);',
    "mode(d0, 1); yield(); mode(d1, 1); limit(d1, 50);",
    "both(all(VENT), 1);",
    'both(named(VENT, "A"), 0);',
    'all(VENT).Mode = 1; named(VENT, "A").PressureExternal = 50;',
    'named(VENT, "A").Mode = 1; all(VENT).PressureExternal = 50;',
    "all(VENT).Mode = 1; limit(device(d2, VENT), 50);",
    "Device v = by_id(db.Setting); mode(v, 1); limit(v, 50);",
    "Device v; void main(void) { v = pin(db.Setting); mode(v, 1); limit(v, 50); }",
    "for (int i = 0; i < 3; i++) mode(pin(i), 1); limit(d2, 50);",
    f"{ROWS} for (int i = 0; i < 3; i++) {ROW}.Mode = 1; for (int i = 0; i < 3; i++) {ROW}.PressureExternal = 50;",
    f"{ROWS} int i = d0.Setting; both({ROW}, 1);",
    "void put(int p, num v) { store(d0, p, v); }"
    "void main(void) { put(LogicType.Mode, 1); put(LogicType.PressureExternal, 5); }",
    "void (*set)(Device, int) = mode; set(d0, 1); limit(d0, 50);",
    "FOREVER(if (d1.Activate) { mode(d0, 1); limit(d0, 50); })",
    "FOREVER(if (d0.Mode != 1) { mode(d0, 1); limit(d0, 50); })",
    "FOREVER(mode(d0, d1.Pressure > 100); limit(d0, 100))",
    "FOREVER(if (d1.Pressure > 100) mode(d0, 1); else mode(d0, 0); limit(d0, 100))",
    "while (true) { mode(d0, 1); limit(d0, 50); sleep(10); }",
    "mode(d0, 1); while (d1.Open) yield(); limit(d0, 50);",
    "mode(d0, 1); if (d1.Open) yield(); limit(d0, 50);",
    "limit(d0, 50); if (d1.Open) mode(d0, 1);",
    "mode(d0, 0); yield(); mode(d0, 1); limit(d0, 50);",
    "d0.On = 0; mode(d0, 1); limit(d0, 50); FOREVER(d1.On = 1)",
    "d0.On = 0; mode(d0, 1); limit(d0, 50); yield(); d0.On = 1; sleep(9); limit(d0, 50);",
    "void t(Device d) { yield(); mode(d, 1); limit(d, 50); } void main(void) { spawn(t, d0); spawn(t, d1); }",
    "void t(Device d) { limit(d, 50); } void main(void) { spawn(t, d0); mode(d0, 1); }",
    "void t(Device d) { mode(d, 1); } void main(void) { spawn(t, d0); spawn(limit, d0, 50); }",
    "int go; void t(void) { while (!go) yield(); both(all(VENT), 1); } void main(void) { spawn(t); sleep(1); go = 1; }",
]

KEPT = [
    "mode(d0, 1); yield(); limit(d0, 50);",
    "mode(d0, 1); sleep(1); limit(d0, 50);",
    "mode(d0, 1); settle(); limit(d0, 50);",
    "mode(d0, 1); for (int i = 0; i < 2; i++) yield(); limit(d0, 50);",
    'mode(d0, 1); asm("yield"); limit(d0, 50);',
    "mode(d0, 1); limit(d1, 50);",
    "mode(d0, 1); limit(d1, 50); yield(); mode(d1, 1); limit(d0, 50);",
    'named(VENT, "A").Mode = 1; named(VENT, "B").PressureExternal = 50;',
    'all("StructureGlassDoor").Mode = 1; all(VENT).PressureExternal = 50;',
    'all(VENT).Mode = 1; limit(device(d0, "StructurePoweredVent"), 50);',
    "FOREVER(mode(d0, 1); limit(d0, 50))",
    "FOREVER(limit(d0, d1.Setting); mode(d0, 1))",
    "FOREVER(both(all(VENT), 1))",
    f"{ROWS} FOREVER(for (int i = 0; i < 3; i++) both({ROW}, i == 1))",
    "while (true) { mode(d0, 1); limit(d0, 50); sleep(0.5); }",
    "int m = d1.Setting; FOREVER(mode(d0, m); limit(d0, 50))",
    "volatile const int m = 1; void main(void) { FOREVER(mode(d0, m); limit(d0, 50)) }",
    "while (d1.Pressure > 50) { mode(d0, 1); limit(d0, 50); d0.On = 1; yield(); } d0.On = 0;FOREVER(d2.On = 1)",
    "FOREVER(if (d1.Pressure > 50) { mode(d0, 1); limit(d0, 50); d0.On = 1; } else d0.On = 0)",
    "mode(d0, 1); yield(); mode(d0, 1); limit(d0, 50);",
    "mode(d0, 1); limit(d0, 50); yield(); limit(d0, 50);",
    "mode(d0, 1); limit(d0, 0); d0.PressureInternal = 50662.5;",
    "FOREVER(int m = d1.Setting; if (d0.Mode != m) mode(d0, m); else limit(d0, 50))",
    "FOREVER(int m = d1.Setting; mode(d0, m); if (d0.Mode == m) limit(d0, 50))",
    "mode(d0, 1); while (!d0.Mode) yield(); limit(d0, 50);",
    "FOREVER(bool turn = d1.On; if (turn) mode(d0, d2.On); if (!turn) limit(d0, 50))",
    "int step; void main(void) { FOREVER(if (step == 0) mode(d0, d1.On); if (step == 1) limit(d0, 50); step++) }",
    "FOREVER(int step = d2.Setting; if (step == 0) mode(d0, d1.On); if (step == 1) limit(d0, 50))",
    "while (true) { mode(d0, 1); yield(); limit(d0, 50); while (d1.Pressure > 50) yield();"
    "mode(d0, 0); yield(); limit(d0, 90); while (d1.Pressure < 90) settle(); }",
    "for (int i = 0; i < 3; i++) { mode(pin(i), 1); if (i) limit(pin(i - 1), 50); yield(); }",
    "void t(Device d) { mode(d, 1); yield(); limit(d, 50); } void main(void) { spawn(t, d0); spawn(t, d1); }",
    "void t(Device d) { FOREVER(limit(d, 50)) } void main(void) { mode(d0, 1); spawn(t, d0); }",
    "void t(Device d) { yield(); limit(d, 50); } void main(void) { mode(d0, 1); spawn(t, d0); }",
    "if (0) mode(d0, 1); limit(d0, 50);",
]

NEVER_ON = [
    (f"{GAUGE} void main(void) {{ d0.On = gauge.Pressure < 9; d0.Setting = gauge.Temperature; }}", "analyzer 'gauge'"),
    (f"{GAUGE} on(d0); d0.Setting = gauge.RatioOxygen;", "is never switched on; while it is off, 'RatioOxygen'"),
    (f"{GAUGE} gauge.On = false; d0.Setting = gauge.Volume;", "'Volume' reads -1"),
    (f"{GAUGE} d0.On = gauge.Combustion;", "'Combustion' reads 0"),
    (f'{GAUGE} all("StructureVolumePump").On = gauge.Pressure < 9;', "gauge"),
    (f"{GAUGE} on(device(d2, PIPE)); d0.Setting = gauge.Pressure + d2.Pressure;", "gauge"),
    ('d0.Setting = device(d3, "StructureLiquidPipeAnalyzer").VolumeOfLiquid;', "on d3"),
    ("d0.On = device(by_id(77), PIPE).Pressure < 9;", "this pipe analyzer"),
    ("d0.On = d1.NetworkFault;", "on d1"),
    ("d0.On = pressure(all(PIPE)) < 9;", "this pipe analyzer"),
    ('named(PIPE, "A").On = 1; d0.Setting = pressure(named(PIPE, "A")) - pressure(named(PIPE, "B"));', '"B"'),
    (f"{GAUGE} void t(Device d) {{ FOREVER(d0.On = d.Pressure < 9) }} void main(void) {{ spawn(t, gauge); }}", "gauge"),
    (
        f"{ROWS} for (int i = 0; i < 2; i++) named(PIPE, rows[i]).On = 1;"
        "for (int i = 0; i < 3; i++) d0.Setting += pressure(named(PIPE, rows[i]));",
        '"C"',
    ),
]

SWITCHED_ON = [
    *(
        f"{GAUGE} {switch}; yield(); d0.Setting = gauge.Pressure;"
        for switch in (
            "gauge.On = true",
            "on(gauge)",
            "d1.On = d2.On",
            "Device alias = gauge; alias.On = 1",
            "for (int i = 0; i < 3; i++) on(pin(i))",
            "on(pin(db.Setting))",
            "on(by_id(gauge.ReferenceId))",
            "all(PIPE).On = 1",
            'named(PIPE, "A").On = 1',
            "all(gauge.PrefabHash).On = 1",
            'on(device(d2, "StructureLogicMirror"))',
            "store(gauge, (int)db.Setting, 1)",
            'asm("s d1 On 1")',
        )
    ),
    f"{GAUGE} d0.On = gauge.On && gauge.Power && !gauge.Error;",
    "d0.Setting = count(all(PIPE).Pressure);",
    "d0.On = d1.Pressure < 9;",
    'all(PIPE).On = 1; d0.Setting = pressure(named(PIPE, "A"));',
    "on(device(d1, PIPE)); d0.Setting = pressure(all(PIPE));",
    'named(PIPE, "A").On = 1; d0.Setting = pressure(named(PIPE, "A")) + pressure(named("StructureGasSensor", "B"));',
    f"{GAUGE} void main(void) {{ spawn(on, gauge); FOREVER(d0.Setting = gauge.Pressure) }}",
    f"{GAUGE} void r(int i) {{ on(pin(i)); if (i) r(i - 1); }}void main(void) {{ r(2); d0.Setting = gauge.Pressure; }}",
]


def warnings_of(text, **options):
    return diagnose(PRELUDE + in_main(text), **options)


@pytest.mark.parametrize("text", LOST)
def test_a_lost_limit_draws_one_warning(text):
    (warning,) = warnings_of(text)
    assert warning.name == "vent-reset"
    assert "Mode" in warning.notes[0].span.source.line_text(warning.notes[0].span.line)
    assert warnings_of(text, disabled_warnings=frozenset({"vent-reset"})) == []


@pytest.mark.parametrize(("text", "words"), NEVER_ON)
def test_an_idle_analyzer_draws_one_warning(text, words):
    (warning,) = warnings_of(text)
    assert warning.name == "analyzer-off"
    assert words in warning.message
    assert warnings_of(text, disabled_warnings=frozenset({"analyzer-off"})) == []


@pytest.mark.parametrize("text", KEPT + SWITCHED_ON)
def test_correct_programs_draw_none(text):
    assert warnings_of(text) == []


@pytest.mark.parametrize("level", ["0", "2", "z"])
def test_every_level_warns(level):
    source = PRELUDE + in_main(f"{GAUGE} mode(d0, 1); limit(d0, gauge.Pressure);")
    names = {warning.name for warning in compile_source(source, Options(level=level)).warnings}
    assert names == {"vent-reset", "analyzer-off"}


def test_many_variables_do_not_hide_a_mistake():
    counters = "".join(f"static int n{k}; if (d1.memory[{k}]) n{k}++; d2.memory[{k}] = n{k};" for k in range(20))
    (warning,) = warnings_of(f"FOREVER({counters} if (d1.On) {{ mode(d0, 1); limit(d0, 50); }})")
    assert warning.name == "vent-reset"


def test_a_program_with_too_many_routes_is_let_through(monkeypatch):
    monkeypatch.setattr(quotas, "UNFOLDING_STEPS", 2)
    assert warnings_of(f"{GAUGE} mode(d0, 1); limit(d0, gauge.Pressure);") == []


def test_a_long_chain_of_calls_is_not_followed_to_its_end():
    chain = "".join(f"void f{k + 1}(Device d) {{ f{k}(d); }}" for k in range(300))
    main = f"void main(void) {{ {GAUGE} f300(gauge); d0.Setting = gauge.Pressure; }}"
    assert warnings_of(f"void f0(Device d) {{ on(d); }} {chain} {main}") == []


def test_the_tables_tell_these_devices_by_their_properties():
    prefabs = [prefab_named(name) for name in prefab_names()]
    assert {prefab.modes for prefab in prefabs if prefab.writable & {*VENT_LIMITS}} == {("Outward", "Inward")}
    assert {prefab.name for prefab in prefabs if "NetworkFault" in prefab.readable} == {*ANALYZERS}
