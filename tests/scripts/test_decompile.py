"""The C that `decompile` gives. It has been compiled and compared with the script before it gets here."""

import textwrap

import pytest

from ic11.decompiler import translation
from ic11.decompiler.translation import decompile
from ic11.diagnostics import CompileError, Source


def c_of(script):
    return decompile(Source("old.ic10", textwrap.dedent(script).strip().replace("; ", "\n")), "housing").text


def test_names_comments_functions_and_loops():
    script = """
        # Keeps the hall warm.

        alias sensor d0  # by the door
        alias target r1
        define HEATER 24258244
        move target 293
        start:
        yield
        l r0 sensor Temperature
        jal show
        # Heat only when it is cold.
        slt r0 r0 target
        sb HEATER On r0
        j start

        # In Celsius.
        show:
        sub r2 r0 273.15
        s d1 Setting r2
        s d1 Color 4
        j ra
    """
    assert c_of(script) == textwrap.dedent("""\
        // Keeps the hall warm.

        Device sensor = d0;  // by the door
        const int HEATER = hash("StructureWallHeater");

        // In Celsius.
        void show(num temperature) {
            d1.Setting = temperature - 273.15;
            d1.Color = Color.Red;
        }

        void main(void) {
            int target = 293;
            while (true) {
                yield();
                num temperature = sensor.Temperature;
                show(temperature);

                // Heat only when it is cold.
                all(HEATER).On = temperature < target;
            }
        }
        """)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("l r0 d0 Pressure; bge r0 5 3; s d1 On 1", "if (d0.Pressure < 5) {"),
        ("l r0 d0 Setting; bge r0 5 3; s d1 On 1", "if (!(d0.Setting >= 5)) {"),
        ("l r0 d0 On; beqz r0 5; l r0 d1 Open; bnez r0 5; s d2 On 1", "if (d0.On && !d1.Open) {"),
        ("yield; l r0 d0 On; beqz r0 0; s d1 On 1", "} while (!d0.On);"),
        ("bdse d0 3; yield; j 0; s d0 On 1", "while (!connected(d0)) {"),
        ("move r0 0; s dr0 On 1; add r0 r0 1; blt r0 6 1", "pin(r0).On = 1;"),
        ("l r0 d0 Mode; l r1 d1 On; add r1 r1 1; div r2 r1 2; s d0 Setting r2; s d1 Setting r1", "r1 / 2.0"),
        ("l r0 d0 Setting; ls r1 d1 r0 Quantity; s db Setting r1", "d1.slot[(int)round(d0.Setting)].Quantity"),
        (
            'lbn r0 -1252983604 HASH("Hall") Pressure 0; s db Setting r0',
            'average(named("StructureGasSensor", "Hall").Pressure)',
        ),
        ("l r0 d0 Mode; l r1 d1 r0; s db Setting r1", "load(d1, "),
        ("l r0 d0:1 Channel2; sd $1F Setting r0", "by_id(0x1F).Setting = network(d0, 1).Channel2;"),
        (
            's d0 Setting STR("ok"); s d0 Mode DisplayMode.Percent',
            'd0.Setting = str("ok");\n    d0.Mode = DisplayMode.Percent;',
        ),
        (
            "push 3; yield; pop r0; s db Setting r0",
            "db.memory[sp++] = 3;\n    yield();\n    db.Setting = db.memory[--sp];",
        ),
        ("l r0 d0 On; move r4 5; move r5 8; add r0 r0 4; s db Setting rr0", "num registers[2];"),
        ("jal 3; s d0 Setting r0; j 9; l r0 d1 Pressure; mul r0 r0 2; j ra", "return d1.Pressure * 2;"),
        (
            "alias max r0; alias if d1; l max if Pressure; s if Setting max; s db Setting max",
            "num max_ = if_.Pressure;",
        ),
        ("yield # ends in \\; s d0 On 1", "// ends in \\ .\n    d0.On = 1;"),
        ("l r0 d0 Setting; bna r0 1 0.1 3; s d0 On 1", 'asm("sna '),
        ("l r0 d0 Mode; srl r0 r0 1; s db Setting r0", 'asm("srl '),
        ("move r0 1; yield; mul r0 r0 1.001; sub r1 r0 r0; s db Setting r1; j 1", 'asm("mul '),
        ("l r0 d0 Mode; and r0 r0 2; add r0 r0 1; jr r0; s d1 On 1; j 9; s d1 On 0", "d0.Mode & 2"),
        ("push 7; yield; l sp d0 Setting; peek r0; s d1 Setting r0", "db.memory[sp++] = 7;"),
        ("move r0 0; mul r0 r0 -1; div r1 1 r0; s db Setting r1", 'asm("mul '),
    ],
)
def test_forms(script, expected):
    assert expected in c_of(script)


@pytest.mark.parametrize(
    ("script", "kept"),
    [
        ("l r0 d0 Pressure; s d1 On 1; s d2 Setting r0", "num pressure = d0.Pressure;\n    d1.On = 1;"),
        ("l r0 d0 On; l r1 d1 On; and r0 r0 r1; s d2 On r0", "bool on = d1.On;"),
        ("l r0 d0 Pressure; l r1 d1 On; select r0 r1 r0 3; s d2 Setting r0", "num pressure = d0.Pressure;"),
        ("rand r0; rand r1; sub r0 r1 r0; s db Setting r0", "num r0 = rand();\n    num r1 = rand();"),
    ],
)
def test_a_value_is_not_moved_past_an_effect_or_to_where_c_would_skip_it(script, kept):
    assert kept in c_of(script)


def test_a_short_shared_tail_is_copied_to_spare_a_goto():
    script = "bdns d0 5; s d0 On 1; bdns d1 5; s d1 On 1; j 6; s db Setting 1; yield; j 0"
    text = c_of(script)
    assert ("goto" in text, text.count("yield();")) == (False, 2)


def test_a_loop_with_two_entries_needs_a_goto_and_keeps_its_label():
    halves = [f"{name}:; {f's d1 Open {value}; yield; ' * 3}" for name, value in (("opening", 1), ("closing", 0))]
    text = c_of(f"bdns d0 closing; {''.join(halves)}j opening")
    assert "goto closing;" in text or "goto opening;" in text


def test_a_line_that_faults_still_does_and_is_pointed_out():
    result = decompile(Source("old.ic10", "yield\ns d0 on 1"), "housing")
    assert 'asm("s d0 on %0"' in result.text
    assert [each.span.line for each in result.warnings] == [2]


def test_what_c_cannot_say_is_an_error_on_its_line():
    with pytest.raises(
        CompileError, match=r"old.ic10:3:1: error: this cannot be written in C, because where this jump"
    ):
        c_of("yield; l r0 d0 Setting; j r0")


def test_c_that_differs_is_never_given_out(monkeypatch):
    compile_sources = translation.compile_sources

    def with_a_slip(sources, *others):
        return compile_sources([Source("c", sources[0].text.replace("= 7", "= 8"))], *others)

    monkeypatch.setattr(translation, "compile_sources", with_a_slip)
    with pytest.raises(CompileError, match=r"old.ic10:2:1: error: no C was found .* d0.Setting = 7"):
        c_of("yield; s d0 Setting 7")
