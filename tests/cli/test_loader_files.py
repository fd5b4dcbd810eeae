"""`--loader` on the command line."""

import io
import re
from pathlib import Path

import pyperclip
import pytest

from ic11.cli.terminal import watch


def program(count, last=0.5, scale=1):
    table = ", ".join(f"{n * n}.25" for n in range(count - 1))
    return {
        "a.c": f"const num t[] = {{{table}, {last}}};\n"
        f"void main(void) {{ d1.Setting = {scale} * t[(int)clamp(d0.Mode, 0, {count - 1})]; }}"
    }


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.fixture
def clipboard(monkeypatch):
    contents = []
    monkeypatch.setattr(pyperclip, "copy", contents.append)
    monkeypatch.setattr(pyperclip, "paste", lambda: contents[-1])
    return contents


def headings(texts):
    return [text.partition("\n")[0] for text in texts]


def test_the_parts_are_written_and_spare_ones_removed(ic11):
    status, out, err = ic11("compile a.c --loader -o out.ic10", program(300))
    assert (status, out) == (0, "")
    assert "(out.load1.ic10, out.load2.ic10, out.load3.ic10) must run on the chip" in err
    assert "are unchanged" in ic11("compile a.c --loader -o out.ic10", program(300, scale=2)).err
    assert "have CHANGED" in ic11("compile a.c --loader -o out.ic10", program(200)).err
    assert files() == ["a.c", "out.ic10", "out.load1.ic10", "out.load2.ic10"]


def test_a_file_that_is_no_loader_of_ours_is_not_removed(ic11):
    ic11("compile a.c --loader -o out.ic10", program(20) | {"out.load2.ic10": "yield"})
    assert "out.load2.ic10" in files()


@pytest.mark.parametrize("suffix", [".c", ".ic10", ".txt"])
def test_a_loader_replaces_only_a_loader(ic11, suffix):
    status, _, err = ic11(f"compile a.c --loader -o out{suffix}", program(20) | {f"out.load1{suffix}": "mine"})
    assert (status, files()) == (2, ["a.c", f"out.load1{suffix}"])
    assert f"would overwrite 'out.load1{suffix}'" in err


def test_loaders_need_a_file_to_lie_beside(ic11):
    status, _, err = ic11("compile a.c --loader -o .", program(20))
    assert (status, files()) == (2, ["a.c"])
    assert "cannot write loaders beside '.'" in err


def test_standard_output_cannot_hold_the_parts(ic11):
    status, out, err = ic11("compile a.c --loader", program(20))
    assert (status, out) == (2, "")
    assert "add -o OUT" in err


@pytest.mark.parametrize(("typed", "count"), [("\n\n", 2), ("S\n", 1)])
def test_copy_hands_over_one_part_at_a_time(ic11, clipboard, monkeypatch, typed, count):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    status, out, err = ic11("compile a.c --loader --copy", program(200))
    assert status == 0
    assert headings(clipboard) == [*(f"# ic11 loader {n + 1} of 2" for n in range(count)), "get r0 db 511"]
    assert out == clipboard[-1]
    assert "When its Setting is 1, press Enter for the next loader" in err


def test_copy_does_not_pass_over_a_part_when_the_input_ends(ic11, clipboard, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n"))
    status, _, err = ic11("compile a.c --loader --copy", program(200))
    assert (status, headings(clipboard)[-1]) == (1, "# ic11 loader 2 of 2")
    assert "loader 2 still on the clipboard" in err


def test_watch_hands_over_the_loaders_again_only_when_they_change(ic11, clipboard, monkeypatch, capsys):
    edits = [program(20, scale=2), program(20, last=7)]

    def save(_):
        if not edits:
            raise KeyboardInterrupt
        Path("a.c").write_text(edits.pop(0)["a.c"], encoding="utf-8")
        yield

    monkeypatch.setattr(watch, "_moments_to_look", save)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n\n"))
    err = ic11("compile a.c --loader --copy --watch", program(20)).err
    assert [text.startswith("#") for text in clipboard] == [True, False, False, True, False]
    assert re.findall(r"\) (must|are unchanged|have CHANGED)", err) == ["must", "are unchanged", "have CHANGED"]


@pytest.mark.parametrize("count", [250, 450])
def test_the_error_gives_the_size_with_loaders(ic11, count):
    err = ic11("compile a.c", program(count)).err
    lines, size = re.search(r"with --loader it fits: (\d+) lines, (\d+) bytes, and \d loaders", err).groups()
    assert ic11("compile a.c --loader -o a.ic10").err.startswith(f"{lines} of 128 lines, {size} of 4096 bytes")


@pytest.mark.parametrize("what", ["a.c --loader", "a.ic10 --loader", "a.load1.ic10 a.load2.ic10 a.ic10"])
def test_run_flashes_the_parts_in_order(ic11, what):
    ic11("compile a.c --loader -o a.ic10", program(200, last=77))
    status, out, _ = ic11(f"run {what} --set d0.Mode=999 --ticks 1")
    assert status == 0
    assert ".Setting = 77" in out


@pytest.mark.parametrize(
    ("what", "message"),
    [("a.ic10", "run the loaders first"), ("a.load2.ic10 a.ic10", "'poke -1 0 # run loader 1 first'")],
)
def test_run_tells_of_a_missing_part(ic11, what, message):
    ic11("compile a.c --loader -o a.ic10", program(200))
    status, _, err = ic11(f"run {what}")
    assert status == 1
    assert message in err


def test_run_tells_of_a_loader_after_its_program(ic11):
    ic11("compile a.c --loader -o a.ic10", program(20))
    assert "a.load1.ic10 is a loader; list the program last" in ic11("run a.ic10 a.load1.ic10").err


def test_verify_and_the_report_know_the_loaders(ic11):
    assert ic11("verify a.c --loader --worlds 4", program(200)).status == 0
    assert re.search(r"Loaders +2, of \d+, \d+ lines", ic11("compile a.c --loader -o a.ic10 --report").err)
