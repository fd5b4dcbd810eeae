"""`ic11 minify`. Standard output holds only the result, so that it can be pasted."""

import argparse
import sys

from ic11.cli.one_script import Conversion
from ic11.cli.terminal.clipboard import copy
from ic11.cli.terminal.progress import SearchProgress
from ic11.cli.terminal.streams import Status, show_diagnostics
from ic11.minify.minifier import minify
from ic11.options import Options
from ic11.scripts.saved import count_instructions
from ic11_emulator.game.editor import measure


def main(arguments: argparse.Namespace) -> Status:
    conversion = Conversion(arguments, gives_ic10=True)
    options = Options(
        level=arguments.level, host=arguments.host, max_lines=arguments.max_lines, max_bytes=arguments.max_bytes
    )
    with SearchProgress() as progress:
        text, warnings = minify(conversion.script, conversion.host, options, progress.update)
    conversion.deliver(text)
    failures = copy(text) if arguments.copy else []
    show_diagnostics([*warnings, *failures], arguments.diagnostics)
    if arguments.diagnostics == "text":
        print(f"{_describe(text)}, from {_describe(conversion.script.text)}", file=sys.stderr)
    return Status.FAILURE if failures else Status.SUCCESS


def _describe(text: str) -> str:
    size = measure(text)
    return f"{count_instructions(text)} instructions in {size.lines if text else 0} lines and {size.bytes} bytes"
