"""Puts the page's programs on the chips of an emulated base."""

from collections.abc import Callable, Sequence
from pathlib import Path

import attrs

from ic11.diagnostics import Source, read_source
from ic11.options import Options
from ic11.playground.workspace import Workspace
from ic11.project.scenario_programs import resolve_program
from ic11.scripts.saved import ASSEMBLY_SUFFIXES, loadable
from ic11_emulator.program.hosting import infer_host
from ic11_emulator.program.loader import load
from ic11_emulator.program.script import Script
from ic11_emulator.scenarios.construction import ProgramFiles


def pasted_script(source: Source, options: Options) -> Script:
    """Raises `CompileError` if the chip would not load it."""
    text = loadable(source).text
    return Script(text, file=source.name, host=options.host or infer_host(load(text)))


@attrs.frozen
class ScriptLoader:
    """Chips that run the same files with the same options share one build."""

    workspace: Workspace
    build: Callable[[Sequence[Source], Options], Script]
    """Makes the script of a C program."""
    _loaded: dict[str, Script] = attrs.field(factory=dict, init=False)

    def __call__(self, files: ProgramFiles) -> Script:
        with_choices = self.workspace.with_choices
        return self.load(*resolve_program(files, with_choices(Options()), with_choices))

    def load(self, paths: Sequence[Path | str], options: Options) -> Script:
        key = repr((paths, options))
        if key not in self._loaded:
            sources = [read_source(path) for path in paths]
            is_script = len(paths) == 1 and Path(paths[0]).suffix in ASSEMBLY_SUFFIXES
            self._loaded[key] = pasted_script(sources[0], options) if is_script else self.build(sources, options)
        return self._loaded[key]
