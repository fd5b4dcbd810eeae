"""`--set` and scenarios change a setting as a player does: by editing its `define`."""

import json

import pytest

PROGRAM = """
volatile const num unused = 1, gain = 0.5, Temperature = 290;
volatile const int copies = 2;
int ticks;
void main(void) { for (;; yield()) d0.Setting = gain * copies + Temperature + 1000 * ticks++; }
"""
FILES = {"a.c": PROGRAM, "a.ic10": "define gain 2 # edit me\nmul r0 gain 3\ns d0 Setting r0"}


def written(ic11, options):
    status, out, err = ic11(f"run --json {options}", FILES)
    assert (status, err) == (0, "")
    return [write["value"] for write in json.loads(out)["writes"]]


@pytest.mark.parametrize("level", ["-O0", "-O2", "-Oz"])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", 291),
        ("--set gain=2", 294),
        ("--set chip.gain=-0.25 --set copies=8", 288),
        ("--set Temperature=0 --set gain=1e-7", 2e-7),
        ("--set Temperature=1e22", 1e22),
    ],
)
def test_a_setting_can_be_set(ic11, level, options, expected):
    assert written(ic11, f"a.c {level} --ticks 1 {options}") == [expected]


def test_a_later_change_starts_the_program_again(ic11):
    assert written(ic11, "a.c --ticks 4 --set gain=1@3") == [291, 1291, 292, 1292]


def test_a_define_of_ic10_is_a_setting(ic11):
    assert written(ic11, "a.ic10 --ticks 1 --set gain=5") == [15]


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("copies=2.5", "is an integer"),
        ("gain=nan", "finite"),
        ("gain=inf@2", "finite"),
        ("gian=1", "did you mean 'gain'?"),
        ("unused=1", "never uses the setting 'unused'"),
        ("chip=1", "names no value"),
    ],
)
def test_what_cannot_be_set_is_refused_before_the_run(ic11, option, reason):
    status, out, err = ic11(f"run a.c --set {option}", FILES)
    assert (status, out) == (2, "")
    assert reason in err


@pytest.mark.parametrize(("kind", "low", "high"), [("uint8_t", 0, 255), ("bool", 0, 1), ("int", 1 - 2**53, 2**53 - 1)])
def test_a_setting_stays_within_its_type(ic11, kind, low, high):
    files = {"a.c": f"volatile const {kind} level = 1; void main(void) {{ d0.Setting = level; }}"}
    statuses = [ic11(f"run a.c --set level={value}", files)[0] for value in (low - 1, low, high, high + 1)]
    assert statuses == [2, 0, 0, 2]


def test_a_scenario_changes_and_expects_each_chips_settings(ic11):
    program = "volatile const num level = 1; void main(void) { db.Setting = level; }"
    scenario = """format = 1
        chips.first.program = "b.c"
        chips.second.program = "b.c"
        change = [{ set = { level = 5 } }, { at = 2, set = { second.level = 7 } }]
        expect = [
            { at = 1, that = { first.Setting = 5, second.Setting = 1 } },
            { at = 2, that = { first.Setting = 5, second.Setting = 7, second.level = 7 } },
        ]"""
    status, out, _ = ic11("test b.toml", {"b.c": program, "b.toml": scenario})
    assert status == 0, out
