"""Programs that provoke the faults for which other compilers for this chip are known."""

from pathlib import Path

import pytest

from ic11.compiler import verify_sources
from ic11.diagnostics import read_source
from ic11.options import Options
from ic11.validation.check import Effort
from ic11_emulator.game.tables import INSTRUCTIONS

TRAPS = sorted((Path(__file__).parent / "traps").glob("*.c"))


@pytest.mark.parametrize("host", ["housing", "device"])
@pytest.mark.parametrize("level", ["0", "2", "z"])
@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap.stem)
def test_the_chip_does_what_the_source_says(trap, level, host):
    options = Options(level=level, host=host, max_lines=9999, max_bytes=999999)
    compilation, verdict = verify_sources([read_source(trap)], options, Effort(worlds=8, steps=5000, effects=120))
    used = [INSTRUCTIONS[line.split()[0]] for line in compilation.text.splitlines() if not line.startswith("#")]
    assert not any(instruction.deprecated or instruction.broken for instruction in used)
    assert verdict.effects >= 50
    assert sum(verdict.reached.values()) >= 0.85 * len(verdict.reached)
