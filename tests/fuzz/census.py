"""Tells which features a program has from its text, so that a run can say how much of each it tried."""

import re

from . import listing, readings

_SIGNS = {
    "devices that come and go": rf"\bd{readings.LOOSE_PIN}\b|by_id\({readings.LOOSE_ID}\)",
    "guarded slots and cells": r"\[wanted\d+\]",
    "asm": r"asm\(",
    "asm with a relative branch": r'asm\(.*(?:"|\\n)br[a-z]{2} ',
    "asm with a label": r"asm\(.*\\n\w+:",
    "asm in a small function": r"asm\(.*\n *return amount;",
    "asm in twin arms": r"else asm\(",
    "asm with push and pop": r"asm\(.*\\npop ",
    "asm that clobbers ra": r'asm\(.*"ra"',
    "asm with jal": r"asm\(.*jal ",
    "asm with tied operands": r'asm\(.*"0"\(',
    "asm with strings": r"asm\(.*HASH",
    "--fast-math": listing.FAST_MATH,
    "--fast-math with integer chains": rf"(?s){listing.FAST_MATH}.*\* \d+\)? / \d+\b(?!\.)",
    "approximate results": rf"\.{readings.APPROXIMATE} = ",
    "several files": listing.FILE,
    "extern variables": r"(?m)^extern [^(]*;",
    "static names that clash": rf"(?ms)^static [^\n=(]*\b(own\d+)\b.*{listing.FILE}.*\b\1\b",
    "static definitions in a header": r"(?ms)shared\.h\n.*^static ",
    "tentative definitions": r"(?m)^(\w[^=(\n]*);\n\1 = ",
    "a PC's integer types": listing.PC_TYPES,
    "unsigned": r"\b(?:unsigned(?! char| short)|uint32_t)\b",
    "8 and 16 bits": r"\bu?int(?:8|16)_t\b|unsigned (?:char|short)",
    "size_t": r"\bsize_t\b",
    "wrapping arrays": r"\b(?:unsigned|u?int(?:8|16|32)_t) \w+\[",
    "wrapping members": r"struct .*\b(?:unsigned|u?int(?:8|16|32)_t) \w+[;\[]",
    "wrapping parameters": r"\b(?:unsigned|u?int(?:8|16|32)_t) given",
    "values that wrap as they change": r"\brolling\d",
    "loops that wrap": r"for \(\w[\w ]* = -?\d{2,}; .*\{",
    "switches that convert their cases": r"switch \(\([\w ]+\)\(int\)d0.Error\)",
    "products of 32 bits by 32": r"\* (?:0x[\dA-Fa-f]{7,8}U?|\d{7,10}u|\(uint32_t\))",
    "suffixed literals": r"\b(?:\d+|0x[\dA-F]+)(?:[uU]|LL?)\b",
    "limits": r"(?:INT\d*|CHAR|SHRT)_M(?:IN|AX)\b",
    "Color as a type": r"\bColor \w",
    "LogicType as a type": r"\bLogicType \w",
    "names as parameters": r"char \*given",
    "names as members": r"char \*(?:first|second|third)",
    "names in arrays": r"char \*(?:const )?\w+\[",
    "names as results": r"char \*\w+\(",
    "attributes": r"\[\[",
    "[[fallthrough]]": r"\[\[fallthrough",
    "num main": r"num main\(",
    "float.h": r"FLT_|DBL_",
    "offsetof": r"offsetof\(",
    "unsigned bit-fields": r"\b(?:unsigned|uint\d+_t) \w+ : \d+;",
    "signed bit-fields": r"[;{] (?:int|int\d+_t|short|long long) \w+ : \d+;",
    "bit-fields of over 32 bits": r"\w : (?:3[3-9]|[45]\d);.*\}",
    "unnamed bit-fields": r"[;{] (?:unsigned|int) : \d+;",
    "bit-fields over a word": r"\.word\b",
    "bit-fields over two words": r"\.words\[",
    "members over an array": r"\.cells\[",
    "unions of unlike members": r"\beither\d",
    "variables named like properties": r"(?s)\b(?:int|num|bool|double) ([A-Z][a-z]+) = .*, \1[,)]",
    "enumerators named like properties": r"(?s)enum \{ ([A-Z][a-z]+)\b.*, \1[,)]",
    "types named like properties": r"(?s)\} ([A-Z][a-z]+);.*, \1[,)]",
}
FEATURES = tuple(_SIGNS)


def features_of(source: str) -> list[str]:
    return [feature for feature, sign in _SIGNS.items() if re.search(sign, source)]
