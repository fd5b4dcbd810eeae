"""Expressions and the tree of values."""

import pytest

from ic11_emulator import SetupError

SOURCE = """#include <stdint.h>
#define LIMIT 7
#define HALF(x) ((x) / 2)
typedef enum { IDLE, FILLING, OPEN } State;
typedef struct { State state; bool busy; unsigned level : 4; int drift : 4; Device door; const char *name; } Lock;
Lock locks[2] = {{IDLE, false, 1, 0, d0, "North"}, {OPEN, true, 9, -3, d3, "South"}};
const num table[] = {1.5, 2.5, 3.5};
volatile const num target = 290;
shared(d2) struct { int mode; num values[2]; } status;
Device display = device(d1, "StructureConsoleLED5"), far = by_id(1234), own = db;
Group sensors = named("StructureGasSensor", "Hall");
int never_used = 4;
int step(int n) { return n + 1; }
void main(void) {
    static int visits;
    Lock *lock = &locks[1];
    int (*next)(int) = step, item = hash("ItemIronIngot"), later, shadow = 1;
    uint8_t byte = 250;
    Color tint = Color.Red;
    num word = str("IDLE");
    Device wire = network(d0, 1);
    status.values[1] = target + average(sensors.Pressure) + far.On;
    display.Color = tint;
    wire.Channel0 = ++visits;
    {
        int shadow = 2;
        yield();
    }
    later = 3;
    int last = next(later);
    d0.Setting = last + lock->level;
}
"""


@pytest.fixture
def stopped(debug):
    return debug(SOURCE).run_to("yield")


def test_expressions_mean_what_they_do_in_the_program(stopped):
    expected = {
        "locks[1].state": "OPEN",
        "lock->busy": "true",
        "lock": "&locks[1]",
        "&lock->name": "&locks[1].name",
        "*lock": '{state = OPEN, busy = true, level = 9, drift = -3, door = d3: not set, name = HASH("South")}',
        "lock[-1].door": "d0: pin0",
        "lock - locks": "1",
        "lock->drift * 2": "-6",
        "HALF(LIMIT)": "3",
        "LIMIT / 2.0": "3.5",
        "(uint8_t)(byte + 10)": "4",
        "(State)1": "FILLING",
        "lock->state == OPEN && !locks[0].busy ? max(table[2], 1) : 0": "3.5",
        "countof(table)": "3",
        "table": "{1.5, 2.5, 3.5}",
        "never_used": "4",
        "target": "290",
        "status": "{mode = 0, values = {...}}",
        "status.values[1]": "290",
        "next": "step",
        "item": "ItemIronIngot",
        "word": '"IDLE"',
        "tint": "Color.Red",
        "later": "unset",
        "shadow": "2",
        "visits": "1",
        "own": "db: chip",
        "far": "id 1234: id1234",
        "wire": "d0:1: main",
        "wire.Channel0 + chip.r15": "1",
        "sensors": 'all StructureGasSensor named HASH("Hall")',
        "count(sensors.Pressure)": "1",
        "display.PrefabHash": "StructureConsoleLED5",
        "display.connected": "1",
        "r15 + chip.sp + db.memory[0]": "0",
    }
    found = {}
    for text in expected:
        try:
            found[text] = stopped[text]
        except SetupError as error:
            found[text] = f"error: {error}"
    assert found == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lokcs", "'locks'"),
        ("last", "'last'"),
        ("lock->stat", "'state'"),
        ("step(1)", "would change the run"),
        ("byte++", "would change the run"),
        ("rand()", "would change the run"),
        ("*(int *)0", "null pointer"),
        ("locks[2].state", "index 2"),
        ("1 / (shadow - 2)", "divides by zero"),
        ("table[byte]", "outside any variable"),
        ("d5.On", "no device is connected to d5"),
        ("sensors.Pressure", "no single value"),
        ("", "expected one expression"),
        ("1; 2", "expected one expression"),
        ("int x", "expected one expression"),
        ("1 +", "expected"),
        ("1" + " + 1" * 200, "500 characters"),
    ],
)
def test_what_has_no_value_says_why(stopped, text, message):
    with pytest.raises(SetupError, match=message):
        stopped[text]


def test_the_tree_shows_what_is_in_scope(stopped):
    assert [*stopped.tree("Locals")] == [
        *("visits", "lock", "next", "item", "later", "shadow", "byte", "tint", "word", "wire")
    ]
    assert stopped.tree("Locals", "lock")["level"] == "9"
    assert stopped.tree("Globals", "locks", "[0]")["name"] == 'HASH("North")'
    assert stopped.tree("Globals", "status", "values") == {"[0]": "0", "[1]": "290"}
    assert stopped.tree("Globals", "display")["Mode"] == "DisplayMode.Default"
    assert "Setting" in stopped.tree("Devices", "pin0") and "Ratio" not in stopped.tree("Devices", "pin0")
    stopped.go("step_over")
    assert stopped.tree("Locals")["shadow"] == "1"


def test_variables_and_devices_can_be_changed(stopped):
    stopped["lock->level"] = "LIMIT"
    stopped["locks[0].state"] = "FILLING"
    stopped["StructureGasSensor.Temperature"] = "20 °C"
    stopped["display.Color"] = "Color.Blue"
    assert stopped.session.evaluate("byte = byte + 7", stopped.frame, may_assign=True).value == "1"
    assert [stopped[each] for each in ("lock->drift", "locks[0].state", "average(sensors.Temperature)")] == [
        *("-3", "FILLING", "293.15")
    ]
    stopped.go("resume")
    assert stopped.session.base["d0.Setting"] == 4 + 7


@pytest.mark.parametrize(
    ("target", "value", "message"),
    [
        ("table[0]", "1", "const"),
        ("never_used", "1", "cannot be changed"),
        ("display.On", "maybe", "not a value"),
        ("display.Setting", "293,15", "not a value"),
        ("word", "293,15", "comma|point"),
    ],
)
def test_what_cannot_be_changed_says_why(stopped, target, value, message):
    with pytest.raises(SetupError, match=message):
        stopped[target] = value


def test_a_changed_setting_starts_the_program_again(stopped):
    stopped["target"] = "300"
    stopped.run_to("yield")
    assert (stopped["status.values[1]"], len(stopped.frames)) == ("300", 1)


HIDDEN = {
    "a.c": """static int n = 10;
        int Error, memory[2];
        Device door = d0;
        void other(void);
        void f(Device door, int n) {
            Device unset;
            door.Lock = n;
        }
        void main(void) {
            f(d1, 1);
            other();
            Error = memory[1] = n++;
            door.Open = 1;
        }""",
    "b.c": "static int n = 20;\nvoid other(void) { n++; }",
}


def test_an_item_is_itself_whatever_its_name_means_at_the_stop(debug):
    stopped = debug(HIDDEN).run_to("door.Lock")
    stopped.session.assign(stopped.item("Globals", "n").subject, "11", stopped.frame)
    stopped.session.assign(stopped.item("Devices", "door", "Open").subject, "1", stopped.frame)
    assert (stopped["n"], stopped.tree("Globals")["n"], stopped.tree("Globals")["n (b.c)"]) == ("1", "11", "20")
    assert (stopped["d0.Open"], stopped["d1.Open"]) == ("1", "0")


@pytest.mark.parametrize(
    ("path", "change"),
    [
        (["n (b.c)"], "n: 20 -> 21"),
        (["n"], "n: 10 -> 11"),
        (["Error"], "Error: 0 -> 10"),
        (["memory", "[1]"], "memory[1]: 0 -> 10"),
    ],
)
def test_a_global_can_be_watched_whatever_else_has_its_name(debug, path, change):
    stopped = debug(HIDDEN).run_to("door.Lock")
    stopped.watch(stopped.item("Globals", *path).subject)
    stopped.go("resume")
    assert stopped.stop.text == change


def test_an_unset_device_has_no_properties(debug):
    stopped = debug(HIDDEN).run_to("door.Lock", "unset.On")
    assert "has not been set" in stopped.stop.text and stopped["unset"] == "unset"


def test_the_console_takes_values_as_they_are_shown(stopped):
    lines = {"lock->state = IDLE": "IDLE", 'word = "North"': '"North"', 'display.Setting = "IDLE"': '"IDLE"'}
    assert {text: stopped.session.evaluate(text, stopped.frame, may_assign=True).value for text in lines} == lines


def test_the_console_updates_a_variable(stopped):
    results = [
        stopped.session.evaluate(text, stopped.frame, may_assign=True).value for text in ("shadow += 5", "shadow++")
    ]
    assert (results, stopped["shadow"]) == (["7", "7"], "8")
