"""`ic11 check`. In a script here, `;` parts the lines, and `§` marks where the one finding starts."""

import json
from pathlib import Path

import pytest

from ic11.diagnostics import WARNINGS, quotas
from saved_worlds import thing, world

pytestmark = pytest.mark.usefixtures("home")

LIGHT, VENT = 'HASH("StructureWallLight")', 'HASH("StructureActiveVent")'
LOST = "l r9 d5 Setting;jr r9;"
"""A start after which the tracer gives up."""

ERRORS = {
    "§mv r0 1": "would not load this line: UnrecognisedInstruction",
    "§top: yield;j top": "the label 'top:' must have a line to itself",
    "§alias fan d0 d1;s fan On 1": "'alias' takes 2, not 3",
    "§defne K 1;move r0 K": "did you mean 'define'?",
    'push §HASH("Room #3")': "is not a value",
    "a:;§a:": "JumpTagDuplicate",
    "s d0 §Mdoe 1": "IncorrectVariable: 'Mdoe' is not the name of a property; did you mean 'Mode'?",
    "top:;yield;j top;s d1 §open 1": "did you mean 'Open'?",
    "top:;yield;j §tpo": "did you mean 'top'?",
    LOST + "move §r19 4": "there is no register r19",
    "s §d6 On 1": "the host has no pin 6",
    "alias fan §d6;s fan On 1": "the host has no pin 6",
    "alias heater d0;s §haeter On 1": "did you mean 'heater'?",
    "top:;s §fan On 1;alias fan d0;yield;j top": "'fan' is not an alias yet",
    "alias x r0;alias x d0;move r1 §x": "'x' is not a value; it is a device",
    "stop:;s §stop On 0": "'stop' is not a device; it is a label",
    "s §ID On 1;define ID 55": "it is the define of IC10 line 1",
    "s d0 Color §Color.Grey": "did you mean 'Color.Gray'?",
    "s d0 Color §Colour.Red": "did you mean 'Color.Red'?",
    "lr r0 d0 Contents §Copper": "did you mean 'HASH(\"Copper\")'?",
    "sb §StructureWallLight On 1": "did you mean 'HASH(\"StructureWallLight\")'?",
    "l r0 d0 §LogicType.On": "did you mean 'On'?",
    "move r0 §On": "did you mean 'LogicType.On'?",
    "move r0 §LogicBatchMethod.Sum": "so write 1",
    "move r0 §nan": "only through a define",
    "l r0 d0 §OccupantHash": "a property of a slot",
    "§poke 512 0": "StackOverFlow",
    "§get r0 db -1": "there is no address -1",
    "l r0 db PressureOutput;§put db 0 r0": "MemoryNotWriteable",
}
SLIPS = {
    "yield;brgtz 1 §end;end:": "relative-label: 'brgtz' counts from its own line, so it goes to IC10 line 3, not 2",
    "define LOW §291,15;s d0 Setting LOW": "decimal-comma: the chip reads this as 29115; did you mean '291.15'?",
    "yield;jr §-3": "stray-jump: this goes to IC10 line -2",
    "yield;jr §9": "stray-jump",
    "yield;jr §end;end:": "relative-label",
    "define A 1;define B §A;s d0 On B": "nan-define: 'B' becomes NaN, since 'A' is not a number; a define cannot",
    "define B §LogicType.RatioVolatiles;l r0 d0 B": "nan-define",
    "Setting:;s db §Setting 1": "hidden-property",
    "alias n r3;top:;add n §n 1;yield;j top": "uninitialized: 'n' is read before it is set",
    "s d0 On §r1": "uninitialized: 'r1' is read and never set",
    "s §dr2 On 1": "uninitialized: 'r2'",
    LOST + "s d0 On §r1": "uninitialized",
    "top:;jal a;j top;a:;§jal b;yield;j ra;b:;j ra": "lost-return",
    LOST + "top:;jal a;j top;a:;§bgtzal r9 b;j ra;b:;yield;j ra": "lost-return",
    "alias i r0;top:;§yield;move i 0;next:;add i i 1;blt i 50 next;j top": "long-round: the round that starts here "
    "may take 154 lines",
    "top:;s d0 Setting 1;§j top": "no-yield",
    "top:;s d0 Setting 1;wait:;l r0 d0 On;beqz r0 out;j wait;out:;§j top": "no-yield",
    'define L §HASH("StructureWalLight");sb L On 1': "unknown-prefab: the game's tables have no prefab 'StructureWalL",
    'move r0 §HASH("Wall Light");sb r0 On 1': "unknown-prefab",
    'lr r0 d0 Contents §HASH("Coper")': "unknown-prefab: the game's tables have no reagent 'Coper'; did you mean",
    'move r1 §HASH("Coper");lr r0 d0 Contents r1': "unknown-prefab: the game's tables have no reagent",
    'push §HASH("ItemIronIngott")': "unknown-prefab",
    "sb §1129453144 On 1": "unknown-prefab: the game's tables have no prefab with the hash 1129453144; that of 'Struc",
    f"top:;yield;j top;lb r0 {LIGHT} §Pressure Sum": "missing-property: 'StructureWallLight' has no property",
    f"{LOST}sb {LIGHT} §Power 1": "missing-property: 'Power' of 'StructureWallLight' cannot be written",
    f"lbs r0 {LIGHT} 0 §Quantity Sum": "missing-property: 'StructureWallLight' has no slots",
    "s d0 §Temperature 1": "missing-property: 'Temperature' cannot be written on any prefab",
    "s db §Power 1": "missing-property",
    "s db §PressureOutput 1": "missing-property: no host of a chip can write this",
    "l r0 d0:0 §Setting": "missing-property: a network has no 'Setting'",
    "l r0 db PressureOutput;s §d2 On 1;s d2 Lock 1": "missing-pin: this uses pin 2, but a chip in a machine",
    "move r0 6;§s dr0 On 1": "missing-pin",
    "l r0 db PressureOutput;s §db:0 Channel0 r0": "ignored-connection",
    f'lbn r0 {LIGHT} HASH("Hall") On §Count': "named-count",
    "s d0 On 1;§s d0 On 0": "same-tick",
    "l r0 d1 On;s d0 On r0;seqz r0 r0;§s d0 On r0": "same-tick",
    'l r0 d0 On;§seq r0 r0 HASH("ItemIronIngot")': "hash-mismatch",
    "s d0 Mode 1;§s d0 PressureInternal 5;s d0 On 1": "vent-reset",
    "up:;s d0 Mode 1;§s d0 PressureInternal 5;s d0 On 1;top:;yield;bdns d0 up;j top": "vent-reset",
    "yield;" * 128 + "§yield": "editor-limit: this script has 129 lines",
    f"#{'x' * 80};" * 50 + "§yield": "editor-limit: this script has 4155 bytes",
    f"move r0 {'0' * 82}§1": "editor-limit: this script has code past column 90",
    'move r0 HASH("K§üche")': "editor-limit: this script has a character on line 1 that is not ASCII",
}
SOUND = [
    "again:\u200b;s d0 On 1\u200b # für;yield;j again",
    "alias x d0;s x On 1;alias x r0;move x 1",
    "j setup;top:;s fan On 1;yield;j top;setup:;alias fan d0;j top",
    "top:;yield;j top;s fan On 1;alias fan d0",
    "alias dFan d0;alias other dFan;s other On 1",
    "move r0 1;alias pin dr0;alias cell rr0;l cell pin On;s d0 Setting r1",
    "move r0 1;move r1 2;move rrr0 5;s d0 Setting r2",
    "l r0 db PressureOutput;slt r0 r0 3000;s db Mode r0;yield;j 0",
    "l r0 d0 On;beqz r0 skip;move r1 1;skip:;beqz r0 9;s d1 On r1",
    "push r0;pop r0;move r1 sp",
    "top:;jal a;j top;a:;push ra;jal b;pop ra;j ra;b:;yield;j ra",
    "top:;jal a;j top;a:;move r9 ra;jal b;j r9;b:;yield;j ra",
    "top:;yield;jal a;jal b;j top;a:;bdns d0 top;j ra;b:;j ra",
    "move ra set;j ra;use:;s d0 On r1;hcf;set:;move r1 1;j use",
    "top:;yield;move r0 0;next:;add r0 r0 1;blt r0 40 next;j top",
    "define X nan;define Unused Other;s d0 Setting X",
    "define On 28;s d0 On 1",
    "brgtz 1 end;yield;end:",
    f'sbn {LIGHT} HASH("ItemIronIngott") On 1;sb 123456 On 1',
    "bdnvs d0 Temperature 1;s d0:0 Channel0 1",
    "s d0 On 1;s d0 On 1;l r0 d2 On;s d1 On r0;s d1 On r0",
    "top:;yield;l r0 d1 On;beqz r0 top;s d0 Mode 1;s d0 PressureInternal 5;s d0 On 1;j top",
    "",
]


def findings(ic11, script, options=""):
    text = script.replace(";", "\n").replace("§", "")
    result = ic11(f"check a.ic10 --diagnostics json {options}", {"a.ic10": text})
    found = json.loads(result.err)
    assert result.status == any(each["severity"] == "error" for each in found)
    return found


def the_finding(ic11, script):
    (found,) = findings(ic11, script)
    before = script.partition("§")[0].split(";")
    assert (found["line"], found["column"]) == (len(before), len(before[-1]) + 1)
    return found


@pytest.mark.parametrize("script", ERRORS)
def test_errors(ic11, script):
    found = the_finding(ic11, script)
    assert found["severity"] == "error" and ERRORS[script] in found["message"]


@pytest.mark.parametrize("script", SLIPS, ids=lambda script: script[-60:])
def test_warnings(ic11, script):
    found = the_finding(ic11, script)
    assert found["severity"] == "warning" and f"{found['name']}: {found['message']}".startswith(SLIPS[script])
    assert not any(c in note["message"] for note in found["notes"] for c in ("();", "by_id"))
    assert findings(ic11, script, f"-Wno-{found['name']}") == []
    assert [each["severity"] for each in findings(ic11, script, "-Werror")] == ["error"]


@pytest.mark.parametrize("script", SOUND)
def test_a_sound_script_draws_nothing(ic11, script):
    assert findings(ic11, script) == []


def test_every_warning_of_scripts_has_a_case():
    of_scripts = {name for name, summary in WARNINGS.items() if summary.startswith("in IC10")}
    assert of_scripts and of_scripts <= {expected.partition(":")[0] for expected in SLIPS.values()}


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize("place", ["", "Input", "Input2", "Output", "Output2"])
@pytest.mark.parametrize(("use", "prefix"), [("l r0 d0 ", ""), ("push LogicType.", "LogicType.")])
def test_a_renamed_gas_is_given_its_new_name(ic11, command, place, use, prefix):
    result = ic11(f"{command} a.ic10", {"a.ic10": f"{use}RatioVolatiles{place}"})
    causes = result.err.count(f"the game has renamed it to '{prefix}RatioMethane{place}'")
    assert (result.status, causes) == (1, 1 if command == "check" else 2)


def test_analyzers_are_reported_on_request(ic11):
    script = 'lb r0 HASH("StructurePipeAnalysizer") Pressure Sum'
    assert findings(ic11, script) == []
    assert [each["name"] for each in findings(ic11, script, "-Wanalyzer-off")] == ["analyzer-off"]


def test_every_bad_line_is_reported(ic11):
    assert [each["line"] for each in findings(ic11, "mv r0 1;s d0 on 1;" * 30)] == [*range(1, 61)]


def test_an_odd_space_between_words_is_blamed(ic11):
    assert "editor-limit" in [each["name"] for each in findings(ic11, "move\N{EM SPACE}r0 1")]


def test_the_host_and_the_limits_may_be_given(ic11):
    found = findings(ic11, "s d2 On 1;clr db", "--host device --max-lines 1")
    assert [each["name"] for each in found] == ["missing-pin", "editor-limit", None]


def test_a_huge_script_is_refused(ic11):
    (found,) = findings(ic11, "yield;" * (quotas.SCRIPT_LINES + 1))
    assert "too long to check" in found["message"]


def test_run_shows_the_errors_and_runs_as_before(ic11):
    good, bad = (ic11("run a.ic10", {"a.ic10": f"yield\ns d0 On 1\nj 0\ns d0 {name} 1"}) for name in ("On", "on"))
    assert (bad.status, bad.out, good.err) == (0, good.out, "")
    assert bad.err.startswith("a.ic10:4:6: error: the chip would fault here")


def test_a_folder(ic11):
    files = {
        "s/a.ic10": "j nowhere",
        "s/b.txt": "alias fan d0\ns fan on 1",
        "s/Fan/instruction.xml": "<InstructionData><Instructions>\ns d0 On r0</Instructions></InstructionData>",
        "s/Bad/instruction.xml": "<InstructionData>",
        "s/c.c": "void main(void) { d0.Onn = 1; }",
        "s/d.h": "not C",
        "s/notes.txt": "Remember the milk",
        "s/mnemonics.txt": "add\nsub\nmul",
        "s/picture": b"\x89PNG\x00\xff",
        "s/.git/e.ic10": "nonsense",
    }
    status, out, err = ic11("check s s/a.ic10 gone.ic10 ic11.toml", files)
    assert (status, out) == (1, "7 files: 6 errors, 1 warning\n")
    assert f"{Path('s/Fan/instruction.xml')}:2:9: warning" in err and "cannot read 'gone.ic10'" in err


def test_a_folder_must_hold_something_and_not_too_much(ic11, monkeypatch):
    assert "there is no IC10 script or C file in 's'" in ic11("check s", {"s/a.md": "", "s/b.md": ""}).err
    monkeypatch.setattr(quotas, "FOLDER_ENTRIES", 1)
    status, out, err = ic11("check s a.ic10", {"a.ic10": "yield"})
    assert (status, out) == (1, "1 file: 1 error, 0 warnings\n") and "more than the limit of 1 files" in err
    assert ic11("check").status == 2


PARTS = {"main.c": "int f(void);\nvoid main(void) { d0.On = f(); }", "f.c": "int f(void) { int unused; return 1; }"}


def test_the_parts_of_a_c_program_are_linked(ic11):
    assert ic11("check .", PARTS)[:2] == (0, "2 files: 0 errors, 1 warning\n")
    assert ic11("check f.c")[:2] == (0, "1 file: 0 errors, 1 warning\n")
    assert ic11("check f.c -Werror").status == ic11("check main.c").status == 1


def test_a_source_of_a_project_is_checked_as_its_chip(ic11):
    project = 'format = 1\n[chips.a]\nsources = ["a.c"]\ndefines = { LEVEL = 1 }'
    assert ic11("check a.c", {"a.c": "void main(void) { d0.On = LEVEL; }"}).status == 1
    assert ic11("check a.c", {"ic11.toml": project}).status == 0


def test_a_c_program_must_fit(ic11):
    result = ic11("check a.c --max-lines 1", {"a.c": "void main(void) { d0.On = 1; d1.Lock = 0; }"})
    assert result.status == 1 and "a.c: the program needs 2 lines" in result.err


@pytest.mark.parametrize(
    ("script", "name", "words"),
    [
        (f'sbn {VENT} HASH("Airlock vent") On 1', "absent-name", 'did you mean "Airlock Vent"?'),
        (f'{LOST}define N HASH("Airlock vent");sbn -1129453144 N On 1', "absent-name", '"Airlock Vent"'),
        (f'move r0 HASH("Airlock vent");sbn {VENT} r0 On 1', "absent-name", '"Airlock Vent"'),
        (f"top:;yield;j top;sb {LIGHT} On 1", "absent-prefab", "no StructureWallLight"),
        ("sd 6878 On 1", "absent-id", "the nearest is 6887"),
        ("define V 6878;s V On 1", "absent-id", "the nearest is 6887"),
    ],
)
def test_a_script_is_held_against_a_save(ic11, script, name, words):
    Path("world.xml").write_text(world(thing(6887, "StructureActiveVent", "Airlock Vent")), encoding="utf-8")
    (found,) = findings(ic11, script, "--save world.xml")
    assert found["name"] == name and words in found["message"]
    mended = script.replace("vent", "Vent").replace("6878", "6887").replace(LIGHT, VENT)
    assert findings(ic11, mended, "--save world.xml") == []


def test_c_is_held_against_a_save(ic11):
    files = {"world.xml": world(), "a.c": 'void main(void) { all("StructureWallLight").On = 1; }'}
    assert "[-Wabsent-prefab]" in ic11("check a.c --save world.xml", files).err
