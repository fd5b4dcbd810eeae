"""The IR's printer, parser and verifier."""

import pytest

from ic11.diagnostics import CompileError
from ic11.ir.cloning import clone_program
from ic11.ir.parser import parse_program
from ic11.ir.printer import format_program
from ic11.ir.verifier import InvalidProgram, verify

EVERY_FORM = """\
host device
reserve 8
pin db "StructureFiltration"
pin 0 "StructureGasSensor"
setting.int $limit = 5
global @table[3] = -0.5, &twice, @table+1

function &main -> 0
  local @scratch[3]
b0:
  %0 = l.pin:1 0, Channel0
  %1 = lbn 7, -8, Temperature, Average
  store @scratch+2, nan
  %2 = call &twice, $limit
  %3 = asm "ror %0 %1 3", "r", "r9", %2
  print "%d; \\"%g\\"\\n", %3, %1
  branch %0, b1(inf), b1(undefined)
b1(%4):
  return

function &twice -> 1
b0(%0):
  %1 = mul.int %0, 2
  return %1
"""


def test_text_survives_parsing_and_cloning():
    program = parse_program(EVERY_FORM)
    verify(program)
    assert format_program(program) == EVERY_FORM
    assert format_program(clone_program(program)) == EVERY_FORM


def test_malformed_text_is_refused_at_its_line():
    with pytest.raises(CompileError, match=r"<ir>:3:3: error: malformed IR: 'jmp'"):
        parse_program("function &main -> 0\nentry:\n  jmp entry\n")


@pytest.mark.parametrize(
    ("body", "line", "problem"),
    [
        ("yield", 3, "yield cannot end a block"),
        ("return\nreturn", 3, "return is in the middle of a block"),
        ("%x = add 1\nreturn", 3, "add has the wrong number of arguments"),
        ("jump entry", 3, "jump enters the entry block or leaves the function"),
        ("jump next(1)\nnext:\nreturn", 3, "jump passes the wrong number of values"),
        ("return 1", 3, "return passes the wrong number of results"),
        ("call &f, 1\nreturn\nfunction &f -> 0\nstart:\nreturn", 3, "call does not match the signature of f"),
        ("call &main\nreturn", 3, "main is not part of the program here"),
        ("%x = abs %y\n%y = rand\nreturn", 3, "abs uses a value that is not defined on every path"),
        (
            "branch 1, arm, join\narm:\n%x = rand\njump join\njoin:\nsleep %x\nreturn",
            8,
            "sleep uses a value that is not defined on every path",
        ),
        (
            "store @other, 1\nreturn\nfunction &f -> 0\nlocal @other[1]\nstart:\nreturn",
            3,
            "other is not part of the program here",
        ),
    ],
)
def test_the_verifier_names_the_problem_and_its_line(body, line, problem):
    with pytest.raises(InvalidProgram) as raised:
        verify(parse_program(f"function &main -> 0\nentry:\n{body}\n"))
    assert (raised.value.span.line, raised.value.problem) == (line, problem)
