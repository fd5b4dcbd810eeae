"""Decides the kind of every `Device` and `Group`, which the chip's instructions must state.

This is an abstract interpretation that ignores the order of statements. Each cell that holds a handle or a
pointer gets the set of all that is ever stored in it: where handles come from, what pointers point to, and
which functions they call. A function is analysed afresh, with locals of its own, for each different set of
arguments; `instances` later merges the instances that need the same code. Sets only grow, and a step is
evaluated again whenever a cell that it read has grown, until nothing changes.

The same sets show which pointers carry a string, and so hold its hash and not an address.
"""

from collections import deque
from enum import Enum, auto
from typing import NamedTuple

from ic11.diagnostics import CompileError, Log, Note, Span, quotas
from ic11.ir.operations import Op
from ic11.semantics import traversal, typed
from ic11.semantics.advice import NO_STRINGS
from ic11.semantics.typed import CONNECTIONS, Constructor, Expression, Function, Handle, Reference, Shape, Variable
from ic11.semantics.types import Pointer, Type, compatible, leaf_at
from ic11.semantics.values.constants import number_of

_PRECISE_INSTANCES = 32
"""Beyond so many instances of a function, calls share one for each combination of kinds. This ends recursion."""
_USES_OF_A_NAME = "a pointer holds only its hash, which can be a name, be given to 'hash', or be compared with '=='"
KIND_NAMES = {
    "pin": "a pin",
    "housing": "the housing",
    "id": "a reference id",
    "network": "a network",
    "all": "an 'all' group",
    "named": "a 'named' group",
}


class Instance:
    """A function as it runs for some arguments. It records what reaches each node that needs to know."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.origins: dict[typed.Access | typed.Construction, list[Origin]] = {}
        self.callees: dict[typed.Call, list[Instance]] = {}
        self.written: set[typed.Access] = set()


class Origin(NamedTuple):
    """What is known of a handle."""

    shape: Shape
    prefab: str | None = None


class Location(NamedTuple):
    """A cell of a variable, of a function's result, or of a struct that an expression yields."""

    owner: Variable | Function | Expression
    instance: Instance | None
    offset: int = 0
    is_plain_part: bool = False
    """Set in a pointer to a member that holds only numbers, to tell it from one to a struct that starts there."""

    def shifted(self, cells: int) -> "Location":
        return Location(self.owner, self.instance, self.offset + cells)


class Pointee(Enum):
    """What a pointer holds, where that is no `Location`."""

    STRING = auto()
    NUMBERS = auto()


Fact = Origin | Location | Function | Pointee
Facts = tuple[Fact, ...]
Value = dict[int, Facts]
"""The facts about each of a type's `tracked_cells`."""
_Task = tuple[Instance, traversal.Step | typed.SharedVariable]
_ZERO = Origin(Shape("zero"))


class Inference:
    """`entry` is the instance in which the chip starts. `addressed` has, for each function whose address is taken,
    the instance that the address stands for. `homes` has the devices that each shared variable's declaration
    gives by itself, whether or not it is used. `prefabs` are those declared for the pins and the housing."""

    def __init__(
        self, program: typed.Program, entry: Function, prefabs: dict[tuple[str, float], str], log: Log
    ) -> None:
        self._prefabs = prefabs
        self._log = log
        holders = [variable.type for variable in program.variables] + [each.type.result for each in program.functions]
        self._follows_names = program.has_names_in_pointers
        self._follows_pointers = self._follows_names or any(kind.holds_handle for kind in holders)
        self._cells: dict[Location, Facts] = {}
        self._first_store: dict[Location, Span] = {}
        self._readers: dict[Location, dict[_Task, None]] = {}
        self._instances: dict[Function, dict[object, Instance]] = {}
        self._seeded: set[Variable] = set()
        self._taken: dict[Function, None] = {}
        self._queue: deque[_Task] = deque()
        self._queued: set[_Task] = set()
        self._task: _Task
        self.entry = self._instance(entry, [], entry.span)
        self.addressed: dict[Function, Instance] = {}
        self.live: list[Instance] = []
        self.homes: dict[typed.SharedVariable, list[Origin]] = {}
        never_run = Instance(entry)
        for variable in program.shared:
            self._schedule((never_run, variable))
        self._solve()

    def _solve(self) -> None:
        """A function whose address is taken but never called through still needs an instance."""
        uncalled: dict[Function, Instance] = {}
        while True:
            while self._queue:
                self._task = self._queue.popleft()
                self._queued.remove(self._task)
                self._perform(self._task[1])
            self._find_live(uncalled)
            missing = [function for function in self._taken if function not in self.addressed]
            if not missing:
                return
            uncalled |= {function: self._instance(function, [], function.span) for function in missing}

    def _find_live(self, uncalled: dict[Function, Instance]) -> None:
        """Instances that were made for arguments which have since grown are left behind."""
        self.live, self.addressed = list(dict.fromkeys([self.entry, *uncalled.values()])), {}
        seen = set(self.live)
        for instance in self.live:
            for call, callees in instance.callees.items():
                for callee in callees:
                    if call.function is None:
                        self.addressed.setdefault(callee.function, callee)
                    if callee not in seen:
                        seen.add(callee)
                        self.live.append(callee)
        self.addressed = uncalled | self.addressed

    def _schedule(self, task: _Task) -> None:
        if task not in self._queued:
            self._queued.add(task)
            self._queue.append(task)

    # Cells

    def _load(self, places: list[Location], kind: Type, span: Span) -> Value:
        value: Value = {}
        for offset in kind.tracked_cells:
            value[offset] = ()
            for place in places:
                cell = place.shifted(offset)
                self._readers.setdefault(cell, {})[self._task] = None
                value[offset] = self._join(value[offset], self._cells.get(cell, ()), span, "this")
        return value

    def _store(self, places: list[Location], value: Value, span: Span) -> None:
        for place in places:
            for offset, facts in value.items():
                cell = place.shifted(offset)
                old = self._cells.get(cell, ())
                new = self._join(old, facts, span, _describe(place.owner), self._first_store.get(cell))
                if len(new) > len(old):
                    self._cells[cell] = new
                    if _kind(facts):
                        self._first_store.setdefault(cell, span)
                    for task in self._readers.get(cell, ()):
                        self._schedule(task)

    def _join(self, old: Facts, new: Facts, span: Span, holder: str, earlier: Span | None = None) -> Facts:
        """Both sets together. If their kinds differ that is an error, and the new one is dropped."""
        if not old or not new:
            return old or new
        first, second = _kind(old), _kind(new)
        if first and second and first != second:
            notes = [Note(f"it is {KIND_NAMES[first]} from here", earlier)] if earlier else []
            message = f"{holder} would be both {KIND_NAMES[first]} and {KIND_NAMES[second]}"
            advice = "the chip reaches each kind in its own way; keep them apart, or pass each to a function"
            self._log.error(span, message, *notes, advice)
            return old
        return tuple(dict.fromkeys(old + new))

    def _merge(self, first: Value, second: Value, span: Span, holder: str) -> Value:
        return {at: self._join(first.get(at, ()), second.get(at, ()), span, holder) for at in first | second}

    def _variable(self, variable: Variable) -> Location:
        if not variable.is_static:
            return Location(variable, self._task[0])
        pending = [variable]
        while pending:
            pending += self._seed(pending.pop())
        return Location(variable, None)

    def _seed(self, variable: Variable) -> list[Variable]:
        """Give a static variable its initial facts, once. Returns the variables that it points to."""
        if variable in self._seeded or not variable.type.tracked_cells:
            return []
        self._seeded.add(variable)
        targets = []
        for position, cell in enumerate(variable.cells or ()):
            leaf, offset = leaf_at(variable.type, position)
            facts: Facts = (_ZERO,) if leaf.kind == "Device" else ()
            if isinstance(cell, Handle):
                facts = (self._origin(cell.shape, cell.number, cell.prefab),)
            elif isinstance(cell, typed.Text):
                facts = (Pointee.STRING,)
            elif isinstance(cell, Reference) and isinstance(cell.symbol, Function):
                facts = self._function_address(cell.symbol)
            elif isinstance(cell, Reference) and isinstance(cell.symbol, Variable):
                targets.append(cell.symbol)
                facts = self._addresses([Location(cell.symbol, None, _start(cell, leaf))])
            self._store([Location(variable, None)], {offset: facts}, variable.span)
        return targets

    def _origin(self, shape: Shape, number: float | None, prefab: str | None) -> Origin:
        return Origin(shape, prefab or (None if number is None else self._prefabs.get((shape.kind, number))))

    def _function_address(self, function: Function) -> Facts:
        self._taken[function] = None
        return (function,) if self._follows_pointers else ()

    def _addresses(self, places: list[Location]) -> Facts:
        """Which plain numbers a pointer points to is of no interest, and would only multiply instances."""
        tracked = tuple(place for place in places if self._follows_pointers and place.owner.type.tracked_cells)
        return tracked or ((Pointee.NUMBERS,) if self._follows_names else ())

    def _refuse_string(self, facts: Facts, span: Span) -> Facts:
        if Pointee.STRING in facts:
            self._log.error(span, f"this needs an address but may get a string, and {NO_STRINGS[0]}", _USES_OF_A_NAME)
        return facts

    # Steps

    def _perform(self, step: traversal.Step | typed.SharedVariable) -> None:
        instance = self._task[0]
        if isinstance(step, Expression):
            self._value(step)
        elif isinstance(step, typed.SharedVariable):
            self.homes[step] = _origins(self._facts(step.device))
        elif isinstance(step, typed.Declare):
            if step.initializer is not None:
                self._initialize(step.variable, step.initializer)
        elif step.value is not None:
            self._store([Location(instance.function, instance)], self._value(step.value), step.value.span)

    def _initialize(self, variable: Variable, initializer: typed.Initializer) -> None:
        place, kind = self._variable(variable), variable.type
        unset = set(range(kind.size)) if kind.holds_handle else set()
        for start, expression in initializer:
            value = self._value(expression)
            moved = {leaf_at(kind, start + offset)[1]: facts for offset, facts in value.items()}
            self._store([place], moved, expression.span)
            unset.difference_update(range(start, start + expression.type.size))
        for leaf, offset in dict.fromkeys(leaf_at(kind, position) for position in sorted(unset)):
            if leaf.kind == "Device":
                self._store([place], {offset: (_ZERO,)}, variable.span)

    def _places(self, expression: Expression) -> list[Location]:
        match expression:
            case typed.VariableUse():
                return [self._variable(expression.variable)]
            case typed.Member():
                return [place.shifted(expression.offset) for place in self._places(expression.base)]
            case typed.Dereference():
                facts = self._refuse_string(self._facts(expression.pointer), expression.span)
                return [fact for fact in facts if isinstance(fact, Location)]
            case typed.CompoundLiteral():
                if not expression.variable.is_static:
                    self._initialize(expression.variable, expression.initializer)
                return [self._variable(expression.variable)]
            case typed.Access():
                self._task[0].written.add(expression)
        temporary = [Location(expression, self._task[0])]
        self._store(temporary, self._value(expression), expression.span)
        return temporary

    def _facts(self, expression: Expression) -> Facts:
        return self._value(expression).get(0, ())

    def _value(self, expression: Expression) -> Value:
        span, kind = expression.span, expression.type
        match expression:
            case typed.String():
                return {0: (Pointee.STRING,)}
            case typed.Constant():
                return {}
            case typed.VariableUse() | typed.Member() | typed.Dereference() | typed.CompoundLiteral():
                return self._load(self._places(expression), kind, span)
            case typed.HashOf():
                if any(fact is not Pointee.STRING for fact in self._facts(expression.operand)):
                    self._log.error(span, "this must be a name, but it may hold an address", "only a literal is a name")
                return {}
            case typed.Cast():
                return self._cast(expression)
            case typed.Operation():
                facts = tuple([fact for operand in expression.operands for fact in self._facts(operand)])
                if expression.op not in (Op.SEQ, Op.SNE) and Pointee.STRING in facts:
                    self._refuse_string(facts, span)
                    return {}
                return {0: facts} if kind.kind == "pointer" else {}
            case typed.Access():
                self._task[0].origins[expression] = _origins(self._facts(expression.operands[0]))
                for operand in expression.operands[1:]:
                    self._value(operand)
                return {}
            case typed.Construction():
                return {0: self._construct(expression)}
            case typed.Assignment():
                places, value = self._places(expression.target), self._value(expression.value)
                self._store(places, value, expression.value.span)
                return value
            case typed.Update():
                self._value(expression.operand)
                value = self._load(self._places(expression.target), kind, span)
                self._refuse_string(value.get(0, ()), span)
                return value
            case typed.MemorySet() | typed.MemoryCopy():
                self._transfer(expression)
                return self._value(expression.destination.pointer)
            case typed.Call():
                return self._call(expression)
            case typed.AddressOf(target=typed.FunctionUse(function=function)):
                return {0: self._function_address(function)}
            case typed.AddressOf(target=typed.Dereference(pointer=pointer)):
                return self._value(pointer)
            case typed.AddressOf():
                places, is_plain = self._places(expression.target), not expression.target.type.tracked_cells
                return {0: self._addresses([place._replace(is_plain_part=is_plain) for place in places])}
            case typed.Conditional():
                self._value(expression.condition)
                if_true, if_false = self._value(expression.if_true), self._value(expression.if_false)
                return self._merge(if_true, if_false, span, "the result of '?:'")
            case typed.Zero():
                return {at: (_ZERO,) for at in kind.tracked_cells if leaf_at(kind, at)[0].kind == "Device"}
        values = [self._value(operand) for operand in traversal.operands(expression)]
        return values[-1] if isinstance(expression, typed.Comma) else {}

    def _transfer(self, call: typed.MemorySet | typed.MemoryCopy) -> None:
        """One element stands for all, so this is an assignment, provided that its type is known."""
        element, places = call.destination.type, self._places(call.destination)
        if isinstance(call, typed.MemoryCopy):
            value, unseen = self._value(call.source), places + self._places(call.source)
        else:
            self._value(call.value)
            value, unseen = (
                self._value(typed.Zero(call.span, element)),
                [each for each in places if each.owner.type.holds_handle],
            )
        self._value(call.count)
        self._store(places, value, call.span)
        if not element.is_complete and not all(place.is_plain_part for place in unseen):
            message = "this reaches devices or pointers through 'void *', where the compiler cannot follow them"
            self._log.error(call.span, message, "pass a pointer of their own type")

    def _cast(self, cast: typed.Cast) -> Value:
        """A pointer may change type only while it still describes the handles that it points to."""
        value, source, target = self._value(cast.operand), cast.operand.type, cast.type
        if not isinstance(source, Pointer) or target.kind == "void":
            return value if target.tracked_cells else {}
        if isinstance(target, Pointer) and compatible(source.target.unqualified(), target.target.unqualified()):
            return value
        for fact in value.get(0, ()):
            if isinstance(fact, Function):
                is_safe = target.kind == "pointer" or not any(each.type.holds_handle for each in fact.parameters)
            else:
                is_safe = not isinstance(fact, Location) or _describes(target, fact)
            if not is_safe:
                message = f"cannot convert this pointer to '{target}': the kinds of its devices would be lost"
                self._log.error(cast.span, message)
        if not isinstance(target, Pointer):
            self._refuse_string(value.get(0, ()), cast.span)
            return {}
        if target.target.tracked_cells:  # From its first member back to the whole struct.
            return {0: tuple(fact.shifted(0) if isinstance(fact, Location) else fact for fact in value.get(0, ()))}
        return value

    def _construct(self, construction: typed.Construction) -> Facts:
        constructor, operands = construction.constructor, construction.operands
        inner = _origins(self._facts(operands[0]))
        for operand in operands[1:]:
            self._value(operand)
        if constructor is Constructor.DECLARED:
            return tuple(Origin(origin.shape, construction.prefab) for origin in inner)
        if constructor is not Constructor.NETWORK:
            return (self._origin(Shape(constructor.value), number_of(operands[0]), construction.prefab),)
        self._task[0].origins[construction] = inner
        if any(origin.shape.connection is not None for origin in inner):
            self._log.error(operands[0].span, "this is already a network, which has no connections of its own")
        connection = number_of(operands[1])
        connections = range(CONNECTIONS) if connection is None else [int(connection)]
        bases = dict.fromkeys("pin" if origin.shape.base == "zero" else origin.shape.base for origin in inner)
        return tuple(Origin(Shape(base, number)) for base in bases for number in connections)

    def _call(self, call: typed.Call) -> Value:
        if call.function is not None:
            targets = [call.function]
        else:
            targets = [fact for fact in self._facts(call.callee) if isinstance(fact, Function) and _fits(fact, call)]
        arguments = [self._value(argument) for argument in call.arguments]
        callees = self._task[0].callees[call] = [self._instance(each, arguments, call.span) for each in targets]
        return self._load([Location(callee.function, callee) for callee in callees], call.type, call.span)

    def _instance(self, function: Function, arguments: list[Value], span: Span) -> Instance:
        known = self._instances.setdefault(function, {})
        cells = [(number, at, facts) for number, value in enumerate(arguments) for at, facts in value.items() if facts]
        key: object = frozenset((number, at, fact) for number, at, facts in cells for fact in facts)
        if key not in known and len(known) >= _PRECISE_INSTANCES:
            key = tuple((number, at, self._kinds_behind(facts)) for number, at, facts in cells)
        if key not in known:
            if len(known) >= _PRECISE_INSTANCES + quotas.FUNCTION_COPIES:
                limit = f"the limit of {quotas.FUNCTION_COPIES} combinations of kinds"
                raise CompileError.at(span, f"'{function.name}' is called with more than {limit}")
            known[key] = Instance(function)
            for step in traversal.steps(function.body):
                self._schedule((known[key], step))
        for parameter, value in zip(function.parameters, arguments, strict=False):
            self._store([Location(parameter, known[key])], value, span)
        return known[key]

    def _kinds_behind(self, facts: Facts) -> frozenset[object]:
        """The kinds of a handle, or of those in the objects that a pointer points into."""
        kinds: set[object] = {_kind(facts)}
        for fact in facts:
            if isinstance(fact, Location):
                whole = self._load([fact._replace(offset=0)], fact.owner.type, fact.owner.span)
                kinds |= {(at - fact.offset, _kind(inner)) for at, inner in whole.items() if _kind(inner)}
        return frozenset(kinds)


def _origins(facts: Facts) -> list[Origin]:
    return [fact for fact in facts if isinstance(fact, Origin)]


def _kind(facts: Facts) -> str | None:
    return next((fact.shape.kind for fact in facts if isinstance(fact, Origin) and fact.shape.base != "zero"), None)


def _describe(owner: Variable | Function | Expression) -> str:
    if isinstance(owner, Function):
        return f"the result of '{owner.name}'"
    if isinstance(owner, Expression):
        return "this"
    return {"array": "an element of ", "struct": "a member of "}.get(owner.type.kind, "") + f"'{owner.name}'"


def _fits(function: Function, call: typed.Call) -> bool:
    """Calling a function through a pointer of another type is undefined, so it is not a target."""
    assert isinstance(call.callee.type, Pointer)
    return len(function.parameters) == len(call.arguments) and compatible(function.type, call.callee.type.target)


def _start(reference: Reference, pointer: Type) -> int:
    """The tracked offset that a constant pointer stands for. One past the end counts as the last element."""
    assert isinstance(reference.symbol, Variable)
    whole = reference.symbol.type
    if reference.offset < whole.size or not isinstance(pointer, Pointer):
        return leaf_at(whole, reference.offset)[1]
    return leaf_at(whole, max(whole.size - pointer.target.size, 0))[1]


def _describes(pointer: Type, place: Location) -> bool:
    """Whether a pointer of this type can point there without showing a handle as something else."""
    whole = place.owner.type
    if not isinstance(pointer, Pointer):
        return not whole.holds_handle
    view = pointer.target
    if not view.is_complete or not (whole.holds_handle or view.holds_handle):
        return True
    if view.is_arithmetic and place.offset == 0 and whole.kind == "struct" and not place.is_plain_part:
        return False  # It could walk the whole struct.
    pairs = [(leaf_at(view, cell)[0], leaf_at(whole, place.offset + cell)[0]) for cell in range(view.size)]
    return all(seen.kind == real.kind for seen, real in pairs if seen.is_handle or real.is_handle)
