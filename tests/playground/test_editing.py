"""The language service, in the page's forms."""

import base64

import pytest

WIDE = '// 🌡🌡\nDevice s = device(d0, "StructureGasSensor");\n'
"""JavaScript counts two more than Python does."""


def test_a_problem_and_its_fix_are_placed_in_utf16_units(page):
    text = page.files["main.c"] = WIDE + "void main(void) { db.Setting = s.Temprature; }"
    (problem,) = page.ask("editing", "analyse", file="main.c")
    start = text.index("Temprature") + 2
    assert problem["location"] == {"file": "main.c", "line": 3, "from": start, "to": start + 10}
    assert (problem["fix"]["from"], problem["fix"]["to"], problem["fix"]["text"]) == (start, start + 10, "Temperature")


def test_completion_is_for_the_text_as_it_is_now(page):
    page.files["main.c"] = WIDE + "void main(void) { }"
    page.ask("editing", "analyse", file="main.c")
    text = page.files["main.c"] = WIDE + "void main(void) { s.Pre }"
    found = page.ask("editing", "complete", file="main.c", offset=text.index("Pre") + 5)
    assert found["from"] == text.index("Pre") + 2
    assert "Pressure" in [each["text"] for each in found["proposals"]]


def test_completion_never_has_the_names_of_another_program(page):
    page.files["main.c"] = "int alpha;\nvoid main(void) { }"
    page.ask("editing", "analyse", file="main.c", visit=1)
    text = page.files["main.c"] = "int beta;\nvoid main(void) { a"
    page.ask("editing", "analyse", file="main.c", visit=2)
    found = page.ask("editing", "complete", file="main.c", visit=2, offset=len(text))
    assert {"alpha", "while"} & {each["text"] for each in found["proposals"]} == {"while"}


def test_hover_and_help_with_a_call(page):
    text = page.files["main.c"] = (
        "// 🌡 Adds.\nnum add(num a, num b) { return a + b; }\nnum f(void) { return add(1, 2); }"
    )
    start = text.index("add(1") + 1
    found = page.ask("editing", "hover", file="main.c", offset=start)
    assert found == {"code": "num add(num a, num b)", "remark": "🌡 Adds.", "from": start, "to": start + 3}
    assert page.ask("editing", "help_with_call", file="main.c", offset=start + 7)["active"] == 1


def test_a_script_is_checked_against_the_chosen_limits(page):
    page.files["script.ic10"] = "yield\n" * 3
    assert page.ask("editing", "analyse", file="script.ic10") == []
    page.choices = {"max_lines": 2}
    assert [each["name"] for each in page.ask("editing", "analyse", file="script.ic10")] == ["editor-limit"]


def test_a_file_of_an_earlier_work_is_gone(page):
    page.files = {"main.c": '#include "own.h"\nvoid main(void) { d0.On = ON; }', "own.h": "#define ON 1"}
    assert page.ask("editing", "analyse", file="main.c") == []
    del page.files["own.h"]
    assert "own.h" in page.ask("editing", "analyse", file="main.c")[0]["message"]


@pytest.mark.parametrize("name", ["../out.c", "sub/main.c", "main.py", "main.c\n"])
def test_a_file_cannot_leave_the_folder(page, tmp_path, name):
    page.files = {name: ""}
    with pytest.raises(page.Refused, match="cannot be the name of a file"):
        page.ask("editing", "analyse", file="main.c")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def read(page, name, data):
    return page.send("editing", "read_file", name=name, data=base64.b64encode(data).decode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_library_entry_gives_its_title_and_script(page, encoding):
    xml = "<InstructionData><Title>Café</Title><Instructions>yield\r\nj 0</Instructions></InstructionData>"
    assert read(page, "instruction.xml", xml.encode(encoding)) == {
        "text": "yield\nj 0",
        "isScript": True,
        "title": "Café",
    }


def test_the_text_decides_where_the_suffix_does_not(page):
    assert read(page, "a.txt", b"yield\nj 0") == {"text": "yield\nj 0", "isScript": True, "title": "a"}
    assert not read(page, "a.txt", b"void main(void) {}")["isScript"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\0\rIHDR" + bytes(40), "is not text"),
        (b"<?xml version='1.0'?><a/>", "no <Instructions>"),
    ],
)
def test_other_files_are_refused(page, data, reason):
    with pytest.raises(page.Refused, match=reason):
        read(page, "file", data)


@pytest.mark.parametrize(("name", "kind"), [("own.h", "a header"), ("Base.TOML", "a scenario")])
def test_a_file_that_is_no_program_is_refused(page, name, kind):
    with pytest.raises(page.Refused, match=f"'{name}' is {kind}"):
        read(page, name, b"")
