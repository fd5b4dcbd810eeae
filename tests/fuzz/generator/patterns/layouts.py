"""Arrays that the optimiser lays out anew. That takes many conditions at once, so these shapes seldom miss one.

`lookups.py` and `repetition.py` have more of the near misses.
"""

from .. import devices, statements
from ..draft import Draft
from .lookups import SCATTERED, any_hash, show


def layout(draft: Draft) -> None:
    draft.one_of(dict.fromkeys((_turned_ring, _rows_of_keys, _parallel_tables, _one_row_in_many_arms), 1))


def _turned_ring(draft: Draft) -> None:
    """The index steps down, or before the store, or starts elsewhere than at 0."""
    length, name, head = draft.between(9, 14), draft.name("ring"), draft.name("head")
    draft.write(f"static num {name}[{length}];")
    draft.write(f"static int {head} = {draft.between(0, length - 1)};")
    step = draft.pick(
        f"{head} = ({head} + 1) % {length};",
        f"{head} = ({head} + {length - 1}) % {length};",
        f"{head} = {head} > 0 ? {head} - 1 : {length - 1};",
        f"{head} = {head} == {length - 1} ? 0 : {head} + 1;",
    )
    turn = [step, f"{name}[{head}] = d0.{draft.pick('Mode', 'Color', 'Pressure')};"]
    draft.random.shuffle(turn)
    steps = [f"if (d0.Mode != 2) {{ {' '.join(turn)} }}"] if draft.chance(0.3) else turn
    for _ in range(draft.between(1, 2)):
        cell = f"({head} + {draft.pick(1, -2, -1, draft.between(0, 8)) % length}) % {length}"
        index = draft.pick(*[cell] * 8, head, draft.between(0, length - 1))
        steps.insert(draft.between(0, len(steps)), devices.writer(draft).format(f"{name}[{index}]") + ";")
    draft.write(" ".join(steps))


def _rows_of_keys(draft: Draft) -> None:
    name, row, key, total = (draft.name(stem) for stem in ("listed", "row", "row", "total"))
    length, width = draft.between(3, 5), draft.between(2, 3)
    keys = [", ".join(str(any_hash(draft)) for _ in range(width)) for _ in range(length)]
    rows = ", ".join(f"{{{{{each}}}, {draft.between(-9, 500)}}}" for each in keys)
    draft.write(f"static const struct {{ int keys[{width}], value; }} {name}[] = {{{rows}}};")
    draft.write(f"int {total} = 0;")

    def head(counter: str, count: int) -> str:
        up, down = f"0; {counter} < {count}; {counter}++", f"{count - 1}; {counter} >= 0; {counter}--"
        return f"for (int {counter} = {draft.pick(up, up, down)})"

    with draft.block(head(row, length)), draft.block(head(key, width)):
        show(draft, f"{name}[{row}].keys[{key}]")
        draft.write(f"{total} = {draft.pick(*[f'{name}[{row}].value'] * 3, row, key)} - {total};")
    show(draft, total)


def _parallel_tables(draft: Draft) -> None:
    """Together their rows may just fill a word, or just not."""
    length, name, row = draft.between(8, 13), draft.name("listed"), draft.name("row")
    widths = [draft.pick(31, 31, 30, 12), *draft.pick((9,), (21,), (22,), (10, 11), (11, 11), (4, 7))]
    for at, width in enumerate(widths):
        low = draft.pick(0, 0, -5, 1 - 2**width if at == 0 else 0)
        values = ", ".join(str(draft.between(low, 2**width - 1)) for _ in range(length))
        draft.write(f"static const int {name}_{at}[] = {{{values}}};")
    walk, one = f"for (int {row} = 0; {row} < {length}; {row}++)", draft.chance(0.5)
    with draft.block("" if one else walk):
        if one:
            draft.write(f"const int {row} = {SCATTERED} % {length};")
        for at in draft.random.sample(range(len(widths)), len(widths)):
            guard = draft.pick("", "", "if (d0.On) ")
            draft.write(guard + devices.writer(draft).format(f"{name}_{at}[{row}]") + ";")


def _one_row_in_many_arms(draft: Draft) -> None:
    """No arm comes before all the others, and they differ too much to be merged."""
    length, name, row = draft.between(9, 12), draft.name("tally"), draft.name("row")
    draft.write(f"static num {name}[{length}];")
    draft.write(f"const int {row} = {SCATTERED} % {length};")
    cell = f"{name}[{row}]"
    uses = [f"{cell} = d0.Mode;", f"{cell} += 3;", f"d1.On = {cell};", f"{cell} = -{cell} + 1;", f"d0.Lock = !{cell};"]
    for use in draft.random.sample(uses, draft.between(4, 5)):
        draft.write(f"if (d{draft.pick(0, 1)}.{draft.pick('Mode', 'Color')} > {draft.between(0, 3)}) {use}")
        if draft.chance(0.1):
            statements.write_device(draft)
    show(draft, f"{name}[abs((int)d0.Error) % {length}]")
