"""Makes C names of a script's names."""

import itertools
import re
from collections.abc import Iterable

from ic11.decompiler.routines import Routine, Term
from ic11.ir.nodes import Constant, Storage
from ic11.ir.operations import ROUNDINGS, Op
from ic11.ir.selectors import name_of
from ic11.semantics.library.builtins import is_builtin
from ic11.semantics.types import TYPES
from ic11.syntax.keywords import KEYWORDS
from ic11_emulator.game.tables import ENUMS

_TAKEN = {*KEYWORDS, *TYPES, *ENUMS, "main", "static_assert", "shared", "offsetof", "typeof", "alignof", "alignas"}


class Scope:
    """The names of the file, or of one function together with those."""

    def __init__(self, taken: Iterable[str] = _TAKEN) -> None:
        self.taken = set(taken)

    def claim(self, wish: str) -> str:
        stem = re.sub(r"^_+|[^A-Za-z0-9_]+$", "", wish)
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", stem if stem[:1].isalpha() else f"n{stem}")
        numbered = (f"{stem}{'_' * stem[-1].isdigit()}{number}" for number in itertools.count(2))
        is_reserved = stem in _TAKEN or is_builtin(stem)
        name = next(each for each in itertools.chain([stem + "_" * is_reserved], numbered) if self._is_free(each))
        self.taken.add(name)
        return name

    def _is_free(self, name: str) -> bool:
        return name not in self.taken and not is_builtin(name)


def name_by_content(variable: Storage, routines: list[Routine]) -> str:
    """For a register without an alias: the property that it is first given, or else its own name."""
    given = (action.value for routine in routines for action in routine.actions() if action.target is variable)
    value = next((each for each in given if not isinstance(each, Constant)), None)
    while isinstance(value, Term) and value.op in ROUNDINGS:
        value = value.args[0]
    pairs = (
        zip(value.op.operands, value.args, strict=False) if isinstance(value, Term) and isinstance(value.op, Op) else ()
    )
    for kind, arg in pairs:
        if kind in ("logic", "slotlogic") and isinstance(arg, Constant) and (name := name_of(kind, arg.value)):
            return name[0].lower() + name[1:]
    return variable.name
