"""Changes to a finished program's text that leave its meaning alone."""

import re

from ..listing import MATH_FUNCTION
from ..tokens import rename
from .draft import Draft

_OWN_NAME = re.compile(r"\b(?:LIMIT|PHASE|Record|setting|kept|value|given|work|result|i)\d+\b")
_BARE_SELECTOR = re.compile(r", ((?!Color|Device|Group)[A-Z][a-z]+)[,)]")
"""A program's own `Color` would hide the game's enum, and the other two are types."""
_TYPE = r"(?:num|int|bool|double|Device)"
_ATTRIBUTES = {
    rf"(?m)^(?=(?:static )?(?:{_TYPE}|void) \w+\(.*\{{$)": ("[[gnu::noinline]] ", '[[deprecated("a ]] b")]] '),
    rf"(?m)(?:^|(?<=    ))(?=(?:static |const )*{_TYPE} \w+ =)": ("[[maybe_unused]] ", "[[]] [[maybe_unused,]] "),
    rf"(?<=[( ])(?={_TYPE} given\d+[,)])": ("[[maybe_unused]] ",),
    r"(?<=\d)(?= = \{)": (" [[maybe_unused]]",),
}
"""What may be put at each kind of place."""


def take_names_of_properties(draft: Draft, source: str) -> str:
    """The program's own things get the names of the properties and modes that it uses. Earlier ones are seen widest."""
    selectors = list(dict.fromkeys(_BARE_SELECTOR.findall(source)))
    draft.random.shuffle(selectors)
    names = [name for name in dict.fromkeys(_OWN_NAME.findall(source)) if draft.chance(0.7)]
    names = [name for name in names if not re.search(rf"LogicType {name}\b", source)]  # Its value is what is meant.
    macros = re.findall(r"#define (\w+)", source)
    renamed = {
        name: selector
        for name, selector in zip(names, selectors, strict=False)
        if name not in macros or f".{selector}" not in source
    }
    return rename(source, renamed)


def add_attributes(draft: Draft, source: str) -> str:
    for place, attributes in _ATTRIBUTES.items():
        pieces = re.split(place, source)
        source = pieces[0] + "".join(draft.pick(*attributes) * draft.chance(0.6) + piece for piece in pieces[1:])
    return source


def use_float_functions(source: str) -> str:
    return re.sub(rf"{MATH_FUNCTION}\(", r"\1f(", source)
