"""`minify`, `decompile` and `verify --against` on the command line."""

from pathlib import Path

import pytest

SCRIPT = """alias sensor d0
top:
yield
l r0 sensor Temperature
sub r0 r0 273.15
l r1 d1 Setting
add r1 r1 2
sgt r0 r0 r1
sbn HASH("StructureWallCooler") HASH("Hall") On r0
j top
"""
PORT = """void main(void) {
    while (true) {
        yield();
        num limit = d1.Setting + 2;
        named("StructureWallCooler", "Hall").On = d0.Temperature - 273.15 > limit;
    }
}
"""
LATE = "yield\nadd r0 r0 1\nblt r0 3000 0\ns d0 On {}"


def test_minify_prints_only_the_script(ic11):
    result = ic11("minify old.ic10", {"old.ic10": SCRIPT})
    assert (result.status, result.out.splitlines()[0], len(result.out.splitlines())) == (0, "alias sensor d0", 9)
    assert result.err.startswith("8 instructions in 9 lines")


def test_a_library_entry_is_decompiled_into_a_file_that_verifies(ic11):
    entry = f"<InstructionData><Instructions>{SCRIPT}</Instructions></InstructionData>"
    assert ic11("decompile Cooler -o new.c", {"Cooler/instruction.xml": entry}).status == 0
    assert "Device sensor = d0;" in Path("new.c").read_text(encoding="utf-8")
    assert ic11("verify new.c --against Cooler --worlds 2").status == 0


@pytest.mark.parametrize(
    "command", ["minify old.ic10 -o old.ic10", "decompile old.ic10 -o old.ic10", "decompile old.ic10 -o new.c"]
)
def test_no_source_is_overwritten(ic11, command):
    result = ic11(command, {"old.ic10": SCRIPT, "new.c": PORT})
    assert (result.status, "would overwrite" in result.err) == (2, True)
    assert [Path(name).read_text(encoding="utf-8") for name in ("old.ic10", "new.c")] == [SCRIPT, PORT]


@pytest.mark.parametrize("command", ["minify bad.ic10", "decompile bad.ic10", "verify new.c --against bad.ic10"])
def test_a_script_that_does_not_load_is_an_error_on_its_line(ic11, command):
    result = ic11(command, {"bad.ic10": "yield\nmvoe r0 1\n", "new.c": PORT})
    assert (result.status, result.out) == (1, "")
    assert "bad.ic10:2:1: error: the chip would not load this line" in result.err


@pytest.mark.parametrize("sides", ["new.c --against old.ic10", "old.ic10 --against new.c", "new.c --against new.c"])
def test_a_faithful_port_passes(ic11, sides):
    result = ic11(f"verify {sides} --worlds 4", {"old.ic10": SCRIPT, "new.c": PORT})
    assert (result.status, " did what " in result.out) == (0, True)


@pytest.mark.parametrize(
    ("old", "new"), [("+ 2", "+ 2.01"), ("> limit", ">= limit"), ("273.15", "273"), ("Hall", "Hal")]
)
def test_a_slip_in_a_port_is_shown_with_its_readings(ic11, old, new):
    result = ic11("verify new.c --against old.ic10 --worlds 4", {"old.ic10": SCRIPT, "new.c": PORT.replace(old, new)})
    assert result.status == 1
    for part in (
        "d0.Temperature reads",
        'old.ic10 does named("StructureWallCooler", "Hall").On',
        "old.ic10:9",
        "new.c:5",
    ):
        assert part in result.out


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("yield\ns d0 On 1", "yield", "b.ic10 stops"),
        ("yield\nj 1", "yield\ns d0 On 1", "a.ic10 runs on and on without an effect"),
        ("s d0 On 1", "s d0 on 1", "b.ic10 faults"),
        ("poke 7 1\nyield", "poke 7 2\nyield", "b.ic10 has 2 in cell 7 of its stack"),
        ("l r0 d0 On\nbeqz r0 0\ns d1 On 1", "l r0 d0 On\nbeqz r0 1\ns d1 On 1", "b.ic10 runs on and on"),
        ("jal 3\npoke 0 9\nj 6\npush ra\npop ra\nj ra", "poke 0 8", "a.ic10 has 9 in cell 0"),
        (LATE.format(1), LATE.format(0), "b.ic10 does d0.On = 0"),
        (
            "l r0 d0 Setting\ns d0 Setting 1\ns d1 Setting r0",
            "s d0 Setting 1\nl r0 d0 Setting\ns d1 Setting r0",
            "differs",
        ),
        ("j 0", "j 0", "nothing was compared"),
    ],
)
def test_other_differences(ic11, old, new, expected):
    result = ic11("verify b.ic10 --against a.ic10 --worlds 8", {"a.ic10": old, "b.ic10": new})
    assert (result.status, expected in result.out) == (1, True)


def test_lines_that_no_run_reached_are_listed(ic11):
    result = ic11(
        "verify a.ic10 --against b.ic10 --worlds 2", {"a.ic10": "yield\nj 0\ns d0 On 1", "b.ic10": "yield\nj 0"}
    )
    assert (result.status, "a.ic10:3" in result.out) == (0, True)


def test_a_port_may_read_again_what_the_script_keeps_for_a_tick(ic11):
    script = "yield\nl r0 d0 Temperature\nsgt r1 r0 300\ns d1 On r1\nslt r1 r0 280\ns d2 On r1\nj 0"
    port = "void main(void) { while (true) { yield(); d1.On = d0.Temperature > 300; d2.On = d0.Temperature < 280; } }"
    assert ic11("verify new.c --against old.ic10 --worlds 4", {"old.ic10": script, "new.c": port}).status == 0


@pytest.mark.parametrize("command", ["minify old.ic10 -o E/instruction.xml", "decompile old.ic10 -o mine.txt"])
def test_a_script_in_another_form_is_not_overwritten(ic11, command):
    files = {"old.ic10": SCRIPT, "mine.txt": SCRIPT, "E/instruction.xml": "<InstructionData/>"}
    assert ic11(command, files).status == 2
    assert {name: Path(name).read_text(encoding="utf-8") for name in files} == files


def test_c_for_a_machine_says_so(ic11):
    result = ic11("decompile a.ic10 --host device", {"a.ic10": "l r0 d0 On\npush r0\nyield\npop r1\ns d1 On r1"})
    assert (result.status, "--host device" in result.out.splitlines()[0]) == (0, True)


def test_a_timeout_is_reached_although_its_reading_must_last(ic11):
    script = "yield\nl r0 d0 Pressure\nadd r1 r1 1\nselect r1 r0 r1 0\nsgt r2 r1 {}\ns d1 On r2\nj 0"
    assert (
        ic11("verify b.ic10 --against a.ic10", {"a.ic10": script.format(300), "b.ic10": script.format(301)}).status == 1
    )


def test_a_port_need_not_fault_on_a_reading_that_the_original_was_not_made_for(ic11):
    script = "yield\nl r0 d0 Mode\n{}get r0 db r0\ns d1 Setting r0\nj 0"
    files = {"a.ic10": script.format(""), "b.ic10": script.format("clamp r0 r0 0 511\n")}
    result = ic11("verify b.ic10 --against a.ic10 --worlds 4", files)
    assert (result.status, "a.ic10 faults" in result.out) == (0, True)
    assert ic11("verify a.ic10 --against b.ic10 --worlds 4").status == 1
    assert ic11("verify b.ic10 --against c.ic10 --worlds 4", {"c.ic10": "yield\ns d0 on 1"}).status == 1


def test_minify_points_out_a_line_that_faults(ic11):
    assert "a.ic10:2:1: warning: this line faults" in ic11("minify a.ic10", {"a.ic10": "yield\ns d0 on 1"}).err
