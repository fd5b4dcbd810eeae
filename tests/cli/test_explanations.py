"""A scenario that could not fail is refused, and one that fails says what stood in the way."""

import pytest

HEAD = 'format = 2\nprogram = "a.ic10"\n'
BASE = """
rooms.hall = {}
pipes = { a = { pressure = 500 }, b = {}, c = {}, water = { gas = "Water", moles = 500, liquid = true } }
chutes = { ore.items.ItemIronOre = 5, out = {} }
grids.dead = { load = 10 }
"""
FAILING = "[[expect]]\nat = 5\nthat = { b.moles = 1e6 }\n"
THREE_PIPES = 'input = "a", output = "b", output2 = "c"'


@pytest.fixture
def scenario(ic11):
    return lambda text, program="yield", command="test": ic11(f"{command} s.toml", {"s.toml": text, "a.ic10": program})


def holding(prefab, keys):
    return f'{HEAD}pins.d0 = "it"{BASE}devices.it = {{ prefab = "Structure{prefab}", {keys} }}\n'


@pytest.mark.parametrize(
    ("prefab", "keys", "program", "note"),
    [
        ("Sorter", 'import = "ore"', "", "it has never been switched on"),
        ("Battery", 'output = "dead"', "s d0 On 1\nyield\ns d0 On 0", "it is off"),
        ("Battery", 'input = "dead", output = "dead"', "s d0 On 1", "it has one grid on both sides"),
        ("VolumePump", 'input = "a", output = "b", power = "dead"', "s d0 On 1", "it has no power: dead has 0 W"),
        ("VolumePump", 'input = "a", output = "b"', "div r0 0 0\ns d0 Setting r0", "it.Setting is NaN"),
        ("AirConditioner", THREE_PIPES, "s d0 On 1", "it is idle, in Mode 0"),
        ("AirConditioner", THREE_PIPES, "s d0 Mode 1", "it moves no heat, since c has only 0 kPa"),
        ("Filtration", THREE_PIPES + ', items.2 = "ItemGasFilterOxygen"', "", "it has no filter"),
        ("Autolathe", 'export = "out"', 's d0 RecipeHash HASH("ItemPotato")', "it was asked for ItemPotato, which"),
        ("Autolathe", 'export = "out"', 's d0 RecipeHash HASH("ItemIronSheets")', "it lacks 1 Iron for ItemIronSheets"),
        ("SolidFuelGenerator", 'import = "ore"', "s d0 On 1", "it names no 'power'"),
        ("ActiveVent", "set.On = true", "", "it names no 'room' and no 'pipe'"),
        ("Furnace", 'import = "ore", pressure = 100', "", "it is at 293 K, and what is in its entrance melts at 373 K"),
        ("WallCooler", 'room = "hall", pipe = "b"', "s d0 On 1", "it needs more than 6.3 kPa in both hall and b"),
    ],
)
def test_a_failure_tells_what_keeps_a_machine_from_its_work(scenario, prefab, keys, program, note):
    assert f"note: {note}" in scenario(holding(prefab, keys) + FAILING, program + "\nyield").out


def test_the_nearest_machines_come_first_and_the_rest_are_counted(scenario):
    sorters = "".join(f'devices.s{n} = {{ prefab = "StructureSorter", import = "ore" }}\n' for n in range(6))
    pump = 'devices.pump = { prefab = "StructureVolumePump", input = "a", output = "b" }\n'
    lines = [line.strip() for line in scenario(HEAD + BASE + sorters + pump + FAILING).out.splitlines()]
    assert lines[5] == "note: pump has never been switched on" and lines[10] == "and 2 more"


def test_a_passing_scenario_has_no_notes(scenario):
    result = scenario(holding("Sorter", 'import = "ore"') + "[[expect]]\nat = 1\nthat = { b.moles = 0 }")
    assert result.status == 0 and "note" not in result.out + result.err


@pytest.mark.parametrize(
    ("that", "tolerance", "message"),
    [
        ('hall.RatioOxygen = "> 50 %"', "2", "'hall.RatioOxygen > 0.5' is the same for every value"),
        ('hall.RatioOxygen = "!= 50 %"', "0.5", "is the same for every value"),
        ('hall.RatioOxygen = "a.RatioOxygen"', "1", "is the same for every value"),
        ("db.On = true", "1", "is the same for every value"),
        ('b.pressure = ">= 1"', "2", "is the same for every value"),
        ('a.pressure = 500, hall.RatioOxygen = "> 50 %"', "0.4", "cannot suit both a.pressure (pressure) and hall"),
        ("hall.temperature = 293", '"1 kPa"', "'1 kPa' is a pressure; write a temperature"),
        ("a.pressure = 501, b.pressure = 0", "2", "PASS"),
        ('hall.RatioOxygen = "20 %", db.On = true', '"2 %"', "PASS"),
    ],
)
def test_a_tolerance_must_leave_something_to_test(scenario, that, tolerance, message):
    assert message in scenario(f"{HEAD}{BASE}[[expect]]\nat = 1\nthat = {{ {that} }}\ntolerance = {tolerance}").out


@pytest.mark.parametrize(("version", "verdict"), [(1, "PASS"), (2, "FAIL")])
def test_a_passive_vent_has_no_properties(scenario, version, verdict):
    text = f'format = {version}\nprogram = "a.ic10"\nticks = 1\npins.d0 = "v"\n'
    text += 'devices.v = { prefab = "StructurePassiveVent", modded = true }\n[[expect]]\nfault = false'
    assert scenario(text, "s d0 On 1").out.split()[0] == verdict


@pytest.mark.parametrize(("version", "verdict"), [(1, "PASS"), (2, "ERROR")])
def test_an_unknown_prefab_is_not_inferred(scenario, version, verdict):
    text = f'format = {version}\nprogram = "a.ic10"\nticks = 1\n[[expect]]\nfault = false'
    assert scenario(text, 'sb HASH("StructureWallHeeter") On 1').out.split()[0] == verdict


def test_a_pin_with_another_prefab_than_declared_draws_a_warning(ic11):
    text = holding("WallHeater", 'room = "hall"').replace("a.ic10", "a.c") + FAILING
    program = 'Device d = device(d0, "StructureActiveVent"); void main(void) { d.On = 1; }'
    result = ic11("test s.toml", {"s.toml": text, "a.c": program})
    assert "declares d0 as a StructureActiveVent, but it is a StructureWallHeater" in result.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('devices.a.prefab = "Small Tank"', "did you mean 'StructureTankSmall'?"),
        ('chutes.a.items = { "Ore (Iron)" = 1 }', "did you mean 'ItemIronOre'?"),
        ('devices.a = { prefab = "StructureSorter", filter = "Ore (Iron)" }', "did you mean 'ItemIronOre'?"),
        ('devices.a = { prefab = "StructureSorter", items.0 = "Ore (Iron)" }', "did you mean 'ItemIronOre'?"),
        ("chutes.a.items.ItemIronOre = 1.5", "'ItemIronOre' must be a whole number, not 1.5"),
        ('rooms.a.temperature = "-300 C"', "from 1 to 1e+12 K, not -26.85 K"),
    ],
)
def test_mistakes(scenario, text, message):
    assert message in scenario(HEAD + text).out


def test_run_shows_a_plant_and_what_it_lacks(scenario):
    text = holding("HydroponicsTrayData", 'room = "hall", pipe = "water", items.0 = "SeedBag_Potato"')
    out = " ".join(scenario(text, command="run").out.split())
    assert "slot[0].Growth = 0, slot[0].Health = 1, slot[0].Efficiency = 0, slot[0] = ItemPotato" in out
    assert "its plant suffers from suffocation" in out
    assert "a plant died in tick" in " ".join(scenario(text, command="run --ticks 2h").out.split())


def test_run_names_the_items_in_slots(scenario):
    assert "slot[2] = ItemIronOre" in scenario(holding("VendingMachine", 'import = "ore"'), command="run").out


def test_run_takes_times_and_shows_what_was_set(ic11):
    program = 'Device bat = device(d0, "StructureBattery"); void main(void) { db.Setting = bat.Ratio; }'
    out = ic11(["run", "a.c", "--ticks", "1 min", "--set", "bat.ratio=0.5@30 s"], {"a.c": program}).out
    assert "ratio = 0.5" in out and "after 120 ticks" in out


@pytest.mark.parametrize(
    ("words", "fact"),
    [
        ("Steel Ingot", "at most 500 in a slot"),
        ("Large Tank", "StructureTankBig\n"),
        ("StructureTankSmall", "6,000 L"),
        ("StructurePassiveVent", "Properties   none"),
        ("SeedBag_Potato", "300 s of light, 200 s of darkness"),
    ],
)
def test_devices_agrees_with_the_emulator(ic11, words, fact):
    assert fact in ic11(f"devices {words}").out


@pytest.mark.parametrize(
    "option", ["--ticks=1kPa", "--ticks=-3s", "--ticks=1e400s", "--set=r0=3@1.2.3s", "--set=r0=3@1h"]
)
def test_run_refuses_a_bad_time(ic11, option):
    assert ic11(f"run a.ic10 {option}", {"a.ic10": "yield"}).status == 2
