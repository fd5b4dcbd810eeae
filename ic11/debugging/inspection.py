"""What one call of a stopped program can see: its variables, and the value of any expression."""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, Self

import attrs

from ic11.debugging.addressing import Memory
from ic11.debugging.calls import Call
from ic11.debugging.declared import Symbols
from ic11.debugging.evaluation import Evaluator, reference_in
from ic11.debugging.items import BaseItems, Item
from ic11.debugging.objects import Object, names_of, object_at, whole_variable
from ic11.debugging.threads import Frame
from ic11.debugging.variable_places import ChipVariables
from ic11.diagnostics import Source, Span
from ic11.frontend import BUNDLED_HEADERS
from ic11.options import Options
from ic11.preprocess import Token
from ic11.semantics import traversal, typed
from ic11.semantics.context import Binding, Meaning, Scope
from ic11.semantics.devices import shared
from ic11.semantics.types import NUM, Array, Pointer
from ic11_emulator.chip.bus import DeviceReference
from ic11_emulator.chip.operands import REGISTER_NAMES
from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.values import parse_value
from ic11_emulator.errors import SetupError
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.places import find_place, is_reserved
from ic11_emulator.world.settings import settings_of
from ic11_emulator.world.value_names import spell_member

_PARTS_IN_A_SUMMARY = 6
_PATH = re.compile(r"\w+(?:\.\w+|\[[0-9]+\])*")
_ASSIGNMENT = re.compile(r"(?P<target>[^=!<>]*[\w\])]\s*)=(?P<value>[^=].*)")


class Checked(NamedTuple):
    """An expression, and the readers of the places, registers and defines in it."""

    object: Object
    outside: dict[typed.Variable, Callable[[], float]]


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
        return [self._item(Checked(each, {})) for each in _objects_in(self._visible_scope())]

    def globals(self) -> list[Item]:
        found = {each.label: each for scope in self._symbols.file_scopes for each in _objects_in(scope)}
        own = (each for each in found.values() if BUNDLED_HEADERS not in Path(each.expression.span.source.name).parents)
        return [self._item(Checked(each, {})) for each in own]

    def evaluate(self, text: str) -> Item:
        """Raises `SetupError`, also if it would change anything."""
        if place := self.place(text):
            return self._items.place(place.name, text)
        try:
            checked = self.check(text)
            self.cells(checked)
        except SetupError:
            if found := [item for item in self._items.everything() if item.name == self._holder_key(text.strip())]:
                return found[0]
            raise
        return self._item(checked)

    def check(self, text: str, *, may_assign: bool = False) -> Checked:
        scope = self._visible_scope()
        outside: dict[typed.Variable, Callable[[], float]] = {}
        expression = self._symbols.check(text, scope, partial(self._replace_places, scope, outside))
        if traversal.has_effect(expression) and not may_assign:
            raise SetupError(f"'{text}' would change the run")
        if not expression.type.size:
            raise SetupError(f"'{text}' has no value")
        return Checked(Object(text.strip(), expression, text), outside)

    def cells(self, checked: Checked) -> list[float]:
        return self._evaluator(checked).cells(checked.object.expression)

    def spell(self, checked: Checked, value: float) -> str:
        return spell_member(names_of(checked.object.type), value) or self._items.names.anywhere(value, exact=False)

    def place(self, text: str) -> Place | None:
        """The place of the base that a text names, by C's names or by its own, unless it is a C variable."""
        with contextlib.suppress(SetupError):
            checked = self.check(text)
            if name := self._evaluator(checked).place_of(checked.object.expression):
                return find_place(self._base, name)
            if not checked.outside:
                return self._setting(checked.object.expression)
        with contextlib.suppress(SetupError):
            place = find_place(self._base, self._qualified(text.strip()))
            return None if place.variables and not self.has_variables else place
        return None

    def lasting_name(self, text: str) -> str | None:
        """A place that is the same value as the text now, and outlives the call. None for a local."""
        if place := self.place(text):
            return place.name
        checked = self.check(text)
        expression = checked.object.expression
        address = self._evaluator(checked).address(expression)
        found = None if address is None else object_at(self._memory, address, expression.type)
        return f"{self._host.key}.{found[1].text}" if found and found[0].is_static else None

    def assign(self, target: str, value: str) -> None:
        """A place also takes a value as a scenario does, such as `20 °C`."""
        place = self.place(target)
        if place is None:
            self.cells(self.check(f"{target} = ({value})", may_assign=True))
            return
        try:
            number = parse_value(value, place.dimension)
        except SetupError as error:
            try:
                number = self.cells(self.check(value))[0]
            except SetupError:
                raise error from None
        place = find_place(self._base, place.name, to_set=True)
        place.check(number)
        place.assign(number)

    def _setting(self, expression: typed.Expression) -> Place | None:
        is_setting = isinstance(expression, typed.VariableUse) and expression.variable.is_setting
        name = expression.variable.name if isinstance(expression, typed.VariableUse) else ""
        return (
            find_place(self._base, f"{self._host.key}.{name}")
            if is_setting and name in settings_of(self._host)
            else None
        )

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
                if read := self._reader(paths[-1][1]):
                    length, name = paths[-1]
                    variable = typed.Variable(name, NUM, token.span, is_static=True)
                    outside[variable] = read
                    scope.names[name] = Binding(Meaning.SYMBOL, token.span, NUM, variable)
                    token = Token("identifier", name, token.span)
            result.append(token)
            position += length
        return result

    def _reader(self, path: str) -> Callable[[], float] | None:
        with contextlib.suppress(SetupError):
            place = find_place(self._base, self._qualified(path))
            return None if place.variables and not self.has_variables else place.read
        return None

    def _item(self, checked: Checked) -> Item:
        part = checked.object
        item = Item(part.label, "", str(part.type), part.text)
        evaluator = self._evaluator(checked)

        def items(parts: Iterable[Object]) -> Iterator[Item]:
            return (self._item(checked._replace(object=each)) for each in parts)

        try:
            if part.is_aggregate:
                return attrs.evolve(
                    item, value=_summary(part, items(part.parts())), children=lambda: items(part.parts())
                )
            number, *rest = evaluator.cells(part.expression)
            place = evaluator.place_of(part.expression)
        except SetupError as error:
            return attrs.evolve(item, value=f"({error})")
        names = self._items.names
        if part.type.kind == "Group":
            label = f" named {names.anywhere(rest[0])}" if rest[0] else ""
            return attrs.evolve(item, value=f"all {names.anywhere(number)}{label}")
        if part.type.kind == "Device" and number == number:
            target = evaluator.target(number)
            children = self._items.holder(target).children if target else None
            return attrs.evolve(
                item, value=f"{reference_in(number)}: {target.key if target else 'not set'}", children=children
            )
        value = names.of(place, number, exact=False) if place else self.spell(checked, number)
        item = attrs.evolve(item, value=value, number=number)
        if not isinstance(part.type, Pointer) or not number > 0:
            return item
        if part.type.target.kind == "function":
            origin = self._host.script.origin(int(number))
            return attrs.evolve(item, value=(origin and origin.function) or value)
        found, pointee = object_at(self._memory, number, part.type.target), part.pointee()
        if pointee and (found or number < len(self._host.chip.stack)):
            item = attrs.evolve(item, children=lambda: items(pointee.parts() if pointee.is_aggregate else [pointee]))
        return attrs.evolve(item, value=f"&{found[1].text}") if found else item


def split_assignment(text: str) -> tuple[str, str] | None:
    match = _ASSIGNMENT.fullmatch(text)
    return (match["target"].strip(), match["value"].strip()) if match else None


def _is_path(text: str, last: Token) -> bool:
    return _PATH.fullmatch(text) is not None and not (last.spaced and text != last.text)


def _objects_in(scope: Scope) -> Iterator[Object]:
    for name, binding in scope.names.items():
        if isinstance(binding.symbol, typed.Variable):
            yield whole_variable(binding.symbol)
        elif isinstance(binding.symbol, typed.SharedVariable):
            yield Object(name, shared.use(binding.symbol, binding.span), name)


def _summary(whole: Object, parts: Iterator[Item]) -> str:
    first = list(itertools.islice(parts, _PARTS_IN_A_SUMMARY + 1))
    words = [("{...}" if each.value.startswith("{") else each.value) for each in first]
    if not isinstance(whole.type, Array):
        words = [f"{each.name} = {word}" for each, word in zip(first, words, strict=True)]
    return "{" + ", ".join([*words[:_PARTS_IN_A_SUMMARY], *["..."] * (len(words) > _PARTS_IN_A_SUMMARY)]) + "}"


@cache
def _no_program() -> Symbols:
    """For IC10, whose expressions are C too."""
    return Symbols([Source("<none>", "")], Options())
