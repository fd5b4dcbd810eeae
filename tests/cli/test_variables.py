"""C variables as places, and values by their names."""

import json

import pytest

LOCKS = """typedef enum { IDLE, FILLING, OPEN } State;
struct { State state; int count; } locks[2];
const int limit = 3;
void advance(int which) {
    int before = locks[which].state;
    locks[which].state = (before + 1) % limit;
    locks[which].count++;
}
void main(void) {
    for (int i = 0; i < 2; i++) d1.Setting = i;
    for (int i = 10; true; i++) {
        advance(1);
        d0.Setting = locks[1].state;
        assert(i < 13);
        yield();
    }
}
"""
FILES = {"a.c": LOCKS.replace("i < 13", "i > 0")}
HEAD = 'format = 2\nprogram = "a.c"\n'
OTHER_CODE = "other code than 'compile' prints"


def changes(result, place=None):
    found = json.loads(result.out)["changes"]
    return [(each["tick"], each["value"]) for each in found if place in (None, each["place"])]


def test_show_prints_each_change_with_its_line(ic11):
    status, out, err = ic11("run a.c --ticks 2 --quiet --show locks[1].state", FILES)
    assert status == 0 and OTHER_CODE in err
    assert [" ".join(line.split()) for line in out.split("\n\n")[0].splitlines()] == [
        "start locks[1].state = IDLE",
        "tick 1 locks[1].state: IDLE -> FILLING a.c:6: locks[which].state = (before + 1) % limit;",
        "tick 2 locks[1].state: FILLING -> OPEN a.c:6: locks[which].state = (before + 1) % limit;",
    ]


def test_json_keeps_its_numbers_and_a_struct_is_its_members(ic11):
    result = ic11("run a.c --ticks 3 --json --show locks.1", FILES)
    assert changes(result, "locks[1].state") == [(0, 0), (1, 1), (2, 2), (3, 0)]
    assert changes(result, "locks[1].count")[-1] == (3, 3)


def test_a_local_keeps_its_value_between_calls_and_follows_its_namesakes(ic11):
    assert changes(ic11("run a.c --ticks 3 --json --show advance.before", FILES)) == [
        (0, "NaN"),
        (1, 0),
        (2, 1),
        (3, 2),
    ]
    assert [value for _, value in changes(ic11("run a.c --ticks 2 --json --show main.i"))] == ["NaN", 0, 1, 2, 10, 11]


def test_a_local_of_a_task_is_chosen_by_the_task(ic11):
    source = "void f(int n) { while (1) { d0.On = n++; yield(); } }\nvoid main(void) { spawn(f, 10); spawn(f, 20); }"
    result = ic11("run a.c --ticks 2 --json --show f.n --show f[1].n", {"a.c": source})
    assert changes(result, "f.n")[1:] == [(1, 10), (1, 11), (2, 12)]
    assert changes(result, "f[1].n")[1:] == [(1, 20), (1, 21), (2, 22)]


def test_a_local_stays_with_the_task_that_first_ran_its_function(ic11):
    source = "void f(int n) { d0.On = n; }\nvoid t(int n) { sleep(n); f(n); f(n + 5); }\n"
    result = ic11("run a.c --json --show f.n", {"a.c": source + "void main(void) { spawn(t, 2); spawn(t, 1); }"})
    assert changes(result)[1:] == [(3, 1), (3, 6)]
    assert "spawns 2" in ic11("run a.c --show f[2].n").err


def test_a_recursive_local_is_that_of_the_innermost_call(ic11):
    source = "int f(int n) { return n > 1 ? n * f(n - 1) : 1; }\nvoid main(void) { d0.On = f(3); d1.On = f(3); }"
    assert [value for _, value in changes(ic11("run a.c --json --show f.n", {"a.c": source}))[1:]] == [
        3,
        2,
        1,
        2,
        3,
        2,
        1,
        2,
        3,
    ]


def test_a_register_is_named_by_its_alias(ic11):
    assert changes(ic11("run a.ic10 --json --show state", {"a.ic10": "alias state r4\nmove state 7"})) == [
        (0, 0),
        (1, 7),
    ]


def test_texts_are_plotted_and_expected_as_they_are_shown(ic11):
    files = {
        "a.c": '#define SAY(x) d0.Setting = str(x); yield();\nvoid main(void) { SAY("IDLE") SAY("IDLF") SAY("PUMPS") }'
    }
    rows = ic11("run a.c --quiet --plot d0.Setting", files).out.splitlines()[2:5]
    assert [row.split()[0] for row in rows] == ['"PUMPS"', '"IDLF"', '"IDLE"']
    assert ic11("test s.toml", {"s.toml": HEAD + "[[expect]]\nat = 1\nthat.d0.Setting = '\"IDLE\"'"}).status == 0
    assert 'write STR("IDLE")' in ic11("run a.c --set d0.Setting=IDLE").err


def test_a_key_with_an_index_is_told_to_take_quotes(ic11):
    assert "needs quotes" in ic11("test s.toml", {"s.toml": HEAD + "[[expect]]\nthat = { locks[1].state = 1 }"}).out


@pytest.mark.parametrize("place", ["limit", "d0.Setting"])
def test_what_needs_no_keeping_runs_the_real_code(ic11, place):
    assert ic11(f"run a.c --show {place}", FILES).err == ""


def test_keeping_a_variable_costs_no_ticks(ic11):
    source = "int n;\nvoid main(void) { while (1) { for (n = 0; n < 35; n++) d0.Setting = n; d1.On = 1; yield(); } }"
    real, kept = (json.loads(ic11(f"run a.c --json {flag}", {"a.c": source}).out) for flag in ("", "--show n"))
    assert kept["cycles"] > 128 * 20 and [each["tick"] for each in kept["writes"]] == [
        each["tick"] for each in real["writes"]
    ]


@pytest.mark.parametrize(
    "main", ["f();", "spawn(f); while (true) yield();", "while (true) { while (!d1.On) n++; yield(); }"]
)
def test_a_program_that_does_not_pause_keeps_about_its_pace(ic11, main):
    source = f"int n;\nvoid f(void) {{ while (true) d0.Setting = n++; }}\nvoid main(void) {{ {main} d2.On = n; }}"
    assert 128 < json.loads(ic11("run a.c --json --ticks 1 --show n", {"a.c": source}).out)["cycles"] < 1000


def test_a_plot_names_the_enumerators(ic11):
    labels = [line.split()[0] for line in ic11("run a.c --quiet --plot locks[1].state", FILES).out.splitlines()[2:5]]
    assert labels == ["OPEN", "FILLING", "IDLE"]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--plot lokcs[1].state", "did you mean 'locks'"),
        ("--plot locks[1].stat", "'state'"),
        ("--plot locks[1]", "name one, such as 'locks[1].state'"),
        ("--show locks[2].state", "index 2"),
        ("--show before", "write advance.before"),
        ("--show advance", "advance.before"),
        ("--show advance.befor", "did you mean 'advance.before'"),
        ("--show locks[0].count++", "would change the run"),
        ("--set locks[0].state=OPEN", "the program's to set"),
        ("--trace-function advanse", "did you mean 'advance'"),
        ("--trace-ticks 5..3", "no tick is in"),
    ],
)
def test_a_wrong_place_is_explained(ic11, option, message):
    status, out, err = ic11(f"run a.c {option}", FILES)
    assert (status, out) == (2, "") and message in err


def test_a_trace_can_be_limited(ic11):
    out = ic11("run a.c -O0 --quiet --trace-ticks 2..3 --trace-function advance", FILES).out.split("\n\n")[0]
    assert [line.split()[1] for line in out.splitlines() if line.startswith("tick")] == ["2", "3"]
    assert {line.partition("a.c:")[2][0] for line in out.splitlines()} <= set("45678") and "->" not in out


def test_an_expectation_names_variables_and_enumerators_and_a_failure_shows_their_changes(ic11):
    scenario = HEAD + '[[expect]]\nat = 2\nthat = { "locks[1].state" = "OPEN", d0.Setting = "locks[1].count" }\n'
    status, _, err = ic11("test s.toml", FILES | {"s.toml": scenario})
    assert status == 0 and OTHER_CODE in err and "warning" not in err
    out = ic11("test s.toml", {"s.toml": scenario.replace("\nat = 2", "\nat = 4")}).out
    assert "expected: locks[1].state = OPEN" in out and "actual:   locks[1].state = FILLING" in out
    assert "at tick 3, from OPEN to IDLE, by a.c:6: locks[which].state =" in out and "at tick 1, from IDLE" not in out
    assert "did you mean 'OPEN'" in ic11("test s.toml", {"s.toml": scenario.replace("OPEN", "OPN")}).out


def test_the_real_code_still_answers_for_the_devices(ic11):
    """The stand-in starts within one tick, which the real code does not."""
    source = "int n;\nvoid main(void) { for (n = 0; n < 100; n++) d0.Setting = n; while (1) { d1.On = 1; yield(); } }"
    scenario = HEAD + "[[expect]]\nat = 1\nthat.d1.On = 1\n[[expect]]\nat = 9\nthat.n = 100"
    status, out, _ = ic11("test s.toml", {"a.c": source, "s.toml": scenario})
    assert status == 1 and "s.toml:3: at tick 1" in out and "at tick 9" not in out
    status, out, err = ic11("test s.toml", {"s.toml": HEAD + "[[expect]]\nat = 1\nthat = { d1.On = 1, n = 100 }"})
    assert status == 1 and out.count("at tick 1") == 1 and "from tick 1 the second run makes other writes" in err


def test_a_write_that_made_a_change_is_not_said_to_have_made_none(ic11):
    scenario = HEAD + "[[change]]\nat = 3\nset.d0.Setting = 7\n[[expect]]\nat = 4\nthat.d0.Setting = 1"
    out = ic11("test s.toml", {"a.c": "void main(void) { d0.Setting = 5; }", "s.toml": scenario}).out
    assert "from 0 to 5, by a.c:1" in out and "at tick 3, from 5 to 7\n" in out and "changed nothing" not in out


def test_asserts_count_only_when_asked(ic11):
    files = {"a.c": LOCKS, "s.toml": HEAD + "[[expect]]\nat = 9\nthat.d1.Setting = 1"}
    assert ic11("test s.toml", files).status == 0
    status, out, _ = ic11("test s.toml --asserts")
    assert status == 1 and "at tick 4" in out and "a.c:14: assert(i < 13);" in out


def test_each_chip_has_its_own_variables(ic11):
    chips = "".join(f'[chips.{key}]\nprogram = "a.c"\ndefines.STEP = {step}\n' for key, step in (("a", 1), ("b", 5)))
    files = {"a.c": "int n;\nvoid main(void) { while (1) { n += STEP; yield(); } }"}
    files["s.toml"] = f"format = 2\n{chips}[[expect]]\nat = 2\nthat = {{ n = 2, b.n = 10 }}"
    assert ic11("test s.toml", files).status == 0


def test_a_mistake_in_a_device_is_not_taken_for_a_variable_of_its_name(ic11):
    scenario = (
        HEAD
        + 'pins.d0 = "heater"\ndevices.heater.prefab = "StructureWallHeater"\n[[expect]]\nnever = true\nuntil = 2\n'
    )
    files = {"a.c": "Device heater = d0;\nvoid main(void) { heater.On = 1; }"}
    status, out, _ = ic11("test s.toml", files | {"s.toml": scenario + 'that.heater.Temperature = "> 300"'})
    assert status == 1 and "has no property 'Temperature'" in out


def test_after_a_flash_a_variable_is_that_of_the_new_program(ic11):
    files = {name: f"int n;\nvoid main(void) {{ n = {value}; }}" for name, value in (("a.c", 1), ("b.c", 2))}
    files["s.toml"] = HEAD + '[[change]]\nat = 2\nflash.chip = "b.c"\n[[expect]]\nnever = true\nuntil = 3\nthat.n = 2'
    assert "s.toml:6: at tick 2" in ic11("test s.toml", files).out


def test_devices_and_pointers_are_shown_by_what_they_refer_to(ic11):
    source = "int rows[2][2];\nvoid f(Device door, int *p) { door.Open = ++*p; yield(); }\n"
    source += "void main(void) { f(d0, &rows[0][1]); f(d1, &rows[1][0]); }"
    out = ic11("run a.c --show f.door --show f.p --show f.door.Open", {"a.c": source}).out
    assert "f.door: d0: pin0 -> d1: pin1" in out and "f.p: &rows[0][1] -> &rows[1][0]" in out
    assert "index 2" in ic11("run a.c --show rows[0][2]").err


def test_a_trace_takes_in_the_copies_of_a_function_but_no_other_of_such_a_name(ic11):
    source = "void f(Device it) { it.On = 1; }\nvoid f_3(void) { d1.On = 1; }\nvoid main(void) { f(d0); f(db); f_3(); }"
    out = ic11("run a.c -O0 --quiet --trace-function f", {"a.c": source}).out
    assert "s db On" in out and "a.c:2" not in out


def test_a_write_that_changed_nothing_is_told_from_the_change(ic11):
    files = {
        "a.ic10": "s d0 Setting 4\nyield\nj 0",
        "s.toml": HEAD.replace(".c", ".ic10") + "[[expect]]\nat = 5\nthat.d0.Setting = 1",
    }
    out = ic11("test s.toml", files).out
    assert (
        "at tick 1, from 0 to 4, by a.ic10:1" in out
        and "last given 4, which changed nothing,\n          at tick 5" in out
    )


@pytest.mark.parametrize(
    ("prefab", "code", "shown"),
    [
        ("ConsoleLED5", "it.Color = 4;", "it.Color = Color.Red"),
        ("ConsoleLED5", 'it.Setting = str("IDLE");', 'it.Setting = "IDLE"'),
        ("ConsoleLED5", 'it.Mode = 10; it.Setting = str("OK");', 'it.Setting = "OK"'),
        ("ConsoleLED5", 'it.Setting = str("OK");', "it.Setting = 20299"),
        ("ConsoleLED5", 'it.Setting = hash("Hall");', 'it.Setting = HASH("Hall")'),
        ("ConsoleLED5", "it.Color = NAN;", "it.Color = nan"),
        ("ActiveVent", "it.Mode = 1;", "it.Mode = Vent.Inward"),
        ("GlassDoor", "it.Mode = 1;", "it.Mode = 1 (Logic)"),
        ("VendingMachine", 'it.RequestHash = hash("ItemIronIngot");', "it.RequestHash = ItemIronIngot"),
        (
            "LogicSorter",
            'it.memory[0] = sorter_prefab_equals(hash("ItemIronIngot"));',
            "= FilterPrefabHashEquals(ItemIronIngot)",
        ),
        ("LogicSorter", "it.memory[0] = 3 + (1 << 8) + (1 << 16);", "= FilterSortingClassCompare(Greater, Kits)"),
        (
            "Autolathe",
            'it.memory[0] = 2 + (5 << 8) + hash("ItemCableCoil") * 65536LL;',
            "= ExecuteRecipe(5, ItemCableCoil)",
        ),
    ],
)
def test_a_value_appears_as_what_it_is(ic11, prefab, code, shown):
    source = f'#include <ic11/sorter.h>\nDevice it = device(d0, "Structure{prefab}");\nvoid main(void) {{ {code} }}'
    assert f"{shown}\n" in ic11("run a.c --ticks 1", {"a.c": source}).out
