"""The files that an editor holds, over those on the disk, and the program that each is a part of."""

from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import NamedTuple

import attrs

from ic11.diagnostics import DISK, Source, read_source
from ic11.options import Options
from ic11.project.location import find_project
from ic11.project.manifest import read_project


@attrs.frozen
class Buffers:
    """By resolved path."""

    texts: Mapping[Path, str] = attrs.Factory(dict)

    def with_texts(self, texts: Mapping[Path, str]) -> "Buffers":
        return Buffers({**self.texts, **texts})

    def source(self, path: Path) -> Source:
        return read_source(path, self)

    def read(self, path: Path, most: int) -> bytes:
        text = self.texts.get(path.resolve())
        return DISK.read(path, most) if text is None else text.encode("utf-8", "replace")

    def exists(self, path: Path) -> bool:
        return path.resolve() in self.texts or DISK.exists(path)

    def identity(self, path: Path) -> Hashable:
        return DISK.identity(path)


class Build(NamedTuple):
    files: tuple[Path, ...]
    options: Options
    chip: str | None = None
    """Its name in the project, if that lists it."""


def builds_around(path: Path) -> list[Build]:
    """First the program that the file is checked as, and then the other chips of its project. Raises `CompileError`."""
    project_file = find_project(path.parent)
    if project_file is None:
        return [Build((path,), Options())]
    project = read_project(project_file)
    chips = [
        Build(tuple(file.resolve() for file in chip.files), chip.options, chip.name)
        for chip in map(project.chip, project.names)
    ]
    own = next((chip for chip in chips if path in chip.files), Build((path,), project.defaults))
    return [own, *(chip for chip in chips if chip is not own)]
