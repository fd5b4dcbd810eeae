"""What is shown beside the editor."""

import pytest

from ic11 import Options, compile_source

SCRIPT = "# Heats\nstart:\nl r0 d0 Temperature\nmove r1 r0\nslt r2 r1 293\ns d1 On r2\nyield\nj start\n"


@pytest.mark.parametrize("choices", [{}, {"level": "0", "emit_labels": True, "device_aliases": False}])
def test_the_text_is_the_compilers(page, choices):
    page.open_samples("thermostat.c")
    page.choices = choices
    product = page.ask("building", "compile_program", file="thermostat.c")
    expected = compile_source(page.files["thermostat.c"], Options(**choices))
    assert product["text"] == expected.text
    assert product["size"] == {
        "lines": expected.size.lines,
        "bytes": expected.size.bytes,
        "maxLines": 128,
        "maxBytes": 4096,
    }
    origin = product["origins"][expected.text.splitlines().index("yield")]
    assert page.files[origin["file"]].splitlines()[origin["line"] - 1].strip() == "yield();"


def test_a_program_that_does_not_fit_has_advice_and_no_text(page):
    numbers = ", ".join(str(index**3 % 997 + 0.5) for index in range(60))
    page.files["main.c"] = f"const num t[] = {{{numbers}}};\nvoid main(void) {{ d1.Setting = t[(int)d0.Setting]; }}"
    page.choices = {"max_lines": 20}
    product = page.ask("building", "compile_program", file="main.c")
    assert "text" not in product
    assert product["size"]["lines"] > product["size"]["maxLines"] == 20
    assert any(note["message"].startswith("with --loader it fits") for note in product["problems"][-1]["notes"])
    page.choices["loader"] = True
    loaders = page.ask("building", "compile_program", file="main.c")["loaders"]
    assert [each["text"] for each in loaders] == [
        *compile_source(page.files["main.c"], Options(**page.choices)).loaders
    ]


@pytest.mark.parametrize(("text", "is_script"), [(SCRIPT, True), ("void main(", False), ("<?xml", False)])
def test_ic10_in_place_of_c_is_pointed_out(page, text, is_script):
    page.files["main.c"] = text
    assert page.ask("building", "compile_program", file="main.c")["isScript"] == is_script


def test_a_script_is_shrunk_and_turned_into_c(page):
    page.files["script.ic10"] = SCRIPT
    shrunk = page.ask("building", "shrink", file="script.ic10")
    assert (shrunk["sizeBefore"]["lines"], shrunk["size"]["lines"]) == (8, 5)
    assert "d0.Temperature < 293" in page.ask("building", "turn_into_c", file="script.ic10")["text"]


@pytest.mark.parametrize("method", ["shrink", "turn_into_c"])
def test_a_script_that_does_not_load_has_its_line_named(page, method):
    page.files["script.ic10"] = "yield\nfly r0"
    product = page.ask("building", method, file="script.ic10")
    assert "text" not in product
    assert product["problems"][0]["location"]["line"] == 2


@pytest.mark.parametrize("method", ["shrink", "turn_into_c"])
def test_a_script_that_would_fault_is_not_converted(page, method):
    page.files["script.ic10"] = "l r0 d0 Presure\ns d1 Setting r0"
    product = page.ask("building", method, file="script.ic10")
    assert "text" not in product
    assert "'Presure' is not the name of a property" in product["problems"][0]["message"]
