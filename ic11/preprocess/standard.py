"""The standard headers that ic11 has. Their types and functions are builtins, so only macros are left to define.

Limits are those of a PC, so that a mask or a sentinel means what it does there. The chip's numbers stop short of
64 bits, so the 64-bit types have the chip's own.
"""

import sys

from ic11_emulator.game.limits import INTEGER_LIMIT

EXACT_WIDTHS = (8, 16, 32, 64)
STDINT_WIDTHS = {
    **{f"int{variety}{width}": width for variety in ("", "_least") for width in EXACT_WIDTHS},
    **{f"int_fast{width}": 8 if width == 8 else 64 for width in EXACT_WIDTHS},
    "intptr": 64,
    "intmax": 64,
}
"""The bits of each signed type of `<stdint.h>`, without its `_t`. A `u` in front gives its unsigned twin."""


def _limits(widths: dict[str, int]) -> dict[str, str]:
    macros: dict[str, str] = {}
    for name, width in widths.items():
        if width == 64:
            low, high, unsigned = f"(-{INTEGER_LIMIT - 1}LL)", f"{INTEGER_LIMIT - 1}LL", f"{INTEGER_LIMIT - 1}ULL"
        else:
            high = str(2 ** (width - 1) - 1)
            low, unsigned = f"(-{high} - 1)", f"{2**width - 1}{'U' * (width == 32)}"
        macros |= {f"{name}_MIN": low, f"{name}_MAX": high, f"U{name}_MAX": unsigned}
    return macros


def _literal_macros() -> dict[str, str]:
    suffixes = {"INT32": "", "UINT32": "U", "INT64": "LL", "UINT64": "ULL", "INTMAX": "LL", "UINTMAX": "ULL"}
    suffixes |= dict.fromkeys(("INT8", "UINT8", "INT16", "UINT16"), "")
    return {f"{name}_C(value)": f"value ## {suffix}" if suffix else "value" for name, suffix in suffixes.items()}


def _floating(prefix: str, digits: int, bits: int, least: float, most: float) -> dict[str, str]:
    values = {"DIG": digits, "MANT_DIG": bits, "EPSILON": 2.0 ** (1 - bits), "MIN": least, "MAX": most}
    return {f"{prefix}_{name}": repr(value) for name, value in values.items()}


_STDINT = {
    **_limits({name.upper(): width for name, width in STDINT_WIDTHS.items()}),
    **_literal_macros(),
    "SIZE_MAX": "UINT32_MAX",
    "PTRDIFF_MIN": "INT32_MIN",
    "PTRDIFF_MAX": "INT32_MAX",
}
_FORMATS = {
    f"PRI{letter}{name.removeprefix('int').replace('_', '').upper()}": f'"{"ll" * (width == 64)}{letter}"'
    for name, width in STDINT_WIDTHS.items()
    for letter in "diuoxX"
}
_DOUBLE = (sys.float_info.dig, sys.float_info.mant_dig, sys.float_info.min, sys.float_info.max)

STANDARD_HEADERS: dict[str, dict[str, str]] = {
    **{name: {} for name in ("ic11.h", "math.h", "stdbool.h", "stdio.h", "stdlib.h", "stddef.h", "assert.h")},
    "string.h": {},
    "stdint.h": _STDINT,
    "inttypes.h": _STDINT | _FORMATS,
    "limits.h": {
        **_limits({"CHAR": 8, "SHRT": 16, "INT": 32, "LONG": 64, "LLONG": 64}),
        "CHAR_BIT": "8",
        "SCHAR_MIN": "CHAR_MIN",
        "SCHAR_MAX": "CHAR_MAX",
    },
    "float.h": {
        "FLT_RADIX": "2",
        **_floating("FLT", 6, 24, 2.0**-126, 2.0**128 - 2.0**104),
        **_floating("DBL", *_DOUBLE),
        **_floating("LDBL", *_DOUBLE),
    },
}
"""What follows each `#define` of a header: the macro's name with any parameters, and its body."""


def macro_name(head: str) -> str:
    return head.partition("(")[0]
