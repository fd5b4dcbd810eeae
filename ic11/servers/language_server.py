"""The language service behind the Language Server Protocol."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ic11.diagnostics import CompileError, InternalError, Source, Span
from ic11.game_files.script_library import Titled
from ic11.language import navigation
from ic11.language.answers import Refusal, View
from ic11.language.fixes import fix_of
from ic11.servers.documents import Document, Documents
from ic11.servers.lsp_extras import Program, program_of
from ic11.servers.lsp_forms import Forms
from ic11.servers.save_labels import SaveLabels

_Answer = TypeVar("_Answer")
_Placed = types.HoverParams | types.DefinitionParams | types.ReferenceParams | types.RenameParams


class Server(LanguageServer):
    """`shelve` puts a program in the game's library and says so, or raises `Refusal`."""

    def __init__(self, save: SaveLabels, shelve: Callable[[Titled], str]) -> None:
        super().__init__("ic11", version("ic11"), types.TextDocumentSyncKind.Full)
        self.documents = Documents(self._publish, self._refresh_hints)
        self.save, self.shelve = save, shelve
        self._reading_save: asyncio.Task[None] | None = None
        self._save_trouble = ""
        for method, options, handler in _FEATURES:
            self.feature(method, options)(handler)

    @property
    def forms(self) -> Forms:
        return Forms(self.workspace.position_codec, self.client_capabilities, self.documents.open)

    def refresh_labels(self) -> None:
        if self._reading_save is None or self._reading_save.done():
            self._reading_save = asyncio.create_task(self._read_save())

    async def _read_save(self) -> None:
        try:
            await self.save.refresh()
        except (CompileError, InternalError, OSError) as error:
            if (trouble := f"No labels are offered. {error}") != self._save_trouble:
                self._save_trouble = trouble
                self.window_log_message(types.LogMessageParams(types.MessageType.Info, trouble))

    async def ask(self, uri: str, question: Callable[[View], _Answer]) -> _Answer | None:
        """Of the text as it is now."""
        document = self.documents.open.get(uri)
        if document:
            await document.is_fresh.wait()
        view = document and document.inspection.view
        with _refusing():
            return await self.documents.work_out(lambda: question(view)) if view else None

    async def ask_at(self, params: _Placed, question: Callable[[View, int], _Answer]) -> _Answer | None:
        return await self.ask(
            params.text_document.uri, lambda view: question(view, self.forms.offset(view.source, params.position))
        )

    def _publish(self, document: Document) -> None:
        found = [form for each in document.diagnostics if (form := self.forms.diagnostic(each, document))]
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(document.uri, found, document.version))

    def _refresh_hints(self) -> None:
        if get_capability(self.client_capabilities, "workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed.value) from None


def _watch(ls: Server, params: types.InitializedParams) -> None:
    if get_capability(ls.client_capabilities, "workspace.did_change_watched_files.dynamic_registration"):
        method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        files = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*.{c,h,inc,toml}")])
        ls.client_register_capability(types.RegistrationParams([types.Registration("inputs", method, files)]))


def _open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    path = Path(to_fs_path(item.uri) or quote(item.uri, safe="")).resolve()
    ls.documents.open[item.uri] = Document(
        item.uri, path, item.text, item.version, is_script=item.language_id == "ic10"
    )
    _look_again(ls, params)


def _change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if document := ls.documents.open.get(params.text_document.uri):
        document.text, document.version = params.content_changes[-1].text, params.text_document.version
        ls.documents.refresh()


def _look_again(ls: Server, params: object) -> None:
    """A header, the project file or the save may have changed on the disk."""
    ls.documents.refresh()
    ls.refresh_labels()


def _close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.documents.close(params.text_document.uri)
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))


async def _at_once(ls: Server, uri: str) -> tuple[View, Source] | None:
    """An earlier view and the present text. It waits only for a file's first view."""
    document = ls.documents.open.get(uri)
    if document and not document.last_checked:
        await document.is_fresh.wait()
    return (document.last_checked, Source("", document.text)) if document and document.last_checked else None


async def _complete(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem] | None:
    if (found := await _at_once(ls, params.text_document.uri)) is None:
        return None
    (view, source), forms = found, ls.forms
    offset = forms.offset(source, params.position)
    if params.context and params.context.trigger_character == ">" and not source.text.endswith("->", 0, offset):
        return None
    start, proposals = view.complete(source.text, offset, ls.save.labels)
    replaced = forms.range(Span(source, start, offset))
    return [forms.item(each, replaced if each.kind == "text" else None) for each in proposals]


async def _signature(ls: Server, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
    found = await _at_once(ls, params.text_document.uri)
    call = found and found[0].help_with_call(found[1].text, ls.forms.offset(found[1], params.position))
    return ls.forms.signature(call) if call else None


async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    description = await ls.ask_at(params, navigation.hover)
    return description and ls.forms.hover(description)


async def _definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    found = await ls.ask_at(params, navigation.entity_at)
    return (
        ls.forms.location(found[0].definition)
        if found and not found[0].definition.source.name.startswith("<")
        else None
    )


async def _references(ls: Server, params: types.ReferenceParams) -> list[types.Location]:
    buffers, found = ls.documents.buffers, await ls.ask_at(params, navigation.entity_at)
    spans = await ls.ask_at(params, lambda view, offset: navigation.references(view, offset, buffers))
    left_out = ls.forms.location(found[0].definition) if found and not params.context.include_declaration else None
    return [each for each in map(ls.forms.location, spans or ()) if each != left_out]


async def _rename(ls: Server, params: types.RenameParams) -> types.WorkspaceEdit | None:
    buffers = ls.documents.buffers
    edits = await ls.ask_at(params, lambda view, offset: navigation.rename(view, offset, params.new_name, buffers))
    return ls.forms.edit(edits) if edits else None


async def _outline(ls: Server, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    return list(map(ls.forms.symbol, await ls.ask(params.text_document.uri, navigation.outline) or ()))


async def _fixes(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document, forms, actions = ls.documents.open.get(params.text_document.uri), ls.forms, []
    if document is None:
        return []
    await document.is_fresh.wait()
    for diagnostic in document.diagnostics:
        fix, form = fix_of(diagnostic), forms.diagnostic(diagnostic, document)
        if (
            fix
            and form
            and form.range.start.line <= params.range.end.line
            and params.range.start.line <= form.range.end.line
        ):
            kind = types.CodeActionKind.QuickFix
            actions.append(types.CodeAction(fix.title, kind, [form], is_preferred=True, edit=forms.edit([fix.edit])))
    return actions


async def _hints(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    """Each stands at the end of its function's first line."""
    document, hints = ls.documents.open.get(params.text_document.uri), []
    for entity in await ls.ask(params.text_document.uri, navigation.outline) or ():
        if document and entity.kind == "function" and (text := document.hints.get(entity.name)):
            source = entity.definition.source
            end = source.line_start(entity.definition.line + 1) - 1
            hints.append(types.InlayHint(ls.forms.position(source, end), text, padding_left=True))
    return hints


async def _program(ls: Server, params: Any) -> Program | None:
    document = ls.documents.open.get(params.uri)
    return await program_of(document) if document else None


async def _send_to_library(ls: Server, params: Any) -> str:
    program = await _program(ls, params)
    with _refusing():
        if not (program and program["isUsable"]):
            raise Refusal("only a program that has no errors and fits a chip can go in the library")
        return ls.shelve(Titled(params.title, program["text"], program["loaders"]))


_FEATURES: list[tuple[str, object, Callable[..., object]]] = [
    (types.INITIALIZED, None, _watch),
    (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, None, _look_again),
    (types.TEXT_DOCUMENT_DID_OPEN, None, _open),
    (types.TEXT_DOCUMENT_DID_CHANGE, None, _change),
    (types.TEXT_DOCUMENT_DID_SAVE, None, _look_again),
    (types.TEXT_DOCUMENT_DID_CLOSE, None, _close),
    (types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([".", '"', ">"]), _complete),
    (types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(["(", ","]), _signature),
    (types.TEXT_DOCUMENT_HOVER, None, _hover),
    (types.TEXT_DOCUMENT_DEFINITION, None, _definition),
    (types.TEXT_DOCUMENT_REFERENCES, None, _references),
    (types.TEXT_DOCUMENT_RENAME, None, _rename),
    (types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, None, _outline),
    (types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]), _fixes),
    (types.TEXT_DOCUMENT_INLAY_HINT, None, _hints),
    ("ic11/program", None, _program),
    ("ic11/sendToLibrary", None, _send_to_library),
]
