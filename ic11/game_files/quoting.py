"""Any text as a literal. What cannot be seen is escaped, since editors and our own reader would change it."""

from collections.abc import Callable


def c_string(text: str) -> str:
    """An octal escape ends after three digits, unlike a hexadecimal one. Other compilers know trigraphs."""
    literal = _quoted(text, lambda each: "".join(f"\\{byte:03o}" for byte in each.encode("utf-8", "replace")))
    return literal.replace("?", "\\?") if "??" in literal else literal


def toml_string(text: str) -> str:
    return _quoted(text, lambda each: f"\\u{ord(each):04X}" if ord(each) <= 0xFFFF else f"\\U{ord(each):08X}")


def _quoted(text: str, escape: Callable[[str], str]) -> str:
    pieces = (f"\\{each}" if each in '"\\' else each if each.isprintable() else escape(each) for each in text)
    return f'"{"".join(pieces)}"'
