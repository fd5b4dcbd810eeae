"""Each folder of `techniques/` has programs that want one rewrite, in different spellings.

A program opens with `// Lines: N`, its instructions at the default level. All of a folder must say the same.
"""

from pathlib import Path

import pytest

from ic11 import Options
from ic11.compiler import verify_sources
from ic11.diagnostics import read_source
from ic11.validation.check import Effort

FOLDERS = sorted((Path(__file__).parent / "techniques").iterdir())
PROGRAMS = [path for folder in FOLDERS for path in sorted(folder.glob("*.c"))]


def stated_lines(path):
    return int(path.read_text(encoding="utf-8").splitlines()[0].removeprefix("// Lines: "))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_three_spellings_state_one_size(folder):
    sizes = [stated_lines(path) for path in folder.glob("*.c")]
    assert len(sizes) >= 3
    assert len(set(sizes)) == 1


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_spelling_is_right_and_has_its_size(path):
    effort = Effort(worlds=8, steps=10_000, effects=300)
    compilation, verdict = verify_sources([read_source(str(path))], Options(device_aliases=False), effort)
    assert verdict.effects > 0
    assert compilation.size.lines == stated_lines(path)
