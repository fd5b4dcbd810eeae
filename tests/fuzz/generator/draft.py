"""A program while it is being written: its lines, what is in scope, and the dice."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import TypeVar

from ..readings import LOOSE_PIN
from .integers import OTHERS, WRAPPING
from .model import NUMBERS, Function, Number, Signature, Struct, Type, Variable
from .values import Risky, Value

_Result = TypeVar("_Result")
_TRIES = 8


class Draft:
    def __init__(self, seed: int, has_tasks_or_tables: bool = False) -> None:
        self.random = Random(seed)
        self.lines: list[str] = []
        self.variables: list[Variable] = []
        self.functions: list[Function] = []
        self.structs: list[Struct] = []
        self.depth = 0
        self.signature = Signature("", None, (), is_pure=False)
        """Of the function that is being written."""
        self.exits: tuple[str, ...] = ()
        """The jumps that may be made from here, besides `return`."""
        self.rounds = 1
        """How often the loops around this place may run it."""
        self.last_line = 0
        """Past this line, blocks are kept short."""
        self.recent: list[Value] = []
        """Expressions that are still in scope, for repeating."""
        self.nesting = 0
        """How many expressions are under way. A subscript or an argument starts one inside a leaf of another."""
        self.is_in_main = False
        self.has_pressure = False
        self.pin_count = self.pick(2, LOOSE_PIN)
        self.uses_memory = self.chance(0.1)
        self.uses_networks = self.pin_count > 2 and self.chance(0.2)
        self.is_fast = self.chance(0.12)
        """Whether the program is for --fast-math. It then has no NaN, and no result that regrouping could change."""
        self.has_pc_types = self.chance(0.4)
        """Whether gcc takes the integer types as they are written. Only then may the program use the unsigned ones."""
        self.has_several_files = self.chance(0.22)
        self.hides_properties = self.chance(0.15)
        """Whether the program's own names will include those of properties, which it then often spells bare."""
        is_large = has_tasks_or_tables or self.chance(0.15)
        self.has_tasks = is_large and self.chance(0.65)
        self.has_tables = is_large and (not self.has_tasks or self.chance(0.35))
        self.room_for_tables = 100 if self.uses_memory else 220 if self.has_tasks else 380
        """In cells. The rest of the stack is left for other variables, tasks and recursion."""
        self.is_starting = False
        """Whether a `spawn` is still to come, which a `return` may not skip."""
        self.has_loan = False
        self.may_pause = True
        self.has_paused = False
        """Whether the function that is being written may pause."""
        self.pausing: set[str] = set()
        """The functions that may pause, and the types of the pointers to them."""
        self.numbers = NUMBERS
        """The types that a variable may have."""
        if self.has_pc_types:
            self.numbers += tuple(map(Number.of, self.random.choices(WRAPPING * 2 + OTHERS, k=self.pick(4, 12))))
        self._names: Counter[str] = Counter()
        self._tastes: dict[str, float] = {}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *options: _Result) -> _Result:
        if not options:
            raise Risky
        return self.random.choice(options)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def name(self, stem: str) -> str:
        self._names[stem] += 1
        return f"{stem}{self._names[stem]}"

    def one_of(self, makers: Mapping[Callable[..., _Result], float], *args: object) -> _Result:
        """Run one of the weighted makers, and another if that is `Risky`.

        Each program scales the weights in its own way. One that has much of a few features finds faults that an even
        mixture never reaches.
        """
        for maker in makers:
            if maker.__name__ not in self._tastes:
                self._tastes[maker.__name__] = self.pick(0.1, 1, 1, 3)
        weights = [weight * self._tastes[maker.__name__] for maker, weight in makers.items()]
        for maker in self.random.choices(list(makers), weights, k=_TRIES):
            lines, variables = len(self.lines), len(self.variables)
            try:
                return maker(self, *args)
            except Risky:
                del self.lines[lines:], self.variables[variables:]
                self.recent = []
        raise Risky

    def write(self, line: str) -> None:
        if self.is_starting and "return" in line:
            raise Risky
        if not {"yield", "sleep", *self.pausing}.isdisjoint(re.findall(r"(\w+)\(", line)):
            self.note_pause()
        indent = "    " * self.depth
        if line.startswith("else") and self.lines[-1] == indent + "}":
            self.lines[-1] += f" {line}"
        else:
            self.lines.append(indent + line)

    def add(self, name: str, type_: Type, **traits: bool) -> Variable:
        self.variables.append(Variable(name, type_, self.depth, **traits))
        return self.variables[-1]

    @contextlib.contextmanager
    def block(
        self, head: str, tail: str = "", *, rounds: int = 1, exits: tuple[str, ...] | None = None
    ) -> Iterator[None]:
        saved = self.depth, self.rounds, self.exits, len(self.variables), [*self.recent]
        self.write(f"{head} {{".lstrip())
        self.depth, self.rounds = self.depth + 1, self.rounds * max(rounds, 1)
        self.exits = self.exits if exits is None else exits
        try:
            yield
        finally:
            self.depth, self.rounds, self.exits, variables, self.recent = saved
            del self.variables[variables:]
        self.write(f"}} {tail}".rstrip())

    @contextlib.contextmanager
    def without_pauses(self) -> Iterator[None]:
        """For the places where a program with tasks may not pause."""
        self.may_pause = not self.has_tasks
        try:
            yield
        finally:
            self.may_pause = True

    def note_pause(self) -> None:
        if not self.may_pause:
            raise Risky
        self.has_paused = True

    def require_strict_math(self) -> None:
        if self.is_fast:
            raise Risky

    def require_effects(self) -> None:
        if self.signature.is_pure:
            raise Risky
