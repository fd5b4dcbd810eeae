"""What `minify` and `decompile` make of a folder of players' scripts: `python tests/benchmarks/real_scripts.py FOLDER`.

Each result is also compared with its script as `ic11 verify --against` does, which tries more worlds than they do.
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


def main(folder):
    scripts, counts, sizes = distinct_scripts(folder), Counter(), {"minify": [], "decompile": []}
    print(f"{len(scripts)} distinct scripts load", flush=True)
    for text, path in scripts.items():
        for command, name in (("minify", "short.ic10"), ("decompile", "port.c")):
            with tempfile.TemporaryDirectory() as scratch:
                result = Path(scratch, name)
                status, said = run(command, path, "-o", result)
                verdict = (
                    "refused" if status else "differs" if run("verify", result, "--against", path)[0] else "agrees"
                )
                counts[command, verdict] += 1
                if verdict != "agrees":
                    print(f"{command} {verdict}: {path}", flush=True)
                    continue
                sizes[command].append(
                    (count_instructions(text), int(re.findall(r"(?m)^(?:The C.*? to )?(\d+) instr", said)[-1]))
                )
                counts.update(
                    (command, word)
                    for word in ("goto", "asm")
                    if re.search(rf"(?m)^[^/\n]*\b{word}\b", result.read_text("utf-8")) and name == "port.c"
                )
    for command, pairs in sizes.items():
        before, after = map(sum, zip(*pairs, strict=True))
        mean = statistics.mean(new / old for old, new in pairs if old)
        tally = ", ".join(f"{word}: {count}" for (each, word), count in counts.items() if each == command)
        print(f"{command}: {before} instructions become {after}, or {after / before:.3f}; mean {mean:.3f}; {tally}")


if __name__ == "__main__":
    main(sys.argv[1])
