"""The run behind the page's cards, plots and breakpoints."""

import pytest

COUNTER = """struct { int count; } total;
int twice(int n) {
    int sum = n + n;
    return sum;
}
void main(void) {
    Device lamp = d1;
    for (int round = 1;; round++) {
        total.count += twice(round);
        lamp.On = d0.Temperature < 290;
        printf("round %d\\n", round);
        yield();
    }
}"""


def run(page, kind="look", *, file="main.c", scenario=None, serial=0, action=(), **view):
    view = {"breakpoints": {}, "plots": [], "opened": [], "thread": None} | view
    setup = {"file": file, "scenario": scenario, "serial": serial}
    return page.ask("building", "run", setup=setup, view=view, action={"kind": kind, **dict(action)})


def run_to(page, tick, **arguments):
    """How far one request gets depends on the machine. Gives the last state, and each plot's values."""
    state, values = run(page, **arguments), {}
    while state["ticksDone"] < tick:
        state = run(page, "ticks", action={"count": tick - state["ticksDone"]}, **arguments)
        for plot in state["plots"]:
            values.setdefault(plot["place"], []).extend(plot["values"])
        if state["stop"]:
            break
    return state, values


def assign(page, target, value, frame=None, **view):
    return run(page, "assign", action={"target": target, "value": value, "frame": frame}, **view)


def readings(state):
    return {row["place"]: row["value"] for card in state["cards"] for row in card["rows"]}


def variables(state):
    return {group["title"]: {row["name"]: row["value"] for row in group["rows"]} for group in state["variables"]}


@pytest.fixture
def counter(page):
    page.files["main.c"] = COUNTER
    return page


def test_a_reading_can_be_set_and_the_program_answers(counter):

    sensor, lamp = (card["key"] for card in run(counter)["cards"][:2])
    assert readings(run_to(counter, 1)[0])[f"{lamp}.On"] == "1"
    assert readings(assign(counter, f"{sensor}.Temperature", "20 °C"))[f"{sensor}.Temperature"] == "293.15"
    assert readings(run_to(counter, 2)[0])[f"{lamp}.On"] == "0"
    refused = assign(counter, f"{sensor}.Temperature", "5 kPa")
    assert "is a pressure" in refused["refusal"]
    assert readings(refused)[f"{sensor}.Temperature"] == "293.15"


def test_places_and_variables_are_plotted_once_a_tick(counter):
    state, values = run_to(counter, 3, plots=["total.count", "main.round", "d1.On", "nothing"])
    assert values == {"total.count": [2, 6, 12], "main.round": [1, 2, 3], "d1.On": [1, 1, 1], "nothing": []}
    assert "nothing is called 'nothing'" in state["plots"][3]["failure"]
    assert state["printed"] == ["1: round 1", "2: round 2", "3: round 3"]


def test_a_breakpoint_shows_each_call_and_its_variables_can_be_set(counter):
    run_to(counter, 2)
    state, _ = run_to(counter, 9, breakpoints={"main.c": [4]})
    assert (state["tick"], state["ticksDone"]) == (3, 2)
    assert state["stop"] == {"reason": "breakpoint", "text": "", "place": {"file": "main.c", "line": 4}}
    assert variables(state)["twice()"] == {"n": "3", "sum": "6"}
    assert variables(state)["Globals"] == {"total": "{count = 6}"}
    assign(counter, "sum", "100", 0)
    assign(counter, "round", "50", 1)
    state = run(counter, "line")
    assert state["stop"]["place"]["line"] == 10
    assert (variables(state)["Globals"]["total"], variables(state)["main()"]["round"]) == ("{count = 106}", "50")


def leaves(rows):
    return [each for row in rows for each in ([row] if row["children"] is None else leaves(row["children"]))]


def closed_paths(rows):
    return [
        path for row in rows if row["children"] is not None for path in (row["path"], *closed_paths(row["children"]))
    ]


@pytest.mark.parametrize(
    ("pattern", "scenario"),
    [("airlocks.*", "airlocks.toml"), ("outpost/*", "outpost.toml"), ("furnace.*", "furnace.toml")],
)
def test_every_value_that_is_shown_can_be_plotted(page, pattern, scenario):
    page.open_samples(pattern)
    state, _ = run_to(page, 6, scenario=scenario)
    for thread in [each["id"] for each in state["threads"]][-2:]:
        opened = []
        for _ in range(3):
            state = run(page, scenario=scenario, thread=thread, opened=opened)
            rows = [row for group in (*state["variables"], *state["cards"]) for row in group["rows"]]
            opened = closed_paths(rows)
        shown = {row["place"]: row["value"] for row in leaves(rows) if row["place"]}
        plots = run(page, scenario=scenario, plots=[*shown])["plots"]
        assert len(shown) > 10
        assert [plot["failure"] for plot in plots if "failure" in plot] == []


def test_an_edit_or_a_reset_starts_again(counter):
    run_to(counter, 2)
    assert (run(counter)["isNew"], run(counter)["tick"]) == (False, 2)
    assert run(counter, serial=1)["tick"] == 0
    run_to(counter, 2, serial=1)
    counter.files["main.c"] += "\n"
    assert run(counter, serial=1)["isNew"]


def test_a_tick_that_never_ends_still_gives_an_answer(page):
    page.files["main.c"] = "void main(void) { for (int i = 0;; i++) d0.Setting = i; }"
    state = run(page, "ticks", action={"count": 10**6})
    assert (state["tick"], state["stop"]) == (1, None)


def test_a_script_shows_its_registers_and_stops_at_a_fault(page):
    page.files["script.ic10"] = "alias count r2\nmove count 5\nyield\npoke 600 1"
    state, _ = run_to(page, 5, file="script.ic10")
    assert (state["stop"]["reason"], state["stop"]["place"]["line"]) == ("fault", 4)
    assert variables(state)["Registers"]["r2 (count)"] == "5"


def test_a_scenario_gives_physics_and_outlasts_its_ticks(page):
    page.open_samples("thermostat.*")
    page.files["thermostat.toml"] = page.files["thermostat.toml"].split("[[expect]]")[0].replace('"15 min"', "2")
    state, values = run_to(page, 5, scenario="thermostat.toml", plots=["room.temperature"])
    assert not state["isOver"]
    assert values["room.temperature"][4] > values["room.temperature"][1]
    assert [(card["key"], card["pins"]) for card in state["cards"][:2]] == [("sensor", ["d0"]), ("heater", ["d1"])]


def test_an_open_card_has_every_property(page):
    page.open_samples("thermostat.c")
    assert "sensor.Pressure" not in readings(run(page, file="thermostat.c"))
    assert "sensor.Pressure" in readings(run(page, file="thermostat.c", opened=["sensor"]))


def test_a_constant_can_be_plotted_but_not_set(page):
    page.files["main.c"] = "const int day = 5;\nint now;\nvoid main(void) { d0.Setting = now += day; }"
    rows = run_to(page, 1)[0]["variables"][-1]["rows"]
    assert {row["place"]: row["expression"] for row in rows} == {"day": None, "now": "now"}


def test_a_card_has_what_is_used_of_its_own_device(page):
    page.files["script.ic10"] = (
        "alias sensor d0\nalias vent d1\ndefine MAX 5\nl r0 sensor Pressure\nsgt r0 r0 MAX\ns vent On r0"
    )
    assert [*readings(run(page, file="script.ic10"))] == ["sensor.Pressure", "vent.On"]


def test_a_batch_mode_is_not_taken_for_a_property(page):
    page.open_samples("greenhouse.*")
    shown = readings(run(page, scenario="greenhouse.toml"))
    assert "cooler.On" in shown
    assert "cooler.Maximum" not in shown
