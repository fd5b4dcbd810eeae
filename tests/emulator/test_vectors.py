"""The conformance cases: a program, the ticks to run, and the state in which the game's chip would be."""

import json
import math
from pathlib import Path

import pytest

from ic11_emulator import Base
from ic11_emulator.game.editor import measure
from ic11_emulator.game.tables import INSTRUCTIONS

VECTORS = json.loads((Path(__file__).parent / "vectors.json").read_bytes())
HOSTS = {"housing": "StructureCircuitHousing", "device": "StructureAirConditioner"}


def cells(record):
    yield from record.get("registers", {}).items()
    yield from ((f"db.memory[{address}]", value) for address, value in record.get("stack", {}).items())


@pytest.mark.parametrize("case", VECTORS["cases"], ids=lambda case: case["name"])
def test_chip(case):
    base = Base()
    chip = base.add_chip(case["source"], prefab=HOSTS[case.get("host", "housing")]).chip
    for place, value in cells(case):
        base[place] = float(value)
    base.run(case["ticks"])

    expected = case["expect"]
    assert (chip.state, chip.line) == (expected["state"], expected["line"])
    assert (chip.fault and chip.fault.name) == expected.get("fault")
    tolerance = expected.get("tolerance", case.get("tolerance"))
    for place, value in cells(expected):
        if tolerance and math.isfinite(float(value)):
            assert base[place] == pytest.approx(float(value), rel=tolerance, abs=0), place
        else:
            assert repr(base[place]) == repr(float(value)), place


@pytest.mark.parametrize("case", VECTORS["editor"], ids=lambda case: case["name"])
def test_editor(case):
    size = measure(case["source"])
    assert (size.lines, size.bytes, size.longest, size.fits) == (
        case["lines"],
        case["bytes"],
        case["longest"],
        case["fits"],
    )


def test_the_cases_use_every_instruction():
    used = {line.split()[0] for case in VECTORS["cases"] for line in case["source"].split("\n") if line.split()}
    assert "add" in INSTRUCTIONS
    assert set(INSTRUCTIONS) <= used
