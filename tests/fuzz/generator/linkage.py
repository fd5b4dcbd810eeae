"""Deals a finished program out to several files and a header.

Any way of doing so keeps it defined. A variable that each file gets a copy of changes what the program does, but
every copy keeps to the range.
"""

import itertools
import re
from collections.abc import Iterator

import attrs

from ..listing import FILE, MAIN_FILE
from ..tokens import rename
from .draft import Draft

_HEADER = "shared.h"
_OTHER_FILES = ("early.c", "parts.c")
"""The compiler is given the files in the order of their names."""
_FOR_THE_HEADER = re.compile(r"#|typedef |enum |constexpr |(struct|union) \w+ \{")
_NAME = re.compile(r"\b(?:[a-z]+\d+|main|declared)\b(?<!\bd\d)")


@attrs.define(eq=False)
class _Definition:
    """A function or a global, without its storage class."""

    text: str
    home: str = MAIN_FILE

    @property
    def name(self) -> str:
        return _NAME.search(self.text)[0]

    @property
    def is_function(self) -> bool:
        return "\n" in self.text

    @property
    def declaration(self) -> str:
        return re.split(r" \{\n| = |;", self.text)[0] + ";"

    def mentions(self, other: "_Definition") -> bool:
        return other is not self and re.search(rf"\b{other.name}\b", self.text) is not None


def split(draft: Draft, lines: list[str]) -> list[str]:
    items = list(_items(lines))
    definitions = [_Definition(each.removeprefix("static ")) for each in items if not _FOR_THE_HEADER.match(each)]
    files = {name: [] for name in (MAIN_FILE, *draft.random.sample(_OTHER_FILES, draft.pick(1, 1, 2)))}
    homes = list(files)
    files[_HEADER] = [each for each in items if _FOR_THE_HEADER.match(each)]
    for each in definitions[:-1]:
        is_alone = not any(map(each.mentions, definitions))
        each.home = _HEADER if is_alone and draft.chance(0.15) else draft.pick(*homes)
    for each in reversed(definitions):
        users = [user for user in definitions if user.mentions(each)]
        if len(users) == 1 and each.name != "main" and draft.chance(0.15 if each.is_function else 0.7):
            each.home = users[0].home
    for setting, tuned in itertools.permutations(definitions, 2):
        if tuned.name.startswith("tuned") and tuned.mentions(setting):
            tuned.home = setting.home  # gcc must see the setting's value.
    aliases, taken = {}, set()
    for each in definitions:
        if seen_in := _place(draft, each, definitions, files):
            alias = next(name for name in map("own{}".format, itertools.count(1)) if _is_free(name, seen_in, taken))
            aliases[each.name] = alias
            taken |= {(alias, file) for file in seen_in}
    guard, end = draft.pick((["#pragma once"], []), (["#ifndef SHARED_H", "#define SHARED_H"], ["#endif"]))
    result = []
    for name, contents in files.items():
        include = [f'#include "{_HEADER}"'] * draft.pick(1, 1, 2)
        result += [FILE + name] * (name != MAIN_FILE)
        result += [*guard, *contents, *end] if name == _HEADER else [*include, *contents]
    return rename("\n".join(result), aliases).split("\n")


def _items(lines: list[str]) -> Iterator[str]:
    """What stands at the top level, but for prototypes."""
    for item in re.findall(r"(?m)^\S.*\n(?:(?:\s.*\n)*\}\n)?", "".join(f"{line}\n" for line in lines)):
        if not re.fullmatch(r".*\brecur\d+\(.*;\n", item):
            yield item.rstrip()


def _is_free(name: str, files: set[str], taken: set[tuple[str, str]]) -> bool:
    return taken.isdisjoint((name, file) for file in files)


def _place(draft: Draft, definition: _Definition, definitions: list[_Definition], files: dict[str, list]) -> set[str]:
    """Write the definition and its declarations. Unless all files see its name, say which do, so that the others can
    use the name for something else. The linker counts as one of them."""
    text, home, declaration = definition.text, definition.home, definition.declaration
    if home == _HEADER:
        files[home].append(f"static {'inline ' * definition.is_function}{text}")
        return set()
    users = sorted({each.home for each in definitions if each.mentions(definition)} - {home})
    storage = "static " * (not users and definition.name != "main" and draft.chance(0.8))
    external = "extern " * (not definition.is_function or draft.chance(0.3)) + declaration
    is_in_header = bool(users) and draft.chance(0.6)
    for file in [_HEADER] if is_in_header else users:
        files[file].insert(len(files[file]) if is_in_header else 0, external)
    if definition.is_function:
        files[home][:0] = [storage + declaration] * definition.name.startswith("recur")
        files[home].append(storage + text)
    else:  # A declaration without `extern` is a tentative definition.
        before, after = ([storage + declaration] * draft.chance(0.2) for _ in range(2))
        files[home] += [*before, storage + text, *after]
    if is_in_header or definition.name == "main" or draft.chance(0.2):
        return set()
    return {home} if storage else {home, *users, "the linker"}
