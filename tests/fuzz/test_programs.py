"""A short run of the fuzzer, the cases that long runs have found, and proof that it can find a fault."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from fuzz import campaign, oracle
from fuzz.census import PROVEN, proven_by
from fuzz.comparison import build, check, compare
from fuzz.configurations import Configuration, every_level_and_host
from fuzz.generator import generate
from fuzz.world import run_chip
from ic11.ir.operations import Op
from ic11.optimize.rules import simplify

pytestmark = pytest.mark.skipif(oracle.GCC is None, reason="the fuzzer's oracle is gcc, which is not on the PATH")

REGRESSIONS = sorted(Path(__file__).with_name("regressions").glob("*.c"))
LIMITER = """
void main(void) {
    while (true) {
        num level = db.Setting;
        if (d0.On) db.memory[2] = d1.Pressure;
        d0.Setting = level < 2 ? level : 2;
        yield();
    }
}
"""
LIMITER_BY_HAND = """start:
l r0 db Setting
l r1 d0 On
beqz r1 skip
l r1 d1 Pressure
poke 2 r1
skip:
slt r1 r0 2
select r0 r1 r0 2
s d0 Setting r0
yield
j start
"""


@pytest.mark.parametrize("first", range(0, 60, campaign.BATCH))
def test_generated_programs_behave_as_under_gcc(first):
    tally = campaign.run_batch(range(first, first + campaign.BATCH))
    assert [failure.headline for failure in tally.failures] == []
    assert tally.effects > 1000
    assert {"simplify", "form_selects", "number_values"} <= tally.fired.keys()


def test_programs_with_tasks_or_loaders_behave_as_under_gcc():
    tally = campaign.run_batch(range(15), tasks_or_loaders=True)
    assert [failure.headline for failure in tally.failures] == []
    assert tally.proven["tasks or loaders"] >= 10
    assert tally.proven.keys() == set(PROVEN)


def test_the_oracle_follows_the_rules_of_a_tick():
    source = """
        void wait(num seconds) { sleep(seconds); }
        void blink(int *count, num seconds) { d0.On = ++*count; wait(seconds); d1.On = seconds; }
        void main(void) {
            int count = 10;
            for (int i = 0; i < 2; i++) spawn(blink, &count, 1.1 - i * 2.1);
            d2.On = 1;
            yield();
            d2.On = 2;
        }
    """
    effects = (
        "d2.On = 1.0, d0.On = 11.0, d0.On = 12.0, yield, d2.On = 2.0, d1.On = -1.0, yield, yield, d1.On = 1.1, end"
    )
    for references in oracle.run_programs([source, source]):
        assert {(", ".join(map(str, each.effects)), each.tasks) for each in references} == {(effects, 2)}


def test_only_real_tasks_and_loaders_are_counted():
    source = "void idle(void) {} void main(void) { for (int i = 0; i < 0; i++) spawn(idle); d0.On = 1; }"
    (references,) = oracle.run_programs([source])
    assert proven_by(references, ()) == set()
    assert proven_by(references, ("a loader",)) == {"tasks or loaders", "loaders"}


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("", "", None),
        ("poke 9 5", "poke 9 6", "in world 1, effect 1 should be"),
        ("s db Setting 1", "", "broken loader"),
        ("s d0 On r0", "poke 9 0\ns d0 On r0", "after a restart"),
        ("get r0 db 511\nbreq r0 1 2\npoke -1 0", "", "unchecked loader"),
    ],
)
def test_the_oracle_catches_broken_loading(right, wrong, complaint):
    source = "void main(void) { d0.On = 5; }"
    parts = ("poke 9 5\npoke 511 1\ns db Setting 1", "get r0 db 511\nbreq r0 1 2\npoke -1 0\nget r0 db 9\ns d0 On r0")
    loader, text = (part.replace(right, wrong) for part in parts)
    finding = compare(source, oracle.run_programs([source])[0], text, "housing", [loader])
    assert finding is None if complaint is None else complaint in str(finding)


@pytest.mark.parametrize("path", REGRESSIONS, ids=lambda path: path.stem)
def test_regression(path):
    source = path.read_text(encoding="utf-8")
    (references,) = oracle.run_programs([source])
    assert any(reference.effects for reference in references)
    for configuration in filter(None, (Configuration.parse(source), *every_level_and_host(source))):
        assert check(source, references, configuration, Counter()) is None, configuration


def test_generated_programs_are_defined():
    runs = oracle.run_programs([generate(seed) for seed in range(100, 120)], strict=True)
    assert sum(trace.ending == "done" for traces in runs for trace in traces) > 50


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("", "", None),
        ("slt r1 r0 2\nselect r0 r1 r0 2", "min r0 r0 2", "should be d0.Setting = 2.0, but the chip gives"),
        ("poke 2 r1", "poke 3 r1", "db.memory[3]"),
        ("yield", "yield\npoke 0 1", "db.memory[0]"),
        ("yield\n", "", "should be yield"),
        ("j start", "", "gives end"),
        ("j start", "jr 0", "is stuck"),
        ("j start", "hcf", "faults"),
        ("slt r1 r0 2", "add r0 r0 r5\nslt r1 r0 2", "should be d0.Setting"),
        ("skip:", "skip:\nl r0 db Setting", "wrong effect"),
        ("l r1 d0 On", "l r1 d0 On\nl r1 d0 On", "reads d0.On 2 times"),
        ("beqz r1 skip\nl r1 d1 Pressure\npoke 2 r1", "l r2 d1 Pressure\nbeqz r1 skip\npoke 2 r2", "reads d1.Pressure"),
    ],
)
def test_the_oracle_catches_broken_output(limiter_references, right, wrong, complaint):
    finding = compare(LIMITER, limiter_references, LIMITER_BY_HAND.replace(right, wrong), "housing")
    assert finding is None if complaint is None else complaint in str(finding)


@pytest.fixture(scope="module")
def limiter_references():
    return oracle.run_programs([LIMITER])[0]


@pytest.mark.parametrize(
    ("access", "guard"), [("d5 Pressure", "connected(d5)"), ("9001 Pressure", "can_load(by_id(9001), Pressure)")]
)
def test_a_read_outside_its_guard_faults(access, guard):
    reading = "d5.Pressure" if "d5" in access else "by_id(9001).Pressure"
    source = f"void main(void) {{ while (1) {{ if ({guard}) d0.Setting = {reading}; yield(); }} }}"
    (references,) = oracle.run_programs([source])
    check, read, write = f"bdnvl {access} 3" if "can" in guard else "bdns d5 3", f"l r0 {access}", "s d0 Setting r0"
    assert compare(source, references, f"{check}\n{read}\n{write}\nyield\nj 0", "housing") is None
    endings = [run_chip(f"{read}\n{check}\n{write}\nyield\nj 0", "housing", each, source).ending for each in references]
    assert all("is missing in this tick" in ending for ending in endings)


def test_a_folded_setting_is_noticed():
    source = "volatile const int gain = 7000;  // Edited to 3\nvoid main(void) { d0.On = gain; }"
    (references,) = oracle.run_programs([source])
    assert compare(source, references, "define gain 7000\ns d0 On gain", "housing") is None
    assert "should be d0.On = 3.0" in str(compare(source, references, "define gain 7000\ns d0 On 7000", "housing"))


def test_the_source_stops_at_its_own_fault():
    (references,) = oracle.run_programs(["void main(void) { d0.On = 1; d0.On = d0.slot[-1].Open; d0.On = 2; }"])
    assert {(len(reference.effects), reference.ending) for reference in references} == {(1, "fault")}


def test_a_broken_rule_is_found_and_reduced(monkeypatch):
    monkeypatch.setitem(simplify._RULES, Op.ABS, lambda magnitude, site: magnitude.args[0])
    source = """
        int scale = 3;
        num twice(num x) { return x * 2; }
        void main(void) {
            for (int i = 0; i < 9; i++) {
                d1.On = i > scale;
                d0.Setting = twice(abs(d0.Pressure)) + 1;
            }
        }
    """
    configuration = Configuration("2", "housing", ("--no-verify",))
    finding = check(source, oracle.run_programs([source])[0], configuration, Counter())
    assert finding.kind == "wrong effect"
    reduced = campaign.reduce_failure(campaign.Failure(0, source, configuration, finding), seconds=4)
    assert reduced.finding.kind == "wrong effect"
    assert "abs(" in reduced.source
    assert len(reduced.source.split()) < len(source.split())


def test_the_oracle_refuses_a_false_assumption():
    with pytest.raises(oracle.Undefined, match="assumption"):
        oracle.run_programs(["void main(void) { assume(d0.On == 2); }"])


def test_the_strict_oracle_refuses_a_missing_result():
    with pytest.raises(oracle.Undefined, match="return"):
        oracle.run_programs(["int nothing(void) {} void main(void) { d0.On = nothing(); }"], strict=True)


def test_overruling_changes_the_output():
    source = "void main(void) { for (int i = 0; i < 6; i++) pin(i).Setting = d0.On ? d0.Ratio : i; }"
    outputs = {build(source, Configuration("z", "housing", (), seed), Counter()).text for seed in range(12)}
    assert len(outputs) > 1


def test_a_campaign_runs_in_several_processes(tmp_path):
    options = ["--seeds", "0:2", "--jobs", "2", "--failures", tmp_path]
    command = [sys.executable, "-m", "tests.fuzz", "programs", *options]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines()[-1].startswith("2 programs, ")
