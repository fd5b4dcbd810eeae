"""A program with loaders as files, and on the clipboard one part at a time."""

import contextlib
import itertools
import sys
from collections.abc import Sequence
from pathlib import Path

from ic11.cli.terminal.outputs import Output
from ic11.cli.terminal.streams import UsageError
from ic11.compilation import Compilation
from ic11.diagnostics import CompileError, Diagnostic, Note, read_source
from ic11_emulator.program.script import LOADER_HEADING


def loader_path(program: Path, number: int) -> Path:
    return program.with_name(f"{program.stem}.load{number}{program.suffix}")


def loader_files(program: Path, loaders: Sequence[str]) -> dict[Output, str]:
    """Nobody has named these files, so they may replace only other loaders."""
    if loaders and (not program.name or (program.exists() and not program.is_file())):
        raise UsageError(f"cannot write loaders beside '{program}', which is not a file")
    files = {
        Output(f"loader {number} of '{program}'", loader_path(program, number), is_program=True): text
        for number, text in enumerate(loaders, start=1)
    }
    for output in files:
        if output.path.is_file() and not read_source(output.path).text.startswith(LOADER_HEADING):
            raise UsageError(f"{output.option} would overwrite '{output.path}', which is no loader; rename that file")
    return files


def saved_loaders(program: Path) -> tuple[str, ...]:
    """Those that an earlier compile left beside a program."""
    texts: list[str] = []
    with contextlib.suppress(CompileError):
        for number in itertools.count(1):
            text = read_source(loader_path(program, number)).text
            if not text.startswith(f"{LOADER_HEADING} {number} of "):
                break
            texts.append(text)
    return tuple(texts)


def remove_spare_loaders(program: Path, needed: int) -> None:
    """One that is left over from longer data would be pasted in vain."""
    for number in range(len(saved_loaders(program)), needed, -1):
        with contextlib.suppress(OSError):
            loader_path(program, number).unlink()


def hand_over(compilation: Compilation) -> list[Diagnostic]:
    """Copy each loader in turn, and wait for the player. Gives the error, if that fails."""
    from ic11.cli.terminal.clipboard import copy

    count = len(compilation.loaders)
    for number, text in enumerate(compilation.loaders, start=1):
        if failures := copy(text):
            return failures
        sign = f"the screw d0 is named loaded{number}" if compilation.host == "device" else f"its Setting is {number}"
        print(
            f"Loader {number} of {count} is on the clipboard. Paste it and export it, with the host switched on.\n"
            f"When {sign}, press Enter for the {'next loader' if number < count else 'program'}."
            + " If the chip has these loaders already, type s and Enter."
            * (number == 1),
            file=sys.stderr,
            flush=True,
        )
        answer = sys.stdin.readline() if sys.stdin else ""
        if not answer:
            notes = (Note("without a keyboard, write the parts to files with '-o program.ic10'"),)
            return [Diagnostic("error", f"the input ended with loader {number} still on the clipboard", notes=notes)]
        if answer.strip().lower() == "s":
            break
    return []
