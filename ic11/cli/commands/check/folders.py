"""The scripts and the C files in a folder."""

import os
from pathlib import Path

from ic11.diagnostics import CompileError, quotas, read_source
from ic11.scripts.saved import ASSEMBLY_SUFFIXES, LIBRARY_FILE, script_in


def programs_below(folder: Path) -> tuple[list[Path], list[OSError]]:
    """With why any folder could not be read. Hidden entries and links to folders are passed over."""
    files: list[Path] = []
    failures: list[OSError] = []
    entries = 0
    for parent, folders, names in os.walk(folder, onerror=failures.append):
        entries += len(folders) + len(names)
        if entries > quotas.FOLDER_ENTRIES:
            limit = f"the limit of {quotas.FOLDER_ENTRIES:,} files and folders"
            raise CompileError.at(None, f"'{folder}' holds more than {limit}", "name the folders that hold scripts")
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += (Path(parent, name) for name in sorted(names) if not name.startswith("."))
    return list(filter(_is_program, files)), failures


def _is_program(path: Path) -> bool:
    """A header is checked with the files that include it."""
    suffix = path.suffix.lower()
    if not path.is_file():
        return False
    if suffix in (*ASSEMBLY_SUFFIXES, ".c") or path.name.lower() == LIBRARY_FILE:
        return True
    try:
        return suffix in ("", ".txt") and script_in(read_source(path)) is not None
    except CompileError:
        return False
