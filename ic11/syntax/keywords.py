"""Gives tokens the types that the grammar knows them by."""

from ic11.preprocess import Token

_CLASSES = {
    "type": "void char short int long float double signed unsigned _Bool _Complex _Imaginary",
    "qualifier": "const volatile restrict _Atomic",
    "storage": "typedef extern static auto register constexpr inline _Noreturn _Thread_local",
    "struct": "struct union",
    "unary": "! ~",
    "sign": "+ - &",  # These can stand before an operand or between two.
    "step": "++ --",
    "binary": "/ % << >> < > <= >= == != ^ | && || += -= *= /= %= <<= >>= &= ^= |=",
}
_OWN_CLASS = (
    "enum if else while do for switch case default break continue goto return sizeof asm"
    " _Alignas _Alignof _Generic _Static_assert"
)
_SYNONYMS = {
    "__asm__": "asm",
    "__asm": "asm",
    "__volatile__": "volatile",
    "__inline__": "inline",
    "__inline": "inline",
    "__restrict__": "restrict",
    "__restrict": "restrict",
    "static_assert": "_Static_assert",
}
_TYPES = {word: kind for kind, words in _CLASSES.items() for word in words.split()}
_TYPES |= {word: word for word in _OWN_CLASS.split()}

KEYWORDS = tuple(word for word in _TYPES if word.isalpha())


def classify(token: Token) -> Token:
    text = _SYNONYMS.get(token.text, token.text)
    return Token(_TYPES[text], text, token.span, token.spaced) if text in _TYPES else token
