"""The language service's answers in the forms of the Language Server Protocol."""

import re
import string
from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.workspace import PositionCodec

from ic11.diagnostics import Diagnostic, Source, Span
from ic11.language.answers import CallHelp, Description, Edit, Entity, Kind, Proposal
from ic11.servers.documents import Document

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_Item, _Symbol = types.CompletionItemKind, types.SymbolKind
_KINDS: Mapping[Kind, tuple[types.CompletionItemKind, types.SymbolKind]] = {
    "function": (_Item.Function, _Symbol.Function),
    "variable": (_Item.Variable, _Symbol.Variable),
    "constant": (_Item.Constant, _Symbol.Constant),
    "type": (_Item.Class, _Symbol.Class),
    "member": (_Item.Field, _Symbol.Field),
    "property": (_Item.Property, _Symbol.Property),
    "macro": (_Item.Constant, _Symbol.Constant),
    "keyword": (_Item.Keyword, _Symbol.Key),
    "label": (_Item.Reference, _Symbol.Function),
    "text": (_Item.Value, _Symbol.String),
}


class Forms:
    def __init__(
        self, codec: PositionCodec, client: types.ClientCapabilities, documents: Mapping[str, Document]
    ) -> None:
        self._codec, self._client, self._documents = codec, client, documents

    def offset(self, source: Source, position: types.Position) -> int:
        place = self._codec.position_from_client_units(source.text.split("\n"), position)
        return min(source.line_start(place.line + 1) + place.character, len(source.text))

    def position(self, source: Source, offset: int) -> types.Position:
        line, column = source.locate(offset)
        return types.Position(line - 1, self._codec.client_num_units(source.line_text(line)[: column - 1]))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.source, span.start), self.position(span.source, span.end))

    def location(self, span: Span) -> types.Location:
        """An open file keeps the editor's own spelling of its name."""
        path = Path(span.source.name).resolve()
        uri = next((each.uri for each in self._documents.values() if each.path == path), path.as_uri())
        return types.Location(uri, self.range(span))

    def edit(self, edits: list[Edit]) -> types.WorkspaceEdit:
        changes: dict[str, list[types.TextEdit]] = {}
        for span, text in edits:
            changes.setdefault(self.location(span).uri, []).append(types.TextEdit(self.range(span), text))
        return types.WorkspaceEdit(changes=dict(changes))

    def diagnostic(self, diagnostic: Diagnostic, document: Document) -> types.Diagnostic | None:
        """An error in another file is shown on the line that includes it, or else on the first."""
        span, notes = diagnostic.span, [(note.message, note.span) for note in diagnostic.notes]
        while span and Path(span.source.name).resolve() != document.path:
            span = span.source.included_from
        message = "\n".join([diagnostic.message, *(text for text, place in notes if place is None)])
        if span is not diagnostic.span:
            if span is None and diagnostic.severity == "warning":
                return None
            message, notes = f"{diagnostic.span}: {message}", [("it is here", diagnostic.span), *notes]
        related = [(text, place) for text, place in notes if place and not place.source.name.startswith("<")]
        return types.Diagnostic(
            self.range(span) if span else types.Range(types.Position(0, 0), types.Position(1, 0)),
            message,
            types.DiagnosticSeverity.Error if diagnostic.severity == "error" else types.DiagnosticSeverity.Warning,
            code=diagnostic.name,
            source="ic11",
            related_information=[
                types.DiagnosticRelatedInformation(self.location(place), text) for text, place in related
            ],
        )

    def item(self, proposal: Proposal, replaced: types.Range | None) -> types.CompletionItem:
        """Without a range the editor replaces its own idea of a word, which makes a shorter message."""
        return types.CompletionItem(
            proposal.title or proposal.text,
            kind=_KINDS[proposal.kind][0],
            detail=proposal.detail or None,
            filter_text=proposal.title and f"{proposal.title} {proposal.text}",
            text_edit=types.TextEdit(replaced, proposal.text) if replaced else None,
        )

    def symbol(self, entity: Entity) -> types.DocumentSymbol:
        whole, name = self.range(entity.extent or entity.definition), self.range(entity.definition)
        return types.DocumentSymbol(entity.name, _KINDS[entity.kind][1], whole, name, entity.code)

    def hover(self, description: Description) -> types.Hover:
        """A user's comment stays text."""
        (span, code, remark), kind = description, types.MarkupKind.PlainText
        if types.MarkupKind.Markdown in (get_capability(self._client, "text_document.hover.content_format") or ()):
            fence, language = "`" * (3 + code.count("`")), "text" if "\n" in code else ""  # That is a prefab's table.
            code, remark = f"{fence}{language}\n{code}\n{fence}", _PUNCTUATION.sub(r"\\\g<0>", remark)
            kind = types.MarkupKind.Markdown
        return types.Hover(types.MarkupContent(kind, f"{code}\n\n{remark}".rstrip()), self.range(span))

    def signature(self, call: CallHelp) -> types.SignatureHelp:
        parameters: list[types.ParameterInformation] = []
        end = len(call.label)
        for name in reversed(call.parameters):
            end = call.label.rindex(name, 0, end)
            parameters.insert(0, types.ParameterInformation((end, end + len(name))))
        information = types.SignatureInformation(call.label, call.remark or None, parameters)
        return types.SignatureHelp([information], 0, max(call.active, 0))
