"""A fuzzed program is one text, so that it can be saved and reduced as one. Comments carry the rest.

// Mode: fast-math      compile with --fast-math, in worlds without NaN and infinities
// Mode: PC types       gcc takes integer types and literals as written, where it would otherwise make them 64 bits
// File: parts.c        what follows is another file; the first, which holds `main`, needs no such line
"""

import re

FAST_MATH = "// Mode: fast-math"
PC_TYPES = "// Mode: PC types"
FILE = "// File: "
MAIN_FILE = "main.c"
BITS_IN_A_CELL = 53
NAME_TYPE = "const char *"


def files_of(source: str) -> dict[str, str]:
    first, *rest = re.split(rf"(?m)^ *{FILE}(\w+\.[ch])\n", source)
    return {MAIN_FILE: first, **dict(zip(rest[::2], rest[1::2], strict=True))}
