"""What a C programmer writes in the first hour compiles, and costs no more than the plainest way to say it."""

import pytest

from ic11 import Options, compile_source
from ic11_emulator import Base

LOOP = "void main(void) {{ while (true) {{ {} yield(); }} }}".format
PID = "#include <ic11/control.h>\nvolatile const num KP = 0.5, KI = 0.01;\n"
GAINS = "Pid pid = {.proportional = KP, .integral = KI, .low = 0, .high = 10};"
CONTROL = "while (true) { d1.Setting = pid_update(&pid, 100, d0.Pressure); yield(); }"
ORDER = "union { long word; struct { unsigned code : 8, count : 8; int item : 32; }; } order"

PAIRS = {
    "num main": (
        'num main(void) { while (1) { store(d0, "On", 1); yield(); } }',
        LOOP("d0.On = 1;"),
    ),
    "size_t and 1u": (
        LOOP("uint32_t mask = 0; for (size_t i = 0; i < 6; i++) if (pin(i).On) mask |= 1u << i; db.Setting = mask;"),
        LOOP("int mask = 0; for (int i = 0; i < 6; i++) if (pin(i).On) mask |= 1 << i; db.Setting = mask;"),
    ),
    "int32_t sign-extends": (
        LOOP("long long field = 2993751687; d0.Setting = (int32_t)field; d1.Setting = (int8_t)300;"),
        LOOP("d0.Setting = -1301215609; d1.Setting = 44;"),
    ),
    "attribute": (
        "[[maybe_unused]] const Device gauge = d0;" + LOOP("db.Setting = gauge.Pressure;"),
        "const Device gauge = d0;" + LOOP("db.Setting = gauge.Pressure;"),
    ),
    "game enum": (
        "Color pick(num x) { return x > 1 ? Color.Red : Color.Green; }" + LOOP("d0.Color = pick(d1.Setting);"),
        LOOP("d0.Color = d1.Setting > 1 ? 4 : 2;"),
    ),
    "offsetof": (
        "typedef struct { num charge; int alarm; } Status;" + LOOP("d0.memory[offsetof(Status, alarm)] = 1;"),
        LOOP("d0.memory[1] = 1;"),
    ),
    "isfinite": (
        "#include <math.h>\n" + LOOP('d1.On = isfinite(maximum(all("StructureGasSensor").Pressure));'),
        LOOP('d1.On = abs(maximum(all("StructureGasSensor").Pressure)) < INFINITY;'),
    ),
    "name as a parameter": (
        'void light(const char *name, bool on) { named("StructureWallLight", name).On = on; }'
        + LOOP('light("Hall", 1); light("Lab", 0);'),
        LOOP('named("StructureWallLight", "Hall").On = 1; named("StructureWallLight", "Lab").On = 0;'),
    ),
    "name in an instruction": (
        "#include <ic11/sorter.h>\n" + LOOP('d0.memory[0] = sorter_prefab_equals("ItemIronOre");'),
        LOOP('d0.memory[0] = hash("ItemIronOre") * 256 + 1;'),
    ),
    "bit-fields": (
        LOOP(ORDER + " = {.code = 2}; order.item = d1.PrefabHash; d0.memory[0] = order.word;"),
        LOOP("d0.memory[0] = with_bits(2, d1.PrefabHash, 16, 32);"),
    ),
    "settings in a global": (
        f"{PID} {GAINS} void main(void) {{ {CONTROL} }}",
        f"{PID} void main(void) {{ {GAINS} {CONTROL} }}",
    ),
    "memmove between variables": (
        "num a[9], b[9];" + LOOP("a[d0.On] = 1; memmove(b, a, sizeof a); db.Setting = b[d1.On];"),
        "num a[9], b[9];" + LOOP("a[d0.On] = 1; memcpy(b, a, sizeof a); db.Setting = b[d1.On];"),
    ),
    "memcpy": (
        "num old[2];" + LOOP("num now[] = {d0.On, d1.On}; db.Setting = old[0] - old[1]; memcpy(old, now, sizeof old);"),
        "num a, b;" + LOOP("num x = d0.On, y = d1.On; db.Setting = a - b; a = x; b = y;"),
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_it_compiles_to_the_same_as_the_plain_way(name):
    everyday, plain = map(compile_source, PAIRS[name])
    assert (everyday.text, everyday.warnings) == (plain.text, ())


@pytest.mark.parametrize("level", ["0", "2"])
def test_an_edited_setting_reaches_the_globals_that_it_initialises(level):
    source = """
    volatile const num GAIN = 2;
    struct { num gain; } direct = {GAIN};
    const int derived = GAIN * 100;
    void main(void) { db.Setting = direct.gain + derived; }
    """
    text = compile_source(source, Options(level=level)).text
    base = Base()
    housing = base.add_chip(text.replace("define GAIN 2\n", "define GAIN 3.125\n"))
    base.run()
    assert housing["Setting"] == 315.125
