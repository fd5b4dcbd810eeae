"""What `minify` and `decompile` share: one script in, and one text out."""

import argparse
from pathlib import Path

from ic11.cli.arguments import output_path
from ic11.cli.terminal.outputs import Output, Outputs
from ic11.cli.terminal.sources import read_script
from ic11.cli.terminal.streams import print_result
from ic11.diagnostics import read_source
from ic11.scripts.saved import loadable, script_in
from ic11_emulator.program.hosting import infer_host
from ic11_emulator.program.loader import load


class Conversion:
    def __init__(self, arguments: argparse.Namespace, *, gives_ic10: bool) -> None:
        saved = read_script(arguments.file)
        self.script = loadable(saved)
        self.host = arguments.host or infer_host(load(self.script.text))
        self._files = [Output("-o", path, gives_ic10)] if (path := output_path(arguments)) else []
        scripts = (each.path for each in self._files if not gives_ic10 and script_in(read_source(each.path)))
        self._outputs = Outputs(self._files, lambda: [Path(saved.name), *scripts])

    def deliver(self, text: str) -> None:
        self._outputs.write({"-o": text})
        if not self._files:
            print_result(text)
