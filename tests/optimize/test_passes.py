"""Each pass, on the files in `cases/`.

The folder names the pass. `x.ir` is its input and `x.out` its output once dead code is gone; `--update` rewrites
that. A case named `declines_…` shows where the pass would be unsound, and must come out unchanged. Every case is
also run before and after the pass, and on the chip.
"""

from pathlib import Path

import pytest

from ic11.backend.generate import generate
from ic11.ir.choices import Choices
from ic11.ir.parser import parse_program
from ic11.ir.printer import format_program
from ic11.ir.verifier import verify
from ic11.optimize import pipeline
from ic11.optimize.cleanup.dead_code import remove_dead_code
from ic11.optimize.context import Context
from ic11.validation.runs import compare_program, compare_text, run_reference
from ic11.validation.thresholds import find_thresholds

CASES = Path(__file__).parent / "cases"
PASSES = {
    rewrite.__name__: rewrite
    for passes in (pipeline.PREPARE, pipeline.TIDY, *pipeline.STAGES, *pipeline.FINISH, pipeline.LAST)
    for rewrite in passes
}


@pytest.mark.parametrize("case", sorted(CASES.glob("*/*.ir")), ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_pass(case, golden):
    before, after = (parse_program(case.read_text(encoding="utf-8")) for _ in range(2))
    verify(before)
    changed = PASSES[case.parent.name](after, Context(after))
    verify(after)
    if case.stem.startswith("declines"):
        assert not changed
        assert format_program(after) == format_program(before)
    else:
        assert changed
        remove_dead_code(after, Context(after))
        golden(case.with_suffix(".out"), format_program(after))

    references = [run_reference(before, find_thresholds(before), seed, 2000, 60) for seed in range(12)]
    assert any(reference.is_binding for reference in references)
    assert [compare_program(reference, after) for reference in references] == [None] * len(references)

    context = Context(after)
    pipeline.prepare(context)
    pipeline.optimize(context)
    text = "\n".join(generate(after, context.facts, context.options, Choices()).text.lines)
    assert [compare_text(reference, text) for reference in references] == [None] * len(references)


@pytest.mark.parametrize("name", PASSES)
def test_each_pass_is_shown_firing_and_declining(name):
    assert {case.stem.startswith("declines") for case in (CASES / name).glob("*.ir")} == {True, False}
