"""How long an editor waits for `ic11 lsp` on a file of 200 lines, from its message to the answer.

    python tests/benchmarks/editor_speed.py

Each edit is followed at once by a request for completion, as in typing. Every fifth edit waits until a whole compile
is under way.
"""

import http.client
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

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
PUBLISHED = "textDocument/publishDiagnostics"
ROOMS, EDITS = 15, 60
PLACES = (("properties", "sensor.", "Pressure"), ("names", "worst + ", "worst"), ("prefabs", 'named("', "Wall Light"))


def program(edit):
    calls = "".join(f"        worst = max(worst, warmth{n}(293));\n" for n in range(ROOMS))
    head = 'Device sensor = device(d0, "StructureGasSensor");\n' + "".join(ROOM.format(n=n) for n in range(ROOMS))
    body = f"num worst = {edit};\n{calls}db.Setting = worst + sensor.Pressure;\nyield(); }}"
    return f"{head}void main(void) {{\nwhile (true) {{\n{body}\n}}\n"


def after(text, mark):
    lines = text[: text.rindex(mark) + len(mark)].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1])}


def send(server, method, params, **more):
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    server.stdin.flush()


def receive(server):
    """A client library would add its own time, which for a long list is as much as the server's."""
    return json.loads(server.stdout.read(int(http.client.parse_headers(server.stdout)["Content-Length"])))


def measure(server, uri):
    send(server, "initialize", {"capabilities": {}}, id=0)
    send(
        server,
        "textDocument/didOpen",
        {"textDocument": {"uri": uri, "languageId": "c", "version": 0, "text": program(0)}},
    )
    while receive(server).get("method") != PUBLISHED:
        pass
    waits = defaultdict(list)
    for edit, (kind, mark, expected) in zip(range(1, EDITS + 1), itertools.cycle(PLACES)):
        time.sleep(0.8 if edit % 5 == 0 else 0.1)
        start, text, file = time.perf_counter(), program(edit), {"uri": uri, "version": edit}
        send(server, "textDocument/didChange", {"textDocument": file, "contentChanges": [{"text": text}]})
        send(server, "textDocument/completion", {"textDocument": {"uri": uri}, "position": after(text, mark)}, id=edit)
        found = {}
        while len(found) < 2:
            message = receive(server)
            if message.get("id") == edit:
                found[f"completion of {kind}"] = time.perf_counter() - start
                assert any(item["label"] == expected for item in message["result"])
            elif message["method"] == PUBLISHED and message["params"]["version"] == edit:
                found["diagnostics"] = time.perf_counter() - start
        for name, seconds in found.items():
            waits[name].append(seconds)
    return waits


if __name__ == "__main__":
    command, pipe = [sys.executable, "-m", "ic11", "lsp"], subprocess.PIPE
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, stdin=pipe, stdout=pipe) as process:
        measured = measure(process, Path(folder, "main.c").as_uri())
    print(len(program(0).splitlines()), "lines")
    for name, times in sorted(measured.items()):
        print(f"{name}: median {1000 * statistics.median(times):.0f} ms, slowest {1000 * max(times):.0f} ms")
