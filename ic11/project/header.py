"""Generates `ic11.h`, which describes the builtins in standard C for editors and other compilers."""

from collections.abc import Iterator
from pathlib import Path
from string import Template

from ic11.preprocess.standard import STANDARD_HEADERS, macro_name
from ic11.semantics.library.builtins import FLOAT_SPELLINGS
from ic11.semantics.types import GAME_ENUMS, TYPES
from ic11_emulator.game.properties import is_whole
from ic11_emulator.game.tables import CONSTANTS, ENUMS, GAME_VERSION

TEMPLATES = Path(__file__).parent / "templates"


def generate_header() -> str:
    return Template((TEMPLATES / "ic11.h.in").read_text(encoding="utf-8")).substitute(
        game_version=GAME_VERSION,
        integer_types="\n".join(_integer_types()),
        float_spellings="\n".join(f"#define {spelling} {name}" for spelling, name in FLOAT_SPELLINGS.items()),
        properties="\n".join(_properties("LogicType")),
        slot_properties="\n".join(_properties("LogicSlotType")),
        constants="\n".join(
            f"static const num {name} = {CONSTANTS[name]!r};" for name in ("pi", "tau", "deg2rad", "rad2deg", "rgas")
        ),
        enums="\n".join(line for enum in ENUMS for line in _enum(enum)),
    )


def generate_standard_header(name: str) -> str:
    macros = STANDARD_HEADERS[name].items()
    guarded = [f"#ifndef {macro_name(head)}\n#define {head} {body}\n#endif\n" for head, body in macros]
    return "".join(["// ic11.h declares the types and functions that ic11 has of this header.\n", *guarded])


def _integer_types() -> Iterator[str]:
    for name, kind in TYPES.items():
        if kind.kind == "int" and name not in GAME_ENUMS:
            base = {8: "char", 16: "short", 32: "int", 64: "long long"}[kind.width]
            yield f"typedef {'unsigned' if kind.is_unsigned else 'signed'} {base} {name};"


def _properties(enum: str) -> Iterator[str]:
    """Those that are always whole are `int`, so that `switch` takes them."""
    for name in ENUMS[enum]:
        if name != "None":
            yield f"    {'int' if is_whole(name) else 'num'} {name};"


def _enum(enum: str) -> Iterator[str]:
    """C has no `Color.Red`, but it has members of a constant struct. The name then cannot be a type, only a tag."""
    yield f"enum {enum} {{ ic11_{enum} }};"
    yield "static const struct {"
    yield from (f"    int {name}; ///< {value}" for name, value in ENUMS[enum].items())
    yield f"}} {enum} = {{{', '.join(map(str, ENUMS[enum].values()))}}};\n"
