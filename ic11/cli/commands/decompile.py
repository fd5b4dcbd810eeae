"""`ic11 decompile`. Standard output holds only the C."""

import argparse
import sys

from ic11.cli.one_script import Conversion
from ic11.cli.terminal.progress import SearchProgress
from ic11.cli.terminal.streams import Status, show_diagnostics
from ic11.decompiler.translation import decompile
from ic11.scripts.saved import count_instructions


def main(arguments: argparse.Namespace) -> Status:
    conversion = Conversion(arguments, gives_ic10=False)
    with SearchProgress() as progress:
        text, compilation, warnings = decompile(conversion.script, conversion.host, progress.update)
    conversion.deliver(text)
    show_diagnostics(warnings, arguments.diagnostics)
    if arguments.diagnostics == "text":
        before, after = count_instructions(conversion.script.text), count_instructions(compilation.text)
        print(f"The C compiles to {after} instructions, and the script has {before}", file=sys.stderr)
    return Status.SUCCESS
