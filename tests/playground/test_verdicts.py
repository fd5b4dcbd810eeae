"""The scenario tab."""

import pytest

SCENARIO = """format = 2
program = "main.c"
ticks = 6
[[expect]]
at = 2
that = { d0.Setting = 2 }
[[expect]]
always = true
that = { d0.Setting = "< 5" }
[[expect]]
within = 3
that = { main.count = 3 }
"""


def check(page, body):
    page.files = {
        "main.c": f"void main(void) {{ for (int count = 1;; count++) {{ {body} yield(); }} }}",
        "s.toml": SCENARIO,
    }
    return page.ask("building", "check_scenario", file="s.toml")


def test_each_expectation_has_its_line_and_outcome(page):
    verdict = check(page, "d0.Setting = count;")
    assert [(each["place"]["line"], each["when"], each["outcome"]) for each in verdict["expectations"]] == [
        (4, "At tick 2", "met"),
        (7, "Always in ticks 1 to 6", "failed"),
        (10, "At some time in ticks 1 to 3", "met"),
    ]
    assert verdict["expectations"][1]["account"].startswith("At tick 5, ")
    assert [plot["values"] for plot in verdict["plots"]] == [[1, 2, 3, 4, 5, 6]] * 2


def test_a_fault_leaves_the_rest_open(page):
    verdict = check(page, "d0.Setting = count; if (count == 3) d0.memory[600] = 1;")
    assert [each["outcome"] for each in verdict["expectations"]] == ["met", "open", "open"]
    assert verdict["faults"][0].startswith("At tick 3, chip has ")


def test_a_mistake_in_the_scenario_or_its_program_has_its_place(page):
    with pytest.raises(page.Refused, match=r"^main\.c:1:\d+: .*'oops'"):
        check(page, "oops;")
    page.files["s.toml"] = "format = 2\ntick = 3"
    with pytest.raises(page.Refused, match=r"^s\.toml:2: "):
        page.ask("building", "check_scenario", file="s.toml")


def test_a_project_passes_and_reports_its_progress(page):
    page.open_samples("outpost/*")
    verdict = page.ask("building", "check_scenario", file="outpost.toml")
    assert {each["outcome"] for each in verdict["expectations"]} == {"met"}
    assert (50 / verdict["ticks"], f"Tick 50 of {verdict['ticks']:,}") in page.reports
