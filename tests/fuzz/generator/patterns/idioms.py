"""What players write, and what the passes look for: shapes that span statements and seldom arise by chance."""

from .. import declarations, devices, model, statements
from ..draft import Draft
from ..expressions import condition, constant, constant_of, find_part, index, number, read, spell, test, value_of
from ..model import Array, Number, declare
from ..values import TESTS, UNARY, Risky, Value


def idiom(draft: Draft) -> None:
    draft.one_of(_IDIOMS)


def _state(draft: Draft, stem: str, type_: Number, start: object) -> str:
    """A variable that lasts from one round of the main loop to the next."""
    draft.require_effects()
    name = draft.name(stem)
    draft.write(f"static {type_.spelling} {name} = {start};")
    return name


def _keep(draft: Draft, name: str, type_: Number) -> None:
    variable = draft.add(name, type_, is_writable=False, is_static=True)
    if draft.chance(0.7):
        statements.show(draft, variable)


def _twin_arms(draft: Draft) -> None:
    """Arms that begin or end alike."""
    draft.require_effects()
    patterns = [devices.writer(draft) for _ in range(draft.pick(1, 1, 2, 3))]
    shared = [number(draft, 1) if draft.chance(0.3) else None for _ in patterns]
    heads = [f"if ({test(draft)})", *[f"else if ({test(draft)})"] * draft.pick(0, 0, 1), "else"]
    for head in heads:
        with draft.block(head):
            if draft.chance(0.2):
                statements.statement(draft)
            for pattern, value in zip(patterns, shared, strict=True):
                pattern = devices.writer(draft) if draft.chance(0.1) else pattern
                value = value or (constant(draft, True) if draft.chance(0.6) else number(draft, 1))
                draft.write(pattern.format(value) + ";")
            if draft.chance(0.2):
                statements.statement(draft)


def _guarded_reading(draft: Draft) -> None:
    """A read in one arm may run always only if it cannot fault."""
    name = draft.name("reading")
    guarded = draft.pick("d1.Pressure", "d1.Temperature", "d1.Setting", "d0.Pressure", "d1.On")
    guarded = draft.pick(
        guarded, guarded, 'sum(all("StructureGasSensor").Pressure)', 'sum(all("StructureWallLight").Ratio)'
    )
    guard = draft.pick("d1.Temperature > 3", "d1.On", "connected(d1)", test(draft).text)
    draft.write(f"num {name} = {draft.pick('d1.Pressure', number(draft, 0))};")
    if not draft.signature.is_pure and draft.chance(0.3):
        draft.write("yield();")
    draft.write(f"if ({guard}) {name} = {guarded};")
    draft.add(name, model.REAL)


def _hysteresis(draft: Draft) -> None:
    """The two tests exclude each other unless the gap is 0 or less."""
    name, level = _state(draft, "is_on", model.FLAG, draft.pick("false", "true")), draft.name("level")
    low, gap, first = draft.pick(0, 1, 2, 10), draft.pick(1, 1, 10, 0, -1), draft.pick(0, 1)
    target = draft.pick(name, "d0.On", "d0.On")
    draft.write(f"num {level} = {number(draft, 0, False)};")
    draft.write(f"if ({level} {draft.pick('<', '<=')} {low}) {target} = {first};")
    otherwise = "else " * draft.chance(0.75)
    draft.write(f"{otherwise}if ({level} {draft.pick('>', '>=')} {low + gap}) {target} = {1 - first};")
    _keep(draft, name, model.FLAG)


def _wrapping_counter(draft: Draft) -> None:
    last, restart = draft.between(1, 5), draft.pick(0, 0, 0, 1)
    type_ = Number("int", True, 0, last)
    name = _state(draft, "turn", type_, draft.between(0, last))
    step = draft.pick(
        f"if (++{name} > {last}) {name} = {restart};",
        f"{name}++; if ({name} {draft.pick('==', '>=')} {last + 1}) {name} = {restart};",
        f"{name} = {name} {draft.pick('==', '>=')} {last} ? {restart} : {name} + 1;",
        f"{name} = {name} < {last} ? {name} + 1 : {restart};",
        f"{name} = ({name} + {draft.pick(1, 1, 2)}) % {last + 1};",
        f"if (--{name} < 0) {name} = {last - restart};",
        f"{name} = {name} {draft.pick('> 0', '!= 0', '')} ? {name} - 1 : {last - restart};",
        f"{name} += 2; if ({name} > {last}) {name} = 0;",
        f"if ({name} < {last}) {name}++;",
    )
    draft.write(step if draft.chance(0.7) else f"if ({test(draft)}) {{ {step} }}")
    _keep(draft, name, type_)


def _edge_detector(draft: Draft) -> None:
    name, now = _state(draft, "was", model.FLAG, "false"), draft.name("now")
    draft.write(f"bool {now} = {condition(draft)};")
    with draft.block(f"if ({draft.pick(f'{now} && !{name}', f'{now} != {name}', f'{now} > {name}')})"):
        statements.body(draft, 2)
    draft.write(f"{name} = {draft.pick(now, now, f'!{name}')};")


def _state_machine(draft: Draft) -> None:
    draft.require_effects()
    name, states = draft.name("state"), [draft.name("PHASE") for _ in range(draft.between(2, 4))]
    draft.write(f"static enum {{ {states[0]} = {draft.pick(0, 0, 1)}, {', '.join(states[1:])} }} {name} = {states[0]};")
    with draft.block(f"switch ({name})", exits=(*draft.exits, "break;")):
        for state in states:
            with draft.block(f"case {state}:", "break;"):
                guard = f"if ({test(draft)}) " if draft.chance(0.6) else ""
                draft.write(f"{guard}{name} = {draft.pick(*(each for each in states if each != state))};")
                statements.body(draft, 1)


def _flag_then_test(draft: Draft) -> None:
    """The second branch is decided on each way out of the first."""
    name, type_ = draft.name("found"), draft.pick(model.FLAG, model.FLAG, model.DIGIT)
    draft.write(f"{declare(type_, name)} = {constant_of(draft, type_)};")
    for _ in range(draft.between(1, 2)):
        with draft.block(f"if ({test(draft)})"):
            draft.write(f"{name} = {constant_of(draft, type_)};")
            if draft.chance(0.7):
                statements.body(draft, 1)
    variable = draft.add(name, type_)
    with draft.block(f"if ({draft.pick(name, f'!{name}', f'{name} == 1', f'{name} > 2')})"):
        statements.body(draft, 2)
    if draft.chance(0.6):
        statements.show(draft, variable)


def _repeated_test(draft: Draft) -> None:
    """What one comparison says about the next, which NaN can spoil."""
    name, bound = draft.name("sample"), constant(draft, draft.chance(0.7))
    type_ = draft.pick(model.REAL, model.REAL, model.SMALL)
    draft.write(f"{declare(type_, name)} = {value_of(draft, type_, 0)};")
    draft.add(name, type_)

    def comparison() -> str:
        symbol, other = draft.pick(*TESTS), bound if draft.chance(0.7) else constant(draft, True)
        text = f"{name} {symbol} {other}"
        return f"!({text})" if draft.chance(0.2) else text

    with draft.block(f"if ({comparison()})"), draft.block(f"if ({comparison()})"):
        statements.body(draft, 1)
    with draft.block(f"{draft.pick('', 'else ')}if ({comparison()})"):
        statements.body(draft, 1)


def _rotation(draft: Draft) -> None:
    """Variables that trade places round a loop need a parallel move."""
    type_, counter = draft.pick(model.REAL, model.SMALL), draft.name("i")
    names = [declarations.define_local(draft, type_) for _ in range(draft.between(2, 4))]
    variables = draft.variables[-len(names) :]
    if not all(variable.is_writable for variable in variables):
        raise Risky
    with draft.block(
        f"for (int {counter} = 0; {counter} < {index(draft, 5).inside(UNARY)}; {counter}++)", rounds=4, exits=()
    ):
        moves = " ".join(f"{to} = {source};" for to, source in zip(names, [*names[1:], "spare"], strict=True))
        draft.write(f"{declare(type_, 'spare')} = {names[0]}; {moves}")
        statements.show(draft, variables[0])
    statements.show(draft, variables[-1])


def _pressure(draft: Draft) -> None:
    """More live values than there are registers, across whatever comes between."""
    if draft.has_pressure:
        raise Risky
    draft.has_pressure = True
    names = [draft.name("live") for _ in range(draft.between(12, 20))]
    for start in range(0, len(names), 4):
        values = (
            draft.pick(f"d0.memory[{at}] > 1 ? {at} : 2", f"d1.slot[{at}].Quantity") for at in range(start, start + 4)
        )
        draft.write(
            f"num {', '.join(f'{name} = {value}' for name, value in zip(names[start:], values, strict=False))};"
        )
    for name in names:
        draft.add(name, model.REAL).is_read = True
    if not draft.signature.is_pure:
        draft.write("yield();")
    statements.body(draft)
    draft.random.shuffle(names)
    total = draft.name("total")
    draft.write(f"num {total} = {''.join(name + draft.pick(' + ', ' - ', ' * 3 + ') for name in names)}1;")
    statements.show(draft, draft.add(total, model.REAL))


def _aliasing(draft: Draft) -> None:
    """A store that may or may not reach a cell, between two reads of it."""
    part = find_part(draft, lambda type_: type_ in draft.numbers, to_write=True)
    pointer = declarations.define_local(draft, model.Pointer(part.type))
    draft.require_effects()
    cell = read(draft, part)
    draft.write(f"{cell} = {value_of(draft, part.type, 0)};")
    draft.write(f"*{pointer} = {value_of(draft, part.type, 0)};")
    draft.write(devices.writer(draft).format(cell) + ";")


def _lookup(draft: Draft) -> None:
    draft.require_effects()
    array = Array(
        draft.pick(model.SMALL, model.WORD, model.WIDE, model.DIGIT, model.REAL, draft.numbers[-1]),
        draft.between(2, 12),
    )
    if draft.chance(0.5):
        declarations.define_static(draft, array, is_const=True)
    else:
        declarations.define_local(draft, array)
    for _ in range(draft.pick(1, 1, 2)):
        statements.show(draft, draft.variables[-1])


def _queue(draft: Draft) -> None:
    """Side effects in subscripts and on pointers."""
    array = find_part(draft, lambda type_: isinstance(type_, Array) and type_.element in draft.numbers, to_write=True)
    draft.require_effects()
    element, name, position = array.type.element, draft.name("next"), draft.name("n")
    draft.write(f"{element.spelling} *{name} = {spell(draft, array)}; int {position} = 0;")
    first, second = (value_of(draft, element, 0) for _ in range(2))
    draft.write(draft.pick(f"*{name}++ = {first}; *{name}-- = {second};", f"{name}[{position}++] = {first};"))
    draft.write(devices.writer(draft).format(Value(draft.pick(f"*++{name}", f"{name}[{position}--]"), False)) + ";")


def _linked_list(draft: Draft) -> None:
    draft.require_effects()
    draft.require_strict_math()
    tag, nodes, cursor = draft.name("Link"), draft.name("links"), draft.name("link")
    draft.write(f"struct {tag} {{ num weight; struct {tag} *next; }};")
    storage = draft.pick("", "static ")
    weights = [constant(draft, False) if storage else number(draft, 0) for _ in range(3)]
    draft.write(
        f"{storage}struct {tag} {nodes}[3] = "
        f"{{{{{weights[0]}, &{nodes}[2]}}, {{{weights[1]}, NULL}}, {{{weights[2]}, {nodes} + 1}}}};"
    )
    with draft.block(
        f"for (struct {tag} *{cursor} = &{nodes}[{index(draft, 3)}]; {cursor}; {cursor} = {cursor}->next)"
    ):
        draft.write(devices.writer(draft).format(f"{cursor}->weight{draft.pick('', '++')}") + ";")


_IDIOMS = {
    _twin_arms: 4,
    _guarded_reading: 1,
    _hysteresis: 2,
    _wrapping_counter: 2,
    _edge_detector: 0.6,
    _state_machine: 0.5,
    _flag_then_test: 1.5,
    _repeated_test: 1.5,
    _rotation: 0.7,
    _pressure: 0.9,
    _aliasing: 1.2,
    _lookup: 2,
    _queue: 0.6,
    _linked_list: 0.3,
}
