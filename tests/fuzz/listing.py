"""A fuzzed program is one text, so that it can be saved and reduced as one. Comments carry the rest.

// Mode: fast-math      compile with --fast-math, in worlds without NaN and infinities
// Mode: PC types       gcc takes integer types and literals as written, where it would otherwise make them 64 bits
// Mode: tables         it has large tables, so compile with --loader
// File: parts.c        what follows is another file; the first, which holds `main`, needs no such line
// Edited to 3          after a setting: a player changes its `define`, and gcc is given the new value
"""

import re

FAST_MATH = "// Mode: fast-math"
PC_TYPES = "// Mode: PC types"
TABLES = "// Mode: tables"
FILE = "// File: "
MAIN_FILE = "main.c"
EDITED = "// Edited to "
_EDIT = re.compile(rf"= (\d+); +{EDITED}(\S+)")
MATH_FUNCTION = (
    r"\b(a?sin|a?cos|a?tan|atan2|sqrt|exp|log|log10|log2|pow|hypot|floor|ceil|trunc|round|fabs|fmod|fmin|fmax)"
)
"""Those of C, which may have an `f` after them."""
BITS_IN_A_CELL = 53
NAME_TYPE = "const char *"


def files_of(source: str) -> dict[str, str]:
    first, *rest = re.split(rf"(?m)^ *{FILE}(\w+\.[ch])\n", source)
    return {MAIN_FILE: first, **dict(zip(rest[::2], rest[1::2], strict=True))}


def edit_source(source: str) -> str:
    return _EDIT.sub(r"= \2;", source)


def edit_output(text: str, source: str) -> str:
    """A setting is known by its value, since the compiler may change its name."""
    for old, new in _EDIT.findall(source):
        text = re.sub(rf"(?m)^(define \S+) {old}\b", rf"\1 {new}", text)
    return text
