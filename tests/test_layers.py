"""Each part of the compiler imports only those that it may."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BASE = {"diagnostics", "options"}
MAY_IMPORT = {
    "diagnostics": set(),
    "preprocess": BASE,
    "syntax": BASE | {"preprocess"},
    "semantics": BASE | {"preprocess", "syntax", "ir"},
    "ir": BASE,
    "analysis": BASE | {"ir"},
    "lower": BASE | {"preprocess", "syntax", "semantics", "ir", "analysis"},
    "optimize": BASE | {"ir", "analysis"},
    "lint": BASE | {"semantics", "ir", "analysis", "optimize"},
    "backend": BASE | {"ir", "analysis"},
    "validation": BASE | {"ir", "analysis", "optimize", "search"},
}


def imported_parts(folder):
    """The parts of `ic11` that the code in a folder imports."""
    names = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                names.update(f"{node.module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Import):
                names.update(f"{alias.name}." for alias in node.names)
    assert names
    return {name.split(".")[1] for name in names if name.startswith("ic11.")}


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_part_imports_only_those_before_it(part):
    assert imported_parts(ROOT / "ic11" / part) - {part} <= MAY_IMPORT[part]


def test_the_emulator_never_imports_the_compiler():
    assert imported_parts(ROOT / "emulator") == set()
