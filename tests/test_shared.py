"""Variables that live in a device's memory or on a network's channels."""

import math

import pytest

from ic11 import CompileError, Options, compile_source
from ic11_emulator import Base

HOUSING = "StructureCircuitHousing"
ROOMY = {"max_lines": 999, "max_bytes": 99999}
PLACES = {
    "own": "db",
    "pin": "d2",
    "computed pin": "pin((int)d0.Setting + 1)",
    "id": "by_id(77)",
    "name": f'named("{HOUSING}", "Hub")',
    "network": "network(db, 0)",
    "network in a variable": "bus",
}
STATE = """
typedef struct { num x; int n; } Pair;
typedef struct {
    Pair pairs[2];
    struct { unsigned mode : 3; int level : 5; bool on : 1; };
    union { num real; int whole; };
    uint8_t bytes[2];
} State;
Device bus = network(db, 0);
"""
WORKOUT = """
Pair doubled(Pair pair) { return (Pair){pair.x * 2, pair.n * 2}; }
int next(void) { static int calls; return calls++; }
void main(void) {
    int one = d0.Setting;
    state = (State){.pairs[0] = {1.5, -3}, .mode = 5, .bytes = {250}};
    state.pairs[one] = doubled(state.pairs[one - 1]);
    state.pairs[next()].n -= 4;
    d1.Setting = state.pairs[one].n++;
    d1.Setting = state.pairs[0].x *= 3;
    state.level = -2;
    d1.Setting = state.mode += 4;
    state.on = 7;
    state.real = 6.75;
    d1.Setting = state.whole;
    d1.Setting = state.bytes[one] = state.bytes[0] + 10;
    State copy = state;
    d1.Setting = copy.level + copy.pairs[1].n + next() + sizeof state + countof(state.bytes);
}
"""


def run(source, cells=(), **options):
    """Run a program beside a hub whose stack, like its own and the channels, starts with `cells`."""
    base, written = Base(), []
    sensor, display = base.add_device("sensor"), base.add_device("display")
    sensor["Setting"] = 1
    hub = base.add_chip("", key="hub", prefab=HOUSING, name="Hub", id=77)
    text = compile_source(source, Options(**ROOMY | options)).text
    host = base.add_chip(text, {0: sensor, 1: display, 2: hub}, prefab=HOUSING)
    for number, value in enumerate(cells):
        hub.chip.stack[number] = host.chip.stack[number] = base[f"main.Channel{number}"] = value
    base.on_write.append(lambda write: written.append(write.value) if "display" in str(write.place) else None)
    base.run(40)
    assert (host.chip.state, host.chip.fault) == ("ended", None)
    return written, base


def refusal(source, **options):
    with pytest.raises(CompileError) as caught:
        compile_source(source, Options(**options))
    return str(caught.value)


@pytest.mark.parametrize("level", ["0", "2", "z"])
@pytest.mark.parametrize("place", PLACES)
def test_it_is_used_like_any_struct(place, level):
    written, base = run(f"{STATE} shared({PLACES[place]}) State state; {WORKOUT}", level=level)
    assert written == [-6, 4.5, 1, 6, 4, 4] == run(f"{STATE} State state; {WORKOUT}", level=level)[0]
    owner = "main.Channel{}" if "network" in place else "chip.memory[{}]" if place == "own" else "hub.memory[{}]"
    assert [base[owner.format(cell)] for cell in range(8)] == [4.5, -7, 3, -5, 1 + (30 << 3) + (1 << 8), 6.75, 250, 4]


@pytest.mark.parametrize("level", ["0", "2"])
@pytest.mark.parametrize("place", ["own", "pin", "network"])
@pytest.mark.parametrize("is_copied", [False, True])
@pytest.mark.parametrize(
    ("content", "values"),
    [
        (math.nan, [0, 0, 0, 0, 0, 0, 0]),
        (300.75, [300, 1, 44, 44, 4, 300, 44]),
        (-2.5, [-2, 0, 254, -2, 6, -2, 254]),
        (0.5, [0, 1, 0, 0, 0, 0, 0]),
    ],
)
def test_an_integer_is_one_whatever_its_cell_holds(content, values, is_copied, place, level):
    source = f"""
    typedef struct {{
        int n; bool flag; uint8_t u; int8_t s; unsigned field : 3;
        union {{ uint8_t low; int wide; }}; union {{ num real; uint8_t cut; }};
    }} Odd;
    shared({PLACES[place]}) Odd {"original" if is_copied else "odd"};
    void main(void) {{
        {"Odd odd = original;" * is_copied}
        d1.Setting = odd.n; d1.Setting = odd.flag; d1.Setting = odd.u; d1.Setting = odd.s; d1.Setting = odd.field;
        d1.Setting = odd.wide; d1.Setting = odd.low;
    }}"""
    assert run(source, [content] * 7, level=level)[0] == values


@pytest.mark.parametrize(("content", "is_set"), [(math.nan, 0), (0, 0), (-1, 0), (0.5, 1), (1, 1)])
def test_fast_math_takes_an_unwritten_channel_for_false(content, is_set):
    source = """shared(network(db, 0)) bool fire;
    void main(void) { d1.Setting = !fire; if (fire) d1.Setting = 7; }"""
    assert run(source, [content], fast_math=True)[0] == ([0, 7] if is_set else [1])


def test_a_num_keeps_its_nan():
    source = "shared(network(db, 0)) struct { num x; } bus; void main(void) { d1.Setting = bus.x < 1 ? 1 : 2; }"
    assert run(source)[0] == [2]


def test_a_member_costs_what_a_numbered_cell_does():
    source = "shared(d0) struct { num a, b[3]; } s; void main(void) { s.b[2] = s.a; }"
    assert compile_source(source).text == "get r0 d0 0\nput d0 3 r0\n"
    assert compile_source(source.replace("d0", "network(d0, 1)")).text == "l r0 d0:1 Channel0\ns d0:1 Channel3 r0\n"


def test_a_star_gives_the_first_element():
    source = "shared(d0) struct { num a, b[3][2]; } s; void main(void) { **s.b = sizeof s.b / sizeof *s.b; }"
    assert compile_source(source).text == "put d0 1 3\n"


@pytest.mark.parametrize("place", ["db", "d0", "network(db, 0)"])
def test_a_wait_sees_another_chip_write(place):
    source = f"shared({place}) int go; void main(void) {{ go = 0; while (!go); db.Setting = go; }}"
    base = Base()
    hub = base.add_chip("", key="hub", prefab=HOUSING)
    base.add_chip(compile_source(source).text, {0: hub}, prefab=HOUSING)
    base.run(3)
    base[{"db": "chip.memory[0]", "d0": "hub.memory[0]"}.get(place, "main.Channel0")] = 9
    base.run(2)
    assert base["chip.Setting"] == 9


def test_a_function_can_declare_one_in_its_argument():
    source = """
    typedef struct { num a[40]; } Log;
    void mark(Device chip, num value) { shared(chip) Log log; log.a[39] = value; }
    num own[60];
    void main(void) {
        for (int i = 0; i < 60; i++) own[i] = i * d0.Setting;
        mark(db, -1); mark(d2, -2);
        d1.Setting = own[38 + (int)d0.Setting];
    }"""
    written, base = run(source)
    assert (written, base["chip.memory[39]"], base["hub.memory[39]"]) == ([39], -1, -2)


FILLS_THE_STACK = """
num own[%d];
void main(void) { for (int i = 0; i < countof(own); i++) own[i] = d0.Setting; d1.Setting = own[(int)d0.Setting]; %s }
"""


@pytest.mark.parametrize(
    "declaration",
    [
        "shared(db) num s[8];",
        "Device me = db; shared(me) num s[8];",
        "const struct { Device hub; } wiring = {db}; shared(wiring.hub) num s[8];",
        "Device hub(void) { return db; } shared(hub()) num s[8];",
    ],
)
def test_the_reserve_is_its_size_even_if_the_owner_never_uses_it(declaration):
    written, base = run(declaration + FILLS_THE_STACK % (504, ""), range(10, 18))
    assert (written, [base[f"chip.memory[{cell}]"] for cell in range(8)]) == ([1], [*range(10, 18)])
    assert "needs 513 cells" in refusal(declaration + FILLS_THE_STACK % (505, ""))


def test_db_memory_keeps_its_reserve():
    source = "shared(db) num s[8];" + FILLS_THE_STACK % (300, "db.memory[9] = 1;")
    assert "needs 556 cells" in refusal(source)
    assert compile_source(source, Options(reserve=10)).warnings == ()
    assert "needs 600 cells" in refusal(source.replace("s[8]", "s[300]"), reserve=10)


def test_an_asm_pushes_above_it():
    _, base = run('shared(db) num s[2]; void main(void) { asm("push 5"); }', [1, 2])
    assert [base[f"chip.memory[{cell}]"] for cell in range(3)] == [1, 2, 5]


def test_tasks_keep_out_of_it():
    source = """shared(db) int counts[3];
    void count(int i) { counts[i] += i; yield(); counts[i] *= 10; }
    void main(void) { for (int i = 0; i < 3; i++) spawn(count, i); }"""
    _, base = run(source, [1, 1, 1])
    assert [base[f"chip.memory[{cell}]"] for cell in range(3)] == [10, 20, 30]


def test_loaders_keep_out_of_it():
    source = """shared(db) num s[3]; const num table[] = {3.5, 1e30, 4, 15, 9e-9, 2.25, 7, 1e-20};
    void main(void) { s[2] = table[(int)s[0]]; }"""
    compiled, base = compile_source(source, Options(loader=True)), Base()
    host = base.add_chip(compiled.loaders[0], prefab=HOUSING)
    host.chip.stack[:3] = [3, 7, 8]
    base.run(2)
    host.flash(compiled.text)
    base.run(2)
    assert host.chip.stack[:3] == [3, 7, 15]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("shared(network(db, 0)) num s[9]; $ s[0] = 1;", "'s' takes 9 channels, but a network has 8"),
        ("shared(d0) num s[513]; $ s[0] = 1;", "'s' takes 513 cells, but a chip has 512"),
        ("shared(db) num s[513]; $", "'s' takes 513 cells, but a chip has 512"),
        ('shared(device(d0, "StructureLogicSorter")) num s[33]; $ s[0] = 1;', "'StructureLogicSorter' has 32"),
        ('shared(named("StructureLogicSorter", "A")) num s[33]; $ s[0] = 1;', "'StructureLogicSorter' has 32"),
        ('shared(device(d0, "StructureFiltration")) num s; $ d1.On = s;', "which has no memory"),
        ('shared(device(d0, "StructureSDBSilo")) num s[600]; $ s[0] = 1;', "cannot be written"),
        ('shared(device(db, "StructureFiltration")) num s; $', "no other chip can reach"),
        ("shared(db) num s; $ s = db.PressureInput;", "no other chip can reach"),
        ("shared(network(db, 0)) num s; $ s = db.PressureInput;", "cannot reach the channels"),
        ("shared(db) num a, b; $", "'b' would overlap 'a'"),
        ("shared(d0) num a; Device hub = d0; shared(hub) num b; $ a = b;", "'b' would overlap 'a'"),
        ("int n; shared(by_id(n)) num a; shared(by_id(n)) num b; $ a = b; n++;", "'b' would overlap 'a'"),
        ('Group g = named(1, "A"); shared(g) num a; shared(named(1, "A")) num b; $ a = b;', "would overlap"),
        ("Device n = network(d0, 1); shared(n) num a; shared(network(d0, 1)) num b; $ a = b;", "would overlap"),
        ("shared(db) num a; void f(Device d) { shared(d) int b[2]; b[0] = 1; } $ f(db);", "would overlap"),
        ("shared(d0) struct { num a; } s; $ num *p = &s.a;", "'s.a' is shared, so no pointer"),
        ("shared(d0) struct { num a[2]; } s; $ num *p = s.a;", "'s.a' is shared, so no pointer"),
        ("shared(d0) num s[2]; $ memset(&s[1], 0, 1);", "'s[1]' is shared, so no pointer"),
        ("shared(d0) num s[2]; $ s = 0;", "cannot assign to an array"),
        ("shared(d0) const struct { int a : 2; } s; $ s.a = 1;", "which is const"),
        ("shared(d0) struct { Device d; } s; $", "holds a pointer, a device or a group"),
        ("shared(d0) num s = 1; $", "cannot have an initialiser"),
        ("shared(d0) num s[]; $", "must have a fixed size"),
        ("shared num s; $", "is declared as in"),
        ("shared(num, s, d0); $", "is declared as in"),
        ("shared(3) num s; $", "cannot convert 'int' to 'Device' for 'shared'"),
        ("static shared(d0) num s; $", "'static' is not allowed on a shared variable"),
        ("shared(d0) const shared(d1) num s; $", "takes one 'shared'"),
        ("shared(1 ? db : d0) num unused; $", "both the housing and a pin"),
        ("typedef shared(d0) num T; $", "'shared' is not allowed on a typedef"),
        ("struct S { shared(d0) num x; }; $", "'shared' is not allowed on a member"),
        ("shared(d0) struct S { num x; }; $", "declares no name"),
        ("shared(d0) num s; num t = s; $", "it uses a device"),
        (
            "shared(d0) int s0;" + "".join(f"shared(by_id(s{n} + s{n})) int s{n + 1};" for n in range(40)) + "$",
            "limit of 100",
        ),
    ],
)
def test_what_is_refused(source, message):
    assert message in refusal(source.replace("$", "void main(void) {") + "}")


@pytest.mark.parametrize(
    "source",
    [
        "shared(d0) num a; shared(d1) num b; shared(network(d0, 0)) num c; $ a = b + c;",
        "shared(d0) num a; shared(d0) num unused; $ a = 1;",
        "volatile const int m = 0, n = 0; shared(by_id(m)) num a; shared(by_id(n)) num b; $ a = b;",
        'shared(named(1, "A")) num a; shared(named(1, "B")) num b; $ a = b;',
        "shared(network(db, 0)) num unused; shared(d0) num s; $ s = db.PressureInput;",
        "shared(d0) num s[2]; $ s[0] = d0.memory[1]; d0.memory[2] = 1; d1.memory[0] = 1;",
        "int shared; $ shared = 1; d0.On = shared;",
        "typedef int shared; $ shared (x) = 1; d0.On = x;",
        "int shared(a) int a; { return a; } $ shared(1); int x = shared(2); d0.On = x;",
        "int static shared(a) int a; { return a; } $ d0.On = shared(2);",
        "enum { A } shared(a) int a; { return a; } $ d0.On = shared(2);",
        "$ shared(d0); int x = 1; d0.On = x; } void shared(Device d) { d.On = 0;",
    ],
)
def test_what_is_accepted(source):
    assert compile_source(source.replace("$", "void main(void) {") + "}").warnings == ()


@pytest.mark.parametrize(
    ("place", "write"), [("db", "db.memory[1]"), ("network(db, 0)", "network(db, 0).Channel1"), ("d3", "d3.memory[0]")]
)
def test_a_numbered_write_into_it_draws_a_warning(place, write):
    (warning,) = compile_source(f"shared({place}) num s[2]; void main(void) {{ {write} = s[0]; }}").warnings
    assert (warning.name, warning.span.text) == ("shared-overlap", write)
