"""Both furnaces, and the chutes that feed them."""

import pytest
from pytest import approx

from ic11_emulator.game.arithmetic import game_hash

RECIPES = [
    # The ingot, what goes in, and a temperature and a pressure just inside the lower limits.
    ("Iron", "IronOre", 800, 100),
    ("Nickel", "NickelOre", 800, 100),
    ("Copper", "CopperOre", 600, 100),
    ("Gold", "GoldOre", 600, 100),
    ("Silver", "SilverOre", 600, 100),
    ("Lead", "LeadOre", 400, 100),
    ("Silicon", "SiliconOre", 900, 100),
    ("Steel", "IronOre IronOre IronOre CoalOre", 900, 1000),
    ("Steel", "IronIngot IronOre IronOre Charcoal", 900, 1000),
    ("Electrum", "GoldOre SilverOre", 600, 800),
    ("Solder", "IronOre LeadOre", 350, 1000),
    ("Constantan", "CopperOre NickelOre", 1000, 20_000),
    ("Invar", "IronOre NickelOre", 1200, 18_000),
    ("Astroloy", "SteelIngot SteelIngot CopperOre CobaltOre", 1000, 30_000),
    ("Hastelloy", "SilverIngot SilverIngot NickelOre CobaltOre", 950, 25_000),
    ("Inconel", "GoldOre GoldOre SteelIngot NickelOre", 600, 23_500),
    ("Stellite", "SiliconOre SiliconOre SilverIngot CobaltOre", 1800, 10_000),
    ("Waspaloy", "LeadOre LeadOre SilverOre NickelOre", 400, 50_000),
]
ADVANCED = {"Astroloy", "Hastelloy", "Inconel", "Stellite", "Waspaloy"}
HOT = 'gas = "Nitrogen", pressure = 5000, temperature = 1500'


def furnace(items, keys=HOT, prefab="Furnace", more=""):
    chutes = f"[chutes]\nfeed = {{ items = {items} }}\nout = {{}}\n"
    table = f'[devices]\nf = {{ prefab = "Structure{prefab}", import = "feed", export = "out", {keys} }}\n'
    return f'pins.d0 = "f"\n{more}\n{chutes}{table}'


def condition(base, kelvin, kpa):
    base["f.temperature"] = kelvin
    base["f.pressure"] = kpa


@pytest.mark.parametrize("prefab", ["Furnace", "AdvancedFurnace"])
@pytest.mark.parametrize(("alloy", "items", "kelvin", "kpa"), RECIPES)
def test_each_recipe(build, prefab, alloy, items, kelvin, kpa):
    items = [f"Item{name}" for name in items.split()]
    base = build(furnace(items, prefab=prefab))
    base.run(10)
    for wrong in [(kelvin - 1, kpa + 1), (kelvin + 1, kpa - 1)]:
        condition(base, *wrong)
        assert (base["f.RecipeHash"], base["f.Reagents"]) == (0, len(items))
    condition(base, kelvin + 1, kpa + 1)
    is_made = prefab == "AdvancedFurnace" or alloy not in ADVANCED
    assert base["f.RecipeHash"] == game_hash(f"Item{alloy}Ingot") * is_made
    base["f.Open"] = 1
    base.run(3)
    assert base[f"out.Item{alloy}Ingot" if is_made else "out.ItemReagentMix"] == len(items)
    assert (base["f.Reagents"], base["f.ImportCount"], base["f.ExportCount"]) == (0, len(items), 1)


@pytest.mark.parametrize(
    ("items", "kelvin", "kpa"),
    [
        ("{ ItemIronOre = 3, ItemCoalOre = 2 }", 1000, 2000),
        ("{ ItemIronOre = 1, ItemLeadOre = 1 }", 551, 2000),
        ("{ ItemGoldOre = 1, ItemSilverOre = 1 }", 700, 2401),
    ],
)
def test_wrong_proportions_or_too_much_match_nothing(build, items, kelvin, kpa):
    base = build(furnace(items))
    base.run(5)
    condition(base, kelvin, kpa)
    assert base["f.RecipeHash"] == 0 < base["f.Reagents"]


def test_cold_ore_waits_and_passes_through_an_open_furnace(build):
    base = build(furnace("{ ItemIronOre = 20 }", "temperature = 372, pressure = 500"))
    base.run(10)
    assert (base["f.Reagents"], base["f.slot[0].Quantity"]) == (0, 20)
    base["f.Open"] = 1
    base.run(2)
    assert base["out.ItemIronOre"] == 20


def test_a_unit_gives_off_its_gases_and_takes_heat(build):
    base = build(furnace("{ ItemIronOre = 1 }"))
    before = base["f.energy"]
    base.run(3)
    fumes = (0.5 * 28.2 + 2 * 24.8) * (0.4 * 1500 + 0.6 * 293.15)
    assert (base["f.CarbonDioxide"], base["f.Pollutant"], base["f.Contents.Iron"]) == (0.5, 2, 1)
    assert base["f.energy"] - before == approx(fumes - 45 * 373)


def test_ingots_leave_in_stacks(build):
    base = build(
        furnace("{ ItemIronIngot = 620 }", 'gas = "Nitrogen", pressure = 50_000, temperature = 900, litres = 90_000')
    )
    base.run(140)
    base["f.Open"] = 1
    base.run(4)
    assert (base["out.ItemIronIngot"], base["out.stacks"]) == (620, 2)


def test_ice_and_a_spark_start_a_cold_furnace(build):
    items = "{ ItemVolatiles = 2, ItemOxite = 1, ItemIronOre = 10 }"
    base = build(furnace(items, 'gas = "vacuum"'), "sleep 5\ns d0 Activate 1\nj 0")
    base.run(10)
    assert base["f.TotalMoles"] == 0
    base.run(30)
    assert (base["f.RecipeHash"], base["f.Activate"]) == (game_hash("ItemIronIngot"), 0)


def test_a_full_chute_blocks_the_exit(build):
    base = build(furnace("{ ItemIronOre = 150 }", 'gas = "vacuum"').replace("out = {}", "out = { length = 1 }"))
    base["f.Open"] = 1
    base.run(20)
    assert (base["out.stacks"], base["f.slot[1].Occupied"], base["feed.stacks"]) == (1, 1, 1)
    base["out.ItemIronOre"] = 0
    base.run(20)
    assert base["feed.stacks"] == 0


PIPES = '[pipes]\na = {{ gas = "Nitrogen", pressure = {} }}\nb = {{ gas = "Oxygen", pressure = {}, temperature = 500 }}'


def test_the_advanced_furnace_pumps_in_and_then_out(build):
    base = build(
        furnace([], 'input = "a", output = "b"', "AdvancedFurnace", PIPES.format(1000, 0)),
        "s d0 SettingInput 50\ns d0 Setting 2\ns d0 On 1",
    )
    base.run()
    assert (base["f.Pressure"], base["f.SettingInput"], base["f.SettingOutput"]) == (0, 10, 2)
    base.run()
    assert (base["f.Pressure"], base["b.pressure"], base["f.RequiredPower"]) == approx((9.98, 0.2, 220))


def test_gas_runs_into_the_plain_furnace_by_itself(build):
    base = build(furnace([], 'input = "a"', more=PIPES.format(1100, 0)))
    base.run()
    assert base["a.pressure"] - base["f.Pressure"] == approx(1100 - 101.325)
    base.run(20)
    assert base["f.Pressure"] == approx(100)


def test_a_fuller_outlet_flows_back_and_shares_its_heat(build):
    base = build(furnace([], 'output = "b", pressure = 100', more=PIPES.format(0, 3000)))
    base.run()
    assert base["f.Oxygen"] > 0.21 * base["f.moles"] and base["f.Temperature"] == approx(base["b.temperature"])


def test_pollutant_leaves_first(build):
    keys = 'output = "b", gas = { Pollutant = 1, Nitrogen = 9 }, pressure = 5000'
    base = build(furnace([], keys, more=PIPES.format(0, 0)))
    base.run()
    assert base["b.RatioPollutant"] > 0.5


def test_a_furnace_bursts(build):
    base = build(furnace([], 'gas = "fuel", pressure = 5000'), "s d0 Activate 1")
    base.run(30)
    assert list(base.site.bursts) == ["f"]
