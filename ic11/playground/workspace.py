"""The page's files and options, and the folder in which the rest of ic11 finds them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from ic11.language.answers import Refusal
from ic11.language.buffers import Build, builds_around
from ic11.options import Options

FILE_NAME = re.compile(r"[\w-]{1,64}\.(c|h|ic10|toml)", re.ASCII)


@attrs.frozen
class Workspace:
    folder: Path
    """Resolved, and holds nothing else."""
    files: Mapping[str, str]
    choices: Mapping[str, Any]
    """The fields of `Options` that the user has changed."""

    def write(self) -> None:
        texts = {self.path(name): text for name, text in self.files.items()}
        for path in set(self.folder.iterdir()) - texts.keys():
            path.unlink()
        for path, text in texts.items():
            path.write_bytes(text.encode("utf-8", "replace"))

    def path(self, name: str) -> Path:
        if not FILE_NAME.fullmatch(name):
            raise Refusal(f"'{name}' cannot be the name of a file")
        return self.folder / name

    def with_choices(self, options: Options) -> Options:
        return attrs.evolve(options, **self.choices)

    def build(self, name: str) -> Build:
        """The program of which a file is a part. Raises `CompileError` if the project file has a mistake."""
        build = builds_around(self.path(name))[0]
        return build._replace(options=self.with_choices(build.options))

    def plain(self, message: str) -> str:
        """Without the folder, of which the user knows nothing."""
        return message.replace(str(self.folder / "_")[:-1], "")
