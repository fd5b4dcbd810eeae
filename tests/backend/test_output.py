"""What the back end makes of the C files in `cases/`.

The folder names the module that is on show. A file's comments give its options, and patterns that its output `shows`
or `lacks`. `x.ic10` is the whole output; `--update` rewrites it. Every case is also run beside its source.
"""

import json
import re
from pathlib import Path

import pytest

from ic11.compiler import compile_source, verify_sources
from ic11.diagnostics import read_source
from ic11.options import Options
from ic11.validation.check import Effort

CASES = sorted((Path(__file__).parent / "cases").glob("*/*.c"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_output(case, golden):
    source = read_source(case)
    remarks = re.findall(r"^// (options|shows|lacks): (.*)$", source.text, re.MULTILINE)
    options = Options(**next((json.loads(text) for kind, text in remarks if kind == "options"), {}))
    compilation, verdict = verify_sources([source], options, Effort(worlds=8, steps=4000, effects=80))
    assert verdict.effects
    expected = {pattern: kind == "shows" for kind, pattern in remarks if kind != "options"}
    assert expected
    assert {pattern: bool(re.search(pattern, compilation.text, re.MULTILINE)) for pattern in expected} == expected
    golden(case.with_suffix(".ic10"), compilation.text)


@pytest.mark.parametrize(("host", "rounds"), [("housing", False), ("device", True)])
def test_only_a_machine_rounds_an_index_into_its_own_memory(host, rounds):
    """There 1 is added to it first, and 0.5 and 1.5 round differently."""
    program = "void main(void) { d1.Setting = db.memory[(int)round(d0.Pressure)]; }"
    assert ("round" in compile_source(program, Options(host=host)).text) == rounds
