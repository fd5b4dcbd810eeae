"""Finds a project's file without reading it."""

from pathlib import Path

from ic11.diagnostics import DISK
from ic11_emulator.project_file import PROJECT_FILE


def find_project(folder: Path) -> Path | None:
    """The project file in a folder, or in the nearest above it that has one."""
    steps = range(len(folder.resolve().parts))
    return next(filter(DISK.exists, (folder.joinpath(*[".."] * step, PROJECT_FILE) for step in steps)), None)
