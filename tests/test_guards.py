"""What `guards.py` takes out. The run itself is too long for every change."""

import ast
from pathlib import Path

import pytest

from guards import MARK, removals

MARKED = [
    path
    for path in sorted((Path(__file__).parent.parent / "ic11").rglob("*.py"))
    if MARK in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize(
    ("marked", "without"),
    [
        (
            "if a or not b:  # Guard: why\n    return",
            ["if False or not b:\n    return", "if a or not True:\n    return"],
        ),
        ("# Guard: why,\n# at length\nif a and b:\n    go()", ["if True and b:\n    go()", "if a and True:\n    go()"]),
        ("if a:  # Guard: why\n    return go()", ["if True:\n    return go()"]),
        ("match x:\n    case 1 if a:  # Guard: why\n        go()", ["match x:\n    case 1 if True:\n        go()"]),
        ("return (\n    a\n    and b  # Guard: why\n)", ["return a and True"]),
        ("x = [\n    a\n    for a in b\n    if c  # Guard: why\n]", ["x = [a for a in b if True]"]),
        ("a.integer = False  # Guard: why", ["pass"]),
        ("text = '# Guard: in a string'", []),
    ],
)
def test_removals(marked, without):
    assert [each.source for each in removals(marked)] == [ast.unparse(ast.parse(each)) for each in without]


def test_every_mark_in_the_source_is_on_something_that_can_be_taken_out():
    assert all([*removals(path.read_text(encoding="utf-8"))] for path in MARKED)
