"""The hydroponics device, its plant, and the Harvie."""

import pytest
from pytest import approx

from ic11_emulator import Base
from ic11_emulator.errors import SetupError
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.catalogue import entry_of
from ic11_emulator.game.tables import prefab_named, prefab_names
from ic11_emulator.gases.substances import SPECIFIC_HEAT
from ic11_emulator.machines.items.species import GROWS_INTO, SPECIES

READINGS = ["Growth", "Health", "Efficiency", "Mature", "Seeding", "MaturityRatio", "SeedingRatio"]
POTATO = 'items.0 = "SeedBag_Potato"'
QUICK = "grow_ticks = 32"
HARVIE = '[devices.h]\nprefab = "StructureHarvie"\ntray = "t"\nimport = "seeds"\nexport = "out"\nset.On = true\n'


def garden(build, keys=POTATO, program="yield", more="", seeds="SeedBag_Potato = 2"):
    text = f"""pins = {{ d0 = "t", d1 = "{"h" if more else "t"}" }}
        rooms.room = {{ gas = {{ air = 95, CarbonDioxide = 5 }}, pressure = 80, temperature = "25 °C" }}
        pipes.water = {{ gas = "Water", moles = 100, liquid = true }}
        chutes = {{ seeds = {{ items = {{ {seeds} }} }}, out = {{}} }}
        [devices]
        lamp = {{ prefab = "StructureGrowLight", set.On = true }}
        [devices.t]
        prefab = "StructureHydroponicsTrayData"
        room = "room"
        pipe = "water"
        light = "lamp"
        """
    return build(f"{text}{keys}\n{more}", program.replace(";", "\n"))


def slot(base, *names):
    return [base[f"t.slot[0].{name}"] for name in names or READINGS]


def bare_tray(item=None):
    base = Base()
    tray = base.add_device("t", "StructureHydroponicsTrayData")
    if item:
        base.add_item(tray, 0, item)
    return base


@pytest.mark.parametrize("item", [None, "ItemIronOre"])
def test_without_a_plant_it_reads_minus_one(item):
    base = bare_tray(item)
    assert (slot(base), slot(base, "Occupied")) == ([-1] * 7, [item is not None])


@pytest.mark.parametrize("item", ["ItemPotato", "SeedBag_Potato"])
def test_a_seed_or_a_fruit_becomes_a_plant_that_is_not_seeding(item):
    base = bare_tray(item)
    base.run(10)
    assert (slot(base), slot(base, "OccupantHash")) == ([0, 1, 1, 0, -1, 0, 0], [game_hash("ItemPotato")])


def test_a_reading_that_the_user_sets_makes_a_plant_and_stays(build):
    for base in (bare_tray(), garden(build, QUICK)):
        base["t.slot[0].Mature"] = 1
        base.run(50)
        assert slot(base, "Mature", "Seeding") == [1, -1]
        base["t.slot[0].Growth"] = 5
        assert slot(base, "Growth", "Seeding", "SeedingRatio") == [5, 1, 1]
        base["t.slot[0].Occupied"] = 0
        assert slot(base) == [-1] * 7


def test_the_species_are_those_of_the_tables():
    assert set(SPECIES) == {name for name in prefab_names() if entry_of(name).grows_seconds}
    assert {name for name in prefab_names() if name.startswith("SeedBag")} == GROWS_INTO.keys() - SPECIES.keys()
    assert all(prefab_named(name) for name in GROWS_INTO)
    assert {gas for each in SPECIES.values() for gas in (*each.inhales, *each.exhales, *each.toxins)} < {*SPECIFIC_HEAT}


def test_it_passes_through_its_stages(build):
    base = garden(build, f"{POTATO}\n{QUICK}")
    seen = []
    for _ in range(100):
        base.run()
        seen.append(tuple(slot(base, "Growth", "Mature", "Seeding", "MaturityRatio")))
    stages = [(0, 0, -1, 0), (1, 0, -1, 0.25), (2, 0, -1, 0.5), (3, 0, -1, 0.75), (4, 1, -1, 1), (5, 1, 1, 1)]
    assert list(dict.fromkeys(seen)) == stages


def test_it_takes_the_catalogues_time_and_never_seeds_without_a_seed_bag(build):
    base = garden(build, 'items.0 = "ItemTropicalPlant"')
    base["t.slot[0].Efficiency"] = 1
    base.run(2 * 721 - 1)
    assert slot(base, "Mature") == [0]
    base.run()
    assert slot(base, "Mature") == [1]
    base.run(500)
    assert slot(base, "Growth", "Seeding") == [4, -1]


@pytest.mark.parametrize(("plant", "sign"), [("ItemPotato", 1), ("ItemMushroom", -1)])
def test_it_breathes_and_drinks(build, plant, sign):
    base = garden(build, f'items.0 = "{plant}"')
    places = ("room.Oxygen", "room.CarbonDioxide", "water.Water")
    before = [base[place] for place in places]
    base.run(100)
    changes = [base[place] - old for place, old in zip(places, before, strict=True)]
    assert changes == approx([0.12 * sign, -0.12 * sign, -0.006])


def test_it_reads_its_share_of_the_pipe(build):
    base = garden(build)
    assert (base["t.TotalMoles"], base["t.RatioWater"], base["t.Temperature"]) == approx((20, 1, 293.15))


@pytest.mark.parametrize(
    ("place", "value", "share"),
    [
        ("room.temperature", 303, 1),
        ("room.temperature", 283.15, 0.5),
        ("room.temperature", 324, 0),
        ("room.pressure", 150, 0.5),
        ("room.pressure", 0, 0),
        ("room.CarbonDioxide", 0, 0),
        ("t.full_breath", 0.099, 0.5),
        ("water.moles", 4.9, 0),
    ],
)
def test_efficiency(build, place, value, share):
    base = garden(build)
    base[place] = value
    base.run()
    assert slot(base, "Efficiency") == approx([share / 1.01], abs=1e-4)


@pytest.mark.parametrize(
    ("plant", "place", "value", "seconds"),
    [
        ("Tomato", "room.temperature", 270, 120),
        ("Tomato", "water.temperature", 330, 120),
        ("Tomato", "room.pressure", 20, 120),
        ("Tomato", "room.pressure", 210, 120),
        ("Rice", "water.moles", 0, 300),
        ("Mushroom", "lamp.On", 1, 120),
    ],
)
def test_a_hardship_harms_after_a_time_and_then_kills(build, plant, place, value, seconds):
    base = garden(build, f'items.0 = "Item{plant}"')
    base[place] = value
    base.run(2 * seconds - 1)
    assert slot(base, "Health") == [1]
    base.run(201)
    assert slot(base, "Health") == approx([0.5], abs=0.003)
    base.run(201)
    assert slot(base, "Occupied", "Health") == [0, -1]


def test_toxins_harm_by_their_pressure_and_the_plant_heals(build):
    base = garden(build)
    base["room.Pollutant"] = 2 * base["room.moles"] / 80
    base.run(620)
    assert slot(base, "Health") == approx([1 - 20 * 2 * 0.0025], abs=0.006)
    base["room.Pollutant"] = 0
    base.run(160)
    assert slot(base, "Health") == [1]


def test_darkness_slows_it_and_plenty_of_light_speeds_it(build):
    dark, sunny = (garden(build, f"{POTATO}\nday = 2400\nsunlight = {sun}") for sun in (0, 1))
    dark["lamp.On"] = 0
    dark.run(1190)
    sunny.run(1000)
    assert slot(dark, "Efficiency") == [1] and slot(sunny, "Efficiency")[0] > 1.3
    dark.run(610)
    assert slot(dark, "Efficiency") == approx([1 / 1.5], abs=0.01)


def test_a_harvie_plants_one_seed(build):
    base = garden(build, "", "yield;s d1 Plant 1;s d1 Harvest 1", HARVIE)
    base.run(3)
    assert (base["h.Activate"], base["h.slot[0].Quantity"], base["h.slot[2].Occupied"], base["h.Mode"]) == (1, 1, 1, 0)
    base.run(7)
    assert (base["h.Activate"], base["h.Mode"], slot(base, "OccupantHash")) == (0, 1, [game_hash("ItemPotato")])


@pytest.mark.parametrize("prefab", ["Harvie", "HarvieReversed"])
def test_a_farm_gives_a_seed_and_then_fruit(build, prefab):
    program = "yield;ls r0 d0 0 Occupied;seqz r0 r0;s d1 Plant r0;ls r0 d0 0 Seeding;sgez r0 r0;s d1 Harvest r0;j 0"
    base = garden(build, f"{QUICK}\nfruit = 3", program, HARVIE.replace("Harvie", prefab))
    base.run(65)
    assert (base["out.SeedBag_Potato"], base["out.ItemPotato"], slot(base, "Seeding")) == (1, 0, [0])
    base.run(150)
    assert (base["out.SeedBag_Potato"], base["out.ItemPotato"], slot(base, "Occupied")) == (2, 6, [0])


def harvest(base):
    base["h.Harvest"] = 1
    base.run(10)


def test_a_harvest_destroys_a_plant_that_is_not_mature(build):
    base = garden(build, more=HARVIE)
    harvest(base)
    assert (slot(base, "Occupied"), base["out.stacks"]) == ([0], 0)


def test_a_perennial_goes_back_a_stage(build):
    base = garden(build, 'items.0 = "ItemFlax"\ngrow_ticks = 92\nfruit = 1\nperennial = true', more=HARVIE)
    base.run(100)
    harvest(base)
    assert (slot(base, "Growth", "Mature"), base["out.ItemFlax"]) == ([3, 0], 1)


def test_hardship_costs_fruit(build):
    base = garden(build, f'items.0 = "ItemTomato"\n{QUICK}\nfruit = 3', more=HARVIE)
    for kelvin in [270, 298] * 5:
        base["water.temperature"], base["t.slot[0].Efficiency"] = kelvin, 0
        base.run(200)
    base["t.slot[0].Efficiency"] = 1
    base.run(50)
    for _ in range(5):
        harvest(base)
    assert base["out.ItemTomato"] == 2


def test_the_face_shows_suffering_and_death(build):
    base = garden(build, f'items.0 = "ItemTomato"\n{QUICK}', more=HARVIE)
    base.run(50)
    base["room.temperature"] = 250
    faces = []
    for ticks in (40, 20, 600):
        base.run(ticks)
        faces.append(base["h.Mode"])
    assert (faces, slot(base, "Health", "Mature")) == ([1, 2, 3], [0, 0])
    harvest(base)
    assert (base["h.Mode"], base["out.stacks"]) == (0, 0)


def test_a_seed_for_a_full_tray_is_lost(build):
    base = garden(build, 'items.0 = "ItemCorn"', "yield;s d1 Plant 1", HARVIE)
    base.run(15)
    assert (base["h.slot[0].Quantity"], base["h.slot[2].Occupied"], base["out.stacks"]) == (1, 0, 0)
    assert slot(base, "OccupantHash") == [game_hash("ItemCorn")]


def test_a_harvie_that_is_off_does_nothing(build):
    base = garden(build, program="s d1 Harvest 1", more=HARVIE.replace("true", "false"))
    base.run(15)
    assert (base["seeds.stacks"], slot(base, "Occupied"), base["h.Mode"]) == (1, [1], 0)


def test_a_neighbour_of_the_wrong_kind(build):
    with pytest.raises(SetupError, match="'tray' must name a StructureHydroponicsTrayData, and lamp is none"):
        garden(build, more=HARVIE.replace('"t"', '"lamp"'))
    with pytest.raises(SetupError, match="'light' must name a StructureGrowLight, and t is none"):
        build('devices.t = { prefab = "StructureHydroponicsTrayData", light = "t" }')
