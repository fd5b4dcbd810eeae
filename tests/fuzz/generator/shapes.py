"""The shapes of expressions: every operator and builtin, and each pattern that the optimiser's rules look for.

Shapes are written in Python's syntax, so that `ast` can parse them. A letter that is repeated stands for the same
expression each time:

    x y z   any number        i j   integers        c d   conditions        u   a number that is never negative
    a b     literals          k     a small positive literal                q   a divisor
    p       a power of two    m     p - 1           s     a shift count
    g h     scales, such as 255 and 100             n     a small integer   r   a small number
    e f     of any integer type                     v w   unsigned          l     a wide literal    t   0 to 31
"""

import ast
from collections.abc import Callable
from random import Random

from .values import Value, binary, call, choice, literal, require, unary


def _parse(text: str) -> list[ast.expr]:
    return [ast.parse(shape.strip(), mode="eval").body for shape in text.replace("\n", ";").split(";") if shape.strip()]


PLAIN = _parse("x + y; x - y; x * y; x + a; x - a; x * k; x / q; -x; x if c else y; a if c else b; x + y * z")

ARITHMETIC = _parse("""
    x + 0; x * 1; x * -1; x / 1; x * 0; x - x; 0 - x; x + -y; -x + y; x - -y; -(x - y); -(x * a); -(x / k); -(x + a)
    x + a + b; x + a - a; a - x + b; a - (x + b); x + y - x; x + y - y; (x + a) * k + b; -x * a; x * a * b; -x / k
    x * k / k; x * (k * 2) / k; x / k * k; x / k / p; abs(x); abs(-x); abs(u); abs(x - y); min(x, y); max(x, y)
    min(x, x); max(u, 0); min(u, -1); max(x, a); min(max(x, a), b); max(min(x, a), b); min(max(x, y), z)
    clamp(x, a, b); clamp(x, y, z); clamp(c, 0, 1); clamp(u, 0, x); x if x < y else y; x if x > y else y
    y if x <= y else x; a if x >= a else x; a if x < a else x; -x if x < 0 else x; x if x > 0 else -x
    x if x < 0 else -x; x if x == y else y; x if x != y else y; x if x else 0; y if x else x; x if c else x
    1 if x else 0; 0 if x else 1; x if not c else y; (x if c else y) if c else z; x if c else (y if c else z)
    x if c else (y if d else z); x + 1 if c else x; x - 1 if c else x; x + a if c else x + b; x * y if c else x * z
    min(x, a) if c else min(y, a); c * a + b; (a if c else b) * k + a; 1 - c; -c; c + d; c * x; x if abs(y) else z
""")

INTEGER = _parse("""
    i / q; i % q; i / p; i % p; u / p; u % k; u % 1000; i % -k; i / -k; i << s; i >> s; 1 << s; i & j; i | j; i ^ j
    ~i; ~~i; ~(i | j); i | 0; i ^ 0; i << 0; i >> 0; i & i; i | i; i ^ i; i & -1; i & m; c & 1; u & 255; i >> s & m
    i & ~m; i | 1 << s; i & ~(1 << s); xor(i, j); nor(i, j); bits(i, s, k); with_bits(i, j, s, k); c & d; c | d; c ^ d
    (i % k + k) % k; i - i / q * q; int(x); int(floor(x)); int(round(x)); int(floor(i / num(p))); int(i / num(p))
    int(mod(i, k)); int(sgn(x)); x if i % k else y; (u + 1) % k; i * p >> s; i / q if c else j / q; c << s
""")

REAL = _parse("""
    floor(x); ceil(x); trunc(x); round(x); floor(i); trunc(floor(x)); round(x / 2.0); floor(i / num(p)); num(i) / k
    trunc(u / num(p)); ceil(i / num(p)); sqrt(x); sqrt(u); exp(x); log(x); pow(x, 1); pow(x, 2); pow(q, y); pow(x, y)
    sin(x); cos(x); tan(x); asin(x); acos(x); atan(x); atan2(x, q); atan2(q, x); mod(x, y); mod(x, k); mod(u, 1000)
    fmod(x, y); fmod(x, k); fmod(u, q); fabs(x); fmin(x, y); fmax(x, y); fmax(x, a); lerp(x, y, z); lerp(a, b, x)
    sgn(x); ratio(x, y); ratio(x, y); y if isnan(x) else x; x if x == x else a; x + 0.1 + 0.2; x * 0.1 * 10
    x if isfinite(x) else y; a if isinf(x) else x; x - x if isfinite(x) else a; x * 0 if not isinf(x) else a
""")

SCALES = (7, 29, 49, 57, 60, 100, 100, 255, 1000)
SCALING = _parse("""
    i * g / h; n * g / h; i / h * g; n * g / h * k; (n + a) * g / h; (a - n) * g / h; i / g / h; n * h * g / h
    (n * g + h / 2) / h; n * g % h; (i + a) * g + b; n * g / h / k; (n * h + k) / h * g; n * h / g * g; i + j - j
    n * g / h == g; -(n * g) / h; n * g >> 1; (n / k + a) * h
""")

DYADIC = _parse("(n + 0.5) * 4.0; num(n) / 8; n * 0.25 + 1.5; n * 2.5 / 2.0; (3.0 - n) * 0.5 - 0.75; n * k / 4.0 * 3")
"""Arithmetic on `num` that is exact however it is grouped."""

REGROUPED = _parse("""
    r * g / h; r / h * g; r / g / h; (r + 0.1) * g; (293.15 - r) * 1.8 + g; r + 0.1 + 0.2; (r - g) / h * 0.7
    r * 0.1 * g; num(n * g / h) / g; n / k * 0.3 * g; (r + g) - r; 1.5 - (r + 0.1); -(r * 0.3) / h
    (n * g / h + 0.5) * 0.1
""")
"""Arithmetic on `num` that --fast-math may change in its last digits."""

COMPOSED = _parse("hypot(r, n); hypot(r, 1e17); hypot(r, r); log10(x); log10(u); log2(x); log2(u); log2(q)")
"""Functions that the chip lacks, whose last digits are therefore not C's."""

WHOLE_LOGARITHMS = _parse("""
    floor(log10(abs(n) + 1)); floor(log10(num(1000 if c else 999))); ceil(log10(pow(10, t % 16))); log2(1 << s)
    floor(log2(i & 4294967295 | 1)); ceil(log2(abs(n) + 1)); log2(1.0 / (1 << s))
""")
"""The logarithm of a power of the base is exact, so these are too."""

WRAPPING = _parse("""
    e + f; e - f; e * f; e / q; e % q; e & f; e | f; e ^ f; e << t; e >> t; -e; ~e; not e; e if c else f; e + i; i - e
    e < f; e >= f; e == f; e != i; i < e; e <= a; e == l; e > -1; e - f < 0; e + 1 > e; e * k / k; (e + f) / 2; e - a
    w * v; w * l; (w ^ e) * l; w * l + l; w * w; w * v >> t; w * k % k; w + v - v; w + l; w - 1; -w; ~w; w + v < w
    w / (v | 1); w % (v | 1); i / (w | 1); w / -k; w % l; w & l; w | l; w ^ l; w & -w; w & w - 1; w & ~m; w >> t & m
    w << t >> t; w ^ w << 13; w ^ w >> 17; w << 5 | w >> 27; w << t | w >> (32 - t & 31); w - v if w > v else v - w
    (w << 5) + w + e; w - a < k; w < i; w == -1; w if c else -1; min(e, f); max(w, i); xor(w, i); abs(e); bits(w, t, k)
""")

COMPARISONS = _parse("x < a; x > a; x <= a; x >= a; x == a; x != a; x < y; x >= y; x == y; a < x; c and d; c or d")

CONDITIONS = _parse("""
    x < x; x <= x; x == x; x != x; not x; not not x; not (x < y); not (x >= a); not (x == y); not (c and d)
    not (c or d); not c and not d; c == 0; c != 0; c == 1; c == d; c > d; x + a < b; x + a == b; i * k < b
    i * k >= k * a; i * -k < a; x - y < 0; x - y == 0; x - y >= 0; u > 0; u >= 1; u <= 0; u < 1; u >= 0; bool(x)
    i % k == 0; i % k != 0; i % 2 == 1; i & p != 0; i & m == 0; -x != 0; abs(x) == 0; abs(x - y) < k; x and y; x or y
    x > a and x < b; x < a or x > b; x < a or x >= a; x > a and x > b; i == a or i == b; c and (d or x > y)
    (x if c else y) > a; (a if c else b) == a; not (a if c else 0); isnan(x); not isnan(x); approx(x, y, 0.5)
    not approx(x, a, 0.1); approx(x, y, z); isnan(ratio(x, y)); c if d else x < y; min(x, y) < a
    isfinite(x); not isfinite(x); isinf(x); isinf(ratio(x, y)); isfinite(log(u)); isfinite(x) and not (x < a)
""")

_SYMBOLS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Mod: "%",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.And: "&&",
    ast.Or: "||",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.USub: "-",
    ast.Not: "!",
    ast.Invert: "~",
}
_KINDRED = ("+ - *", "/ %", "<< >>", "& | ^", "&& ||", "< <= > >= == !=", "min max fmin fmax", "floor ceil trunc round")
_KINDRED += ("isnan isinf isfinite",)
_RELATIVES = {word: family.split() for family in _KINDRED for word in family.split()}


_STEADY = ("abs", "fabs", "min", "max", "fmin", "fmax", "clamp", "floor", "ceil", "trunc", "round", "num", "sgn")


def fill(shape: ast.expr, operand: Callable[[str], Value], random: Random, slip: float, is_fast: bool = False) -> Value:
    """Each part goes wrong with probability `slip`. That makes the near misses, on which a rule must decline.

    With `is_fast`, a part that --fast-math may change is `Risky`.
    """
    bound: dict[str, Value] = {}

    def vary(word: str) -> str:
        return random.choice(_RELATIVES.get(word, [word])) if random.random() < slip else word

    def build(node: ast.expr) -> Value:
        match node:
            case ast.Name(letter):
                if letter not in bound or random.random() < slip:
                    bound[letter] = operand(letter)
                return bound[letter]
            case ast.Constant(number):
                return literal(number + (random.choice((-1, 1)) if random.random() < slip else 0))
            case ast.UnaryOp(symbol, x):
                return unary(_SYMBOLS[type(symbol)], build(x))
            case ast.BinOp(x, symbol, y) | ast.BoolOp(symbol, [x, y]) | ast.Compare(x, [symbol], [y]):
                value = binary(build(x), vary(_SYMBOLS[type(symbol)]), build(y))
                require(not is_fast or value.is_integer)
                return value
            case ast.IfExp(test, x, y):
                return choice(build(test), build(x), build(y))
            case ast.Call(ast.Name(name), args):
                value = call(vary(name), *map(build, args))
                require(not is_fast or value.is_integer or name in _STEADY)
                return value
        raise ValueError(f"not a shape: {ast.unparse(node)}")

    return build(shape)
