"""Tells a scenario from a project file and from the settings of other tools, all of which are TOML."""

from pathlib import Path

from ic11_emulator.project_file import PROJECT_FILE
from ic11_emulator.scenarios.document import DocumentError, Table, read_document

_ONLY_IN_SCENARIOS = ("ticks", "seed", "program", "pins", "devices", "models", "change", "expect")
_IN_BOTH = ("defines", "loader", "chips")


def is_project(document: Table) -> bool:
    """Its content decides first, since a scenario may have a project file's name."""
    chips = document.entries.get("chips")
    tables = [each for each in chips.values() if isinstance(each, dict)] if isinstance(chips, dict) else []
    if any(key in document for key in _ONLY_IN_SCENARIOS):
        return False
    if any("sources" in table for table in tables):
        return True
    return document.file.name.lower() == PROJECT_FILE and not any("program" in table for table in tables)


def is_scenario(document: Table) -> bool:
    has_format = isinstance(document.entries.get("format"), int)
    return not is_project(document) and (has_format or any(key in document for key in _ONLY_IN_SCENARIOS + _IN_BOTH))


def looks_like_scenario(path: Path) -> bool:
    """A file that cannot be read counts, so that its mistake is reported."""
    try:
        return is_scenario(read_document(path))
    except DocumentError:
        return True


def looks_like_project(path: Path) -> bool:
    try:
        return is_project(read_document(path))
    except DocumentError:
        return False
