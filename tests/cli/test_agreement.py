"""What `ic11 build` says of the variables that a project's chips share."""

import json

import pytest

HEADER = """
typedef struct { num x, y; } Point;
typedef struct { num a, b; Point points[3]; int low : 4, high : 4; union { int whole; num real; }; } S;
"""
OWNER = "shared(db) S s; $"
READER = "shared(d0) S s; $ int i = d2.Setting;"


@pytest.fixture
def warnings(ic11):
    """Build a chip from each text, in which `$` opens `main`."""

    def build(*texts):
        files = {f"c{n}.c": HEADER + text.replace("$", "void main(void) {") + "}" for n, text in enumerate(texts)}
        chips = "".join(f"[chips.{name[:-2]}]\nsources = '{name}'\n" for name in files)
        status, _, err = ic11(
            "build --diagnostics json -Wno-unused-variable", files | {"ic11.toml": f"format = 1\n{chips}"}
        )
        assert status == 0, err
        return [(each["file"], each["name"], each["message"]) for each in json.loads(err)]

    return build


@pytest.mark.parametrize(
    ("write", "read", "path"),
    [
        ("s.a = 1;", "s.b", "s.b"),
        ("s.low = 1;", "s.high", "s.high"),
        ("s.points[(int)d0.On].x = 1;", "s.points[i].y", "s.points[].y"),
        ("s.points[0] = (Point){0};", "s.points[1].x", "s.points[1].x"),
        ('db.memory[20] = 1; device(d1, "StructureLogicSorter").memory[0] = 1;', "s.a", "s.a"),
        ("} void never(void) { s.a = 1;", "s.a + s.a", "s.a"),
    ],
)
def test_a_member_that_no_chip_writes(warnings, write, read, path):
    message = f"'{path}' is read, but no chip writes it"
    assert warnings(OWNER + write, f"{READER} d1.Setting = {read};") == [("c1.c", "unwritten-member", message)]


@pytest.mark.parametrize(
    "texts",
    [
        (OWNER + "s.b = 1;", READER + "d1.Setting = s.b + sizeof s.a;"),
        (OWNER + "d1.Setting = s.b;", READER + "s.b++;"),
        (OWNER + "s.high = 1;", "shared(d3) const S other; $ d1.Setting = other.high;"),
        (OWNER + "s = (S){0};", READER + "d1.Setting = s.points[2].y + s.low;"),
        (OWNER + "s.points[(int)d0.On].y = 1;", READER + "d1.Setting = s.points[2].y;"),
        (OWNER + "s.points[2].y = 1;", READER + "d1.Setting = s.points[i].y;"),
        (OWNER + "s.a = 1;", READER + "S copy = s; d1.Setting = copy.a;"),
        (OWNER + "s.real = 1;", READER + "d1.Setting = s.whole;"),
        (OWNER + "d1.Setting = s.b;", "$ d0.memory[1] = 1;"),
        (OWNER + "d1.Setting = s.b;", "$ d0.memory[(int)d1.Setting] = 1;"),
        ("shared(network(db, 0)) Point p; $ d1.Setting = p.y;", "$ network(db, 0).Channel1 = 1;"),
        ('shared(device(d0, "StructureAutolathe")) S s; $ s.a = s.b;',),
        ("shared(network(db, 0)) Point p; shared(network(d0, 1)) num q; $ p.x = q = 1;",),
    ],
)
def test_no_false_alarm(warnings, texts):
    assert warnings(*texts) == []


@pytest.mark.parametrize(
    ("first", "second", "name", "message"),
    [
        (
            "shared(db) struct T { num a, b; } t; $ t.a = 1;",
            "shared(d0) struct T { num b, a; } t; $ d1.Setting = t.a;",
            "shared-layout",
            "'T' is laid out differently here than in the chip 'c0'",
        ),
        (OWNER, "shared(d0) Point p; $ p.x = 1;", "shared-overlap", "no chip has 'p' in 'db'"),
        (
            "shared(network(db, 0)) Point p; $ p.x = 1;",
            "shared(network(db, 0)) num q; $ q = 1;",
            "shared-overlap",
            "'q' and 'p' both start at channel 0",
        ),
    ],
)
def test_chips_that_disagree(warnings, first, second, name, message):
    ((file, found, text),) = warnings(first, second)
    assert (file, found, text[: len(message)]) == ("c1.c", name, message)


def test_the_warning_obeys_the_options_of_its_chip(ic11):
    project = "format = 1\n[chips.a]\nsources = 'a.c'\n"
    assert (
        "-Wunwritten-member"
        in ic11("build", {"ic11.toml": project, "a.c": "shared(db) int n; void main(void) { d0.On = n; }"}).err
    )
    assert ic11("build -Werror").status == 1
    assert ic11("build", {"ic11.toml": project + "warnings = { unwritten-member = false }"}).err == ""
