"""What the file systems of Windows, macOS and Linux make of a name."""

import re
import unicodedata

_DEVICE_NAMES = re.compile(r"con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


def is_reserved_by_windows(name: str) -> bool:
    """A suffix does not lift the ban."""
    return _DEVICE_NAMES.fullmatch(name.partition(".")[0].rstrip()) is not None


def folded(name: str) -> str:
    """Equal for two names that some system takes for one."""
    return unicodedata.normalize("NFC", name.upper().casefold())
