"""The self-checking C programs in `programs/`, on the chip."""

from pathlib import Path

import pytest

from ic11 import Options, compile_files
from ic11_emulator import Base

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.c"))
VARIANTS = {
    "O0": {"level": "0"},
    "O2": {},
    "O2-device": {"host": "device"},
    "no-expr-opt": {"fold_expressions": False},
    "no-var-opt": {"propagate_variables": False},
}


@pytest.mark.parametrize(
    ("program", "variant"),
    [
        pytest.param(program, variant, id=f"{program.stem}-{variant}")
        for program in PROGRAMS
        for variant in VARIANTS
        if (program.stem, variant) != ("ic11_handles", "O2-device")  # It needs a housing to talk to.
    ],
)
def test_every_assertion_holds(program, variant):
    compiled = compile_files([program], Options(probes=True, max_lines=9999, max_bytes=999999, **VARIANTS[variant]))
    base = Base()
    prefab = "StructureFiltration" if compiled.host == "device" else "StructureCircuitHousing"
    chip = base.add_chip(compiled.text, prefab=prefab).chip
    chip.registers = [*(1000.5 + index for index in range(16)), 0, -3.5]
    chip.stack = [-2000.5 - index for index in range(512)]
    outcomes = []
    for line, probe in compiled.probes.items():
        if probe.kind == "assert":
            chip.watch(line, probe.operands, lambda values, text=probe.text: outcomes.append((text, values[0] != 0)))
    while chip.state == "running" and base.ticks < 5000:
        base.run()
    assert (chip.state, chip.fault) == ("ended", None)
    assert outcomes
    assert [text for text, holds in outcomes if not holds] == []
