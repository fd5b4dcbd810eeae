"""Turn the bytes of a user's file into text, whichever editor or web page they came from."""

import contextlib

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NON_BREAKING_SPACES = str.maketrans("\u00a0\u2007\u202f", "   ")


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with LF line ends and plain spaces. Never fails."""
    return _characters(data).replace("\r\n", "\n").replace("\r", "\n").translate(_NON_BREAKING_SPACES)


def _characters(data: bytes) -> str:
    """Most files are plainly UTF-8, and are spared the detector, which is slow to load."""
    if b"\0" not in data:  # UTF-16 without a mark can be valid UTF-8 too.
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    import chardet

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    return data.decode(encoding or "utf-8", "replace")
