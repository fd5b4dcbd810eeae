"""A pointer that the back end keeps in an array of registers, or reads with `pop`, is still a pointer."""

import pytest

from ic11 import Options, compile_source
from ic11_emulator import Base

IN_REGISTERS = """
void main(void) {
    num cells[2] = {1};
    num *rows[2] = {cells};
    d1.Setting = rows[d0.Setting > 0] != 0;
}
"""
POPPED = """
num cells[9];
num *const rows[] = {cells, 0, cells, cells, 0, 0, 0, cells, 0, cells, 0, cells};
void main(void) {
    cells[(int)d0.Setting] = 7;
    d1.Setting = cells[(int)d0.Setting * 2];
    for (int i = 0; i < 12; i++) { d1.Setting = rows[i] != 0; yield(); }
}
"""
WRITTEN_THROUGH = """
int counts[] = {3, 141, 5926, 53, 58, 979, 323, 8462, 64, 33832, 795, 2};
void main(void) {
    int *rows[2] = {counts, counts + 5};
    rows[1] += d0.On > 0;
    d1.Setting = ++*rows[d0.Setting > 0];
}
"""


@pytest.mark.parametrize("level", "02z")
@pytest.mark.parametrize("host", ["housing", "device"])
@pytest.mark.parametrize(
    ("source", "expected"), [(IN_REGISTERS, [1]), (POPPED, [7, 1, 0, 1, 1, 0, 0, 0, 1, 0, 1, 0, 1])]
)
def test_it_is_not_null(results, source, expected, level, host):
    assert results(source, level=level, host=host, verify=False) == expected


def test_a_store_through_it_leaves_the_loaded_table_alone():
    compiled = compile_source(WRITTEN_THROUGH, Options(loader=True, verify=False))
    base = Base()
    pins = {0: base.add_device("sensor"), 1: base.add_device("display")}
    chip = base.add_chip("", pins).chip
    for text in (*compiled.loaders, compiled.text, compiled.text):
        chip.flash(text)
        base.run(3)
    assert pins[1]["Setting"] == 4
