"""The builtins' parameters and remarks, read from the header that describes them to other tools."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from ic11.project.header import TEMPLATES
from ic11.semantics.library.builtins import is_function

_DECLARATION = re.compile(
    r"(?m)^(?P<remark>(?:///.*\n)*)(?:#define |(?P<result>\w+ \*?))(?P<name>\w+)\((?P<list>[^)]*)\)"
)


class Builtin(NamedTuple):
    label: str
    parameters: list[str]
    remark: str


@cache
def builtins() -> Mapping[str, Builtin]:
    return {
        found["name"]: Builtin(
            f"{found['result'] or ''}{found['name']}({found['list']})",
            [each for each in found["list"].split(", ") if each != "void"],
            " ".join(found["remark"].replace("///", "").split()),
        )
        for found in _DECLARATION.finditer((TEMPLATES / "ic11.h.in").read_text(encoding="utf-8"))
        if is_function(found["name"])
    }
