"""Each pass, on the files in `cases/`.

The folder names the pass. `x.ir` is its input and `x.out` its output once dead code is gone; `--update` rewrites
that. A case named `declines_…` shows where the pass would be unsound, and must come out unchanged. Every case is
also run before and after the pass, and on the chip, both as the pass leaves it and as the whole pipeline does.
"""

from pathlib import Path

import pytest

from ic11.analysis.facts import Facts
from ic11.backend import context as backend
from ic11.backend.generate import generate
from ic11.ir.parser import parse_program
from ic11.ir.printer import format_program
from ic11.ir.verifier import verify
from ic11.optimize import pipeline
from ic11.optimize.cleanup.dead_code import remove_dead_code
from ic11.optimize.context import Context
from ic11.optimize.memory.image import set_tables_aside
from ic11.validation.runs import compare_program, compare_text, run_reference
from ic11.validation.thresholds import find_thresholds

CASES = Path(__file__).parent / "cases"
LISTED = [
    each
    for passes in (pipeline.PREPARE, pipeline.TIDY, pipeline.LOWER, *pipeline.STAGES, *pipeline.FINISH, pipeline.LAST)
    for each in passes
]
PASSES = {each.name: each for each in (*LISTED, *pipeline.AFTER_THE_FACTS) if each is not set_tables_aside}
"""That one needs its loaders run, which `test_loaders.py` does."""


@pytest.mark.parametrize("case", sorted(CASES.glob("*/*.ir")), ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_pass(case, golden):
    before, after, whole = (parse_program(case.read_text(encoding="utf-8")) for _ in range(3))
    verify(before)
    context = Context(after)
    all_facts(context.facts, after)  # So that the pass finds facts that it could leave stale.
    changed = context.run([PASSES[case.parent.name]])
    verify(after)
    assert all_facts(context.facts, after) == all_facts(Facts.of(after), after)
    if case.stem.startswith("declines"):
        assert not changed
        assert format_program(after) == format_program(before)
    else:
        assert changed
        Context(after).run([remove_dead_code])
        golden(case.with_suffix(".out"), format_program(after))

    references = [run_reference(before, find_thresholds(before), seed, 2000, 60) for seed in range(12)]
    assert any(reference.is_binding for reference in references)
    assert [compare_program(reference, after) for reference in references] == [None] * len(references)
    for text in map(finish, (after, whole)):
        assert [compare_text(reference, text) for reference in references] == [None] * len(references)


def all_facts(facts, program):
    blocks = [block for function in program.functions for block in function.blocks]
    return [facts.at(value, block) for block in blocks for each in block.instructions for value in each.uses()]


def finish(program):
    context = Context(program)
    pipeline.prepare(context)
    return "\n".join(generate(program, backend.Context(pipeline.optimize(context))).text.lines)


@pytest.mark.parametrize(("first", "second"), pipeline.ORDER, ids=lambda each: each.name)
def test_the_order_of_the_passes(first, second):
    assert second in LISTED[LISTED.index(first) + 1 :]


@pytest.mark.parametrize("name", PASSES)
def test_each_pass_is_shown_firing_and_declining(name):
    assert {case.stem.startswith("declines") for case in (CASES / name).glob("*.ir")} == {True, False}
