"""Lists where a program counts on a prefab, a name or a reference id, so that they can be held against a real base."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ic11.diagnostics import Span
from ic11.ir.nodes import Port, Program
from ic11.lint.batches import batch_selectors, possible_hashes
from ic11.lint.study import Study


class Hashed(NamedTuple):
    """A hash, with its text and the place where that is written, as far as they are known."""

    number: int
    text: str | None = None
    span: Span | None = None


class BatchUse(NamedTuple):
    span: Span | None
    prefab: Hashed | None
    """None if it is known only at run time."""
    name: Hashed | None = None


class IdUse(NamedTuple):
    span: Span | None
    id: int


def find_references(program: Program, hash_spans: Mapping[int, Span]) -> Iterator[BatchUse | IdUse]:
    def hashed(number: int) -> Hashed:
        return Hashed(number, program.hash_texts.get(number), hash_spans.get(number))

    study = Study(program)
    for access, prefab, name in batch_selectors(study):
        prefabs = [*map(hashed, possible_hashes(study, prefab))]
        names = [] if name is None else [*map(hashed, possible_hashes(study, name))]
        if names and (len(prefabs) == 1 or (prefabs and len(names) == 1)):
            yield from (BatchUse(access.span, each, other) for each in prefabs for other in names)
        else:  # Which name goes with which prefab is not known.
            yield from (BatchUse(access.span, each) for each in prefabs)
            yield from (BatchUse(access.span, None, each) for each in names)
    for access in study.instructions():
        if isinstance(access.detail, Port) and access.detail.kind == "id":
            computed = study.fact(access, access.args[0]).constant
            ids = [int(computed)] if computed and computed.is_integer() else possible_hashes(study, access.args[0])
            yield from (IdUse(access.span, each) for each in ids if each > 0)  # The others stand for "none".
