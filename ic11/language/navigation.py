"""Opens a view of a file, and answers the questions that go by names: hover, definition, references and rename."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import attrs

from ic11.checking.script_check import OFF_BY_DEFAULT
from ic11.diagnostics import CompileError, Span
from ic11.frontend import BUNDLED_HEADERS
from ic11.language.answers import Description, Edit, Entity, Refusal, View, count_errors, place_of
from ic11.language.buffers import Buffers, builds_around
from ic11.language.c_view import CView, remark_above
from ic11.language.script_view import ScriptView
from ic11.scripts.saved import ASSEMBLY_SUFFIXES


def open_view(path: Path, buffers: Buffers, *, is_script: bool = False) -> View:
    """`path` is resolved. Raises `CompileError` if the file or its project cannot be read."""
    build = builds_around(path)[0]
    if is_script or path.suffix.lower() in ASSEMBLY_SUFFIXES:
        disabled = build.options.disabled_warnings | OFF_BY_DEFAULT
        return ScriptView(buffers.source(path), attrs.evolve(build.options, disabled_warnings=disabled))
    return CView(path, build, buffers)


def entity_at(view: View, offset: int) -> tuple[Entity, Span] | None:
    """With the mention that is there."""
    mentions = ((entity, span) for entity in view.entities for span in entity.mentions)
    return next(
        (
            (entity, span)
            for entity, span in mentions
            if span.source is view.source and span.start <= offset <= span.end
        ),
        None,
    )


def hover(view: View, offset: int) -> Description | None:
    if found := entity_at(view, offset):
        return Description(found[1], found[0].code, remark_above(found[0].definition))
    return view.describe(offset)


def outline(view: View) -> list[Entity]:
    own = {
        each.definition.start: each
        for each in view.entities
        if each.is_top_level and each.definition.source is view.source
    }
    return [own[start] for start in sorted(own)]


def references(view: View, offset: int, buffers: Buffers) -> list[Span]:
    """Those in the project's other chips too."""
    found = entity_at(view, offset)
    return _mentions_everywhere(found[0], _views_around(view, buffers)) if found else []


def rename(view: View, offset: int, name: str, buffers: Buffers) -> list[Edit]:
    """Raises `Refusal` unless the renamed program is found to mean what this one does."""
    found, views = entity_at(view, offset), _views_around(view, buffers)
    if found is None or not _is_the_users(found[0].definition):
        raise Refusal("only a name that your own files define can be renamed")
    if not view.is_valid_name(name):
        raise Refusal(f"'{name}' cannot be a name")
    if isinstance(view, CView) and any(count_errors(each.diagnostics) for each in views):
        raise Refusal("mend the errors first, since they may hide uses of the name")
    edits = [Edit(span, name) for span in _mentions_everywhere(found[0], views)]
    renamed = buffers.with_texts(_applied(edits))
    after = _views_around(open_view(Path(view.source.name), renamed, is_script=isinstance(view, ScriptView)), renamed)
    if list(map(_shape, after)) != list(map(_shape, views)):
        raise Refusal(f"'{name}' is taken, or the program would mean something else with it")
    return edits


def _is_the_users(span: Span) -> bool:
    return not span.source.name.startswith("<") and not Path(span.source.name).is_relative_to(BUNDLED_HEADERS)


def _views_around(view: View, buffers: Buffers) -> list[View]:
    try:
        others = builds_around(Path(view.source.name))[1:] if isinstance(view, CView) else []
        return [view, *(CView(build.files[0], build, buffers) for build in others)]
    except CompileError as error:
        raise Refusal.of(error) from None


def _mentions_everywhere(entity: Entity, views: list[View]) -> list[Span]:
    """Two chips mean the same thing by a name if they share a place where it is written, as in a header."""
    found = {_resolved(span): span for span in entity.mentions}
    others = [
        {_resolved(span): span for span in each.mentions}
        for view in views
        for each in view.entities
        if each.name == entity.name
    ]
    for _ in others:
        for mentions in others:
            found |= {} if found.keys().isdisjoint(mentions) else mentions
    return [found[place] for place in sorted(found)]


def _resolved(span: Span) -> tuple[Path, int]:
    name, start = place_of(span)
    return Path(name).resolve(), start


def _applied(edits: Iterable[Edit]) -> dict[Path, str]:
    """The edits are in order."""
    by_file: dict[Path, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_file[_resolved(edit.span)[0]].append(edit)
    texts = {path: each[0].span.source.text for path, each in by_file.items()}
    for path, each in by_file.items():
        for span, text in reversed(each):
            texts[path] = texts[path][: span.start] + text + texts[path][span.end :]
    return texts


def _shape(view: View) -> tuple[int, list[list[int]]]:
    """What a faithful renaming keeps: the errors, and the lines on which each entity is mentioned."""
    lines = sorted(sorted(span.line for span in each.mentions) for each in view.entities)
    return count_errors(view.diagnostics), lines
