"""Decides what to say about the parts of C that are left out, and about names from other languages.

To call such a name undeclared, or to offer the nearest spelling, would send the reader the wrong way. So each has
the reason that it is missing, and what to write in its place.
"""

from ic11.diagnostics import CompileError, Span

LEFT_OUT_TYPES = {
    "va_list": ("variadic functions are not supported", "pass an array and its length"),
}
"""For each typedef name of C's library: the feature, and the alternative."""

LEFT_OUT_KEYWORDS = {
    "_Complex": ("complex numbers are not supported", "use a struct of two 'num'"),
    "_Imaginary": ("complex numbers are not supported", "use a struct of two 'num'"),
    "_Atomic": ("atomic types are not supported", "a chip has one thread; leave '_Atomic' out"),
    "_Thread_local": ("thread-local variables are not supported", "a chip has one thread; use 'static'"),
}

NO_STRINGS = (
    "strings do not exist at run time",
    """keep a name in a 'const char *'; hash("text") is its number, and str("text") is for a display""",
)

_LIBRARY = {
    "malloc calloc realloc aligned_alloc alloca free": ("the heap is not supported", "use a global or local array"),
    "va_start va_arg va_end va_copy": LEFT_OUT_TYPES["va_list"],
    "strcmp strncmp": (NO_STRINGS[0], "a name is its hash, so compare two with '=='"),
    "string strlen strcpy strncpy strcat strchr strstr sprintf snprintf atoi atof": NO_STRINGS,
    "puts putchar fprintf": ("the chip has no console", "'printf' prints under the emulator"),
    "memcmp": ("of <string.h> there are only 'memset', 'memcpy' and 'memmove'", "use a loop"),
    "exit abort EXIT_SUCCESS EXIT_FAILURE": ("there is no C library", "return from 'main' to stop the chip"),
    "getchar scanf fgets fopen": ("the chip has no console and no files", "read a device, as in 'd0.Setting'"),
    "time clock": ("the chip has no clock", "count the rounds of a loop that yields; each takes half a second"),
    "srand RAND_MAX": ("the chip's generator has no seed and no maximum", "'rand()' gives a 'num' in [0, 1)"),
}
LEFT_OUT_NAMES = {name: advice for names, advice in _LIBRARY.items() for name in names.split()} | LEFT_OUT_TYPES


_FOREIGN = {
    "var let": "num",
    "function def fn func": "void",
    "boolean": "bool",
    "wait delay": "sleep",
    "avg mean": "average",
    "null nullptr": "NULL",
}
FOREIGN_NAMES = {name: ours for names, ours in _FOREIGN.items() for name in names.split()}
"""Words of other languages that no spelling check would connect with ours."""


def not_available(name: str, span: Span) -> CompileError:
    """The error for one of `LEFT_OUT_NAMES`."""
    feature, alternative = LEFT_OUT_NAMES[name]
    return CompileError.at(span, f"'{name}' is not available: {feature}", alternative)
