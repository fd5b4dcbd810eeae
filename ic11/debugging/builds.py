"""The scripts of one C program: the real one, and those that stand in for it where variables must be seen."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import attrs

from ic11.compilation import Compilation, script_of
from ic11.compiler import build_watched, draft_sources
from ic11.debugging.declared import Symbols
from ic11.debugging.variable_places import Build, ChipVariables
from ic11.diagnostics import DISK, CompileError, Files, Source
from ic11.frontend import Watch
from ic11.options import Options
from ic11.timing.rounds import Round, longest_round
from ic11.timing.ticks import Bounded, longest_paths
from ic11_emulator.game.limits import LINES_PER_TICK, STACK_SIZE
from ic11_emulator.program.loader import load
from ic11_emulator.program.script import Script, StandIn
from ic11_emulator.world.hosts import CompiledScript, Host

NO_LIMIT = 10**9
LIFTED_LINES = 1_000_000
"""Where a tick is not to end for lack of lines. A loop that never pauses must still let time pass."""
_CELLS_FOR_RECURSION = 4 * STACK_SIZE


@attrs.frozen
class BuiltScript(CompiledScript):
    build: Build = attrs.field(kw_only=True, eq=False, repr=False)

    def variables_on(self, host: Host) -> ChipVariables:
        return ChipVariables(self.build, host)


def real_script(sources: Sequence[Source], options: Options, compilation: Compilation, files: Files = DISK) -> Script:
    """Its variables have no values but can be named, which tells what a stand-in must keep."""
    return _script(Build(Symbols(sources, options, files), compilation, Watch({})), None)


def keeping_script(script: Script, wanted: Collection[Hashable], *, with_probes: bool) -> Script:
    """A stand-in for a real script that lacks any of the `wanted` variables, or the probes. Otherwise the script.

    It is optimised like the real code but for those, and is given enough lines to keep time with it.
    """
    if not isinstance(script, BuiltScript):
        return script
    symbols, real, _ = script.build
    kept = {variable: number for variable, number in symbols.numbers.items() if symbols.key_of(variable) in wanted}
    if not kept and (symbols.options.probes or not with_probes):
        return script
    functions = frozenset(symbols.owners[variable] for variable in kept if not variable.is_static)
    watch = Watch(kept, functions, tasks=bool(functions) and symbols.analysis.program.has_spawns)
    build = _build(symbols, watch, attrs.evolve(symbols.options, probes=with_probes))
    growth = max(build.compilation.size.lines / max(real.size.lines, 1), 1)
    return _standing_in(build, script, LIFTED_LINES if _keeps_time(real) else round(LINES_PER_TICK * growth))


def _keeps_time(compilation: Compilation) -> bool:
    """Whether each round is sure to fit in a tick. Then only its pauses decide what happens in which."""
    program = load(compilation.text)
    if compilation.schedule:
        longest = longest_round(program, compilation.schedule)
        return isinstance(longest, Round) and longest.lines <= LINES_PER_TICK
    paths = longest_paths(program) if program.statements else None
    return isinstance(paths, Bounded) and (paths.later or paths.first).lines <= LINES_PER_TICK


def debug_script(sources: Sequence[Source], options: Options, files: Files = DISK) -> Script:
    """Not optimised, with every variable and statement marked and the limits lifted. Raises `CompileError`."""
    symbols = Symbols(sources, options, files)
    program = symbols.analysis.program
    functions = frozenset(function.name for function in program.functions)
    watch = Watch(symbols.numbers, functions, statements=True, tasks=program.has_spawns)
    build = _build(symbols, watch, attrs.evolve(options, level="0", probes=True))
    try:
        real = draft_sources(sources, options, files)
    except CompileError:  # It needs more of the stack than there is, which should not keep it from being debugged.
        real = build.compilation
    return _standing_in(build, script_of(real, sources), LIFTED_LINES)


def _build(symbols: Symbols, watch: Watch, options: Options) -> Build:
    unlimited = attrs.evolve(options, loader=False, warnings_are_errors=False, max_lines=NO_LIMIT, max_bytes=NO_LIMIT)
    return Build(symbols, build_watched(symbols.analysis._replace(options=unlimited), watch), watch)


def _standing_in(build: Build, real: Script, lines_per_tick: int) -> Script:
    stack_size = STACK_SIZE + build.compilation.stack_cells + _CELLS_FOR_RECURSION
    return _script(build, StandIn(real, lines_per_tick, stack_size))


def _script(build: Build, stand_in: StandIn | None) -> BuiltScript:
    plain = attrs.evolve(script_of(build.compilation, build.symbols.sources), stand_in=stand_in)
    fields: dict[str, Any] = {each.name: getattr(plain, each.name) for each in attrs.fields(Script) if each.init}
    return BuiltScript(**fields, build=build)
