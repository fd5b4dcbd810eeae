"""A chip's settings: the `define` lines, which a player edits in the game."""

import math
from decimal import Decimal

import attrs

from ic11_emulator.errors import SetupError
from ic11_emulator.world.hosts import Host


def settings_of(host: Host) -> dict[str, str]:
    """The name of each `define`, by itself and by the name in the source, which the compiler may have had to change."""
    defines, sources = host.chip.program.defines, host.script.settings
    renamed = {
        sources[define.line].name: name for name, define in reversed([*defines.items()]) if define.line in sources
    }
    return renamed | {name: name for name in defines}


def read_setting(host: Host, name: str) -> float:
    """NaN once the chip has a program without it."""
    define = host.chip.program.defines.get(name)
    return define.value if define else math.nan


def check_setting(host: Host, name: str, value: float) -> None:
    """The compiler has relied on a setting's type."""
    if not math.isfinite(value):
        raise SetupError(f"the setting '{name}' must be a finite number")
    define = host.chip.program.defines.get(name)
    source = host.script.settings.get(define.line) if define else None
    if source and source.is_whole and value % 1:
        raise SetupError(f"the setting '{source.name}' is an integer, so it cannot be {value:g}")
    if source and not source.limits[0] <= value <= source.limits[1]:
        low, high = source.limits
        raise SetupError(f"the setting '{source.name}' has a type that holds {low:.0f} to {high:.0f}, not {value:.16g}")


def edit_setting(host: Host, name: str, value: float) -> None:
    """Write the edited text to the chip, which therefore starts again. Another program may have no such line."""
    check_setting(host, name, value)
    if define := host.chip.program.defines.get(name):
        lines = host.script.text.split("\n")
        lines[define.line] = f"define {name} {format(Decimal(repr(value)), 'f').removesuffix('.0')}"
        host.flash(attrs.evolve(host.script, text="\n".join(lines), loaders=()))
