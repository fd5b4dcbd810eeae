"""The values of number, character and string tokens."""

import math
import re

from ic11.diagnostics import CompileError
from ic11.preprocess.lexer import Token
from ic11_emulator.game.limits import PACKED_CHARACTERS

_INTEGER = re.compile(r"(?i)(0x[0-9a-f]+|0b[01]+|[0-9]+)(u?(?-i:ll|LL|l|L)?|(?-i:ll|LL|l|L)u)")
_DECIMAL = re.compile(r"(?i)((?:[0-9]*+\.[0-9]+|[0-9]++\.)(?:e[+-]?[0-9]+)?|[0-9]++e[+-]?[0-9]+)[fl]?")
_HEXADECIMAL = re.compile(r"(?i)(0x(?:[0-9a-f]*+\.[0-9a-f]+|[0-9a-f]++\.?)p[+-]?[0-9]+)[fl]?")
_PIECE = re.compile(r"(?s)\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))|[^\\]+")
_ESCAPES = dict(zip("abfnrtv\\'\"?", "\a\b\f\n\r\t\v\\'\"?", strict=True))
_LONGEST_INTEGER = 200


def number_value(token: Token) -> int | float:
    text = token.text
    if "'" in text:
        digit = "[0-9a-fA-F]" if text[:2] in ("0x", "0X") else "[0-9]"
        text = re.sub(f"(?<={digit})'(?={digit})", "", text)
    if match := _INTEGER.fullmatch(text):
        return _integer(match[1], token)
    if match := _DECIMAL.fullmatch(text):
        return float(match[1])
    if match := _HEXADECIMAL.fullmatch(text):
        try:
            return float.fromhex(match[1])
        except OverflowError:
            return math.inf
    has_unit = re.fullmatch(r"[0-9]+(?:\.[0-9]+)?(?:[kM]?(?:Pa|W|J)|[CKs]|ms|mol)", text)
    notes = ["a number takes no unit; the game uses kelvin, kilopascals, watts and seconds"] if has_unit else []
    raise CompileError.at(token.span, f"'{token.text}' is not a valid number", *notes)


def is_unsigned(token: Token) -> bool:
    return "u" in token.text.lower()


def is_long(token: Token) -> bool:
    return "l" in token.text.lower()


def is_pattern(token: Token) -> bool:
    """Whether an integer is written in hexadecimal, octal or binary."""
    return token.text.startswith("0") and token.text.rstrip("uUlL") != "0"


def _integer(digits: str, token: Token) -> int:
    if len(digits) > _LONGEST_INTEGER:
        raise CompileError.at(token.span, "this integer is too large")
    if digits[0] != "0" or not digits.isdigit():
        return int(digits, 0)
    if "8" in digits or "9" in digits:
        raise CompileError.at(token.span, f"'{token.text}' is not a valid number", "a leading 0 makes a number octal")
    return int(digits, 8)


def character_value(token: Token) -> int:
    """As with gcc on a PC, a plain character constant is a signed byte."""
    units = _units(token)
    if len(units) != 1:
        raise CompileError.at(token.span, "a character constant holds exactly one character", _advise_text(token))
    code, is_byte = units[0]
    if token.text[0] != "'" or code < 0x80:
        return code
    if not is_byte or code > 0xFF:
        raise CompileError.at(token.span, "this character does not fit in one byte", "write L before the quote")
    return code - 0x100


def _advise_text(token: Token) -> str:
    text = token.text[token.text.index("'") + 1 : -1].replace('"', '\\"')
    if not text:
        return "write ' ' for a space, or 0 for nothing"
    for_display = f'str("{text}") for a display, or ' if len(text) <= PACKED_CHARACTERS and text.isascii() else ""
    return f'write {for_display}"{text}" for a name'


def string_value(tokens: list[Token]) -> str:
    """The text of adjacent strings. Numeric escapes are bytes of UTF-8."""
    try:
        units = [unit for token in tokens for unit in _units(token)]
        return b"".join(bytes([code]) if is_byte else chr(code).encode() for code, is_byte in units).decode()
    except (ValueError, OverflowError):
        raise CompileError.at(tokens[0].span, "the escapes in this string are not valid UTF-8") from None


def _units(token: Token) -> list[tuple[int, bool]]:
    """Each code between the quotes, and whether a numeric escape gave it."""
    units: list[tuple[int, bool]] = []
    for match in _PIECE.finditer(token.text[token.text.index(token.text[-1]) + 1 : -1]):
        octal, hexadecimal, short, long, simple = match.groups()
        if octal or hexadecimal:
            units.append((int(octal, 8) if octal else int(hexadecimal, 16), True))
        elif short or long:
            units.append((int(short or long, 16), False))
        elif simple is None:
            units += [(ord(character), False) for character in match[0]]
        elif simple in _ESCAPES:
            units.append((ord(_ESCAPES[simple]), False))
        else:
            raise CompileError.at(token.span, f"unknown escape '\\{simple}'", "write '\\\\' for a backslash")
    return units
