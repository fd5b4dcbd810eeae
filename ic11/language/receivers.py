"""Works out what stands before a point in C: its type and, for a device, its prefab."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ic11.frontend import Analysis
from ic11.language.cursor import opening_of
from ic11.preprocess.lexer import Token
from ic11.preprocess.macros import Macro
from ic11.semantics import typed
from ic11.semantics.context import Scope
from ic11.semantics.devices.access import parameter_kinds
from ic11.semantics.devices.survey import declared_prefabs
from ic11.semantics.traversal import steps
from ic11.semantics.types import DEVICE, GROUP, PART, Array, Pointer, Signature, Struct, Type
from ic11.semantics.values.constants import cells_of
from ic11_emulator.chip.operands import PIN_NAMES
from ic11_emulator.game.tables import Prefab, prefab_named, prefab_with_hash

_MAKERS = {"pin": DEVICE, "by_id": DEVICE, "network": DEVICE, "device": DEVICE, "all": GROUP, "named": GROUP}


class Receiver(NamedTuple):
    """A slot, or all of them, has the type `PART`."""

    type: Type
    cells: Sequence[typed.Cell] = ()
    """What it starts with, as far as that is known. An array's first element stands for all."""


class Receivers:
    def __init__(self, analysis: Analysis, macros: Mapping[str, Macro]) -> None:
        self._program, self._macros = analysis.program, macros

    def prefab_of(self, receiver: Receiver | None) -> Prefab | None:
        match receiver.cells[:1] if receiver else ():
            case [typed.Handle(shape, number, name)]:
                name = name or self._declared.get((shape.kind, number))
                return prefab_named(name) if name else None
            case [float(number) | typed.Text(number)] if number.is_integer():
                return prefab_with_hash(int(number))
        return None

    def last_in(
        self, tokens: list[Token], scope: Scope | None, expanding: frozenset[str] = frozenset()
    ) -> Receiver | None:
        """Of the postfix expression with which the tokens end."""
        kind = tokens[-1].type if tokens else None
        if kind in (")", "]") and (opening := opening_of(tokens, len(tokens) - 1)) >= 0:
            before, inside = tokens[:opening], tokens[opening + 1 : -1]
            if kind == "]":
                return _element(self.last_in(before, scope, expanding))
            called = (
                self._called(before, inside, scope, expanding) if before and before[-1].type == "identifier" else None
            )
            if called or not inside:
                return called
            inner = self.last_in(inside, scope, expanding)
            return _element(inner) if inside[0].type == "*" else inner
        if kind == "string":
            prefab = prefab_named(tokens[-1].text.strip('"'))
            return Receiver(PART, [float(prefab.hash)]) if prefab else None
        if kind != "identifier":
            return None
        if len(tokens) > 2 and tokens[-2].type in (".", "->"):
            whole = self.last_in(tokens[:-2], scope, expanding)
            return _member(_element(whole) if tokens[-2].type == "->" else whole, tokens[-1].text)
        return self._named(tokens[-1].text, scope, expanding)

    def _named(self, name: str, scope: Scope | None, expanding: frozenset[str]) -> Receiver | None:
        if name in self._macros and name not in expanding:
            return self.last_in(self._macros[name].body, scope, expanding | {name})
        if binding := scope and scope.find(name):
            variable = binding.symbol if isinstance(binding.symbol, typed.Variable) else None
            return Receiver(binding.type, (variable and (variable.cells or self._first_values.get(variable))) or ())
        if name in PIN_NAMES:
            shape, number = ("housing", 0) if name == "db" else ("pin", int(name[1]))
            return Receiver(DEVICE, [typed.Handle(typed.Shape(shape), number)])
        return None

    def _called(
        self, before: list[Token], inside: list[Token], scope: Scope | None, expanding: frozenset[str]
    ) -> Receiver | None:
        name = before[-1].text
        if callee := self.last_in(before, scope, expanding):
            return Receiver(callee.type.result) if isinstance(callee.type, Signature) else callee
        if name not in _MAKERS:
            return None
        arguments = zip(parameter_kinds(name), _split(inside), strict=False)
        given = (self.last_in(argument, scope, expanding) for kind, argument in arguments if kind == "prefab")
        prefab = self.prefab_of(next(given, None))
        return Receiver(_MAKERS[name], [float(prefab.hash)] if prefab else ())

    @cached_property
    def _declared(self) -> Mapping[tuple[str, float], str]:
        return declared_prefabs(self._program)

    @cached_property
    def _first_values(self) -> Mapping[typed.Variable, list[typed.Cell]]:
        """Those of local variables."""
        found: dict[typed.Variable, list[typed.Cell]] = {}
        for step in (step for function in self._program.functions for step in steps(function.body)):
            match step:
                case typed.Declare(_, variable, [(0, typed.Construction(prefab=str(name))), *_]):
                    found[variable] = [typed.Handle(typed.Shape("id"), 0, name)]
                case typed.Declare(_, variable, [(0, value), *_]):
                    found[variable] = cells_of(value) or []
        return found


def _split(tokens: list[Token]) -> list[list[Token]]:
    arguments: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.type in ("(", "[")) - (token.type in (")", "]"))
        if token.type == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments


def _element(whole: Receiver | None) -> Receiver | None:
    if whole and isinstance(whole.type, Pointer):
        return Receiver(whole.type.target)
    if whole and isinstance(whole.type, Array):
        return whole._replace(type=whole.type.element)
    return whole if whole and whole.type is PART else None


def _member(whole: Receiver | None, name: str) -> Receiver | None:
    if whole and whole.type.is_handle:
        return whole._replace(type=PART) if name == "slot" else None
    if not (whole and isinstance(whole.type, Struct) and name in whole.type.layout.paths):
        return None
    for position in whole.type.layout.paths[name]:
        assert isinstance(whole.type, Struct)
        field = whole.type.layout.fields[position]
        whole = Receiver(field.type, whole.cells[field.offset :])
    return whole


def member_types(struct: Receiver) -> dict[str, Type]:
    names = struct.type.layout.paths if isinstance(struct.type, Struct) else ()
    return {name: member.type for name in names if (member := _member(struct, name))}
