"""Recognises the common causes of a syntax error, to say more than what was expected."""

import re
import unicodedata

from ic11.diagnostics import CompileError, Note, Source, Span
from ic11.preprocess import Token
from ic11.preprocess.headers import advise_include

_CURLY_QUOTES = "\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_WORD_OPERATORS = {"and": "&&", "or": "||", "not": "!"}
_SIGNS = {"===": "==", "!==": "!=", "<>": "!=", "=>": ">=", "=<": "<=", ":=": "="}
_SIGNS |= {"\u2265": ">=", "\u2264": "<=", "\u2260": "!=", "\u00d7": "*", "\u00f7": "/"}
_EXTENSIONS = ("__attribute__", "__extension__", "typeof", "__typeof__", "__declspec")


def _explain_stray(token: Token) -> CompileError:
    """The error for a token of type "other"."""
    character, span = token.text[0], token.span
    curly = re.search(f"[{_CURLY_QUOTES}]", span.text)
    if curly is not None:  # It may be where a straight quote should have closed a string.
        character, span = curly[0], span._replace(start=span.start + curly.start(), end=span.start + curly.end())
    if character in _SIGNS:
        return CompileError.at(span, f"C writes '{character}' as '{_SIGNS[character]}'")
    if character in "\"'":
        return CompileError.at(span, f"this {character} has no closing {character} on its line")
    if character in _CURLY_QUOTES:
        note = "word processors and web pages substitute it; retype it as a straight quote"
        return CompileError.at(span, f"curly quote {character} in place of a straight one", note)
    if character in _DASHES:
        return CompileError.at(span, f"typographic dash {character} in place of '-'", "retype it as a plain minus")
    if character == "$":
        return CompileError.at(span, "stray '$' in the program", "C writes hexadecimal as 0xFF")
    if character == "#":
        return CompileError.at(span, "stray '#' in the program", "a comment starts with '//' in C")
    if character == "\0":
        return CompileError.at(span, "stray NUL byte in the program", "this does not look like a text file")
    if character.isascii() and character.isprintable():
        return CompileError.at(span, f"stray '{character}' in the program")
    name = unicodedata.name(character, "unnamed").lower()
    return CompileError.at(span, f"stray character U+{ord(character):04X} ({name}) in the program")


def decimal_comma(comma: Span) -> str | None:
    """If this comma stands tightly between two plain integers, advice on writing them as one number."""
    comma = _spelling(comma)
    text, start = comma.source.text, comma.start
    before = re.search(r"(?<![\w.])[0-9]+$", text[max(0, start - 20) : start])
    after = re.match(r",([0-9]+)(?![\w.])", text[start : start + 20])
    if before is None or after is None:
        return None
    return f"C writes decimals with a point: {before[0]}.{after[1]}, not {before[0]},{after[1]}"


def decimal_comma_after(number: Span) -> str | None:
    return decimal_comma(_spelling(number).after())


def _spelling(span: Span) -> Span:
    """Where a token was typed, which for one from a macro is in the `#define`."""
    return span.expansion.spelling if span.expansion else span


def _explain_macro(token: Token) -> CompileError | None:
    """Explains `#define N = 5` and `#define N 5;`. The error is at the definition, so all its uses share it."""
    if token.span.expansion is None:
        return None
    name, span = token.span.expansion.macro, token.span.expansion.spelling
    line = span.source.line_text(span.line)
    used = Note("it is used here", token.span._replace(expansion=None))
    if token.type == "=" and line[: span.column - 1].split()[-1:] == [name]:
        return CompileError.at(span, f"a '#define' takes no '='; this one became part of '{name}'", used)
    if token.type == ";" and line[span.column :].strip()[:2] in ("", "//", "/*"):
        return CompileError.at(span, f"a '#define' takes no ';'; this one became part of '{name}'", used)
    return None


def explain(tokens: list[Token], position: int) -> CompileError | None:
    """A better error than "expected ...", if the tokens round a failure show a known mistake."""
    token, previous = tokens[position], tokens[max(position - 1, 0)]
    if token.type in ("other", "#", "##"):
        return _explain_stray(token)
    for comma in (token, previous):
        if comma.type == "," and (advice := decimal_comma(comma.span)):
            return CompileError.at(comma.span, "decimal comma in a number", advice)
    if mistake := _explain_macro(token):
        return mistake
    if previous.type == ";" and previous.span.line == token.span.line and (mistake := _explain_macro(previous)):
        return mistake
    if previous.type == "string" and token.type == "identifier" and (notes := advise_include(token.text)):
        return CompileError.at(token.span, f"'{token.text}' is not defined", *notes)
    if not token.spaced and (pair := previous.text + token.text) in _SIGNS:
        return CompileError.at(previous.span.to(token.span), f"C writes '{pair}' as '{_SIGNS[pair]}'")
    if (previous.type, token.type) == ("=", "["):
        return CompileError.at(token.span, "a list of values goes in braces, as in '{1, 2}'")
    if (previous.type, token.type) == (";", "{") and tokens[position - 2].type == ")":
        return CompileError.at(previous.span, "this ';' parts the function from its body; remove it")
    for word in (token, previous):
        if word.text in _WORD_OPERATORS:
            return CompileError.at(word.span, f"C writes '{word.text}' as '{_WORD_OPERATORS[word.text]}'")
    for near in tokens[max(position - 3, 0) : position + 1]:
        if near.text in _EXTENSIONS:
            return CompileError.at(near.span, f"'{near.text}' is an extension of C that is not supported")
    if (previous.type, token.type) == ("(", "{") and tokens[position - 2].type != "identifier":
        return CompileError.at(previous.span, "statement expressions are not supported", "use a function")
    if token.type == "..." and previous.type in ("number", "character"):
        return CompileError.at(token.span, "ranges are an extension of C that is not supported", "list each value")
    source = token.span.source
    line = source.line_text(token.span.line)
    if len(line.split()) > 1 and _is_ic10(line):
        start = source.text.rfind("\n", 0, token.span.start) + 1 + len(line) - len(line.lstrip())
        note = 'write it in C, or keep one instruction as asm("...");'
        return CompileError.at(Span(source, start, start + len(line.strip())), "this line is IC10, not C", note)
    return None


def recognise_ic10(source: Source) -> CompileError | None:
    """The one error worth giving for a file that is mostly IC10."""
    lines = [line for line in source.text.split("\n")[:300] if line.partition("#")[0].strip()]
    if not lines or sum(map(_is_ic10, lines)) < 0.8 * len(lines):
        return None
    start = source.text.index(lines[0])
    note = "ic11 compiles C to IC10; to run IC10, use 'ic11 run' on a .ic10 or .txt file"
    return CompileError.at(Span(source, start, start + len(lines[0])), "this file is IC10, not C", note)


def _is_ic10(line: str) -> bool:
    from ic11_emulator.game import tables

    code = re.sub(r'(HASH|STR)\("[^"]*"\)', "0", line.partition("#")[0])
    words = code.split()
    if not words or any(mark in code for mark in ";{}()=,"):
        return False
    signature = tables.INSTRUCTIONS.get(words[0])
    if len(words) > 1:
        return signature is not None
    return not signature.operands if signature else words[0].endswith(":")  # A list of mnemonics is no script.
