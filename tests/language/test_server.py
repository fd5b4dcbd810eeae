"""`ic11 lsp`, driven by pytest-lsp's client as VS Code and as Neovim."""

import asyncio
import subprocess
import sys

import pytest
import pytest_asyncio
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from saved_worlds import thing, world

PROGRAM = """Device sensor = device(d0, "StructureGasSensor");\r
void main(void) {\r
    /* 🚀 */ db.Setting = sensor.Temprature;\r
}\r
"""
MENDED = PROGRAM.replace("Temprature", "Temperature")
PATIENCE = 120


@pytest_asyncio.fixture
async def client(request, tmp_path):
    command = [sys.executable, "-m", "ic11", "lsp", "--game-folder", str(tmp_path / "game")]
    (tmp_path / "game").mkdir()
    client = await pytest_lsp.ClientServerConfig(command).start()
    for method in (types.WORKSPACE_INLAY_HINT_REFRESH, types.CLIENT_REGISTER_CAPABILITY):
        client.feature(method)(lambda _: None)
    editor = getattr(request, "param", "visual-studio-code")
    await client.initialize_session(types.InitializeParams(pytest_lsp.client_capabilities(editor)))
    yield client
    await client.shutdown_session()
    await client.stop()


async def extra(client, method, file, **more):
    return await asyncio.wait_for(client.protocol.send_request_async(method, {"uri": file.uri, **more}), PATIENCE)


async def published(client):
    return (
        await asyncio.wait_for(client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), PATIENCE)
    ).diagnostics


def open_file(client, path, text, language="c"):
    item = types.TextDocumentItem(path.as_uri(), language, 1, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    return types.TextDocumentIdentifier(path.as_uri())


def change(client, file, text):
    version, whole = (
        types.VersionedTextDocumentIdentifier(2, file.uri),
        types.TextDocumentContentChangeWholeDocument(text),
    )
    client.text_document_did_change(types.DidChangeTextDocumentParams(version, [whole]))


@pytest.mark.asyncio
@pytest.mark.parametrize("client", ["visual-studio-code", "neovim"], indirect=True)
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
    hover = await client.text_document_hover_async(types.HoverParams(file, use))
    assert hover.contents.value == "```\nDevice sensor\n```"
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
    assert [(each.name, each.range.end.line) for each in symbols] == [("sensor", 0), ("main", 3)]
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


@pytest.mark.asyncio
async def test_a_comment_stays_text_and_any_place_has_an_answer(client, tmp_path):
    file = open_file(client, tmp_path / "main.c", "// ![a](b) <i>\nint x;")
    hover = await client.text_document_hover_async(types.HoverParams(file, types.Position(1, 4)))
    assert hover.contents.value.endswith(r"\!\[a\]\(b\) \<i\>")
    assert await client.text_document_hover_async(types.HoverParams(file, types.Position(99, 99))) is None


@pytest.mark.asyncio
async def test_only_a_change_that_concerns_a_file_has_it_checked_again(client, tmp_path):
    file = open_file(client, tmp_path / "main.c", '#include "a.h"\nvoid main(void) { d0.Setting = A + B; }')
    assert "cannot find 'a.h'" in (await published(client))[0].message
    project = 'format = 1\n[chips.a]\nsources = ["main.c"]\ndefines = { B = 2 }'
    for name, text, errors in (("a.h", "#define A 1", ["'B' is not declared"]), ("ic11.toml", project, [])):
        (tmp_path / name).write_text(text, encoding="utf-8")
        event = types.FileEvent((tmp_path / name).as_uri(), types.FileChangeType.Created)
        client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
        assert [each.message for each in await published(client)] == errors
    assert (await extra(client, "ic11/program", file)).text == "s d0 Setting 3\n"

    del client.diagnostics[file.uri]
    open_file(client, tmp_path / "b.h", "int unrelated;")
    await extra(client, "ic11/program", file)
    assert file.uri not in client.diagnostics


@pytest.mark.asyncio
async def test_labels_come_from_the_newest_save(client, tmp_path):
    (save := tmp_path / "game" / "saves" / "Mars").mkdir(parents=True)
    (save / "world.xml").write_text(world(thing(1, "StructureWallLight", "Hall")), encoding="utf-8")
    text = 'Group g = named("StructureWallLight", "'
    asked = types.CompletionParams(open_file(client, tmp_path / "main.c", text), types.Position(0, len(text)))
    async with asyncio.timeout(PATIENCE):
        while not (items := await client.text_document_completion_async(asked)):
            await asyncio.sleep(0.1)
    assert [item.label for item in items] == ["Hall"]


@pytest.mark.asyncio
async def test_the_program_is_that_of_the_present_text_and_goes_to_the_library(client, tmp_path):
    file = open_file(client, tmp_path / "main.c", PROGRAM)
    assert await extra(client, "ic11/program", file) is None
    with pytest.raises(JsonRpcException, match="no errors"):
        await extra(client, "ic11/sendToLibrary", file, title="Lab")
    change(client, file, MENDED)
    program = await extra(client, "ic11/program", file)
    assert (program.lines, program.sourceLines, program.isUsable) == (3, [None, 2, 2], True)
    with pytest.raises(JsonRpcException, match="cannot be a title"):
        await extra(client, "ic11/sendToLibrary", file, title="a\tb")
    assert "'Lab'" in await extra(client, "ic11/sendToLibrary", file, title="Lab")
    assert program.text.strip() in (tmp_path / "game/scripts/Lab/instruction.xml").read_text(encoding="utf-8")

    script = open_file(client, tmp_path / "long.txt", "yield\n" * 129, "ic10")
    program = await extra(client, "ic11/program", script)
    assert (program.lines, program.isUsable) == (129, False)


def test_the_server_ends_quietly_with_its_input():
    ended = subprocess.run([sys.executable, "-m", "ic11", "lsp"], input=b"", capture_output=True, timeout=PATIENCE)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")
