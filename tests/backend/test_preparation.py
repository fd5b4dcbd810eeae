"""The back end's optional passes over SSA, on the files in `prepared/`.

The folder names the pass. `x.ir` is its input and `x.out` its output; `--update` rewrites that. A case named
`declines_…` shows where the pass would be unsound, and must come out unchanged. Every case also goes through the whole
back end for both hosts, and runs on the chip beside its input.
"""

from pathlib import Path

import pytest

from ic11.analysis.facts import Facts
from ic11.backend import generate
from ic11.backend.context import Context
from ic11.ir.parser import parse_program
from ic11.ir.passes import run_passes
from ic11.ir.printer import format_program
from ic11.validation.runs import compare_text, run_reference
from ic11.validation.thresholds import find_thresholds

CASES = sorted((Path(__file__).parent / "prepared").glob("*/*.ir"))
PASSES = {each.name: each for each in generate.PREPARE}
for_each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")


def read(case, host="housing"):
    program = parse_program(case.read_text(encoding="utf-8"))
    program.host = host
    return program


@for_each_case
def test_pass(case, golden):
    program, rewrite = read(case), PASSES[case.parent.name]
    context = Context(Facts.of(program))
    run_passes([generate.place_storages] * (rewrite is generate.roll_stores), program, context)
    before = format_program(program)
    changed = run_passes([rewrite], program, context)
    assert changed != case.stem.startswith("declines")
    if changed:
        golden(case.with_suffix(".out"), format_program(program))
    else:
        assert format_program(program) == before


@for_each_case
@pytest.mark.parametrize("host", ["housing", "device"])
def test_the_chip_does_the_same(case, host):
    source, program = read(case, host), read(case, host)
    text = "\n".join(generate.generate(program, Context(Facts.of(program))).text.lines)
    references = [run_reference(source, find_thresholds(source), seed, 4000, 100) for seed in range(8)]
    assert any(reference.is_binding for reference in references)
    assert [compare_text(reference, text) for reference in references] == [None] * len(references)


def test_drop_roundings_keeps_that_of_an_index_into_a_machines_own_memory(results):
    """`peek` would round the index plus one, and 3.5 goes up where 2.5 goes down."""
    source = """void main(void) {
        db.memory[2] = 20;
        db.memory[3] = 30;
        yield();
        d1.Setting = db.memory[(int)round(d0.Setting)];
    }"""
    assert results(source, 2.5, host="device") == [20]
