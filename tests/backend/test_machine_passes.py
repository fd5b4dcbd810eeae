"""Each pass over machine code, on the files in `passes/`.

The folder names the pass. `x.code` is its input and `x.out` its output; `--update` rewrites that. A case named
`declines_…` shows where the pass would be unsound, and must come out unchanged. Every case is also run on the chip,
before and after the pass.
"""

import contextlib
from pathlib import Path

import pytest

from ic11 import CompileError, Options
from ic11.backend import generate
from ic11.backend.machine.parser import parse_code
from ic11.backend.machine.printer import format_code
from ic11.backend.text.emission import emit
from ic11.compiler import dump_machine_code
from ic11.diagnostics import read_source
from ic11.ir.nodes import Program
from ic11.ir.passes import PassContext, run_passes
from ic11.validation.recorder import Enough, World
from ic11_emulator.chip.chip import Chip

HERE = Path(__file__).parent
PASSES = {each.name: each for each in generate.SHORTEN}


def name_of(case):
    return f"{case.parent.name}/{case.stem}"


def effects_of(code):
    text = "\n".join(emit(generate.lay_out(code, Options()), Program(), Options()).lines)
    runs = []
    for seed in range(8):
        world = World(Program(), {}, seed, 60)
        chip = Chip(text, world)
        with contextlib.suppress(Enough):
            while chip.state == "running" and chip.ticks < 60:
                chip.tick()
        assert not chip.fault
        assert world.effects
        runs.append(world.effects)
    return runs


@pytest.mark.parametrize("case", sorted(HERE.glob("passes/*/*.code")), ids=name_of)
def test_pass(case, golden):
    before, after = (parse_code(case.read_text(encoding="utf-8")) for _ in range(2))
    run_passes([PASSES[case.parent.name]], after, PassContext())
    assert (format_code(after) == format_code(before)) == case.stem.startswith("declines")
    if not case.stem.startswith("declines"):
        golden(case.with_suffix(".out"), format_code(after))
    assert effects_of(after) == effects_of(before)


@pytest.mark.parametrize("name", PASSES)
def test_each_pass_is_shown_firing_and_declining(name):
    assert {case.stem.startswith("declines") for case in (HERE / "passes" / name).glob("*.code")} == {True, False}


@pytest.mark.parametrize(("first", "second"), generate.ORDER, ids=lambda each: each.name)
def test_the_order_of_the_passes(first, second):
    backwards = [*generate.PREPARE, *generate.SHORTEN][::-1]
    assert backwards.index(first) > backwards.index(second)


@pytest.mark.parametrize("case", sorted(HERE.glob("cases/*/*.c")), ids=name_of)
def test_printed_code_reads_back(case):
    text = dump_machine_code([read_source(case)], Options(probes=True))
    assert format_code(parse_code(text)) == text


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("", 1),
        ("a:\n  move r0 1", 1),
        ("a:\n  goto b", 2),
        ("a:\n  move r0\n  goto end", 2),
        ("a:\n  mvoe r0 1\n  goto end", 2),
        ("move r0 1", 1),
    ],
)
def test_malformed_code_is_refused_at_its_line(text, line):
    with pytest.raises(CompileError, match=f":{line}:\\d+: error: malformed machine code"):
        parse_code(text)
