"""`--fast-math` regroups `num` arithmetic, and never changes an integer result."""

import pytest

from ic11 import Options, compile_source


@pytest.mark.parametrize(
    ("body", "reading", "expected"),
    [
        ("int percent = d0.Setting; d1.Setting = percent * 255 / 100;", 100, 255),
        ("int n = d0.Setting; n *= 255; n /= 100; d1.Setting = n;", 100, 255),
        ("int n = d0.Setting; int wide = n * 255.0; d1.Setting = wide / 100;", 100, 255),
        ("int n = d0.Setting; d1.Setting = n > 5 ? n * 255 / 100 : 0;", 100, 255),
        ("int n = d0.Setting; d1.Setting = n * 255 / 100 + n * 255 % 100;", 100, 255),
        ("int n = d0.Setting; num rough = n * 255 / 100.0; d1.Setting = (rough > 0) * (n * 255 / 100);", 100, 255),
        ("int n = d0.Setting; d1.Setting = (n - 4503599627370496) * 7;", 2.0**52 + 1, 7),
        ("d1.Setting = (int)(d0.Setting * 255 / 100);", 100, 255),
        ("d1.Setting = floor(d0.Setting * 255 / 100);", 100, 255),
    ],
)
@pytest.mark.parametrize("level", ["2", "z"])
def test_an_integer_result_is_exact(body, reading, expected, level, results):
    assert results(f"void main(void) {{ {body} }}", reading, fast_math=True, level=level) == [expected]


def test_num_arithmetic_is_regrouped():
    source = "void main(void) { d1.Setting = d0.Setting * 255 / 100; }"
    assert "mul r0 r0 2.55\n" in compile_source(source, Options(fast_math=True)).text
