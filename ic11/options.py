"""What a caller can ask of a compile."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, get_args

import attrs

from ic11_emulator.game.limits import MAX_BYTES, MAX_LINES

Host = Literal["housing", "device"]
Level = Literal["0", "2", "z"]
MACRO_HEAD = re.compile(r"[A-Za-z_]\w*(\(.*\))?")
"""What `-D` may define."""


@attrs.frozen(kw_only=True)
class Options:
    """The settings of one compile. The defaults are those of `ic11 compile`."""

    level: Level = attrs.field(default="2", validator=attrs.validators.in_(get_args(Level)))
    fast_math: bool = False
    loader: bool = False
    """Leave tables to `Compilation.loaders`."""

    defines: Mapping[str, str] = attrs.field(factory=dict)
    include_paths: tuple[Path, ...] = ()

    disabled_warnings: frozenset[str] = frozenset()
    """Names from `diagnostics.WARNINGS`."""
    warnings_are_errors: bool = False

    host: Host | None = None
    """Where the chip sits. None takes it from the program."""
    reserve: int = 256
    """How many stack cells belong to a program that names `db.memory`."""

    fold_expressions: bool = True
    optimize_jumps: bool = True
    propagate_variables: bool = True

    emit_labels: bool = False
    device_aliases: bool = True
    compute_hashes: bool = True

    max_lines: int = MAX_LINES
    max_bytes: int = MAX_BYTES

    verify: bool = True
    """Run the result beside the source before giving it out."""
    probes: bool = False
    """Keep `printf`, `assert` and `assume` for the emulator."""
