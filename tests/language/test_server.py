"""`ic11 lsp`, driven by pytest-lsp's client as VS Code and as Neovim."""

import asyncio
import subprocess
import sys

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException

PROGRAM = """Device sensor = device(d0, "StructureGasSensor");\r
void main(void) {\r
    /* 🚀 */ db.Setting = sensor.Temprature;\r
}\r
"""
MENDED = PROGRAM.replace("Temprature", "Temperature")
PATIENCE = 120


@pytest_lsp.fixture(
    params=["visual-studio-code", "neovim"],
    config=pytest_lsp.ClientServerConfig([sys.executable, "-m", "ic11", "lsp", "--game-folder", "no such folder"]),
)
async def client(request, lsp_client: pytest_lsp.LanguageClient):
    lsp_client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)(lambda _: None)
    await lsp_client.initialize_session(types.InitializeParams(pytest_lsp.client_capabilities(request.param)))
    yield
    await lsp_client.shutdown_session()


async def published(client):
    return (
        await asyncio.wait_for(client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), PATIENCE)
    ).diagnostics


def open_file(client, path, text):
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(path.as_uri(), "c", 1, text)))
    return types.TextDocumentIdentifier(path.as_uri())


def change(client, file, text):
    version, whole = (
        types.VersionedTextDocumentIdentifier(2, file.uri),
        types.TextDocumentContentChangeWholeDocument(text),
    )
    client.text_document_did_change(types.DidChangeTextDocumentParams(version, [whole]))


@pytest.mark.asyncio
async def test_a_mistake_is_shown_fixed_and_then_costed(client, tmp_path):
    file = open_file(client, tmp_path / "my base" / "main.c", PROGRAM)
    (error,) = await published(client)
    column = 35 if "utf-8" in (client.capabilities.general.position_encodings or ())[:1] else 33  # Mind the rocket.
    assert error.range.start == types.Position(2, column)

    asked = types.CodeActionParams(file, error.range, types.CodeActionContext([error]))
    (action,) = await client.text_document_code_action_async(asked)
    assert list(action.edit.changes[file.uri]) == [types.TextEdit(error.range, "Temperature")]

    items = await client.text_document_completion_async(types.CompletionParams(file, error.range.start))
    assert {"Temperature", "Open"} & {item.label for item in items} == {"Temperature"}

    change(client, file, MENDED)
    assert not await published(client)
    async with asyncio.timeout(PATIENCE):
        while not (hints := await client.text_document_inlay_hint_async(types.InlayHintParams(file, error.range))):
            await asyncio.sleep(0.1)
    assert [(hint.position.line, hint.label) for hint in hints] == [(1, "2 lines; 3 of 128 in all")]

    use = types.Position(2, 30)
    assert (await client.text_document_hover_async(types.HoverParams(file, use))).contents.value == "Device sensor"
    assert (
        await client.text_document_definition_async(types.DefinitionParams(file, use))
    ).range.start == types.Position(0, 7)
    asked = types.ReferenceParams(types.ReferenceContext(include_declaration=False), file, use)
    assert [each.range.start.line for each in await client.text_document_references_async(asked)] == [2]
    renamed = await client.text_document_rename_async(types.RenameParams(file, use, "probe"))
    assert [edit.range.start.line for edit in renamed.changes[file.uri]] == [0, 2]
    with pytest.raises(JsonRpcException, match="is taken"):
        await client.text_document_rename_async(types.RenameParams(file, use, "main"))
    symbols = await client.text_document_document_symbol_async(types.DocumentSymbolParams(file))
    assert [each.name for each in symbols] == ["sensor", "main"]
    call = await client.text_document_signature_help_async(types.SignatureHelpParams(file, types.Position(0, 27)))
    assert (call.signatures[0].label, call.active_parameter) == ("device(which, prefab)", 1)


@pytest.mark.asyncio
async def test_an_error_in_an_unsaved_header_is_shown_where_it_is_included(client, tmp_path):
    header = open_file(client, tmp_path / "a.h", "int limit = ;")
    file = open_file(client, tmp_path / "main.c", '\n#include "a.h"\nvoid main(void) {}')
    while file.uri not in client.diagnostics:
        await published(client)
    (error,) = client.diagnostics[file.uri]
    assert (error.range.start.line, error.related_information[0].location.uri) == (1, header.uri)

    script = open_file(client, tmp_path / "a.ic10", "yield\nl r0 d0 Presure")
    while script.uri not in client.diagnostics:
        await published(client)
    assert "did you mean 'Pressure'" in client.diagnostics[script.uri][0].message


def test_the_server_ends_quietly_with_its_input():
    ended = subprocess.run([sys.executable, "-m", "ic11", "lsp"], input=b"", capture_output=True, timeout=PATIENCE)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")
