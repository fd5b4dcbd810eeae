"""`--library`, and finding the game's folder."""

import datetime
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import ic11.cli.terminal.watch as watching

pytestmark = pytest.mark.usefixtures("home")

ON = {"a.c": "void main(void) { d0.On = 1; }"}
OFF = {"a.c": "void main(void) { d0.On = 0; }"}
PROJECT = {"ic11.toml": 'format = 1\n[chips.one]\nsources = ["a.c"]\n[chips.two]\nsources = ["a.c"]\n', **ON}


def table(size):
    numbers = ", ".join(str(index**3 % 1009 + 0.37 * index + 0.5) for index in range(size))
    return {"a.c": f"const num t[] = {{{numbers}}};\nvoid main(void) {{ d0.Setting = t[(int)d1.Setting]; }}"}


def entries(game):
    roots = (ElementTree.parse(path).getroot() for path in game.glob("scripts/*/instruction.xml"))
    return {root.findtext("Title"): root.findtext("Instructions") for root in roots}


def edit(game, folder, tag, text):
    """As the game does: the other fields stay."""
    path = game / "scripts" / folder / "instruction.xml"
    tree = ElementTree.parse(path)
    tree.find(tag).text = text
    tree.write(path, encoding="utf-8")
    return path


def test_an_entry_has_the_games_fields_and_is_replaced(ic11, game):
    assert ic11("compile a.c --library Lamp", ON)[:2] == (0, "s d0 On 1\n")
    root = ElementTree.parse(game / "scripts/Lamp/instruction.xml").getroot()
    tags = "InstructionData DateTime GameVersion Title Description Author WorkshopFileHandle Instructions"
    assert [each.tag for each in root.iter()] == tags.split()
    epoch = datetime.datetime(1601, 1, 1, tzinfo=datetime.UTC)
    written = epoch + datetime.timedelta(microseconds=int(root.findtext("DateTime")) // 10)
    assert abs(datetime.datetime.now(datetime.UTC) - written) < datetime.timedelta(hours=1)
    assert ic11("compile a.c --library Lamp", OFF).status == 0
    assert entries(game) == {"Lamp": "s d0 On 0"}


def test_any_title_stays_text_and_has_a_folder_of_its_own(ic11, game):
    titles = ["..", ".", "../../x", "a/b", "a\\b", "a_b", "a:b", "CON", "nul.txt", "dot.", "dot", " dot ", "<&>]]>"]
    titles += ["Größe 温室", "no\u00a0break", "<!DOCTYPE", "😀" * 200, "x" * 199 + "a", "x" * 199 + "b", "/etc"]
    for files in (OFF, ON):
        for title in titles:
            assert ic11(["compile", "a.c", "--no-verify", f"--library={title}"], files).status == 0, title
    assert entries(game) == dict.fromkeys(titles, "s d0 On 1")
    assert len([path for path in game.parent.rglob("*") if path.is_file()]) == len(titles)
    for name in (path.name for path in (game / "scripts").iterdir()):
        assert name == name.strip(". ") and len(name.encode()) <= 255 and set(name).isdisjoint('<>:"/\\|?*')
        assert len(name.encode("utf-16-le")) // 2 < 70
        assert name.partition(".")[0].upper() not in ("CON", "NUL")


@pytest.mark.parametrize(
    ("title", "cause"), [("", "empty"), (" ", "empty"), ("a\nb", "U+000A"), ("\udcff", "U+DCFF"), ("x" * 201, "200")]
)
def test_what_is_no_title(ic11, game, title, cause):
    result = ic11(["compile", "a.c", "--library", title], ON)
    assert (result.status, result.out) == (2, "") and cause in result.err
    assert not any(game.iterdir())


@pytest.mark.parametrize(
    ("tag", "text", "cause"),
    [
        ("Author", "Ada", "ic11 did not write that"),
        ("Instructions", "s d0 On 2", "edited since"),
        ("Description", "My notes", "edited since"),
    ],
)
def test_the_players_entry_is_kept_and_nothing_is_written(ic11, game, tag, text, cause):
    ic11("compile a.c --library Lamp", ON)
    before = (path := edit(game, "Lamp", tag, text)).read_bytes()
    result = ic11("compile a.c --library Lamp -o out.ic10", OFF)
    assert result.status == 1 and cause in result.err
    assert path.read_bytes() == before and not Path("out.ic10").exists()


def test_an_unreadable_entry_is_kept(ic11, game):
    ic11("compile a.c --library Lamp", ON)
    (game / "scripts/Lamp/instruction.xml").write_bytes(b"<Instr")
    assert "cannot be read as an entry" in ic11("compile a.c --library Lamp").err
    assert (game / "scripts/Lamp/instruction.xml").read_bytes() == b"<Instr"


def test_a_published_entry_keeps_its_number(ic11, game):
    ic11("compile a.c --library Lamp", ON)
    edit(game, "Lamp", "Instructions", "s d0 On 1 \r\n")  # Saved again, unchanged.
    path = edit(game, "Lamp", "WorkshopFileHandle", "31337")
    assert ic11("compile a.c --library Lamp", OFF).status == 0
    assert ElementTree.parse(path).findtext("WorkshopFileHandle") == "31337"
    assert entries(game) == {"Lamp": "s d0 On 0"}


@pytest.mark.parametrize(("first", "second"), [("Lamp", "LAMP"), ("é/", "e\u0301/")])
def test_titles_that_some_system_takes_for_one(ic11, game, first, second):
    ic11(["compile", "a.c", "--library", first], ON)
    result = ic11(["compile", "a.c", "--library", second], OFF)
    assert result.status == 1 and "shares that folder" in result.err
    assert entries(game) == {first: "s d0 On 1"}


def test_loaders_come_and_go(ic11, game):
    assert ic11("compile a.c --loader --library Ore -o out.ic10", table(300)).status == 0
    files = {f"Ore (loader {path.stem[-1]})": path for path in Path().glob("out.load*")} | {"Ore": Path("out.ic10")}
    assert len(files) > 3
    assert entries(game) == {title: path.read_text(encoding="utf-8").rstrip("\n") for title, path in files.items()}
    assert "one is a loader" in ic11(["compile", "a.c", "--library", "Ore (loader 1)"], ON).err
    edit(game, "Ore (loader 2)", "WorkshopFileHandle", "7")
    result = ic11("compile a.c --loader --library Ore", table(20))
    assert result.status == 0 and "'Ore (loader 2)' is needed no more" in result.err
    assert {path.name for path in (game / "scripts").iterdir()} == {"Ore", "Ore (loader 1)", "Ore (loader 2)"}


def test_a_loader_that_cannot_be_deleted_is_reported(ic11, game, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "it is in use")

    ic11("compile a.c --loader --library Ore", table(20))
    monkeypatch.setattr(Path, "unlink", refuse)
    assert "cannot be deleted: it is in use" in ic11("compile a.c --library Ore", ON).err
    assert set(entries(game)) == {"Ore", "Ore (loader 1)"}


def test_a_program_that_is_titled_like_a_loader_stays(ic11, game):
    ic11(["compile", "a.c", "--library", "Ore (loader 1)"], ON)
    ic11("compile a.c --library Ore")
    assert set(entries(game)) == {"Ore", "Ore (loader 1)"}


def test_a_failed_write_leaves_no_folder(ic11, game):
    assert ic11("compile a.c --library Lamp -o missing/out.ic10", ON).status == 2
    assert not any(game.iterdir())


def test_build_titles_its_chips(ic11, game, tmp_path):
    assert ic11("build --library", PROJECT).status == 0
    assert ic11(["build", "--library", "--library-prefix", "Mars/"]).status == 0
    titles = [prefix + name for prefix in (f"{tmp_path.name} - ", "Mars/") for name in ("one", "two")]
    assert entries(game) == dict.fromkeys(titles, "s d0 On 1")
    assert ic11("build --library-prefix x").status == 2


def test_build_writes_all_or_nothing(ic11, game):
    ic11("build --library --library-prefix=", PROJECT)
    edit(game, "two", "Instructions", "yield")
    assert ic11("build --library --library-prefix=", OFF).status == 1
    assert entries(game) == {"one": "s d0 On 1", "two": "yield"}
    assert Path("build/one.ic10").read_bytes() == b"s d0 On 1\n"


def test_watching(ic11, game, monkeypatch):
    seen = []

    def moments(_):
        seen.append(entries(game))
        if len(seen) == 2:
            raise KeyboardInterrupt
        Path("a.c").write_text(OFF["a.c"], encoding="utf-8")
        yield

    monkeypatch.setattr(watching, "_moments_to_look", moments)
    assert ic11("compile a.c --library Lamp --watch", ON)[:2] == (130, "")
    assert seen == [{"Lamp": "s d0 On 1"}, {"Lamp": "s d0 On 0"}]


def test_without_the_game(ic11, home):
    result = ic11("compile a.c --library Lamp", ON)
    assert result.status == 1 and "My Games" in result.err and "--game-folder" in result.err
    assert "there is no folder 'typo'" in ic11("compile a.c --library Lamp --game-folder typo").err
    assert not home.exists() and not Path("typo").exists()


def test_the_option_outranks_the_search(ic11, game):
    assert ic11("compile a.c --library Lamp --game-folder other", {**ON, "other/setting.xml": ""}).status == 0
    assert (set(entries(Path("other"))), entries(game)) == ({"Lamp"}, {})
    assert "inside the game's folder" in ic11("compile a.c --library Lamp --game-folder other/scripts").err


def move(game, path):
    (game / "setting.xml").write_text(f"<SettingData><SavePath>{path}</SavePath></SettingData>", encoding="utf-8")


def test_the_setting_moves_the_folder(ic11, game, tmp_path):
    move(game, tmp_path / "moved")
    assert "the SavePath in" in ic11("compile a.c --library Lamp", ON).err
    (tmp_path / "moved").mkdir()
    assert ic11("compile a.c --library Lamp").status == 0
    assert (set(entries(tmp_path / "moved")), entries(game)) == ({"Lamp"}, {})


def test_proton_in_another_steam_library(ic11, home, tmp_path):
    drive = tmp_path / "disk/steamapps/compatdata/544550/pfx/drive_c"
    game, steam = drive / "users/steamuser/Documents/My Games/Stationeers", home / ".local/share/Steam/steamapps"
    for folder in (game, steam, drive / "Games/Base"):
        folder.mkdir(parents=True)
    listing = f'"libraryfolders" {{ "1" {{\n\t"path"\t\t"{(tmp_path / "disk").as_posix()}"\n}} }}'
    (steam / "libraryfolders.vdf").write_text(listing, encoding="utf-8")
    ic11("compile a.c --library One", ON)
    move(game, "C:\\Games/Base")
    ic11("compile a.c --library Two")
    assert (set(entries(game)), set(entries(drive / "Games/Base"))) == ({"One"}, {"Two"})


def test_a_plain_compile_imports_none_of_this(ic11):
    ic11("hash a", ON)
    script = "import sys, ic11.cli; ic11.cli.main(['compile', 'a.c']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "ic11.cli.commands.compile" in modules
    assert {"ic11.game_files", "ic11.lint.references", "platformdirs"}.isdisjoint(modules)
