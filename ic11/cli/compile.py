"""`ic11 compile`. Standard output holds only the result, so that it can be pasted."""

import argparse
import sys
from pathlib import Path

from ic11.cli.arguments import compiler_options
from ic11.cli.sources import STANDARD_INPUT, is_assembly, read_sources
from ic11.cli.streams import Status, UsageError, write_file
from ic11.compiler import compile_sources, dump_ast, dump_ir
from ic11.diagnostics import report


def main(arguments: argparse.Namespace) -> Status:
    output = None if arguments.output in (None, "-") else Path(arguments.output)
    _check_files(arguments.files, output)
    options, sources = compiler_options(arguments), read_sources(arguments.files)
    if arguments.emit != "ic10":
        _deliver((dump_ast if arguments.emit == "ast" else dump_ir)(sources, options), output)
        return Status.SUCCESS
    compilation = compile_sources(sources, options)
    report(compilation.warnings, sys.stderr)
    _deliver(compilation.text, output)
    size = compilation.size
    lines = size.lines if compilation.text else 0
    print(f"{lines} of {options.max_lines} lines, {size.bytes} of {options.max_bytes} bytes", file=sys.stderr)
    return Status.SUCCESS


def _check_files(names: list[str], output: Path | None) -> None:
    for name in names:
        if is_assembly(name):
            raise UsageError(f"'{name}' is IC10 already; 'ic11 run' runs it, and -o names the output")
        if output and name != STANDARD_INPUT and output.is_file() and Path(name).exists() and output.samefile(name):
            raise UsageError(f"the output would overwrite the source '{name}'")


def _deliver(text: str, output: Path | None) -> None:
    if output is not None:
        write_file(output, text)
    else:
        sys.stdout.buffer.write(text.encode("utf-8", "replace"))  # The same bytes on every system.
        sys.stdout.buffer.flush()
