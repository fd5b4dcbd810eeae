"""What only the back end can find wrong with a program."""

import pytest

from ic11 import CompileError, Options, compile_source

USE = "void main(void) { d0.Setting = ++cells[d0.On > 0]; "


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (f"int cells[600];\n{USE}}}", {}, "<source>:1:5: error: the program needs 600 cells of the stack"),
        (f"int cells[300];\n{USE}db.memory[0] = 1; }}", {}, "<source>:1:5: error: the program needs 556 cells"),
        (f"int cells[30];\n{USE}\nclear(db); }}", {}, "<source>:3:1: error: clear(db) would wipe"),
        (
            "volatile const num tiny = 1e-200;\nvoid main(void) { d0.Setting = tiny; }",
            {},
            "<source>:1:20: error: IC10 has no way to write the value of the setting 'tiny'",
        ),
        (
            "void main(void) { d0.On = 1; d1.Open = 0; }",
            {"max_lines": 1},
            "error: the program needs 2 lines, 1 more than the limit of 1",
        ),
        (
            "void main(void) { d0.On = 1; d1.Open = 0; }",
            {"max_bytes": 18},
            "error: the program needs 19 bytes, 1 more than the limit of 18",
        ),
        (
            f'void main(void) {{ asm("sleep {"0" * 90}1"); }}',
            {},
            "<source>:1:19: error: this becomes a line of 97 columns, over the limit of 90",
        ),
    ],
)
def test_refusal(source, options, message):
    with pytest.raises(CompileError) as raised:
        compile_source(source, Options(**options))
    assert message in str(raised.value)


def test_functions_that_never_run_at_once_share_cells():
    function = "void {0}(void) {{ int cells[400] = {{0}}; cells[d0.On > 0] = 1; d1.Setting = cells[d0.Open > 0]; }}"
    source = function.format("a") + function.format("b") + "void main(void) { a(); b(); }"
    assert compile_source(source).stack_cells == 401
