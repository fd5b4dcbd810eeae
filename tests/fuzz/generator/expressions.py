"""Expressions of every type, none with a side effect."""

import contextlib
import math
from collections.abc import Callable
from typing import NamedTuple

from . import devices, model, shapes, wrapping
from .draft import Draft
from .integers import BUILTIN, INT, LONG
from .model import Array, Function, Handle, Number, Pointer, Signature, Step, Struct, Type, Union, Variable, parts_of
from .values import ASSIGNMENT, CONDITIONAL, UNARY, Risky, Value, binary, call, cast, choice, flag, literal

_MOST_NESTING = 4
_INTEGERS = (0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, 10, 20, 100, -1, -1, -2, -7, -8)
_LARGE_INTEGERS = (255, 1000, 65536, 2**31 - 1, -(2**31), 2**32, 10**12, 2**52, 2**53 - 1, 1 - 2**53, 2**53 - 4)
_REALS = (0.0, 1.0, 0.5, 0.1, 2.0, 2.5, 10.0, 20.0, 101.325, 293.15, -0.5, -1.0, -3.5)
_ODD_REALS = (1e-07, 1e17, -1e22, 1 / 3, 0.1 + 0.2, 2.0**53, 123456789.125)
_SPELLED = (
    *(Value(text, True, number, number) for text, number in {"0x1F": 31, "0b101": 5, "017": 15, "'A'": 65}.items()),
    *(Value(text, True, number, number) for text, number in {"1'000": 1000, "true": 1, "false": 0}.items()),
    Value("Color.Red", True, 0, 20),
    Value('hash("ItemIronIngot")', True, INT.low, INT.high),
    Value('str("Ok")', True, 0, 2**16, type=BUILTIN),
    *(Value(name, False, 0.01, 60) for name in ("pi", "tau", "deg2rad", "rad2deg", "rgas", "M_PI", "0.1f", ".25")),
    *(Value(name, False, 1e-16, 4e38) for name in ("DBL_EPSILON", "FLT_EPSILON", "FLT_MAX")),
    *(Value(name, False) for name in ("DBL_MAX", "DBL_MIN", "NAN", "NAN", "INFINITY", "(-INFINITY)")),
)


class Part(NamedTuple):
    """A variable, or something that is reached from one."""

    variable: Variable
    type: Type
    steps: tuple[Step, ...]

    @property
    def pointers(self) -> list[Pointer]:
        return [step for step in self.steps if isinstance(step, Pointer)]


def find_part(draft: Draft, accepts: Callable[[Type], bool], *, to_write: bool = False, depth: int = 99) -> Part:
    """Something in scope that lives at least as long as a variable at `depth`. Later variables are favoured."""
    parts = [
        Part(variable, type_, steps)
        for variable in draft.variables
        if variable.depth <= depth
        for type_, steps in parts_of(variable.type)
        if accepts(type_)
    ]
    parts = [part for part in parts if not to_write or _is_writable(draft, part)]
    return draft.pick(*parts, *parts[-3:], *(part for part in parts if not part.variable.is_read))


def _is_writable(draft: Draft, part: Part) -> bool:
    if draft.signature.is_pure and (part.pointers or part.variable.is_static):
        return False
    return not part.pointers[-1].is_const if part.pointers else part.variable.is_writable


def spell(draft: Draft, part: Part) -> str:
    text = part.variable.name
    for step in part.steps:
        if isinstance(step, str):
            text = f"{text[1:]}->{step}" if text.startswith("*") else f"{text}.{step}"
        elif isinstance(step, Pointer) and step.extent == 1:
            text = f"*({text})" if text.startswith("*") else f"*{text}"
        else:
            position = index(draft, step.length if isinstance(step, Array) else step.extent)
            text = f"({text})" if text.startswith("*") else text
            text = f"*({text} + {position.inside(UNARY)})" if draft.chance(0.05) else f"{text}[{position}]"
    return f"({text})" if text.startswith("*") else text


def read(draft: Draft, part: Part) -> Value:
    part.variable.is_read = True
    text = spell(draft, part)
    if isinstance(part.type, Number):
        return part.type.value(text)
    return Value(text, False)


def index(draft: Draft, length: int) -> Value:
    """An integer below `length`. A variable that needs no guard is best, such as the counter of a loop."""
    fitting = [
        each.type.value(each.name)
        for each in draft.variables
        if isinstance(each.type, Number) and each.type.is_integer and each.type.high - each.type.low < length
        if abs(each.type.low) < 1000
    ]
    if fitting and draft.chance(0.8):
        base = draft.pick(*fitting, fitting[-1], fitting[-1])
        if draft.chance(0.1):
            return binary(literal(draft.between(base.high, base.low + length - 1)), "-", base)
        if base.is_within(0, length - 1) and draft.chance(0.8):
            return base
        if (base.high - base.low) * 2 < length and draft.chance(0.5):
            base = binary(base, "*", literal(2))
        return binary(base, "+", literal(draft.between(-base.low, length - 1 - base.high)))
    if draft.nesting > 2 or draft.chance(0.5):
        return literal(draft.between(0, length - 1))
    return fit(draft, number(draft, 0, True), Number("int", True, 0, length - 1))


def constant(draft: Draft, is_integer: bool) -> Value:
    if draft.has_pc_types and is_integer and draft.chance(0.15):
        return wrapping.constant(draft)
    if draft.chance(0.08):
        fitting = (each for each in _SPELLED if each.is_bounded or not draft.is_fast)
        return draft.pick(*(each for each in fitting if each.is_integer == is_integer))
    if is_integer or draft.chance(0.4):
        return literal(draft.pick(*(_LARGE_INTEGERS if draft.chance(0.06) else _INTEGERS)))
    return literal(draft.pick(*(_ODD_REALS if draft.chance(0.06) else _REALS)))


def constant_of(draft: Draft, type_: Number) -> Value:
    type_ = model.TERM if type_ == model.TALLY else type_
    if type_ == model.COLOR and draft.chance(0.7):
        return Value(f"Color.{draft.pick('Blue', 'Green', 'Red', 'Purple')}", True, type_.low, type_.high)
    for _ in range(3):
        if (value := constant(draft, type_.is_integer)).is_within(type_.low, type_.high) or type_.integer.wraps:
            return value
    return literal(draft.between(int(max(type_.low, -99)), int(min(type_.high, 99))))


def number(draft: Draft, depth: int, is_integer: bool | None = None) -> Value:
    """An integer if that is asked for, and otherwise of either type."""
    is_integer = draft.chance(0.8 if draft.is_fast else 0.5) if is_integer is None else is_integer
    if draft.nesting == _MOST_NESTING:
        return constant(draft, is_integer)
    draft.nesting += 1
    try:
        compounds = _FAST_COMPOUNDS if draft.is_fast else _COMPOUNDS
        compounds = compounds | {_wrapping: 7} if draft.has_pc_types else compounds
        value = draft.one_of(compounds, depth, is_integer) if depth > 0 else draft.one_of(_LEAVES, is_integer)
    except Risky:
        return constant(draft, is_integer)
    finally:
        draft.nesting -= 1
    if is_integer and not value.is_integer:
        return cast("int", value) if value.is_within(-1e15, 1e15) else number(draft, 0, True)
    if len(value.text) < 50:
        draft.recent = [*draft.recent[-5:], value]
    return value


def condition(draft: Draft, depth: int = 1) -> Value:
    """A test that is 0 or 1."""
    for _ in range(5):
        with contextlib.suppress(Risky):
            if draft.chance(0.25):
                return (
                    read(draft, find_part(draft, lambda each: each == model.FLAG))
                    if draft.chance(0.7)
                    else devices.test(draft)
                )
            family = shapes.CONDITIONS if depth > 0 and draft.chance(0.45) else shapes.COMPARISONS
            return shaped(draft, family if depth > 0 else family[:-2], depth, draft.chance(0.45))
    return flag("true")


def test(draft: Draft) -> Value:
    """What a branch tests, which may be any number."""
    return number(draft, draft.pick(0, 0, 1)) if draft.chance(0.15) else condition(draft, draft.pick(1, 1, 1, 2))


def _variable(draft: Draft, is_integer: bool) -> Value:
    is_integer = is_integer or draft.chance(0.2)
    return read(draft, find_part(draft, lambda type_: isinstance(type_, Number) and type_.is_integer == is_integer))


def _reading(draft: Draft, is_integer: bool) -> Value:
    return devices.reading(draft, is_integer)


def _repetition(draft: Draft, is_integer: bool) -> Value:
    return draft.pick(*(value for value in draft.recent if value.is_integer == is_integer))


def is_measurable(draft: Draft, type_: Type) -> bool:
    """gcc's sizes convert to cells only where every scalar has eight bytes."""
    integers = [each for each, _ in parts_of(type_) if isinstance(each, Number) and each.is_integer]
    return all(each.integer is LONG if draft.has_pc_types else each != model.FLAG for each in integers)


def _measure(draft: Draft, is_integer: bool) -> Value:
    part = find_part(draft, lambda type_: isinstance(type_, Array) and is_measurable(draft, type_))
    text = f"{draft.pick('sizeof', 'countof')}({spell(draft, part)})"
    return Value(text, True, 1, model.cells_of(part.type), type=BUILTIN)


def designator(draft: Draft, steps: tuple[Step, ...]) -> str:
    return "".join(f".{step}" if isinstance(step, str) else f"[{draft.between(0, step.length - 1)}]" for step in steps)


def _offset(draft: Draft, is_integer: bool) -> Value:
    type_ = draft.pick(*(each for each in draft.structs if is_measurable(draft, each)))
    _, steps = draft.pick(*list(parts_of(type_))[1:])
    path = designator(draft, steps)
    text = draft.pick(*[f"offsetof({type_.spelling}, {path[1:]})"] * 3, f"sizeof({type_.spelling})")
    return Value(text, True, 0, model.cells_of(type_), type=BUILTIN)


def _pointer_test(draft: Draft, is_integer: bool) -> Value:
    part = find_part(draft, lambda type_: isinstance(type_, Pointer))
    if draft.chance(0.2):
        return flag(f"({read(draft, part)} {draft.pick('==', '!=')} NULL)")
    # C leaves open whether the end of one object is the start of the next, but no pointer here is at an end.
    return flag(f"({read(draft, part)} {draft.pick('==', '!=')} {address(draft, part.type).inside(UNARY)})")


def _name_test(draft: Draft, is_integer: bool) -> Value:
    part = find_part(draft, lambda type_: type_ in (model.PREFAB, model.LABEL))
    name, other = read(draft, part), value_of(draft, part.type, 0)
    tests = (f"({name} {draft.pick('==', '!=')} {draft.pick(other, other, 'NULL')})", f"(!{name})")
    return draft.pick(*map(flag, tests), Value(f"hash({name})", True, INT.low, INT.high, type=BUILTIN))


def shaped(draft: Draft, family: list, depth: int, is_integer: bool, **given: Value) -> Value:
    """A shape of the family, with the letters that are not `given` filled at random."""
    power = 2 ** draft.pick(1, 1, 2, 3, 4, 8, 31)

    def operand(letter: str) -> Value:
        below = depth - 1 if draft.chance(0.4) else 0
        match letter:
            case _ if letter in given:
                return given[letter]
            case "x" | "y" | "z" | "i" | "j":
                return number(draft, below, is_integer or letter in "ij")
            case "c" | "d":
                return condition(draft, depth - 1)
            case "a" | "b":
                return constant(draft, is_integer)
            case "u":
                value = number(draft, below, is_integer)
                return value if value.low >= 0 else call("abs", value)
            case "q" if draft.chance(0.5) and (is_integer or not draft.is_fast):
                value = number(draft, below, is_integer)
                return value if value.low > 0 else binary(call("abs", value), "+", literal(1))
            case "q" | "k":
                return literal(draft.pick(2, 2, 3, 3, 4, 5, 6, 10))
            case "e" | "f":
                return wrapping.operand(draft, below)
            case "v" | "w":
                return wrapping.word(draft, below)
            case "l":
                return wrapping.constant(draft, for_word=True)
            case "t":
                return index(draft, draft.pick(8, 32, 32))
            case "g" | "h":
                return literal(draft.pick(*shapes.SCALES))
            case "n":
                return fit(draft, number(draft, below, True), model.SMALL)
            case "r":
                value = number(draft, 0, False)
                return fit(draft, cast("num", value) if value.is_integer else value, Number("num", False, -1000, 1000))
            case "s":
                return index(draft, draft.pick(4, 8, 8, 32, 53))
        return literal(power - (letter == "m"))

    if family in (shapes.DYADIC, shapes.REGROUPED, shapes.COMPOSED, shapes.WHOLE_LOGARITHMS):
        return shapes.fill(draft.pick(*family), operand, draft.random, slip=0)
    return shapes.fill(draft.pick(*family), operand, draft.random, draft.pick(0, 0, 0.2), draft.is_fast)


def _wrapping(draft: Draft, depth: int, is_integer: bool) -> Value:
    value = shaped(draft, shapes.WRAPPING, depth, True)
    return wrapping.narrow(draft, value) if draft.chance(0.25) else value


def _scaling(draft: Draft, depth: int, is_integer: bool) -> Value:
    return shaped(draft, shapes.SCALING, depth, True)


def _dyadic(draft: Draft, depth: int, is_integer: bool) -> Value:
    return shaped(draft, shapes.DYADIC, depth, False)


def _plain(draft: Draft, depth: int, is_integer: bool) -> Value:
    return shaped(draft, shapes.PLAIN, depth, is_integer)


def _identity(draft: Draft, depth: int, is_integer: bool) -> Value:
    return shaped(draft, shapes.ARITHMETIC, depth, is_integer)


def _typed_operation(draft: Draft, depth: int, is_integer: bool) -> Value:
    return shaped(draft, shapes.INTEGER if is_integer else shapes.REAL, depth, is_integer and draft.chance(0.8))


def _truth(draft: Draft, depth: int, is_integer: bool) -> Value:
    return condition(draft, depth)


def _pure_call(draft: Draft, depth: int, is_integer: bool) -> Value:
    text, result = invocation(draft, lambda signature: signature.is_pure and isinstance(signature.result, Number))
    return result.value(text)


_LEAVES = {
    _variable: 12,
    _reading: 5,
    constant: 1,
    _repetition: 1.5,
    _measure: 0.1,
    _offset: 0.4,
    _name_test: 0.4,
    _pointer_test: 0.2,
}
_COMPOUNDS = {_plain: 4, _identity: 4, _typed_operation: 4, _truth: 1, _pure_call: 2, _scaling: 0.5}
_FAST_COMPOUNDS = _COMPOUNDS | {_scaling: 6, _dyadic: 1.5}


def fit(draft: Draft, value: Value, type_: Number) -> Value:
    """The value, forced into the range if it is not in it already."""
    low, high = type_.low, type_.high
    if value.is_within(low, high) or (value.is_integer and type_.integer.wraps):
        return value
    if not value.is_bounded:  # Unlike the chip's `min` and `max`, C's drop a NaN.
        return Value(f"fmin(fmax({value}, {low}), {high})", False, low, high)
    options = [call("clamp", value, literal(low), literal(high))]
    options += [call("min", value, literal(high)), call("max", value, literal(low))]
    if value.is_integer and type_.is_integer and high > 0:
        size = literal(min(high, 2**52) + 1)
        options += [binary(value, "%", size), binary(call("abs", value), "%", size)]
        options.append(binary(value, "&", literal(2 ** int(math.log2(size.high)) - 1)))
    return draft.pick(*(option for option in options if option.is_within(low, high)))


def value_of(draft: Draft, type_: Type, depth: int = 1, lifetime: int = 99) -> Value:
    """What may be stored in a variable of this type that is declared at the depth `lifetime`."""
    if isinstance(type_, Number):
        return _number_of(draft, model.TERM if type_ == model.TALLY else type_, depth)
    if depth > 0 and draft.chance(0.2):
        arms = [value_of(draft, type_, 0, lifetime) for _ in range(2)]
        return Value(choice(condition(draft, 0), *arms).text, False, precedence=CONDITIONAL)
    if isinstance(type_, Pointer):
        return address(draft, type_, lifetime)
    with contextlib.suppress(Risky):
        if depth > 0 and draft.chance(0.4):
            return Value(invocation(draft, lambda signature: signature.is_pure and signature.result == type_)[0], False)
    with contextlib.suppress(Risky):
        if draft.chance(0.65):
            return read(draft, find_part(draft, lambda each: each == type_))
    if isinstance(type_, Handle):
        return Value(devices.handle(draft, type_), False)
    if isinstance(type_, Struct):
        return Value(f"(({type_.spelling}){initializer(draft, type_, is_constant=False)})", False)
    return Value(_function_of(draft, type_), False)


def _number_of(draft: Draft, type_: Number, depth: int) -> Value:
    if draft.chance(0.15):
        return constant_of(draft, type_)
    if type_ == model.FLAG:
        return condition(draft, depth) if draft.chance(0.9) else flag(number(draft, depth).inside(UNARY), UNARY)
    value = number(draft, depth, type_.is_integer)
    if not value.is_within(type_.low, type_.high):
        value = number(draft, depth, type_.is_integer)
    return fit(draft, value, type_)


def _function_of(draft: Draft, signature: Signature) -> str:
    function = draft.pick(*(each for each in draft.functions if each.signature == signature))
    return draft.pick(function.name, function.name, f"(&{function.name})")


def address(draft: Draft, pointer: Pointer, lifetime: int = 99) -> Value:
    def accepts(type_: Type) -> bool:
        match type_:
            case Array(element, length) | Pointer(element, length) if element == pointer.target:
                return length >= pointer.extent and (pointer.is_const or not getattr(type_, "is_const", False))
        return pointer.extent == 1 and type_ == pointer.target

    part = find_part(draft, accepts, to_write=not pointer.is_const, depth=lifetime)
    text = read(draft, part).text
    if part.type == pointer.target:
        return Value(f"&{text}", False, precedence=UNARY)
    spare = (part.type.length if isinstance(part.type, Array) else part.type.extent) - pointer.extent
    if spare == 0 or draft.chance(0.5):
        return Value(text, False)
    offset = index(draft, spare + 1)
    return Value(draft.pick(f"&{text}[{offset}]", f"({text} + {offset.inside(UNARY)})"), False, precedence=UNARY)


def invocation(draft: Draft, accepts: Callable[[Signature], bool]) -> tuple[str, Type | None]:
    """A call, direct or through a pointer, and the type of its result."""
    with contextlib.suppress(Risky):
        if draft.chance(0.6):
            part = find_part(draft, lambda type_: isinstance(type_, Signature) and accepts(type_))
            if part.type.spelling in draft.pausing:
                draft.note_pause()
            return f"{read(draft, part)}({arguments(draft, part.type)})", part.type.result
    functions = [each for each in draft.functions if accepts(each.signature)]
    function = draft.pick(*functions, *(each for each in functions * 3 if not each.is_called))
    return direct_call(draft, function), function.signature.result


def direct_call(draft: Draft, function: Function) -> str:
    text = f"{function.name}({arguments(draft, function.signature)})"
    function.is_called = True
    return text


def arguments(draft: Draft, signature: Signature, skip: int = 0) -> str:
    return ", ".join(value_of(draft, each, 0).inside(ASSIGNMENT) for each in signature.parameters[skip:])


def initializer(draft: Draft, type_: Type, is_constant: bool, is_complete: bool = False) -> str:
    match type_:
        case Array(Number() as element, length) if is_constant and element.is_integer and draft.chance(0.7):
            return _braces(map(str, _table(draft, element, length)))
        case Array(element, length):
            items = [(f"[{at}]", element) for at in range(length)]
        case Union(views=views):
            view = draft.pick(*views)
            chosen = draft.random.sample(view, draft.pick(len(view), draft.between(1, len(view))))
            return _braces(f".{name} = {initializer(draft, each, is_constant)}" for name, each in chosen)
        case Struct(_, members):
            items = [(f".{name}", member) for name, member in members]
        case Number() if is_constant:
            return constant_of(draft, type_).text
        case Handle() if is_constant:
            return devices.handle(draft, type_, is_constant=True)
        case Signature() if is_constant:
            return _function_of(draft, type_)
        case _:
            return value_of(draft, type_, 0, draft.depth).text
    if may_be_zero(type_) and not is_complete and draft.chance(0.25):
        kept = draft.between(1, len(items))
        if draft.chance(0.5):
            chosen = draft.random.sample(items, kept)
            return _braces(f"{where} = {initializer(draft, each, is_constant)}" for where, each in chosen)
        items = items[:kept]
    return _braces(initializer(draft, each, is_constant or draft.chance(0.5)) for _, each in items)


def may_be_zero(type_: Type) -> bool:
    """A zero `Device` is a pin, and every range holds 0."""
    return all(isinstance(each, Number | Array | Struct) or each == model.PIN for each, _ in parts_of(type_))


def _braces(items) -> str:
    return f"{{{', '.join(items)}}}"


def _table(draft: Draft, element: Number, length: int) -> list[int]:
    """Entries that a formula can replace: a line, small fields or a few runs. One entry may spoil the pattern."""
    start, slope = draft.pick(0, 1, 10, -3, 500), draft.pick(1, 2, 15, -1, -4)
    width = draft.pick(1, 2, 4, 6, 53 // length, 53 // length + 1)
    entries = draft.pick(
        [start + slope * at for at in range(length)],
        [start + draft.random.getrandbits(width) for _ in range(length)],
        sorted(draft.pick(start, slope, 7) for _ in range(length)),
    )
    if draft.chance(0.2):
        entries[draft.between(0, length - 1)] += 1
    limits = model.TERM if element == model.TALLY else element
    return [entry if limits.low <= entry <= limits.high else entry % (limits.high + 1) for entry in entries]
