"""What compiles and can never work draws a warning however it is spelt, and its sound relatives draw none."""

import pytest

from frontend.support import diagnose, in_main
from ic11 import Options, compile_source
from ic11_emulator.game.arithmetic import game_hash

HEADERS = "#include <stdint.h>\n#include <ic11/printer.h>\n#include <ic11/sorter.h>\n"
MACHINE = 'device(db, "StructureAirConditioner");'
WORD = "long long w = d0.memory[8];"
FIELDS = "union { long word; struct { unsigned code : 16, item : 32; }; } u = {d0.memory[8]};"
IRON, GOLD = 'hash("ItemIronIngot")', 'hash("ItemGoldIngot")'

MISTAKES = {
    "unknown-prefab": [
        ('d1.On = d0.slot[0].OccupantHash == hash("ItemIronOr");', "did you mean 'ItemIronOre'?"),
        ('all("LED Display (Small)").On = 1;', "did you mean 'StructureConsoleLED5'?"),
        ('all("LED Display").On = 1;', "did you mean 'StructureConsoleLED"),
        ('device(d0, "Gas Sensor");', "did you mean 'StructureGasSensor'?"),
        ('named("ic housing", "Hall").On = 1;', "did you mean 'StructureCircuitHousing'?"),
        ('d1.On = d0.slot[0].OccupantHash == hash("Ingot (Iron)");', "did you mean 'ItemIronIngot'?"),
        ('d0.RequestHash = hash("ItemSteelIngott");', "'ItemSteelIngot'"),
        ('d0.RecipeHash = hash("SteelIngot");', "'ItemSteelIngot'"),
        ('int h = d0.PrefabHash; switch (h) { case hash("Batery"): yield(); }', "'StructureBattery'"),
        ('d0.Setting = hash("itemironore");', "'ItemIronOre'"),
        ('d0.memory[0] = hash("ItemIornOre") << 8 | 1;', "'ItemIronOre'"),
        ('d0.memory[0] = sorter_prefab_equals(hash("IronOre"));', "'ItemIronOre'"),
        ('d2.Setting = load_reagent(d3, Contents, "Irn");', "no reagent 'Irn'; did you mean 'Iron'?"),
        ('d2.Setting = load_reagent(d3, Contents, "ItemIronIngot");', "did you mean 'Iron'?"),
        ('d2.Setting = reagent_item(d3, hash("Unobtainium"));', "no reagent"),
        ('int w = printer_eject_reagent(hash("iron")); void main(void) {}', "'Iron'"),
        ('num f(int r) { return load_reagent(d0, Recipe, r); } void main(void) { f(hash("Coper")); }', "'Copper'"),
        (
            'struct { int name, reagent; } t[] = {{hash("Irons"), hash("Iron")}, {hash("Golds"), hash("Gld")}};'
            "for (int i = 0; i < 2; i++) d0.Setting = load_reagent(d0, Contents, t[i].reagent) + t[i].name;",
            "'Gld'",
        ),
        ('int t[] = {0, hash("WalLight")}; for (int *p = t; p < t + 2; p++) all(*p).On = 1;', "'StructureWallLight'"),
        ('const int light = hash("StructureWalLight"); all(light).On = 1;', "'StructureWallLight'"),
    ],
    "missing-pin": [
        (MACHINE + "d3.On = 1; d3.Mode = d1.Mode;", "pin 3"),
        (MACHINE + "d0.On = connected(d2);", "pin 2"),
        (MACHINE + "Device d = pin(1 + 4); d.On = 1;", "pin 5"),
        (MACHINE + "Device t[] = {d0, d4}; t[d0.On != 0].On = 1;", "pin 4"),
        (MACHINE + "for (int i = 0; i < 3; i++) pin(i).On = 1;", "pin 2"),
        ("void on(Device d) { d.On = 1; } void main(void) { " + MACHINE + "on(d0); on(d2); }", "pin 2"),
        ("d2.On = db.PressureOutput > 1;", "machine"),
        ("for (int i = 0; i <= 6; i++) pin(i).On = 1;", "pin 6, but a housing"),
        ("int i = -1; pin(i).On = 1;", "pin -1"),
    ],
    "field-range": [
        (f"d0.memory[0] = printer_execute_recipe({IRON}, 300);", "the quantity 300"),
        (f"d0.memory[0] = printer_execute_recipe(5, {IRON});", "the quantity -1301215609"),
        ("d0.memory[0] = printer_execute_recipe(1LL << 32, 1);", "the prefab 4294967296"),
        ("d0.memory[0] = printer_jump(65536);", "the address"),
        ("d0.memory[0] = printer_jump_if_next_invalid(-1);", "the address"),
        ("d0.memory[0] = printer_eject_reagent(-2147483649);", "the reagent"),
        ("d0.memory[0] = sorter_prefab_equals(1LL << 32);", "the prefab"),
        ("d0.memory[0] = sorter_prefab_differs(1LL << 32);", "the prefab"),
        ("d0.memory[0] = sorter_compare_quantity(1, 65536);", "the quantity"),
        ("d0.memory[0] = sorter_compare_slot_class(256, 1);", "the condition"),
        ("d0.memory[0] = sorter_compare_sorting_class(1, 65536);", "the class"),
        ("d0.memory[0] = sorter_limit_next(-1);", "the count"),
        ("int n = 100; d0.memory[0] = printer_execute_recipe(1, 3 * n);", "300"),
        ("const long t[] = {printer_execute_recipe(1, 256)}; void main(void) { d0.memory[0] = t[0]; }", "256"),
        ("void f(num n) { d0.memory[0] = printer_execute_recipe(1, n); } void main(void) { f(5); f(500); }", "500"),
        (
            f"struct {{ int item, n; }} t[] = {{{{{IRON}, 5}}, {{{GOLD}, 999}}}};"
            "for (int i = 0; i < 2; i++) d0.memory[i] = printer_execute_recipe(t[i].item, t[i].n);",
            "the quantity 999",
        ),
    ],
    "hash-mismatch": [
        (f"{WORD} d1.On = bits(w, 16, 32) == {IRON};", "unsigned"),
        (f"{WORD} d1.On = {IRON} != (w >> 16 & 0xFFFFFFFF);", "unsigned"),
        (f"{WORD} long h = (uint32_t)w; if (h == {IRON}) yield();", "unsigned"),
        (f"{WORD} switch (bits(w, 16, 32)) {{ case {GOLD}: case {IRON}: yield(); }}", "ItemIronIngot"),
        (f"{WORD} d1.On = bits(w, 16, 32) == -1301215609;", "ItemIronIngot"),
        (f"{WORD} int t[] = {{{GOLD}, {IRON}}}; d1.On = bits(w, 16, 32) == t[w & 1];", "ItemIronIngot"),
        (f"long f(long w) {{ return bits(w, 8, 32); }} void main(void) {{ d1.On = f(d0.Mode) == {IRON}; }}", "unsig"),
        (f"{WORD} d1.On = bits(w, 16, 16) == {GOLD};", "from 0 to 65535"),
        (f"{WORD} d1.On = bits(w, 16, 32) == d0.RecipeHash;", "the negative ones"),
        (f"{FIELDS} d1.On = (long)u.item == {IRON};", "unsigned"),
        (f"{FIELDS} d1.On = u.item == d0.RecipeHash;", "the negative ones"),
        (f"unsigned h = {IRON}; d1.On = d0.PrefabHash == h;", "made unsigned"),
    ],
}

SOUND = [
    'named("StructureWallLight", "ItemIronOre2").On = 1;',
    'int t[] = {hash("StructureBattery1"), hash("Irn")}; named("StructureBattery", t[d0.On != 0]).On = 1;',
    'd1.On = d0.NameHash == hash("ItemIronOres");',
    'd0.RequestHash = hash("ItemFromSomeModOrOther");',
    'd0.Setting = hash("Irony") + hash("Robots") + hash("Iron") + hash("Items") + hash("");',
    'd0.RequestHash = hash("ItemIronOre"); d0.Setting = load_reagent(d0, Contents, "Iron");',
    "d5.On = 1; for (int i = 0; i < 6; i++) pin(i).On = 1;",
    "for (int i = 0;; i = (i + 1) % 6) { pin(i).On = 1; yield(); }",
    "for (int i = 0;; yield()) { pin(i).On = 1; if (++i == 6) i = 0; }",
    "for (int i = 6; i > 0; i--) pin(i - 1).On = 1;",
    "int i = 6; while (i--) pin(i).On = 1;",
    "int t[] = {-1, 2}; int i = d0.Mode; if (t[i] >= 0) pin(t[i]).On = 1;",
    "int found = 6; for (int i = 0; i < 6; i++) if (pin(i).On) found = i; if (found != 6) pin(found).On = 0;",
    MACHINE + "d0.On = d1.On; pin(d0.Mode).Lock = 1; pin(d0.Mode & 7).Open = 1;",
    MACHINE + "for (int i = 0; i < 6; i++) if (i < 2) pin(i).On = 1;",
    MACHINE + "const bool spare = false; if (spare) d4.On = 1;",
    'device(db, "ItemHardSuit"); d2.On = db.PressureExternal > 1;',
    'device(db, "ItemAdvancedTablet"); d2.On = 1;',
    "d2.On = db.PressureExternal > 1;",
    f"d0.memory[0] = printer_execute_recipe({IRON}, 255) + printer_execute_recipe((uint32_t){IRON}, 0);",
    "d0.memory[0] = printer_execute_recipe(d0.Setting, d1.Setting);",
    "for (int n = 1000; n > 0; n -= 255) d0.memory[0] = printer_execute_recipe(1, n > 255 ? 255 : n);",
    "const int n = 300; d0.memory[0] = n > 255 ? printer_execute_recipe(1, 255) : printer_execute_recipe(1, n);",
    f"{WORD} d1.On = bits(w, 16, 32) == {GOLD};",
    f"{WORD} d1.On = (int32_t)bits(w, 16, 32) == {IRON};",
    f"{WORD} d1.On = (uint32_t)bits(w, 16, 32) == {IRON};",
    f"{WORD} d1.On = bits(w, 16, 32) == ({IRON} & 0xFFFFFFFF);",
    f"{WORD} long h = bits(w, 16, 32); if (h >= 1LL << 31) h -= 1LL << 32; d1.On = h == {IRON};",
    f"{WORD} int h = d0.RecipeHash; d1.On = (uint32_t)w == h || (int32_t)w == d0.RecipeHash;",
    f"{FIELDS} d1.On = u.item == {IRON};",  # C converts the hash to unsigned too.
    f"int item = d0.On ? {GOLD} : 0; d1.On = item == {IRON};",
    f"{WORD} struct {{ int item, code; }} t[] = {{{{{IRON}, 1}}, {{{IRON}, 2}}}}; d1.On = t[w & 1].code == (w & 255);",
]


def test_the_cases_have_a_hash_of_each_sign():
    assert game_hash("ItemIronIngot") < 0 < game_hash("ItemGoldIngot")


@pytest.mark.parametrize(("name", "text", "words"), [(name, *case) for name in MISTAKES for case in MISTAKES[name]])
def test_a_mistake_draws_one_warning_that_can_be_turned_off(name, text, words):
    (warning,) = diagnose(HEADERS + in_main(text))
    assert (warning.name, warning.span.source.name) == (name, "a.c")
    assert words in warning.message
    assert diagnose(HEADERS + in_main(text), disabled_warnings=frozenset({name})) == []


@pytest.mark.parametrize("text", SOUND)
def test_sound_code_draws_none(text):
    assert diagnose(HEADERS + in_main(text)) == []


@pytest.mark.parametrize("level", ["0", "2", "z"])
@pytest.mark.parametrize(("host", "names"), [("device", ["missing-pin"]), ("housing", [])])
def test_the_host_may_come_from_the_options(level, host, names):
    program = compile_source("void main(void) { d2.On = 1; }", Options(level=level, host=host))
    assert [warning.name for warning in program.warnings] == names
