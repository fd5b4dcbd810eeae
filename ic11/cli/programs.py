"""Turn C and IC10 files into scripts for the emulator."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import attrs

from ic11.checking.editor_damage import find_damage
from ic11.cli.loader_files import saved_loaders
from ic11.cli.terminal.progress import SearchProgress
from ic11.cli.terminal.sources import read_sources
from ic11.cli.terminal.streams import complain
from ic11.compilation import DoesNotFit
from ic11.diagnostics import CompileError, Diagnostic, Source, report
from ic11.options import Options
from ic11.project.scenario_programs import resolve_program
from ic11.scripts.saved import pasted, script_in
from ic11_emulator.errors import SetupError
from ic11_emulator.program.hosting import infer_host
from ic11_emulator.program.loader import load
from ic11_emulator.program.script import LOADER_HEADING, Script
from ic11_emulator.scenarios.construction import ProgramFiles


@attrs.frozen
class ProgramLoader:
    """`ic11 test` is `exact`: it takes only what the game would, as `compile` prints it.

    `ic11 run` is not: it keeps `printf` and `assert`, and only warns of a program that the editor would damage.
    """

    options: Options
    exact: bool
    with_flags: Callable[[Options], Options] = lambda options: options
    """Applies the command line, from which `options` came, to those of a project's chip."""
    build: Callable[[Sequence[Source], Options], Script] | None = None
    """Takes the place of the compile."""
    _reported: set[str] = attrs.field(factory=set, init=False)
    _loaded: dict[tuple[tuple[str, ...], str], Script] = attrs.field(factory=dict, init=False)

    def __call__(self, files: ProgramFiles) -> Script:
        """Load a program for a scenario."""
        return self.load(*resolve_program(files, self.options, self.with_flags))

    def load(self, names: Sequence[str | Path], options: Options) -> Script:
        """Chips that run the same files with the same options share one compile."""
        key = (tuple(map(str, names)), repr(options))
        if key not in self._loaded:
            self._loaded[key] = self._read(names, options)
        return self._loaded[key]

    def _read(self, names: Sequence[str | Path], options: Options) -> Script:
        sources = read_sources(names)
        scripts = [script for script in map(script_in, sources) if script]
        if not scripts:
            return (self.build or self._compile)(sources, options)
        if len(scripts) < len(sources):
            raise SetupError("an IC10 file is a whole program, so it cannot go with C files")
        for script in scripts:
            self._check_assembly(script, options)
        *earlier, last = map(pasted, scripts)
        loaders = tuple(source.text for source in earlier)
        if last.text.startswith(LOADER_HEADING) and not all(text.startswith(LOADER_HEADING) for text in loaders):
            raise SetupError(f"{last.name} is a loader; list the program last, or name only it and add --loader")
        if options.loader and not loaders:
            loaders = saved_loaders(Path(names[-1]))
        return Script(last.text, file=last.name, loaders=loaders, host=options.host or infer_host(load(last.text)))

    def _check_assembly(self, source: Source, options: Options) -> None:
        if not source.text.strip():
            complain("warning", f"{source.name} is empty")
        if damage := next(find_damage(source, options), None):
            if self.exact:
                raise SetupError(f"{source.name} {damage.predicate}")
            complain("warning", f"{source.name} {damage.predicate}")
        if not self.exact:
            from ic11.checking.certain_faults import find_errors  # A C file has no use for it.

            self._report(find_errors(source, options.host))

    def _report(self, diagnostics: Sequence[Diagnostic]) -> None:
        """Each only once, however many chips run the file."""
        report([each for each in diagnostics if str(each) not in self._reported], sys.stderr)
        self._reported.update(map(str, diagnostics))

    def _compile(self, sources: Sequence[Source], options: Options) -> Script:
        from ic11.compiler import compile_sources
        from ic11.debugging.builds import NO_LIMIT, real_script
        from ic11.oversize import explain  # An IC10 file has no use for these.

        try:
            with SearchProgress() as progress:
                compilation = compile_sources(sources, attrs.evolve(options, probes=not self.exact), progress.update)
        except DoesNotFit as refusal:
            if self.exact:
                with SearchProgress() as progress:
                    raise explain(refusal, sources, options, progress.update_trial) from None
            # The real limits came first, because they decide whether aliases and names stay.
            unlimited = attrs.evolve(options, probes=True, max_lines=NO_LIMIT, max_bytes=NO_LIMIT)
            compilation = compile_sources(sources, unlimited)
            try:
                compile_sources(sources, options)
            except CompileError as error:
                errors = [each.message for each in error.diagnostics if each.severity == "error"]
                complain("warning", f"this runs here, but not in the game: {'; '.join(errors)}")
        self._report(compilation.warnings)
        return real_script(sources, attrs.evolve(options, probes=not self.exact), compilation)
