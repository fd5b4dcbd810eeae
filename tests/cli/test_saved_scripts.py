"""IC10 is read in the forms in which players keep it."""

import json

import pytest

SCRIPT = "alias fan d0\nagain:\nslt r0 1 2\ns fan On r0\nyield\nj again\n"
XML = '<?xml version="1.0" encoding="utf-8"?>\n<InstructionData>\n<Instructions>{}</Instructions>\n</InstructionData>'


@pytest.mark.parametrize(
    ("argument", "file", "content"),
    [
        ("a.txt", "a.txt", SCRIPT),
        ("a.MIP", "a.MIP", SCRIPT),
        ("a", "a", SCRIPT),
        ("a.ic10", "a.ic10", SCRIPT.replace("\n", "\u200b\n")),
        ("a.txt", "a.txt", SCRIPT.replace("\n", "\u200b\r\n").encode("utf-16")),
        ("instruction.xml", "instruction.xml", XML.format("# a &lt; b\r\n" + SCRIPT).encode("utf-8-sig")),
        ("Fan", "Fan/instruction.xml", XML.format(SCRIPT.replace("\n", "&#x200B;&#xD;\n"))),
        ("a.txt", "a.txt", "Device fan = d0;\nvoid main(void) { fan.On = 1; }"),
    ],
)
def test_it_runs(ic11, argument, file, content):
    status, out, err = ic11(f"run {argument} --json", {file: content})
    assert (status, err, json.loads(out)["devices"]["fan"]["values"]) == (0, "", {"On": 1})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (XML.format("a < b"), "is not valid XML: not well-formed (invalid token): line 3"),
        ("<WorldData/>", "has no <Instructions>"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><a/>', "has a DOCTYPE"),
    ],
)
def test_other_xml_is_refused(ic11, content, message):
    status, _, err = ic11("run a.xml", {"a.xml": content})
    assert status == 1 and message in err


def test_a_letter_that_the_editor_deletes_is_deleted_with_a_warning(ic11):
    _, out, err = ic11("run a.ic10 --json", {"a.ic10": 'seq r0 HASH("Küche") HASH("Kche")'})
    assert json.loads(out)["registers"]["r0"] == 1 and "not ASCII" in err


@pytest.mark.parametrize(
    "script",
    [
        "l r0 db PressureOutput\ns db Mode 1",
        "alias unit db\nls r0 unit 1 Quantity",
        "l r0 db PressureExternal\ns d4 On 1\nget r0 db 0",
        "l r0 db Setting\ns d5 On 1\nget r0 db 0",
    ],
)
def test_the_host_is_inferred(ic11, script):
    assert ic11("run a.ic10", {"a.ic10": script}).status == 0


def test_a_machine_that_is_inferred_has_no_memory(ic11):
    assert "MemoryNotReadable" in ic11("run a.ic10", {"a.ic10": "l r0 db PressureOutput\nget r0 db 0"}).err
