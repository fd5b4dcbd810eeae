"""Generates `ic11.h`, which describes the builtins in standard C for editors and other compilers."""

from collections.abc import Iterator
from pathlib import Path
from string import Template

from ic11_emulator.game.properties import is_whole
from ic11_emulator.game.tables import CONSTANTS, ENUMS, GAME_VERSION

TEMPLATES = Path(__file__).parent / "templates"


def generate_header() -> str:
    return Template((TEMPLATES / "ic11.h.in").read_text(encoding="utf-8")).substitute(
        game_version=GAME_VERSION,
        properties="\n".join(_properties("LogicType")),
        slot_properties="\n".join(_properties("LogicSlotType")),
        constants="\n".join(
            f"static const num {name} = {CONSTANTS[name]!r};" for name in ("pi", "tau", "deg2rad", "rad2deg", "rgas")
        ),
        enums="\n".join(line for enum in ENUMS for line in _enum(enum)),
    )


def _properties(enum: str) -> Iterator[str]:
    """Those that are always whole are `int`, so that `switch` takes them."""
    for name in ENUMS[enum]:
        if name != "None":
            yield f"    {'int' if is_whole(name) else 'num'} {name};"


def _enum(enum: str) -> Iterator[str]:
    """C has no `Color.Red`, but it has members of a constant struct."""
    yield "static const struct {"
    yield from (f"    int {name}; ///< {value}" for name, value in ENUMS[enum].items())
    yield f"}} {enum} = {{{', '.join(map(str, ENUMS[enum].values()))}}};\n"
