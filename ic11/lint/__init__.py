"""Warns of what compiles and can never work in the game.

These mistakes lie in values, not in spellings: a wrong constant may reach its use through variables, tables and calls.
So the checks share one `Study` of the program, made before the optimiser can fold a mistake away. Their findings are
the same at every level.
"""

from collections.abc import Iterable, Mapping

from ic11.analysis.readings import property_of
from ic11.diagnostics import Log
from ic11.ir.nodes import Program, constant
from ic11.ir.operations import Op
from ic11.ir.selectors import NUMBER_OF
from ic11.lint.comparisons import warn_of_hash_mismatches
from ic11.lint.fields import warn_of_wide_operands
from ic11.lint.item_names import warn_of_misspelt_names
from ic11.lint.pins import warn_of_missing_pins
from ic11.lint.starvation import warn_of_starvation
from ic11.lint.study import Study
from ic11.semantics import typed
from ic11.semantics.devices.survey import Wiring, declared_prefabs
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.properties import ANALYZERS, VENT_LIMITS


def lint(program: Program, source: typed.Program, wiring: Wiring, log: Log) -> None:
    study = Study(program)
    warn_of_missing_pins(study, wiring.pin_count, log)
    warn_of_wide_operands(study, source.fields, log)
    warn_of_misspelt_names(study, source, log)
    warn_of_hash_mismatches(study, log)
    warn_of_starvation(study, log)
    prefabs = declared_prefabs(source)
    if _may_use_analyzer(program, prefabs):
        from ic11.lint.idle_analyzers import warn_of_idle_analyzers  # Other programs are spared the imports.

        warn_of_idle_analyzers(study, prefabs, log)
    if _may_limit_vent(program):
        from ic11.lint.vent_limits import warn_of_reset_limits

        warn_of_reset_limits(study, prefabs, log)


def _may_use_analyzer(program: Program, prefabs: Mapping[tuple[str, float], str]) -> bool:
    signs = [*map(game_hash, ANALYZERS), NUMBER_OF["logic"]["NetworkFault"]]
    return any(name in ANALYZERS for name in prefabs.values()) or _mentions(program, signs)


def _may_limit_vent(program: Program) -> bool:
    written = {property_of(each) for each in program.instructions() if each.op in (Op.S, Op.SB, Op.SBN)}
    return None in written or ("Mode" in written and not written.isdisjoint(VENT_LIMITS))


def _mentions(program: Program, numbers: Iterable[int]) -> bool:
    wanted = set(map(constant, numbers))
    return any(not wanted.isdisjoint(each.uses()) for each in program.instructions()) or any(
        not wanted.isdisjoint(storage.initial) for storage in program.globals
    )
