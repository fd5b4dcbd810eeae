"""Warns of what compiles and can never work in the game.

These mistakes lie in values, not in spellings: a wrong constant may reach its use through variables, tables and calls.
So the checks share one `Study` of the program, made before the optimiser can fold a mistake away. Their findings are
the same at every level.
"""

from ic11.diagnostics import Log
from ic11.ir.nodes import Program
from ic11.lint.comparisons import warn_of_hash_mismatches
from ic11.lint.fields import warn_of_wide_operands
from ic11.lint.item_names import warn_of_misspelt_names
from ic11.lint.pins import warn_of_missing_pins
from ic11.lint.starvation import warn_of_starvation
from ic11.lint.study import Study
from ic11.semantics import typed
from ic11.semantics.devices.survey import Wiring


def lint(program: Program, source: typed.Program, wiring: Wiring, log: Log) -> None:
    study = Study(program)
    warn_of_missing_pins(study, wiring.pin_count, log)
    warn_of_wide_operands(study, source.fields, log)
    warn_of_misspelt_names(study, source, log)
    warn_of_hash_mismatches(study, log)
    warn_of_starvation(study, log)
