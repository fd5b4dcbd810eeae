"""What `minify` and `decompile` make of a folder of players' scripts: `python tests/benchmarks/real_scripts.py FOLDER`.

Each result is also compared with its script by `ic11 verify --against`, whose runs are longer than their own check.
"""

import contextlib
import io
import re
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ic11.cli import main as ic11
from ic11.cli.commands.check.folders import programs_below
from ic11.diagnostics import CompileError, read_source
from ic11.scripts.saved import count_instructions, loadable, script_in

WORLDS = 4


def distinct_scripts(folder):
    """The text of each that the chip would load, with its first file."""
    found = {}
    for path in programs_below(Path(folder))[0]:
        with contextlib.suppress(CompileError):
            if script := script_in(read_source(path)):
                found.setdefault(loadable(script).text, path)
    return found


def run(*words):
    screen = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with contextlib.redirect_stdout(screen), contextlib.redirect_stderr(screen):
        status = ic11([str(word) for word in words])
    return status, screen.buffer.getvalue().decode()


def convert(command, path, result):
    """The words that describe the result, and its instructions."""
    status, said = run(command, path, "-o", result)
    if status or run("verify", result, "--against", path, "--worlds", WORLDS)[0]:
        print(f"{command} {'refused' if status else 'differs on'} {path}", flush=True)
        return ["refused" if status else "differs"], None
    code = re.sub(r"//.*", "", result.read_text("utf-8")) if command == "decompile" else ""
    size = re.findall(r"(?m)^(?:The C compiles to )?(\d+) instructions", said)[-1]
    return ["agrees", *{*re.findall(r"\b(?:goto|asm)\b", code)}], int(size)


def main(folder):
    scripts, counts, sizes = distinct_scripts(folder), Counter(), {"minify": [], "decompile": []}
    print(f"{len(scripts)} distinct scripts load", flush=True)
    for text, path in scripts.items():
        for command, name in (("minify", "short.ic10"), ("decompile", "port.c")):
            with tempfile.TemporaryDirectory() as scratch:
                words, size = convert(command, path, Path(scratch, name))
            counts.update((command, word) for word in words)
            sizes[command] += [] if size is None else [(count_instructions(text), size)]
    for command, pairs in sizes.items():
        before, after = map(sum, zip(*pairs, strict=True))
        mean = statistics.mean(new / old for old, new in pairs if old)
        tally = ", ".join(f"{word}: {count}" for (each, word), count in counts.items() if each == command)
        print(f"{command}: {before} instructions become {after}, or {after / before:.3f}; mean {mean:.3f}; {tally}")


if __name__ == "__main__":
    main(sys.argv[1])
