"""A fuzzed program is one text, so that it can be saved and reduced as one. Comments carry the rest.

// Mode: fast-math      compile with --fast-math, in worlds without NaN and infinities
"""

FAST_MATH = "// Mode: fast-math"
