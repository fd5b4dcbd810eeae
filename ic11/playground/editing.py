"""The language service's answers about the file that is being edited, and the reading of one to be edited."""

import base64
import contextlib
from pathlib import Path

from ic11.checking.script_check import OFF_BY_DEFAULT
from ic11.diagnostics import CompileError, read_source
from ic11.diagnostics.files import decode_source
from ic11.language.answers import Refusal, View
from ic11.language.buffers import Buffers
from ic11.language.c_view import CView
from ic11.language.navigation import hover
from ic11.language.script_view import ScriptView
from ic11.options import Options
from ic11.playground.json_forms import Json, extent, offset_after, problems, units_before
from ic11.playground.workspace import Workspace
from ic11.scripts.saved import ASSEMBLY_SUFFIXES, script_in, xml_root

_NO_PROGRAMS = {".h": "a header", ".toml": "a scenario or a project file"}


class Editing:
    """A `visit` tells one program from another whose file has the same name."""

    def __init__(self) -> None:
        self._latest: tuple[tuple[Workspace, str, int], View] | None = None
        self._last_checked: dict[tuple[str, int], View] = {}
        """The latest view that knows the file's names, by name and visit. It serves completion, which must not wait."""

    def analyse(self, workspace: Workspace, file: str, visit: int = 0) -> list[Json]:
        try:
            return problems(self._view(workspace, file, visit).diagnostics, workspace)
        except CompileError as error:
            return problems(error.diagnostics, workspace)

    def complete(self, workspace: Workspace, file: str, offset: int, visit: int = 0) -> Json | None:
        with contextlib.suppress(CompileError):
            text = workspace.files[file]
            start, proposals = self._checked_view(workspace, file, visit).complete(text, offset_after(text, offset), {})
            return {"from": units_before(text, start), "proposals": [each._asdict() for each in proposals]}
        return None

    def help_with_call(self, workspace: Workspace, file: str, offset: int, visit: int = 0) -> Json | None:
        with contextlib.suppress(CompileError):
            text = workspace.files[file]
            found = self._checked_view(workspace, file, visit).help_with_call(text, offset_after(text, offset))
            return found and found._asdict()
        return None

    def hover(self, workspace: Workspace, file: str, offset: int, visit: int = 0) -> Json | None:
        with contextlib.suppress(CompileError):
            found = hover(self._view(workspace, file, visit), offset_after(workspace.files[file], offset))
            return found and {"code": found.code, "remark": found.remark, **extent(found.span)}
        return None

    def read_file(self, name: str, data: str) -> Json:
        """The program in a file of the user's, whose bytes are given in base 64."""
        if kind := _NO_PROGRAMS.get(Path(name).suffix.lower()):
            raise Refusal(f"'{name}' is {kind}; the page opens only a C program, a script or an instruction.xml")
        source = decode_source(base64.b64decode(data), name)
        if "\0" in source.text:
            raise Refusal(f"'{name}' is not text")
        script = script_in(source)
        title = xml_root(source).findtext("Title") if script and script is not source else None
        return {"text": (script or source).text, "isScript": script is not None, "title": title or Path(name).stem}

    def _checked_view(self, workspace: Workspace, file: str, visit: int) -> View:
        return self._last_checked.get((file, visit)) or self._view(workspace, file, visit)

    def _view(self, workspace: Workspace, file: str, visit: int) -> View:
        if self._latest is None or self._latest[0] != (workspace, file, visit):
            view = _open(workspace, file)
            self._latest = (workspace, file, visit), view
            if not isinstance(view, CView) or view.is_checked:
                self._last_checked = {(file, visit): view}
        return self._latest[1]


def _open(workspace: Workspace, file: str) -> View:
    path = workspace.path(file)
    if path.suffix in ASSEMBLY_SUFFIXES:
        return ScriptView(read_source(path), workspace.with_choices(Options(disabled_warnings=OFF_BY_DEFAULT)))
    return CView(path, workspace.build(file), Buffers())
