"""The printers, and the programs in their memory."""

import math

import pytest
from pytest import approx

from ic11_emulator import Base
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.catalogue import recipes_of

FRAMES, SHEETS, CABLE = (game_hash(f"Item{name}") for name in ("IronFrames", "IronSheets", "CableCoil"))
IRON, GOLD, COPPER = map(game_hash, ("Iron", "Gold", "Copper"))
WAIT, EJECT_ALL = 3, 8


def printer(build, program="yield", items="{ ItemIronIngot = 10 }", keys="", prefab="Autolathe", out=""):
    chutes = f"[rooms]\nshop = {{}}\n[chutes]\nfeed = {{ items = {items} }}\nout = {{ {out} }}\n"
    table = f'[devices.p]\nprefab = "Structure{prefab}"\nimport = "feed"\nexport = "out"\nset.On = true\n{keys}'
    return build(f'pins.d0 = "p"\n{chutes}{table}', program.replace(";", "\n"))


def start(product):
    return f"s d0 RecipeHash {product};s d0 Activate 1"


def recipe(product, quantity):
    return 2 + quantity * 256 + product * 65536


def missing(reagent, amount):
    return 9 + amount * 256 + reagent * 65536


def stack(*words):
    """A program that stores them from cell 0 once the ingots are in."""
    return ";".join(["sleep 2", "clr d0", *(f"put d0 {address} {word}" for address, word in enumerate(words))])


def test_it_takes_in_ingots_while_off_and_is_blocked_by_anything_else(build):
    base = printer(build, items="{ ItemIronIngot = 700, ItemCopperIngot = 5, ItemIronOre = 1, ItemGoldIngot = 1 }")
    base["p.On"] = 0
    base.run(10)
    assert (base["p.Contents.Iron"], base["p.Reagents"], base["feed.ItemGoldIngot"]) == (700, 705, 1)


def test_it_repeats_until_it_is_short(build):
    base = printer(build, start(FRAMES))
    base.run(4)
    assert (base["p.CompletionRatio"], base["p.Reagents"], base["p.RequiredPower"]) == approx((0.3, 10, 120))
    base.run(40)
    assert (base["out.ItemIronFrames"], base["p.Reagents"], base["p.Activate"]) == (2, 2, 0)
    assert (base["p.CompletionRatio"], base["p.RequiredPower"]) == (1, 100)


def test_completion_moves_in_hundredths(build):
    base = printer(build, start(FRAMES), keys="print_ticks = 3")
    base.run(3)
    assert base["p.CompletionRatio"] == approx(0.66)


def test_without_reagents_it_works_once_for_nothing(build):
    base = printer(build, start(CABLE))
    base.run(10)
    assert base["p.Activate"] == 1
    base.run(5)
    assert (base["p.Activate"], base["p.ExportCount"]) == (0, 0)


@pytest.mark.parametrize("stop", ["s d0 Activate 0", "s d0 On 0;yield;s d0 On 1"])
def test_stopping_loses_the_item_and_no_reagents(build, stop):
    base = printer(build, f"{start(FRAMES)};sleep 3;{stop}")
    base.run(30)
    assert (base["p.Activate"], base["p.ExportCount"], base["p.Reagents"]) == (0, 0, 10)


def test_a_new_recipe_ends_the_run_after_this_item(build):
    base = printer(build, f"{start(SHEETS)};sleep 2;s d0 RecipeHash {FRAMES}")
    base.run(8)
    assert base["p.RecipeHash"] == SHEETS
    base.run(30)
    assert (base["p.RecipeHash"], base["out.ItemIronSheets"], base["out.stacks"]) == (FRAMES, 1, 1)


def test_a_full_chute_stops_it_after_two_seconds(build):
    base = printer(build, start(SHEETS), out="length = 1")
    base.run(15)
    assert base["p.Activate"] == 1
    base.run()
    assert (base["p.Activate"], base["p.Reagents"]) == (0, 9)


@pytest.mark.parametrize(
    ("prefab", "title", "tier"),
    [
        ("Autolathe", "Autolathe", "One"),
        ("Autolathe", "Autolathe", "Two"),
        ("ElectronicsPrinter", "Electronics Printer", "Two"),
        ("HydraulicPipeBender", "Hydraulic Pipe Bender", "Two"),
        ("ToolManufactory", "Tool Manufactory", "Two"),
        ("SecurityPrinter", "Security Printer", "One"),
        ("RocketManufactory", "Rocket Manufactory", "One"),
        ("TerraformingManufactory", "Terraforming Manufactory", "One"),
    ],
)
def test_each_makes_its_own_at_the_catalogues_cost(build, prefab, title, tier):
    product, cost = max(recipes_of(f"{title} (Tier {tier})").items())
    ingots = ", ".join(f"Item{name}Ingot = {amount}" for name, amount in cost.items() if name != "Energy")
    for level in (1, 2):
        base = printer(build, f"sleep 5;{start(game_hash(product))}", f"{{ {ingots} }}", f"tier = {level}", prefab)
        base.run(30)
        is_made = level == 2 or tier == "One"
        assert (base[f"out.{product}"], base["p.Reagents"] == 0, base["p.Activate"]) == (is_made, is_made, 0)


@pytest.mark.parametrize("unknown", ['HASH("ItemIronOre") 1', "0 0", "-1 0"])
def test_one_without_chutes_knows_its_recipes(unknown):
    base = Base()
    program = f"s d0 RecipeHash {FRAMES};div r0 {unknown};s d0 RecipeHash r0;lr r1 d0 Recipe {IRON}"
    program += f";lr r2 d0 Required {IRON};lr r3 d0 Contents {IRON};lr r4 d0 Required {GOLD}"
    base.add_chip(program.replace(";", "\n"), {0: base.add_device("p", "StructureAutolathe")})
    base["p.Contents.Iron"] = 1
    base.run()
    assert [base[place] for place in ("p.RecipeHash", "r1", "r2", "r3", "r4")] == [FRAMES, 4, 3, 1, 0]
    base["p.Required.Iron"] = 9
    assert (base["p.Required.Iron"], base["p.Recipe.Iron"]) == (9, 4)


def test_open_ejects_whole_ingots_while_idle(build):
    base = printer(build, f"{start(SHEETS)};s d0 Open 1;sleep 3;s d0 Activate 0", "{ ItemIronIngot = 620.5 }")
    base["p.Contents.Copper"] = 0.5
    base.run(6)
    assert base["out.stacks"] == 0
    base.run(10)
    assert (base["out.ItemIronIngot"], base["out.stacks"], base["p.Reagents"]) == (620, 2, 0)


def test_a_working_printer_warms_and_sparks_its_room(build):
    base = printer(build, f"sleep 5;{start(FRAMES)}", keys='room = "shop"')
    before = base["shop.energy"]
    base.run(50)
    assert base["shop.energy"] - before == approx(2 * 200 / 2 / 4, abs=1e-3)
    base["shop.Methane"], base["p.Contents.Iron"] = 10, 4
    base.run(5)
    assert base["shop.Methane"] == 10
    base["p.Activate"] = 1
    base.run(5)
    assert base["shop.Methane"] < 10


def test_orders_count_down_in_their_cells_and_are_erased(build):
    base = printer(build, stack(recipe(SHEETS, 3), 77, recipe(SHEETS, 0), recipe(FRAMES, 1)))
    base.run(20)
    assert (base["p.memory[0]"], base["p.memory[63]"]) == (recipe(SHEETS, 2), 0)
    base.run(50)
    assert (base["out.ItemIronSheets"], base["out.ItemIronFrames"], base["p.Activate"]) == (3, 1, 0)
    assert [base[f"p.memory[{address}]"] for address in range(4)] == [0, 77, recipe(SHEETS, 0), 0]


@pytest.mark.parametrize("product", [CABLE, IRON])
def test_an_order_that_cannot_be_made_is_skipped_and_kept(build, product):
    base = printer(build, stack(recipe(product, 2), recipe(SHEETS, 1)))
    base.run(30)
    assert (base["out.ItemIronSheets"], base["p.memory[0]"], base["p.memory[54]"]) == (1, recipe(product, 2), 0)
    base["feed.ItemCopperIngot"] = 1
    base.run(30)
    assert base["out.ItemCableCoil"] == 2 * (product == CABLE)


def test_a_waiting_order_lists_what_it_lacks(build):
    card = game_hash("AccessCardBlack")
    base = printer(build, stack(WAIT, recipe(card, 5)), "{ ItemIronIngot = 0.5 }", prefab="SecurityPrinter")
    base.run(10)
    cells = [base[f"p.memory[{address}]"] for address in (54, 55, 56, 57, 63)]
    assert cells == [missing(IRON, 3), missing(GOLD, 5), missing(COPPER, 5), 0, 1 << 8]
    for name in ("Iron", "Gold", "Copper"):
        base[f"feed.Item{name}Ingot"] = 5
    base.run(70)
    assert (base["out.AccessCardBlack"], base["p.memory[54]"], base["p.memory[0]"]) == (5, 0, WAIT)


def test_a_shortage_stops_at_255(build):
    base = printer(build, stack(WAIT, recipe(FRAMES, 200)), "[]")
    base.run(10)
    assert base["p.memory[54]"] == missing(IRON, 255)


@pytest.mark.parametrize(("copper", "made"), [(0, (0, 0, 1)), (1, (1, 1, 1))])
def test_an_order_that_is_short_can_jump(build, copper, made):
    words = [4 + 3 * 256, recipe(CABLE, 1), recipe(FRAMES, 1), recipe(SHEETS, 1)]
    base = printer(build, stack(*words), f"{{ ItemIronIngot = 10, ItemCopperIngot = {copper} }}")
    base.run(60)
    assert tuple(base[f"out.Item{name}"] for name in ("CableCoil", "IronFrames", "IronSheets")) == made


def test_a_jump_stays_in_the_ring_and_the_cells_beyond_do_not_run(build):
    base = printer(build, f"{stack(5 + 900 * 256, recipe(FRAMES, 1))};put d0 54 {recipe(SHEETS, 1)}")
    base.run(40)
    assert (base["p.memory[63]"], base["p.ExportCount"]) == (53 << 8, 0)


def test_the_pointer_passes_53_empty_cells_a_tick_and_clr_resets_it(build):
    base = printer(build, "yield;yield;get r0 d0 63;clr d0;get r1 d0 63;yield;get r2 d0 63")
    base.run(4)
    assert (base["r0"], base["r1"], base["r2"]) == (51 << 8, 0, 53 << 8)


def test_clr_drops_the_order_and_leaves_it_printing(build):
    base = printer(build, f"{stack(recipe(SHEETS, 1))};sleep 3;clr d0")
    base.run(130)
    assert base["out.ItemIronSheets"] == 10


def test_an_order_starts_it_again_and_outlives_its_cell(build):
    base = printer(build, f"{stack(recipe(SHEETS, 2))};sleep 3;s d0 Activate 0;put d0 0 0")
    base.run(60)
    assert base["out.ItemIronSheets"] == 2


def test_set_lock(build):
    base = printer(build, stack(6 + 256, recipe(SHEETS, 1), 6))
    base.run(10)
    assert (base["p.Lock"], base["p.memory[0]"]) == (1, 0)
    base.run(20)
    assert (base["p.Lock"], base["p.memory[2]"]) == (0, 0)


@pytest.mark.parametrize(("word", "copper"), [(7 + IRON * 256, 0), (EJECT_ALL, 20)])
def test_ejecting(build, word, copper):
    base = printer(build, stack(word), "{ ItemIronIngot = 600, ItemCopperIngot = 20 }")
    base.run(20)
    assert (base["out.ItemIronIngot"], base["out.ItemCopperIngot"]) == (600, copper)
    assert (base["p.memory[0]"], base["p.Open"]) == (0, 0)


def test_the_stack_rests_while_it_is_off(build):
    base = printer(build, stack(recipe(SHEETS, 1)))
    base["p.On"] = 0
    base.run(30)
    assert (base["p.memory[0]"], base["p.RecipeHash"]) == (recipe(SHEETS, 1), 0)


@pytest.mark.parametrize(("amount", "lacks"), [(math.nan, 255), (-math.inf, 255), (math.inf, 0)])
def test_absurd_contents(build, amount, lacks):
    base = printer(build, stack(WAIT, recipe(FRAMES, 1), EJECT_ALL), "[]")
    base["p.Contents.Iron"] = amount
    base.run(30)
    assert base["p.memory[54]"] == (missing(IRON, lacks) if lacks else 0)


def test_a_wait_in_the_last_cell_of_a_turn_is_forgotten(build):
    base = printer(build, f"clr d0;put d0 52 {WAIT};put d0 53 {recipe(FRAMES, 1)}", "[]")
    for _ in range(20):
        base.run()
        assert base["p.memory[54]"] == 0
    assert base["p.RecipeHash"] == FRAMES
