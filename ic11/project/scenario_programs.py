"""Which files and options a scenario's chip is built from."""

from collections.abc import Callable, Sequence
from pathlib import Path

import attrs

from ic11.options import Host, Options
from ic11.project.manifest import find_chip
from ic11_emulator.errors import SetupError
from ic11_emulator.scenarios.construction import ProgramFiles


def resolve_program(
    files: ProgramFiles, asked: Options, with_flags: Callable[[Options], Options]
) -> tuple[Sequence[Path | str], Options]:
    """What the user has `asked` for outranks the scenario, and that the project, to which `with_flags` applies it."""
    paths, options = files.paths, asked
    host: Host | None = files.host and ("housing" if files.host in ("housing", "suit") else "device")
    if files.chip is not None:
        chip = find_chip(files.chip.name, files.chip.project, files.chip.folder)
        chip.check_files()
        if host and chip.options.host not in (None, host):
            raise SetupError(f"the project builds '{chip.name}' for host = \"{chip.options.host}\", unlike this prefab")
        paths, options = chip.files, with_flags(chip.options)
    options = attrs.evolve(
        options,
        defines={**options.defines, **files.defines, **asked.defines},
        loader=asked.loader or (options.loader if files.loader is None else files.loader),
        host=host or options.host,
    )
    if files.host == "portable":  # It is built as for a machine, but has more pins.
        options = attrs.evolve(options, disabled_warnings=options.disabled_warnings | {"missing-pin"})
    return paths, options
