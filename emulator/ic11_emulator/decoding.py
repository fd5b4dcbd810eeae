"""Turn the bytes of a user's file into text, whichever editor or web page they came from."""

import codecs

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_NON_BREAKING_SPACES = str.maketrans("\u00a0\u2007\u202f", "   ")


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with LF line ends and plain spaces. Never fails."""
    return _characters(data).replace("\r\n", "\n").replace("\r", "\n").translate(_NON_BREAKING_SPACES)


def _characters(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    # In UTF-16 without a mark, every other byte of ASCII text is zero.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if len(data) % 2 == 0 and abs(even - odd) > len(data) / 4:
        return data.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
