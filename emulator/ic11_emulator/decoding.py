"""Turn the bytes of a user's file into text, whichever editor or web page they came from."""

import chardet

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NON_BREAKING_SPACES = str.maketrans("\u00a0\u2007\u202f", "   ")


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with LF line ends and plain spaces. Never fails."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    text = data.decode(encoding or "utf-8", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").translate(_NON_BREAKING_SPACES)
