"""Makes names for C, for a scenario and for files out of any label. They are in lower case; macros take capitals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from ic11.game_files.saves import SavedDevice
from ic11.preprocess.headers import BUNDLED_HEADERS
from ic11.preprocess.standard import STANDARD_HEADERS, macro_name
from ic11.project.file_names import is_reserved_by_windows
from ic11.project.header import generate_header
from ic11_emulator.equipment.sky import SUN
from ic11_emulator.world.base import MAIN_NETWORK
from ic11_emulator.world.places import is_reserved

_LONGEST = 48


class Namer:
    """Gives no name twice."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._counts: Counter[str] = Counter()

    def claim(self, stem: str, *suffixes: str) -> str:
        """The stem, perhaps with a number. It is free with each of the `suffixes` too."""
        while True:
            self._counts[stem] += 1
            name = stem if self._counts[stem] == 1 else f"{stem}_{self._counts[stem]}"
            spellings = {name, *(name + suffix for suffix in suffixes)}
            if self._taken.isdisjoint(spellings) and not is_reserved(name) and not is_reserved_by_windows(name):
                self._taken |= spellings
                return name


def macro_namer() -> Namer:
    """A macro must not take the place of a word that the language or its headers spell in capitals."""
    texts = [generate_header(), *(path.read_text(encoding="utf-8") for path in BUNDLED_HEADERS.rglob("*.h"))]
    texts += [macro_name(head) for macros in STANDARD_HEADERS.values() for head in macros]
    code = re.sub(r"//.*", "", "\n".join(texts))
    return Namer(word.lower() for word in re.findall(r"\b[A-Z][A-Z0-9_]*\b", code))


def key_namer(*taken: str) -> Namer:
    return Namer((MAIN_NETWORK, SUN, *taken))


def stem_of(device: SavedDevice, *, with_kind: bool = False) -> str:
    """From its label. The prefab stands in for one without Latin letters, and leads one that starts with a digit."""
    label, kind = _words(device.label), _words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", device.prefab))
    kind = kind.removeprefix("structure_").removeprefix("item_") if kind[:1].isalpha() else "device"
    parts = (kind, label) if not label[:1].isalpha() else (label, kind) if with_kind else (label,)
    stem = "_".join(filter(None, parts))
    return stem if stem[0].isalpha() else f"device_{stem}"


def _words(text: str) -> str:
    plain = "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    return "_".join(re.findall(r"[a-z0-9]+", plain.lower()))[:_LONGEST].rstrip("_")
