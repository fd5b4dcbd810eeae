"""The examples in the README and the manual are real, and so is the output that they show.

A fenced block's info string says what becomes of it. Each page has an empty folder, and its blocks run in order.

    c             a whole program, which must compile
    c fragment    is not compiled
    ic10          directly after a whole program: exactly its output
    c main.c      any block whose info string ends in a file's name is saved as that file
    console       lines after `> ` are run, and the others are what they print; `...` alone stands for anything

`pytest --update` rewrites the output in the pages.
"""

import contextlib
import io
import os
import re
import shlex
from pathlib import Path

import pyperclip
import pytest

from ic11 import compile_source
from ic11.cli import main
from ic11.project.starter import starter_files

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "samples/README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(?P<info>.*)\n(?P<body>(?s:.*?))^```$", re.MULTILINE)


def printed_by(command):
    """Both streams, in the order in which a terminal shows them."""
    program, *words = shlex.split(command)
    if program == "cd":
        os.chdir(*words)
        return ""
    assert program == "ic11"
    screen = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with contextlib.redirect_stdout(screen), contextlib.redirect_stderr(screen):
        assert main(words) in (0, 1), command
    return "".join(f"{line.rstrip()}\n" for line in screen.buffer.getvalue().decode().splitlines())


def replay(transcript):
    _, *parts = re.split(r"(?m)^> (.*)\n", transcript)
    for command, shown in zip(parts[::2], parts[1::2], strict=True):
        printed = re.sub(rf"(?<=\w){re.escape(os.sep)}(?=\w+\.\w)", "/", printed_by(command))  # Windows' paths.
        yield f"> {command}\n{shown if shown.strip() == '...' else printed}"


def with_true_output(page, name):
    """The page, with what its examples really give."""
    pieces, position, output = [], 0, None
    for block in BLOCK.finditer(page):
        words, body = block["info"].split(), block["body"]
        between = page[position : block.start("body")]
        if words == ["ic10"] and output is not None and between.split() == ["```", "```ic10"]:
            body = output
        elif words == ["console"]:
            body = "".join(replay(body))
        output = None
        if words[:1] == ["c"] and "fragment" not in words:
            lines_above = "\n" * page.count("\n", 0, block.start("body"))  # So that an error has the page's line.
            output = compile_source(lines_above + body, name=name).text
        if words[1:] and "." in words[-1]:
            Path(words[-1]).write_text(body, encoding="utf-8")
        pieces += [between, body]
        position = block.end("body")
    return "".join([*pieces, page[position:]])


@pytest.fixture(autouse=True)
def surroundings(tmp_path, monkeypatch):
    clipboard = []
    monkeypatch.setattr(pyperclip, "copy", clipboard.append)
    monkeypatch.setattr(pyperclip, "paste", clipboard.pop)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_examples(path, golden):
    golden(path, with_true_output(path.read_text(encoding="utf-8"), path.name))


def test_wrong_output_is_noticed():
    page = "```c a.c\nvoid main(void) { d0.On = 1; }\n```\n\n```ic10\nwrong\n```\n```console\n> ic11 hash a\nwrong\n```"
    assert with_true_output(page, "") == page.replace("wrong", "s d0 On 1", 1).replace("wrong", "-390611389")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", path.read_text(encoding="utf-8")))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = path.parent / file if file else path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], file


def test_the_tutorial_shows_the_program_that_init_writes():
    assert starter_files()["main.c"] in (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
