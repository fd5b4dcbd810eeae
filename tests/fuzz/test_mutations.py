"""A short run of the mutation fuzzer, and proof that it notices a traceback and a hang."""

from random import Random

import pytest

from fuzz.mutation import TARGETS, Target, problem_of, run_mutations


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_never_a_traceback(name):
    assert [(crash.seed, crash.problem) for crash in run_mutations(name, range(100))] == []


@pytest.mark.parametrize("name", TARGETS)
def test_undamaged_input_is_accepted(name):
    """Or every mutant would stop at the same early error."""
    target = TARGETS[name]
    assert all(target.read(target.example(Random(seed))) for seed in range(12))


def test_a_traceback_is_noticed():
    assert problem_of(Target(".c", bytes, "", int), b"x").startswith("ValueError at ")


def test_a_hang_is_noticed():
    def spin(data):
        while True:
            pass

    assert problem_of(Target(".c", bytes, "", spin), b"", seconds=0.1) == "hang"
