"""How long an editor waits for `ic11 lsp` on a file of 200 lines, from its message to the answer.

    python tests/benchmarks/editor_speed.py

Each edit is followed at once by a request for completion, as in typing. Every fifth edit waits until a whole compile
is under way.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pytest_lsp
from lsprotocol import types

ROOM = """
// Keeps room {n} warm.
Group heaters{n} = named("StructureWallHeater", "Room {n}");
num warmth{n}(num target) {{
    num lack = target - average(named("StructureGasSensor", "Room {n}").Temperature);
    if (lack > {n}) {{
        heaters{n}.On = true;
    }} else if (lack < -1) {{
        heaters{n}.On = false;
    }}
    return lack;
}}
"""
ROOMS, EDITS = 15, 40


def program(edit):
    calls = "".join(f"        worst = max(worst, warmth{n}(293));\n" for n in range(ROOMS))
    head = 'Device sensor = device(d0, "StructureGasSensor");\n' + "".join(ROOM.format(n=n) for n in range(ROOMS))
    body = f"num worst = {edit};\n{calls}db.Setting = worst + sensor.Pressure;\nyield(); }}"
    return f"{head}void main(void) {{\nwhile (true) {{\n{body}\n}}\n"


async def measure(folder):
    client = await pytest_lsp.ClientServerConfig([sys.executable, "-m", "ic11", "lsp"]).start()
    await client.initialize_session(types.InitializeParams(pytest_lsp.client_capabilities("visual-studio-code")))
    uri, lines = Path(folder, "main.c").as_uri(), program(0).count("\n")
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "c", 0, program(0))))
    await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    waits = {"completion": [], "diagnostics": []}
    point = types.Position(lines - 3, len("db.Setting = worst + sensor."))
    for edit in range(1, EDITS + 1):
        await asyncio.sleep(0.8 if edit % 5 == 0 else 0.1)
        start, whole = time.perf_counter(), types.TextDocumentContentChangeWholeDocument(program(edit))
        published = asyncio.ensure_future(client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS))
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(edit, uri), [whole])
        )
        items = await client.text_document_completion_async(
            types.CompletionParams(types.TextDocumentIdentifier(uri), point)
        )
        waits["completion"].append(time.perf_counter() - start)
        await published
        waits["diagnostics"].append(time.perf_counter() - start)
        assert any(item.label == "Pressure" for item in items)
    await client.shutdown_session()
    await client.stop()
    for name, times in waits.items():
        print(f"{lines} lines, {name}: median {statistics.median(times):.3f} s, slowest {max(times):.3f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(measure(scratch))
