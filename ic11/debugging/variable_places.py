"""The C variables of one chip, as places: `count`, `locks[1].state`, `cycle.door` and, in a task, `cycle[2].door`."""

import itertools
import math
import re
from collections import ChainMap
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from ic11.compilation import Compilation
from ic11.debugging.addressing import Memory, may_change
from ic11.debugging.c_values import spell_value
from ic11.debugging.calls import Call, MarkedCalls
from ic11.debugging.declared import Symbols
from ic11.debugging.evaluation import Evaluator
from ic11.debugging.objects import Object, names_of, variables_in
from ic11.debugging.snapshots import Rewindable
from ic11.frontend import Watch
from ic11.semantics import traversal, typed
from ic11.semantics.context import Scope
from ic11.semantics.types import Pointer, compatible, innermost
from ic11_emulator.equipment.part import Place
from ic11_emulator.errors import SetupError
from ic11_emulator.suggestions import hint
from ic11_emulator.world.hosts import Host

MOST_VALUES = 512
"""In a struct or an array that is named as one place."""
_ROOT = re.compile(r"\W*(?P<name>\w+)")
_LOCAL = re.compile(r"(?P<function>\w+)(?:\[(?P<task>[0-9]{1,4})\])?\.(?P<path>(?P<name>\w+).*)")
_Value = TypeVar("_Value")


class Build(NamedTuple):
    """A compilation, and what it lets the emulator follow."""

    symbols: Symbols
    compilation: Compilation
    watch: Watch


class _Local(NamedTuple):
    """Which call a place of a local variable means."""

    function: str
    task: int | None
    namesakes: Sequence[typed.Variable]
    """Such as the counters of two loops. The place follows whichever was declared last, as the first."""


class ChipVariables(Rewindable):
    def __init__(self, build: Build, host: Host) -> None:
        self.build, self.host, self.symbols = build, host, build.symbols
        schedule = build.compilation.schedule
        numbered = self.symbols.variables if build.watch.variables else ()
        self.calls = MarkedCalls(host, numbered, schedule.frame_register if schedule else None)
        self.note = self.calls.note

    def memory(self, call: Call | None = None) -> Memory:
        """A pointer may lead to the variable of any call, so all are there, with those of this one first."""
        others = (each.addresses for task in self.calls.tasks for each in task.calls if call)
        own = {} if call is None else call.addresses
        hidden = [each for each in others if each is not own and not own.keys() & each.keys()]
        return Memory(
            self.host, self.symbols, self.build.watch.variables, ChainMap(own, self.calls.statics, *hidden), {}
        )

    def names(self) -> Iterable[str]:
        symbols = self.symbols
        shared = (variable.name for variable in symbols.analysis.program.shared)
        return {*(each.name for each in symbols.variables), *shared, *symbols.owners.values()}

    def functions(self) -> Iterable[str]:
        return (function.name for function in self.symbols.analysis.program.functions)

    def find(self, text: str) -> list[Place]:
        whole, local = self.check(text)
        parts = list(itertools.islice(whole.scalars(), MOST_VALUES + 1))
        if len(parts) > MOST_VALUES:
            raise SetupError(f"'{text}' holds more than {MOST_VALUES} values; name a part of it")
        if not parts or any(not part.type.size for part in parts):
            raise SetupError(f"'{text}' has no value")
        needed = [each for each in variables_in(whole.expression) if may_change(each)]
        needed += self._pointed_at(parts) if needed else []
        keys = frozenset(map(self.symbols.key_of, needed))
        return [_Follower(self, part, local).place(keys) for part in parts]

    def check(self, text: str) -> tuple[Object, _Local | None]:
        scope, path, local = self._resolve(text)
        whole = Object(text, self.symbols.check(path, scope))
        if traversal.has_effect(whole.expression):
            raise SetupError(f"'{text}' would change the run")
        return whole, local

    def _pointed_at(self, parts: Sequence[Object]) -> list[typed.Variable]:
        """The statics into which any of them may point. To name what it points at takes their addresses."""
        targets = [part.type.target.unqualified() for part in parts if isinstance(part.type, Pointer)]
        return [
            each
            for each in self.symbols.variables
            if each.is_static and any(compatible(innermost(each.type).unqualified(), kind) for kind in targets)
        ]

    def _resolve(self, text: str) -> tuple[Scope, str, _Local | None]:
        """The scope in which the rest of the text is C."""
        symbols, root = self.symbols, _ROOT.match(text)
        name = root["name"] if root else ""
        if name in symbols.owners.values():
            own = [variable for variable, owner in symbols.owners.items() if owner == name]
            match = _LOCAL.fullmatch(text)
            named = [each for each in own if match and each.name == match["name"]]
            if match is None or not named:
                wanted = match["name"] if match else ""
                problem = f"has no variable '{wanted}'" if match else "is a function"
                raise SetupError(f"'{name}' {problem}{hint(f'{name}.{wanted}', {f'{name}.{v.name}' for v in own})}")
            namesakes = [each for each in named if not each.is_static and compatible(each.type, named[0].type)]
            task = int(match["task"]) + 1 if match["task"] else None
            if task and task > self.build.compilation.task_count:
                count = self.build.compilation.task_count
                raise SetupError(f"'{text}' names no task: the program spawns {count}, which count from 0")
            return symbols.scopes_of[named[0]], match["path"], _Local(name, task, namesakes)
        for scope in symbols.file_scopes:
            if name in scope.names:
                return scope, text, None
        places = sorted({f"{owner}.{text}" for variable, owner in symbols.owners.items() if variable.name == name})
        raise SetupError(f"'{name}' is a local variable; write {' or '.join(places) or 'its function before it'}")

    def memory_for(self, local: _Local | None) -> Memory:
        """That of the function's innermost call or, once it has returned, what the last one left."""
        memory, tasks = self.memory(), self.calls.tasks
        number = local and (self.calls.first_tasks.get(local.function) if local.task is None else local.task)
        if local is None or number is None or number >= len(tasks):
            return memory
        calls = [each for each in reversed(tasks[number].calls) if each.function == local.function]
        declaring = [each for each in calls if not each.addresses.keys().isdisjoint(local.namesakes)]
        addresses = _as_first(next((each.addresses for each in declaring or calls), {}), local.namesakes)
        last_values = _as_first(tasks[number].last_values, local.namesakes)
        return memory._replace(addresses={**memory.addresses, **addresses}, last_values=last_values)


def _as_first(
    found: Mapping[typed.Variable, _Value], namesakes: Sequence[typed.Variable]
) -> dict[typed.Variable, _Value]:
    latest = next((each for each in reversed([*found]) if each in namesakes), None)
    return {**found, namesakes[0]: found[latest]} if latest else dict(found)


class _Follower:
    """One value of a chip's program. Under another program it is the value of the same name."""

    def __init__(self, variables: ChipVariables, part: Object, local: _Local | None) -> None:
        self._host, self._part = variables.host, part
        self._meanings = {variables.symbols: (part, local)}

    def place(self, keys: frozenset[Hashable]) -> Place:
        name, names, refuse = self._part.text, names_of(self._part.type), self._refuse
        return Place(name, self._read, refuse, False, check=refuse, variables=keys, names=names, spell=self._spell)

    def _read(self) -> float:
        """NaN while it has no value, as before its declaration or behind a null pointer."""
        try:
            part, memory = self._now()
            return Evaluator(memory).value(part.expression)
        except SetupError:
            return math.nan

    def _spell(self, value: float) -> str | None:
        try:
            part, memory = self._now()
        except SetupError:
            return "unset" if math.isnan(value) else None
        return spell_value(memory, part.type, value)

    def _now(self) -> tuple[Object, Memory]:
        variables = self._host.variables
        if not isinstance(variables, ChipVariables):
            raise SetupError("the chip has a program without variables")
        if variables.symbols not in self._meanings:
            self._meanings[variables.symbols] = variables.check(self._part.text)
        part, local = self._meanings[variables.symbols]
        return part, variables.memory_for(local)

    def _refuse(self, value: float) -> None:
        text, expression, _ = self._part
        if isinstance(expression, typed.VariableUse) and expression.variable.is_setting:
            raise SetupError(f"the program never uses the setting '{text}'")
        raise SetupError(f"'{text}' is the program's to set; a 'volatile const' is a setting that you can change")
