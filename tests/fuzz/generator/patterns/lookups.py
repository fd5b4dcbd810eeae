"""Short tables of hashes, sparse switches, rings, lists and arrays that start full, with their near misses."""

from .. import devices, statements
from ..draft import Draft
from ..expressions import number, test

_KNOWN_HASHES = (0, 1, -1301215609, 226410516, 2147483647)
SCATTERED = "(abs((int)d0.Error) * 5 + (int)d0.Color)"
"""A reading from 0 to about 500."""


def lookup(draft: Draft) -> None:
    draft.require_effects()
    draft.one_of(_SHAPES)


def show(draft: Draft, text: str) -> None:
    draft.write(devices.writer(draft).format(text) + ";")


def any_hash(draft: Draft) -> int:
    return draft.between(-(2**31) + 1, 2**31 - 1)


def _column(draft: Draft, length: int) -> tuple[str, list[object]]:
    """A type, and its values."""
    kind = draft.pick("hash", "hash", "hash", "small", "small", "signed", "fraction", "repeating")
    if kind == "fraction" and not draft.is_fast:
        return "num", [draft.between(-4000, 4000) / 8 for _ in range(length)]
    if kind == "small":
        high = draft.pick(15, 4095, 4096, 2**21 - 1, 2**22)
        return draft.pick("int", "num"), [draft.pick(high, *[draft.between(0, high)] * 4) for _ in range(length)]
    if kind == "signed":
        return "int", [draft.between(-300, 3000) for _ in range(length)]
    values = [any_hash(draft) for _ in range(length)]
    return "int", [values[at % (length // 2)] for at in range(length)] if kind == "repeating" else values


def _table(draft: Draft) -> tuple[list[str], int]:
    """How to spell each column, with `{}` for the index, and the number of rows."""
    length = draft.pick(5, 6, 7, 8, 9, 11, 12, 13, 16, 17, 18, 21, 24, 40)
    columns = [_column(draft, length) for _ in range(draft.pick(1, 1, 1, 2, 2, 3) if length < 22 else 1)]
    name = draft.name("listed")
    if len(columns) > 1 and draft.chance(0.6):
        members = " ".join(f"{type_} part{at};" for at, (type_, _) in enumerate(columns))
        rows = ", ".join(f"{{{', '.join(map(str, row))}}}" for row in zip(*(each for _, each in columns), strict=True))
        draft.write(f"static const struct {{ {members} }} {name}[{length}] = {{{rows}}};")
        return [f"{name}[{{}}].part{at}" for at in range(len(columns))], length
    for at, (type_, values) in enumerate(columns):
        draft.write(f"static const {type_} {name}_{at}[{length}] = {{{', '.join(map(str, values))}}};")
    return [f"{name}_{at}[{{}}]" for at in range(len(columns))], length


def _walk(draft: Draft) -> None:
    """The counter may have other uses, and the loop other exits."""
    (columns, length), counter = _table(draft), draft.name("row")
    first, last = draft.pick(0, 0, 0, 1, 2), length - draft.pick(1, 1, 1, 2)
    shift, step = draft.pick(0, 0, 0, 1, -2), draft.pick(1, 1, 1, 1, 2)
    head = f"{first + shift}; {counter} <= {last + shift}; {counter} += {step}"
    if draft.chance(0.25):
        head = f"{last + shift}; {counter} >= {first + shift}; {counter} -= {step}"
    total = draft.name("total")
    draft.write(f"num {total} = 0;")
    with draft.block(f"for (int {counter} = {head})", rounds=length, exits=("break;", "continue;")):
        for column in columns * draft.pick(1, 1, 2):
            entry = column.format(f"{counter} - {shift}".replace("- -", "+ "))
            if draft.chance(0.3):
                draft.write(f"{total} = {entry} - {total};")
            elif draft.chance(0.2):
                with draft.block(f"if ({test(draft)})"):
                    show(draft, entry)
            else:
                show(draft, entry)
            if draft.chance(0.25):
                statements.statement(draft)
        if draft.chance(0.4):
            show(draft, counter)
        if draft.chance(0.15):
            _look_up(draft)
        if draft.chance(0.15):
            draft.write(f"if (d0.Color == {draft.pick(counter, 7)}) break;")
    show(draft, total)


def _walk_of_rows(draft: Draft) -> None:
    """Each row has some keys and a value. A near miss does something once a row."""
    name, row, key, total = (draft.name(stem) for stem in ("listed", "row", "row", "total"))
    length, width = draft.between(2, 7), draft.between(2, 4)
    type_, values = _column(draft, length)
    rows = [f"{{{{{', '.join(str(any_hash(draft)) for _ in range(width))}}}, {value}}}" for value in values]
    draft.write(f"static const struct {{ int keys[{width}]; {type_} value; }} {name}[] = {{{', '.join(rows)}}};")
    draft.write(f"num {total} = 0;")

    def head(counter: str, count: int) -> str:
        up = f"{draft.pick(0, 0, 1)}; {counter} < {count}; {counter}++"
        down = f"{count - 1}; {counter} >= 0; {counter}--"
        return f"for (int {counter} = {draft.pick(up, up, down)})"

    once = ("",) * 8 + (f"{total} = 1;", f"d0.Setting = {total};", "if (d0.On) continue;")
    with draft.block(head(row, length), rounds=length):
        draft.write(f"const num {name}_value = {name}[{row}].value; {draft.pick(*once)}")
        with draft.block(head(key, width), rounds=width):
            show(draft, f"{name}[{row}].keys[{key}]")
            draft.write(f"{total} = {draft.pick(f'{name}_value', f'{name}_value', row, key)} - {total};")
            if draft.chance(0.4):
                draft.write(f"if (d0.Color == 2) {draft.pick('break', 'continue', *[f'goto {name}_end'] * 2)};")
        draft.write(draft.pick(*once))
    draft.write(f"{name}_end:;")
    show(draft, total)


def _look_up(draft: Draft) -> None:
    (columns, length), position = _table(draft), draft.name("row")
    shift = draft.pick(0, 0, 1, -3)
    draft.write(f"const int {position} = {SCATTERED} % {length} + {shift};")
    for column in columns * draft.pick(1, 1, 2):
        index = f"{position} - {shift}".replace("- -", "+ ")
        show(draft, column.format(index if draft.chance(0.9) else draft.pick(0, f"(int)d0.Mode % {length}")))
        if draft.chance(0.3):
            statements.statement(draft)


def _sparse_switch(draft: Draft) -> None:
    """The subject is a key, one off a key, or a reading, which may be no whole number."""
    count, name, result = draft.pick(9, 10, 12, 13, 16, 19, 22), draft.name("key"), draft.name("kind")
    keys = list(dict.fromkeys([*_KNOWN_HASHES[draft.between(0, 5) :], *(any_hash(draft) for _ in range(count))]))[
        :count
    ]
    draft.random.shuffle(keys)
    draft.write(f"static const int {name}s[] = {{{', '.join(map(str, keys))}}};")
    near = f"{name}s[{SCATTERED} % {count}]"
    type_, subject = draft.pick(("int", "d0.PrefabHash"), ("int", near), ("int", f"({near} ^ (int)d0.On)"))
    if draft.chance(0.15) and not draft.is_fast:
        type_, subject = "num", draft.pick(f"{near} + d0.Pressure", "d0.Setting")
    draft.write(f"const {type_} {name} = {subject};")
    results = draft.pick([1], [1], [1, 2, 3], range(-5, 900), [0.5, 7, 2**30], [any_hash(draft) for _ in range(4)])
    draft.write(f"num {result} = {draft.pick(0, 0, 4, number(draft, 0))};")
    if type_ == "num" or draft.chance(0.3):
        if draft.chance(0.5):
            draft.write(f"if ({' || '.join(f'{name} == {key}' for key in keys)}) {result} = 1;")
        else:
            draft.write(" else ".join(f"if ({name} == {key}) {result} = {draft.pick(*results)};" for key in keys))
    else:
        arms = [f"{result} = {draft.pick(*results)}; break;" for _ in keys]
        if draft.chance(0.2):
            arms[draft.between(0, count - 1)] = draft.pick("d0.Lock = 1; break;", f"{result} = d0.Mode; break;")
        draft.write(f"switch ({name}) {{ {' '.join(map('case {}: {}'.format, keys, arms))} }}")
    show(draft, result)


def _switch_of_records(draft: Draft) -> None:
    """Each arm gives several numbers, which may share a word."""
    count, name = draft.pick(10, 12, 15), draft.name("key")
    keys = list(dict.fromkeys(any_hash(draft) for _ in range(count)))
    draft.write(f"static const int {name}s[] = {{{', '.join(map(str, keys))}}};")
    draft.write(f"const int {name} = {name}s[{SCATTERED} % {len(keys)}] ^ (int)d0.On;")
    ranges = {
        draft.name("trait"): (draft.pick(0, 0, 0, -3), draft.pick(9, 4000, 60000, 2**26))
        for _ in range(draft.between(2, 4))
    }
    for trait, (low, high) in ranges.items():
        draft.write(f"num {trait} = {draft.pick(0, high, draft.between(low, high), 4 * high, -1)};")
    arms = [" ".join(f"{trait} = {draft.between(*each)};" for trait, each in ranges.items()) for _ in keys]
    draft.write(f"switch ({name}) {{ {' '.join(map('case {}: {} break;'.format, keys, arms))} }}")
    for trait in ranges:
        show(draft, trait)


def _ring(draft: Draft) -> None:
    """An index that steps beside a store or a load, as `push` and `pop` do."""
    length, name, head = draft.pick(3, 14, 20), draft.name("ring"), draft.name("head")
    draft.write(f"static num {name}[{length}]{draft.pick('', '', '', ' = {4, 5}')};")
    draft.write(f"static int {head} = {draft.pick(0, 0, 1, length - 1)};")
    show(draft, f"{name}[{draft.pick(head, head, f'({head} + 2) % {length}')}]")
    stored = draft.pick(number(draft, 0), number(draft, 0), "d0.Mode", "d0.Mode", head, f"{head} + 1")
    up, down = f"{head} = ({head} + 1) % {length};", f"{head} = {head} > 0 ? {head} - 1 : {length - 1};"
    draft.write(
        draft.pick(
            f"{name}[{head}] = {stored}; {up}",
            f"{name}[{head}] = {stored}; if (++{head} == {length}) {head} = 0;",
            f"{name}[{head}] = {stored}; d0.Setting = {head}; {up}",
            f"{up} {name}[{head}] = {stored};",
            f"{down} {name}[{head}] = {stored};",
            f"{name}[{head}] = {stored}; if (d0.On) {down}",
            f"{name}[{head}] = {stored}; if (--{head} < 0) {head} = {length - draft.pick(1, 1, 2)};",
            f"if (d0.On && {head} < {length - 1}) {{ {name}[{head}] = {stored}; {head}++; }}"
            f" else if ({head} > 0) d0.Setting = {name}[--{head}];",
        )
    )
    if draft.chance(0.3):
        show(draft, f"{name}[{SCATTERED} % {length}]")


def _list(draft: Draft) -> None:
    """Records are appended, sought and removed. A near miss reads past the last, or leaves a member unset."""
    length, name, count = draft.pick(3, 5, 14), draft.name("records"), draft.name("count")
    members = [f"part{at}" for at in range(draft.between(1, 3))]
    tag, each, found = draft.name("record"), draft.name("each"), draft.name("found")
    draft.write(f"static struct {tag} {{ int {', '.join(members)}; }} {name}[{length + 1}];")
    by_pointer = draft.chance(0.35)
    draft.write(f"static struct {tag} *{count} = {name};" if by_pointer else f"static int {count};")
    last, size = (count, f"({count} - {name})") if by_pointer else (f"({name} + {count})", count)
    with draft.block(f"if ({draft.pick('d0.On', '1')} && {size} {draft.pick('<', '!=')} {length})"):
        for member in draft.random.sample(members, len(members) - draft.chance(0.1)):
            draft.write(f"{last}->{member} = (int)d0.{draft.pick('Mode', 'Color')} % 3 + {draft.between(0, 1)};")
        draft.write(f"{count}++;")
    below, key = draft.pick("<", "<", "<", "!=", "<="), draft.pick("(int)d0.Mode % 3", 1)
    head, row = f"int {each} = 0; {each} {below} {size}; {each}++", f"(&{name}[{each}])"
    if by_pointer:
        head, row = f"struct {tag} *{each} = {name}; {each} {below} {count}; {each}++", each
    elif draft.chance(0.2):
        head = f"int {each} = {count} - 1; {each} >= 0; {each}--"
    draft.write(f"struct {tag} *{found} = {draft.pick(0, 0, 0, name)};")
    draft.write(f"for ({head}) if ({row}->part0 == {key}) {{ {found} = {row}; {draft.pick('break;', 'break;', '')} }}")
    with draft.block(f"if ({found})"):
        show(draft, f"{found}->{members[-1]}")
        draft.write(draft.pick(f"{found}->{members[-1]} ^= 1;", f"if ({size}) {{ {count}--; *{found} = *{last}; }}"))
    show(draft, draft.pick(f"{found} != 0", f"!{found}", f"{found} == {name}", size, f"{size} ? {last}[-1].part0 : 9"))


def _full_array(draft: Draft) -> None:
    """It is written, so its initial values must really be stored."""
    length, name = draft.pick(6, 9, 13, 17, 26), draft.name("full")
    values: list[object] = []
    while len(values) < length:
        value = draft.pick(0, 1, 9, 12, -2, any_hash(draft))
        values += draft.pick([value] * draft.between(1, 9), [draft.between(0, 15) for _ in range(draft.between(1, 12))])
    draft.write(f"{'static ' * draft.chance(0.5)}int {name}[{length}] = {{{', '.join(map(str, values[:length]))}}};")
    if draft.chance(0.2):
        draft.write(" ".join(f"{name}[{draft.between(0, 5)}] = {draft.pick(1, 1, 6)};" for _ in range(12)))
    draft.write(f"{name}[{SCATTERED} % {length}] = d0.Mode;")
    counter = draft.name("row")
    with draft.block(f"for (int {counter} = 0; {counter} < {length}; {counter}++)"):
        show(draft, f"{name}[{counter}]")


def _tallies(draft: Draft) -> None:
    for name in [draft.name("tally") for _ in range(draft.between(3, 7))]:
        draft.write(f"static int {name} = {draft.pick(0, 0, 0, 0, 3)};")
        draft.write(f"{name} = ({name} + (int)d0.Mode) % {draft.between(5, 50)};")
        show(draft, name)


_SHAPES = {
    _walk: 4,
    _walk_of_rows: 2,
    _look_up: 2,
    _sparse_switch: 3,
    _switch_of_records: 1.5,
    _ring: 3,
    _list: 3,
    _full_array: 1.5,
    _tallies: 1,
}
