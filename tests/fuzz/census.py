"""Tells which features a program has, so that a run can say how much of each it tried."""

import re
from collections.abc import Sequence

from . import listing, readings
from .world import Trace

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
    "--fast-math with approximate results": rf"(?s){listing.FAST_MATH}.*\.{readings.APPROXIMATE} = ",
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
    "settings that are edited": listing.EDITED,
    "globals that start from a setting": r"tuned\d+[^;\n]* = [^;\n]*setting",
    "isfinite and isinf": r"is(?:finite|inf)\(",
    "hypot": r"hypotf?\(",
    "log10 and log2": r"log(?:10|2)f?\(",
    "sqrtf and the like": rf"{listing.MATH_FUNCTION}f\(",
    "static locals that start from a setting": r"    static .*tuned\d",
    "memset": r"memset\(",
    "memset with a byte other than 0": r"memset\([^;]*, (?:-1|1|0x\w+), [^,;]*sizeof",
    "memcpy": r"memcpy\(",
    "memcpy between integer types": r"memcpy\(recast",
    "memmove": r"memmove\(",
    "spawns in a loop": r"(?m)^ {8}spawn\(",
    "spawns of several functions": r"(?s)spawn\((task\d+)\b.*spawn\((?!\1\b)task",
    "spawns through a pointer": r"spawn\((?:actions|value|row)\d",
    "tasks that are given an address": r"spawn\(.*, &",
    "tasks that are given a table's row": r"spawn\(.*stock\d+\[",
    "tasks that lend a local": r"lent1 = &",
    "tasks that sleep": r"(?m)task\d+\(.*\{\n(?: .*\n)*? .*sleep\(",
    "a main that only spawns": r"spawn\(.*\n(?: +\}\n)*\}",
    "large tables": listing.TABLES,
    "large tables that change": r"stock\d+\[\w+\]\S* = [^{]",
    "large tables of structs": r"Record\d+ stock",
    "large tables in a function": r"(?m)^ +[\w *]+stock\d+\[\d+\].* = \{",
    "large tables with a setting": r"stock\d+\[\d+\] = \{.*setting",
    "hashes of names that are passed": r'hash\((?!")',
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
PROVEN = ("tasks or loaders", "tasks", "loaders", "tasks and loaders", "several loaders")


def proven_by(references: list[Trace], loaders: Sequence[str]) -> set[str]:
    """What a comparison has tried. The text cannot tell whether a `spawn` runs, or a table goes into a loader."""
    compared = [reference for reference in references if reference.effects]
    has_tasks, parts = any(reference.tasks for reference in compared), len(loaders) if compared else 0
    answers = (has_tasks or parts, has_tasks, parts, has_tasks and parts, parts > 1)
    return {name for name, holds in zip(PROVEN, answers, strict=True) if holds}


def features_of(source: str) -> list[str]:
    return [feature for feature, sign in _SIGNS.items() if re.search(sign, source)]
