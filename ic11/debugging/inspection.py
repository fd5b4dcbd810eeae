"""What one call of a stopped program can see: its variables, and the value of any expression."""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Self

import attrs

from ic11.debugging.addressing import Memory
from ic11.debugging.c_values import item_of, spell_value
from ic11.debugging.calls import Call
from ic11.debugging.declared import Symbols, assignment
from ic11.debugging.evaluation import Evaluator
from ic11.debugging.items import BaseItems, Item, Subject
from ic11.debugging.objects import Checked, Object, object_at, variables_in, whole_variable
from ic11.debugging.threads import Frame
from ic11.debugging.variable_places import ChipVariables
from ic11.diagnostics import Source, Span
from ic11.frontend import BUNDLED_HEADERS
from ic11.options import Options
from ic11.preprocess import Token
from ic11.semantics import traversal, typed
from ic11.semantics.context import Binding, Meaning, Scope
from ic11.semantics.devices import shared
from ic11.semantics.types import NUM
from ic11_emulator.chip.bus import DeviceReference
from ic11_emulator.chip.operands import REGISTER_NAMES
from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.values import parse_value
from ic11_emulator.errors import SetupError
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.places import find_place, find_places, is_reserved

_PATH = re.compile(r"\w+(?:\.\w+|\[[0-9]+\])*")
_ASSIGNMENT = re.compile(r"(?P<target>(?:->|[^=!<>])*[\w\])]\s*)=(?P<value>[^=].*)")


class Inspector:
    """Names mean what they do at `line` of the chip's script. Those that C lacks there are places of the base."""

    def __init__(self, items: BaseItems, host: Host, call: Call | None, line: int) -> None:
        self._base, self._items, self._host, self._call = items.base, items, host, call
        variables = host.variables
        if isinstance(variables, ChipVariables):
            origins = variables.build.compilation.origins
            self._span: Span | None = origins[line].span if 0 <= line < len(origins) else None
            self._memory = variables.memory(call)
        else:
            self._span, self._memory = None, Memory(host, _no_program(), {}, {}, {})
        self._symbols = self._memory.symbols

    @classmethod
    def of(cls, items: BaseItems, frame: Frame) -> Self:
        return cls(items, frame.host, frame.call, frame.call.line if frame.call else -1)

    @property
    def has_variables(self) -> bool:
        return bool(self._memory.kept)

    def locals(self) -> list[Item]:
        return [self.item(Checked(each, {})) for each in _objects_in(self._visible_scope())]

    def globals(self) -> list[Item]:
        """Of two `static` ones with a name, the other file's has that file's name too."""
        *_, own = self._symbols.scope_at(self._span).chain()
        found: dict[str, Object] = {}
        for scope in sorted(self._symbols.file_scopes, key=lambda each: each is not own):
            for each in _objects_in(scope):
                file = Path(each.expression.span.source.name)
                is_namesake = each.label in found and _symbol_of(found[each.label]) is not _symbol_of(each)
                label = f"{each.label} ({file.name})" if is_namesake else each.label
                if BUNDLED_HEADERS not in file.parents:
                    found.setdefault(label, each._replace(label=label))
        return [self.item(Checked(each, {})) for each in found.values()]

    def evaluate(self, text: str) -> Item:
        """Raises `SetupError`, also if it would change anything."""
        try:
            subject = self.resolve(text)
            if isinstance(subject, Checked):
                self.cells(subject)
        except SetupError:
            if found := [item for item in self._items.everything() if item.name == self._holder_key(text.strip())]:
                return found[0]
            raise
        return attrs.evolve(self.item(subject), name=text)

    def item(self, subject: Subject) -> Item:
        return (
            self._items.of_place(subject) if isinstance(subject, Place) else item_of(subject, self._memory, self._items)
        )

    def resolve(self, text: str) -> Subject:
        """A place of the base wherever the text is one, by C's names or by its own."""
        try:
            checked = self.check(text)
        except SetupError:
            if place := self._place(text.strip()):
                return place
            raise
        expression = checked.object.expression
        if name := self._evaluator(checked).place_of(expression):
            return find_place(self._base, name)
        if isinstance(expression, typed.VariableUse) and expression.variable in checked.outside:
            return self._place(expression.variable.name) or checked
        is_setting = isinstance(expression, typed.VariableUse) and expression.variable.is_setting
        return (is_setting and self._place(f"{self._host.key}.{text.strip()}")) or checked

    def check(self, text: str, *, may_assign: bool = False) -> Checked:
        scope = self._visible_scope()
        outside: dict[typed.Variable, Callable[[], float]] = {}
        expression = self._symbols.check(text, scope, partial(self._replace_places, scope, outside))
        if traversal.has_effect(expression) and not may_assign:
            raise SetupError(f"'{text}' would change the run")
        if not expression.type.size:
            raise SetupError(f"'{text}' has no value")
        return Checked(Object(text.strip(), expression, text), outside)

    def update_in(self, text: str) -> Checked | None:
        """The text as an expression, if it is one such as `n++`. To show it is to make the change."""
        with contextlib.suppress(SetupError):
            checked = self.check(text, may_assign=True)
            return checked if isinstance(checked.object.expression, typed.Update) else None
        return None

    def cells(self, checked: Checked) -> list[float]:
        return self._evaluator(checked).cells(checked.object.expression)

    def spell(self, checked: Checked, value: float) -> str:
        return spell_value(self._memory, checked.object.type, value) or self._items.names.anywhere(value, exact=False)

    def static_behind(self, checked: Checked) -> Checked | None:
        """The part of a static variable that an expression is now, perhaps through a pointer."""
        expression = checked.object.expression
        address = self._evaluator(checked).address(expression)
        found = None if address is None else object_at(self._memory, address, expression.type)
        return Checked(found[1], {}) if found and found[0].is_static else None

    def lasting_name(self, subject: Subject) -> str | None:
        """The place that it is now, if a text can name that from anywhere."""
        if isinstance(subject, Place):
            return subject.name
        if (static := self.static_behind(subject)) is None:
            return None
        symbols, name = self._symbols, f"{self._host.key}.{static.object.text}"
        keys = [symbols.key_of(each) for each in symbols.variables]
        is_unique = all(keys.count(symbols.key_of(each)) == 1 for each in variables_in(static.object.expression))
        with contextlib.suppress(SetupError):
            return name if is_unique and find_places(self._base, name)[0].spell else None
        return None

    def assign(self, subject: Subject, value: str) -> None:
        """A place also takes a value as a scenario does, such as `20 °C`."""
        if isinstance(subject, Checked):
            is_text = value.startswith('"') and subject.object.type.is_arithmetic  # As packed text is shown.
            new = self.check(f"str({value})" if is_text else value)
            change = Object(value, assignment(subject.object.expression, new.object.expression))
            self.cells(Checked(change, subject.outside | new.outside))
            return
        try:
            number = parse_value(value, subject.dimension)
        except SetupError as error:
            try:
                number = self.cells(self.check(value))[0]
            except SetupError:
                raise error from None
        place = find_place(self._base, subject.name, to_set=True)
        place.check(number)
        place.assign(number)

    def _holder_key(self, word: str) -> str:
        """That of the device which an alias names, or else the word."""
        binding = self._host.chip.aliases.get(word)
        holder = self._host.wiring.find(binding) if isinstance(binding, DeviceReference) else None
        return holder.key if holder else word

    def _visible_scope(self) -> Scope:
        """One for all of the function's. An inner name hides an outer one, from its declaration on."""
        *inner, file = self._symbols.scope_at(self._span).chain()
        visible = Scope(file.span, file)
        for scope in reversed(inner):
            visible.names |= {name: binding for name, binding in scope.names.items() if self._is_declared(binding)}
            visible.tags |= scope.tags
        return visible

    def _is_declared(self, binding: Binding) -> bool:
        variable, call = binding.symbol, self._call
        if isinstance(variable, typed.Variable) and not variable.is_static and call and self.has_variables:
            return variable in call.addresses and self._is_above(binding)
        return self._is_above(binding)

    def _is_above(self, binding: Binding) -> bool:
        return self._span is not None and binding.span.start <= self._span.start

    def _evaluator(self, checked: Checked) -> Evaluator:
        return Evaluator(self._memory, checked.outside)

    def _qualified(self, path: str) -> str:
        """Registers, pins and aliases are those of this chip."""
        root, point, rest = path.partition(".")
        binding = self._host.chip.aliases.get(root, root)
        root = REGISTER_NAMES[binding] if isinstance(binding, int) else str(binding)
        return f"{self._host.key}.{root}{point}{rest}" if is_reserved(root.partition(":")[0]) else path

    def _replace_places(
        self, scope: Scope, outside: dict[typed.Variable, Callable[[], float]], tokens: list[Token]
    ) -> list[Token]:
        """Each becomes a variable that only this expression has."""
        result: list[Token] = []
        position = 0
        while position < len(tokens):
            token, length = tokens[position], 1
            is_member = bool(result) and result[-1].type in (".", "->")
            if token.type == "identifier" and not is_member and scope.find(token.text) is None:
                joined = itertools.accumulate(each.text for each in tokens[position:])
                paths = [
                    (count, text)
                    for count, text in enumerate(joined, 1)
                    if _is_path(text, tokens[position + count - 1])
                ]
                if place := self._place(paths[-1][1]):
                    length, name = paths[-1]
                    variable = typed.Variable(name, NUM, token.span, is_static=True)
                    outside[variable] = place.read
                    scope.names[name] = Binding(Meaning.SYMBOL, token.span, NUM, variable)
                    token = Token("identifier", name, token.span)
            result.append(token)
            position += length
        return result

    def _place(self, path: str) -> Place | None:
        with contextlib.suppress(SetupError):
            place = find_place(self._base, self._qualified(path))
            return None if place.variables and not self.has_variables else place
        return None


def split_assignment(text: str) -> tuple[str, str] | None:
    match = _ASSIGNMENT.fullmatch(text)
    return (match["target"].strip(), match["value"].strip()) if match else None


def _is_path(text: str, last: Token) -> bool:
    return _PATH.fullmatch(text) is not None and not (last.spaced and text != last.text)


def _symbol_of(whole: Object) -> object:
    """A shared variable is declared anew in each file, but is the same one."""
    return whole.expression.variable if isinstance(whole.expression, typed.VariableUse) else None


def _objects_in(scope: Scope) -> Iterator[Object]:
    for name, binding in scope.names.items():
        if isinstance(binding.symbol, typed.Variable):
            yield whole_variable(binding.symbol)
        elif isinstance(binding.symbol, typed.SharedVariable):
            yield Object(name, shared.use(binding.symbol, binding.span), name)


@cache
def _no_program() -> Symbols:
    """For IC10, whose expressions are C too."""
    return Symbols([Source("<none>", "")], Options())
