"""The routes that `lint/` finds hold every access that a run makes, with the right device and value."""

import contextlib

import pytest

from frontend.support import RecordingBus, lower
from fuzz.generator import generate
from ic11.ir.behavior import Unpredictable
from ic11.ir.interpreter import AssertionFailed, Interpreter
from ic11.ir.nodes import Constant, constant
from ic11.lint.knowledge import Knowledge
from ic11.lint.routes import use_of
from ic11.lint.study import Study
from ic11_emulator.game.faults import Fault


class Watcher(Interpreter):
    def __init__(self, program, reading):
        super().__init__(program, RecordingBus(reading), exact_zeros=False)
        self.bus.rand = lambda: reading / 2
        self.uses = set()

    def _perform(self, instruction, args, frame):
        super()._perform(instruction, args, frame)
        pairs = zip(instruction.args, args, strict=True)
        known = Knowledge({arg: constant(number) for arg, number in pairs if isinstance(number, float)})
        self.uses.add(use_of(instruction, known))


def parts_of(use):
    return use.target.number, use.target.name, use.written


def covers(found, real):
    pairs = zip(parts_of(found), parts_of(real), strict=True)
    return found.instruction is real.instruction and all(a is b or not isinstance(a, Constant) for a, b in pairs)


def missed(seed):
    """How many accesses were compared, and those that no route has."""
    source = generate(seed, seed % 2 == 1)
    if '#include "' in source:  # It has several files.
        return 0, []
    study = Study(lower(source))
    real = set()
    for reading in (0, 1):  # Any property may read so.
        watcher = Watcher(study.program, reading)
        with contextlib.suppress(Unpredictable, AssertionFailed, Fault):
            watcher.run(5000)
        real |= watcher.uses - {None}
    count, misses = 0, []
    for routes in filter(None, (study.routes, study.fine_routes)):
        if all(each.op.mnemonic == "asm" for each in routes.unfollowed()):
            uses = routes.uses()
            count += len(real)
            misses += [str(use.instruction.span) for use in real if not any(covers(each, use) for each in uses)]
    return count, misses


def test_a_task_may_change_a_local_that_another_has_lent():
    source = """int *lent;
    void other(void) { *lent = 2; }
    void owner(void) { int number = 1; lent = &number; yield(); pin(number).On = 1; }
    void main(void) { spawn(owner); spawn(other); }"""
    (use,) = Study(lower(source)).routes.uses()
    assert not isinstance(use.target.number, Constant)


@pytest.mark.parametrize("first", [0, 10])
def test_generated_programs(first):
    counts, misses = zip(*map(missed, range(first, first + 10)), strict=True)
    assert sum(counts) > 100
    assert not any(misses)
